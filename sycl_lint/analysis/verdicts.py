"""Decides whether a fault that a run has shown is reported.

The values of a run are no evidence, since callers keep promises that the code does not state. What the code itself
invites is: a constant at a call, either side of a threshold that it tests, and a remainder where it rounds up. Other
runs keep those, and vary all the rest.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from sycl_lint.analysis.detectors.faults import Fault, Needs
from sycl_lint.analysis.executor.numbers import CHOICE_OF_GROUPS


class Verdict(Enum):
    REPORTED = auto()
    LATENT = auto()
    """It needs a value that nobody in sight passes, and is quiet until a caller does."""
    UNKNOWN = auto()
    """Only the data can tell. That is a gap."""


class OtherRun(NamedTuple):
    gets_there: bool
    fault: Fault | None
    may_stop_short: bool = False
    """Its inputs may rightly keep it from the place: some are smaller, or are past a threshold."""


def verdict(fault: Fault, others: Iterable[OtherRun]) -> tuple[Verdict, Fault]:
    """With what holds of the fault in all the runs. Two parameters never alias in any, so that is latent too."""
    if fault.needs is Needs.MORE:
        return Verdict.UNKNOWN, fault
    is_confirmed = not (fault.needs_confirming and fault.inputs & ~CHOICE_OF_GROUPS)
    for other in others:
        if other.fault:
            fault, is_confirmed = fault.beside(other.fault), True
        elif other.gets_there or (fault.needs_confirming and not other.may_stop_short):
            return Verdict.LATENT, fault
    return Verdict.REPORTED if is_confirmed else Verdict.LATENT, fault
