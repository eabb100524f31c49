"""Tells which undefined values are the width's fault: a lane that is not there, or a mask that is too narrow.

The last lanes of a shift read past the end at every width, and code rightly ignores what they get. So a value counts
only if it reaches a result, and does not at another width. It misses one that data keeps from a result.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sycl_lint.analysis.detectors.uninitialised import UndefinedValue, Uninitialised
from sycl_lint.analysis.detectors.widths import Effect, WrongWidth
from sycl_lint.analysis.executor.events import Undefined


@dataclass(frozen=True, kw_only=True)
class NarrowMask(UndefinedValue):
    variations = ()


def narrow_masks(own: Uninitialised, at_warp: Uninitialised) -> Iterator[NarrowMask]:
    kinds = Undefined.SHIFT, Undefined.LOST_BITS
    anyway = {each.site.origin for each in at_warp.of_kind(*kinds)}
    for each in own.of_kind(*kinds):
        if each.site.origin not in anyway and not (own.reads_upper_lanes and each.poison.kind is Undefined.LOST_BITS):
            yield NarrowMask(site=each.site, participants=each.participants, poison=each.poison, result=each.result)


def missing_lanes(own: Uninitialised, wider: Uninitialised) -> Iterator[WrongWidth]:
    anyway = {(each.site.origin, each.poison.is_everywhere) for each in wider.of_kind(Undefined.MISSING_LANE)}
    anyway |= {(each.site.origin, each.poison.is_everywhere) for each in wider.of_kind(Undefined.LACKING_LANE)}
    places = {origin for origin, _ in anyway}
    for each in own.of_kind(Undefined.MISSING_LANE):
        origin = each.site.origin
        if origin not in places or (each.poison.is_everywhere and (origin, True) not in anyway):
            yield _fault(each, Effect.MISSING_LANE, wider.stage.sub_groups.size)


def lacking_lanes(own: Uninitialised) -> Iterator[WrongWidth]:
    """Those of a partial sub-group, where they spoil even the result of a first lane."""
    anyway = {each.site.origin for each in own.of_kind(Undefined.MISSING_LANE) if each.reaches_first_lane}
    for each in own.of_kind(Undefined.LACKING_LANE):
        if each.site.origin not in anyway and each.reaches_first_lane and not each.poison.suppositions.may_bound:
            yield _fault(each, Effect.LACKING_LANE, own.stage.sub_groups.size)


def _fault(value: UndefinedValue, effect: Effect, width: int) -> WrongWidth:
    return WrongWidth(
        site=value.site,
        participants=value.participants,
        width=width,
        effect=effect,
        number=value.poison.number,
        shuffle=value.poison.name,
        result=value.result,
    )
