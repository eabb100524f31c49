"""What the checks of `#if` conditions share: following the project's macros, and working out a condition."""

import re
from collections.abc import Iterator, Mapping

from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.ir.arithmetic import compute
from sycl_lint.ir.types import DIFFERENCE
from sycl_lint.program.scene import Scene
from sycl_lint.source.conditionals import read_expression
from sycl_lint.source.conditions import Conditional, Term
from sycl_lint.source.macros import Definition, definitions_in, users_of
from sycl_lint.source.text import SourceText

_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0|[1-9][0-9]*)[uUlL]*")
# Clang, the standard library and the SYCL headers define these where no table of ours lists them.
_IMPLEMENTATIONS_OWN = re.compile(r"(?!__(CUDA|NVCC|HIP|AMD|GFX|gfx|SPIR|SYCL_TARGET))(_[_A-Z]|SYCL_|true\Z)")
_DIRECTIVE_TEST = re.compile(rb"\b(?P<directive>(?:el)?if)(?P<negated>n?)def[ \t]+\Z")
_OPERATOR_TEST = re.compile(rb"\bdefined(?:[ \t]*(?P<bracket>\()[ \t]*|[ \t]+)\Z")
_CLOSING_BRACKET = re.compile(rb"[ \t]*\)")


def conditionals_naming(scene: Scene, name: re.Pattern[bytes]) -> list[Conditional]:
    """The chains that test a macro, by its name or through macros of the project's own."""
    program = scene.program
    if not any(name.search(text.code) for text in program.project_texts):
        return []
    definitions = [definition for text in program.project_texts for definition in definitions_in(text)]
    users = users_of((each for each in definitions if name.search(each.body)), definitions)
    return program.conditionals(re.compile(b"|".join((name.pattern, *(rb"\b%s\b" % each.name for each in users)))))


def leaves_of(scene: Scene, condition: Term | None) -> Iterator[Term]:
    """With those in the bodies of the macros that it uses."""
    pending, seen = condition.leaves() if condition else [], set()
    for leaf in pending:
        yield leaf
        if leaf.kind == "macro" and leaf.text not in seen:
            seen.add(leaf.text)
            for definition in scene.program.macros.named(leaf.text):
                pending += [] if definition.takes_arguments else _body_of(definition).leaves()


def given_macros(scene: Scene) -> dict[str, str]:
    """Those that `-D` defines and no later `-U` takes back."""
    macros = {}
    for flag in scene.unit.flags.macros:
        name, has_value, value = flag[2:].partition("=")
        if flag.startswith("-D"):
            macros[name] = value if has_value else "1"
        else:
            macros.pop(name, None)
    return macros


def place_of(scene: Scene, span: Span) -> tuple[SourceText, int]:
    text = next(text for text in scene.program.translation.homes if text.path == span.path)
    return text, sum(map(len, text.data.splitlines(keepends=True)[: span.line - 1])) + span.column - 1


def as_value_test(scene: Scene, span: Span, name: str, *, unsafe: bool) -> tuple[FixIt, ...]:
    """Turns the `#ifdef` or `defined` before a name into a test of the value of `name`."""
    text, start = place_of(scene, span)
    line_start, end = start - (span.column - 1), text.token_end(start)
    if test := _DIRECTIVE_TEST.search(text.data, line_start, start):
        replacement = f"{test['directive'].decode()} {'!' if test['negated'] else ''}{name}"
        return (FixIt(text.span(test.start(), end), replacement, unsafe=unsafe),)
    test = _OPERATOR_TEST.search(text.data, line_start, start)
    closing = _CLOSING_BRACKET.match(text.data, end) if test and test["bracket"] else None
    if not test or (test["bracket"] and not closing):
        return ()  # a comment or a line break lies within it
    return (FixIt(text.span(test.start(), closing.end() if closing else end), name, unsafe=unsafe),)


class Evaluator:
    """Works out conditions under some predefined macros. None stands for a value that it cannot tell."""

    def __init__(self, scene: Scene, predefined: Mapping[str, str], at: Span) -> None:
        self._scene, self._at = scene, at
        self._predefined = {**predefined, **given_macros(scene)}
        self._values: dict[str, int | None] = {}

    def takes(self, conditional: Conditional, position: int) -> bool | None:
        branches = conditional.branches[: position + 1]
        *earlier, own = (self.value(branch.condition) if branch.condition else 1 for branch in branches)
        return False if own == 0 or any(earlier) else None if own is None or None in earlier else True

    def value(self, term: Term) -> int | None:
        if term.kind == "number":
            return _integer(term.text)
        if term.kind == "defined":
            return 1 if term.text in self._predefined or self._definitions(term.text) else _undefined(term.text)
        if term.kind == "macro":
            return self._macro_value(term.text)
        values = [self.value(operand) for operand in term.operands]
        if term.kind == "&&":
            return 0 if 0 in values else None if None in values else 1
        if term.kind == "||":
            return 1 if any(values) else None if None in values else 0
        known = [value for value in values if value is not None]
        if term.kind == "!" and known:
            return int(not known[0])
        return compute(term.kind, known[0], known[1], DIFFERENCE) if len(known) == len(values) == 2 else None

    def _macro_value(self, name: str) -> int | None:
        if name not in self._values:
            self._values[name] = None  # for a macro that names itself
            if definitions := self._definitions(name):
                values = {None if each.takes_arguments else self.value(_body_of(each)) for each in definitions}
                self._values[name] = values.pop() if len(values) == 1 else None
            else:
                self._values[name] = _integer(self._predefined[name]) if name in self._predefined else _undefined(name)
        return self._values[name]

    def _definitions(self, name: str) -> list[Definition]:
        """Less those that come later in the same file."""
        return [
            each
            for each in self._scene.program.macros.named(name)
            if each.text.path != self._at.path or each.text.span(each.name_start) < self._at
        ]


def _body_of(definition: Definition) -> Term:
    return read_expression(definition.text, definition.body_start, definition.end)


def _integer(text: str) -> int | None:
    number = _INTEGER.fullmatch(text)
    return int(number[1], 0) if number else None


def _undefined(name: str) -> int | None:
    return None if _IMPLEMENTATIONS_OWN.match(name) else 0
