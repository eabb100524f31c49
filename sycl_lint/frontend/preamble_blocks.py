"""Finds the project's declarations in a preamble, though Clang lists none that are precompiled.

A part that has some is enclosed in `extern "C++" { }`, which is the default linkage and no scope. The block declares
a class, and the text on top declares it again. That leads back to the block, whose children Clang does list.
"""

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor

BLOCK_END = b"\n\n}"


def block_start(number: int) -> bytes:
    return b'extern "C++" { %b' % _marker(number)


def block_markers(count: int) -> bytes:
    """They must be the first declarations on top of the preamble."""
    return b"".join(map(_marker, range(count)))


def _marker(number: int) -> bytes:
    return b"struct _SL_block_%d;\n" % number


def declarations_in_blocks(listed: list[Cursor], count: int) -> list[Cursor]:
    """`listed` is what Clang lists of the text on top."""
    markers = [cursor for cursor in listed if cursor.kind == kinds.STRUCT_DECL][:count]
    blocks = (libclang.semantic_parent(libclang.canonical(marker)) for marker in markers)
    return [cursor for block in blocks for cursor in trees.direct_children(block)]
