"""Whether a target gets to a place: surely not, for all that is known, or depending on tests that are not understood.

A path's condition is a decision diagram over those tests alone, since any other test may go either way. So
`if (unknown) a(); else b();` leaves what follows open, and `if (!unknown) return;` does not.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from sycl_lint.analysis.doubts import NO_DOUBTS, Doubts, properties_of
from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.properties import UNVERIFIED_SHIFT


@dataclass(eq=False, slots=True)
class UnknownTest:
    number: int
    """A later test has a higher one."""
    doubts: Doubts
    origin: Origin
    _decisions: dict[tuple[Condition, Condition], Decision] = field(default_factory=dict)

    def decide(self, when_true: Condition, when_false: Condition) -> Condition:
        """Of conditions over earlier tests. Equal conditions are one object."""
        if when_true is when_false:
            return when_true
        key = (when_true, when_false)
        if key not in self._decisions:
            self._decisions[key] = Decision(self, when_true, when_false)
        return self._decisions[key]


@dataclass(eq=False)
class Decision:
    test: UnknownTest
    when_true: Condition
    when_false: Condition

    @cached_property
    def tests(self) -> frozenset[UnknownTest]:
        return frozenset((self.test, *tests_in(self.when_true), *tests_in(self.when_false)))


Condition: TypeAlias = bool | Decision


@dataclass(frozen=True)
class Open:
    pass


@dataclass(frozen=True)
class Closed:
    pass


class Unknown(NamedTuple):
    properties: int
    """A fault in any other property is reached whatever the tests say. See also `UNVERIFIED_SHIFT`."""
    reason: str
    place: Origin


Route: TypeAlias = Open | Closed | Unknown


def tests_in(condition: Condition) -> frozenset[UnknownTest]:
    return frozenset() if isinstance(condition, bool) else condition.tests


def either(one: Condition, other: Condition) -> Condition:
    if one is other or other is False:
        return one
    return _either(one, other, {})


def _either(one: Condition, other: Condition, known: dict[tuple[Condition, Condition], Condition]) -> Condition:
    if isinstance(one, bool):
        return one or other
    if isinstance(other, bool) or one is other:
        return other or one
    if (one, other) not in known:
        test = max(one.test, other.test, key=lambda each: each.number)
        (a, b), (c, d) = ((s.when_true, s.when_false) if s.test is test else (s, s) for s in (one, other))
        known[one, other] = test.decide(_either(a, c, known), _either(b, d, known))
    return known[one, other]


def deciding_doubts(one: Condition, other: Condition, joined: Condition) -> Doubts:
    """Those of the tests that pick between two paths."""
    if one is other:
        return NO_DOUBTS
    deciding = (tests_in(one) | tests_in(other)) - tests_in(joined)
    return NO_DOUBTS.union(*(test.doubts for test in deciding))


def doubts_in(condition: Condition) -> Doubts:
    """Less those about properties for which some outcome of the other tests lets every device through."""
    if isinstance(condition, bool):
        return NO_DOUBTS
    all_doubts = NO_DOUBTS.union(*(test.doubts for test in condition.tests))
    everything, at_stake = properties_of(all_doubts), 0
    verdicts: dict[frozenset[UnknownTest], bool] = {}
    for bit in (1 << shift for shift in range(everything.bit_length()) if everything >> shift & 1):
        tests = frozenset(test for test in condition.tests if properties_of(test.doubts) & bit)
        if tests not in verdicts:
            verdicts[tests] = tests == condition.tests or restricted_to(condition, tests, {}) is not True
        at_stake |= bit if verdicts[tests] else 0
    return frozenset(
        each._replace(properties=each.properties & at_stake) for each in all_doubts if each.properties & at_stake
    )


def restricted_to(condition: Condition, tests: frozenset[UnknownTest], known: dict[Condition, Condition]) -> Condition:
    """With every other test going whichever way lets the path through."""
    if isinstance(condition, bool):
        return condition
    if condition not in known:
        sides = restricted_to(condition.when_true, tests, known), restricted_to(condition.when_false, tests, known)
        known[condition] = condition.test.decide(*sides) if condition.test in tests else either(*sides)
    return known[condition]


def route_of(condition: Condition) -> Route:
    doubts = doubts_in(condition)
    at_stake = properties_of(doubts)
    if not at_stake:
        return Closed() if condition is False else Open()
    unverified = at_stake & ~properties_of(frozenset(each for each in doubts if not each.is_vague))
    on_the_way = [(test, doubt) for test in tests_in(condition) for doubt in test.doubts if doubt.properties & at_stake]
    to_report = [(test, doubt) for test, doubt in on_the_way if doubt.first_test and doubt.properties & unverified]
    test, doubt = max(to_report or on_the_way, key=lambda each: (each[0].number, each[1].properties, each[1].reason))
    if doubt.first_test and to_report:
        return Unknown(at_stake | unverified << UNVERIFIED_SHIFT, doubt.reason, doubt.first_test)
    return Unknown(at_stake, doubt.reason, test.origin)


def outcomes_needed(condition: Condition) -> list[tuple[UnknownTest, bool]]:
    """Each test, and whether it must hold. Empty if there are several ways through."""
    found = []
    while not isinstance(condition, bool):
        if condition.when_true is not False and condition.when_false is not False:
            return []
        holds = condition.when_false is False
        found.append((condition.test, holds))
        condition = condition.when_true if holds else condition.when_false
    return found
