"""Queues, commands, and which commands may still be running on a path."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.provenance import Provenance
from sycl_lint.analysis.host.tracking.conditions import NO_ROOTS, Roots, Test
from sycl_lint.analysis.host.tracking.ledgers import read_ledger, write_ledger
from sycl_lint.analysis.host.tracking.places import Access, Allocation
from sycl_lint.ir.types import UNKNOWN_TYPE
from sycl_lint.ir.variables import Origin, Storage, Variable

SURELY, PERHAPS = 0, 1
"""How a command is in flight. Only some paths have one that is `PERHAPS`, and a higher number hides it."""


class _Escapable(Provenance):
    is_escaped = False

    def escape(self) -> None:
        self.is_escaped = True

    @property
    def outlasts_writes(self) -> bool:
        return True


@dataclass(eq=False)
class Queue(_Escapable):
    origin: Origin
    """None for the one that stands for all that come from out of sight."""
    is_out_of_order: bool = False
    is_followed: bool = True
    """Not once it records a graph, or its native queue is known."""
    owner: Variable | None = None
    is_stored: bool = False
    """It stands for all that a member or a static holds, and other handles of them may be anywhere."""

    def may_be(self, other: Queue) -> bool:
        return self is other or self.origin is None or other.origin is None or self.is_stored or other.is_stored


@dataclass(eq=False)
class QueueCommand(_Escapable):
    """Also the provenance of its event."""

    noun: str
    origin: Origin
    holds: frozenset[Allocation] = frozenset()
    """All that it may use."""
    find_accesses: Callable[[], list[Access]] = list
    is_barrier: bool = False
    is_pageable_copy: bool = False
    is_host_task: bool = False

    queue: Queue = field(default_factory=lambda: Queue(None))
    submission: Origin = None
    """The call that submits it."""
    gives_event: bool = False
    after: frozenset[QueueCommand] = frozenset()
    """Those in flight that end before it starts, however indirectly."""
    uses_buffers: bool = False
    roots: Roots = NO_ROOTS
    """Of its operands, and of the loops around it."""
    facts: tuple[Test, ...] = ()
    """They hold wherever it is in flight."""

    is_waited_for: bool = False
    """On some path."""
    skipped_at: Origin = None
    """A test that lets some paths past that wait."""
    is_submitted_surely: bool = False
    """Only that test keeps it from being in flight on all paths."""
    has_seen_free: bool = False
    """Some USM has been freed while it was in flight."""
    is_repeated: bool = False
    is_swept: bool = False
    """Its loop has ended."""
    may_lose_memory: bool = False
    """A wait is reported missing after it, which would come before any later `free` too."""

    @cached_property
    def accesses(self) -> list[Access]:
        """Worked out only when there may be a clash, since a kernel has to be run for it."""
        return self.find_accesses()


@dataclass(frozen=True, slots=True)
class PendingCommands(Provenance):
    """Where paths meet, a wait on any of them counts, until `Paths` shows that it can be missed."""

    commands: dict[QueueCommand, int] = field(default_factory=dict)
    """Oldest first."""
    sides: tuple[dict[QueueCommand, int], ...] = ()
    """If it has just been joined."""

    def joined(self, other: Provenance) -> PendingCommands:
        one, another = self.commands, other.commands if type(other) is PendingCommands else {}
        kept = {}
        for command, level in (one | another).items():
            if command in one and command in another:
                kept[command] = max(level, one[command])
            elif not command.is_waited_for:
                kept[command] = max(level, PERHAPS)
        return PendingCommands(kept, (one, another))

    def widened(self, other: Provenance) -> PendingCommands:
        """The head of a loop gets its commands once, after the first round."""
        return self

    @property
    def outlasts_writes(self) -> bool:
        return True

    def adding(self, command: QueueCommand, level: int, most_kept: int) -> PendingCommands:
        return PendingCommands({**dict([*self.commands.items()][-most_kept:]), command: level})

    def after_waiting(self, commands: Iterable[QueueCommand]) -> PendingCommands:
        done = with_predecessors(commands)
        for command in done:
            command.is_waited_for = True
        return PendingCommands({command: level for command, level in self.commands.items() if command not in done})

    def deeper(self, by: int) -> PendingCommands:
        """Under another test, a command that only some paths have is no evidence: that test may be its opposite."""
        return PendingCommands({each: level and max(level + by, PERHAPS) for each, level in self.commands.items()})

    @property
    def evident(self) -> list[QueueCommand]:
        return [command for command, level in self.commands.items() if level <= PERHAPS]


_PENDING = Variable("the commands in flight", UNKNOWN_TYPE, Storage.DYNAMIC)
_NOTHING_PENDING = PendingCommands()


def pending_in(state: State) -> PendingCommands:
    return read_ledger(state, _PENDING, _NOTHING_PENDING)


def set_pending(state: State, in_flight: PendingCommands) -> None:
    write_ledger(state, _PENDING, in_flight)


def wait_for(state: State, commands: Iterable[QueueCommand]) -> None:
    if done := list(commands):
        set_pending(state, pending_in(state).after_waiting(done))


def with_predecessors(commands: Iterable[QueueCommand]) -> frozenset[QueueCommand]:
    return frozenset(each for command in commands for each in (command, *command.after))
