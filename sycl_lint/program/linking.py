"""Puts a pass's kernels, launches and anchors into the unit's call graph."""

from sycl_lint.analysis.host.state import Activation
from sycl_lint.ir.functions import Function
from sycl_lint.program.anchors import Anchor, AtMoment, BeforeLaunch, InHostCode, InKernel
from sycl_lint.program.graph import Graph
from sycl_lint.program.host import Host
from sycl_lint.program.kernels import Kernel, is_compiled
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene, names

_CALLED = "'{}' is called here"
_LAUNCHED = "the kernel is launched here"


def link_host(graph: Graph, host: Host) -> None:
    for targets, run in host.runs:
        reaching = names(targets)
        for each in (*run.exported, *run.setters):
            graph.dead_end(host.program, each, each.function.origin)
        _link_calls(graph, host, run.activations, reaching)
    for targets, tracked in host.tracked_runs:
        _link_calls(graph, host, tracked.activations, names(targets))
        for start, repeated in tracked.starts.items():
            graph.connect(host.program, repeated, start, start.function.origin, names(targets))


def _link_calls(graph: Graph, host: Host, activations: list[Activation], reaching: tuple[str, ...]) -> None:
    for activation in activations:
        for (step, origin), condition in activation.steps.items():
            callee = step.function
            message = "" if callee.is_call_operator or callee.is_pattern else _CALLED
            graph.connect(host.program, activation, step, origin, reaching, condition, message, callee)


class Linker:
    def __init__(self, graph: Graph, scene: Scene) -> None:
        self.graph, self.scene, self._program = graph, scene, scene.program
        for launch in scene.launches:
            self._link(launch)

    def _link(self, launch: Launch) -> None:
        graph, site, kernel = self.graph, launch.site, launch.kernel
        running = names(t for t in launch.targets if not (kernel and self.scene.is_emptied(kernel, t)))
        message = _LAUNCHED if site.kernel_origin else ""
        graph.connect(self._program, self._caller(launch), launch, site.origin, running, launch.condition, message)
        if kernel:
            graph.connect(self._program, launch, kernel, site.origin, running)

    def _caller(self, launch: Launch) -> int:
        return self.graph.node(launch.caller or (launch, "entry"))

    def node(self, anchor: Anchor) -> int:
        if isinstance(anchor, Kernel):
            return self._kernel_node(anchor)
        if isinstance(anchor, InKernel):
            return self._node_in(*anchor)
        if isinstance(anchor, BeforeLaunch):
            return self._caller(anchor.launch)
        if isinstance(anchor, AtMoment):
            caller, origin = anchor.activation, anchor.activation.function.origin
            self.graph.connect(self.scene.host.program, caller, anchor, origin, names(anchor.targets), anchor.condition)
        elif isinstance(anchor, Launch) and anchor not in self.graph:
            self._link(anchor)
        return self._host_node(anchor) if isinstance(anchor, InHostCode) else self.graph.node(anchor)

    def _kernel_node(self, kernel: Kernel) -> int:
        scene, origin = self.scene, kernel.function.origin
        if kernel.function not in scene.entries:
            return self.graph.close(self._program, kernel, origin)
        if (kernel, "body") not in self.graph:
            running = names(target for target in scene.targets if not scene.is_emptied(kernel, target))
            self.graph.connect(self._program, kernel, (kernel, "body"), origin, running)
        return self.graph.node((kernel, "body"))

    def _node_in(self, kernel: Kernel, function: Function) -> int:
        """Each kernel has its own node for a function that it calls, since their requirements differ."""
        graph = self.graph
        if function is kernel.function:
            return self._kernel_node(kernel)
        if (kernel, function) not in graph:
            node = graph.node((kernel, function))
            for caller, site in kernel.calls:
                if site.callee is function:
                    compiling = names(target for target in self.scene.targets if is_compiled(site, target))
                    message = "" if function.is_call_operator else _CALLED
                    above = self._node_in(kernel, caller)
                    graph.connect(self._program, above, node, site.origin, compiling, True, message, function)
        return graph.node((kernel, function))

    def _host_node(self, anchor: InHostCode) -> int:
        scene, key = self.scene, (self.scene, *anchor.functions)
        for function in anchor.functions if key not in self.graph else ():
            for activation in scene.activations(function):
                self.graph.connect(self._program, activation, key, function.origin, names(scene.targets))
        return self.graph.close(self._program, key, anchor.functions[0].origin if anchor.functions else None)
