"""The headers that Clang did not find."""

import re

MISSING_HEADER = re.compile(r"'(.+)' file not found")
"""Clang's error."""


def library_of(header: str) -> str:
    """The first folder of its name, or else the name: one -I finds all the headers that share it."""
    return header.lstrip("./").partition("/")[0]
