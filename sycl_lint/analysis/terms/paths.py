"""One path through host code: what it has stored, the tests that it has passed, and how two paths join."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from sycl_lint.analysis.limits import MOST_ALTERNATIVES
from sycl_lint.analysis.terms.algebra import TERMS, VALUES, Algebra, Input, Operation, Term, Value
from sycl_lint.analysis.terms.objects import Address, Cell, Either, Held, Key, Parts, Unknown
from sycl_lint.ir.types import BOOL, DIFFERENCE, IntegerType, PointerType, ReferenceType, Type


@dataclass(slots=True)
class Path:
    cells: dict[Cell, Held]
    conditions: tuple[Term, ...] = ()

    def copy(self) -> Path:
        return Path(self.cells.copy(), self.conditions)

    def assuming(self, algebra: Algebra, test: Value) -> Path | None:
        """A copy. None if it contradicts what is known."""
        if not isinstance(test, TERMS):
            return self.copy() if test else None
        if algebra.negation(test) in self.conditions:
            return None
        return Path(self.cells.copy(), self.conditions if test in self.conditions else (*self.conditions, test))


def typed(held: Held, declared: Type) -> Held:
    """Something from out of sight takes its form when it is first used."""
    if type(held) is Unknown:
        if type(declared) is IntegerType:
            return held.as_input(declared)
        if isinstance(declared, PointerType | ReferenceType):
            return Address(held.target, (0,))
    return held


def number(algebra: Algebra, held: Held, declared: Type) -> Value | None:
    if type(held) is Either:
        one, other = (number(algebra, each, declared) for each in (held.if_true, held.if_false))
        return None if one is None or other is None else algebra.pick(held.test, one, other, declared)
    found = typed(held, declared)
    return found if isinstance(found, VALUES) else None


def part(algebra: Algebra, whole: Held, key: Key) -> Held:
    if type(whole) is Parts:
        found = whole.parts.get(key)
        return part(algebra, whole.rest, key) if found is None else found
    if type(whole) is Unknown:
        return whole.part(key, key if type(key) is str else whole.name)
    if type(whole) is Either:
        return either(algebra, whole.test, part(algebra, whole.if_true, key), part(algebra, whole.if_false, key))
    return whole if whole == 0 or key == 0 else Unknown()


def either(algebra: Algebra, test: Value, if_true: Held, if_false: Held) -> Held:
    if not isinstance(test, TERMS) or if_true is if_false or if_true == if_false:
        return if_true if test else if_false
    if isinstance(if_true, VALUES) and isinstance(if_false, VALUES):
        return algebra.pick(test, if_true, if_false, DIFFERENCE)
    if type(if_true) is Parts and type(if_false) is Parts and if_true.rest is if_false.rest:
        keys = {**if_true.parts, **if_false.parts}
        arms = ((key, part(algebra, if_true, key), part(algebra, if_false, key)) for key in keys)
        return Parts({key: either(algebra, test, one, other) for key, one, other in arms}, if_true.rest)
    count = _count(if_true) + _count(if_false)
    return Either(test, if_true, if_false, count) if count <= MOST_ALTERNATIVES else Unknown()


def _count(held: Held) -> int:
    return held.count if type(held) is Either else _count(held.rest) if type(held) is Parts else 1


def load(algebra: Algebra, path: Path, address: Held) -> Held:
    if type(address) is Either:
        return either(
            algebra, address.test, *(load(algebra, path, each) for each in (address.if_true, address.if_false))
        )
    if type(address) is Unknown:
        address = Address(address.target, (0,))
    if type(address) is not Address:
        return Unknown()
    held = path.cells.get(address.cell, address.cell.initial)
    for key in address.path:
        held = part(algebra, held, key)
    return held


def inside(address: Held, key: Key) -> Held:
    if type(address) is Either:
        return Either(address.test, inside(address.if_true, key), inside(address.if_false, key), address.count)
    if type(address) is Unknown:
        return Address(address.target, (0, key))
    return Address(address.cell, (*address.path, key)) if type(address) is Address else Unknown()


def moved(algebra: Algebra, address: Held, distance: Value | None) -> Held:
    """By some bytes."""
    if distance == 0:
        return address
    if type(address) is Either:
        one, other = (moved(algebra, each, distance) for each in (address.if_true, address.if_false))
        return Either(address.test, one, other, address.count)
    if type(address) is Unknown:
        address = Address(address.target, (0,))
    if type(address) is not Address or distance is None:
        return Unknown()
    *outer, last = address.path or ("",)
    if isinstance(last, str):
        return inside(address, distance)
    total = algebra.apply("+", (last, distance), DIFFERENCE)
    return Unknown() if total is None else Address(address.cell, (*outer, total))


def store(algebra: Algebra, path: Path, address: Held, held: Held) -> None:
    """A store through an unknown pointer is taken to change nothing that sizes a launch."""
    if type(address) is Address:
        whole = path.cells.get(address.cell, address.cell.initial)
        path.cells[address.cell] = _updated(algebra, whole, address.path, held)


def _updated(algebra: Algebra, whole: Held, keys: tuple[Key, ...], held: Held) -> Held:
    if not keys:
        return held
    inner = _updated(algebra, part(algebra, whole, keys[0]), keys[1:], held) if keys[1:] else held
    if isinstance(keys[0], TERMS):  # it may be any of the elements
        return Parts({keys[0]: inner}, Unknown())
    if type(whole) is Parts:
        return Parts({**whole.parts, keys[0]: inner}, whole.rest)
    return Parts({keys[0]: inner}, whole)


def give_name(held: Held, name: str) -> None:
    """After the first variable that holds it."""
    while type(held) is Operation and held.operator == "convert":
        held = held.operands[0]
    cell = getattr(held, "cell", None)
    named = held if isinstance(held, Input | Unknown) else cell if isinstance(cell, Cell) else None
    if named and not named.name:
        named.name = name


def join(algebra: Algebra, paths: Iterable[Path | None]) -> Path | None:
    """Uses them up."""
    joined = None
    for path in reversed([each for each in paths if each]):
        joined = path if joined is None else _join(algebra, path, joined)
    return joined


def _join(algebra: Algebra, one: Path, other: Path) -> Path:
    pairs = zip(one.conditions, other.conditions, strict=False)
    shared = next(
        (at for at, (a, b) in enumerate(pairs) if a is not b), min(map(len, (one.conditions, other.conditions)))
    )
    own, others = one.conditions[shared:], other.conditions[shared:]
    if own and others and algebra.negation(own[0]) is others[0]:
        test: Value = own[0]
        passes = algebra.pick(test, algebra.conjunction(own[1:]), algebra.conjunction(others[1:]), BOOL)
    else:
        test = algebra.conjunction(own) if own else algebra.negation(algebra.conjunction(others))
        passes = algebra.pick(test, 1, algebra.conjunction(others), BOOL) if own else 1
    for cell in {**one.cells, **other.cells}:
        first, second = one.cells.get(cell, cell.initial), other.cells.get(cell, cell.initial)
        if first is not second:
            one.cells[cell] = either(algebra, test, first, second)
    one.conditions = (*one.conditions[:shared], *([passes] if isinstance(passes, TERMS) else []))
    return one
