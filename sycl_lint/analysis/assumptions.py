"""Finds the constants that tie a kernel to one width, by changing them and running it again.

A constant is suspect if it equals the width that was meant, that less one, its half, its logarithm, or the number of
such sub-groups in the work-group. It holds the assumption if the kernel works once it is changed to fit the real width.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, islice
from typing import NamedTuple

from sycl_lint.analysis.terms.algebra import Value, operations_in
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import IntegerType
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.walk import walk

Substitutes = Mapping[nodes.Constant, int]


class Assumption(NamedTuple):
    origin: Origin
    value: int
    right_value: int
    """At the width of the run."""
    is_on_host: bool = False


def _fittings(meant: int, width: int, work_group: int) -> list[tuple[int, int]]:
    """What a constant is at the width that was meant and at the real one, the likeliest first."""
    forms = ((lanes, work_group // lanes, lanes - 1, lanes // 2, lanes.bit_length() - 1) for lanes in (meant, width))
    return [(old, max(new, 1)) for old, new in zip(*forms, strict=True) if old > 1]


def suspects(functions: list[Function], meant: int, width: int, work_group: int) -> list[Substitutes]:
    """For each way to stand for the width, the constants that may, with what they would be."""
    found = [
        node
        for function in functions
        if function.summary.has_body
        for node in walk(function.body)
        if type(node) is nodes.Constant and isinstance(node.type, IntegerType)
    ]
    kinds = ({each: new for each in found if each.value == old} for old, new in _fittings(meant, width, work_group))
    return [each for each in kinds if each]


def in_kernel(kinds: list[Substitutes], cures: Callable[[Substitutes], bool], most_runs: int) -> list[Assumption]:
    """The fewest that cure it, or none."""
    cure = next(filter(cures, islice(_trials(kinds, most_runs), most_runs)), {})
    for constant in [*cure] if 2 < len(cure) <= most_runs else ():
        fewer = {each: new for each, new in cure.items() if each is not constant}
        cure = fewer if fewer and cures(fewer) else cure
    return [Assumption(each.origin, int(each.value), new) for each, new in cure.items()]


def _trials(kinds: list[Substitutes], most_runs: int) -> Iterator[Substitutes]:
    singles = [{each: new} for kind in kinds for each, new in kind.items()]
    yield from singles[: most_runs // 2]
    yield from (kind for kind in kinds if len(kind) > 1)
    if len(kinds) > 2 or len(singles) > 2:
        yield {each: new for kind in reversed(kinds) for each, new in kind.items()}
    yield from ({**one, **other} for one, other in combinations(singles, 2) if one.keys() != other.keys())


def on_host(ranges: list[Value], meant: int, width: int, work_group: int) -> list[Assumption]:
    """A factor or a divisor in the ranges of the launch. It is not tried out."""
    for old, new in _fittings(meant, width, work_group)[:2]:
        for operation in operations_in(ranges):
            if operation.operator in ("*", "/") and operation.origin and old in operation.operands:
                return [Assumption(operation.origin, old, new, is_on_host=True)]
    return []
