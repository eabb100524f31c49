"""Why the outcome of a test may depend on the device in a way that is not understood."""

from typing import NamedTuple

from sycl_lint.ir.variables import Origin
from sycl_lint.semantics.properties import ANY


class Doubt(NamedTuple):
    properties: int
    """Bits of `semantics.properties`."""
    reason: str
    is_vague: bool = False
    """Nothing shows which property a test of it is about, or which devices pass. Such a test is reported."""
    first_test: Origin | None = None
    """Kept only if it is vague."""
    may_be_status: bool = False
    """It is gone once the value is compared as a status code is."""


Doubts = frozenset[Doubt]
NO_DOUBTS: Doubts = frozenset()

NOT_FOLLOWED = "an answer of the device is mixed with a value, or goes through code, that is not followed"
NOT_IN_TABLES = "the tables do not have the device's answer"
ASKS_FOR_KERNEL = "the runtime is asked whether the device can run the kernel"
BY_BACK_END = "the device's version depends on the back end"
OTHER_DEVICE = "it depends on the machine's other devices"
SELECTOR = "a selector or a search picks the device"
MAY_NOT_RETURN = "a call out of sight may skip what follows"
SET_ELSEWHERE = "it is not known which of the values stored in a member or global is there"
RETRY = "a launch is tried, and another is made if it throws"
EXPECTED_TO_THROW = "a test expects the launch to throw"
MAY_THROW = "the handler runs if a test of the device throws"
INDIRECT_CALL = "the device's answer picks which function is called"
REFUSING_CONSTRUCTOR = "the object's constructor may refuse the device"
OTHER_FILE = "a function of another file is given an answer of the device"
BUDGET = "the budget for running one function with different values ran out"

_OF_UNREAD_TESTS = (NOT_FOLLOWED, NOT_IN_TABLES, BY_BACK_END, MAY_NOT_RETURN)
"""With any other reason there is no test to mend, or the test itself is understood."""


def doubted(properties: int, reason: str) -> Doubts:
    is_vague = properties == ANY and reason in _OF_UNREAD_TESTS
    return frozenset((Doubt(properties, reason, is_vague),)) if properties else NO_DOUBTS


def guessed(properties: int, reason: str) -> Doubt:
    return Doubt(properties, reason, is_vague=properties == ANY)


def tested_at(doubts: Doubts, origin: Origin) -> Doubts:
    return frozenset(
        each._replace(first_test=origin) if each.is_vague and each.first_test is None else each for each in doubts
    )


def properties_of(doubts: Doubts) -> int:
    found = 0
    for doubt in doubts:
        found |= doubt.properties
    return found
