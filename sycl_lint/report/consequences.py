"""Makes one message of several that each give the consequence on some targets."""

from collections.abc import Mapping
from itertools import takewhile

TARGETS = "{targets}"
_BEFORE_CONSEQUENCE = (", so ", " and ")


def join_messages(messages: Mapping[str, str]) -> str:
    """Each message comes with the list that stands for its `{targets}`. What they share at either end is said once."""
    templates = list(messages)
    heads = [each.partition(TARGETS)[0] for each in templates]
    shared = "".join(same[0] for same in takewhile(lambda same: len(set(same)) == 1, zip(*heads, strict=False)))
    start = max((shared.rfind(word) + len(word) for word in _BEFORE_CONSEQUENCE if word in shared), default=0)
    advice = templates[-1].rpartition(TARGETS)[2].partition("; ")[2]
    clauses = []
    for position, (template, targets) in enumerate(messages.items()):
        if advice and template is not templates[-1]:
            template = template.removesuffix(f"; {advice}")
        clauses.append(template[start if position else 0 :].replace(TARGETS, targets))
    is_one_sentence = start and not any("; " in clause for clause in clauses[:-1])
    return (", and " if is_one_sentence else "; ").join(clauses)
