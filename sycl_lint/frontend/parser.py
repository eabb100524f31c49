"""Runs Clang on a unit, against the precompiled model."""

import ctypes
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sycl_lint.config.compile_flags import macro_name
from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.frontend import hollow_library, libclang
from sycl_lint.frontend.attributes import rewrite_attributes
from sycl_lint.frontend.model_files import (
    BUILTIN_FOLDERS,
    GENERATED,
    LIBCXX,
    MODEL,
    PRELUDE,
    alias_paths,
    model_fingerprint,
    model_flags,
    without_dpcpp_macros,
)
from sycl_lint.frontend.passes import BUILTIN_TEST, BUILTIN_TEST_PREFIX, Pass, reserved_names
from sycl_lint.frontend.preamble_blocks import BLOCK_END, block_markers, block_start
from sycl_lint.frontend.preamble_state import CLOSING_MESSAGE, STATE_WARNINGS, closing_pops, resuming, state_questions
from sycl_lint.frontend.preambles import Preamble, PreamblePart
from sycl_lint.frontend.translation import Translation
from sycl_lint.source.openings import last_word, only_sets_warnings
from sycl_lint.source.text import SourceText, blank
from sycl_lint.targets.compiler import header_target_macros
from sycl_lint.targets.instructions import builtins_behind

# Nearly all C++17 is valid C++20, so the newer one reads more code when the user does not say.
DEFAULT_STD = "c++20"
_RECORD_PREPROCESSING, _INCOMPLETE, _FOR_SERIALIZATION, _KEEP_GOING = 0x1, 0x2, 0x10, 0x200
_WARNINGS = ("-Wno-everything", "-Wdeprecated-declarations", "-Wfour-char-constants", "-Wunknown-attributes")
_SHUFFLE_STEM = "__nvvm_shfl_sync_"
_WIDE_RESULT = re.compile(r".*(ballot_w64|read_exec|icmp|fcmpf?|memtime|memrealtime|clock64|globaltimer)")


class ParseFailure(Exception):
    """Clang gave no syntax tree at all."""


def precompile(std: str | None, folder: str) -> str:
    """The path of the model's precompiled header for a standard, which is built if it is absent."""
    path = os.path.join(folder, f"model-{std or DEFAULT_STD}-{model_fingerprint()}.pch")
    if os.path.exists(path):
        return path
    root = os.path.join(MODEL, "include", "sycl_model.hpp")
    arguments = [*_language_flags(std, "c++-header"), *model_flags(), "-w"]
    index, handle = _parse(root, arguments, hollow_library.hollow_headers(LIBCXX), _INCOMPLETE | _FOR_SERIALIZATION)
    os.makedirs(folder, exist_ok=True)
    status = libclang.save(handle, os.fsencode(path), 0)  # Clang writes to a temporary name and renames it
    libclang.dispose_unit(handle)
    libclang.dispose_index(index)
    if status:
        raise OSError(f"cannot write the precompiled header {path}")
    return path


class ClangCommand(NamedTuple):
    """All that goes into one run of Clang."""

    path: str
    arguments: list[str]
    contents: dict[str, bytes]
    preamble: Preamble | None
    copies: Mapping[str, int]
    """As in a `Preamble`."""
    pops: Sequence[bytes] = ()
    """The pragmas that follow a part of a preamble."""


