"""`backend-mismatch`."""

from collections.abc import Iterator
from functools import cache, partial

from sycl_lint.analysis.doubts import doubted
from sycl_lint.analysis.host.routes import Condition, UnknownTest, tests_in
from sycl_lint.analysis.host.run import HostRun, run_host
from sycl_lint.analysis.host.state import Activation, ForeignInterop
from sycl_lint.checks._build_macros import undefined_behind
from sycl_lint.checks._fallbacks import Fallbacks
from sycl_lint.checks._findings import finding
from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import IntegerType
from sycl_lint.ir.walk import Node, children, walk
from sycl_lint.program.anchors import Anchored, AtMoment
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.semantics.devices import Device, plain_name
from sycl_lint.semantics.runtime import DEVICE_HANDLES, Runtime, holds_device, runtime_meaning
from sycl_lint.targets.targets import Target
from sycl_lint.wording import join_with_and

_TITLES = {
    "opencl": "OpenCL",
    "level_zero": "Level Zero",
    "cuda": "CUDA",
    "hip": "HIP",
    "omp": "OpenMP",
    "native_cpu": "Native CPU",
}
_UNKNOWN_BACKEND = "it is not known whose back end is tested"
_BRANCHING = (nodes.If, nodes.Choice, nodes.Logical, nodes.Loop, nodes.ForEach, nodes.Switch, nodes.Try)


def check(scene: Scene) -> Iterator[Anchored]:
    if _refuses_this_build(scene):
        return
    fallbacks = Fallbacks(scene)
    for targets, run in scene.host_side.runs if scene.host is scene else ():
        if not any(each.foreign_interop for each in run.activations):
            continue
        has_other_devices, keeps_only_others = _has_other_devices(run), _keeps_only_other_queues(run)
        reached = cache(partial(_reached_with_one_backend, scene, run))
        untested = set(fallbacks.uncovered_below(run.entries, _tests_unknown_backend))
        for activation in fallbacks.uncovered_below(run.entries):
            faults = [
                each
                for each in activation.foreign_interop
                if _is_about_target(each, has_other_devices)
                and (_makes_object(each.call) or not keeps_only_others)
                and not fallbacks.cover(activation.function, each.call.origin)
                and not _has_backend_by_macro(scene, each.call)
            ]
            for first, later in _by_first_to_fail(activation.function, faults):
                condition = first.condition
                if activation not in untested or _tests_unknown_backend(activation.function, condition):
                    # It is a test of the very property at stake, so it is no `unverified-guard`.
                    doubts, number = doubted(properties.ANY, _UNKNOWN_BACKEND), next(scene.host_side.code.test_numbers)
                    condition = UnknownTest(number, doubts, first.call.origin).decide(True, False)
                for target in targets:
                    if len(target.backends) == 1 or first.call in reached(target):
                        yield _finding(scene, activation, first._replace(condition=condition), later, target)


def _reached_with_one_backend(scene: Scene, run: HostRun, target: Target) -> set[nodes.Call]:
    """In the first run, each `get_backend()` may give another of the target's, and so slip past a test of them all."""
    entries = list(dict.fromkeys(each.function for each in run.entries))
    devices = (Device(target._replace(backends=(each,))) for each in target.backends)
    runs = (run_host(scene.host_side.code, device, entries, (), ()) for device in devices)
    return {use.call for each in runs for activation in each.activations for use in activation.foreign_interop}


def _tests_unknown_backend(function: Function, condition: Condition) -> bool:
    """A test on the way compares a `backend` from out of sight, such as a parameter, with one of its values."""
    unknown = {test.origin for test in tests_in(condition)}
    tested = (
        node.value if isinstance(node, nodes.Switch) else node.condition
        for node in (walk(function.body) if unknown else ())
        if isinstance(node, nodes.If | nodes.Choice | nodes.Switch) and node.origin in unknown
    )
    types = (getattr(part, "type", None) for each in tested for part in walk(each))
    return any(isinstance(each, IntegerType) and each.sycl_name == "backend" for each in types)


