"""The rules between which one fault may move, when a release understands it better."""

from functools import cache

from sycl_lint.config.rules import all_rules

_RUN_OF_A_KERNEL = "lanes"
_ABOUT_GAPS = ("kernel-not-run", "partial-analysis")
"""They read the runs too, but a fault is no excuse for a gap, nor a gap for a fault."""
_OVERLAPPING = {"launch-dimension": "work-group-size", "unanalysed-kernel": "incomplete-analysis"}


def are_related(one: str, other: str) -> bool:
    return _family(one) == _family(other)


def comes_from_a_run(rule: str) -> bool:
    """Then its value belongs to the witness that the run happened on, and is not one that the code states."""
    return _family(rule) == _RUN_OF_A_KERNEL


@cache
def _family(name: str) -> str:
    """The costly analysis that it reads, or else the rule that it stems from. A retired rule stands alone."""
    if name in _ABOUT_GAPS:
        return name
    rule = next((each for each in all_rules() if each.name == name), None)
    if wider := _OVERLAPPING.get(name) or (rule and (rule.split_from or rule.part_of)):
        return _family(wider)
    return (rule and rule.needs) or name
