"""Members and globals where the object or the moment is not known: what any function in sight stores in them.

Only what comes from the device is kept. Other files may store anything, so other values stay unknown.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from sycl_lint.analysis.doubts import NO_DOUBTS, SET_ELSEWHERE, Doubts, doubted, properties_of
from sycl_lint.analysis.guesses import guess_from_name
from sycl_lint.analysis.host.lattice import join
from sycl_lint.analysis.host.values import (
    OTHER_DEVICE,
    UNKNOWN,
    Handle,
    Pointer,
    Record,
    Sequence,
    Value,
    callable_in,
    mixture,
    parts,
)
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import BOOL, Home, IntegerType, RecordType
from sycl_lint.ir.variables import Variable
from sycl_lint.semantics.properties import ANY
from sycl_lint.semantics.runtime import can_hold_answer, holds_device


@dataclass(slots=True)
class _Stores:
    answer: Value | None = None
    default: Value | None = None
    """The constants."""
    is_set_at_run_time: bool = False
    decided_by: int = 0
    """The properties that decide whether it is set."""
    handle: Value | None = None
    """The devices, out of a list or a selector, that it is given."""
    filters: Doubts | None = None
    """Of the tests that every making of its object is behind. None until one is made."""


class SharedValues:
    """Of one round. A function may read what a later one stores, so rounds are run until none has."""

    def __init__(self, earlier: SharedValues | None = None) -> None:
        self._earlier = earlier
        self._stores: dict[Variable, _Stores] = defaultdict(_Stores)
        self._read: dict[Variable, Value] = {}
        self._refusals: dict[RecordType, Doubts] = defaultdict(frozenset)
        self._read_refusals: dict[RecordType, Doubts] = {}
        self.is_frozen = False
        """For calls that may never happen."""

    def store(self, variable: Variable, value: Value, decided_by: int = 0, depth: int = 0) -> None:
        """`depth` counts the subscripts between the variable and what is stored."""
        data = value.data
        if self.is_frozen:
            return
        if type(data) is Record and not data.closure:
            if decided_by or value.about:  # otherwise its fields are on record from where they were set
                self.store_fields(value, decided_by | value.about)
            return
        stores, whole = self._stores[variable], mixture((value,))
        if type(data) is Handle and not depth:
            stores.handle = value if stores.handle is None else join(stores.handle, value)
            return
        is_constant = data is not None and not any(isinstance(part.data, Pointer | Record) for part in parts(value))
        kept = (
            value._replace(sources=frozenset(), provenance=None)
            if is_constant
            else Value(None, whole.about, whole.doubts)
        )
        for _ in range(depth):
            kept = Value(Sequence((), kept))
        is_answer = whole.depends_on_device or (decided_by and (value.options or callable_in(value)))
        if is_answer and (is_constant or data is not None or can_hold_answer(variable.type)):
            kept = kept.marked(decided_by)
            stores.answer = kept if stores.answer is None else join(stores.answer, kept)
        elif is_constant:
            stores.default = kept if stores.default is None else join(stores.default, kept)
        else:
            stores.is_set_at_run_time = True

    def store_fields(self, value: Value, decided_by: int = 0) -> None:
        if type(value.data) is Record and not value.data.closure:
            for field, held in value.data.fields.items():
                self.store(field, held, decided_by)
                self.store_fields(held, decided_by)

    def note_made(self, member: Variable, doubts: Doubts) -> None:
        """An object with a device as this member is made behind tests with these doubts."""
        if not self.is_frozen:
            stores = self._stores[member]
            earlier = doubts if stores.filters is None else stores.filters
            both = properties_of(earlier) & properties_of(doubts)
            stores.filters = frozenset(
                each._replace(properties=each.properties & both) for each in earlier | doubts if each.properties & both
            )

    def note_decided(self, variable: Variable, about: int) -> None:
        if not self.is_frozen and can_hold_answer(variable.type):
            self._stores[variable].decided_by |= about

    def load(self, variable: Variable) -> Value:
        value = self._read.get(variable)
        if value is None:
            is_known_here = self._earlier is None or variable not in self._earlier._stores
            value = self._read[variable] = (self if is_known_here else self._earlier or self)._current(variable)
        return value

    def note_refusal(self, record: RecordType, doubts: Doubts) -> None:
        """A constructor throws for some devices, so no method runs on them."""
        self._refusals[record] |= doubts

    def refusal(self, record: RecordType) -> Doubts:
        found = self._refusals[record] | (self._earlier._refusals[record] if self._earlier else NO_DOUBTS)
        return self._read_refusals.setdefault(record, found)

    def may_be_changed_by(self, functions: list[Function]) -> bool:
        """They name something that has been read and can hold an answer."""
        named = (variable for function in functions for variable in function.summary.shared if variable in self._read)
        return any(can_hold_answer(each.type) and not each.is_const for each in named) or any(
            function.is_constructor and function.record in self._read_refusals for function in functions
        )

    def is_settled(self) -> bool:
        return all(_gist(self._current(variable)) == _gist(value) for variable, value in self._read.items()) and all(
            properties_of(self._refusals[record]) == properties_of(each) for record, each in self._read_refusals.items()
        )

    def _current(self, variable: Variable) -> Value:
        stores = self._stores.get(variable)
        if stores and stores.handle:
            return _device_in(stores, stores.handle)
        is_decided = stores and stores.decided_by and (stores.default or _is_list_of_devices(variable))
        if stores is None or (stores.answer is None and (stores.is_set_at_run_time or not is_decided)):
            guess = guess_from_name(variable.name)
            is_fit = can_hold_answer(variable.type) or _is_list_of_integers(variable)
            return Value(doubts=frozenset((guess,))) if guess and is_fit else UNKNOWN
        likely = stores.answer or (stores.default or UNKNOWN).marked(stores.decided_by)
        whole = mixture((likely,))
        if stores.is_set_at_run_time:
            # Which kind of device it is cannot be told from a number that run-time data may have set.
            is_size = (
                likely.data is None and whole.about | properties_of(whole.doubts) == ANY and variable.type is not BOOL
            )
            return UNKNOWN if is_size else whole
        if stores.default is None or (stores.default.data == likely.data and likely.options):
            return likely
        # A constant is taken for the default that the device's answer replaces, which is no proof.
        return likely.marked(doubts=doubted(whole.about | properties_of(whole.doubts), SET_ELSEWHERE))


def _device_in(stores: _Stores, handle: Value) -> Value:
    """A filter where the devices are listed guards each object that is only made from those that pass."""
    if stores.is_set_at_run_time or stores.answer or stores.filters is None:
        return Value(doubts=handle.doubts)
    return OTHER_DEVICE if handle.data is Handle.OTHER else Value(doubts=handle.doubts | stores.filters)


def _gist(value: Value) -> list[object]:
    """Without the reasons for its doubts, which change no verdict."""
    return [(type(p.data) is Sequence or p.data, p.about, properties_of(p.doubts)) for p in parts(value)]


def _is_list_of_integers(variable: Variable) -> bool:
    """Such as a project's own `SmallVector<int, 4>`."""
    held = variable.type
    if not isinstance(held, RecordType) or held.home is Home.BUILTIN:
        return False
    return any(type(each) is IntegerType for each in held.arguments[:1])


def _is_list_of_devices(variable: Variable) -> bool:
    return holds_device(variable.type) and variable.class_name == "vector"
