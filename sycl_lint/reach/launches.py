"""A launch with the values that shape it, and how those differ between the host's pass and a device's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.ir.nodes import Constant
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.reach.kernels import Kernel
from sycl_lint.reach.values import Items, LocalMemory, Scalar, Shape, Value, parts
from sycl_lint.targets.targets import Target

ValuesByPlace = dict[Span, set[Scalar]]


@dataclass(eq=False)
class Launch:
    """As some targets get to it."""

    site: LaunchSite
    kernel: Kernel | None
    targets: list[Target]
    node: int
    caller_node: int
    arguments: list[Value]
    is_for_others: bool
    """It is what a call from another unit would lead to."""

    @cached_property
    def shape(self) -> Shape | None:
        return next((value.data for value in self.arguments if isinstance(value.data, Shape)), None)

    @property
    def local_extents(self) -> tuple[Value, ...]:
        local = self.shape.local_range.data if self.shape else None
        return local.values if isinstance(local, Items) else ()

    @cached_property
    def local_memory(self) -> list[Value]:
        """The local accessors that the kernel holds."""
        held = (part for value in self.arguments for part in parts(value) if isinstance(part.data, LocalMemory))
        return list(dict.fromkeys(held))

    @cached_property
    def shaping_constants(self) -> set[Constant]:
        extents = [value for value in self.arguments[:1] if isinstance(value.data, Items)]
        if self.shape:
            extents = [self.shape.global_range, self.shape.local_range]
        return {source for value in extents + self.local_memory for part in parts(value) for source in part.sources}


class Difference(NamedTuple):
    constant: Constant
    on_host: Scalar
    is_also_compiled: bool
    """The device pass has another variant of the launch, with the host's value."""


def values_by_place(constants: Iterable[Constant], span: Callable[[Origin], Span]) -> ValuesByPlace:
    found: ValuesByPlace = defaultdict(set)
    for constant in constants:
        found[span(constant.origin)].add(constant.value)
    return found


class LaunchPlaces:
    """One pass's launches by their place, which is the same in every pass."""

    def __init__(self, sites: Iterable[LaunchSite], launches: list[Launch], span: Callable[[Origin], Span]) -> None:
        self._span = span
        self._launches: dict[Span, list[Launch]] = {span(site.origin): [] for site in sites if site.is_live}
        for launch in launches:
            self._launches.setdefault(span(launch.site.origin), []).append(launch)
        self._values: dict[tuple[Span, Target], ValuesByPlace] = {}

    def keeps_out(self, place: Span, target: Target) -> bool:
        return place in self._launches and not any(target in launch.targets for launch in self._launches[place])

    def differences(self, launch: Launch, target: Target, host: LaunchPlaces) -> list[Difference]:
        """The constants in a launch's shape that the host sees otherwise, in the order of their places."""
        place = self._span(launch.site.origin)
        hosts, own = host._shaping_values(place, target), self._shaping_values(place, target)
        placed = sorted(((self._span(c.origin), c) for c in launch.shaping_constants), key=lambda item: item[0])
        differing = ((at, c, min(hosts[at], key=str)) for at, c in placed if at in hosts and c.value not in hosts[at])
        return [Difference(constant, on_host, on_host in own[at]) for at, constant, on_host in differing]

    def _shaping_values(self, place: Span, target: Target) -> ValuesByPlace:
        if (place, target) not in self._values:
            launches = (launch for launch in self._launches.get(place, ()) if target in launch.targets)
            constants = {constant for launch in launches for constant in launch.shaping_constants}
            self._values[place, target] = values_by_place(constants, self._span)
        return self._values[place, target]
