"""Resolves a function's name in a braced list, such as a dispatch table.

libclang shows only the list as written, in which `run<64>` is still a set of overloads.
"""

import re

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.ir.functions import Function

_PRINTED_NUMBER = re.compile(r"(?<![\w.])-?\d+|\btrue\b|\bfalse\b")


def candidates(declarations: Declarations, reference: Cursor, overloads: Cursor) -> list[Function]:
    """More than one where the numbers among the template arguments do not tell them apart."""
    named = [libclang.overload(overloads, index) for index in range(libclang.overload_count(overloads))]
    found = [cursor for cursor in named if cursor.kind in kinds.FUNCTIONS]
    for template in (cursor for cursor in named if cursor.kind == kinds.FUNCTION_TEMPLATE):
        found += declarations.instantiations.get(libclang.canonical(template).declaration, ())
    written = [libclang.integer_value(argument) for argument in trees.operands(reference)]
    fitting = [cursor for cursor in found if _numbers_in_name(cursor)[: len(written)] == written]
    return [declarations.function(cursor) for cursor in fitting or found]


def _numbers_in_name(instantiation: Cursor) -> list[int]:
    arguments = libclang.signature(instantiation).partition(libclang.spelling(instantiation) + "<")[2]
    return [int({"true": "1", "false": "0"}.get(word, word)) for word in _PRINTED_NUMBER.findall(arguments)]
