"""From one parsed pass over a unit to its findings."""

from sycl_lint.checks import all_checks
from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import Span
from sycl_lint.ir.types import Home
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.program import Program
from sycl_lint.frontend.translation import Translation
from sycl_lint.program.results import CallGraph, UnitResult
from sycl_lint.reach.exports import call_graph
from sycl_lint.reach.kernel_records import kernel_records
from sycl_lint.reach.scene import Scene, names

_MOST_ERRORS_SHOWN = 20
_CHECKS = all_checks()


class Examination:
    """Takes the passes of one unit in turn. The host's comes first, and must stay open to the end."""

    def __init__(self, unit: Unit, pass_count: int) -> None:
        self._unit, self._is_alone = unit, pass_count == 1
        self._host: Scene | None = None
        self._first_node = 0

    def examine(self, translation: Translation, view: Pass) -> UnitResult:
        scene = Scene(self._unit, Program(translation), view.targets, self._first_node, self._host, self._is_alone)
        result = _result_of(scene)
        self._host, self._first_node = scene.host, scene.graph.end
        return result


def _result_of(scene: Scene) -> UnitResult:
    findings = list(dict.fromkeys(finding for check in _CHECKS for finding in check(scene) if finding.targets))
    translation = scene.program.translation
    kernels = kernel_records(scene) if scene.targets else []
    anchors = [node for node in (*(f.node for f in findings), *(k.node for k in kernels)) if node is not None]
    skipped: list[Span] = [
        text.span(branch.start, branch.stop)
        for text, branches in translation.skipped.items()
        if text.may_hold_suppressions
        for branch in branches
    ]
    return UnitResult(
        findings=tuple(findings),
        kernels=tuple(kernels),
        graph=call_graph(scene, anchors) if scene.targets else CallGraph(),
        clang_errors=tuple(map(scene.program.note, translation.errors[:_MOST_ERRORS_SHOWN])),
        files=tuple(text.path for text in translation.homes),
        system_files=tuple(text.path for text, home in translation.homes.items() if home is Home.LIBRARY),
        inactive=tuple((span, names(scene.targets)) for span in skipped if scene.targets),
    )
