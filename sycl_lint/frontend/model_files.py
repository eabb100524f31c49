"""The model's files: where they are, and what Clang must be told to use them."""

import hashlib
import os
import re
from functools import cache

from sycl_lint.config.units import Unit
from sycl_lint.frontend import hollow_library, libclang

_FRONTEND = os.path.dirname(os.path.abspath(__file__))
MODEL = os.path.join(os.path.dirname(_FRONTEND), "model")
GENERATED = os.path.join(MODEL, "generated")  # exists only in memory
LIBCXX = os.path.join(libclang.NATIVE_FOLDER, "libcxx")
PRELUDE = os.path.join(_FRONTEND, "prelude.hpp")
BUILTIN_FOLDERS = (MODEL + os.sep, PRELUDE, libclang.NATIVE_FOLDER + os.sep)
_DPCPP_MACRO = re.compile(
    rb"#define (SYCL_(?:EXT|KHR|IMPLEMENTATION|BACKEND)_\w+|__LIBSYCL\w+|__SYCL_COMPILER_VERSION)"
)


@cache
def without_dpcpp_macros() -> bytes:
    """The precompiled model has them, and code that finds them would take DPC++'s branches."""
    folder = os.path.join(MODEL, "include", "sycl_model")
    names = (name for file in sorted(os.listdir(folder)) for name in _DPCPP_MACRO.findall(_read(folder, file)))
    return b"".join(b"#undef %b\n" % name for name in names)


def _read(folder: str, name: str) -> bytes:
    with open(os.path.join(folder, name), "rb") as file:
        return file.read()


def _model_lines(name: str) -> list[str]:
    with open(os.path.join(MODEL, name), encoding="utf-8") as file:
        return [line for line in map(str.strip, file) if line and not line.startswith("#")]


@cache
def model_flags() -> list[str]:
    resource = os.path.join(libclang.NATIVE_FOLDER, "resource", "include")
    return [line.format(model=MODEL, libcxx=LIBCXX, resource=resource) for line in _model_lines("flags.txt")]


def alias_paths(unit: Unit) -> list[str]:
    """Less those that would hide a header of the project's own, which discovery has told from an implementation's."""
    folders = [os.path.join(folder, "") for folder in (*unit.flags.include_dirs, *unit.flags.system_dirs)]
    own = {path.removeprefix(folder) for path in unit.headers for folder in folders if path.startswith(folder)}
    return [os.path.join(GENERATED, name) for name in _alias_names() if name not in own]


@cache
def _alias_names() -> list[str]:
    return list(map(os.path.normpath, _model_lines("aliases.txt")))


def model_fingerprint() -> str:
    """The header refers to its sources by path, so their place counts as well as their content."""
    digest = hashlib.sha256(os.fsencode(f"{MODEL} {libclang.NATIVE_FOLDER} {libclang.version()}"))
    paths = sorted(os.path.join(folder, name) for folder, _, names in os.walk(MODEL) for name in names)
    for path in (*paths, hollow_library.__file__):
        with open(path, "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()[:16]
