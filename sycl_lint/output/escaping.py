"""Keeps source text and file names from acting on a terminal or a CI runner."""

from typing import Any

from sycl_lint.source.documents import relative_path

# Runners obey these anywhere in a line of the log.
_COMMAND_OPENERS = ("##[", "##vso[")


def printable(text: str) -> str:
    """As Clang shows it: `<U+001B>` for a control character, and `<E9>` for a byte that is not UTF-8."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else _spelt_out(ord(char)) for char in text)
    for opener in _COMMAND_OPENERS:
        text = text.replace(opener, opener[:-1] + _spelt_out(ord("[")))
    return text


def printable_path(path: str) -> str:
    """For the start of a line, where GitHub takes `::` for a command."""
    name = printable(relative_path(path))
    return f"./{name}" if name.lstrip().startswith("::") else name


def json_text(document: Any) -> str:
    import json

    text = json.dumps(document, indent=2).replace("\x7f", "\\u007f")
    for opener in _COMMAND_OPENERS:
        text = text.replace(opener, opener[:-1] + "\\u005b")
    return text + "\n"


def _spelt_out(code: int) -> str:
    return f"<{code - 0xDC00:02X}>" if 0xDC80 <= code <= 0xDCFF else f"<U+{code:04X}>"
