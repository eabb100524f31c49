"""The input of the analysis: one file, how it is compiled, and for what."""

from typing import NamedTuple

from sycl_lint.config.ahead_of_time import AheadOfTime
from sycl_lint.config.code_generation import CodeGeneration
from sycl_lint.config.effort import DEFAULT_EFFORT
from sycl_lint.source.documents import is_within
from sycl_lint.targets.implementations import Implementation, load_implementation
from sycl_lint.targets.targets import Target


class CompileFlags(NamedTuple):
    """The compiler flags that change what Clang sees, or what becomes of a kernel. Paths are absolute."""

    include_dirs: tuple[str, ...] = ()
    quote_dirs: tuple[str, ...] = ()
    system_dirs: tuple[str, ...] = ()
    macros: tuple[str, ...] = ()
    """`-DNAME`, `-DNAME=VALUE` and `-UNAME`, in order."""
    forced_includes: tuple[str, ...] = ()
    std: str | None = None
    default_sub_group_size: int | None = None
    host_macros: tuple[str, ...] = ()
    """Those that follow `macros` in the host's compilation alone."""
    implementation: str | None = None
    flows: tuple[str, ...] = ()
    """The ways in which AdaptiveCpp is told to build."""
    generation: CodeGeneration = CodeGeneration()
    ahead_of_time: AheadOfTime | None = None
    """None where no command says how the file is built."""
    guessed_dirs: tuple[str, ...] = ()
    """The include folders that discovery added."""
    unrelated_dirs: tuple[str, ...] = ()
    """Those of them that only a header's name ties to the file."""
    hinted_macros: tuple[tuple[str, str], ...] = ()
    """The names and values that a build file seems to pass. They serve only as advice."""

    def is_library(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self.system_dirs)


class Unit(NamedTuple):
    """A file to parse. Targets with different flags make separate units of one file."""

    path: str
    flags: CompileFlags
    targets: tuple[Target, ...]
    headers: tuple[str, ...]
    """Every file outside the model that it may include, directly or not, whatever the `#if`s say."""
    needs: tuple[str, ...] = ()
    """The costly analyses that the rules in force ask for."""
    hidden: tuple[str, ...] = ()
    """Files that Clang must not find."""
    effort: str = DEFAULT_EFFORT

    @property
    def implementation(self) -> Implementation:
        return load_implementation(self.flags.implementation)
