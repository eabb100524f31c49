"""What the text says of a name that Clang found undeclared: how it is used, and where skipped text declares it."""

import re
from collections.abc import Iterable, Iterator

from sycl_lint.checks._directives import Directives
from sycl_lint.source.text import Place, SourceText

_UNDECLARED = re.compile(
    r"(?:undeclared identifier|unknown type name|function-like macro|no (?:template|member|type) named) '(\w+)'"
)
_NOT_A_VALUE = (
    rb"(?:\bnamespace\s+|\bnew\s+|_cast\s*<\s*|::\s*)NAME\b"
    rb"|\bNAME\b(?:\s*(?:::|\(|[*&]+\s*[,>)])|[ \t]+(?!(?:and|or|xor|not_eq|bitand|bitor)\b)[A-Za-z_])"
    rb"|\(\s*NAME\s*\)[ \t]*\w+\s*[\[(]"
)
_DECLARATION = (
    rb"\b(?:struct|class|union|enum|namespace|using|concept)\s+(?:[\w:]*::)?NAME\b"
    rb"|\b(?!(?:return|else|case|goto|new|delete|throw|do)\b)\w+(?:\s*<[^;{}]*>[\s*&]*|\s[\s*&]*|[*&]+\s*)NAME\s*[=;({\[,]"
    rb"|\}\s*NAME\s*;|\benum\b[^;{}]*\{[^{}]*\bNAME\b"
)
_BRACKET = re.compile(rb"[(){}]")
_OPEN_SCOPE = re.compile(rb"\b(?:namespace\b[\w\s:]*|extern\s*|enum\b[\w\s:]*)\Z")
_LONGEST_HEAD = 200


def undeclared_in(message: str) -> str:
    """The name, or nothing for another kind of error."""
    found = _UNDECLARED.search(message)
    return found[1] if found else ""


def is_used_as_value(name: str, texts: Iterable[SourceText]) -> bool:
    """It is written somewhere, and never as a namespace, a type or a function."""
    uses = [text for text in texts if _pattern(rb"\bNAME\b", name).search(text.code)]
    others = (
        text.directive_at(each.start()) for text in uses for each in _pattern(_NOT_A_VALUE, name).finditer(text.code)
    )
    return bool(uses) and all(directive and directive.name != "define" for directive in others)


def skipped_declarations(directives: Directives, name: str, use: Place | None) -> list[Place]:
    """Those that the use would see, if the preprocessor read them."""
    places = [each.place for each in directives.settings.get(name, ()) if each.definition]
    places += (place for text in directives.texts for place in _declarations(text, name, directives, use))
    ahead = (each for each in places if not use or directives.position(each) < directives.position(use))
    return [place for place in ahead if not directives.was_read(place)]


def _declarations(text: SourceText, name: str, directives: Directives, use: Place | None) -> Iterator[Place]:
    mentions = _pattern(rb"\bNAME\b", name).finditer(text.code) if name.encode() in text.code else ()
    for start in (each.start() for each in mentions):
        if not directives.was_read(Place(text, start)) and not text.directive_at(start):
            window = max(start - _LONGEST_HEAD, 0), start + _LONGEST_HEAD
            found = _pattern(_DECLARATION, name).finditer(text.code, *window)
            heads = (each.start() for each in found if each.start() <= start < each.end())
            if any(not text.directive_at(head) for head in heads) and _is_in_scope(Place(text, start), use):
                yield Place(text, start)


def _is_in_scope(declaration: Place, use: Place | None) -> bool:
    code = declaration.text.code
    around = _open_brackets(code, declaration.offset)
    shared = _open_brackets(code, use.offset) if use and use.text is declaration.text else []
    return all(each in shared or _OPEN_SCOPE.search(code, max(each - _LONGEST_HEAD, 0), each) for each in around)


def _open_brackets(code: bytes, end: int) -> list[int]:
    opened = []
    for bracket in _BRACKET.finditer(code, 0, end):
        if bracket[0] in b"({":
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return opened


def _pattern(template: bytes, name: str) -> re.Pattern[bytes]:
    return re.compile(template.replace(b"NAME", name.encode()))
