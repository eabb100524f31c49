"""`#if` chains, including the branches that no pass takes."""

from __future__ import annotations

from typing import NamedTuple

from sycl_lint.diagnostics import Span


class Term(NamedTuple):
    """A node of a condition: "macro", "defined", "number", "other", or an operator over `operands`."""

    kind: str
    text: str = ""
    span: Span | None = None
    operands: tuple[Term, ...] = ()

    def leaves(self) -> list[Term]:
        return [leaf for operand in self.operands for leaf in operand.leaves()] if self.operands else [self]

    def macros(self) -> set[str]:
        return {leaf.text for leaf in self.leaves() if leaf.kind in ("macro", "defined")}


class Branch(NamedTuple):
    span: Span
    """Of its directive."""
    condition: Term | None
    """None for `#else`."""
    code: bytes
    """What it holds, without comments and literals."""


class Conditional(NamedTuple):
    branches: tuple[Branch, ...]
    enclosing_macros: frozenset[str]
    """Those that the conditions around it test."""
    follows_sycl_header: bool

    def macros(self) -> set[str]:
        return {name for branch in self.branches if branch.condition for name in branch.condition.macros()}
