"""Picks what a file offers: its exported functions, its calls of other files', and what sets shared values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from sycl_lint.analysis.call_index import CallIndex, reachable
from sycl_lint.ir.functions import Function, methods_called_later
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.variables import Storage, Variable
from sycl_lint.ir.walk import stored_members_and_globals
from sycl_lint.modules.encoding import Encoder
from sycl_lint.modules.limits import (
    DEEPEST_QUERY,
    MOST_EXPORTED_KERNEL_NODES,
    MOST_EXPORTED_NODES,
    MOST_NODES_PER_EXPORT,
)
from sycl_lint.modules.questions import Kind, entry_key
from sycl_lint.modules.records import Part
from sycl_lint.modules.signatures import is_task, may_ask_device, may_be_set_elsewhere
from sycl_lint.semantics.commands import holds_queue
from sycl_lint.semantics.runtime import can_hold_answer, holds_device


def export_part(program: ParsedUnit, targets: Sequence[str], is_host: bool) -> Part:
    """A device's pass offers only its `SYCL_EXTERNAL` functions."""
    selection = _Selection(program)
    selection.add_device_functions()
    if is_host:
        selection.add_host_functions()
    return Encoder(program, selection.with_body, selection.setters).part(targets, is_host, selection.entries)


class _Selection:
    def __init__(self, program: ParsedUnit) -> None:
        self._program = program
        self._definitions = [each for each in program.definitions if not each.is_pattern]
        self._left = MOST_EXPORTED_NODES
        self._kernels: set[Function] = set()
        self._users: dict[Function, list[Function]] = defaultdict(list)
        self._used: dict[Function, list[Function]] = {}
        self.with_body: set[Function] = set()
        self.entries: dict[str, Sequence[Function] | None] = {}
        self.setters: dict[Variable, list[Function]] = defaultdict(list)

    def add_device_functions(self) -> None:
        for function in filter(self._program.is_device_export, self._definitions):
            self.with_body.update(filter(self._is_readable, self._closure([function])))
            self._define(function, "definition")

    def add_host_functions(self) -> None:
        program = self._program
        own = [each for each in self._definitions if not program.header_place(each)]
        own = [each for each in own if not program.is_device_export(each)]
        reached = list(self._closure(own))
        for function in reached:
            for used in self._uses(function):
                self._users[used].append(function)
        launching = self._above(each for each in reached if each.summary.launches)
        self._add_setters(reached, launching)
        for function in filter(program.is_exported, own):
            if function.name != "main" and not (is_task(function) and function in launching):
                self._offer([function])
                self._define(function, "definition")
                if function not in launching:
                    self._define(function, "helper")
        self._add_callers(reached)
        for function in list(self._kernels):
            code = list(self._closure([function], MOST_EXPORTED_KERNEL_NODES))
            if _size(code) <= MOST_EXPORTED_KERNEL_NODES and not self.with_body.isdisjoint(self._users[function]):
                self.with_body.update(filter(self._is_readable, code))

    def _define(self, function: Function, kind: Kind) -> None:
        if function in self.with_body and (symbol := self._program.symbol(function)):
            self.entries[entry_key(kind, symbol)] = [function]

    def _add_setters(self, reached: list[Function], launching: set[Function]) -> None:
        """One that asks the device may hand the answer to a helper, which stores it. One that launches is no setter."""
        asking = set(filter(may_ask_device, reached))
        for _ in range(DEEPEST_QUERY):
            asking |= {user for each in asking for user in self._users[each] if each.is_lambda or _calls(user, each)}
        own = {each for each in reached if not (each.is_lambda or self._program.header_place(each))}
        for function in filter(self._is_readable, reached):
            takes_answer = any(can_hold_answer(each.type) for each in function.parameters)
            above = self._users[function] if takes_answer and (function in own or function not in asking) else []
            askers = [each for each in (function, *above) if each in asking and each in own and each not in launching]
            built = function.record.fields if function.is_constructor and function.record else []
            has_queue = function in own and any(holds_queue(each.type) for each in (*function.summary.shared, *built))
            made = (site.callee.record for site in function.summary.calls if site.callee.is_constructor)
            devices = (field for record in made if record for field in record.fields if holds_device(field.type))
            named = (*stored_members_and_globals(function.body), *built, *devices) if askers or has_queue else ()
            for variable in filter(self._program.is_in_project, filter(may_be_set_elsewhere, dict.fromkeys(named))):
                self.setters[variable] += (function, *askers) if has_queue and holds_queue(variable.type) else askers
        for variable, setters in self.setters.items():
            setters[:] = (each for each in dict.fromkeys(setters) if self._offer([each]))
            if setters and (symbol := self._program.symbol(variable)):
                self.entries[entry_key("setters", symbol)] = setters
        for variable in self._program.exported_globals:
            if variable.initializer and variable.storage is Storage.STATIC and self._offer([variable.initializer]):
                self.entries[entry_key("definition", self._program.symbol(variable) or "")] = [variable.initializer]

    def _add_callers(self, reached: list[Function]) -> None:
        """All the way up to the file's entry points, or none: a guard may be anywhere on the way."""
        program = self._program
        in_headers = [each for each in CallIndex(self._definitions).entries() if program.header_place(each)]
        beyond_sight = set(self._closure(each for each in in_headers if each not in self._used and each.is_relevant))
        for callee in reached:
            is_elsewhere = callee.home is Home.PROJECT and not program.is_defined(callee)
            if is_elsewhere and (symbol := program.symbol(callee)):
                above = self._above([callee]) - {callee}
                chain = [each for each in reached if each in above]
                classes = {each.record for each in chain if each.record and not each.is_lambda}
                chain += (each for each in reached if each.is_constructor and each.record in classes)
                is_whole = callee not in beyond_sight and self._offer(chain, is_all_or_none=True)
                self.entries[entry_key("callers", symbol)] = list(dict.fromkeys(chain)) if is_whole else None

    def _offer(self, roots: Sequence[Function], *, is_all_or_none: bool = False) -> bool:
        """Past the budget, the deepest callees stay declarations."""
        code = list(self._closure(roots, MOST_NODES_PER_EXPORT))
        new = [each for each in code if each not in self.with_body and self._is_readable(each)]
        is_refused = is_all_or_none and _size(code) > MOST_NODES_PER_EXPORT
        if is_refused or _size(new) > self._left or not all(map(self._is_readable, roots)):
            return False
        self._left -= _size(new)
        self.with_body.update(new)
        return True

    def _is_readable(self, function: Function) -> bool:
        return function.summary.has_body and function not in self._program.erased

    def _closure(self, roots: Iterable[Function], most_nodes: float = float("inf")) -> Iterator[Function]:
        """Breadth first, and not into kernels. The last one may pass the budget."""
        found = dict.fromkeys(roots)
        for function in (pending := list(found)):
            yield function
            most_nodes -= function.summary.size
            if most_nodes < 0:
                return
            fresh = [each for each in self._uses(function) if each not in found and each not in self._kernels]
            found.update(dict.fromkeys(fresh))
            pending += fresh

    def _uses(self, function: Function) -> list[Function]:
        if function not in self._used:
            summary = function.summary
            kernels = [site.kernel for site in summary.launches if site.kernel]
            self._kernels.update(kernels)
            made = (each for each in (function, *(site.callee for site in summary.calls)) if each.is_constructor)
            classes = [each.record for each in made if each.record and each.home is not Home.BUILTIN]
            later = [method for each in classes for method in methods_called_later(each)]
            named = (*(site.callee for site in summary.calls if site.is_live), *summary.mentions, *later, *kernels)
            self._used[function] = [each for each in dict.fromkeys(named) if each.home is not Home.BUILTIN]
        return self._used[function]

    def _above(self, functions: Iterable[Function]) -> set[Function]:
        """With themselves."""
        return reachable(functions, self._users.__getitem__)


def _calls(caller: Function, callee: Function) -> bool:
    return any(site.callee is callee for site in caller.summary.calls)


def _size(functions: Iterable[Function]) -> int:
    return sum(each.summary.size for each in functions)
