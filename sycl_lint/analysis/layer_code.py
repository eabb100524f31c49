"""What a layer is: code that has a callable among its template arguments, or those of a class or function around it."""

import re

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import TemplateArgument
from sycl_lint.source.declarators import list_at

_SCOPE = r"(?:\(anonymous namespace\)|\w+(?:<(?:[^<>]|<[^<>]*>)*>)?)::"
_NAME = re.compile(rf"(?:{_SCOPE})*(\w+)")
_ADDRESS = re.compile(rf"&(?={_NAME.pattern})")


def is_layer_code(index: CallIndex, function: Function) -> bool:
    return bool(function.generic_over or functions_handed_to(index, function))


def is_handed(index: CallIndex, function: Function, carried: Function) -> bool:
    """It is layer code for this callable."""
    if carried.is_call_operator:
        return function.is_generic_over(carried)
    return carried.name in functions_handed_to(index, function) or function.is_generic_over(carried)


def functions_handed_to(index: CallIndex, function: Function) -> set[str]:
    """Their names. libclang gives a template argument that is a function only as text."""
    seen = {function}
    while function.is_lambda and (makers := [each for each in index.mentioners.get(function, ()) if each not in seen]):
        seen.add(function := makers[0])
    names = _functions_among(function.printed_arguments, function.template_arguments)
    if (record := function.record) and record.arguments:
        names |= _functions_among(record.spelling.partition(f"{record.name}<")[2], record.arguments)
    return names


def _functions_among(printed: str, arguments: list[TemplateArgument]) -> set[str]:
    """A pointer is printed with its `&`, at any depth. A reference is a bare name that is no type."""
    items = list_at(f"<{printed}>".encode(), 0)[0]
    bare = (_NAME.match(item.decode().strip()) for item, known in zip(items, arguments, strict=False) if known is None)
    return {*_ADDRESS.findall(printed), *(found[1] for found in bare if found)}
