"""Finds updates that are lost at an address which data picks.

Such an address is mostly meant to be each work-item's own, so it takes evidence that two must meet, whatever the data:
they work the address out from the same data, or there are more of them than elements that they can pick.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from sycl_lint.analysis.executor.events import Access, Action, Stage
from sycl_lint.analysis.executor.flow import Array
from sycl_lint.analysis.executor.numbers import CHOICE_OF_GROUPS, Choices, Hint, spread_over
from sycl_lint.analysis.limits import FRIENDLIEST_INPUT

_LEAST_TOKEN = 1 << 40
"""A smaller one has been masked or clamped, and may equal another by chance."""


class Collision(NamedTuple):
    read: Access
    store: Access
    work_items: tuple[int, int]
    reason: str
    """As a clause."""
    inputs: int
    """Those that the evidence depends on."""


def collisions(stage: Stage, accesses: list[Access]) -> Iterator[Collision]:
    """Among the accesses to one allocation, the first for each place."""
    seen = set()
    for read, store in pairwise(accesses):
        is_update = read.action is Action.READ and store.action is Action.STORE and not read.atomic
        if not is_update or len(store.work_items) or store.site.origin in seen:
            continue
        users = store.active.indices
        tokens, read_tokens = (spread_over(each.offset.bits, len(store.active.mask))[users] for each in (store, read))
        if len(users) > 1 and np.array_equal(tokens, read_tokens):
            seen.add(store.site.origin)
            if found := _same_address(stage, read, store, tokens) or _too_few_elements(stage, read, store):
                yield found


def _same_address(stage: Stage, read: Access, store: Access, tokens: Array) -> Collision | None:
    """Most must share theirs, which a clamp to a bound among the data does not bring about."""
    order = np.argsort(tokens, kind="stable")
    ordered, users = tokens[order], store.active.indices[order]
    is_repeat = (ordered[1:] == ordered[:-1]) & (np.abs(ordered[1:]) > _LEAST_TOKEN)
    if not (np.append(is_repeat, False) | np.append(False, is_repeat)).all():
        return None
    last = int(np.flatnonzero(ordered == ordered[0])[-1])
    return Collision(
        read, store, (int(users[last]), int(users[0])), "both pick it by the same data", store.offset.inputs
    )


def _too_few_elements(stage: Stage, read: Access, store: Access) -> Collision | None:
    allocation, hint, users = store.allocation, store.offset.hint, store.active.indices
    bounds = [(hint.most, store.offset.inputs & ~CHOICE_OF_GROUPS)] if type(hint) is Choices else []
    if allocation.bytes is not None and hint is not Hint.BY_ID:
        bounds.append((allocation.bytes // max(store.size, allocation.element.bytes or 0), allocation.inputs))
    if not bounds:
        return None
    (elements, inputs), count = min(bounds), _users_in_launch(stage, store)
    if stage.grid_inputs and not inputs and 2 * len(users) > len(store.active.mask):
        count = max(count, FRIENDLIEST_INPUT)  # the launch was only made smaller to be run
    reason = f"the data has only {elements} to pick from"
    return Collision(read, store, (int(users[-1]), int(users[0])), reason, inputs) if count > elements else None


def _users_in_launch(stage: Stage, access: Access) -> int:
    """The work-groups that are not run lie between those that are, and are taken to have as many as the emptiest."""
    geometry = stage.geometry
    fewest = int(np.add.reduceat(access.active.mask, stage.work_groups.starts, dtype=np.int64).min())
    return access.active.count + fewest * (prod(geometry.group_range) - len(geometry.groups))