class UnitParser:
    def __init__(self, unit: Unit, texts: Sequence[SourceText], precompiled: str) -> None:
        self.unit, self.texts, self.precompiled = unit, texts, precompiled
        self.names = frozenset[str]().union(*map(reserved_names, texts))
        self._contents = {text.path: text.data for text in texts} | rewrite_attributes(texts)
        if "__has_builtin" in self.names:
            self._contents = {path: BUILTIN_TEST.sub(_as_macro, data) for path, data in self._contents.items()}
        self._aliases = alias_paths(unit)

    def parse(self, view: Pass, preamble: Preamble | None = None) -> Translation:
        path, contents = self.texts[0].path, self._contents
        if preamble:
            contents = contents | {path: self._below(preamble.end)}
        return self._run(self._command(path, contents, view, preamble, "c++"), _KEEP_GOING)

    def _below(self, end: int) -> bytes:
        """The main file, on top of a preamble. A macro that pops a warning's state at the very end affects no code."""
        main = self.texts[0]
        data, last = self._contents[main.path], last_word(main)
        if last and only_sets_warnings(word := data[last.start : last.stop], self.texts):
            return blank(data[:end]) + data[end : last.start] + blank(data[last.start :]) + CLOSING_MESSAGE + word
        return blank(data[:end]) + data[end:] + CLOSING_MESSAGE

    def preamble_command(self, view: Pass, part: PreamblePart, base: Preamble | None) -> ClangCommand:
        """The part is copied to a file in memory, so that all units with the same text come to the same command."""
        path = os.path.join(part.folder or GENERATED, f".sycl-lint-preamble-{len(base.copies) if base else 0}.hpp")
        heading = block_start(base.state.blocks if base else 0) if part.has_own_declarations else b""
        heading += b"#line %d\n" % part.line if part.line else b""
        contents = {header: self._contents[header] for header in part.headers}
        contents[path] = heading + self._contents[self.texts[0].path][part.start : part.end]
        contents[path] += b'\n#include "%b"\n' % os.fsencode(part.descent.header) if part.descent else b""
        pops = closing_pops(contents.values())
        contents[path] += (BLOCK_END if part.has_own_declarations else b"") + state_questions(pops)
        command = self._command(path, contents, view, base, "c++-header")
        # Templates are instantiated at the end of the unit, where they see the same declarations as with no preamble.
        arguments = [*command.arguments, "-fno-pch-instantiate-templates", *STATE_WARNINGS]
        copies = {**command.copies, path: part.start - len(heading)}
        return command._replace(arguments=arguments, copies=copies, pops=pops)

    def precompile(self, command: ClangCommand) -> Translation:
        return self._run(command, _INCOMPLETE | _FOR_SERIALIZATION)

    def _run(self, command: ClangCommand, options: int) -> Translation:
        with _hiding(self.unit.hidden) as overlay:
            arguments = [*command.arguments, *overlay]
            index, handle = _parse(command.path, arguments, command.contents, options | _RECORD_PREPROCESSING)
        before = command.preamble.state if command.preamble else None
        return Translation(index, handle, self.texts, BUILTIN_FOLDERS, frozenset(self._aliases), command.copies, before)

    def _command(
        self, path: str, contents: dict[str, bytes], view: Pass, preamble: Preamble | None, language: str
    ) -> ClangCommand:
        flags, header, names = self.unit.flags, self.unit.implementation.header, self.names
        zeros = "".join(f"#ifndef {m}\n#define {m} 0\n#endif\n" for m in header_target_macros() if m in names).encode()
        contents = contents | dict.fromkeys(self._aliases, b"" if header else zeros)
        lead_in = os.path.join(GENERATED, f"lead_in_{len(preamble.copies) if preamble else 0}.hpp")
        if preamble:
            # Clang would define the flags' macros again, and so undo what the preamble has done to them.
            contents[lead_in] = block_markers(preamble.state.blocks) + resuming(preamble.counter)
            setting = ["-include", lead_in, *(flag for flag in model_flags() if not flag.startswith("-D"))]
        else:
            contents[lead_in] = _declare_builtins(names)
            if header:
                contents[lead_in] += without_dpcpp_macros() + b"#include <%b>\n" % header.encode()
            setting = [
                *(f"-D{name}={value}" for name, value in view.macros),
                *("-include", PRELUDE, "-include", lead_in),
                *model_flags(),
                *flags.macros,
                *_host_macro_flags(flags, view),
            ]
        arguments = [
            *_language_flags(flags.std, language),
            *("-include-pch", preamble.path if preamble else self.precompiled, "-Xclang", "-fno-validate-pch"),
            *_WARNINGS,
            *("-I", GENERATED),
            *setting,
            *_path_flags(flags),
        ]
        return ClangCommand(path, arguments, contents, preamble, preamble.copies if preamble else {})


def _host_macro_flags(flags: CompileFlags, view: Pass) -> list[str]:
    return [word for macro in flags.host_macros if view.is_host for word in (f"-U{macro_name(macro)}", macro)]


@contextmanager
def _hiding(paths: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The flags of an overlay that maps each path to a file that is not there."""
    if not paths:
        yield ()
        return
    import json
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        roots = [{"type": "file", "name": path, "external-contents": os.path.join(folder, "absent")} for path in paths]
        with open(overlay := os.path.join(folder, "overlay.json"), "wb") as file:
            file.write(os.fsencode(json.dumps({"version": 0, "roots": roots}, ensure_ascii=False)))
        yield "-ivfsoverlay", overlay


def _as_macro(test: re.Match[bytes]) -> bytes:
    """Clang parses for the host's processor, so each pass defines the answer to a `__has_builtin` as a macro."""
    return test[0] if b"\n" in test[0] else (BUILTIN_TEST_PREFIX.encode() + test[1]).ljust(len(test[0]))


def _declare_builtins(names: frozenset[str]) -> bytes:
    """An undeclared call would erase the template that holds it. An integer converts to vector results as well."""
    if _SHUFFLE_STEM in names:  # A macro pastes the rest.
        names |= {f"{_SHUFFLE_STEM}{mode}_{kind}32" for mode in ("idx", "up", "down", "bfly") for kind in "if"}
    return "".join(
        f"template <class... Arguments> {'unsigned long' if _WIDE_RESULT.fullmatch(name) else 'int'} "
        f"{name}(Arguments...);\n"
        for name in sorted({builtin for name in names for builtin in builtins_behind(name)})
    ).encode()


def _language_flags(std: str | None, language: str) -> list[str]:
    return ["-x", language, f"-std={std or DEFAULT_STD}"]


def _path_flags(flags: CompileFlags) -> list[str]:
    options = (
        ("-iquote", flags.quote_dirs),
        ("-I", flags.include_dirs),
        ("-isystem", flags.system_dirs),
        ("-include", flags.forced_includes),
    )
    return [word for option, paths in options for path in paths for word in (option, path)]


def _parse(path: str, arguments: Sequence[str], contents: dict[str, bytes], options: int) -> tuple[int, int]:
    # With only its own declarations, a unit lists each function instantiation among its children.
    index = libclang.create_index(1, 0)
    words = (ctypes.c_char_p * len(arguments))(*map(os.fsencode, arguments))
    unsaved = (libclang.UnsavedFile(os.fsencode(name), data, len(data)) for name, data in contents.items())
    files = (libclang.UnsavedFile * len(contents))(*unsaved)
    handle = ctypes.c_void_p()
    status = libclang.parse(index, os.fsencode(path), words, len(words), files, len(files), options, handle)
    if status or not handle.value:
        libclang.dispose_index(index)
        raise ParseFailure("Clang crashed on this file" if status == 2 else "Clang refused the file or its flags")
    return index, handle.value
