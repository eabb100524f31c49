"""What a run that follows memory finds. The rules read nothing else."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sycl_lint.analysis.host.routes import Condition
from sycl_lint.analysis.host.state import Activation
from sycl_lint.analysis.host.tracking.lifetimes import Release
from sycl_lint.analysis.host.tracking.pending_commands import QueueCommand
from sycl_lint.analysis.host.tracking.places import Access
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.ir.variables import Origin


class Moment(NamedTuple):
    """A place in the host's code, as some path gets to it."""

    activation: Activation
    condition: Condition


class ForeignAccess(NamedTuple):
    """The host or a kernel follows a pointer to the other's memory."""

    moment: Moment
    access: Access
    launch: LaunchSite | None = None


class Hazard(NamedTuple):
    moment: Moment
    command: QueueCommand
    pending: Access
    """The command's."""
    access: Access
    later: QueueCommand | None = None
    """The one that makes `access`, unless the host does."""
    ends_scope: bool = False
    skipped_at: Origin = None
    """A test that has let this path past a wait for the command."""
    is_usm_free: bool = False
    is_on_device: bool = True
    """No host task is among the commands that it needs to have ended."""
    is_after_free: bool = False
    """They were all in flight when some USM was freed."""
    is_before_pageable_copy: bool = False
    """It is such a copy, or has ended when one has."""
    is_alone: bool = False
    """A wait for it is all that this access needs."""
    is_latest: bool = False


class StaleUse(NamedTuple):
    """Of memory that is freed. It may be a second free."""

    moment: Moment
    access: Access
    release: Release
    user: str = "host"
    """Or the noun of a command."""
    launch: LaunchSite | None = None


class LocalPointer(NamedTuple):
    """The host takes a pointer from a local accessor."""

    moment: Moment
    origin: Origin
    accessor: Origin
    is_asked_for: bool
    """By `get_pointer` or `get_multi_ptr`. Otherwise it is an element's address, which a kernel then follows."""


@dataclass
class Faults:
    host_pointers: list[ForeignAccess] = field(default_factory=list)
    device_pointers: list[ForeignAccess] = field(default_factory=list)
    hazards: list[Hazard] = field(default_factory=list)
    stale_uses: list[StaleUse] = field(default_factory=list)
    invalid_frees: list[ForeignAccess] = field(default_factory=list)
    """`sycl::free` is given a pointer that no USM allocator has returned."""
    local_pointers: list[LocalPointer] = field(default_factory=list)
    host_atomics: list[ForeignAccess] = field(default_factory=list)
    """A kernel has an atomic on host USM."""

    @property
    def count(self) -> int:
        return sum(map(len, vars(self).values()))
