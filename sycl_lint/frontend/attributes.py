"""Rewrites SYCL's attributes, which upstream Clang drops, into annotations that it keeps.

No edit changes the length of the text or moves a line end, so every place in the result is a place in the user's file.
The macros that the edits name are in `prelude.hpp`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sycl_lint.source.macros import Definition, definitions_in, users_of
from sycl_lint.source.text import KEPT_TEXTS, SourceText, blank, closing_bracket

SIZE_ATTRIBUTE = re.compile(rb"(?i)sub_?group_?size|reqd_work_group_size")
_SUB_GROUP, _WORK_GROUP, _UNKNOWN = b"_SL_SG", b"_SL_WG", b"_SL_NO"
_KNOWN = {
    b"sycl::reqd_sub_group_size": _SUB_GROUP,
    b"intel::reqd_sub_group_size": _SUB_GROUP,
    b"intel::sub_group_size": _SUB_GROUP,
    b"sycl::reqd_work_group_size": _WORK_GROUP,
    b"cl::reqd_work_group_size": _WORK_GROUP,
}
_KNOWN_GNU = {b"intel_reqd_sub_group_size": _SUB_GROUP, b"reqd_work_group_size": _WORK_GROUP}
_SYCL_SCOPES = (b"sycl", b"intel", b"cl", b"intelfpga")
_LOOKALIKE = re.compile(rb"(?i)(?:(?:sycl|intel|cl|clang|gnu|oneapi)::)?(?!\w*named)\w*sub_?group_?size")

_GAP = rb"(?:\s|\\)*"
_OPENING = re.compile(rb"\[%s\[|__attribute__%s\(%s\(" % (_GAP, _GAP, _GAP))
_USING = re.compile(rb"%susing\b%s(\w+)%s:(?!:)" % (_GAP, _GAP, _GAP))
_ITEM = re.compile(rb"(?:\s|\\|,)*(?P<whole>(?:(?P<scope>\w+)%s::%s)?(?P<name>\w+))%s" % (_GAP, _GAP, _GAP))
_BARE = re.compile(rb"\b(sycl|intel|cl)%s::%s(reqd_(?:sub|work)_group_size|sub_group_size)(?=%s\()" % ((_GAP,) * 3))
_SPECIFIERS = re.compile(
    rb"(?:(?:\b(?:mutable|constexpr|noexcept(?:\s*\((?:[^()]|\([^()]*\))*\))?)|\[\[[^][]*\]\])(?:\s|\\)*)+\Z"
)
_FEATURE_TEST = re.compile(rb"__has_(?:cpp_)?attribute\s*\(\s*([\w:]+)\s*\)")
_FOLLOWS = re.compile(rb"(?:\s|\\|\[\[[^][]*\]\])*(.)", re.DOTALL)
# Clang tracks the user's pragma for us: it is made to mute the warning that the prelude raises at each attribute.
_PRAGMA = re.compile(rb'-W(?:(incorrect-sub-group-size)|four-char-constants)(\\?")?')


class _Attribute(NamedTuple):
    start: int
    name_start: int
    name_end: int
    end: int
    scope: bytes
    name: bytes


class _AttributeList(NamedTuple):
    """One `[[...]]` or `__attribute__((...))`."""

    start: int
    end: int
    items: list[_Attribute]
    is_gnu: bool


def rewrite_attributes(texts: Sequence[SourceText]) -> dict[str, bytes]:
    """The new contents of those files that need any."""
    holders = [definition for text in texts for definition in _macros_with_attributes(text)]
    carriers = _with_users(holders, texts)
    names = frozenset(definition.name for definition in carriers)
    # A macro has one form for all its uses; the standard form is the only one allowed before a parameter list.
    leading = [d for d in carriers if any(_is_used_before_parameters(text, d.name) for text in texts)]
    leading_names = {d.name for d in holders if any(user in leading for user in users_of([d], carriers))}
    rewritten = {text.path: _rewrite(text, names, frozenset(leading_names)) for text in texts}
    return {text.path: rewritten[text.path] for text in texts if rewritten[text.path] != text.data}


def _with_users(macros: list[Definition], texts: Sequence[SourceText]) -> list[Definition]:
    """Only the few texts that name one are read."""
    found, sought, naming = macros, set[bytes](), dict[SourceText, None]()
    while fresh := {each.name for each in found} - sought:
        sought |= fresh
        naming.update((text, None) for text in texts if any(map(text.mentions, fresh)))
        found = users_of(macros, (each for text in naming for each in definitions_in(text)))
    return found


@lru_cache(maxsize=KEPT_TEXTS)
def _macros_with_attributes(text: SourceText) -> list[Definition]:
    if b"group" not in text.data.lower() or not SIZE_ATTRIBUTE.search(text.data):
        return []
    starts = [found.start for found in _lists(text) if any(_replacement(item, found) for item in found.items)]
    starts += [found.start() for found in _BARE.finditer(text.code)]
    return [d for d in definitions_in(text) if any(d.name_start < start < d.end for start in starts)]


@lru_cache(maxsize=KEPT_TEXTS)
def _lists(text: SourceText) -> list[_AttributeList]:
    code, found = text.code, []
    for opening in _OPENING.finditer(code):
        is_gnu = opening[0].startswith(b"_")
        end = closing_bracket(code, code.index(b"(", opening.start()) if is_gnu else opening.start())
        inner_end = closing_bracket(code, opening.end() - 1)
        if code[inner_end : end - 1].strip(b" \t\r\n\\"):
            continue  # a subscript that starts with a lambda
        using = _USING.match(code, opening.end())
        position, items = using.end() if using else opening.end(), []
        while item := _ITEM.match(code, position, inner_end):
            position = closing_bracket(code, item.end()) if code.startswith(b"(", item.end()) else item.end()
            scope = item["scope"] or (using[1] if using else b"")
            items.append(
                _Attribute(item.start("whole"), item.start("name"), item.end("name"), position, scope, item["name"])
            )
        found.append(_AttributeList(opening.start(), end, items, is_gnu))
    return found


def _replacement(item: _Attribute, within: _AttributeList) -> bytes | None:
    name = item.name.strip(b"_")
    full_name = item.scope + b"::" + name if item.scope else name
    if known := (_KNOWN_GNU if within.is_gnu else _KNOWN).get(full_name):
        return known
    is_attribute_call = item.end > item.name_end + 2 and not name.isupper()
    return _UNKNOWN if is_attribute_call and _LOOKALIKE.fullmatch(full_name) else None


def _uses(text: SourceText, name: bytes) -> Iterator[tuple[int, int]]:
    if text.mentions(name):
        for use in re.finditer(rb"\b%s\b" % name, text.code):
            yield use.span()


def _is_used_before_parameters(text: SourceText, name: bytes) -> bool:
    return any(_follows_captures(text.code, start) for start, _ in _uses(text, name))


def _follows_captures(code: bytes, start: int) -> bool:
    before = code[max(start - 200, 0) : start].rstrip(b" \t\r\n\\")
    return before.endswith(b"]") and not before.endswith(b"]]")


@lru_cache(maxsize=KEPT_TEXTS)
def _rewrite(text: SourceText, carriers: frozenset[bytes], leading: frozenset[bytes]) -> bytes:
    if not any(word in text.data for word in (b"[[", b"group_size", b"-W", *carriers)):
        return text.data
    code, result = text.code, bytearray(text.data)
    in_leading_macro = [range(d.name_start, d.end) for d in definitions_in(text) if d.name in leading]

    def erase(start: int, end: int) -> None:
        result[start:end] = blank(code[start:end])

    def erase_specifiers_before(start: int) -> None:
        """In a lambda, a GNU attribute must come straight after the parameters."""
        window = max(start - 200, 0)
        found = _SPECIFIERS.search(bytes(result[window:start]))
        if found and code[window : window + found.start()].rstrip(b" \t\r\n\\").endswith(b")"):
            erase(window + found.start(), start)

    def name_macro(item_start: int, name_start: int, name_end: int, macro: bytes, is_leading: bool) -> None:
        is_leading = is_leading or any(item_start in macro_body for macro_body in in_leading_macro)
        erase(item_start, name_end)
        result[name_start:name_end] = (macro + (b"X" if is_leading else b"")).ljust(name_end - name_start)

    for found in _BARE.finditer(code):
        macro = _KNOWN.get(found[1] + b"::" + found[2])
        if macro and text.directive_at(found.start()):
            name_macro(found.start(), found.start(2), found.end(), macro, False)

    for attributes in _lists(text):
        kept = [(item, _replacement(item, attributes)) for item in attributes.items]
        kept = [(item, macro) for item, macro in kept if macro or (item.name in carriers and not item.scope)]
        if not kept and not (attributes.items and all(item.scope in _SYCL_SCOPES for item in attributes.items)):
            continue
        erase(attributes.start, attributes.end)
        following = _FOLLOWS.match(code, attributes.end)
        is_leading = _follows_captures(code, attributes.start) or bool(following and following[1] == b"(")
        for item, macro in kept:
            result[item.start : item.end] = text.data[item.start : item.end]
            if macro:
                name_macro(item.start, item.name_start, item.name_end, macro, is_leading)
        if kept and not is_leading:
            erase_specifiers_before(attributes.start)

    for name in carriers:
        for start, _ in _uses(text, name):
            erase_specifiers_before(start)

    for found in _FEATURE_TEST.finditer(code):
        if found[1] in _KNOWN or found[1] in _KNOWN_GNU:
            erase(*found.span())
            result[found.start()] = ord("1")

    for found in _PRAGMA.finditer(text.data):
        flag = b"-Wfour-char-constants" if found[1] else b"-Wmultichar"
        result[found.start() : found.end()] = (flag + (found[2] or b"")).ljust(len(found[0]))
    return bytes(result)
