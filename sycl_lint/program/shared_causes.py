"""A cause outside a finding's own place, such as a typedef, that other findings may have too.

It travels as a note. The report makes one diagnostic, at the cause, of the findings that share it.
"""

from sycl_lint.diagnostics import Note, Span
from sycl_lint.program.results import Finding

_MARK = "{cause}"


def cause_note(span: Span, what: str, consequence: str) -> Note:
    """`what` is a note for a finding that stands alone. With `consequence` it is the message for several."""
    return Note(span, f"{what}{_MARK}{consequence}")


def shared_cause(finding: Finding) -> Note | None:
    """With the message for all that share it."""
    marked = (note for note in finding.notes if _MARK in note.message)
    return next((note._replace(message=note.message.replace(_MARK, ", so ")) for note in marked), None)


def as_plain_note(note: Note) -> Note:
    return note._replace(message=note.message.partition(_MARK)[0])
