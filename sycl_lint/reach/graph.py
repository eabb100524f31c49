"""Builds the call graph that goes out with a unit's findings."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from sycl_lint.ir.variables import Origin
from sycl_lint.ir.functions import Function
from sycl_lint.frontend.program import Program
from sycl_lint.program.results import Edge


class _Draft(NamedTuple):
    caller: int
    origin: Origin
    message: str
    """`{}` stands for the callee's name."""
    callee: Function | None
    targets: tuple[str, ...]
    doubt: int


class Graph:
    """Places and names are costly, so they are looked up only for the edges that lead to something."""

    def __init__(self, program: Program, first_node: int) -> None:
        self._program = program
        self._first = first_node
        self._nodes: dict[Hashable, int] = {}
        self._drafts: dict[int, dict[_Draft, None]] = defaultdict(dict)

    @property
    def end(self) -> int:
        return self._first + len(self._nodes)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._nodes

    def node(self, key: Hashable) -> int:
        """A number stands for itself."""
        return key if isinstance(key, int) else self._nodes.setdefault(key, self.end)

    def connect(
        self,
        caller: Hashable,
        callee: Hashable,
        origin: Origin,
        targets: tuple[str, ...],
        doubt: int = 0,
        message: str = "",
        named: Function | None = None,
    ) -> None:
        self._drafts[self.node(callee)][_Draft(self.node(caller), origin, message, named, targets, doubt)] = None

    def close(self, key: Hashable, origin: Origin) -> int:
        """Keeps a node that nothing gets to from passing for an entry."""
        if not self._drafts.get(self.node(key)):
            self.connect("nowhere", key, origin, ())
        return self.node(key)

    def dead_end(self, key: Hashable, origin: Origin) -> int:
        """A node that is neither an entry nor a sign that what it calls has a caller."""
        self.connect(key, key, origin, ())
        return self.node(key)

    def edges_to(self, nodes: Iterable[int]) -> list[Edge]:
        pending = list(dict.fromkeys(nodes))
        seen, edges = set(pending), []
        may_suppress = any(text.may_hold_suppressions for text in self._program.translation.homes)
        for node in pending:
            for draft in self._drafts.get(node, ()):
                message = draft.message
                if draft.callee and message:
                    message = message.replace("{}", self._program.display_name(draft.callee))
                span = self._program.span(draft.origin)
                macros = self._program.macros_behind(draft.origin) if may_suppress else []
                macro_spans = tuple(macro.text.span(macro.name_start) for macro in macros)
                edges.append(Edge(draft.caller, node, span, message, draft.targets, draft.doubt, macro_spans))
                if draft.caller not in seen:
                    seen.add(draft.caller)
                    pending.append(draft.caller)
        return edges
