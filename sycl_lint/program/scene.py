"""What the checks may read about one pass over a unit: its kernels, and the host's launches of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.transcripts import Transcripts
from sycl_lint.config.units import Unit
from sycl_lint.ir.functions import Function, LaunchSite, Link
from sycl_lint.ir.unit import Gaps, ParsedUnit, SizeProbe
from sycl_lint.program import twins
from sycl_lint.program.coverage import Coverage
from sycl_lint.program.host import Host
from sycl_lint.program.kernel_runs import KernelRuns
from sycl_lint.program.kernels import Kernel, find_kernels
from sycl_lint.program.launches import Launch
from sycl_lint.program.layers import Layer
from sycl_lint.program.libraries import Libraries
from sycl_lint.program.sizes import RequiredSize, find_sizes, unevaluated_sizes
from sycl_lint.targets.targets import Target


def names(targets: Iterable[Target]) -> tuple[str, ...]:
    return tuple(target.name for target in targets)


class Scene:
    def __init__(
        self,
        unit: Unit,
        program: ParsedUnit,
        targets: tuple[Target, ...],
        host: Scene | None,
        is_alone: bool,
        transcripts: Transcripts | None,
    ) -> None:
        self.unit, self.program, self.targets = unit, program, targets
        self.transcripts = transcripts
        self.host = host or self
        """The pass that the host compiler makes."""
        self.index = CallIndex(program.definitions)
        self.blind_spots: Gaps = program.gaps(self.index.functions)
        self.kernels = find_kernels(
            self.index, unit.flags.default_sub_group_size, unit.implementation.honours_required_size
        )
        self._layers: dict[Kernel, Layer] = {}
        self._libraries = Libraries(program)
        self.counterparts = twins.Counterparts(program, self.index)
        self.host_side: Host = host.host_side if host else Host(unit, program, self.index, self.kernels, is_alone)

    @cached_property
    def entries(self) -> dict[Function, None]:
        return dict.fromkeys(self.index.entries())

    def layer_of(self, kernel: Kernel) -> Layer:
        if kernel not in self._layers:
            self._layers[kernel] = Layer(self.program, self.index, kernel, self._libraries)
        return self._layers[kernel]

    def on_host(self, function: Function) -> list[Function]:
        return [function] if self.host is self else self.host.counterparts.versions(function, self.counterparts)

    def activations(self, function: Function) -> list[Activation]:
        return [each for twin in self.on_host(function) for each in self.host_side.activations.get(twin, ())]

    @cached_property
    def launches(self) -> list[Launch]:
        return [launch for launch in self._launches() if launch.targets]

    def _launches(self) -> Iterator[Launch]:
        host = self.host_side
        paired = None if self.host is self else twins.host_sites(self.counterparts, self.host.counterparts)

        def launches_at(site: LaunchSite, on_host: Iterable[LaunchSite]) -> Iterator[Launch]:
            kernel = self.kernels.get(site.kernel) if site.kernel else None
            found = (launch for each in on_host for launch in host.launches.get(each.runs_with or each, ()))
            for reached, caller, targets, is_for_others in found:
                own = [target for target in targets if target in self.targets]
                yield Launch(
                    site, kernel, own, caller, reached.condition, reached.arguments, is_for_others, reached.site
                )

        for function in self.index.functions:
            for site in function.summary.launches:
                if paired is None or site in paired:
                    yield from launches_at(site, [site] if paired is None else paired[site])
                elif site.is_live:
                    yield from self._launches_unseen_by_host(function, site)
        # A kernel that is made, and handed to something out of sight.
        for site in (site for site in host.launches if site.kernel and not site.kernel_origin):
            assert site.kernel
            own = (
                [site.kernel] if self.host is self else self.counterparts.versions(site.kernel, self.host.counterparts)
            )
            for function in own:
                yield from launches_at(LaunchSite("", function, site.origin, None, (), None), [site])

    def _launches_unseen_by_host(self, function: Function, site: LaunchSite) -> Iterator[Launch]:
        """The device's compiler builds its kernel, so it is as reachable as the function that holds it."""
        kernel, versions = self.kernels.get(site.kernel) if site.kernel else None, self.on_host(function)
        if not versions:
            yield Launch(site, kernel, list(self.targets), None, True, [])
        for targets, run in self.host_side.runs:
            own = [target for target in targets if target in self.targets]
            yield from (
                Launch(site, kernel, own, each, True, []) for each in run.activations if each.function in versions
            )

    @cached_property
    def own_launches(self) -> list[Launch]:
        """Less those that only another unit could cause, where this unit gets to the same place."""
        reached = {launch.site for launch in self.launches if not launch.is_for_others}
        return [launch for launch in self.launches if not launch.is_for_others or launch.site not in reached]

    @cached_property
    def launches_of(self) -> dict[Kernel | None, list[Launch]]:
        """`own_launches`, by kernel."""
        found: dict[Kernel | None, list[Launch]] = {kernel: [] for kernel in self.kernels.values()}
        for launch in self.own_launches:
            found.setdefault(launch.kernel, []).append(launch)
        return found

    def differences_from_host(self, launch: Launch) -> list[twins.Difference]:
        return [] if self.host is self else twins.differences(launch, self.counterparts, self.host.counterparts)

    def is_emptied(self, kernel: Kernel, target: Target) -> bool:
        """A kernel has opted out only if it is empty because of the target."""
        return kernel.does_nothing_on(target) and (
            kernel.has_architecture_branches
            or any(map(self.program.varies_with_target, kernel.functions))
            or (self.host is not self and self._is_instantiated_for_target(kernel))
        )

    def _is_instantiated_for_target(self, kernel: Kernel) -> bool:
        has_dead_code = any(function.summary.has_dead_code for function in kernel.functions)
        return has_dead_code and not self.host.counterparts.has(kernel.function, self.counterparts)

    @cached_property
    def device_exports(self) -> list[Kernel]:
        """The `SYCL_EXTERNAL` functions that a kernel in another file may call."""
        return [Kernel(f) for f in self.entries if f not in self.kernels and self.program.is_device_export(f)]

    @cached_property
    def device_code(self) -> list[Kernel]:
        return [kernel for kernel in self.kernels.values() if not kernel.function.is_pattern] + self.device_exports

    def device_code_if_named(self, *words: bytes) -> list[Kernel]:
        """For a rule about something rare. None of it is read if the text has no such word, or the pass no target."""
        return self.device_code if self.targets and any(map(self.program.mentions, words)) else []

    @cached_property
    def chain_links(self) -> list[tuple[Function, Link]]:
        compiled = (function for function in self.index.functions if not function.is_pattern)
        return [(function, link) for function in compiled for link in function.summary.links]

    @cached_property
    def sizes(self) -> list[RequiredSize]:
        return find_sizes(self)

    @cached_property
    def unevaluated_sizes(self) -> list[SizeProbe]:
        return unevaluated_sizes(self)

    @cached_property
    def kernel_runs(self) -> KernelRuns:
        return KernelRuns(self)

    def coverage(self, kernel: Kernel, target: Target) -> Coverage:
        return self.kernel_runs.coverage.get((kernel, target), Coverage())
