"""One message for targets that fail in different ways."""

import pytest

from sycl_lint.report.consequences import join_messages


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("x, so it throws on {targets}", "x, so it hangs on {targets}", "x, so it throws on A, and it hangs on B"),
        (
            "x, so it throws on {targets}; mend it",
            "x, so it hangs on {targets}, always; mend it",
            "x, so it throws on A, and it hangs on B, always; mend it",
        ),
        ("x is lost on {targets}", "x is read twice on {targets}", "x is lost on A; x is read twice on B"),
        ("on {targets}, so it throws", "on {targets}, so it hangs", "on A, so it throws; on B, so it hangs"),
    ],
)
def test_each_target_keeps_its_consequence(first: str, second: str, joined: str) -> None:
    assert join_messages({first: "A", second: "B"}) == joined
