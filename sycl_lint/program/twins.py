"""Finds, for what a device pass has, the same thing in the host's pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.diagnostics import Span
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.walk import walk
from sycl_lint.program.launches import Launch

ValuesByPlace = dict[Span, set[int]]


class Difference(NamedTuple):
    """A constant that shapes a launch, and that a device pass sees otherwise."""

    on_host: nodes.Constant
    on_device: int


class Counterparts:
    """One pass's functions and launches, by what is the same in every pass."""

    def __init__(self, program: ParsedUnit, index: CallIndex) -> None:
        self.program, self._index = program, index
        self._constants: dict[Function, ValuesByPlace] = {}
        self._by_identity: dict[str, dict[str, list[Function]]] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[Function]]:
        found = defaultdict(list)
        for function in dict.fromkeys((*self._index.functions, *self._index.callers, *self._index.mentioners)):
            found[function.name + function.owner].append(function)
        return found

    def versions(self, function: Function, of: "Counterparts") -> list[Function]:
        """Of another pass's function: the same instantiation, or else those that only this pass has."""
        own = self._namesakes(function)
        if same := own.get(of.program.identity(function)):
            return same
        shared, place = of._namesakes(function), of.program.span(function.origin)
        unshared = (each for identity in own if identity not in shared for each in own[identity])
        return [each for each in unshared if self.program.span(each.origin) == place]

    def has(self, function: Function, of: "Counterparts") -> bool:
        return of.program.identity(function) in self._namesakes(function)

    def _namesakes(self, function: Function) -> dict[str, list[Function]]:
        """By identity."""
        name = function.name + function.owner
        if name not in self._by_identity:
            found = self._by_identity[name] = {}
            for each in self._by_name.get(name, ()):
                found.setdefault(self.program.identity(each), []).append(each)
        return self._by_identity[name]

    @cached_property
    def sites(self) -> dict[Span, dict[tuple[str, str, int], LaunchSite]]:
        """By place, and there by launching function, kernel and number: one macro may hold several launches."""
        found: dict[Span, dict[tuple[str, str, int], LaunchSite]] = defaultdict(dict)
        for function in self._index.functions:
            for site in function.summary.launches:
                here = found[self.program.span(site.origin)]
                names = self.program.identity(function), self.program.identity(site.kernel) if site.kernel else ""
                number = next(number for number in count() if (*names, number) not in here)
                here[(*names, number)] = site
        return found

    def constants_of(self, function: Function) -> ValuesByPlace:
        if function not in self._constants:
            self._constants[function] = defaultdict(set)
            for constant in integer_constants([function]):
                self._constants[function][self.program.span(constant.origin)].add(int(constant.value))
        return self._constants[function]


def integer_constants(functions: Iterable[Function]) -> Iterator[nodes.Constant]:
    found = (node for function in functions for node in walk(function.body))
    return (node for node in found if type(node) is nodes.Constant and type(node.value) is int)


def host_sites(device: Counterparts, host: Counterparts) -> dict[LaunchSite, list[LaunchSite]]:
    """For each launch of the device pass at a place that the host compiles too."""
    found = {}
    for place, own in device.sites.items():
        if theirs := host.sites.get(place):
            unmatched = [site for key, site in theirs.items() if key not in own]
            found.update({site: [theirs[key]] if key in theirs else unmatched for key, site in own.items()})
    return found


def differences(launch: Launch, device: Counterparts, host: Counterparts) -> list[Difference]:
    """In the order of their places."""
    found = {}
    for function, constant in launch.shaping_constants:
        place = host.program.span(constant.origin)
        seen = {n for version in device.versions(function, host) for n in device.constants_of(version).get(place, ())}
        if seen and constant.value not in seen:
            found[place] = Difference(constant, min(seen))
    return [found[place] for place in sorted(found)]
