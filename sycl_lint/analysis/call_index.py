"""Who calls whom in one pass, before any guard is looked at."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from itertools import islice

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home


def reachable(starts: Iterable[Function], next_to: Callable[[Function], Iterable[Function]]) -> set[Function]:
    """With the starts."""
    found = set(starts)
    for function in (pending := list(found)):
        fresh = set(next_to(function)) - found
        found |= fresh
        pending += fresh
    return found


def _base_constructors(function: Function) -> list[Function]:
    """Those that are inherited or implicit have no text, so only the body shows their calls."""
    if not (function.is_constructor and function.record and function.record.bases) or function.is_pattern:
        return []
    callees = (each.callee for each in function.body.statements if isinstance(each, nodes.Call))
    return [callee for callee in callees if callee.is_constructor and callee.home is not Home.BUILTIN]


def _inherits(function: Function) -> bool:
    """It stands for a relevant constructor of a base."""
    is_inherited = function.is_constructor and function.name != function.owner
    return is_inherited and any(each.is_relevant for each in _base_constructors(function))


def _is_own_and_relevant(function: Function) -> bool:
    return function.is_relevant and not function.summary.is_imported


class CallIndex:
    def __init__(
        self,
        definitions: Iterable[Function],
        is_relevant: Callable[[Function], bool] = _is_own_and_relevant,
        left_out: Collection[Function] = (),
    ) -> None:
        self._is_relevant = is_relevant
        self.functions = list(definitions)
        """The definitions, and what they lead to that is relevant: lambdas, local classes, functions of libraries."""
        self.callers: dict[Function, list[Function]] = defaultdict(list)
        """Launches count, and so do dead calls."""
        self.mentioners: dict[Function, list[Function]] = defaultdict(list)
        self.called: set[Function] = set()
        """By a call, not by a launch."""
        self._indexed = {*self.functions, *left_out}
        self._add_uses(0)
        while runners := self._runners_of_uncalled():
            self._indexed.update(runners)
            self.functions += runners
            self._add_uses(len(self.functions) - len(runners))

    def _add_uses(self, start: int) -> None:
        for function in islice(self.functions, start, None):
            summary = function.summary
            kernels = [site.kernel for site in summary.launches if site.kernel]
            called = [site.callee for site in summary.calls if site.callee.home is not Home.BUILTIN]
            called += _base_constructors(function)
            self.called.update(called)
            for users, used in ((self.callers, called + kernels), (self.mentioners, summary.mentions)):
                for other in dict.fromkeys(used):
                    users[other].append(function)
                    if other not in self._indexed and (
                        self._is_relevant(other) or other in kernels or _inherits(other)
                    ):
                        self._indexed.add(other)
                        self.functions.append(other)

    def _runners_of_uncalled(self) -> list[Function]:
        """Templates that have an uncalled method's class as an argument, as `for_each_type<Check>()` has.

        They may call it with no word of their own text leading to it.
        """
        classes = {
            function.owner
            for function in self.functions
            if (function.is_call_operator or function.is_static) and not (function.is_pattern or self.users(function))
        }
        others = (callee for callee in self.callers if classes and callee not in self._indexed)
        return [callee for callee in others if not classes.isdisjoint(re.findall(r"\w+", callee.printed_arguments))]

    def users(self, function: Function) -> list[Function]:
        return self.callers.get(function, []) + self.mentioners.get(function, [])

    def leading_to(self, is_goal: Callable[[Function], object]) -> set[Function]:
        return reachable(filter(is_goal, self.functions), self.users)

    def at_and_below(self, functions: Iterable[Function]) -> set[Function]:
        return reachable(functions, self._uses.__getitem__)

    @cached_property
    def _uses(self) -> dict[Function, list[Function]]:
        uses = defaultdict(list)
        for function in self.functions:
            for user in self.users(function):
                uses[user].append(function)
        return uses

    def entries(self) -> list[Function]:
        """The functions with no user in sight, and one from each group that only use each other."""
        found = [function for function in self.functions if not self.users(function)]
        covered = self.at_and_below(found)
        for function in self._finishing_order()[::-1] if len(covered) < len(self.functions) else ():
            if function not in covered:
                found.append(function)
                covered |= self.at_and_below([function])
        return found

    def _finishing_order(self) -> list[Function]:
        """Of a depth-first search. Reversed, it puts a cycle before all that the cycle uses."""
        order: list[Function] = []
        seen: set[Function] = set()

        def visit(function: Function) -> None:
            if function not in seen:
                seen.add(function)
                for used in self._uses[function]:
                    visit(used)
                order.append(function)

        for function in self.functions:
            visit(function)
        return order
