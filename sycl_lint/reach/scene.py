"""All that the checks know about one pass over a unit: its kernels, their launches, and who gets to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from sycl_lint.config.units import Unit
from sycl_lint.ir.functions import Function
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.ir.functions import Link
from sycl_lint.frontend.blind_spots import BlindSpots
from sycl_lint.frontend.probes import SizeProbe
from sycl_lint.frontend.program import Program
from sycl_lint.reach.call_index import CallIndex
from sycl_lint.reach.device import Device, run_per_target
from sycl_lint.reach.graph import Graph
from sycl_lint.reach.group_functions import is_collective, uses_sub_group
from sycl_lint.reach.host import HostProgram, HostRun, ReachedLaunch
from sycl_lint.reach.kernels import Kernel, find_kernels, is_compiled
from sycl_lint.reach.lanes import LaneAnalysis
from sycl_lint.reach.launches import Difference, Launch, LaunchPlaces
from sycl_lint.reach.observations import Observation
from sycl_lint.reach.sizes import RequiredSize, find_sizes, unevaluated_sizes
from sycl_lint.reach.state import Activation
from sycl_lint.reach.uniformity import Geometry
from sycl_lint.targets.targets import Target

_CALLED = "'{}' is called here"
_LAUNCHED = "the kernel is launched here"


def names(targets: Iterable[Target]) -> tuple[str, ...]:
    return tuple(target.name for target in targets)


class Scene:
    def __init__(
        self,
        unit: Unit,
        program: Program,
        targets: tuple[Target, ...],
        first_node: int,
        host: Scene | None,
        is_alone: bool,
    ) -> None:
        self.unit, self.program, self.targets = unit, program, targets
        self.host = host or self
        """The pass that the host compiler makes."""
        self.index = CallIndex(program.definitions)
        self.blind_spots = BlindSpots(program, self.index.functions)
        self.kernels = find_kernels(self.index, unit.flags.default_sub_group_size)
        self.graph = Graph(program, first_node)
        self.launches: list[Launch] = []
        self.activations: dict[Function, list[Activation]] = defaultdict(list)
        self._entries = dict.fromkeys(self.index.entries())
        self.entry_nodes: list[tuple[Function, int]] = []
        self.exported_nodes: list[tuple[Function, int]] = []
        """Where a call from another unit comes in, to a function that is no entry."""
        self.host_program = HostProgram(program, self.index, set(self.kernels), list(self._entries), not is_alone)
        # The host pass runs for every target, to show each device pass the guards that only the host sees.
        for group, run in run_per_target(targets if host else unit.targets, self.host_program.run):
            self._add_run(group, run)
        for function in self._entries:
            if function in self.kernels:
                self.entry_nodes.append((function, self.graph.node(self.kernels[function])))

    def _add_run(self, targets: list[Target], run: HostRun) -> None:
        graph, reaching = self.graph, names(targets)
        self.entry_nodes += ((entry.function, graph.node(entry)) for entry in run.entries)
        self.exported_nodes += ((each.function, graph.dead_end(each, each.function.origin)) for each in run.exported)
        for activation in run.activations:
            self.activations[activation.function].append(activation)
            for step in activation.steps:
                callee = step.callee.function
                message = "" if callee.name == "operator()" or callee.is_pattern else _CALLED
                graph.connect(activation, step.callee, step.origin, reaching, step.doubt, message, callee)
        for launch in run.launches:
            self._add_launch(launch, targets)

    def _add_launch(self, launch: ReachedLaunch, targets: list[Target]) -> None:
        site = launch.site
        kernel = self.kernels.get(site.kernel) if site.kernel else None
        targets = [target for target in targets if not self._is_stopped_on_host(site, target)]
        running = [t for t in targets if t in self.targets and not (kernel and self.is_emptied(kernel, t))]
        message = _LAUNCHED if site.kernel_origin else ""
        self.graph.connect(launch.caller, launch, site.origin, names(running), launch.doubt, message)
        if kernel:
            self.graph.connect(launch, kernel, site.origin, names(running))
        node, caller_node = self.graph.node(launch), self.graph.node(launch.caller)
        self.launches.append(Launch(site, kernel, targets, node, caller_node, launch.arguments, launch.is_for_others))

    def _is_stopped_on_host(self, site: LaunchSite, target: Target) -> bool:
        return self.host is not self and self.host.launch_places.keeps_out(self.program.span(site.origin), target)

    @cached_property
    def own_launches(self) -> list[Launch]:
        """Less those that only another unit could cause, where this unit gets to the same place."""
        reached = {launch.site for launch in self.launches if not launch.is_for_others}
        return [launch for launch in self.launches if not launch.is_for_others or launch.site not in reached]

    @cached_property
    def launch_places(self) -> LaunchPlaces:
        sites = (site for function in self.index.functions for site in function.summary.launches)
        return LaunchPlaces(sites, self.own_launches, self.program.span)

    def differences_from_host(self, launch: Launch, target: Target) -> list[Difference]:
        return [] if self.host is self else self.launch_places.differences(launch, target, self.host.launch_places)

    def is_emptied(self, kernel: Kernel, target: Target) -> bool:
        """A kernel that is empty as written has not opted out."""
        return kernel.does_nothing_on(target) and (
            kernel.has_architecture_branches
            or any(f.summary.has_dead_code or self.program.has_skipped_text(f) for f in kernel.functions)
        )

    def kernel_node(self, kernel: Kernel) -> int:
        if kernel.function in self._entries:
            running = names(target for target in self.targets if not self.is_emptied(kernel, target))
            self.graph.connect(kernel, (kernel, "body"), kernel.function.origin, running)
            return self.graph.node((kernel, "body"))
        return self.graph.close(kernel, kernel.function.origin)

    def node_in(self, kernel: Kernel, function: Function) -> int:
        """The node of a function that a kernel calls. Each kernel has its own, since their requirements differ."""
        graph = self.graph
        if function is kernel.function:
            return self.kernel_node(kernel)
        if (kernel, function) not in graph:
            node = graph.node((kernel, function))
            for caller, site in kernel.calls:
                if site.callee is function:
                    compiling = names(target for target in self.targets if is_compiled(site, target))
                    message = "" if function.name == "operator()" else _CALLED
                    graph.connect(self.node_in(kernel, caller), node, site.origin, compiling, 0, message, function)
        return graph.node((kernel, function))

    def host_node(self, functions: Iterable[Function]) -> int:
        """A node that is reached when any of some host functions is."""
        key = tuple(functions)
        for function in key:
            for activation in self.activations.get(function, ()):
                self.graph.connect(activation, key, function.origin, names(self.targets))
        return self.graph.close(key, key[0].origin)

    def unreachable_node(self, function: Function) -> int:
        return self.graph.close("unreachable", function.origin)

    @cached_property
    def device_code(self) -> list[Kernel]:
        """The kernels, and the `SYCL_EXTERNAL` functions that a kernel in another file may call."""
        exported = (f for f in self._entries if f not in self.kernels and self.program.is_device_export(f))
        found = [kernel for kernel in self.kernels.values() if not kernel.function.is_pattern]
        for kernel in map(Kernel, exported):
            self.entry_nodes.append((kernel.function, self.graph.node(kernel)))
            found.append(kernel)
        return found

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
    def lane_observations(self) -> list[tuple[Kernel, list[Target], list[Observation]]]:
        kernels = [
            kernel
            for kernel in self.kernels.values()
            if not kernel.function.is_pattern
            and (self.unit.checks_divergence or any(kernel.may_run_on(target) for target in self.targets))
            and any(
                uses_sub_group(site.callee) or (self.unit.checks_divergence and is_collective(site.callee))
                for _, site in kernel.calls
            )
        ]
        geometries = list(map(self._geometry, kernels))

        def observe(device: Device) -> list[list[Observation]]:
            analyses = {each: LaneAnalysis(device, self.host_program.effects, each) for each in set(geometries)}
            return [analyses[each].observe_kernel(k.function) for k, each in zip(kernels, geometries, strict=True)]

        runs = run_per_target(self.targets, observe)
        return [(kernel, group, seen) for group, run in runs for kernel, seen in zip(kernels, run, strict=True)]

    def _geometry(self, kernel: Kernel) -> Geometry:
        widths = kernel.required_widths or {width for t in self.targets for width in t.sub_group_sizes or ()}
        sizes = {launch.local_extents[-1:] for launch in self.own_launches if launch.kernel is kernel}
        size = next((extent.data for only in sizes for extent in only if len(sizes) == 1), None)
        return Geometry(max(1, min(widths, default=1)), size if isinstance(size, int) and size > 0 else None)
