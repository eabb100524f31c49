"""Sorts a kernel's uses of an aspect into the few things that a maintainer would act on."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from sycl_lint.checks._aspect_flags import Precision
from sycl_lint.checks._aspect_requests import is_never_launched
from sycl_lint.checks._build_failures import is_built, is_built_ahead, is_unfiltered
from sycl_lint.ir.aspects import TYPE_NAMES, AspectUse, Builds, Cause
from sycl_lint.ir.functions import Function
from sycl_lint.program.kernels import Kernel, is_compiled
from sycl_lint.program.scene import Scene
from sycl_lint.targets.targets import Target


class Need:
    """One kernel's uses of one aspect, on one target."""

    def __init__(self, scene: Scene, kernel: Kernel, aspect: str, target: Target) -> None:
        self.kernel, self.aspect, self.target = kernel, aspect, target
        self.functions = kernel.functions_on(target)
        self.precision = Precision(scene.unit.flags.generation, is_built_ahead(scene, target))
        self.uses: dict[Function, AspectUse] = {
            function: left
            for function in self.functions
            for use in function.aspect_uses
            if use.aspect == aspect and (left := self.precision.left_of(use))
        }
        self.is_given_to_compiler = bool(self.uses) and is_unfiltered(scene, target, aspect) and is_built(scene, kernel)
        """The target's compiler gets the kernel all the same, and refuses it."""
        self.declaring = [function for function, use in self.uses.items() if use.declared]
        self.weight = sum(len(use.declared) for use in self.uses.values())
        self.is_requested = False
        self.is_launched = True
        self.plainest = self
        """The instantiation with the fewest uses, which are then not due to its types."""

    @cached_property
    def _callees(self) -> dict[Function, dict[Function, Cause]]:
        """Each with its first call."""
        found: dict[Function, dict[Function, Cause]] = {function: {} for function in self.functions}
        for caller, calls in found.items():
            for site in caller.summary.calls:
                if site.callee in found and site.callee not in calls and is_compiled(site, self.target):
                    what = "this call" if site.callee.is_call_operator else f"this call of '{site.callee.name}'"
                    calls[site.callee] = Cause(site.origin, f"{what} works in {TYPE_NAMES[self.aspect]}")
        return found

    @cached_property
    def causes(self) -> dict[Function, Cause]:
        """The functions that work in the type on purpose: they name it, or hand it to one that does."""
        found = {function: self.uses[function].declared[0] for function in self.declaring}
        callers = defaultdict(list)
        for caller, calls in self._callees.items():
            for callee in calls:
                callers[callee].append(caller)
        pending = list(found)
        for callee in pending:
            if self.aspect in callee.instance.passed | callee.instance.chosen or callee.is_lambda:
                # A kernel is where the search ends: a layer above it only passes it on.
                for caller in callers[callee] if callee is not self.kernel.callable else ():
                    if caller not in found:
                        found[caller] = self._callees[caller][callee]
                        pending.append(caller)
        return found

    @cached_property
    def owners(self) -> dict[Function, Function]:
        """For each function whose use is part of a design, the outermost function that has that design."""
        if not self.declaring:
            return {}
        meant = [f for f, use in self.uses.items() if use.declared or not any(x.touches_float for x in use.leaks)]
        if self.kernel.callable in self.causes:
            return dict.fromkeys(meant, self.kernel.callable)
        owner_of: dict[Function, Function | None] = {self.kernel.function: None}
        pending = [self.kernel.function]
        for function in pending:
            if owner_of[function] is None and function in self.causes:
                owner_of[function] = function
            fresh = [callee for callee in self._callees[function] if callee not in owner_of]
            owner_of |= dict.fromkeys(fresh, owner_of[function])
            pending += fresh
        return {function: owner for function in meant if (owner := owner_of.get(function))}

    @cached_property
    def design_builds(self) -> Builds:
        """Those that keep some use which is part of a design."""
        found = Builds.NONE
        for use in (self.uses[function] for function in self.owners):
            for builds in (use.declared_builds, *(leak.builds for leak in use.leaks)):
                found |= builds
        return found

    def is_offered_beside(self, other: "Need") -> bool:
        """The other does the same work without the aspect, and this one's caller chose a type that has it."""
        if other.declaring or self.aspect not in self.kernel.callable.instance.chosen:
            return False
        # A launch helper's instantiations are no alternatives if each is given its own callable.
        sources = {function.instance.source for function in other.functions}
        return all(function.instance.source in sources for function in self.causes if function.is_call_operator)


def aspect_needs(scene: Scene) -> Iterator[Need]:
    for target in scene.targets:
        for aspect in sorted(target.aspects_lacking):
            needs = [Need(scene, kernel, aspect, target) for kernel in scene.device_code]
            for need in needs:
                if need.declaring and not need.is_given_to_compiler and aspect in need.kernel.callable.instance.chosen:
                    need.is_launched = not is_never_launched(scene, need.kernel, aspect)
            versions = defaultdict(list)
            for need in needs if any(need.declaring for need in needs) else ():
                versions[need.kernel.callable.instance.source].append(need)
            unused: set[Need] = set()
            for group in versions.values():
                _compare(group)
                # Its status speaks for a kernel that has no other instantiation.
                if any(need.is_launched for need in group):
                    unused.update(need for need in group if not need.is_launched)
            yield from (need for need in needs if need.uses and need not in unused)


def _compare(versions: list[Need]) -> None:
    declaring = [need for need in versions if need.declaring]
    for need in declaring:
        # A build that fails leaves the caller no choice.
        is_optional = not need.is_launched or any(map(need.is_offered_beside, versions))
        need.is_requested = is_optional and not need.is_given_to_compiler
    alike = defaultdict(list)
    for need in declaring:
        callables = frozenset(function.instance.source for function in need.functions if function.is_call_operator)
        alike[need.is_requested, callables].append(need)
    for group in alike.values():
        plainest = min(group, key=lambda need: need.weight)
        for need in group:
            need.plainest = plainest
