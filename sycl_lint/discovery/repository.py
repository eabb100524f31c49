"""What git knows of the working folder's files. It is asked late, and outside git every file counts as tracked."""

import io
import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from sycl_lint.config.work_tree import work_tree_of
from sycl_lint.discovery.walk import all_files, cpp_files
from sycl_lint.errors import UsageError
from sycl_lint.source.documents import is_within
from sycl_lint.source.endings import is_cpp
from sycl_lint.source.files import Sources


class Change(NamedTuple):
    """A file of the last commit that is now different or gone."""

    path: str
    old_blob: bytes
    is_deleted: bool


class Repository:
    def __init__(self, named: Iterable[str], sources: Sources) -> None:
        """The named files count as tracked."""
        self._top = work_tree_of(os.getcwd())
        self._named = set(map(os.path.abspath, named))
        self._sources = sources

    def is_tracked(self, path: str) -> bool:
        if path in self._named or self._tracked is None or not is_within(path, self._top or ""):
            return True
        return path in self._tracked or os.path.realpath(path) in self._tracked

    def is_stray(self, path: str) -> bool:
        """Neither tracked nor, as a generated header would be, ignored."""
        return not self.is_tracked(path) and path in self._untracked

    def files_in(self, root: str) -> list[str]:
        """Of any ending."""
        if self._tracked is None:
            checked = set(cpp_files(root, root, self._sources)[0])
            found = (os.path.join(folder, name) for folder, names in all_files(root, self._sources) for name in names)
            return sorted(path for path in found if path in checked or not is_cpp(path))
        prefix = os.path.join(root, "")
        # As in a folder's walk, hidden files and folders do not count.
        return sorted(p for p in self._tracked if p.startswith(prefix) and f"{os.sep}." not in p[len(prefix) - 1 :])

    def staged(self) -> list[str]:
        """Less what is deleted."""
        listing = self._git("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=d", "-z")
        if listing is None:
            raise UsageError("--staged needs git, and a git work tree")
        return list(filter(os.path.isfile, self._paths(listing)))

    @cached_property
    def changes(self) -> list[Change]:
        fields = (self._git("diff-index", "--no-renames", "--diff-filter=DM", "-z", "HEAD", "--") or b"").split(b"\0")
        return [
            Change(self._paths(name)[0], header.split()[2], header.endswith(b"D"))
            for header, name in zip(fields[::2], fields[1::2], strict=False)
            if header.startswith(b":100")  # a regular file
        ]

    def old_contents(self, changes: Sequence[Change]) -> list[bytes]:
        asked = b"".join(change.old_blob + b"\n" for change in changes)
        answers = io.BytesIO((self._git("cat-file", "--batch", given=asked) or b"") if changes else b"")
        contents = []
        for _ in changes:
            size = answers.readline().rpartition(b" ")[2].strip()
            contents.append(answers.read(int(size) + 1) if size.isdigit() else b"")
        return contents

    @cached_property
    def _tracked(self) -> frozenset[str] | None:
        listing = self._git("ls-files", "-z", "--cached", "--recurse-submodules")
        return None if listing is None else frozenset(self._paths(listing))

    @cached_property
    def _untracked(self) -> frozenset[str]:
        return frozenset(self._paths(self._git("ls-files", "-z", "--others", "--exclude-standard") or b""))

    def _paths(self, listing: bytes) -> list[str]:
        prefix = os.path.join(self._top or "", "")
        return [prefix + name.replace("/", os.sep) for name in os.fsdecode(listing).split("\0") if name]

    def _git(self, *arguments: str, given: bytes = b"") -> bytes | None:
        """None if there is no answer, as for the last commit before the first is made."""
        if self._top is None:
            return None
        import subprocess

        try:
            return subprocess.run(
                ("git", *arguments), cwd=self._top, input=given, capture_output=True, check=True
            ).stdout
        except (OSError, subprocess.CalledProcessError):
            return None
