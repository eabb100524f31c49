"""The tiles that a call of the matrix extension names."""

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import FloatType, IntegerType, RecordType, TemplateArgument, Type, without_reference
from sycl_lint.targets.matrices import Tile

_USES = ("a", "b", "c")
_CLASSES = {"half": "f16", "bfloat16": "bf16", "tf32": "tf32"}


def tiles_of(callee: Function) -> list[Tile]:
    """The one that it makes, or those that it is given."""
    if not callee.is_sycl or not callee.name.startswith("joint_matrix"):
        return []
    types = [callee.record] if callee.is_constructor else [without_reference(each.type) for each in callee.parameters]
    return [tile for tile in map(_tile, types) if tile]


def is_product(callee: Function) -> bool:
    return callee.name == "joint_matrix_mad"


def _tile(declared: Type | None) -> Tile | None:
    if not isinstance(declared, RecordType) or declared.sycl_name != "joint_matrix":
        return None
    _, element, use, rows, columns, *_ = declared.arguments
    if isinstance(use, int) and isinstance(rows, int) and isinstance(columns, int) and _element_name(element):
        return Tile(_USES[use], _element_name(element), rows, columns)
    return None


def _element_name(element: TemplateArgument) -> str:
    if isinstance(element, IntegerType):
        return f"{'s' if element.is_signed else 'u'}{element.bits}"
    if isinstance(element, FloatType):
        return f"f{8 * element.bytes}"
    return _CLASSES.get(element.sycl_name, "") if isinstance(element, RecordType) else ""
