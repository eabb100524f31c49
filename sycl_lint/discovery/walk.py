"""Listing the files under a folder. Symlinks to folders are not followed."""

import os
from collections.abc import Iterator

from sycl_lint.discovery.gitignore import inherited_rules
from sycl_lint.discovery.outline import outline, shows_kernels
from sycl_lint.discovery.plans import Failure
from sycl_lint.source.endings import is_cpp, is_other_language
from sycl_lint.source.files import Sources
from sycl_lint.source.reading import UnreadableSource

_ENVIRONMENT_MARKERS = frozenset(("pyvenv.cfg", "conda-meta"))
_TOOL_FOLDERS = frozenset(("node_modules", "__pycache__", "site-packages"))


def is_checkable(path: str, sources: Sources) -> bool:
    """C++, or a port to SYCL that has kept the ending of its old language."""
    if not is_other_language(path) or not sources.is_file(path):
        return is_cpp(path)
    try:
        data = sources.read(path)
    except UnreadableSource:
        return False
    return b"sycl" in data and shows_kernels(data) and outline(data, in_source=True).includes_sycl


def cpp_files(top: str, root: str, sources: Sources) -> tuple[list[str], list[Failure]]:
    """The C++ files that `.gitignore` lets through, sorted, and the folders that could not be listed."""
    found, failures = [], []
    pending = [(top, inherited_rules(top, root))]
    while pending:
        folder, rules = pending.pop()
        try:
            names, folders = _list_folder(folder, sources, is_top=folder == top)
        except OSError as error:
            failures.append(Failure(folder, error.strerror or str(error)))
            continue
        if ".gitignore" in names:
            rules = rules.with_file(folder)
        paths = (os.path.join(folder, name) for name in names if not name.startswith("."))
        found += [path for path in paths if is_checkable(path, sources) and not rules.ignores(path, is_folder=False)]
        pending += [(path, rules) for path in folders if not rules.ignores(path, is_folder=True)]
    return sorted(found), failures


def all_files(top: str, sources: Sources) -> Iterator[tuple[str, list[str]]]:
    """Each folder with the names of its files. Ignored ones count, since generated headers live there."""
    pending = [top]
    while pending:
        folder = pending.pop()
        try:
            names, folders = _list_folder(folder, sources, is_top=folder == top)
        except OSError:
            continue
        yield folder, names
        pending += folders


def _list_folder(folder: str, sources: Sources, *, is_top: bool) -> tuple[list[str], list[str]]:
    """The names of what is not a folder, and the paths of the folders worth entering."""
    entries = dict(sources.unsaved_entries(folder))
    if not entries or os.path.isdir(folder):
        with os.scandir(folder) as on_disk:
            for entry in on_disk:
                entries[entry.name] = entry.is_dir(follow_symlinks=False)
    if not is_top and not _ENVIRONMENT_MARKERS.isdisjoint(entries):
        return [], []
    names, folders = [], []
    for name, is_folder in entries.items():
        if not is_folder:
            names.append(name)
        elif not name.startswith(".") and name not in _TOOL_FOLDERS:
            folders.append(os.path.join(folder, name))
    return names, folders
