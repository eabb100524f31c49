"""`unreached-target`."""

import re
from collections.abc import Hashable, Iterator

from sycl_lint.analysis.host.run import HostRun, run_host
from sycl_lint.analysis.host.state import Activation, DeviceChoice
from sycl_lint.checks._build_macros import undefined_among, undefined_behind
from sycl_lint.checks._fallbacks import Fallbacks, is_main
from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home, IntegerType, RecordType
from sycl_lint.ir.variables import Storage
from sycl_lint.program.anchors import Anchored, AtMoment
from sycl_lint.program.scene import Scene
from sycl_lint.semantics.devices import Answer, Device, Question
from sycl_lint.semantics.runtime import LAUNCH_NAMES, Runtime, holds_device, owns_new_queue, runtime_meaning
from sycl_lint.source.conditionals import chains_in, read_chain
from sycl_lint.source.text import Place

_Choice = tuple[Activation, DeviceChoice]
_CHOOSING_WORDS = re.compile(rb"queue|selector|get_devices|get_platforms")


def check(scene: Scene) -> Iterator[Anchored]:
    for targets, run in scene.host_side.runs if scene.host is scene else ():
        for main in (each for each in run.entries if is_main(each.function)):
            if not (refusals := _refusals(scene, run, main)):
                continue
            (activation, first), *others = refusals
            cause = (
                "only other devices can be chosen for this queue"
                if first.is_handed_on
                else f"this selector accepts only {'a CPU' if first.asks_for_cpu else 'other devices'}"
            )
            later = dict.fromkeys(each.origin for _, each in others if each.origin != first.origin)
            yield finding(
                scene,
                "unreached-target",
                first.origin,
                f"{cause}, and there is no fallback, so the program never runs on {{targets}}",
                targets,
                notes=[scene.program.note_at(each, "this choice is no fallback") for each in later],
                anchor=AtMoment(activation, True, tuple(targets)),
            )


def _refusals(scene: Scene, run: HostRun, main: Activation) -> list[_Choice]:
    """The choices that keep the target out, the likeliest cause first. Empty if it may get a queue after all."""
    activations = [each for each in run.activations if each not in run.for_others]
    choices = [(each, choice) for each in activations for choice in each.choices]
    refused = [(each, choice) for each, choice in choices if choice.makes_queue and not choice.may_be_target]
    # A device that is made of another back end's handle is a `backend-mismatch`.
    wrapped = (use for each in activations for use in each.foreign_interop if not use.is_on_other_device)
    if not refused or any(runtime_meaning(use.call.callee) is Runtime.FROM_NATIVE for use in wrapped):
        return []
    code = scene.host_side.code
    functions, has_kernels = code.callees(main.function), main.function in code.launching
    launches = [launch for each in activations if each.function in functions for launch in each.launches]
    # A default queue that is assigned to, and that gets none of the kernels, only holds the place of another.
    is_replaced = has_kernels and not launches and any(map(_assigns_queue, _callees(functions)))
    if any(each.makes_queue and each.may_be_target and not (each.is_default and is_replaced) for _, each in choices):
        return []
    selectors = [(each, choice) for each, choice in choices if not (choice.may_be_target or choice.is_handed_on)]
    causes = [each for each in selectors if each in refused] or selectors or refused
    fallbacks = Fallbacks(scene)
    uncovered = set(fallbacks.uncovered_below([main]))
    is_excused = (
        not (has_kernels or _has_other_work(functions))
        or any(launch.site.name not in LAUNCH_NAMES for launch in launches)  # a library has a queue of its own
        or _has_unseen_queue(scene, functions, {each.function for each in activations})
        or (any(choice.asks_for_cpu for _, choice in causes) and any(map(_may_choose_again, functions)))
        or any(each not in uncovered or fallbacks.cover(each.function, choice.origin) for each, choice in causes)
        or _is_left_to_build(scene, functions, causes)
        or (not selectors and not _may_take_some_device(scene, main.function, refused))
    )
    return [] if is_excused else causes


class _AnyDevice(Device):
    """It may pass any test."""

    def ask(self, question: Question, subject: Hashable = None) -> Answer:
        return Answer(super().ask(question, subject).properties)


