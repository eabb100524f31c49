"""The flags that change the device code which DPC++ generates, and not what Clang sees. Measured with icpx."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sycl_lint.config.compiler_command import programs_of
from sycl_lint.errors import UsageError


class CodeGeneration(NamedTuple):
    """None: nothing says so."""

    optimises: bool | None = None
    debugs: bool | None = None
    """Without a level of optimisation, that means -O0."""
    optimises_early: bool | None = None
    keeps_errno: bool | None = None
    uses_reciprocals: bool | None = None
    has_float_literals: bool | None = None
    emulates_conversions: bool | None = None
    id_type: str | None = None
    """What a global range must fit in."""

    @property
    def is_optimised(self) -> bool | None:
        """By the time that a kernel's aspects are recorded."""
        if self.optimises_early is False or (self.optimises is None and self.debugs):
            return False
        return self.optimises

    def under(self, top: "CodeGeneration") -> "CodeGeneration":
        return self._replace(**{name: value for name, value in top._asdict().items() if value is not None})


_FAST = CodeGeneration(keeps_errno=False, uses_reciprocals=True)
_PRECISE = CodeGeneration(keeps_errno=True, uses_reciprocals=False)
_MODEL = "(?:-f?fp-model=|[-/]fp[:=])"
_ID_RANGE = "-fsycl-id-queries-range="
_EFFECTS = {
    "-O0|[-/]Od": CodeGeneration(optimises=False),
    "-O[1-9sgzx]?|/O[123x]": CodeGeneration(optimises=True),
    "-Ofast": _FAST._replace(optimises=True),
    r"-g[23]?|-ggdb[23]?|-gdwarf(-\d)?": CodeGeneration(debugs=True),
    "-g[01]|-ggdb[01]|-gline-tables-only": CodeGeneration(debugs=False),
    "-fsycl-early-optimizations": CodeGeneration(optimises_early=True),
    "-fno-sycl-early-optimizations": CodeGeneration(optimises_early=False),
    f"{_MODEL}(fast(=[12])?|aggressive)|-ffast-math": _FAST,
    f"{_MODEL}(precise|strict|consistent|source)|-fno-fast-math": _PRECISE,
    "-fmath-errno": CodeGeneration(keeps_errno=True),
    "-fno-math-errno": CodeGeneration(keeps_errno=False),
    "-freciprocal-math|-funsafe-math-optimizations": CodeGeneration(uses_reciprocals=True),
    "-fno-reciprocal-math|-fno-unsafe-math-optimizations": CodeGeneration(uses_reciprocals=False),
    "-cl-single-precision-constant": CodeGeneration(has_float_literals=True),
    "-fsycl-fp64-conv-emu": CodeGeneration(emulates_conversions=True),
    "-fsycl-id-queries-fit-in-int": CodeGeneration(id_type="int"),
    "-fno-sycl-id-queries-fit-in-int": CodeGeneration(id_type="size_t"),
    **{_ID_RANGE + name: CodeGeneration(id_type=name) for name in ("int", "uint", "size_t")},
}
_ANY_FLAG = "|".join(_EFFECTS)
_INTELS_DRIVER = r"(mpi)?(icpx|icx|dpcpp)"
_CLANGS_DRIVER = r"clang(\+\+)?(-[\d.]+)?"


def split_code_generation(arguments: Iterable[str]) -> tuple[CodeGeneration, list[str]]:
    """What the flags that we know say, the later one winning, and the other arguments."""
    found, others = CodeGeneration(), []
    remaining = iter(arguments)
    for word in remaining:
        flag = f"{word}={next(remaining, '')}" if word == "-fp-model" else word
        if re.fullmatch(_ANY_FLAG, flag):
            found = found.under(next(effect for flags, effect in _EFFECTS.items() if re.fullmatch(flags, flag)))
        else:
            others.append(flag)
            if flag.startswith(_ID_RANGE):  # A value that we do not know must cause no warning.
                found = found._replace(id_type="size_t")
    return found, others


def check_unknown_flag(word: str) -> None:
    """For an argument that the user typed, and that `split_code_generation` left."""
    if re.match("-f?fp-model", word):
        raise UsageError(f"unknown model in '{word}'; write -fp-model=fast, precise, strict, consistent or source")
    if word.startswith(_ID_RANGE.rstrip("=")):
        raise UsageError(f"unknown type in '{word}'; write {_ID_RANGE}int, uint or size_t")


def without_one_sided_levels(arguments: Sequence[str]) -> list[str]:
    """The driver ignores a level of optimisation that is meant for the device or the host alone."""
    kept: list[str] = []
    for word in arguments:
        if kept and kept[-1].startswith(("-Xarch_", "-Xsycl-target-frontend")) and re.fullmatch(r"-O\w*", word):
            kept.pop()
        else:
            kept.append(word)
    return kept


def has_intels_driver(command: Sequence[str]) -> bool:
    return any(re.fullmatch(_INTELS_DRIVER, name) for name in programs_of(command))


def with_defaults(stated: CodeGeneration, command: Sequence[str]) -> CodeGeneration:
    """Adds what the command's compiler does unasked. Commands that generate alike give equal values."""
    defaults = CodeGeneration()
    if has_intels_driver(command):
        defaults = _FAST._replace(optimises=not stated.debugs)
    elif any(re.fullmatch(_CLANGS_DRIVER, name) for name in programs_of(command)):
        defaults = _PRECISE
    return defaults.under(stated)._replace(debugs=None)
