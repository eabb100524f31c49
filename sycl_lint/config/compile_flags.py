"""Reads and combines the compiler flags that change what Clang sees."""

import os
import re
from collections.abc import Iterable, Sequence

from sycl_lint.config.units import CompileFlags
from sycl_lint.errors import UsageError
from sycl_lint.source.documents import absolute_path

# Each takes a value, joined or as the next argument. A longer spelling comes before its prefix.
# One with no field is there only so that it is not taken for a shorter one.
_FIELD_BY_FLAG = {
    "-I": "include_dirs",
    "-iquote": "quote_dirs",
    "-isystem": "system_dirs",
    "-idirafter": "system_dirs",
    "-D": "macros",
    "-U": "macros",
    "-include-pch": "",
    "-include": "forced_includes",
    "--include-directory": "include_dirs",
    "--include": "forced_includes",
    "-imacros": "forced_includes",
    "-stdlib": "",
    "--stdlib": "",
    "-std": "std",
    "--std": "std",
    "-fsycl-default-sub-group-size": "default_sub_group_size",
}
_FLAGS = tuple(_FIELD_BY_FLAG)


def split_compile_flags(arguments: Iterable[str], folder: str) -> tuple[CompileFlags, list[str]]:
    """The flags that we know, with paths taken from `folder`, and the other arguments."""
    values: dict[str, list[str]] = {field: [] for field in _FIELD_BY_FLAG.values()}
    others = []
    remaining = iter(arguments)
    for argument in remaining:
        if not argument.startswith(_FLAGS):
            others.append(argument)
            continue
        flag = next(flag for flag in _FLAGS if argument.startswith(flag))
        value = argument.removeprefix(flag).removeprefix("=") if argument != flag else next(remaining, "")
        if not value:
            raise UsageError(f"argument to '{flag}' is missing")
        values[_FIELD_BY_FLAG[flag]].append(flag + value if flag in ("-D", "-U") else value)
    include_dirs, quote_dirs, system_dirs = (
        tuple(absolute_path(path, folder) for path in values[field])
        for field in ("include_dirs", "quote_dirs", "system_dirs")
    )
    forced = tuple(
        _find_header(name, (folder, *quote_dirs, *include_dirs, *system_dirs)) for name in values["forced_includes"]
    )
    std = values["std"][-1] if values["std"] else None
    sizes = [None, *map(_sub_group_size, values["default_sub_group_size"])]
    return CompileFlags(include_dirs, quote_dirs, system_dirs, tuple(values["macros"]), forced, std, sizes[-1]), others


def combine_flags(layers: Sequence[CompileFlags]) -> CompileFlags:
    """Folders are searched in the order of the layers. A later definition of a macro, or a later single value, wins."""
    macros = {re.split("[=(]", macro)[0][2:]: macro for layer in layers for macro in layer.macros}
    return CompileFlags(
        include_dirs=_joined(layer.include_dirs for layer in layers),
        quote_dirs=_joined(layer.quote_dirs for layer in layers),
        system_dirs=_joined(layer.system_dirs for layer in layers),
        macros=tuple(macros.values()),
        forced_includes=_joined(layer.forced_includes for layer in layers),
        std=next((layer.std for layer in reversed(layers) if layer.std), None),
        default_sub_group_size=next(filter(None, (layer.default_sub_group_size for layer in reversed(layers))), None),
    )


def put_on_top(base: CompileFlags, top: CompileFlags) -> CompileFlags:
    """`top` wins in every way: its folders are also searched first."""
    reverse = combine_flags((top, base))
    return combine_flags((base, top))._replace(
        include_dirs=reverse.include_dirs, quote_dirs=reverse.quote_dirs, system_dirs=reverse.system_dirs
    )


def is_sycl_standard(std: str) -> bool:
    return re.fullmatch(r"(c|gnu)\+\+(17|1z|20|2a|23|2b|26|2c)", std) is not None


def check_compile_flags(flags: CompileFlags) -> None:
    """For flags that the user typed. Clang would fail on these too, but in the middle of each file."""
    if flags.std is not None and not is_sycl_standard(flags.std):
        raise UsageError(
            f"invalid standard '{flags.std}'; SYCL needs c++17, c++20, c++23 or c++26, or their gnu++ forms"
        )
    for macro in flags.macros:
        if not re.split("[=(]", macro)[0][2:].replace("$", "_").isidentifier():
            raise UsageError(f"macro name must be an identifier in '{macro}'; write NAME or NAME=VALUE")
    for path in flags.forced_includes:
        if not os.path.isfile(path):
            raise UsageError(f"-include: '{path}' file not found")


def _sub_group_size(value: str) -> int | None:
    """None for the values that leave the choice to the device."""
    if value in ("primary", "automatic"):
        return None
    if not re.fullmatch("[0-9]{1,9}", value):
        raise UsageError(f"-fsycl-default-sub-group-size takes a number, 'primary' or 'automatic', not '{value}'")
    return int(value) or None


def _find_header(name: str, folders: Sequence[str]) -> str:
    candidates = [absolute_path(name, folder) for folder in folders]
    return next(filter(os.path.isfile, candidates), candidates[0])


def _joined(lists: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for items in lists for item in items))
