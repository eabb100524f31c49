"""A kernel, and the code that each target compiles for it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.ir.functions import CallSite, Function, LaunchSite, Requirement
from sycl_lint.ir.types import Home
from sycl_lint.program.layers import wrapped_callables
from sycl_lint.semantics.architectures import is_taken
from sycl_lint.semantics.groups import uses_sub_group
from sycl_lint.semantics.runtime import does_no_work, takes_index
from sycl_lint.targets.targets import Target


@dataclass(eq=False)
class Kernel:
    function: Function
    default_width: int | None = None
    """The sub-group size that a compiler flag gives it if it requires none."""
    honours_requirements: bool = True
    """Not where the implementation ignores the attributes."""
    sites: list[LaunchSite] = field(default_factory=list)
    launched_in: CallIndex | None = None

    @cached_property
    def wrapped(self) -> list[Function]:
        """Where `function` is a layer's wrapper: what the layer was handed, down to the user's callable."""
        return wrapped_callables(self.launched_in, self) if self.launched_in else []

    @property
    def callable(self) -> Function:
        """The user's code that this kernel stands for."""
        return self.wrapped[-1] if self.wrapped else self.function

    def required(self, kind: str, site: LaunchSite | None = None) -> Requirement | None:
        """By the kernel itself, or by the properties of one launch."""
        stated = (
            (*self.function.requirements, *(site.requirements if site else ())) if self.honours_requirements else ()
        )
        return next((requirement for requirement in stated if requirement.kind == kind), None)

    @cached_property
    def required_widths(self) -> set[int]:
        """Its sub-group size; several, if its launches differ."""
        found = [self.required("sub_group_size", site) for site in self.sites or [None]]  # type: ignore[list-item]
        if self.default_width and not any(found):
            return {self.default_width}
        return {value for requirement in found if requirement for value in requirement.values}

    def may_run_on(self, target: Target) -> bool:
        """As far as its required sub-group size goes."""
        return not self.required_widths or not self.required_widths.isdisjoint(target.sub_group_sizes or ())

    @cached_property
    def calls(self) -> list[tuple[Function, CallSite]]:
        """Every live call in it and in what it calls, whatever the architecture branch, each with its caller."""
        found, functions = [], {self.function: None}
        pending = [self.function]
        for function in pending:
            for site in function.summary.calls:
                if site.is_live:
                    found.append((function, site))
                    if site.callee.home is not Home.BUILTIN and site.callee not in functions:
                        functions[site.callee] = None
                        pending.append(site.callee)
        return found

    @cached_property
    def functions(self) -> list[Function]:
        called = (site.callee for _, site in self.calls if site.callee.home is not Home.BUILTIN)
        return list(dict.fromkeys((self.function, *called)))

    @cached_property
    def uses_lanes(self) -> bool:
        return any(uses_sub_group(site.callee) for _, site in self.calls)

    @cached_property
    def has_architecture_branches(self) -> bool:
        return any(site.link for _, site in self.calls)

    def functions_on(self, target: Target) -> list[Function]:
        if not self.has_architecture_branches:
            return self.functions
        found = [self.function]
        for function in found:
            sites = (site for site in function.summary.calls if is_compiled(site, target))
            found += dict.fromkeys(
                s.callee for s in sites if s.callee.home is not Home.BUILTIN and s.callee not in found
            )
        return found

    def does_nothing_on(self, target: Target) -> bool:
        found = [self.function]
        for function in found:  # most kernels show their work early, and the rest need not be read
            if not _is_idle(function):
                return False
            called = (site.callee for site in function.summary.calls if is_compiled(site, target))
            found += dict.fromkeys(each for each in called if each.home is not Home.BUILTIN and each not in found)
        return True


def is_compiled(site: CallSite, target: Target) -> bool:
    return site.is_live and (site.link is None or is_taken(site.link, target))


def _is_idle(function: Function) -> bool:
    summary = function.summary
    if summary.has_effects or summary.has_indirect_call or summary.unresolved:
        return False
    if not (summary.has_body or function.is_constructor or function.is_declared_noreturn):
        return False
    builtins = (site.callee for site in summary.calls if site.is_live and site.callee.home is Home.BUILTIN)
    return all(map(does_no_work, builtins))


def find_kernels(index: CallIndex, default_width: int | None, honours_requirements: bool) -> dict[Function, Kernel]:
    """What is launched, and what looks like a kernel and has no caller: its launch is then out of sight."""
    kernels: dict[Function, Kernel] = {}
    for function in index.functions:
        for site in function.summary.launches:
            if site.kernel:
                fresh = Kernel(site.kernel, default_width, honours_requirements, launched_in=index)
                kernels.setdefault(site.kernel, fresh).sites.append(site)
    for function in index.functions:
        if (
            function not in index.callers
            and function.summary.has_body
            and (takes_index(function) or function.requirements)
        ):
            kernels[function] = Kernel(function, default_width, honours_requirements)
    return kernels
