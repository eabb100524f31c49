"""What must hold for every fix-it of a file. The edits are made in memory."""

from collections import Counter
from pathlib import Path

from sycl_lint.config.command_line import parse_command_line
from sycl_lint.report.fixes import compatible, edited, fix_for
from sycl_lint.run.fixing import Fixer, new_errors
from sycl_lint.session import Session


def assert_fixits_work(arguments):
    options = parse_command_line([*arguments, "--unsafe-fixes"]).options
    with Session() as session:
        before, fixer = session.check(options), Fixer(session, options)
        after = fixer.find_changes().report
        assert fixer.outcome(after) == (0, 0, ()), "the fixes must parse, and settle"
        fixed = Counter(each.rule for each in before.diagnostics if fix_for(each, lambda _: True))
        mended = _places(before) - _places(after)
        assert all(mended[rule] >= count for rule, count in fixed.items()), "each fix must remove its finding"

        # A hint may be a guess, or half of a cure, but an editor applies it on request.
        hints = [d.fixits for d in before.diagnostics if any(f.applicability == "display-only" for f in d.fixits)]
        while chosen := compatible(hints):
            edits = [edit for hint in chosen for edit in hint]
            for path in {edit.span.path for edit in edits}:
                session.open_file(path, edited(Path(path).read_bytes(), [e for e in edits if e.span.path == path]))
            assert new_errors(before, session.check(options)) == {}
            hints = [hint for hint in hints if hint not in chosen]


def _places(report):
    """A function's doubles are one diagnostic with a note at each, and some may have no fix."""
    return Counter(each.rule for each in report.diagnostics for _ in (each, *each.notes))
