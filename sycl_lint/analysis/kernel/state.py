"""The private memory of the work-items on one path.

Shared memory is not tracked: a load from it varies as its address does.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from sycl_lint.analysis.kernel.values import (
    UNKNOWN,
    Key,
    Parts,
    Place,
    Pointer,
    Snapshot,
    Value,
    join,
    mixture,
    part_of,
    with_part,
)
from sycl_lint.ir.variables import Variable


@dataclass(slots=True)
class State:
    values: dict[Variable, Value]
    narrowed: dict[Variable, frozenset[int]] = field(default_factory=dict)
    """What tests have shown. Kept apart, or a uniform value that only some work-items test would seem to vary."""
    is_guarded: bool = False
    """A test of the sub-group size lies on the way here."""
    is_alive: bool = True

    def copy(self) -> State:
        return State(self.values.copy(), self.narrowed.copy(), self.is_guarded, self.is_alive)

    def leave(self) -> State:
        """Ends this path, and gives it back to go on elsewhere."""
        leaving = State(self.values, self.narrowed, self.is_guarded, self.is_alive)
        self.values, self.narrowed, self.is_alive = {}, {}, False
        return leaving

    def become(self, paths: Iterable[State], test: Value = UNKNOWN) -> None:
        """Where paths meet. A variable that one of them lacks has gone out of scope."""
        alive = [path for path in paths if path.is_alive]
        if not alive:
            self.leave()
            return
        values, narrowed = alive[0].values, alive[0].narrowed
        for path in alive[1:]:
            others = path.values
            values = {
                variable: value if value is other else join(value, other, test)
                for variable, value in values.items()
                if (other := others.get(variable)) is not None
            }
            narrowed = {each: narrowed[each] | path.narrowed[each] for each in narrowed if each in path.narrowed}
        self.values, self.narrowed = values, narrowed
        self.is_guarded, self.is_alive = all(path.is_guarded for path in alive), True

    def read(self, variable: Variable) -> Value:
        value = self.values.get(variable, UNKNOWN)
        return value.shaped(self.narrowed[variable]) if variable in self.narrowed else value

    def write(self, variable: Variable, value: Value) -> None:
        self.values[variable] = value
        self.narrowed.pop(variable, None)

    def load(self, address: Value) -> Value:
        shape = address.shape
        if isinstance(shape, Snapshot):
            return shape.target.varying(address.varies)
        if not isinstance(shape, Pointer):
            return Value(varies=address.varies) if address.varies else UNKNOWN
        loaded = None
        for place in shape.places:
            value = self.read(place.root)
            for key in place.path:
                value = part_of(value, key)
            value = value if place.is_exact else mixture((value,))
            loaded = value if loaded is None else join(loaded, value)
        return (loaded or UNKNOWN).varying(address.varies)

    def store(self, address: Value, value: Value) -> None:
        if isinstance(address.shape, Pointer):
            places = address.shape.places
            for place in places:
                old = self.values.get(place.root, UNKNOWN)
                new = _stored(old, place.path, value, place.is_exact)
                self.write(place.root, new if len(places) == 1 else join(old, new, address))
                if not place.is_exact and address.varies:
                    new = _stored(self.values[place.root], place.path, Value(varies=address.varies), False)
                    self.write(place.root, new)

    def forget(self, address: Value, cause: Value) -> None:
        """Code that is not followed may have stored there something that it computed from the cause."""
        if isinstance(address.shape, Pointer) and not all(each.root.is_const for each in address.shape.places):
            self.store(within(address), cause)

    def reachable(self, values: Iterable[Value]) -> dict[Variable, Value]:
        """The variables that a function can get to from these values."""
        found: dict[Variable, Value] = {}
        pending = list(values)
        for value in pending:
            shape = value.shape
            if isinstance(shape, Pointer):
                for root in {place.root for place in shape.places} - found.keys():
                    found[root] = self.values.get(root, UNKNOWN)
                    pending.append(found[root])
            elif isinstance(shape, Snapshot):
                pending.append(shape.target)
            elif isinstance(shape, Parts):
                pending += (part for _, part in shape.listed)
        return found


def _stored(whole: Value, path: tuple[Key, ...], value: Value, is_exact: bool) -> Value:
    if path:
        return with_part(whole, path[0], _stored(part_of(whole, path[0]), path[1:], value, is_exact))
    return value if is_exact else mixture((whole, value))


def part_address(address: Value, key: Key) -> Value:
    shape = address.shape
    if isinstance(shape, Snapshot):
        return address.shaped(Snapshot(part_of(shape.target, key)))
    if isinstance(shape, Pointer):
        places = (Place(each.root, (*each.path, key)) if each.is_exact else each for each in shape.places)
        return address.shaped(Pointer(frozenset(places)))
    return address


def moved(address: Value, count: int | None) -> Value:
    """Some elements on, or anywhere in its array."""
    shape = address.shape
    if count == 0:
        return address
    if isinstance(shape, Pointer):
        return address.shaped(Pointer(frozenset(_moved(place, count) for place in shape.places)))
    return mixture((address,))


def within(address: Value) -> Value:
    """Anywhere in the object that it points to."""
    if isinstance(address.shape, Pointer):
        return address.shaped(Pointer(frozenset(place._replace(is_exact=False) for place in address.shape.places)))
    return address


def _moved(place: Place, count: int | None) -> Place:
    if place.is_exact and place.path and isinstance(index := place.path[-1], int):
        array = place.path[:-1]
        return Place(place.root, array, False) if count is None else Place(place.root, (*array, index + count))
    return place._replace(is_exact=False)
