"""Marks a size that is divided by another, as a count of work-groups is."""

from dataclasses import dataclass, replace

from sycl_lint.analysis.host.provenance import Provenance
from sycl_lint.analysis.host.values import Real, Value
from sycl_lint.ir import nodes
from sycl_lint.ir.types import BOOL, FloatType
from sycl_lint.ir.variables import Origin


class RunTimeNumber(Provenance):
    """Stands for one number that only run time knows."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Quotient(Provenance):
    divisor: int | RunTimeNumber | None
    origin: Origin
    is_rounded_up: bool
    """Otherwise it may as well give each work-item as many elements as a work-group has work-items."""
    factor: int = 1
    """It has since been multiplied by this."""

    def joined(self, other: Provenance) -> Provenance | None:
        is_alike = type(other) is Quotient and (other.divisor, other.factor) == (self.divisor, self.factor)
        return (self if self.is_rounded_up else other) if is_alike else None


def is_scaled(found: Provenance | None) -> bool:
    return type(found) is Quotient and found.factor != 1


def quotient_of(binary: nodes.Binary, left: Value, right: Value, result: Value) -> Quotient | None:
    if binary.operator == "*":
        return None if result.options else _scaled(left, right) or _scaled(right, left)
    if binary.operator == "+":
        sides = ((left, right, binary.right), (right, left, binary.left))
        wholes = (whole.provenance for whole, added, node in sides if _is_zero_or_one(added, node))
        plain = (each for each in wholes if type(each) is Quotient and each.factor == 1)
        return next((replace(each, is_rounded_up=True) for each in plain), None)
    is_rounded_up = _is_sum(binary.left) or type(binary.operand_type) is FloatType  # a `ceil` follows
    if result.options and not is_rounded_up:
        return None
    divisor = int(right.data.number) if type(right.data) is Real else right.data
    if type(divisor) is int:
        return Quotient(divisor, binary.origin, is_rounded_up) if divisor > 1 else None
    return Quotient(right.provenance if type(right.provenance) is RunTimeNumber else None, binary.origin, is_rounded_up)


def _scaled(count: Value, factor: Value) -> Quotient | None:
    """Only while it may be too small, since a whole multiple of the divisor is a size again."""
    found = count.provenance
    if type(found) is not Quotient or type(found.divisor) is not int or type(factor.data) is not int or factor.doubts:
        return None
    scaled = found.factor * factor.data
    return replace(found, factor=scaled) if found.is_rounded_up and 1 < scaled < found.divisor else None


def _is_zero_or_one(value: Value, node: nodes.Expression) -> bool:
    return (type(node) is nodes.Convert and node.source is BOOL) or (value.options or {None}) <= {0, 1}


def _is_sum(node: nodes.Expression) -> bool:
    return (
        _is_sum(node.operand) if type(node) is nodes.Convert else type(node) is nodes.Binary and node.operator in "+-"
    )
