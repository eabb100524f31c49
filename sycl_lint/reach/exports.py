"""The part of a pass's call graph that goes out with its findings, and the names that join it to other units."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.program.results import CallGraph

if TYPE_CHECKING:
    from sycl_lint.reach.scene import Scene


def call_graph(scene: Scene, anchors: list[int]) -> CallGraph:
    """What leads to the anchors, and to functions of other units."""
    program, graph = scene.program, scene.graph
    external = [(name, node) for f, node in _calls_out_of_sight(scene) if (name := program.linker_name(f))]
    edges = graph.edges_to((*anchors, *(node for _, node in external)))
    in_use = {*anchors, *(edge.caller for edge in edges)}
    exported = {function for function, _ in scene.exported_nodes}
    called = [(f, graph.node(each)) for f, found in scene.activations.items() if f not in exported for each in found]
    defined = [
        (name, node)
        for function, node in dict.fromkeys(scene.entry_nodes + scene.exported_nodes + called)
        if node in in_use and function.summary.has_body and (name := program.linker_name(function))
    ]
    uncalled = [(at, node) for f, node in scene.entry_nodes if node in in_use and (at := program.header_place(f))]
    launching = (function for function in scene.host_program.launching if scene.index.users(function))
    called_in_headers = sorted(set(filter(None, map(program.header_place, launching))))
    return CallGraph(tuple(edges), tuple(defined), tuple(external), tuple(uncalled), tuple(called_in_headers))


def _calls_out_of_sight(scene: Scene) -> Iterator[tuple[Function, int]]:
    for function in _undefined(scene, dict.fromkeys((*scene.activations, *_called_by_own_host_code(scene)))):
        # A call that no target gets to still shows that the function is no entry.
        nodes = [scene.graph.node(activation) for activation in scene.activations.get(function, ())]
        yield from ((function, node) for node in nodes or [scene.graph.dead_end(function, function.origin)])
    for kernel in scene.device_code if scene.program.mentions(b"SYCL_EXTERNAL") else ():
        yield from ((function, scene.node_in(kernel, function)) for function in _undefined(scene, kernel.functions))


def _undefined(scene: Scene, functions: Iterable[Function]) -> list[Function]:
    return [f for f in functions if f.home is Home.PROJECT and not scene.program.is_defined(f)]


def _called_by_own_host_code(scene: Scene) -> Iterator[Function]:
    """Whatever the guards. A header's function that nothing here runs may be there for callers out of sight."""
    pending = list(scene.activations)
    seen = {*pending, *scene.kernels}
    for function in pending:
        calls = (site.callee for site in function.summary.calls if site.is_live)
        for callee in (*calls, *function.summary.mentions):
            if callee.home is Home.PROJECT and callee not in seen:
                seen.add(callee)
                yield callee
                if callee.is_relevant or not scene.program.header_place(callee):
                    pending.append(callee)
