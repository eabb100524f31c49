"""What outlives one run: the unsaved buffers, the worker processes and the result cache."""

import os
from typing import Self

from sycl_lint.config.options import Options
from sycl_lint.driver import Runner
from sycl_lint.errors import UsageError
from sycl_lint.report.contents import Report
from sycl_lint.run import pipeline
from sycl_lint.source.files import Sources

_Path = str | os.PathLike[str]


class Session:
    """Performs one run at a time. Each reads the disk and the configuration afresh, and the buffers as they are then.

    Leaving the `with` block ends the workers.
    """

    def __init__(self) -> None:
        self._buffers: dict[str, bytes] = {}
        self._runner = Runner()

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

    def check(self, options: Options) -> Report:
        """Raises UsageError for anything that the user must mend before a run makes sense."""
        return pipeline.check(options, Sources(self._buffers), self._runner)

    def check_and_fix(self, options: Options) -> Report:
        """Fixes files on disk and reports what is left. The fix-its of an open file are left for its editor."""
        from sycl_lint.run.fixing import check_and_fix

        return check_and_fix(lambda: self.check(options))

    def _opened(self, path: _Path) -> str:
        if (name := os.path.abspath(path)) not in self._buffers:
            raise UsageError(f"{os.fspath(path)}: the file is not open")
        return name
