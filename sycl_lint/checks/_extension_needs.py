"""The part of `unsupported-aspect` that is about extensions, and not about types."""

from collections.abc import Iterator

from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import RecordType
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.kernels import is_compiled
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.targets.extensions import Extension, extensions_by_class


def extension_findings(scene: Scene) -> Iterator[Anchored]:
    """Once for each kernel and aspect, at its first use."""
    words = (name.removesuffix("_mask").encode() for name in (*extensions_by_class(), "partition"))
    for kernel in scene.device_code_if_named(*words):
        uses = [(function, site, used) for function, site in kernel.calls if (used := _extension_of(site.callee))]
        for target in scene.targets if uses else ():
            compiled, reported = kernel.functions_on(target), set()
            for function, site, used in uses:
                is_lacking = used.is_on(target) is False and used.aspect not in reported
                if is_lacking and function in compiled and is_compiled(site, target):
                    reported.add(used.aspect)
                    yield finding(
                        scene,
                        "unsupported-aspect",
                        site.origin,
                        f"this uses {used.feature}, so the kernel needs {used.aspect} "
                        "and its launch throws on {targets}",
                        [target],
                        anchor=InKernel(kernel, function),
                        concern=properties.EXTENSIONS,
                    )


def _extension_of(callee: Function) -> Extension | None:
    """It makes an object of one of the classes."""
    made = (callee.record if callee.is_constructor else callee.result) if callee.is_sycl else None
    return extensions_by_class().get(made.sycl_name) if isinstance(made, RecordType) else None
