"""What `Finding.kernel` holds: a name that lasts, the places that tell namesakes apart in one run, and its code."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.source.endings import is_source

LAUNCHED_AS = " via "
"""Stands between the user's callable and the wrapper that is launched for it."""


class KernelLabel(NamedTuple):
    name: str = ""
    places: tuple[Span, ...] = ()
    """Of the lambdas and classes in the name, the user's callable first. They are never recorded."""

    @property
    def source_file(self) -> str | None:
        """The one that it is private to: every program has a `main`, and any file may have a static `run`."""
        return next((place.path for place in self.places if is_source(place.path)), None)

    def encoded(self, code: Iterable[Span] = ()) -> str:
        """With the extents of the kernel's functions."""
        return json.dumps((*self, tuple(code)))


@lru_cache(maxsize=4096)
def decode_label(kernel: str) -> KernelLabel:
    name, places, _ = json.loads(kernel) if kernel else ("", (), ())
    return KernelLabel(name, tuple(map(Span._make, places)))


@lru_cache(maxsize=4096)
def decode_code(kernel: str) -> tuple[Span, ...]:
    """The extents of the kernel and of the user's functions that it calls."""
    return tuple(map(Span._make, json.loads(kernel)[2])) if kernel else ()


def templates_in(name: str) -> list[str]:
    """The names of the callable and its wrapper as they are written, before any instantiation."""
    emptied = 1
    while emptied:
        name, emptied = re.subn(r"<[^<>]*>", "\0", name)
    return name.replace("\0", "<>").split(LAUNCHED_AS)
