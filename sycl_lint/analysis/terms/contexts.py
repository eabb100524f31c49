"""Walks from an entry point down to a launch, along the calls that the analysis of guards has found."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.limits import KEPT_FIRST_WALKS, LONGEST_CHAIN_OF_CALLERS, Limits
from sycl_lint.analysis.terms import dispatch, expressions, statements  # noqa: F401  (handlers)
from sycl_lint.analysis.terms.objects import Address, Cell, Closure, Held, Unknown
from sycl_lint.analysis.terms.paths import Path
from sycl_lint.analysis.terms.walker import Frame, Seen, SeenCall, SeenLaunch, Walker, World, execute
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.types import IntegerType, ReferenceType
from sycl_lint.ir.variables import Origin, Variable


class Context(NamedTuple):
    """One walk over a function, with what one chain of calls gives it."""

    seen: Seen
    is_in_cut_loop: bool


class HostTerms:
    def __init__(self, code: HostCode, activations: Iterable[Activation], limits: Limits) -> None:
        self.world, self._limits = World(code.launching, code.callees), limits
        self._callers: dict[Activation, list[tuple[Activation, Origin]]] = defaultdict(list)
        for caller in activations:
            for callee, origin in caller.steps:
                self._callers[callee].append((caller, origin))
        self._contexts: dict[Activation, list[Context]] = {}
        self._walks: dict[Hashable, Seen] = {}
        self._recent_walks: dict[Hashable, Seen] = {}
        self._left_out: set[Activation] = set()

    def launches(self, activation: Activation, site: LaunchSite) -> list[tuple[SeenLaunch, bool]]:
        """Each with whether a loop around it was cut."""
        found = [
            (launch, context.is_in_cut_loop or launch.is_in_cut_loop)
            for context in self._contexts_of(activation, 0)
            for launch in context.seen.launches.get(site, ())
        ]
        return found or [(each, False) for each in self._walk(activation, None).launches.get(site, ())]

    def first_launches(self, activation: Activation, site: LaunchSite) -> list[SeenLaunch]:
        """Along the first chain of calls alone, which costs a fraction of them all."""
        seen = self._first_walk(activation, 0)
        return seen.launches.get(site, []) if seen else []

    def _first_walk(self, activation: Activation, depth: int) -> Seen | None:
        if not (callers := self._callers.get(activation)):
            return self._passing_walk(activation, None)
        caller, origin = callers[0]
        above = self._first_walk(caller, depth + 1) if depth < LONGEST_CHAIN_OF_CALLERS else None
        call = next((each for each in above.calls.get(origin, ()) if _fits(each, activation)), None) if above else None
        return self._passing_walk(activation, call) if call else None

    def _passing_walk(self, activation: Activation, call: SeenCall | None) -> Seen:
        """Only the latest are kept: there may be thousands, and neighbours share most of their chain."""
        key, recent = _key(activation, call), self._recent_walks
        seen = recent.pop(key) if key in recent else self._walks.get(key) or self._walk_anew(activation, call)
        recent[key] = seen
        if len(recent) > KEPT_FIRST_WALKS:
            del recent[next(iter(recent))]
        return seen

    def leaves_calls_out(self, activation: Activation) -> bool:
        return activation in self._left_out

    def _contexts_of(self, activation: Activation, depth: int) -> list[Context]:
        if activation not in self._contexts:
            self._contexts[activation] = []  # for a recursion
            most = self._limits.chains_per_launch
            calls = [*islice(self._calls_of(activation, depth), most + 1)] if depth < LONGEST_CHAIN_OF_CALLERS else []
            if len(calls) > most:
                self._left_out.add(activation)
            chosen: list[tuple[SeenCall | None, bool]] = [*calls[:most]] or [(None, False)]
            self._contexts[activation] = [Context(self._walk(activation, call), is_cut) for call, is_cut in chosen]
        return self._contexts[activation]

    def _calls_of(self, activation: Activation, depth: int) -> Iterator[tuple[SeenCall, bool]]:
        distinct = set()
        for caller, origin in self._callers.get(activation, ()):
            for context in self._contexts_of(caller, depth + 1):
                if caller in self._left_out:
                    self._left_out.add(activation)
                for call in context.seen.calls.get(origin, ()):
                    key = gist_of(call)
                    if key not in distinct and _fits(call, activation):
                        distinct.add(key)
                        yield call, context.is_in_cut_loop or call.is_in_cut_loop

    def _walk(self, activation: Activation, call: SeenCall | None) -> Seen:
        key = _key(activation, call)
        if key not in self._walks:
            self._walks[key] = self._recent_walks.get(key) or self._walk_anew(activation, call)
        return self._walks[key]

    def _walk_anew(self, activation: Activation, call: SeenCall | None) -> Seen:
        return walk_function(self.world, activation.function, call, _known(activation), activation.integers)


def _known(activation: Activation) -> list[int | None]:
    return [each.data if type(each.data) is int else None for each in activation.arguments]


def _key(activation: Activation, call: SeenCall | None) -> Hashable:
    return activation.function, call, *_known(activation), *activation.integers.items()


def walk_function(
    world: World,
    function: Function,
    call: SeenCall | None,
    known: list[int | None],
    integers: Mapping[Variable, int | None],
) -> Seen:
    """With no call, all that the function is given is an input. The analysis of guards has `known` arguments."""
    this = (Address(Cell(call.callee)) if type(call.callee) is Closure else call.receiver) if call else None
    frame = Frame(function, this, 0)
    walker = Walker(world, frame, call.path.copy() if call else Path({}), integers)
    given = call.arguments if call and len(call.arguments) == len(function.parameters) else []
    for position, parameter in enumerate(function.parameters):
        held: Held = given[position] if given else Unknown(parameter.name)
        if given and _is_passed_by_address(call, held) and type(parameter.type) is not ReferenceType:
            held = walker.load(held, parameter.type)
        walker.declare(parameter, held, known[position] if position < len(known) else None)
    execute(function.body, walker)
    world.steps += walker.steps
    return walker.seen


def _is_passed_by_address(call: SeenCall | None, held: Held) -> bool:
    """A `std::function` forwards what its own signature takes by reference."""
    return bool(call and type(call.callee) is Closure and type(held) is Address and not held.path)


def gist_of(call: SeenCall) -> Hashable:
    """Calls that agree in it give the same."""
    callee = tuple(call.callee.captured.values()) if type(call.callee) is Closure else call.callee
    given = [*call.arguments, call.receiver, *(callee if type(callee) is tuple else ())]
    cells = [each.cell for each in given if type(each) is Address]
    return callee, call.receiver, *call.arguments, *(call.path.cells.get(each) for each in cells)


def _fits(call: SeenCall, activation: Activation) -> bool:
    """The rounds of a loop make one call with different constants."""
    parameters = activation.function.parameters
    return not any(
        type(own) is int and type(known.data) is int and type(parameter.type) is IntegerType and own != known.data
        for own, known, parameter in zip(call.arguments, activation.arguments, parameters, strict=False)
    )
