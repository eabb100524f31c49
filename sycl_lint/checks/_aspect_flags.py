"""Which of a function's doubles are left under the flags of a build."""

from sycl_lint.config.code_generation import CodeGeneration
from sycl_lint.ir.aspects import AspectUse, Builds, Leak


class Precision:
    def __init__(self, flags: CodeGeneration, is_built_ahead: bool) -> None:
        holds = {
            Builds.OTHER: True,
            Builds.UNOPTIMISED: _negated(flags.is_optimised),
            Builds.PRECISE: flags.keeps_errno,
            Builds.RECIPROCAL: flags.uses_reciprocals is not False,  # icpx's default, which no message names
        }
        self._certain = Builds(sum(builds.value for builds, answer in holds.items() if answer))
        self._possible = Builds(sum(builds.value for builds, answer in holds.items() if answer is not False))
        self._has_float_literals = bool(flags.has_float_literals)
        # DPC++ ignores the flag in any other build.
        self._needs_arithmetic = bool(flags.emulates_conversions) and is_built_ahead

    def left_of(self, use: AspectUse) -> AspectUse | None:
        if use.aspect != "fp64":
            return use
        if self._needs_arithmetic and not use.computes:
            return None
        leaks = tuple(filter(self._keeps, use.leaks))
        declared = use.declared if use.declared_builds & self._possible else ()
        return use._replace(declared=declared, leaks=leaks) if leaks or declared else None

    def _keeps(self, leak: Leak) -> bool:
        is_gone = (self._has_float_literals and leak.is_of_literals) or (self._needs_arithmetic and not leak.computes)
        return bool(leak.builds & self._possible) and not is_gone

    def is_certain(self, builds: Builds) -> bool:
        return bool(builds & self._certain)

    def condition(self, builds: Builds) -> str:
        """The flags that would keep these doubles, to start a clause. Empty if they are kept in any case."""
        if self.is_certain(builds):
            return ""
        flags = {Builds.UNOPTIMISED: "at -O0", Builds.PRECISE: "with -fp-model=precise"}
        return " or ".join(words for each, words in flags.items() if each & builds & self._possible) + " "


def _negated(answer: bool | None) -> bool | None:
    return None if answer is None else not answer
