"""Tells apart the kernels that share a name, such as the lambdas of one function."""

from typing import NamedTuple

from sycl_lint.diagnostics import Span
from sycl_lint.program.kernel_labels import KernelLabel
from sycl_lint.report.scope import Scope
from sycl_lint.report.source_keys import SourceKeys


class Identity(NamedTuple):
    body: str
    """A checksum, which leaves out the kernel's attributes."""
    rank: str
    """Such as `2/3`, for the second of three namesakes."""


class Namesakes:
    def __init__(self, scope: Scope, keys: SourceKeys) -> None:
        self._keys = keys
        groups: dict[tuple[str, str], set[Span]] = {}
        for result in scope.results:
            for record in result.kernels:
                groups.setdefault((record.span.path, record.name), set()).add(record.span)
        self._groups = {span: group for group in map(sorted, groups.values()) for span in group}

    def identity(self, kernel: KernelLabel) -> Identity | None:
        if (place := self._place(kernel)) is None:
            return None
        group = self._groups[place]
        return Identity(self._keys.body(place), f"{group.index(place) + 1}/{len(group)}")

    def may_be(self, kernel: KernelLabel, recorded: Identity | None) -> bool:
        """Not if a namesake has the better claim: by its body, or else by its rank among as many as there were."""
        if recorded is None or (place := self._place(kernel)) is None:
            return True
        group = self._groups[place]
        claimants = [each for each in group if self._keys.body(each) == recorded.body] or group
        ranked = [each for each in claimants if f"{group.index(each) + 1}/{len(group)}" == recorded.rank]
        return place in (ranked or claimants)

    def has_any(self, kernel: KernelLabel) -> bool:
        place = self._place(kernel)
        return place is not None and len(self._groups[place]) > 1

    def _place(self, kernel: KernelLabel) -> Span | None:
        return next((place for place in kernel.places if place in self._groups), None)
