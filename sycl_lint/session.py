"""What outlives one run: the unsaved buffers, the worker processes and the result cache."""

import os
from collections.abc import Callable
from typing import Self

from sycl_lint.config.options import Options
from sycl_lint.driver import Runner
from sycl_lint.driver.cancellation import cancellable, stop_if_cancelled
from sycl_lint.errors import UsageError
from sycl_lint.report.contents import Report
from sycl_lint.run import pipeline
from sycl_lint.run.reliance import Reliance
from sycl_lint.source.files import Sources

_Path = str | os.PathLike[str]


class _CancellableSources(Sources):
    """Discovery may read a whole project before any worker starts."""

    def read(self, path: str) -> bytes:
        stop_if_cancelled()
        return super().read(path)


class Session:
    """Performs one run at a time. Each reads the disk and the configuration afresh, and the buffers as they are then.

    Leaving the `with` block ends the workers.
    """

    def __init__(self) -> None:
        self._buffers: dict[str, bytes] = {}
        self._runner = Runner()
        self._reliance = Reliance()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._runner.close()

    def open_file(self, path: _Path, text: str | bytes) -> None:
        """From now on, runs see this text in place of the source file or header, which need not be on disk."""
        name = os.path.abspath(path)
        if "\0" in name or os.path.isdir(name):
            raise UsageError(f"cannot open {os.fspath(path)!r}: it is not the path of a file")
        # An editor may hold half of a surrogate pair.
        self._buffers[name] = text.encode(errors="surrogatepass") if isinstance(text, str) else text

    def change_file(self, path: _Path, text: str | bytes) -> None:
        """Replaces the whole text of an open file."""
        self.open_file(self._opened(path), text)

    def close_file(self, path: _Path) -> None:
        """Runs read the disk again."""
        del self._buffers[self._opened(path)]

    def check(self, options: Options, should_stop: Callable[[], bool] | None = None) -> Report:
        """Raises UsageError for anything that the user must mend before a run makes sense.

        `should_stop` is asked many times a second. Once it agrees, busy workers are ended and Cancelled is raised.
        """
        self._reliance = Reliance()
        with cancellable(should_stop):
            return pipeline.check(options, _CancellableSources(self._buffers), self._runner, self._reliance)

    @property
    def analysed_files(self) -> frozenset[str]:
        """The source files of the last run, those that it imported from, and their headers."""
        return frozenset(self._reliance.files)

    @property
    def sought_names(self) -> frozenset[str]:
        """Those that the last run looked for in other files."""
        return frozenset(self._reliance.sought)

    def check_and_fix(self, options: Options) -> Report:
        """Fixes files on disk and reports what is left. The fix-its of an open file are left for its editor."""
        from sycl_lint.run.fixing import Fixer

        return Fixer(self, options).apply()

    def _opened(self, path: _Path) -> str:
        if (name := os.path.abspath(path)) not in self._buffers:
            raise UsageError(f"{os.fspath(path)}: the file is not open")
        return name
