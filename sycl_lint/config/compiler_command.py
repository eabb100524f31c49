"""From a recorded command to the arguments that the compiler's driver acts on, in GCC's spelling."""

import codecs
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from sycl_lint.source.documents import absolute_path, relative_path

_CL_DRIVER = re.compile(r"(?i)(?:.*[/\\])?(?:(?:[\w.-]+-)?cl(?:-[\d.]+)?(?:\.exe)?|ic[lx]\.exe)")
_CL_FLAG = re.compile(r"(?s)[/-](D|U|I|FI|imsvc|external:I|std:|Qstd[:=]|clang:)(.*)")
_GCC_FLAG_BY_CL = {"D": "-D", "U": "-U", "I": "-I", "FI": "-include", "imsvc": "-isystem", "external:I": "-isystem"}
_CL_STANDARDS = {"c++latest": "c++26", "c++23preview": "c++23"}
_WINDOWS_WORD = r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"?|[^\s"])+'
_FOR_ANOTHER_TOOL = re.compile(r"-X(?!clang$|preprocessor$|arch_|sycl-target-frontend|s.*\s).+|-mllvm|-o|-M[FTQJ]")
"""The next argument is this one's value, whatever it looks like."""


class CompilerCommand(NamedTuple):
    arguments: tuple[str, ...]
    response_files: tuple[str, ...]
    absent_response_files: tuple[str, ...]


def read_command(command: str | Sequence[str], folder: str) -> CompilerCommand:
    """Raises ValueError."""
    words = _split_command(command) if isinstance(command, str) else command
    named: dict[str, bool] = {}

    def expanded(arguments: Sequence[str], within: tuple[str, ...]) -> Iterator[str]:
        for word in arguments:
            if not word.startswith("@"):
                yield word
                continue
            path = absolute_path(word[1:], folder)
            if path in within:
                raise ValueError(f"the response file {relative_path(path)} names itself")
            named[path] = os.path.isfile(path)
            if named[path]:
                split = _split_as_windows if _is_cl_style(words) else _split_as_shell
                yield from expanded(split(_read_response_file(path)), (*within, path))

    arguments = list(expanded(words, ()))
    return CompilerCommand(
        arguments=tuple(_from_cl_style(arguments) if _is_cl_style(arguments) else arguments),
        response_files=tuple(named),
        absent_response_files=tuple(path for path, exists in named.items() if not exists),
    )


def programs_of(arguments: Sequence[str]) -> list[str]:
    """The compiler's name is among them. A launcher such as ccache, or `env` with its variables, may come first."""
    return [os.path.basename(word) for word in takewhile(lambda word: not word.startswith("-"), arguments)]


def frontend_arguments(arguments: Sequence[str], *, for_host: bool) -> list[str]:
    """What the host's or the device's compilation gets. The driver puts forwarded arguments after its own."""
    own: list[str] = []
    preprocessor: list[str] = []
    frontend: list[str] = []
    remaining = iter(arguments)
    for word in remaining:
        if word.startswith("-Xarch_"):
            value = next(remaining, "")
            if word != ("-Xarch_host" if for_host else "-Xarch_device"):
                continue
            word = value
        if word.startswith("-Wp,"):
            preprocessor += word.split(",")[1:]
        elif word == "-Xpreprocessor":
            preprocessor.append(next(remaining, ""))
        elif word == "-Xclang":
            frontend.append(next(remaining, ""))
        elif word.startswith("-Xclang="):
            frontend.append(word.partition("=")[2])
        elif word.startswith("-Xsycl-target-frontend"):
            forwarded = _split_as_shell(next(remaining, ""))
            own += () if for_host else forwarded
        elif _FOR_ANOTHER_TOOL.fullmatch(word):
            next(remaining, "")
        else:
            own.append(word)
    return own + preprocessor + frontend


def _is_cl_style(words: Sequence[str]) -> bool:
    if modes := [word for word in words if word.startswith("--driver-mode=")]:
        return modes[-1] == "--driver-mode=cl"
    # A launcher such as ccache may come first.
    return any(_CL_DRIVER.fullmatch(word) for word in words[:2] if not word.startswith("-"))


def _from_cl_style(words: Sequence[str]) -> list[str]:
    own: list[str] = []
    passed_through = []
    remaining = iter(words)
    for word in remaining:
        if word in ("/link", "-link", "--"):
            break
        # A path such as /Users/a.cpp is no flag.
        if not (found := _CL_FLAG.fullmatch(word)) or os.path.isfile(word):
            own.append(word)
            continue
        flag, value = found[1], found[2] or next(remaining, "")
        if flag == "clang:":
            passed_through.append(value)
        elif flag == "D":
            own.append("-D" + re.sub(r"^(\w+)#", r"\1=", value))
        elif flag in _GCC_FLAG_BY_CL:
            own.append(_GCC_FLAG_BY_CL[flag] + value.replace("\\", "/"))
        else:
            own.append(f"-std={_CL_STANDARDS.get(value, value)}")
    return own + passed_through


def _read_response_file(path: str) -> str:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise ValueError(f"cannot read the response file {relative_path(path)}: {error.strerror}") from error
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    return data.decode("utf-8-sig", errors="surrogateescape")


def _split_command(command: str) -> list[str]:
    is_from_windows = os.name == "nt" or re.match(r'(?i)\s*(?:"[^"]*\.exe"|\S*\.exe)\s', command)
    return _split_as_windows(command) if is_from_windows else _split_as_shell(command)


def _split_as_shell(text: str) -> list[str]:
    if not any(special in text for special in "\"'\\"):
        return text.split()  # a hundred times faster than shlex
    return shlex.split(text)


def _split_as_windows(text: str) -> list[str]:
    """Backslashes escape only before a quote."""

    def unquoted(found: re.Match[str]) -> str:
        pairs, is_escaped = divmod(len(found[1]), 2)
        return "\\" * pairs + '"' * is_escaped

    return [re.sub(r'(\\*)"', unquoted, word) for word in re.findall(_WINDOWS_WORD, text)]
