"""Which USM a path has freed, and whether that counts against a later use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.provenance import Provenance
from sycl_lint.analysis.host.state import Escaped
from sycl_lint.analysis.host.tracking.conditions import Roots, Subject, Test, comparisons_in, may_exclude, roots_of
from sycl_lint.analysis.host.tracking.ledgers import read_ledger, write_ledger
from sycl_lint.analysis.host.tracking.paths import facts_at
from sycl_lint.analysis.host.tracking.places import Allocation, Elements, MemoryPlace
from sycl_lint.analysis.host.values import Record, Sequence, Value, parts
from sycl_lint.ir.types import UNKNOWN_TYPE, IntegerType
from sycl_lint.ir.variables import Origin, Storage, Variable


@dataclass(eq=False)
class Release:
    """One free of one allocation."""

    allocation: Allocation
    origin: Origin
    facts: tuple[Test, ...]
    """The tests on the way to it."""
    null_test: Test | None = None
    """That the freed pointer is not null."""
    owner: Origin = None
    """The smart pointer or container whose end makes it."""
    needs_all_paths: bool = False
    """Where only some paths have it, the program may know which: they leave a record of it, or may not go on."""


@dataclass(frozen=True, slots=True)
class Freed(Provenance):
    surely: dict[Allocation, Release] = field(default_factory=dict)
    perhaps: dict[Allocation, Release] = field(default_factory=dict)
    """On some paths."""

    def joined(self, other: Provenance) -> Freed:
        other = other if type(other) is Freed else _NOTHING_FREED
        surely = {each: release for each, release in self.surely.items() if each in other.surely}
        rest = (self.perhaps | other.perhaps | self.surely | other.surely).items()
        return Freed(surely, {each: one for each, one in rest if each not in surely and not one.needs_all_paths})

    def widened(self, other: Provenance) -> Freed:
        """The head of a loop gets its releases once, after the first round."""
        return self

    @property
    def outlasts_writes(self) -> bool:
        return True

    @property
    def releases(self) -> dict[Allocation, Release]:
        return self.perhaps | self.surely


_FREED = Variable("the memory that is freed", UNKNOWN_TYPE, Storage.DYNAMIC)
_NOTHING_FREED = Freed()


def freed_in(state: State) -> Freed:
    return read_ledger(state, _FREED, _NOTHING_FREED)


def set_freed(state: State, freed: Freed) -> None:
    write_ledger(state, _FREED, freed)


def add_release(state: State, release: Release) -> None:
    freed = freed_in(state)
    set_freed(state, Freed({release.allocation: release} | freed.surely, freed.perhaps))


def release_before(state: State, allocation: Allocation, deciders: Roots) -> Release | None:
    """`deciders` are what the use's own size and rounds depend on."""
    freed = freed_in(state)
    release, here = freed.releases.get(allocation), facts_at(state)
    if release is None or not allocation.has_known_lifetime:
        return None
    since = comparisons_in(each for each in here if each not in release.facts)
    if any(_may_tell_of_free(each.subject) for each in since):
        return None
    if allocation in freed.surely:
        return release
    own = [each for each in release.facts if each not in here]
    tests = [each for each in own if each != release.null_test]
    is_up_to_inputs = all(each.subject.is_input for each in comparisons_in(tests))
    is_independent = deciders.isdisjoint(roots_of(tests)) and not any(may_exclude(each, here) for each in own)
    is_explained = own or (here and release.facts == here)
    return release if is_explained and is_up_to_inputs and is_independent else None


def _may_tell_of_free(tested: Subject) -> bool:
    """It asks whether two pointers are one, or reads a number that the program has stored in a member or a global."""
    numbers = (each for each in tested.roots if isinstance(each, Variable) and type(each.type) is IntegerType)
    is_record = not tested.is_input and any(each.storage in (Storage.MEMBER, Storage.STATIC) for each in numbers)
    return tested.compares_pointers or is_record


def allocations_of(value: Value) -> Iterator[Allocation]:
    return (part.provenance.allocation for part in parts(value) if isinstance(part.provenance, MemoryPlace | Elements))


def lose_track(allocations: Iterable[Allocation]) -> None:
    """Pointers to them may have been cleared or replaced unseen."""
    for allocation in allocations:
        allocation.is_lost = True


def note_replaced(state: State, old: Value) -> None:
    """A pointer is overwritten."""
    if type(old.provenance) is MemoryPlace and (release := freed_in(state).releases.get(old.provenance.allocation)):
        release.needs_all_paths = True


def note_opaque_code(state: State) -> None:
    """It may end the program, or store new memory in any pointer that it can get at."""
    for release in freed_in(state).surely.values():
        release.needs_all_paths = True
    note_unplaced_store(state)


def note_unplaced_store(state: State) -> None:
    """It may replace any pointer that has escaped, or that is inside another allocation."""
    if not (releases := [each for each in freed_in(state).releases if not each.is_lost]):
        return
    exposed = {each for held in _cells(state).values() if type(held) is Escaped for each in allocations_of(held.value)}
    lose_track(each for each in releases if each in exposed or each.is_stored_in_memory)


def carry_over(head: State, tail: State) -> bool:
    """What a loop's first round has freed is gone in the second, if a variable or a member leads to it in both."""
    before, after = freed_in(head), freed_in(tail)
    new = {each: release for each, release in after.surely.items() if each not in before.surely}
    if not new:
        return False
    kept = _holders(head).items() & _holders(tail).items()
    carried = {allocation: new[allocation] for _, allocation in kept if allocation in new}
    if carried:
        set_freed(head, Freed(before.surely | carried, before.perhaps))
    return bool(carried)


def _holders(state: State) -> dict[tuple[Variable, ...], Allocation]:
    """By the variable and its fields. What is in a container is left out, since one element stands for many."""
    pending: list[tuple[tuple[Variable, ...], Value]]
    pending = [((cell,), held.value if isinstance(held, Escaped) else held) for cell, held in _cells(state).items()]
    found, contained = {}, set[Allocation]()
    for path, value in pending:
        if type(value.data) is Record:
            pending += (((*path, member), held) for member, held in value.data.fields.items())
        elif type(value.data) is Sequence:
            contained.update(allocations_of(value))
        elif type(value.provenance) is MemoryPlace:
            found[path] = value.provenance.allocation
    return {path: allocation for path, allocation in found.items() if allocation not in contained}


def _cells(state: State | None) -> dict[Variable, Value | Escaped]:
    """With those of the callers."""
    return _cells(state.frame.caller) | state.cells if state else {}
