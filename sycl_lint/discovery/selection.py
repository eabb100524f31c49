"""From the paths on the command line to files."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sycl_lint.discovery.files import Files
from sycl_lint.discovery.plans import Failure
from sycl_lint.discovery.walk import cpp_files
from sycl_lint.errors import UsageError
from sycl_lint.source.endings import is_header


class Selection(NamedTuple):
    files: set[str]
    named: set[str]
    """Those whose includers may lie outside the selection: named files, and those of a folder of headers alone."""
    folders: list[str]
    failures: list[Failure]


def select(
    paths: Sequence[str], files: Files, is_excluded: Callable[[str], bool], root: str, *, from_hook: bool
) -> Selection:
    """`is_excluded` applies to the content of folders."""
    found: list[str] = []
    named: list[str] = []
    folders, failures = [], []
    for given in paths:
        path = os.path.abspath(given)
        if files.sources.is_folder(path):
            content, unlistable = cpp_files(path, root, files.sources)
            if not content and not unlistable and not from_hook:
                raise UsageError(f"{given}: no C++ files in this folder (hidden and git-ignored ones do not count)")
            (named if all(map(is_header, content)) else found).extend(f for f in content if not is_excluded(f))
            folders.append(path)
            failures += [failure for failure in unlistable if not is_excluded(failure.path)]
        elif files.sources.is_file(path):
            named.append(path)
        elif os.path.exists(path):
            failures.append(Failure(path, "not a regular file"))
        else:
            raise UsageError(f"{given}: no such file or folder")
    # A file that is there under two names goes by the one that is not a link.
    located = {path: files.locate(path) for path in sorted({*found, *named}, key=lambda p: (os.path.islink(p), p))}
    return Selection(
        files=set(filter(None, located.values())),
        named=set(filter(None, map(located.get, named))),
        folders=folders,
        failures=failures,
    )
