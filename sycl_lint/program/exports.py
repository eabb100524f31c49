"""The part of a unit's call graph that goes out with its findings, and the names that join it to other units."""

import re
from collections.abc import Iterable, Iterator

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.program.anchors import InKernel
from sycl_lint.program.graph import Graph
from sycl_lint.program.host import Host
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.linking import Linker
from sycl_lint.program.results import CallGraph
from sycl_lint.program.scene import Scene
from sycl_lint.source.text import Place

_Named = Iterable[tuple[Function, int]]


def kernels_graph(linker: Linker, anchors: list[int]) -> CallGraph:
    """What leads to a pass's anchors, and to the device functions of other units."""
    scene, graph, program = linker.scene, linker.graph, linker.scene.program
    kernels = scene.device_code if program.mentions(b"SYCL_EXTERNAL") else ()
    calls = ((f, linker.node(InKernel(kernel, f))) for kernel in kernels for f in _undefined(program, kernel.functions))
    external = _linked(program, calls)
    edges = graph.take_edges_to((*anchors, *(node for _, node in external)))
    uncalled = [
        kernel for kernel in (*scene.kernels.values(), *scene.device_exports) if kernel.function in scene.entries
    ]
    entries = _in_use(graph, ((kernel.function, graph.node(kernel)) for kernel in uncalled))
    unlaunched = tuple(
        (linker.node(kernel), program.header_place(kernel.function) is None)
        for kernel in uncalled
        if _is_named_nowhere(scene, kernel)
    )
    defined = _linked(program, entries)
    return CallGraph(tuple(edges), defined, external, _placed(program, entries), unlaunched=unlaunched)


def _is_named_nowhere(scene: Scene, kernel: Kernel) -> bool:
    """It is a functor whose class no code in the unit names, so nothing here can launch it."""
    program, function = scene.program, kernel.function
    if not function.is_call_operator or function.is_lambda or function.is_pattern or program.translation.errors:
        return False
    own, name = program.class_extent(function), re.compile(rb"\b%s\b" % re.escape(function.owner.encode()))
    uses = (Place(text, found.start()) for text in program.translation.homes for found in name.finditer(text.code))
    return own is not None and all(own.holds(use) or _defines_member(use, function.owner) for use in uses)


def _defines_member(use: Place, owner: str) -> bool:
    return use.text.code[use.offset + len(owner) :].lstrip().startswith(b"::operator")


def host_graph(graph: Graph, host: Host) -> CallGraph:
    """Comes last, when it is known which nodes lead to something."""
    program = host.program
    external = _linked(program, _calls_out_of_sight(graph, host))
    edges = graph.take_edges_to(node for _, node in external)
    entries = _in_use(graph, ((each.function, graph.node(each)) for _, run in host.runs for each in run.entries))
    for_others = [(each.function, graph.node(each)) for _, run in host.runs for each in run.exported]
    exported = {function for function, _ in for_others}
    called = ((f, graph.node(each)) for f, found in host.activations.items() if f not in exported for each in found)
    in_use = dict.fromkeys((*entries, *_in_use(graph, (*for_others, *called))))
    defined = [(f, node) for f, node in in_use if f.summary.has_body and not f.summary.is_imported]
    callers = host.imported.callers
    copies = (
        (name, node, callers.homes[function])
        for function, node in (*entries, *_in_use(graph, for_others))
        if function in callers.homes and (name := program.linker_name(function))
    )
    own = [function for function in host.index.functions if not function.summary.is_imported]
    launching = (function for function in host.code.launching if host.index.users(function))
    return CallGraph(
        edges=tuple(edges),
        defined=_linked(program, defined),
        external=external,
        uncalled_in_headers=_placed(program, entries),
        called_in_headers=tuple(sorted({key for function in launching for key in _header_keys(program, function)})),
        programs=tuple(program.translation.main.path for f in own if f.name == "main" and not f.owner),
        copies=tuple(copies),
        imported_calls=tuple(callers.seen),
    )


def _in_use(graph: Graph, functions: _Named) -> list[tuple[Function, int]]:
    return [(function, node) for function, node in functions if node in graph.in_use]


def _linked(program: ParsedUnit, functions: _Named) -> tuple[tuple[str, int], ...]:
    return tuple((name, node) for function, node in functions if (name := program.linker_name(function)))


def _placed(program: ParsedUnit, functions: _Named) -> tuple[tuple[str, int], ...]:
    return tuple((key, node) for function, node in functions for key in _header_keys(program, function)[-1:])


def _header_keys(program: ParsedUnit, function: Function) -> list[str]:
    """A call of any instantiation speaks for the template as written, but not for another instantiation."""
    if not (place := program.header_place(function)):
        return []
    return [place] if function.is_pattern else [place, f"{place}\0{program.identity(function)}"]


def _calls_out_of_sight(graph: Graph, host: Host) -> Iterator[tuple[Function, int]]:
    called = (function for _, run in host.runs for function in run.calls_elsewhere if function.summary.is_imported)
    declared = _undefined(host.program, (*host.activations, *_called_by_own_host_code(host)))
    for function in dict.fromkeys((*declared, *called)):
        # A call that no target gets to still shows that the function is no entry.
        nodes = [graph.node(run.calls_elsewhere[function]) for _, run in host.runs if function in run.calls_elsewhere]
        yield from ((function, node) for node in nodes or [graph.dead_end(host.program, function, function.origin)])


def _undefined(program: ParsedUnit, functions: Iterable[Function]) -> list[Function]:
    return [function for function in functions if function.home is Home.PROJECT and not program.is_defined(function)]


def _called_by_own_host_code(host: Host) -> Iterator[Function]:
    """Whatever the guards. A header's function that nothing here runs may be there for callers out of sight."""
    pending = list(host.activations)
    seen = {*pending, *host.kernels}
    for function in pending:
        if function.summary.is_imported:
            continue
        calls = (site.callee for site in function.summary.calls if site.is_live)
        for callee in (*calls, *function.summary.mentions):
            if callee.home is Home.PROJECT and callee not in seen:
                seen.add(callee)
                yield callee
                if callee.is_relevant or not host.program.header_place(callee):
                    pending.append(callee)
