"""Finding the files in a project that include some given ones."""

import os
from collections.abc import Callable

from sycl_lint.discovery.files import Files
from sycl_lint.discovery.surveyor import Surveyor
from sycl_lint.discovery.walk import cpp_files


def find_includers(
    wanted: set[str], files: Files, surveyor: Surveyor, is_excluded: Callable[[str], bool], root: str
) -> set[str]:
    """Direct or not. File names narrow the search first, so that few files need their includes resolved."""
    by_included_name: dict[str, list[str]] = {}
    for project in sorted({surveyor.project_of(path) for path in wanted}):
        for path in filter(None, map(files.locate, cpp_files(project, root, files.sources)[0])):
            for include in files.outline(path).includes:
                by_included_name.setdefault(os.path.basename(include.name), []).append(path)

    suspects: set[str] = set()
    pending = list(wanted)
    while pending:
        includers = by_included_name.pop(os.path.basename(pending.pop()), [])
        suspects.update(includers)
        pending += includers
    return {
        path
        for path in sorted(suspects)
        if not is_excluded(path) and not wanted.isdisjoint(surveyor.survey(path).closure)
    }
