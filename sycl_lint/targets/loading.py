"""Reads `rules/tables/*.toml`. A commit with no SYCL passes through here, so it imports little."""

import os
import tomllib
from functools import cache
from importlib import import_module
from typing import Any

Table = dict[str, Any]

TABLES_FOLDER = os.path.join(import_module("sycl_lint.rules").__path__[0], "tables")


@cache
def load_table(name: str) -> Table:
    with open(os.path.join(TABLES_FOLDER, f"{name}.toml"), "rb") as file:
        return tomllib.load(file)


def split_macro(definition: str) -> tuple[str, str]:
    """`NAME` or `NAME=VALUE`, as after `-D`."""
    name, has_value, value = definition.partition("=")
    return name, value if has_value else "1"
