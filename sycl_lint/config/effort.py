"""The levels of `--effort`. The analysis scales its budgets by them."""

from sycl_lint.errors import UsageError

EFFORTS = ("quick", "normal", "deep")
DEFAULT_EFFORT = "normal"


def check_effort(effort: str | None) -> None:
    if effort is not None and effort not in EFFORTS:
        raise UsageError(f"unknown effort '{effort}'; it is one of {', '.join(EFFORTS)}")
