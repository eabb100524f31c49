"""What a run tells an analysis that rides on it. The run for guards has none."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sycl_lint.analysis.host.state import State
    from sycl_lint.analysis.host.values import Value
    from sycl_lint.ir.functions import Function
    from sycl_lint.ir.nodes import Load


class Observer:
    identities = 0
    """How many it has made up. A run of a function that adds to them serves no other call."""

    def admits(self, function: Function) -> bool:
        """Whether its own budget has room for one more run of a function."""
        return True

    def starts(self, state: State) -> None:
        """An entry point is about to run."""

    def reads(self, state: State, address: Value, load: Load) -> None:
        """For a test, which loads its operands itself."""

    def loses_sight(self, state: State) -> None:
        """Code that is not followed has run."""

    def must_follow(self, state: State, function: Function, given: list[Value]) -> bool:
        """Whether a call matters, though no guard hangs on it."""
        return False

    def forks(self, *paths: State) -> None:
        """They enter the arms of a test whose outcome is not known."""

    def rejoins(self, state: State) -> None:
        """It has left those arms."""

    def carries_over(self, head: State, tail: State) -> bool:
        """Whether the first round of a loop has left something at its head that calls for a second."""
        return False
