"""Joins the call graphs of all units, and finds a way from an entry point to a node."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from sycl_lint.program.results import Edge, Guard, UnitResult
from sycl_lint.semantics.properties import ANY
from sycl_lint.source.folder_index import FolderIndex

Node = tuple[int, int]
"""The index of a unit, and a node in its graph."""
EdgeTest = Callable[[Edge], bool]
_NEVER_LAUNCHED = "the program has this kernel from a header, and does not launch it"
_Trail = dict[Node, tuple[Edge, Node] | None]
"""For each node that a search has met, the edge by which it came and that edge's callee."""


def any_edge(_: Edge) -> bool:
    return True


class Routes:
    def __init__(self, results: Sequence[UnitResult]) -> None:
        self._paths = [result.files[0] for result in results]
        self._imported_calls = [frozenset(result.graph.imported_calls) for result in results]
        self._links: dict[str, dict[int, list[Node]]] = {}
        self._reached: dict[EdgeTest, set[Node]] = defaultdict(set)
        self._rooted: set[Node] = set()
        self._edges_in: dict[Node, list[Edge]] = defaultdict(list)
        self._dead_ends: dict[Node, list[Edge]] = defaultdict(list)
        self._symbols: dict[Node, str] = {}
        self._definers: dict[str, set[tuple[str, int]]] = defaultdict(set)
        """The units that have each function, with the folder of the file that defines it."""
        self._uses: dict[str, list[Node]] = defaultdict(list)
        self._known_callers: dict[Node, list[tuple[Node, Edge]]] = {}
        called = {place for result in results for place in result.graph.called_in_headers}
        self._judged_elsewhere: set[Node] = set()
        self.doubted = 0
        """The properties that some guard tests in a way that is not understood."""
        has_program = any(result.graph.programs for result in results)
        for unit, result in enumerate(results):
            unlaunched = dict(result.graph.unlaunched) if has_program else {}
            self._judged_elsewhere |= {(unit, node) for at, node in result.graph.uncalled_in_headers if at in called}
            for edge in result.graph.edges:
                edge = _never_launched(edge, unlaunched[edge.callee]) if edge.callee in unlaunched else edge
                self._edges_in[unit, edge.callee].append(edge)
                self.doubted |= edge.doubt
                if edge.caller == edge.callee and not edge.targets:
                    self._dead_ends[unit, edge.callee].append(edge)
            own = ((symbol, node, result.files[0]) for symbol, node in result.graph.defined)
            for symbol, node, path in (*own, *result.graph.copies):
                self._symbols[unit, node] = symbol
                self._definers[symbol].add((os.path.dirname(path), unit))
            for symbol, node in result.graph.external:
                self._uses[symbol].append((unit, node))

    def find(self, unit: int, node: int, is_open: EdgeTest) -> tuple[Edge, ...] | None:
        """The shortest chain of open edges from an entry to `node`, innermost first, or None."""
        calls = self.calls_to(unit, node, is_open)
        return None if calls is None else tuple(edge for _, edge in calls)

    def calls_to(self, unit: int, node: int, is_open: EdgeTest) -> list[tuple[Node, Edge]] | None:
        """As `find`, with each edge's caller."""
        came_by, entry = self._search((unit, node), is_open, lambda each: self._starts_route(each, is_open))
        if entry is None and (entry := self._first_in_uncalled_cycle(came_by)) is None:
            return None
        steps = list(_steps_from(entry, came_by))
        callers = (entry, *(callee for _, callee in steps))
        return [(caller, edge) for caller, (edge, _) in zip(callers, steps, strict=False)][::-1]

    def is_guarded_elsewhere(self, caller: Node, edge: Edge, is_open: EdgeTest) -> bool:
        """Some other call of that callee, in the caller's unit, is closed."""
        return not all(map(is_open, self._edges_in[caller[0], edge.callee]))

    def reaches(self, node: Node, is_open: EdgeTest) -> bool:
        """Whether `find` finds a chain. Asked with the same test, it builds on its earlier answers."""
        if node in (reached := self._reached[is_open]):
            return True
        came_by, entry = self._search(node, is_open, lambda each: each in reached or self._starts_route(each, is_open))
        if entry is None:
            return self._first_in_uncalled_cycle(came_by) is not None
        reached.update(callee for _, callee in _steps_from(entry, came_by))
        return True

    def above(
        self, nodes: Iterable[Node], is_open: EdgeTest = any_edge, goes_on: EdgeTest = any_edge
    ) -> Iterator[tuple[Node, Edge]]:
        """Every open edge that leads to one of the nodes, with its caller, as far up as `goes_on` allows."""
        queue = list(dict.fromkeys(nodes))
        seen = set(queue)
        for current in queue:
            for caller, edge in self._callers(current):
                if is_open(edge):
                    yield caller, edge
                    if caller not in seen and goes_on(edge):
                        seen.add(caller)
                        queue.append(caller)

    def entries_above(self, nodes: Sequence[Node]) -> set[Node]:
        """Whatever the guards."""
        return set(filter(self.is_entry, {*nodes, *(caller for caller, _ in self.above(nodes))}))

    def calls_leaving_the_run(self) -> Iterator[Edge]:
        """Those that lead to a function of which no unit has a graph."""
        uses = (use for symbol, uses in self._uses.items() if symbol not in self._definers for use in uses)
        return (edge for _, edge in self.above(uses))

    def is_entry(self, node: Node) -> bool:
        return node not in self._judged_elsewhere and not self._callers(node)

    def _starts_route(self, node: Node, is_open: EdgeTest) -> bool:
        """A dead end has a closed edge to itself, and will do for a search that passes closed edges."""
        return self.is_entry(node) or (node in self._dead_ends and any(map(is_open, self._dead_ends[node])))

    def _search(self, start: Node, is_open: EdgeTest, is_goal: Callable[[Node], bool]) -> tuple[_Trail, Node | None]:
        """Upwards and breadth first."""
        came_by: _Trail = {start: None}
        queue = [start]
        for current in queue:
            if is_goal(current):
                return came_by, current
            for caller, edge in self._callers(current):
                if is_open(edge) and caller not in came_by:
                    came_by[caller] = (edge, current)
                    queue.append(caller)
        return came_by, None

    def _first_in_uncalled_cycle(self, nodes: Iterable[Node]) -> Node | None:
        """Such cycles are rare and costly to find, so most nodes are cleared by a way up to an uncalled function."""
        for node in nodes:
            if node not in self._rooted:
                came_by, root = self._search(
                    node, any_edge, lambda each: each in self._rooted or not self._callers(each)
                )
                if root is not None:
                    self._rooted.update((root, *(callee for _, callee in _steps_from(root, came_by))))
                elif node in self._in_uncalled_cycles:
                    return node
        return None

    @cached_property
    def _in_uncalled_cycles(self) -> set[Node]:
        """Functions that only call each other have no caller in sight, so each is an entry, whatever the guards."""
        callees: dict[Node, list[Node]] = defaultdict(list)
        for callee in (*self._edges_in, *self._symbols):
            for caller, _ in self._callers(callee):
                callees[caller].append(callee)

        def below(nodes: Iterable[Node]) -> set[Node]:
            reached: set[Node] = set()
            frontier = set(nodes)
            while frontier:
                reached |= frontier
                frontier = {callee for node in frontier for callee in callees.get(node, ())} - reached
            return reached

        # Within a unit, one function of each uncalled cycle is already an entry.
        unit_entries = {node: None for node in callees if node not in self._edges_in}
        settled = below(node for node in unit_entries if node in self._judged_elsewhere or not self._callers(node))
        entries: set[Node] = set()
        for node in (node for node in unit_entries if node not in settled):
            callers = {caller for caller, _ in self.above([node]) if caller in unit_entries}
            if node in callers and callers <= (called := below([node])):
                entries |= callers
                settled |= called
        return entries

    def _callers(self, node: Node) -> list[tuple[Node, Edge]]:
        if node not in self._known_callers:
            symbol = self._symbols.get(node, "")
            elsewhere = self._uses_by_definer(symbol)[node[0]] if symbol in self._uses else []
            self._known_callers[node] = [
                ((callee[0], edge.caller), edge)
                for callee in (node, *elsewhere)
                for edge in self._edges_in.get(callee, ())
            ]
        return self._known_callers[node]

    def _uses_by_definer(self, symbol: str) -> dict[int, list[Node]]:
        """A tree may hold several programs that define one name: a call goes to the nearest definition."""
        if symbol not in self._links:
            self._links[symbol] = defaultdict(list)
            definers = FolderIndex(sorted(self._definers[symbol]))
            for use in self._uses[symbol]:
                path = self._paths[use[0]]
                for definer in dict.fromkeys(definers.nearest(os.path.dirname(path))):
                    if (symbol, path) not in self._imported_calls[definer]:
                        self._links[symbol][definer].append(use)
        return self._links[symbol]


def _never_launched(edge: Edge, is_private: bool) -> Edge:
    """The way into a functor that a whole program has no use for. Another program may include a header."""
    return (
        edge._replace(targets=()) if is_private else edge._replace(doubt=ANY, guard=Guard(edge.span, _NEVER_LAUNCHED))
    )


def _steps_from(node: Node, came_by: _Trail) -> Iterator[tuple[Edge, Node]]:
    """Down to where the search began."""
    while step := came_by[node]:
        yield step
        node = step[1]


def lets_through(edge: Edge, target: str, concern: int) -> bool:
    """Whether the guards around an edge plainly let a target pass."""
    return target in edge.targets and not edge.doubt & concern
