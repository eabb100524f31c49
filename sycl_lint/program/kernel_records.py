"""The list of a pass's kernels, with how far each was understood."""

from sycl_lint.analysis.gaps import Gap
from sycl_lint.diagnostics import Note
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.linking import Linker
from sycl_lint.program.results import GapRecord, KernelRecord
from sycl_lint.program.scene import Scene, names
from sycl_lint.source.text import Place


def kernel_records(linker: Linker) -> list[KernelRecord]:
    scene = linker.scene
    records = [record for kernel in scene.kernels.values() for record in _records(scene, kernel, linker.node(kernel))]
    lost = scene.blind_spots.lost_launches()
    return records + [
        KernelRecord(span, "kernel", names(scene.targets), None, incomplete=cause) for span, cause in lost
    ]


def _records(scene: Scene, kernel: Kernel, node: int) -> list[KernelRecord]:
    problem = problem_of(scene, kernel)
    common = KernelRecord(
        scene.program.span(kernel.callable.origin),
        name_of(scene, kernel),
        (),
        node,
        uninstantiated=kernel.function.is_pattern and not problem,
        incomplete=problem,
    )
    alike: dict[KernelRecord, list[str]] = {}
    for target in scene.targets:
        coverage = scene.coverage(kernel, target)
        gaps = tuple(dict.fromkeys(gap_record(scene, kernel, gap) for gap in coverage.gaps))
        record = common._replace(emptied=scene.is_emptied(kernel, target), is_run=coverage.is_run, gaps=gaps)
        alike.setdefault(record, []).append(target.name)
    return [record._replace(targets=tuple(targets)) for record, targets in alike.items()]


def gap_record(scene: Scene, kernel: Kernel, gap: Gap) -> GapRecord:
    span = scene.program.span(kernel.callable.origin if gap.origin is None else gap.origin)
    return GapRecord(span, gap.kind.value, gap.message, gap.cure, gap.is_fatal)


def name_of(scene: Scene, kernel: Kernel) -> str:
    """A lambda goes by the function that holds it."""
    function, seen = kernel.callable, set()
    while function.is_lambda and function not in seen and scene.index.users(function):
        seen.add(function)
        function = (scene.index.mentioners.get(function) or scene.index.users(function))[0]
    name = function.owner if function.is_call_operator else function.name
    return "lambda" if name.startswith("(lambda") else name


def problem_of(scene: Scene, kernel: Kernel) -> Note | None:
    program = scene.program
    if not program.translation.errors:
        return None
    extent = program.extent(kernel.function.origin)
    if kernel.function.is_pattern and extent:
        return scene.blind_spots.cause_of_loss(Place(extent.text, extent.start))
    problem = next(filter(None, map(program.first_problem, kernel.functions)), None)
    if not problem and extent and any(extent.holds(probe.place) for probe in scene.unevaluated_sizes):
        return Note(program.span(kernel.function.origin), "its required sub-group size could not be evaluated")
    return problem
