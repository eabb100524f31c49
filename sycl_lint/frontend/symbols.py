"""The names by which files agree on a function, a variable or a class."""

import re

from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.libclang import Cursor

EXTERNAL_LINKAGE = 4
_OF_ONE_FILE = re.compile(r"\Ac:[^@]|\w@\d+@|@aN@")
"""Clang puts the file into the name of what is static, local, or in an unnamed namespace."""


def symbol_of(declaration: Cursor) -> str | None:
    """None for what each file has its own of."""
    name = libclang.text(libclang.usr(declaration))
    if name and not _OF_ONE_FILE.search(name):
        return name
    if declaration.kind != kinds.VAR_DECL or libclang.has_global_storage(declaration) != 1:
        return None
    holder = libclang.semantic_parent(declaration)  # All files share the statics of an inline function.
    outer = symbol_of(holder) if holder.kind in kinds.FUNCTIONS else None
    return outer and f"{outer}@{libclang.spelling(declaration)}"
