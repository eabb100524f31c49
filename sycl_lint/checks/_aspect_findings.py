"""What the two rules on aspects share in making a finding."""

from typing import Any

from sycl_lint.checks._aspect_needs import Need
from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Origin
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.results import Alias
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties

UNSUPPORTED = "unsupported-aspect"


def aspect_finding(
    scene: Scene, rule: str, need: Need, function: Function, origin: Origin, message: str, **fields: Any
) -> Anchored:
    """For the use in one function. Those that share a place become one diagnostic.

    Each keeps its own anchor and alias, so a directive at one helper, or at a call of it, covers that helper alone.
    """
    first = finding(scene, UNSUPPORTED, need.uses[function].first, "", ()).finding
    return finding(
        scene,
        rule,
        origin,
        message,
        [need.target],
        anchor=InKernel(need.kernel, function),
        concern=properties.ASPECTS[need.aspect],
        at_build_time=need.is_given_to_compiler,
        aliases=tuple(Alias(UNSUPPORTED, span) for span in (first.span, *first.macro_spans)),
        **fields,
    )
