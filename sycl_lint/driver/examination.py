"""From the parsed passes over a unit to its findings."""

from sycl_lint.analysis.memos import forget_unit
from sycl_lint.analysis.transcripts import Transcripts
from sycl_lint.checks import checks_within
from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import Span
from sycl_lint.frontend.lasting_names import LastingNames
from sycl_lint.frontend.linked_program import LinkedProgram
from sycl_lint.frontend.passes import Pass
from sycl_lint.frontend.program import Program
from sycl_lint.frontend.translation import Translation
from sycl_lint.ir.types import Home
from sycl_lint.modules.importing import Importer
from sycl_lint.modules.questions import Ask
from sycl_lint.program.anchors import Anchored
from sycl_lint.program.attribution import with_layer
from sycl_lint.program.exports import host_graph, kernels_graph
from sycl_lint.program.graph import Graph
from sycl_lint.program.host_pass import HOST
from sycl_lint.program.kernel_names import KernelNames
from sycl_lint.program.kernel_records import kernel_records
from sycl_lint.program.linking import Linker, link_host
from sycl_lint.program.results import Finding, UnitResult
from sycl_lint.program.scene import Scene, names
from sycl_lint.source.conditionals import single_branches
from sycl_lint.source.files import Sources


class Examination:
    """Takes the passes of one unit in turn. The host's comes first, and must stay open to the end."""

    def __init__(
        self, unit: Unit, ask: Ask | None, sources: Sources, transcripts: Transcripts | None, *, has_one_pass: bool
    ) -> None:
        self._ask, self._sources, self._transcripts = ask, sources, transcripts
        self._unit, self._is_alone = unit, has_one_pass
        self._host: tuple[Program, Scene] | None = None
        self._graph = Graph()

    def examine(self, translation: Translation, view: Pass) -> UnitResult:
        host_program, host_scene = self._host or (None, None)
        if self._ask:
            importer = Importer(self._ask, names(view.targets))
            program: Program = LinkedProgram(translation, host_program, importer, self._sources)
        else:
            program = Program(translation, host_program)
        scene = Scene(self._unit, program, view.targets, host_scene, self._is_alone, self._transcripts)
        if self._host is None:
            self._host = program, scene
            link_host(self._graph, scene.host_side)
        linker = Linker(self._graph, scene)
        kernel_names = KernelNames(LastingNames(program).of)
        checks = checks_within(self._unit.needs, self._unit.implementation.name)
        found = (_linked(each, linker, kernel_names) for check in checks for each in check(scene))
        findings = tuple(dict.fromkeys(finding for finding in found if finding.targets))
        kernels = kernel_records(linker) if scene.targets else []
        if self._transcripts:
            self._transcripts.end_pass()
        if scene.host is scene and not self._is_alone:
            # It stays open beside the next pass, and its trees are a fifth of the memory. Its IR is all that is needed.
            program.forget_trees({*scene.index.at_and_below(scene.kernels), *scene.host_side.activations})
        anchors = [node for node in (*(f.node for f in findings), *(k.node for k in kernels)) if node is not None]
        skipped: list[Span] = [
            text.span(branch.start, branch.stop)
            for text, ranges in translation.skipped.items()
            if ranges and text.may_hold_suppressions
            for each in ranges
            for branch in single_branches(translation, text, each)
        ]
        skipping = (*names(scene.targets), HOST) if scene.host is scene else names(scene.targets)
        result = UnitResult(
            findings=findings,
            kernels=tuple(kernels),
            clang_errors=tuple(map(program.note, translation.errors)),
            files=tuple(text.path for text in translation.homes),
            system_files=tuple(text.path for text, home in translation.homes.items() if home is Home.LIBRARY),
            inactive=tuple((span, skipping) for span in skipped),
        )
        return result._replace(graph=kernels_graph(linker, anchors)) if scene.targets else result

    def finish(self) -> UnitResult:
        """What the host's side adds, after the last pass."""
        assert self._host
        program, scene = self._host
        spent = tuple(program.span(function.origin) for function in scene.host_side.over_budget())
        result = UnitResult(graph=host_graph(self._graph, scene.host_side), over_budget=spent)
        forget_unit()
        return result


def _linked(found: Finding | Anchored, linker: Linker, kernel_names: KernelNames) -> Finding:
    if isinstance(found, Finding):
        return found
    finding, anchor = found
    if anchor is None or not finding.targets:
        return finding
    placed = with_layer(finding, anchor, linker.scene)
    return placed._replace(node=linker.node(anchor), kernel=kernel_names.label_at(anchor))
