"""What a value stands for in an idiom."""

from dataclasses import dataclass
from typing import TypeAlias

from sycl_lint.ir.variables import Origin


@dataclass(frozen=True, slots=True)
class Lane:
    """The id within the sub-group, as the sub-group gives it."""

    is_shifted: bool = False
    """Something that the whole sub-group shares was added."""


@dataclass(frozen=True, slots=True)
class SubGroupId:
    times: int = 1
    origin: Origin = None


@dataclass(frozen=True, slots=True)
class AssumedLane:
    """`id % size`."""

    size: int
    origin: Origin


@dataclass(frozen=True, slots=True)
class AssumedWarp:
    """`id / size`."""

    size: int
    origin: Origin


@dataclass(frozen=True, slots=True)
class LaneInPart:
    """`lane % size`, of a sub-group that the code cuts into parts."""


@dataclass(frozen=True, slots=True)
class Partner:
    """A lane that lies up to `distance` away from this one."""

    distance: int


@dataclass(frozen=True, slots=True)
class LeaderTest:
    lane: Lane | AssumedLane
    holds_for_leader: bool


@dataclass(frozen=True, slots=True)
class LowLaneTest:
    """Such as `lane < 32`."""

    holds_for_low_lanes: bool


@dataclass(frozen=True, slots=True)
class LaneBits:
    """A 64-bit mask with one bit per lane."""


@dataclass(frozen=True, slots=True)
class WarpSlot:
    """The address of an element that an assumed warp picks."""

    warp: AssumedWarp


Idiom: TypeAlias = (Lane | SubGroupId | AssumedLane | AssumedWarp | LaneInPart | Partner) | (
    LeaderTest | LowLaneTest | LaneBits | WarpSlot
)
LANE, LANE_BITS = Lane(), LaneBits()


def either(one: Idiom | None, other: Idiom | None) -> Idiom | None:
    """A mask or a partner stays one beside its fallback, as in `yes ? bit : 0`."""
    if one == other:
        return one
    if partners := [each.distance for each in (one, other) if isinstance(each, Partner)]:
        return Partner(max(partners))
    return LANE_BITS if LANE_BITS in (one, other) else None
