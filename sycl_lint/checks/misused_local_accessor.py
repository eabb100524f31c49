"""`misused-local-accessor`."""

from collections.abc import Iterator

from sycl_lint.analysis.host.values import Datum, LocalMemory, Record, parts
from sycl_lint.checks._findings import finding
from sycl_lint.diagnostics import Note
from sycl_lint.ir import nodes
from sycl_lint.ir.types import ArrayType, Home, IntegerType, RecordType, Type, class_name
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.walk import walk
from sycl_lint.program.anchors import Anchored, AtMoment
from sycl_lint.program.launches import Launch
from sycl_lint.program.scene import Scene
from sycl_lint.program.tracking import tracked_runs
from sycl_lint.semantics.device_library import is_local_memory
from sycl_lint.semantics.standard import is_standard

_RULE = "misused-local-accessor"


def check(scene: Scene) -> Iterator[Anchored]:
    yield from _taken_on_the_host(scene)
    for launch in scene.launches:
        if launch.kernel and not launch.kernel.function.is_pattern and not launch.shape:
            yield from _without_work_groups(scene, launch)


def _taken_on_the_host(scene: Scene) -> Iterator[Anchored]:
    for targets, run in tracked_runs(scene):
        for moment, origin, accessor, is_asked_for in dict.fromkeys(run.faults.local_pointers):
            aborts = is_asked_for and scene.unit.implementation.checks_local_accessors
            outcome = "the program aborts" if aborts else "it does not lead to the work-group's memory"
            yield finding(
                scene.host,
                _RULE,
                origin,
                f"the host takes a pointer from a local accessor, so {outcome} on {{targets}}; take it in the kernel",
                targets,
                anchor=AtMoment(*moment, (*targets,)),
                notes=_made_at(scene, accessor),
            )


def _without_work_groups(scene: Scene, launch: Launch) -> Iterator[Anchored]:
    """The runtime goes by the kernel's type, so an accessor that is empty or unused counts too."""
    held = [part.data for value in launch.arguments for part in parts(value)]
    if not any(map(_holds_local_memory, _types_in(held))) or not (kind := _kind_without_groups(launch)):
        return
    made = [each.origin for each in held if type(each) is LocalMemory]
    for target in launch.targets:
        if scene.unit.implementation.checks_local_accessors:
            outcome = "the launch throws"
        elif "omp" in target.backends:
            outcome = "its pointer is null"
        elif kind == "range":
            outcome = "work-groups of the runtime's choosing share it"
        else:
            continue
        yield finding(
            scene,
            _RULE,
            launch.site.origin,
            f"a {kind} kernel has no work-groups but holds local memory, so {outcome} on {{targets}}; use an nd_range",
            [target],
            anchor=launch,
            notes=_made_at(scene, next(iter(made), None)),
        )


def _types_in(held: list[Datum]) -> Iterator[Type]:
    for record in (each for each in held if type(each) is Record):
        if record.closure:
            yield from (each.type for each in record.closure.captured if each not in record.closure.by_reference)
        elif record.type:
            yield record.type


def _holds_local_memory(declared: object) -> bool:
    if isinstance(declared, ArrayType):
        return _holds_local_memory(declared.element)
    if not isinstance(declared, RecordType):
        return False
    if declared.home is Home.BUILTIN:
        is_holder = is_standard(declared, "array,pair,tuple")
        return is_local_memory(declared) or (is_holder and any(map(_holds_local_memory, declared.arguments)))
    return any(map(_holds_local_memory, (*declared.bases, *(field.type for field in declared.fields))))


def _kind_without_groups(launch: Launch) -> str | None:
    """DPC++ runs a reduction over a range in work-groups of its own, and does not throw."""
    if launch.site.name == "single_task":
        return "single_task"
    if launch.site.name != "parallel_for" or launch.caller is None:
        return None
    submissions = (node for node in walk(launch.caller.function.body) if type(node) is nodes.Submission)
    types = next((each.argument_types for each in submissions if each.site is launch.host_site), [])
    is_range = any(class_name(each) == "range" or isinstance(each, IntegerType) for each in types)
    return "range" if is_range and "reduction_variable" not in map(class_name, types) else None


def _made_at(scene: Scene, accessor: Origin) -> list[Note]:
    return [scene.host.program.note_at(accessor, "the local memory is asked for here")] if accessor else []