def _may_take_some_device(scene: Scene, main: Function, refused: list[_Choice]) -> bool:
    """Otherwise it is the target's place in a list that keeps it out, and the order of devices is not known."""
    run = run_host(scene.host_side.code, _AnyDevice(scene.unit.targets[0]), [main], (), ())
    taken = {choice.origin for each in run.activations for choice in each.choices if choice.may_be_target}
    return taken.issuperset(choice.origin for _, choice in refused)


def _callees(functions: list[Function]) -> Iterator[Function]:
    return (site.callee for function in functions for site in function.summary.calls if site.is_live)


def _takes_only_queue(function: Function) -> bool:
    return [each.class_name for each in function.parameters] == ["queue"]


def _assigns_queue(callee: Function) -> bool:
    return callee.name == "operator=" and _takes_only_queue(callee)


def _makes_queue(callee: Function) -> bool:
    """Not as a copy."""
    is_constructor = _makes_handle(callee) and callee.owner == "queue"
    return (is_constructor and not _takes_only_queue(callee)) or owns_new_queue(callee)


def _may_choose_again(function: Function) -> bool:
    """Its body is out of sight, and it is given no device."""
    is_unseen = function.home is Home.PROJECT and not (function.summary.has_body or function.is_defaulted)
    return is_unseen and not any(holds_device(each.type) for each in function.parameters)


def _has_unseen_queue(scene: Scene, functions: list[Function], run: set[Function]) -> bool:
    """One may come from a function that was not run, from a library or a container, or from another file."""
    if any(map(_makes_queue, _callees([each for each in functions if each not in run]))):
        return True
    if any(map(_gives_unseen_queue, _callees(functions))):
        return True
    declared = {each for function in functions for each in scene.host_side.code.outline(function.body).declared}
    return any(
        each.storage is Storage.STATIC and holds_device(each.type) and not each.initializer and each not in declared
        for function in functions
        for each in function.summary.shared
    )


def _gives_unseen_queue(callee: Function) -> bool:
    if callee.namespace == "std":
        builds_element = callee.name.startswith(("emplace", "resize")) or (
            callee.is_constructor and any(isinstance(each.type, IntegerType) for each in callee.parameters)
        )
        held = callee.record.arguments if builds_element and callee.record else ()
        return any(isinstance(each, RecordType) and each.sycl_name == "queue" for each in held)
    return not callee.is_sycl and _is_unread(callee) and holds_device(callee.result)


def _is_unread(function: Function) -> bool:
    return function.home is Home.BUILTIN or not (function.summary.has_body or function.is_defaulted)


def _has_other_work(functions: list[Function]) -> bool:
    """Than kernels. A program that only describes a device loses nothing."""
    return any(
        runtime_meaning(callee) is Runtime.SUBMIT
        or (
            _is_unread(callee)
            and callee.namespace != "std"
            and not (callee.is_sycl and callee.owner)
            and any(each.class_name == "queue" for each in callee.parameters)
        )
        for callee in _callees(functions)
    )


def _is_left_to_build(scene: Scene, functions: list[Function], causes: list[_Choice]) -> bool:
    """A macro that the run leaves undefined could add a queue, or change what a test of the device accepts."""
    program, asking = scene.program, scene.host_side.code.asking
    tests = [each for each in functions if each in asking and not each.summary.launches and _takes_device(each)]
    if any(undefined_behind(scene, each) for each in (*(f.origin for f in tests), *(c.origin for _, c in causes))):
        return True
    extents = [extent for each in tests if (extent := program.extent(each.origin))]
    # Of another file's function only the place is known, so any `#if` in that file may lie in it.
    choosers = (
        f for f in functions if f.summary.is_imported and (_takes_device(f) or any(map(_makes_handle, _callees([f]))))
    )
    elsewhere = {extent.text for each in choosers if (extent := program.extent(each.origin))}
    for text in {*program.project_texts, *elsewhere}:
        for chain in chains_in(text):
            start, end = Place(text, chain.directives[0].start), chain.directives[-1].start
            chooses = _CHOOSING_WORDS.search(text.code, start.offset, end) or any(e.holds(start) for e in extents)
            is_read = (chooses or text in elsewhere) and not program.translation.is_skipped(start)
            if is_read and undefined_among(scene, read_chain(program.translation, text, chain).macros()):
                return True
    return False


def _makes_handle(callee: Function) -> bool:
    return runtime_meaning(callee) is Runtime.MAKE_HANDLE


def _takes_device(function: Function) -> bool:
    return any(each.class_name in ("device", "platform") for each in function.parameters)
