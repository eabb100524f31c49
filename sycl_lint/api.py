"""The linter as a function."""

import os
from collections.abc import Iterable

from sycl_lint.diagnostics import Diagnostic
from sycl_lint.errors import UsageError

_Path = str | os.PathLike[str]


class AnalysisError(Exception):
    """Some files could not be read or analysed at all, so the diagnostics are not the whole story."""

    def __init__(self, failures: list[tuple[str, str]], diagnostics: list[Diagnostic]) -> None:
        super().__init__(failures, diagnostics)
        self.failures = failures
        """The path and the cause of each."""
        self.diagnostics = diagnostics
        """Those of the other files."""

    def __str__(self) -> str:
        return "\n".join(f"{path}: {cause}" for path, cause in self.failures)


def lint(
    paths: _Path | Iterable[_Path] = ".",
    targets: str | Iterable[str] = (),
    *,
    flags: Iterable[str] = (),
    compile_commands: _Path | None = None,
    config: _Path | None = None,
    exclude: Iterable[str] = (),
    baseline: _Path | None = None,
    jobs: int | None = None,
    use_cache: bool = True,
    implementation: str | None = None,
    effort: str | None = None,
) -> list[Diagnostic]:
    """Checks files and folders as the program does, configuration included, and prints nothing.

    `flags` are Clang's: `-I`, `-D`, `-std=`, `-Werror` and so on. Raises UsageError or AnalysisError.
    """
    # Imported late, as every worker process and every start of the program passes through this module.
    from sycl_lint.config.options import options_from_clang_flags
    from sycl_lint.session import Session

    options, others = options_from_clang_flags(flags)
    if others:
        raise UsageError(f"unknown flag '{others[0]}'")
    options = options._replace(
        paths=(os.fspath(paths),) if isinstance(paths, str | os.PathLike) else tuple(os.fspath(p) for p in paths),
        targets=(targets,) if isinstance(targets, str) else tuple(targets),
        flags=options.flags._replace(implementation=implementation),
        compile_commands=_name(compile_commands),
        config=_name(config),
        exclude=(exclude,) if isinstance(exclude, str) else tuple(exclude),
        baseline=_name(baseline),
        effort=effort,
        jobs=jobs,
        use_cache=use_cache,
    )
    with Session() as session:
        report = session.check(options)
    if report.failures:
        raise AnalysisError(list(report.failures), list(report.diagnostics))
    return list(report.diagnostics)


def _name(path: _Path | None) -> str | None:
    return None if path is None else os.fspath(path)
