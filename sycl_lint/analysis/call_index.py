"""Who calls whom in one pass, before any guard is looked at."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home


class CallIndex:
    def __init__(self, definitions: Iterable[Function]) -> None:
        self.functions = list(definitions)
        """The definitions, and what they lead to that is relevant: lambdas, local classes, functions of libraries."""
        self.callers: dict[Function, list[Function]] = defaultdict(list)
        """Launches count, and so do dead calls."""
        self.mentioners: dict[Function, list[Function]] = defaultdict(list)
        self.called: set[Function] = set()
        """By a call, not by a launch."""
        seen = set(self.functions)
        for function in self.functions:
            summary = function.summary
            kernels = [site.kernel for site in summary.launches if site.kernel]
            called = [site.callee for site in summary.calls if site.callee.home is not Home.BUILTIN]
            self.called.update(called)
            for users, used in ((self.callers, called + kernels), (self.mentioners, summary.mentions)):
                for other in dict.fromkeys(used):
                    users[other].append(function)
                    if other not in seen and (other.is_relevant or other in kernels):
                        seen.add(other)
                        self.functions.append(other)

    def users(self, function: Function) -> list[Function]:
        return self.callers.get(function, []) + self.mentioners.get(function, [])

    def leading_to(self, is_goal: Callable[[Function], object]) -> set[Function]:
        found = {function for function in self.functions if is_goal(function)}
        pending = list(found)
        while pending:
            fresh = set(self.users(pending.pop())) - found
            found |= fresh
            pending += fresh
        return found

    def entries(self) -> list[Function]:
        """The functions with no user in sight, and one from each group that only use each other."""
        found = [function for function in self.functions if not self.users(function)]
        uses = defaultdict(list)
        for function in self.functions:
            for user in self.users(function):
                uses[user].append(function)
        covered: set[Function] = set()

        def cover(entry: Function) -> None:
            pending = [entry]
            while pending:
                if (function := pending.pop()) not in covered:
                    covered.add(function)
                    pending += uses[function]

        for entry in found:
            cover(entry)
        for function in self._finishing_order(uses)[::-1]:
            if function not in covered:
                found.append(function)
                cover(function)
        return found

    def _finishing_order(self, uses: dict[Function, list[Function]]) -> list[Function]:
        """Of a depth-first search. Reversed, it puts a cycle before all that the cycle uses."""
        order: list[Function] = []
        seen: set[Function] = set()

        def visit(function: Function) -> None:
            if function not in seen:
                seen.add(function)
                for used in uses[function]:
                    visit(used)
                order.append(function)

        for function in self.functions:
            visit(function)
        return order
