"""Says which kernel and instantiation a finding belongs to."""

from collections.abc import Callable
from functools import cache

from sycl_lint.diagnostics import Span
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import ImportedPlace
from sycl_lint.ir.types import Home
from sycl_lint.program.anchors import Anchor
from sycl_lint.program.attribution import kernel_of
from sycl_lint.program.kernel_labels import LAUNCHED_AS, KernelLabel
from sycl_lint.program.kernels import Kernel

_Description = tuple[str, tuple[Span, ...], Span | None]
"""A function's lasting name, the places in that, and its extent."""


class KernelNames:
    def __init__(self, describe: Callable[[Function], _Description]) -> None:
        self._describe = cache(describe)
        self._labels: dict[Kernel | None, str] = {None: ""}

    def label_at(self, anchor: Anchor) -> str:
        """For `Finding.kernel`."""
        kernel = kernel_of(anchor)
        if kernel and kernel not in self._labels:
            named = [self._describe(function) for function in dict.fromkeys((kernel.callable, kernel.function))]
            places = dict.fromkeys(place for _, places, _ in named for place in places)
            label = KernelLabel(LAUNCHED_AS.join(name for name, _, _ in named), tuple(places))
            own = (function for function in kernel.functions if not isinstance(function.origin, ImportedPlace))
            code = (self._describe(function)[2] for function in own if function.home is not Home.LIBRARY)
            self._labels[kernel] = label.encoded(dict.fromkeys(filter(None, code)))
        return self._labels[kernel]
