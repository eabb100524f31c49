"""Every required sub-group size in a pass, with what it applies to."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.analysis.guesses import guess_from_code
from sycl_lint.ir.functions import Function, Requirement
from sycl_lint.ir.unit import SizeProbe
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import NOWHERE, Anchor, InHostCode, InKernel

if TYPE_CHECKING:
    from sycl_lint.program.scene import Scene

_KIND = "sub_group_size"
_MAY_OPT_OUT = re.compile(rb"\bif\s+constexpr\b|#\s*if")


class Standing(Enum):
    BINDS = auto()
    IGNORED = auto()
    """It is on a function that a kernel calls, and the kernel lacks it."""
    UNSURE = auto()
    """An error has erased its kernel, and with it what looks like a guard."""


class RequiredSize(NamedTuple):
    value: int
    origin: Origin
    attribute: Origin | None
    anchor: Anchor | None
    standing: Standing
    probe: SizeProbe | None
    kernel: Function | None = None
    is_default: bool = False
    """It comes from `-fsycl-default-sub-group-size`."""

    @property
    def is_muted(self) -> bool:
        """By the user's pragma."""
        return bool(self.probe and self.probe.is_muted)


def find_sizes(scene: Scene) -> list[RequiredSize]:
    found: list[RequiredSize] = []

    def add(requirement: Requirement, anchor: Anchor, standing: Standing, kernel: Function | None = None) -> None:
        probe = scene.program.probe_of(requirement)
        for value in requirement.values:
            found.append(
                RequiredSize(value, requirement.origin, requirement.attribute, anchor, standing, probe, kernel)
            )

    for function in scene.index.functions:
        for requirement in _sizes_of(function.requirements):
            if function in scene.kernels:
                add(requirement, scene.kernels[function], Standing.BINDS)
            kernels = scene.kernels.values() if function in scene.index.called else ()
            callers = [kernel for kernel in kernels if kernel.function is not function and function in kernel.functions]
            for kernel in callers:
                standing = Standing.BINDS if kernel.required_widths == set(requirement.values) else Standing.IGNORED
                add(requirement, InKernel(kernel, function), standing, kernel.function)
            if not callers and function not in scene.kernels:
                add(requirement, InHostCode((function,)), Standing.BINDS)
        for site in function.summary.launches:
            anchors: list[Anchor] = (
                [launch for launch in scene.launches if launch.site is site] if site.requirements else []
            )
            for requirement in _sizes_of(site.requirements):
                for anchor in anchors or [NOWHERE]:
                    add(requirement, anchor, Standing.BINDS)
    for function, kernel in scene.kernels.items():
        has_own = any(kernel.required(_KIND, site) for site in (None, *kernel.sites))
        if kernel.default_width and not has_own and not function.is_pattern:
            anchor = kernel
            size = RequiredSize(kernel.default_width, function.origin, None, anchor, Standing.BINDS, None)
            found.append(size._replace(is_default=True))
    known = values_in_tree(scene)
    for probe in scene.program.probes.values():
        found += (_lost_size(scene, probe, value) for value in probe.values if value not in known.get(probe.place, ()))
    return found


def values_in_tree(scene: Scene) -> dict[object, set[int]]:
    found: dict[object, set[int]] = {}
    for function in scene.index.functions:
        for requirement in _sizes_of(function.requirements):
            if requirement.values and (probe := scene.program.probe_of(requirement)):
                found.setdefault(probe.place, set()).update(requirement.values)
    return found


def unevaluated_sizes(scene: Scene) -> list[SizeProbe]:
    """Attributes with no value, leaving out those in a template or branch that is simply not instantiated."""
    program, spots, known = scene.program, scene.blind_spots, values_in_tree(scene)
    return [
        probe
        for probe in program.probes.values()
        if not probe.values
        and probe.place not in known
        and (
            probe.is_unreadable
            or program.errors_in(probe.extent)
            or (program.translation.errors and (spots.cause_of_loss(probe.place) or _is_compiled(scene, probe)))
        )
    ]


def _is_compiled(scene: Scene, probe: SizeProbe) -> bool:
    around = scene.blind_spots.functions_around(probe.place)
    if not scene.blind_spots.is_in_template(probe.place):
        return True
    return any(
        not function.is_pattern and (function in scene.kernels or not function.summary.has_dead_code)
        for function in around
    )


def _sizes_of(requirements: list[Requirement] | tuple[Requirement, ...]) -> list[Requirement]:
    return [requirement for requirement in requirements if requirement.kind == _KIND]


def _lost_size(scene: Scene, probe: SizeProbe, value: int) -> RequiredSize:
    """One that Clang evaluated and that is on no function in the tree. It is as reachable as the code around it."""
    program = scene.program
    erased = [
        site.callee
        for function in scene.index.functions
        for site in function.summary.calls
        if site.callee in program.erased
        and (extent := program.extent(site.origin))
        and any(map(extent.holds, probe.values[value]))
    ]
    around = erased or scene.blind_spots.functions_around(probe.place)
    size = RequiredSize(value, probe.extent, probe.extent, None, Standing.BINDS, probe)
    if not around:
        return size
    if not erased and all(
        f.summary.has_dead_code and not f.is_pattern and not program.first_problem(f) for f in around
    ):
        return size._replace(anchor=NOWHERE)
    stand_ins = [program.erased.get(function, function) for function in around]
    texts = [extent.code for function in stand_ins if (extent := program.extent(function.origin))]
    may_be_guarded = any(each.tested for function in stand_ins for each in scene.activations(function)) or any(
        _MAY_OPT_OUT.search(text) or any(map(guess_from_code, _conditions(text))) for text in texts
    )
    hosts = [function for function in around if scene.activations(function)]
    anchor = InHostCode(tuple(hosts)) if hosts else None
    return size._replace(anchor=anchor, standing=Standing.UNSURE if may_be_guarded else Standing.BINDS)


def _conditions(text: bytes) -> list[str]:
    return re.findall(r"\b(?:if|switch)\s*\(([^;{]*)", text.decode(errors="replace"))
