"""Chooses the values that a kernel is run with.

A sample is no evidence of a fault, since callers keep promises that the code does not state. So the first trial has
the friendliest samples, and a fault stands only if no other trial gets to its place without it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property, partial
from itertools import product
from math import prod
from types import MappingProxyType
from typing import NamedTuple

from sycl_lint.analysis.host.values import UNKNOWN, Record, Sequence, Shape, Value
from sycl_lint.analysis.inputs.arguments import ArgumentBuilder
from sycl_lint.analysis.inputs.sampling import HostMachine, Outcome, Symbol, run_slice
from sycl_lint.analysis.inputs.slices import Slice
from sycl_lint.analysis.kernel.events import WARP, Budget, CannotRun
from sycl_lint.analysis.kernel.objects import Bundle, Datum
from sycl_lint.analysis.kernel.run import Arguments
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, RecordType, class_name, without_reference
from sycl_lint.semantics.runtime import INDEX_TYPES

MOST_WORK_ITEMS = 1024
_FRIENDLIEST = 1024
_OTHER_SIZES = (4096, 256, 64, 32, 16, 8, 4, 2, 1, 16384)
"""For a host that refuses the friendliest."""
_WORK_GROUP_EDGES = (256, 16, 8, 4)
_OTHER_EDGES = (1024, 512, 128, 64, 32, 16, 8, 4, 2)
_FEWEST_WORK_ITEMS = 8
"""A smaller work-group has too few to show a fault."""
_UNEVEN_EDGES = (32, 4, 1)
_SMALL_SIZES = (1, 4, 16, 64, 256)
_REMAINDERS = (64, 16, 4, 1)
"""What a last work-group may be left with. Sizes often come in whole sub-groups, so those are tried first."""
_MOST_SYMBOLS_PROBED = 24
_MOST_TOWERING = 3
"""A symbol that is far above the others keeps their quotient from being a handful."""
_ITEMS_OF_A_RANGE = 64
_MOST_GROUPS = 1 << 31


class Variation(Enum):
    UNEQUAL = auto()
    """Large samples that differ from each other."""
    EXTREME = auto()
    """Small samples, and one far above the rest."""
    WORK_GROUP = auto()
    """Another work-group, where the code does not state one."""


class Choice(NamedTuple):
    size: int
    """The sample of every symbol that has none of its own."""
    own: Mapping[Symbol, int]
    unequal: Mapping[Symbol, int] = MappingProxyType({})
    """In place of `size`."""
    guessed_shape: tuple[int, ...] = ()
    is_contrary: bool = False

    def sample(self, symbol: Symbol) -> int:
        return self.own.get(symbol) or self.unequal.get(symbol, self.size)


class Trial(NamedTuple):
    arguments: Arguments
    local_range: tuple[int, ...]
    group_range: tuple[int, ...]
    group_id: tuple[int, ...]


Varied = Callable[[Variation], Iterator[Trial]]
"""Gives the trials that the faults of one are held against."""


class _Sampled(NamedTuple):
    machine: HostMachine
    global_range: tuple[int | None, ...]
    local_range: tuple[int | None, ...]

    @property
    def outcome(self) -> Outcome:
        return self.machine.outcome

    @property
    def objections(self) -> int:
        size = prod(each or 1 for each in self.local_range if each != 0) * (0 not in self.local_range)
        return self.outcome.failed_tests + 2 * (not 0 < size <= MOST_WORK_ITEMS) + (0 in self.global_range)


class Trials:
    def __init__(
        self, kernel: Function, host_code: Slice | None, known: list[Value], required: tuple[int, ...], budget: Budget
    ) -> None:
        self._kernel, self._host_code, self._known, self._required = kernel, host_code, known, required
        index = without_reference(kernel.parameters[0].type) if kernel.parameters else None
        stated = index.arguments[:1] if isinstance(index, RecordType) and index.name in INDEX_TYPES else []
        self._dimensions = next((each for each in stated if isinstance(each, int)), len(required) or 1)
        self._has_work_groups = not index or class_name(index) not in ("id", "item")
        self._shape = next((each.data for each in known if type(each.data) is Shape), None)
        self._budget = budget
        self._sampled: dict[object, _Sampled] = {}
        self._pins: dict[Symbol, int] = {}
        self._edges: list[Symbol] = []
        """The symbols that the work-group grows with."""
        self._base = self._friendliest()

    def first_group(self) -> Iterator[tuple[Trial, Varied]]:
        """The later ones are for a kernel that does nothing with equal samples, as from `begin` to `end`."""
        yield self._trial(self._base), partial(self._varied, self._base, False)
        for choice in self._choices(self._base, Variation.UNEQUAL):
            yield self._trial(choice), partial(self._varied, choice, False)

    def last_group(self) -> tuple[Trial, Varied] | None:
        """None unless the host's code shows what it is left with."""
        is_stated = self._shape and None not in _known_extents(self._shape.global_range)
        choice = self._base if is_stated else self._ragged()
        return (self._trial(choice, True), partial(self._varied, choice, True)) if choice else None

    def without_samples(self) -> Trial:
        return self._trial(self._base)._replace(arguments=self._arguments(self._sample(self._base), False))

    def _friendliest(self) -> Choice:
        choice = Choice(_FRIENDLIEST, {})
        sampled = self._sample(choice)
        if not sampled.outcome.symbols:
            return choice
        if sampled.outcome.pins:
            self._pins = sampled.outcome.pins
            sampled = self._sample(choice)
        if self._sample(Choice(2 * choice.size, {})).local_range != sampled.local_range:
            self._edges = self._steering(choice, lambda each: each.local_range)
        edges = [dict.fromkeys(self._edges, edge) for edge in _WORK_GROUP_EDGES] if self._edges else [{}]
        limits = [{}, *({symbol: _FRIENDLIEST**2} for symbol in sampled.outcome.refused)]  # it may be the device's
        best, fewest = choice, None
        for size, limit, own in product((_FRIENDLIEST, *_OTHER_SIZES), limits, edges):
            candidate = Choice(size, {**limit, **own})
            tried = self._sample(candidate)
            if fewest is None or tried.objections < fewest:
                best, fewest = candidate, tried.objections
            if not fewest:
                break
        return self._with_several_tiles(best)

    def _with_several_tiles(self, choice: Choice) -> Choice:
        """A fault in a loop over tiles needs a second round."""
        sampled, larger = self._sample(choice), choice._replace(size=4 * choice.size)
        is_wide = prod(each or 1 for each in sampled.local_range) * 2 >= choice.size == _FRIENDLIEST
        is_alike = is_wide and self._sample(larger).objections <= sampled.objections
        return larger if is_alike else choice

    def _steering(self, choice: Choice, measure: Callable[[_Sampled], object]) -> list[Symbol]:
        """The symbols that some measure changes with."""
        sampled = self._sample(choice)
        free = [each for each in sampled.outcome.symbols if each not in self._pins and each not in choice.own]
        doubled = {each: Choice(choice.size, {**choice.own, each: 2 * choice.size}) for each in free}
        return [
            each for each in free[:_MOST_SYMBOLS_PROBED] if measure(self._sample(doubled[each])) != measure(sampled)
        ]

    def _ragged(self) -> Choice | None:
        """A host that rounds a size up to whole work-groups expects sizes that need it."""
        base = self._base
        even = self._sample(base)
        for symbol in self._steering(base, lambda each: each.global_range) if self._has_work_groups else ():
            for remainder in _REMAINDERS:
                one, other = (base._replace(own={**base.own, symbol: base.size + remainder + more}) for more in (0, 1))
                tried = self._sample(one)
                is_rounded = even.global_range != tried.global_range == self._sample(other).global_range
                if is_rounded and tried.objections <= even.objections and tried.local_range == even.local_range:
                    return one
        return None

    def _varied(self, choice: Choice, is_last: bool, variation: Variation) -> Iterator[Trial]:
        for each in self._choices(choice, variation):
            with suppress(CannotRun):  # a guessed edge beside a stated one may be too much
                yield self._trial(each, is_last)

    def _choices(self, choice: Choice, variation: Variation) -> Iterator[Choice]:
        sampled = self._sample(choice)
        self._arguments(sampled)  # it adds the symbols that only the kernel has
        free = [each for each in sampled.outcome.symbols if each not in self._pins and each not in choice.own]
        others: list[Choice] = []
        if variation is Variation.WORK_GROUP:
            others = self._other_work_groups(choice)
        elif free and variation is Variation.EXTREME:
            towering = ({symbol: choice.size * _FRIENDLIEST} for symbol in free[:_MOST_TOWERING] if len(free) > 1)
            others = [Choice(size, choice.own) for size in _SMALL_SIZES]
            others += (choice._replace(own={**choice.own, **each}) for each in towering)
        elif free:
            orders = (free, free[::-1]) if len(free) > 1 else (free,)
            spread = ({symbol: choice.size * (2 + rank % 8) for rank, symbol in enumerate(each)} for each in orders)
            others = [choice._replace(unequal=each) for each in spread if each != choice.unequal]
        return (each for each in others if self._sample(each).objections <= sampled.objections)

    def _other_work_groups(self, choice: Choice) -> list[Choice]:
        """None if the code states it, or lets it grow to a cap."""
        sampled = self._sample(choice)
        changes = [dict.fromkeys(self._edges, edge) for edge in _OTHER_EDGES if self._edges]
        if 1 < len(self._edges) <= 3:
            uneven = product(_UNEVEN_EDGES, repeat=len(self._edges))
            changes += (dict(zip(self._edges, each, strict=True)) for each in uneven if prod(each) >= WARP)
        in_ratio = self._steering(choice, lambda each: each.local_range)
        changes += ({symbol: choice.size * edge} for symbol in in_ratio for edge in _OTHER_EDGES)
        others = [choice._replace(own={**choice.own, **each}) for each in changes]
        others = [*map(self._with_several_tiles, others)]
        by_shape: dict[tuple[int | None, ...], Choice] = {self._sample(each).local_range: each for each in others}
        is_doubtful = sampled.outcome.failed_tests or self._contrary(choice).local_range != sampled.local_range
        is_guessed = None in sampled.local_range or (is_doubtful and None in self._stated_shape)
        shapes = _other_shapes(len(sampled.local_range)) if is_guessed and self._has_work_groups else []
        by_shape.update((each, choice._replace(guessed_shape=each)) for each in shapes)
        return [each for shape, each in by_shape.items() if prod(edge or 1 for edge in shape) >= _FEWEST_WORK_ITEMS]

    @property
    def _stated_shape(self) -> list[int | None]:
        return [*self._required] or (_known_extents(self._shape.local_range) if self._shape else [None])

    def _contrary(self, choice: Choice) -> _Sampled:
        return self._sample(choice._replace(is_contrary=self._sample(choice).outcome.has_guessed_branch))

    def _sample(self, choice: Choice) -> _Sampled:
        key = choice.size, choice.is_contrary, *choice.own.items(), tuple(choice.unequal.items()), bool(self._pins)
        if key not in self._sampled:
            self._sampled[key] = self._run_host(choice)
            self._budget.spent += self._sampled[key].machine.steps
        return self._sampled[key]

    def _run_host(self, choice: Choice) -> _Sampled:
        host_code = self._host_code
        function = host_code.function if host_code else self._kernel
        machine = HostMachine(
            function, lambda symbol: self._pins.get(symbol, choice.sample(symbol)), choice.is_contrary
        )
        numbers: list[Datum] = []
        if host_code:
            run_slice(host_code, machine)
            given = zip(machine.outcome.arguments, host_code.launch.argument_types, strict=True)
            ranges = (value for value, declared in given if class_name(declared) in ("nd_range", "range"))
            numbers = next((each.values for each in ranges if isinstance(each, Bundle)), [])
        count = len(_known_extents(self._shape.local_range)) if self._shape else len(numbers) // 2
        count = (count if self._has_work_groups else 0) or self._dimensions
        extents = [each if isinstance(each, int) else None for each in (*numbers, *[None] * 2 * count)]
        whole, local = extents[:count], extents[count : 2 * count]
        if len(self._required) == count:
            local = [*self._required]
        if self._shape:
            whole, local = _overlaid(whole, self._shape.global_range), _overlaid(local, self._shape.local_range)
        return _Sampled(machine, tuple(whole), tuple(local))

    @cached_property
    def _trusts_sizes(self) -> bool:
        """Local sizes that follow from the work-group alone. Any other may be tied to an index by the caller."""
        outcome = self._sample(self._base).outcome
        if not outcome.local_extents or not (outcome.symbols or outcome.has_guessed_branch):
            return not outcome.failed_tests
        others = [self._sample(self._base._replace(size=size)).outcome for size in (2 * self._base.size + 1, 3)]
        others.append(self._contrary(self._base).outcome)
        return not outcome.failed_tests and all(each.local_extents == outcome.local_extents for each in others)

    def _arguments(self, sampled: _Sampled, uses_samples: bool = True) -> Arguments:
        uses_samples &= not sampled.outcome.failed_tests  # they are not values that get to the launch
        kernel, builder = self._kernel, ArgumentBuilder(sampled.machine, self._trusts_sizes, uses_samples)
        types = self._host_code.launch.argument_types if self._host_code else []
        given = [*zip(sampled.outcome.arguments, types, strict=True)]
        if kernel.owner:
            objects = [value for value, held in given if isinstance(held, RecordType) and held.home is not Home.BUILTIN]
            records = [each for each in self._known if type(each.data) is Record]
            return Arguments(builder.callable(kernel, objects[-1] if objects else None, (UNKNOWN, *records)[-1]))
        parameters = [each for each in kernel.parameters if each.class_name not in INDEX_TYPES]
        first = len(given) - len(parameters)
        return Arguments(
            None,
            tuple(
                builder.build(each.type, given[at][0] if first >= 0 else None, UNKNOWN, (each.name,))
                for at, each in enumerate(parameters, first)
            ),
        )

    def _trial(self, choice: Choice, is_last: bool = False) -> Trial:
        sampled = self._sample(choice)
        count = len(sampled.local_range)
        if self._has_work_groups:
            room = max(1, _WORK_GROUP_EDGES[0] // prod(each or 1 for each in sampled.local_range))
            last_unknown = max((axis for axis, each in enumerate(sampled.local_range) if each is None), default=0)
            guess = choice.guessed_shape or tuple(room if axis == last_unknown else 1 for axis in range(count))
            kept = (*self._stated_shape, *[None] * count) if choice.guessed_shape else sampled.local_range
            local = tuple(other if each is None else each for each, other in zip(kept, guess, strict=False))
        else:
            local = (*[1] * (count - 1), min(_ITEMS_OF_A_RANGE, sampled.global_range[-1] or _ITEMS_OF_A_RANGE))
        if not 0 < prod(local) <= MOST_WORK_ITEMS or min(local) < 0:
            raise CannotRun(f"its work-group has {prod(local)} work-items")
        groups = tuple(
            min(_MOST_GROUPS, max(1, -(-(whole or 4 * edge) // edge)))
            for whole, edge in zip(sampled.global_range, local, strict=False)
        )
        return Trial(self._arguments(sampled), local, groups, tuple(each - 1 if is_last else 0 for each in groups))


def _known_extents(extents: Value) -> list[int | None]:
    items = extents.data.items if type(extents.data) is Sequence else ()
    return [each.data if type(each.data) is int else None for each in items]


def _overlaid(sampled: list[int | None], known: Value) -> list[int | None]:
    stated = _known_extents(known)
    if len(stated) != len(sampled):
        return sampled
    return [one if other is None else other for one, other in zip(sampled, stated, strict=True)]


def _other_shapes(dimensions: int) -> list[tuple[int, ...]]:
    rows = [(*[1] * (dimensions - 1), edge) for edge in _OTHER_EDGES]
    squares = [(*[1] * (dimensions - 2), edge, edge) for edge in (8, 16)]
    uneven = [each for each in product(_UNEVEN_EDGES, repeat=dimensions) if WARP <= prod(each) <= MOST_WORK_ITEMS]
    return rows if dimensions == 1 else [*dict.fromkeys((*rows, *squares, *uneven))]
