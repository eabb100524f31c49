"""Answers a program's questions about the device, for one target, from the tables."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from sycl_lint.ir.functions import Link
from sycl_lint.semantics import properties
from sycl_lint.semantics.architectures import is_taken, vendor_of
from sycl_lint.reach.values import UNKNOWN, DeviceName, Items, Scalar, Value, from_options
from sycl_lint.targets.compiler import vendor_words
from sycl_lint.targets.targets import Target

Result = TypeVar("Result")
_Question = Callable[[Target, Any], Value]

_NOT_UNDERSTOOD = {
    **dict.fromkeys(
        ("max_num_sub_groups", "max_sub_group_size", "compile_sub_group_size", "gpu_eu_simd_width"),
        concerns.SUB_GROUP_SIZE,
    ),
    "preferred_work_group_size_multiple": concerns.SUB_GROUP_SIZE | concerns.WORK_GROUP_SIZE,
    "work_group_size": concerns.WORK_GROUP_SIZE,
    "max_work_item_sizes": concerns.WORK_GROUP_SIZE | concerns.GRID_SIZE,
    **dict.fromkeys(("max_work_groups", "max_global_work_groups"), concerns.GRID_SIZE),
    **dict.fromkeys(("double_fp_config", "native_vector_width_double", "preferred_vector_width_double"), concerns.FP64),
    **dict.fromkeys(("half_fp_config", "native_vector_width_half", "preferred_vector_width_half"), concerns.FP16),
    **dict.fromkeys(("aspects", "extensions"), concerns.ASPECTS_ONLY),
    **dict.fromkeys(("version", "driver_version", "backend_version", "device_id", "matrix_combinations"), concerns.ANY),
}
_EXTENSIONS = {"cl_khr_fp64": "fp64", "cl_khr_fp16": "fp16", "cl_khr_int64_base_atomics": "atomic64"}
_VENDORS_OWN_ASPECT = re.compile(r"ext_intel_(esimd|matrix|gpu_|legacy)|cuda_")


class Device:
    """It remembers what it was asked, so that a run can stand for every target that would answer alike."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._answers: dict[tuple[_Question, Hashable], Value] = {}

    def ask(self, question: _Question, subject: Hashable = None) -> Value:
        if (question, subject) not in self._answers:
            self._answers[question, subject] = question(self._target, subject)
        return self._answers[question, subject]

    def answers_like(self, target: Target) -> bool:
        return all(question(target, subject) == answer for (question, subject), answer in self._answers.items())


def run_per_target(targets: Sequence[Target], run: Callable[[Device], Result]) -> list[tuple[list[Target], Result]]:
    runs: list[tuple[Device, list[Target], Result]] = []
    for target in targets:
        alike = next((group for device, group, _ in runs if device.answers_like(target)), None)
        if alike is None:
            device = Device(target)
            runs.append((device, [target], run(device)))
        else:
            alike.append(target)
    return [(group, result) for _, group, result in runs]


def _fact(answer: object, concern: int) -> Value:
    if answer is None:
        return Value(None, concern, concern)
    return Value(int(answer) if isinstance(answer, bool) else answer, concern)


def info(target: Target, descriptor: str) -> Value:
    """`get_info`, by the descriptor's name."""
    if descriptor == "sub_group_sizes":
        is_known = target.sub_group_sizes and not (target.is_generic and len(target.sub_group_sizes) > 1)
        sizes = tuple(Value(size, concerns.SUB_GROUP_SIZE) for size in target.sub_group_sizes or ())
        return _fact(Items(sizes) if is_known else None, concerns.SUB_GROUP_SIZE)
    known = {
        "max_work_group_size": (target.max_work_group_size, concerns.WORK_GROUP_SIZE),
        "local_mem_size": (target.local_memory_bytes, concerns.LOCAL_MEMORY),
        "max_parameter_size": (target.kernel_argument_bytes, concerns.ARGUMENT_SIZE),
        "vendor_id": (target.vendor_id, concerns.ANY),
        "architecture": (None if target.is_generic else target.order_id, concerns.ANY),
        "device_type": (_device_type(target), concerns.ANY),
        "vendor": (DeviceName(), concerns.ANY),
        "name": (DeviceName(), concerns.ANY),
    }
    if descriptor in known:
        return _fact(*known[descriptor])
    return _fact(None, _NOT_UNDERSTOOD[descriptor]) if descriptor in _NOT_UNDERSTOOD else UNKNOWN


def _device_type(target: Target) -> str | None:
    return {"cpu": "cpu", "any": None}.get(target.vendor, "gpu")


def backend(target: Target, _: None) -> Value:
    return _fact(from_options(name.removeprefix("ext_oneapi_") for name in target.backends), concerns.ANY)


def has_aspect(target: Target, aspect: str) -> Value:
    aspect = _EXTENSIONS.get(aspect, aspect)
    if aspect in concerns.ASPECTS:
        is_known = aspect in (*target.aspects_present, *target.aspects_lacking)
        return _fact(aspect in target.aspects_present if is_known else None, concerns.ASPECTS[aspect])
    if aspect in ("gpu", "cpu", "accelerator", "host"):
        kind = _device_type(target)
        return Value(int(kind == aspect), concerns.ANY) if kind else UNKNOWN
    return _fact(None, concerns.ANY) if _VENDORS_OWN_ASPECT.match(aspect) or aspect.startswith("cl_") else UNKNOWN


def is_architecture(target: Target, wanted: Scalar) -> Value:
    """An order id, or a vendor for a category. On the host this works for every target."""
    vendor = wanted if isinstance(wanted, str) else vendor_of(wanted)
    if target.vendor == "any" or vendor != target.vendor or isinstance(wanted, str):
        return _fact(None if target.vendor == "any" else vendor == target.vendor, concerns.ANY)
    return _fact(None if target.is_generic else wanted == target.order_id, concerns.ANY)


def name_holds(target: Target, search: tuple[str, bool]) -> Value:
    """Whether a name holds some text, or equals it. Letter case is ignored, since programs often fold it first."""
    text, must_equal = search[0].lower(), search[1]
    if text in map(str.lower, target.vendor_names):
        return _fact(True, concerns.ANY)
    for vendor, words in vendor_words().items():
        if target.vendor in vendor_words() and re.search(rf"\b({'|'.join(words.vendor + words.products)})", text):
            is_plain = not must_equal and any(text in word or text == f"{word}(r)" for word in words.vendor)
            return _fact(False if vendor != target.vendor else is_plain or None, concerns.ANY)
    return _fact(None, concerns.ANY)


def takes_branch(target: Target, link: Link) -> Value:
    return _fact(is_taken(link, target), concerns.ANY)
