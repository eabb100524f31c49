"""Finds a benchmark's kernels in its text, without the linter's help."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sycl_lint.source.lexer import code_of, directives_in
from sycl_lint.source.text import closing_bracket

_SUFFIXES = (".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".cuh", ".inc", ".sycl")
_LAUNCH = re.compile(rb"\bparallel_for\s*(?:<[^(){};]*>\s*)?\(")
_FUNCTION_OR_CALL = re.compile(rb"\b(?!(?:if|for|while|switch|catch|constexpr|operator)\b)(\w+)\s*\(")
_BODY_OPENING = re.compile(rb"\s*(?:const\s*)?(?:noexcept\s*)?\{")
_CLASS = re.compile(rb"\b(?:struct|class)\s+(\w+)\s*(?::[^;{}()]*)?\{")
_MACRO = re.compile(rb"\s*(\w+)(\([^)]*\))?\s*")
_INCLUDE = re.compile(rb'#\s*include\s*"([^"]+)"')
NAME = re.compile(rb"\w+")


class Excerpt(NamedTuple):
    path: Path
    start: int
    end: int


class Macro(NamedTuple):
    name: bytes
    has_parameters: bool
    body: Excerpt


def code_in_folder(folder: Path) -> dict[Path, bytes]:
    files = (path for path in sorted(folder.rglob("*")) if path.suffix in _SUFFIXES and path.is_file())
    return {path: code_of(path.read_bytes()) for path in files}


class ProgramText:
    """The text of one benchmark, with calls followed by name alone."""

    def __init__(self, code: dict[Path, bytes]) -> None:
        self.code = code
        self.macros: list[Macro] = []
        self.definitions: dict[bytes, list[Excerpt]] = defaultdict(list)
        for path in code:
            self._read_macros(path)
            self._read_functions_and_classes(path)

    def launches(self) -> Iterator[Excerpt]:
        """The arguments of each."""
        for path, code in self.code.items():
            for launch in _LAUNCH.finditer(code):
                yield Excerpt(path, launch.end(), closing_bracket(code, launch.end() - 1))

    def body_of(self, launch: Excerpt) -> list[Excerpt]:
        """Some kernels keep their body in a file of its own."""
        names = _INCLUDE.findall(launch.path.read_bytes(), launch.start, launch.end)
        paths = (Path(os.path.normpath(launch.path.parent / os.fsdecode(name))) for name in names)
        return [launch, *(Excerpt(path, 0, len(self.code[path])) for path in paths if path in self.code)]

    def reached_from(self, launch: Excerpt) -> list[Excerpt]:
        """Nearest first. Leaves out host functions, which a kernel's name may repeat."""
        parts = self.body_of(launch)
        seen: set[bytes] = set()
        while names := {name for part in parts for name in NAME.findall(self.code_in(part))} - seen:
            seen |= names
            named = (part for name in sorted(names) for part in self.definitions.get(name, ()))
            parts += (part for part in named if not _LAUNCH.search(self.code_in(part)))
        return parts

    def code_in(self, part: Excerpt) -> bytes:
        return self.code[part.path][part.start : part.end]

    def _read_macros(self, path: Path) -> None:
        code = self.code[path]
        for directive in directives_in(code):
            if directive.name == "define" and (macro := _MACRO.match(code, directive.body_start, directive.end)):
                body = Excerpt(path, macro.end(), directive.end)
                self.macros.append(Macro(macro[1], bool(macro[2]), body))
                self.definitions[macro[1]].append(body)

    def _read_functions_and_classes(self, path: Path) -> None:
        code = self.code[path]
        for found in _FUNCTION_OR_CALL.finditer(code):
            if body := _BODY_OPENING.match(code, closing_bracket(code, found.end() - 1)):
                self.definitions[found[1]].append(Excerpt(path, body.end(), closing_bracket(code, body.end() - 1)))
        for found in _CLASS.finditer(code):
            self.definitions[found[1]].append(Excerpt(path, found.end(), closing_bracket(code, found.end() - 1)))
