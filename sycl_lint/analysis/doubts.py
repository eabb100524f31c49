"""Why the outcome of a test may depend on the device in a way that is not understood."""

from typing import NamedTuple


class Doubt(NamedTuple):
    properties: int
    """Bits of `semantics.properties`."""
    reason: str


Doubts = frozenset[Doubt]
NO_DOUBTS: Doubts = frozenset()

NOT_FOLLOWED = "an answer of the device is mixed with a value, or goes through code, that is not followed"
NOT_IN_TABLES = "the tables do not have the device's answer"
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


def doubted(properties: int, reason: str) -> Doubts:
    return frozenset((Doubt(properties, reason),)) if properties else NO_DOUBTS


def properties_of(doubts: Doubts) -> int:
    found = 0
    for doubt in doubts:
        found |= doubt.properties
    return found
