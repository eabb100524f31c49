"""Says which kernel and instantiation a finding belongs to."""

from collections.abc import Callable

from sycl_lint.diagnostics import Span
from sycl_lint.ir.functions import Function
from sycl_lint.program.anchors import Anchor
from sycl_lint.program.attribution import kernel_of
from sycl_lint.program.kernel_labels import LAUNCHED_AS, KernelLabel
from sycl_lint.program.kernels import Kernel


class KernelNames:
    def __init__(self, name_of: Callable[[Function], tuple[str, tuple[Span, ...]]]) -> None:
        self._name_of = name_of
        self._labels: dict[Kernel | None, str] = {None: ""}

    def label_at(self, anchor: Anchor) -> str:
        """For `Finding.kernel`."""
        kernel = kernel_of(anchor)
        if kernel and kernel not in self._labels:
            named = [self._name_of(function) for function in dict.fromkeys((kernel.callable, kernel.function))]
            places = dict.fromkeys(place for _, places in named for place in places)
            self._labels[kernel] = KernelLabel(LAUNCHED_AS.join(name for name, _ in named), tuple(places)).encoded()
        return self._labels[kernel]
