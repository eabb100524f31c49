"""Runs Clang on a unit, against the precompiled model."""

import ctypes
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from sycl_lint.config.compile_flags import macro_name
from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.frontend import hollow_library, libclang
from sycl_lint.frontend.attributes import rewrite_attributes
from sycl_lint.frontend.passes import BUILTIN_TEST, BUILTIN_TEST_PREFIX, Pass, reserved_names
from sycl_lint.frontend.translation import Translation
from sycl_lint.source.text import SourceText
from sycl_lint.targets.compiler import header_target_macros
from sycl_lint.targets.instructions import builtins_behind

# Nearly all C++17 is valid C++20, so the newer one reads more code when the user does not say.
DEFAULT_STD = "c++20"
_FRONTEND = os.path.dirname(os.path.abspath(__file__))
_MODEL = os.path.join(os.path.dirname(_FRONTEND), "model")
_GENERATED = os.path.join(_MODEL, "generated")  # exists only in memory
_LIBCXX = os.path.join(libclang.NATIVE_FOLDER, "libcxx")
_PRELUDE = os.path.join(_FRONTEND, "prelude.hpp")
_BUILTIN_FOLDERS = (_MODEL + os.sep, _PRELUDE, libclang.NATIVE_FOLDER + os.sep)
_RECORD_PREPROCESSING, _INCOMPLETE, _FOR_SERIALIZATION, _KEEP_GOING = 0x1, 0x2, 0x10, 0x200
_WARNINGS = ("-Wno-everything", "-Wdeprecated-declarations", "-Wfour-char-constants", "-Wunknown-attributes")
_DPCPP_MACRO = re.compile(
    rb"#define (SYCL_(?:EXT|KHR|IMPLEMENTATION|BACKEND)_\w+|__LIBSYCL\w+|__SYCL_COMPILER_VERSION)"
)
_SHUFFLE_STEM = "__nvvm_shfl_sync_"
_WIDE_RESULT = re.compile(r".*(ballot_w64|read_exec|icmp|fcmpf?|memtime|memrealtime|clock64|globaltimer)")


class ParseFailure(Exception):
    """Clang gave no syntax tree at all."""


def precompile(std: str | None, folder: str) -> str:
    """The path of the model's precompiled header for a standard, which is built if it is absent."""
    path = os.path.join(folder, f"model-{std or DEFAULT_STD}-{_model_fingerprint()}.pch")
    if os.path.exists(path):
        return path
    root = os.path.join(_MODEL, "include", "sycl_model.hpp")
    arguments = [*_language_flags(std, "c++-header"), *_model_flags(), "-w"]
    index, handle = _parse(root, arguments, hollow_library.hollow_headers(_LIBCXX), _INCOMPLETE | _FOR_SERIALIZATION)
    os.makedirs(folder, exist_ok=True)
    status = libclang.save(handle, os.fsencode(path), 0)  # Clang writes to a temporary name and renames it
    libclang.dispose_unit(handle)
    libclang.dispose_index(index)
    if status:
        raise OSError(f"cannot write the precompiled header {path}")
    return path


def parse_unit(unit: Unit, texts: Sequence[SourceText], view: Pass, precompiled: str) -> Translation:
    contents = {text.path: text.data for text in texts} | rewrite_attributes(texts)
    names = frozenset[str]().union(*map(reserved_names, texts))
    if "__has_builtin" in names:
        contents = {path: BUILTIN_TEST.sub(_as_macro, data) for path, data in contents.items()}
    builtins = os.path.join(_GENERATED, "vendor_builtins.hpp")
    contents[builtins] = _declare_builtins(names)
    zeros = "".join(f"#ifndef {m}\n#define {m} 0\n#endif\n" for m in header_target_macros() if m in names).encode()
    aliases = _alias_paths(unit)
    header = unit.implementation.header
    contents.update(dict.fromkeys(aliases, b"" if header else zeros))
    if header:
        contents[builtins] += _without_dpcpp_macros() + b"#include <%b>\n" % header.encode()
    arguments = [
        *_language_flags(unit.flags.std, "c++"),
        *("-include-pch", precompiled, "-Xclang", "-fno-validate-pch"),
        *_WARNINGS,
        *(f"-D{name}={value}" for name, value in view.macros),
        *("-I", _GENERATED, "-include", _PRELUDE, "-include", builtins),
        *_model_flags(),
        *_user_flags(unit.flags),
        *(word for macro in unit.flags.host_macros if view.is_host for word in (f"-U{macro_name(macro)}", macro)),
    ]
    with _hiding(unit.hidden) as overlay:
        index, handle = _parse(unit.path, [*arguments, *overlay], contents, _KEEP_GOING | _RECORD_PREPROCESSING)
    return Translation(index, handle, texts, _BUILTIN_FOLDERS, frozenset(aliases))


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


@cache
def _without_dpcpp_macros() -> bytes:
    """The precompiled model has them, and code that finds them would take DPC++'s branches."""
    folder = os.path.join(_MODEL, "include", "sycl_model")
    names = (name for file in sorted(os.listdir(folder)) for name in _DPCPP_MACRO.findall(_read(folder, file)))
    return b"".join(b"#undef %b\n" % name for name in names)


def _read(folder: str, name: str) -> bytes:
    with open(os.path.join(folder, name), "rb") as file:
        return file.read()


def _language_flags(std: str | None, language: str) -> list[str]:
    return ["-x", language, f"-std={std or DEFAULT_STD}"]


def _user_flags(flags: CompileFlags) -> list[str]:
    options = (
        ("-iquote", flags.quote_dirs),
        ("-I", flags.include_dirs),
        ("-isystem", flags.system_dirs),
        ("-include", flags.forced_includes),
    )
    return [*flags.macros, *(word for option, paths in options for path in paths for word in (option, path))]


def _model_lines(name: str) -> list[str]:
    with open(os.path.join(_MODEL, name), encoding="utf-8") as file:
        return [line for line in map(str.strip, file) if line and not line.startswith("#")]


@cache
def _model_flags() -> list[str]:
    resource = os.path.join(libclang.NATIVE_FOLDER, "resource", "include")
    return [line.format(model=_MODEL, libcxx=_LIBCXX, resource=resource) for line in _model_lines("flags.txt")]


def _alias_paths(unit: Unit) -> list[str]:
    """Less those that would hide a header of the project's own, which discovery has told from an implementation's."""
    folders = [os.path.join(folder, "") for folder in (*unit.flags.include_dirs, *unit.flags.system_dirs)]
    own = {path.removeprefix(folder) for path in unit.headers for folder in folders if path.startswith(folder)}
    return [os.path.join(_GENERATED, name) for name in _alias_names() if name not in own]


@cache
def _alias_names() -> list[str]:
    return list(map(os.path.normpath, _model_lines("aliases.txt")))


def _model_fingerprint() -> str:
    """The header refers to its sources by path, so their place counts as well as their content."""
    digest = hashlib.sha256(os.fsencode(f"{_MODEL} {libclang.NATIVE_FOLDER} {libclang.version()}"))
    paths = sorted(os.path.join(folder, name) for folder, _, names in os.walk(_MODEL) for name in names)
    for path in (*paths, hollow_library.__file__):
        with open(path, "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()[:16]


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
