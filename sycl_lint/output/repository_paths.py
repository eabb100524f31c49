"""Paths as GitHub wants them: from the top of the repository, wherever the job has changed to."""

import os

from sycl_lint.config.work_tree import work_tree_of
from sycl_lint.source.documents import is_within, relative_path


def repository_path(path: str) -> str:
    return relative_path(path, _repository_top())


def _repository_top() -> str:
    """The work tree comes first, since a job may check out into a subfolder of its workspace."""
    here = os.getcwd()
    if top := work_tree_of(here):
        return top
    # In a container that lacks git, the checkout is a plain copy.
    workspace = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or here)
    return workspace if is_within(here, workspace) else here
