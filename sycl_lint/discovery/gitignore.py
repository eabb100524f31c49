"""The `.gitignore` files in force in a folder."""

import os
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sycl_lint.config.work_tree import work_tree_of
from sycl_lint.source.documents import is_within

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreRules(NamedTuple):
    layers: tuple[tuple[str, "GitIgnoreSpec"], ...] = ()
    """Each file's patterns with the prefix of the paths that they govern, innermost first."""

    def with_file(self, folder: str, name: str = ".gitignore") -> "IgnoreRules":
        try:
            with open(os.path.join(folder, name), encoding="utf-8-sig", errors="surrogateescape") as file:
                text = file.read()
        except OSError:
            return self
        return IgnoreRules(((os.path.join(folder, ""), _compile(text)), *self.layers))

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        for prefix, patterns in self.layers:
            verdict = patterns.check_file(path[len(prefix) :] + ("/" if is_folder else "")).include
            if verdict is not None:
                return verdict
        return False


def inherited_rules(folder: str, root: str) -> IgnoreRules:
    """The rules from above the folder, as far as the top of its git work tree or, outside git, the project's root."""
    top = work_tree_of(folder) or (root if is_within(folder, root) else folder)
    rules = IgnoreRules().with_file(top, os.path.join(".git", "info", "exclude"))
    current = top
    for step in folder[len(top) :].split(os.sep):
        if step:
            rules = rules.with_file(current)
            current = os.path.join(current, step)
            if rules.ignores(current, is_folder=True):
                rules = IgnoreRules()  # Naming an ignored folder asks for its content.
    return rules


@cache
def _compile(text: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except Exception:  # Git skips a malformed pattern; what pathspec raises depends on its version.
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, text.splitlines()))
