"""What one run over a unit's host code shares."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count

from sycl_lint.analysis.doubts import Doubts
from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.host.routes import Condition, UnknownTest
from sycl_lint.analysis.host.shared_values import SharedValues
from sycl_lint.analysis.host.state import Activation, Held
from sycl_lint.analysis.host.values import Value
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Type
from sycl_lint.ir.variables import Origin, Storage, Variable
from sycl_lint.semantics.devices import Device


@dataclass(slots=True)
class LaterCall:
    """A call that is made after the rest of the run, with values that hold at any time."""

    caller: Activation
    condition: Condition
    function: Function
    this: Value
    arguments: list[Value]
    cells: dict[Variable, Held]
    origin: Origin
    is_certain: bool
    """Otherwise the function's address was taken here, and no more is known."""


class Machine:
    def __init__(self, code: HostCode, device: Device, shared: SharedValues) -> None:
        self.code, self.device, self.shared = code, device, shared
        self.activations: list[Activation] = []
        self.finished: dict[Hashable, list[Activation]] = defaultdict(list)
        self.opaque_callees: dict[Function, Activation] = {}
        self.running: set[Function] = set()
        self.contexts: Counter[tuple[Origin, Function]] = Counter()
        self.over_budget: dict[Function, None] = {}
        self.with_unsized_launch: set[Activation] = set()
        self.constants: dict[Variable, Value] = {}
        self.under_construction: set[Variable] = set()

        self.later_calls: list[LaterCall] = []
        self.called_by_value: set[Function] = set()
        self.lost_callables: set[Function] = set()
        self.unresolved_calls: set[int | str] = set()
        """The number of arguments of each call through an unknown pointer, and the name of each such virtual call."""
        self.has_unseen_calls = False
        """A function that was passed over makes such calls."""
        self.steering: dict[int, int] = defaultdict(int)
        """By number of arguments: the device properties that steer some call through a pointer."""

        self.epochs = count(1)
        self._cells: dict[Hashable, Variable] = {}

    def new_test(self, doubts: Doubts, origin: Origin) -> UnknownTest:
        return UnknownTest(next(self.code.test_numbers), doubts, origin)

    def cell(self, key: Hashable, held: Type, storage: Storage = Storage.AUTOMATIC) -> Variable:
        """For an object that has no declaration."""
        if key not in self._cells:
            self._cells[key] = Variable("", held, storage)
        return self._cells[key]