def _keeps_only_other_queues(run: HostRun) -> bool:
    """A member or a global is taken for the target's, but not if the file can only put another device's there."""
    made = [choice.may_be_target for each in run.activations for choice in each.choices if choice.makes_queue]
    kept = (variable for each in run.activations for variable in each.function.summary.shared)
    return bool(made) and not any(made) and any(holds_device(variable.type) for variable in kept)


def _has_backend_by_macro(scene: Scene, call: nodes.Call) -> bool:
    """Through a constant or a macro that it names. The `#if`s around it are a matter for `Fallbacks`."""
    return not scene.program.choosing_macros(call.origin).issuperset(undefined_behind(scene, call.origin))


def _refuses_this_build(scene: Scene) -> bool:
    """A file for one back end may say so with an `#error`."""
    places = (error.places[0] for error in scene.program.translation.errors if error.places)
    return any((directive := text.directive_at(offset)) and directive.name == "error" for text, offset in places)


def _has_other_devices(run: HostRun) -> bool:
    return any(
        any(not choice.may_be_target for choice in each.choices)
        or any(use.is_on_other_device or _makes_object(use.call) for use in each.foreign_interop)
        for each in run.activations
    )


def _makes_object(call: nodes.Call) -> bool:
    return runtime_meaning(call.callee) is Runtime.FROM_NATIVE


def _is_about_target(use: ForeignInterop, has_other_devices: bool) -> bool:
    """A buffer belongs to no one back end, and it is not known whose an event or a kernel is."""
    callee = use.call.callee
    if callee.name != "get_native" or (held := callee.parameters[0].class_name) in DEVICE_HANDLES:
        return not use.is_on_other_device
    return held != "buffer" and not has_other_devices


def _by_first_to_fail(
    function: Function, faults: list[ForeignInterop]
) -> Iterator[tuple[ForeignInterop, list[nodes.Call]]]:
    """Each with the calls for the same back end that come only after it, so that one guard mends them all."""
    branches = dict(_branches_around_calls(function.body, ())) if len(faults) > 1 else {}
    groups: list[tuple[ForeignInterop, list[nodes.Call]]] = []
    for fault in faults:
        for first, later in groups:
            outer, inner = branches.get(first.call, ()), branches.get(fault.call, ())
            if (first.backend, first.condition, outer) == (fault.backend, fault.condition, inner[: len(outer)]):
                later += [] if fault.call in (first.call, *later) else [fault.call]
                break
        else:
            groups.append((fault, []))
    yield from groups


def _branches_around_calls(node: Node, around: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    if isinstance(node, nodes.Call):
        yield node, around
    for child in children(node):
        yield from _branches_around_calls(child, (*around, child) if isinstance(node, _BRANCHING) else around)


def _finding(
    scene: Scene, activation: Activation, fault: ForeignInterop, later: list[nodes.Call], target: Target
) -> Anchored:
    call, title = fault.call, _title(fault.backend)
    if _makes_object(call):
        outcome = f"takes a handle from {title}, so it cannot work with {{targets}}"
    elif scene.unit.implementation.name == "dpcpp":
        outcome = f"asks for a handle from {title}, so it throws on {{targets}}"
    else:
        outcome = f"asks for a handle from {title}, so it silently gives another back end's on {{targets}}"
    return finding(
        scene,
        "backend-mismatch",
        call.origin,
        f"'{call.callee.name}' {outcome}; test 'get_backend()' first",
        [target],
        detail=f"has {join_with_and([_title(plain_name(each)) for each in target.backends])}",
        notes=[scene.program.note_at(each.origin, f"this call needs {title} too") for each in later],
        anchor=AtMoment(activation, fault.condition, (target,)),
        concern=properties.ANY,
    )


def _title(backend: str) -> str:
    return _TITLES.get(backend, f"'{backend}'")
