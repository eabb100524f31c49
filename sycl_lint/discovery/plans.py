"""The output of discovery."""

from typing import NamedTuple

from sycl_lint.config.units import Unit


class Failure(NamedTuple):
    """A file that could not be read or analysed at all."""

    path: str
    message: str
    """The cause, without the path."""


class Plan(NamedTuple):
    """Paths are absolute, and everything is sorted by path."""

    units: tuple[Unit, ...]
    checked_files: tuple[str, ...]
    """The files asked for, with or without SYCL, and the includers that stand in for a header."""
    failures: tuple[Failure, ...]
    files_without_target: tuple[str, ...]
    """Files that may hold SYCL but are built for no target."""
