"""The form of a module's text, which the encoder writes and the decoder reads."""

import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple, TypeAlias

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import LaunchSite, Link, Summary
from sycl_lint.modules.questions import Module

Encoded: TypeAlias = Any
"""A number, a text or None stands for itself. Anything else is a list that starts with a tag."""


class Part(NamedTuple):
    """What one pass over the file has. Records and places are JSON of their own, since a unit reads few of them."""

    targets: list[str]
    is_host: bool
    records: dict[str, str]
    """Functions, variables and classes, by names that outlast an edit elsewhere in the file."""
    places: dict[str, str]
    """For each record and origin, its span and those of its macros. A span starts with an index into `files`."""
    files: list[str]
    entries: dict[str, list[str]]
    """By the key of a question, the functions that answer it."""
    digests: dict[str, str]


as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def module_of(parts: Sequence[Part], files: tuple[str, ...]) -> Module:
    keys = dict.fromkeys(key for part in parts for key in part.digests)
    digests = ((key, " ".join(part.digests[key] for part in parts if key in part.digests)) for key in keys)
    return Module(files, tuple(digests), as_json(parts))


_NODES = (each for each in vars(nodes).values() if is_dataclass(each) and each.__module__ == nodes.__name__)
BY_FIELDS: dict[type, tuple[str, ...]] = {
    kind: tuple(field.name for field in fields(kind))
    for kind in (*_NODES, Summary, LaunchSite, Link)
    if isinstance(kind, type)
}
"""The classes that are written as their name and their fields."""
WITH_IDENTITY = (LaunchSite, Link)
"""A function's summary and its body share each of these."""
FUNCTION_FLAGS = (
    *("name", "owner", "namespace", "inner_namespace", "is_constructor", "is_const", "is_static"),
    *("is_virtual", "is_defaulted", "is_declared_noreturn"),
)
VARIABLE_FIELDS = (
    *("name", "type", "storage", "origin", "is_const", "is_volatile", "is_overlaid"),
    *("bits", "offset", "local_memory_bytes", "initializer"),
)
