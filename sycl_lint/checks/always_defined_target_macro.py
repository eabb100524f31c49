"""`always-defined-target-macro`."""

import re
from collections.abc import Iterator

from sycl_lint.checks._conditions import as_value_test, conditionals_naming, leaves_of
from sycl_lint.program.results import Finding
from sycl_lint.program.scene import Scene, names
from sycl_lint.source.conditions import Conditional
from sycl_lint.targets.compiler import header_target_macros

_TARGET_MACRO = re.compile(rb"__SYCL_TARGET_")


def check(scene: Scene) -> Iterator[Finding]:
    for conditional in conditionals_naming(scene, _TARGET_MACRO):
        branches = conditional.branches if conditional.follows_sycl_header else ()
        leaves = [leaf for branch in branches for leaf in leaves_of(scene, branch.condition)]
        by_value = {leaf.text for leaf in leaves if leaf.kind == "macro"}
        for leaf in leaves:
            name = leaf.text
            is_tested = leaf.kind == "defined" and name in header_target_macros() and name not in by_value
            if is_tested and leaf.span and not _only_makes_it_usable(conditional, name):
                yield Finding(
                    "always-defined-target-macro",
                    leaf.span,
                    f"'{name}' is defined on every target, because <sycl/sycl.hpp> sets it to 0 on the others; "
                    "test its value",
                    names(scene.unit.targets),
                    fixits=as_value_test(scene, leaf.span, name, unsafe=True),
                )


def _only_makes_it_usable(conditional: Conditional, name: str) -> bool:
    """A branch gives the macro a default, or goes on to test or use its value."""
    use = re.compile(rb"(\b(?:defined|(?:el)?ifn?def)[\s(]+)?\b%s\b" % name.encode())
    return any(not found[1] for branch in conditional.branches for found in use.finditer(branch.code))
