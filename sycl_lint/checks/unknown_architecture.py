"""`unknown-architecture`."""

import re
from collections.abc import Iterator

from sycl_lint.checks._architecture_names import MACRO_PREFIX, Misnomer, enumerator_misnomer, macro_misnomer
from sycl_lint.checks._conditions import as_value_test, given_macros, place_of
from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.ir.unit import UnknownName
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene, names
from sycl_lint.source.conditions import Conditional
from sycl_lint.source.macros import definitions_in
from sycl_lint.source.text import IDENTIFIER, Place, SourceText
from sycl_lint.targets.compiler import architecture_enumerators, header_target_macros

_SCOPE = "sycl::ext::oneapi::experimental"
_TARGET_MACRO = re.compile(rb"\b%s\w+" % MACRO_PREFIX.encode())
_PASTED = re.compile(rb"\s*##")
_UNQUALIFIED = re.compile(r"(?:use of undeclared identifier|no template named) '(\w+)'")
_FORMER_HOME = re.compile(r"'sycl::ext::intel::experimental::architecture' is not a class")
_USING_ENUM = re.compile(rb"\busing\s+enum\b")
_GPU_NAME = re.compile(r"(intel|nvidia|amd)_gpu_")
_QUALIFIER = re.compile(rb"(\w+)\s*::\s*\Z")
_LIST_END = re.compile(rb"[>;]|\Z")


def check(scene: Scene) -> Iterator[Finding]:
    targets = names(scene.targets or scene.unit.targets)
    for span, misnomer, fixits in (*_wrong_enumerators(scene), *_wrong_macros(scene)):
        yield Finding("unknown-architecture", span, misnomer.message, targets, fixits=fixits)


_Fault = tuple[Span, Misnomer, tuple[FixIt, ...]]


def _enumerator_renaming(span: Span, misnomer: Misnomer) -> tuple[FixIt, ...]:
    """Safe, as the code does not compile without it."""
    return (FixIt(span, misnomer.right, certain=misnomer.is_certain),) if misnomer.right else ()


def _macro_renaming(span: Span, misnomer: Misnomer) -> tuple[FixIt, ...]:
    """Unsafe, as it wakes a branch that has never run."""
    return (FixIt(span, misnomer.right, unsafe=misnomer.is_certain),) if misnomer.right else ()


def _wrong_enumerators(scene: Scene) -> Iterator[_Fault]:
    qualified = scene.blind_spots.unknown_sycl_names()
    following = [other for unknown in qualified for other in _later_in_list(scene, unknown)]
    for name, scope, span, is_spelt_there in (*qualified, *following, *_other_unknown_names(scene)):
        if misnomer := enumerator_misnomer(name, scope):
            # A name that a macro pastes together has no text to replace.
            yield span, misnomer, _enumerator_renaming(span, misnomer) if is_spelt_there else ()


def _later_in_list(scene: Scene, first: UnknownName) -> Iterator[UnknownName]:
    """Clang gives up on a list of template arguments at its first error."""
    if not first.scope.endswith("::architecture") or not first.is_spelt_there:
        return
    text, start = place_of(scene, first.span)
    qualifier = _QUALIFIER.search(text.code, start - (first.span.column - 1), start)
    end = _LIST_END.search(text.code, start)
    if qualifier and end and end[0] == b">":
        for found in re.compile(rb"\b%s\s*::\s*(\w+)" % qualifier[1]).finditer(text.code, start, end.start()):
            is_active = not scene.program.translation.is_skipped(Place(text, found.start()))
            if is_active and (name := found[1].decode()) not in architecture_enumerators():
                yield UnknownName(name, first.scope, text.span(*found.span(1)), True)


def _other_unknown_names(scene: Scene) -> Iterator[UnknownName]:
    """Those for which Clang names no scope, as after a using-directive."""
    for error in scene.program.translation.errors:
        for text, offset in error.places[:1]:
            if _FORMER_HOME.match(error.text):
                yield UnknownName("architecture", "sycl::ext::intel::experimental", text.span(offset), False)
            elif found := _UNQUALIFIED.match(error.text):
                is_enumerator = _GPU_NAME.match(found[1]) and _USING_ENUM.search(text.code, 0, offset)
                scope = f"{_SCOPE}::architecture" if is_enumerator else _SCOPE
                yield UnknownName(found[1], scope, text.span(offset), text.token(offset) == found[1])


def _wrong_macros(scene: Scene) -> Iterator[_Fault]:
    program = scene.program
    texts = [text for text in program.project_texts if MACRO_PREFIX.encode() in text.code]
    if not texts:
        return
    own = {*given_macros(scene), *(d.name.decode() for text in program.translation.homes for d in definitions_in(text))}
    for conditional in program.conditionals(_TARGET_MACRO):
        yield from (fault for name, fault in _wrong_in_conditions(scene, conditional) if name not in own)
    for text in texts:
        yield from (fault for name, fault in _wrong_in_code(scene, text) if name not in own)


def _wrong_in_conditions(scene: Scene, conditional: Conditional) -> Iterator[tuple[str, _Fault]]:
    leaves = [leaf for branch in conditional.branches if branch.condition for leaf in branch.condition.leaves()]
    by_value = {leaf.text for leaf in leaves if leaf.kind == "macro"}
    for leaf in leaves:
        misnomer = macro_misnomer(leaf.text)
        if not leaf.span or not misnomer or _is_beside_right_name(misnomer, conditional.macros()):
            continue
        if any(
            re.search(rb"define\s+%s\b" % misnomer.right.encode(), b.code)
            for b in conditional.branches
            if misnomer.right
        ):
            continue  # it gives an old compiler the new name
        fixits = _macro_renaming(leaf.span, misnomer)
        # Under its right name the macro is always defined, so a plain renaming would give every GPU the branch.
        if leaf.text not in by_value and misnomer.right in header_target_macros():
            fixits = as_value_test(scene, leaf.span, misnomer.right, unsafe=misnomer.is_certain)
        yield leaf.text, (leaf.span, misnomer, fixits)


def _wrong_in_code(scene: Scene, text: SourceText) -> Iterator[tuple[str, _Fault]]:
    """In the bodies of macros too."""
    for found in _TARGET_MACRO.finditer(text.code):
        directive, misnomer = text.directive_at(found.start()), macro_misnomer(found[0].decode())
        if not misnomer or (directive and directive.name != "define") or _PASTED.match(text.code, found.end()):
            continue
        body = text.code[directive.body_start : directive.end] if directive else b""
        beside = {word.decode() for word in IDENTIFIER.findall(body)}
        is_skipped = scene.program.translation.is_skipped(Place(text, found.start()))
        if not is_skipped and not _is_beside_right_name(misnomer, beside):
            span = text.span(*found.span())
            is_plain_use = "defined" not in beside and not text.code[: found.start()].rstrip().endswith(b"##")
            yield found[0].decode(), (span, misnomer, _macro_renaming(span, misnomer) if is_plain_use else ())


def _is_beside_right_name(misnomer: Misnomer, beside: set[str]) -> bool:
    """The old spelling is then there for old compilers."""
    return misnomer.is_certain and misnomer.right in beside
