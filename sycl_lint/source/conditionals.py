"""Reads `#if` chains. Clang keeps nothing of them, so tree-sitter parses the conditions."""

from __future__ import annotations

import re
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, Protocol

from sycl_lint.source.conditions import Branch, Conditional, Term
from sycl_lint.source.text import IDENTIFIER, KEPT_TEXTS, Directive, Place, SourceText
from sycl_lint.source.tokens import syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node

_OPENERS = ("if", "ifdef", "ifndef")
_LINKS = ("elif", "elifdef", "elifndef", "else")
_PREFIX = b"#if "
_LINE_BREAKS = bytes.maketrans(b"\\\r\n", b"   ")
_OPERATOR_WORDS = {b"and": b"&& ", b"or": b"||", b"not": b"!  ", b"not_eq": b"!=    "}
_HEADER_TEST = re.compile(rb"\b__has_include\w*\s*\([^()]*\)")
_NAME_OR_TEST = re.compile(rb"(\bdefined\b[\s(]*)?\b([A-Za-z_]\w*)")


class Preprocessed(Protocol):
    """What one run of the preprocessor made of the text."""

    def is_skipped(self, place: Place) -> bool: ...
    def follows_sycl_header(self, place: Place) -> bool: ...


class Chain(NamedTuple):
    directives: list[Directive]
    """Each branch's, then the `#endif`."""
    parent: Chain | None

    def conditions(self, text: SourceText) -> bytes:
        return b" ".join(text.code[directive.body_start : directive.end] for directive in self.directives[:-1])


@lru_cache(maxsize=KEPT_TEXTS)
def chains_in(text: SourceText) -> list[Chain]:
    found = []
    current: Chain | None = None
    for directive in text.directives:
        if directive.name in _OPENERS:
            current = Chain([directive], current)
        elif current and directive.name in (*_LINKS, "endif"):
            current.directives.append(directive)
            if directive.name == "endif":
                found.append(current)
                current = current.parent
    return found


def chains_around(text: SourceText, offset: int) -> list[Chain]:
    """Innermost first."""
    return [chain for chain in chains_in(text) if chain.directives[0].start <= offset < chain.directives[-1].start]


def reached_conditions(translation: Preprocessed, text: SourceText) -> set[Directive]:
    """The directives of the chains that the preprocessor came to."""
    reached = (each for each in chains_in(text) if not translation.is_skipped(Place(text, each.directives[0].start)))
    return {directive for chain in reached for directive in chain.directives}


def single_branches(translation: Preprocessed, text: SourceText, skipped: range) -> list[range]:
    """Clang gives a chain's skipped branches as one range, though it reads the `#elif`s between them."""
    inside = (each for each in reached_conditions(translation, text) if skipped.start < each.start < skipped.stop)
    cuts = sorted((each for each in inside if each.name.startswith("elif")), key=attrgetter("start"))
    starts, stops = (skipped.start, *(each.start for each in cuts)), (*(each.body_start for each in cuts), skipped.stop)
    return list(map(range, starts, stops))


def read_conditionals(translation: Preprocessed, text: SourceText, naming: re.Pattern[bytes]) -> list[Conditional]:
    """The chains that the preprocessor came to, and whose conditions match."""
    if not naming.search(text.data):
        return []
    return [
        read_chain(translation, text, chain)
        for chain in chains_in(text)
        if naming.search(chain.conditions(text)) and not translation.is_skipped(Place(text, chain.directives[0].start))
    ]


def read_chain(translation: Preprocessed, text: SourceText, chain: Chain) -> Conditional:
    branches = tuple(
        Branch(
            text.span(directive.start, directive.end), _condition(text, directive), text.code[directive.end : end.start]
        )
        for directive, end in zip(chain.directives, chain.directives[1:], strict=False)
    )
    enclosing, outer = set[bytes](), chain.parent
    while outer:
        enclosing.update(IDENTIFIER.findall(outer.conditions(text)))
        outer = outer.parent
    follows = translation.follows_sycl_header(Place(text, chain.directives[0].start))
    return Conditional(branches, frozenset(name.decode() for name in enclosing), follows)


def _condition(text: SourceText, directive: Directive) -> Term | None:
    if directive.name == "else":
        return None
    if directive.name.endswith("def"):
        name = IDENTIFIER.search(text.code, directive.body_start, directive.end)
        test = Term("defined", name[0].decode(), text.span(*name.span())) if name else Term("other")
        return Term("!", operands=(test,)) if directive.name.endswith("ndef") else test
    return read_expression(text, directive.body_start, directive.end)


@lru_cache(maxsize=4096)
def read_expression(text: SourceText, start: int, end: int) -> Term:
    """What the grammar lacks, such as `?:`, gives a term of no known value that still holds all the names."""
    source = text.code[start:end].translate(_LINE_BREAKS)
    source = IDENTIFIER.sub(lambda word: _OPERATOR_WORDS.get(word[0], word[0]), source)
    source = _HEADER_TEST.sub(lambda test: b"_()".ljust(len(test[0])), source)
    root = syntax_tree(_PREFIX + source + b"\n#endif\n").root_node
    node = root.children[0].child_by_field_name("condition") if root.children else None
    if node and not root.has_error:
        return _term(node, text, start - len(_PREFIX))
    names = (
        Term("defined" if name[1] else "macro", name[2].decode(), text.span(start + name.start(2)))
        for name in _NAME_OR_TEST.finditer(source)
    )
    return Term("other", operands=tuple(names))


def _term(node: Node, text: SourceText, shift: int) -> Term:
    parts = node.named_children
    if node.type == "preproc_defined" and parts:
        return _term(parts[0], text, shift)._replace(kind="defined")
    if node.type == "parenthesized_expression" and len(parts) == 1:
        return _term(parts[0], text, shift)
    if node.type in ("identifier", "number_literal"):
        span = text.span(node.start_byte + shift, node.end_byte + shift)
        return Term(
            "macro" if node.type == "identifier" else "number", (node.text or b"").decode(errors="replace"), span
        )
    operator = node.child_by_field_name("operator")
    return Term(operator.type if operator else "other", operands=tuple(_term(part, text, shift) for part in parts))
