"""Builds the call graph that goes out with a unit's findings."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from sycl_lint.analysis.doubts import properties_of
from sycl_lint.analysis.host.routes import Condition, Unknown, outcomes_needed, route_of
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import ImportedPlace
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.variables import Origin
from sycl_lint.program.results import Edge, Guard


class _Draft(NamedTuple):
    program: ParsedUnit
    caller: int
    origin: Origin
    message: str
    """`{}` stands for the callee's name."""
    callee: Function | None
    targets: tuple[str, ...]
    condition: Condition


class Graph:
    """Of all passes. Places and names are costly, so they are looked up only for the edges that lead to something."""

    def __init__(self) -> None:
        self._nodes: dict[Hashable, int] = {}
        self._drafts: dict[int, dict[_Draft, None]] = defaultdict(dict)
        self.in_use: set[int] = set()
        """The nodes whose edges have been given out."""

    def __contains__(self, key: Hashable) -> bool:
        return key in self._nodes

    def node(self, key: Hashable) -> int:
        """A number stands for itself."""
        return key if isinstance(key, int) else self._nodes.setdefault(key, len(self._nodes))

    def connect(
        self,
        program: ParsedUnit,
        caller: Hashable,
        callee: Hashable,
        origin: Origin,
        targets: tuple[str, ...],
        condition: Condition = True,
        message: str = "",
        named: Function | None = None,
    ) -> None:
        draft = _Draft(program, self.node(caller), origin, message, named, targets, condition)
        self._drafts[self.node(callee)][draft] = None

    def close(self, program: ParsedUnit, key: Hashable, origin: Origin) -> int:
        """Keeps a node that nothing gets to from passing for an entry."""
        if not self._drafts.get(self.node(key)):
            self.connect(program, "nowhere", key, origin, ())
        return self.node(key)

    def dead_end(self, program: ParsedUnit, key: Hashable, origin: Origin) -> int:
        """A node that is neither an entry nor a sign that what it calls has a caller."""
        self.connect(program, key, key, origin, ())
        return self.node(key)

    def take_edges_to(self, nodes: Iterable[int]) -> list[Edge]:
        """Less those that an earlier pass took."""
        pending = [node for node in dict.fromkeys(nodes) if node not in self.in_use]
        self.in_use.update(pending)
        edges = []
        for node in pending:
            for draft in self._drafts.get(node, ()):
                edges.append(_edge(draft, node))
                if draft.caller not in self.in_use:
                    self.in_use.add(draft.caller)
                    pending.append(draft.caller)
        return edges


def _edge(draft: _Draft, callee: int) -> Edge:
    program, message, route = draft.program, draft.message, route_of(draft.condition)
    if draft.callee and message:
        message = message.replace("{}", program.display_name(draft.callee))
    macros = program.macros_behind(draft.origin) if program.may_hold_suppressions else []
    macro_spans = tuple(macro.text.span(macro.name_start) for macro in macros)
    macro_spans += draft.origin.macro_spans if isinstance(draft.origin, ImportedPlace) else ()
    edge = Edge(draft.caller, callee, program.span(draft.origin), message, draft.targets, macro_spans=macro_spans)
    if not isinstance(route, Unknown):
        return edge
    outcomes = tuple(
        (t.number if holds else -t.number, properties_of(t.doubts)) for t, holds in outcomes_needed(draft.condition)
    )
    return edge._replace(doubt=route.properties, guard=Guard(program.span(route.place), route.reason, outcomes))
