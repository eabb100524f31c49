import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sycl_lint.config.rules import rule_names
from sycl_lint.report.control_comments import read_control_comments
from sycl_lint.report.directive_syntax import VERBS, Selector, parse_directives
from sycl_lint.source.text import SourceText

RULE = "work-group-size"
quick = settings(max_examples=100, deadline=None, database=None)
selectors = st.lists(
    st.builds(Selector, st.sampled_from(rule_names()), st.sampled_from([None, "amd_gpu_*", "sm_8?", "gfx90a:xnack+"])),
    min_size=1,
    unique=True,
    max_size=4,
)
PIECES = [
    *("sycl-lint", "sycl-lint: ", *VERBS, "NOLINT", "NOLINTBEGIN", "NOLINTEND", "NOLINTNEXTLINE", "sycl-", RULE),
    *("//", "/*", "*/", "#define ", "#if ", "#else", "if ", "else ", "é", "\x1b", *"[](){}@,*:; \n\\\"'"),
]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("sycl-lint: ignore", "names no rule"),
        ("sycl-lint: ignore[]", "names no rule"),
        (f"sycl-lint: ignore({RULE})", "names no rule"),
        ("sycl-lint: targets[ ]", "names no target"),
        (f"sycl-lint: ignore[{RULE}", "expected ']'"),
        (f"sycl-lint ignore[{RULE}]", "expected ':'"),
        (f"sycl-lint: ingore[{RULE}]", "did you mean 'ignore'"),
        (f"sycl-lint: disable={RULE}", "unknown directive 'disable'"),
        ("sycl-lint: ignore[workgroup-size]", f"did you mean '{RULE}'"),
        ("sycl-lint: ignore[*]", "unknown rule '*'"),
        ("sycl-lint: ignore[limits]", "is a group"),
        (f"sycl-lint: ignore[{RULE}@]", "expected one target glob"),
        (f"sycl-lint: ignore[{RULE}@nvida_gpu_*]", "did you mean 'nvidia_gpu_*'"),
        ("sycl-lint: targets[amd_gpu_*, cuda]", "'cuda' matches no target"),
        ("NOLINT(sycl-workgroup-size)", f"did you mean 'sycl-{RULE}'"),
    ],
)
def test_malformed_directive_has_no_effect(text: str, problem: str) -> None:
    (written,) = parse_directives(text.encode())
    assert problem in written.problems[0]
    assert not written.selectors and not written.target_globs


@pytest.mark.parametrize(
    "text",
    [
        "NOLINT",
        "NOLINT(*)",
        "NOLINTNEXTLINE(readability-*)",
        "checked by sycl-lint: it finds nothing",
        "sycl-lint reports this",
        "write `sycl-lint: ignore[RULE]`",
        f"never write sycl-lint: ignore[{RULE}] here",
        f"old(); // sycl-lint: ignore[{RULE}]",
        "old(); // NOLINT(sycl-*)",
        "see tools/my-sycl-lint: ignore[this]",
    ],
)
def test_prose_and_other_tools_are_left_alone(text: str) -> None:
    assert parse_directives(text.encode()) == []


def test_the_valid_part_of_a_list_holds() -> None:
    (written,) = parse_directives(f"sycl-lint: ignore[{RULE}, nonsense]".encode())
    assert (written.selectors, len(written.problems)) == ((Selector(RULE),), 1)


def test_a_target_newer_than_the_tables_is_valid() -> None:
    assert parse_directives(b"sycl-lint: targets[nvidia_gpu_sm_150]")[0].problems == ()


@seed(1)
@quick
@given(selectors, st.sampled_from([" ", "\n// ", "\r\n  // ", "\t"]), st.sampled_from(["", "NOLINT(other) "]))
def test_any_wrapping_reads_the_same(wanted: list[Selector], space: str, before: str) -> None:
    comment = f"{before}sycl-lint: ignore[{', '.join(map(str, wanted))}] a reason [1]".replace(" ", space)
    valid, problems, _ = read_control_comments(SourceText("a.cpp", f"// {comment}\nint x;".encode()), ())
    assert ([directive.selectors for directive in valid], problems) == ([tuple(wanted)], [])


@seed(2)
@quick
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_places_inside_the_file(pieces: list[str]) -> None:
    source = SourceText("a.cpp", f"// sycl-lint: ignore[{RULE}]\n{''.join(pieces)}".encode())
    valid, problems, _ = read_control_comments(source, ())
    assert valid
    for span in (*(directive.covers for directive in valid), *(problem.span for problem in problems)):
        assert span is not None
        start, end = source.offsets(span)
        assert 0 <= start < end <= len(source.data)
