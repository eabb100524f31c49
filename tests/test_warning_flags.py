import pytest

from sycl_lint.config.warning_flags import check_warning_flags, severities
from sycl_lint.errors import UsageError

ON, EXTRA, OFF = "incorrect-sub-group-size", "possibly-divergent-collective", "guarded-sub-group-size"
BEFORE_THE_SPLIT = "divergent-collective"


@pytest.mark.parametrize(
    ("flags", "rule", "expected"),
    [
        ("", ON, "warning"),
        ("", EXTRA, None),
        ("all", EXTRA, None),
        ("extra", EXTRA, "warning"),
        ("sub-group", EXTRA, "warning"),
        ("all extra sub-group", OFF, None),
        ("everything", OFF, "warning"),
        ("no-everything", ON, None),
        ("no-everything {0}", ON, "warning"),
        ("no-limits", ON, "warning"),
        ("no-sub-group", ON, None),
        ("no-{0} {0}", ON, "warning"),
        ("{0} no-{0}", ON, None),
        ("error", ON, "error"),
        ("error", EXTRA, None),
        ("error no-error", ON, "warning"),
        ("error={0}", EXTRA, "error"),
        ("error=sub-group", ON, "error"),
        ("error={0} no-error", ON, "error"),
        ("error={0} {0}", ON, "error"),
        ("error={0} no-{0}", ON, None),
        ("error={0} no-{0} {0}", ON, "warning"),
        ("error no-error={0}", ON, "warning"),
        ("no-error={0} error", ON, "warning"),
        ("no-error={0} error={0}", ON, "error"),
        ("no-error={0}", EXTRA, None),
        ("no-unknown-attributes", ON, "warning"),
    ],
)
def test_severity(flags: str, rule: str, expected: str | None) -> None:
    words = tuple(flags.format(rule).split())
    check_warning_flags(words)
    assert severities(words).get(rule) == expected


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("{old}", "warning"),
        ("error={old}", "error"),
        ("extra no-{old}", None),
        ("no-{old} {old}", "warning"),
        ("no-{old} {new}", "warning"),
        ("no-{old} everything", "warning"),
        ("{old} no-{new}", None),
        ("error extra no-error={old}", "warning"),
        ("no-error={old}", None),
        ("error=all", None),
    ],
)
def test_a_flag_covers_what_was_split_from_its_rule(flags: str, expected: str | None) -> None:
    assert severities(tuple(flags.format(old=BEFORE_THE_SPLIT, new=EXTRA).split())).get(EXTRA) == expected


def test_the_new_name_of_a_split_covers_only_itself() -> None:
    assert set(severities(("no-everything", EXTRA))) == {EXTRA}
    assert BEFORE_THE_SPLIT in severities((BEFORE_THE_SPLIT, f"no-{EXTRA}"))


@pytest.mark.parametrize(
    ("flag", "suggestion"),
    [("no-incorect-sub-group-size", f"-Wno-{ON}"), ("error=limit", "-Werror=limits"), ("eror", "-Werror")],
)
def test_unknown_name_gets_a_suggestion(flag: str, suggestion: str) -> None:
    with pytest.raises(UsageError, match=f"did you mean '{suggestion}'"):
        check_warning_flags([flag])
