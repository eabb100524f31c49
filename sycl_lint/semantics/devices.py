"""Answers a program's questions about the device, for one target, from the tables."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from sycl_lint.ir.functions import Link
from sycl_lint.semantics import properties
from sycl_lint.semantics.architectures import is_taken, vendor_of
from sycl_lint.targets.atomics import lacks_host_atomics
from sycl_lint.targets.compiler import vendor_words
from sycl_lint.targets.extensions import has_extension
from sycl_lint.targets.implementations import load_implementation
from sycl_lint.targets.targets import Target


class Answer(NamedTuple):
    properties: int
    """What it tells about. None of them for an answer that no rule has at stake."""
    value: int | str | tuple[int, ...] | frozenset[str] | None = None
    """A number, a text, a list of numbers, or the enumerators that it may be. None if the tables cannot tell."""
    least: int | None = None
    """A bound on a number that they cannot tell."""


Result = TypeVar("Result")
Question = Callable[[Target, Any], Answer]

NAME_DESCRIPTORS = frozenset({"vendor", "name"})
_NOT_IN_TABLES = {
    **dict.fromkeys(
        ("max_num_sub_groups", "compile_sub_group_size", "gpu_eu_simd_width"),
        properties.SUB_GROUP_SIZE,
    ),
    "preferred_work_group_size_multiple": properties.SUB_GROUP_SIZE | properties.WORK_GROUP_SIZE,
    "matrix_combinations": properties.MATRICES,
    **dict.fromkeys(("atomic_memory_order_capabilities", "atomic_fence_order_capabilities"), properties.MEMORY_ORDERS),
    "work_group_size": properties.WORK_GROUP_SIZE,
    "max_work_item_sizes": properties.WORK_GROUP_SIZE | properties.GRID_SIZE,
    **dict.fromkeys(("max_work_groups", "max_global_work_groups"), properties.GRID_SIZE),
    **dict.fromkeys(
        ("double_fp_config", "native_vector_width_double", "preferred_vector_width_double"), properties.FP64
    ),
    **dict.fromkeys(("half_fp_config", "native_vector_width_half", "preferred_vector_width_half"), properties.FP16),
    **dict.fromkeys(("aspects", "extensions"), properties.ASPECTS_ONLY),
    **dict.fromkeys(("usm_system_allocations", "host_unified_memory"), properties.SYSTEM_MEMORY),
    **dict.fromkeys(
        ("version", "driver_version", "backend_version", "device_id", *NAME_DESCRIPTORS),
        properties.ANY,
    ),
}
_EXTENSIONS = {"cl_khr_fp64": "fp64", "cl_khr_fp16": "fp16", "cl_khr_int64_base_atomics": "atomic64"}
DEVICE_TYPES = ("gpu", "cpu", "accelerator", "host")
_VENDORS_OWN_ASPECT = re.compile(r"ext_intel_(esimd|matrix|gpu_|legacy)|cuda_|cl_")


class Device:
    """It remembers what it was asked, so that a run can stand for every target that would answer alike."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._answers: dict[tuple[Question, Hashable], Answer] = {}

    def ask(self, question: Question, subject: Hashable = None) -> Answer:
        if (question, subject) not in self._answers:
            self._answers[question, subject] = question(self._target, subject)
        return self._answers[question, subject]

    def takes_branch(self, link: Link) -> bool:
        return bool(self.ask(_takes_branch, link).value)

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


def plain_name(enumerator: str) -> str:
    """Of a back end, an aspect, a type of device or a category of architectures, as the questions here take it."""
    return enumerator.removeprefix("ext_oneapi_").removesuffix("_gpu")


def info(target: Target, descriptor: str) -> Answer:
    """`get_info`, by the descriptor's name."""
    sizes, kind = target.sub_group_sizes, _device_type(target)
    has_sizes = sizes and not (target.is_generic and len(sizes) > 1)
    known = {
        "sub_group_sizes": Answer(properties.SUB_GROUP_SIZE, tuple(sizes or ()) if has_sizes else None),
        "max_sub_group_size": Answer(properties.SUB_GROUP_SIZE, least=min(sizes or (1,))),
        "max_work_group_size": Answer(properties.WORK_GROUP_SIZE, target.max_work_group_size),
        "local_mem_size": Answer(properties.LOCAL_MEMORY, target.local_memory_bytes),
        "max_parameter_size": Answer(properties.ARGUMENT_SIZE, target.kernel_argument_bytes),
        "vendor_id": Answer(properties.ANY, target.vendor_id),
        "architecture": Answer(properties.ANY, None if target.is_generic else target.order_id),
        "device_type": Answer(properties.ANY, frozenset((kind,)) if kind else None),
    }
    return known.get(descriptor) or Answer(_NOT_IN_TABLES.get(descriptor, 0))


def version(target: Target, _: None) -> Answer:
    """`info::device::version`, less the features that AMD's may end in, as `gfx90a:xnack-` does.

    From `device.cpp` in each of Unified Runtime's adapters, and `get_device_arch` in AdaptiveCpp's hardware managers.
    An Intel GPU's is the one on Level Zero.
    """
    is_dpcpp = target.implementation in (None, "dpcpp")
    if found := re.search(r"gfx[0-9a-f]+$", target.name):
        return Answer(properties.ANY, found[0])
    if found := re.search(r"sm_(\d+)(\d)[a-z]?$", target.name):
        return Answer(properties.ANY, f"{found[1]}.{found[2]}" if is_dpcpp else f"sm_{found[1]}{found[2]}")
    if target.vendor == "intel" and is_dpcpp and target.order_id and not target.is_generic:
        ip_version = target.order_id >> 8
        return Answer(properties.ANY, f"{ip_version >> 22}.{ip_version >> 14 & 0xFF}.{ip_version & 0x3F}")
    return Answer(properties.ANY)


def has_several_versions(target: Target, _: None) -> Answer:
    """Each of its back ends gives its own."""
    return Answer(properties.ANY, target.vendor == "intel")


def _device_type(target: Target) -> str | None:
    return {"cpu": "cpu", "any": None}.get(target.vendor, "gpu")


def backend(target: Target, _: None) -> Answer:
    return Answer(properties.ANY, frozenset(map(plain_name, target.backends)) or None)


def has_aspect(target: Target, aspect: str) -> Answer:
    aspect = _EXTENSIONS.get(aspect, aspect)
    if (stated := load_implementation(target.implementation).stated_aspects.get(aspect)) is not None:
        return Answer(properties.ASPECTS[aspect], stated)
    if aspect in properties.ASPECTS:
        is_known = aspect in (*target.aspects_present, *target.aspects_lacking)
        return Answer(properties.ASPECTS[aspect], aspect in target.aspects_present if is_known else None)
    if (is_there := has_extension(target, aspect)) is not None:
        # Having one vendor's own aspect also tells the vendor.
        return Answer(properties.ANY if _VENDORS_OWN_ASPECT.match(aspect) else properties.EXTENSIONS, is_there)
    if aspect in DEVICE_TYPES:
        kind = _device_type(target)
        is_the_host = aspect == "host" and "omp" in target.backends
        is_accelerator = (aspect, kind, target.implementation) == ("accelerator", "gpu", "adaptivecpp")
        return Answer(properties.ANY, kind == aspect or is_the_host or is_accelerator) if kind else Answer(0)
    if aspect == "usm_atomic_host_allocations" and lacks_host_atomics(target):
        return Answer(properties.SYSTEM_MEMORY, False)
    if aspect == "usm_system_allocations":
        return Answer(properties.SYSTEM_MEMORY)
    return Answer(properties.ANY if _VENDORS_OWN_ASPECT.match(aspect) else 0)


def is_architecture(target: Target, wanted: int | str) -> Answer:
    """An order id, or a vendor for a category. On the host this works for every target."""
    vendor = wanted if isinstance(wanted, str) else vendor_of(wanted)
    if target.vendor == "any" or vendor != target.vendor or isinstance(wanted, str):
        return Answer(properties.ANY, None if target.vendor == "any" else vendor == target.vendor)
    return Answer(properties.ANY, None if target.is_generic else wanted == target.order_id)


def name_holds(target: Target, search: tuple[str, bool]) -> Answer:
    """Whether a name holds some text, or equals it. Letter case is ignored, since programs often fold it first."""
    text, must_equal = search[0].lower(), search[1]
    if text in map(str.lower, target.vendor_names):
        return Answer(properties.ANY, True)
    for vendor, words in vendor_words().items():
        is_shortened = " " in text.strip() and any(word.startswith(text) for word in words.vendor)
        is_named = is_shortened or re.search(rf"\b({'|'.join(words.vendor + words.products)})", text)
        if target.vendor in vendor_words() and is_named:
            is_plain = not must_equal and any(text in word or text == f"{word}(r)" for word in words.vendor)
            return Answer(properties.ANY, False if vendor != target.vendor else is_plain or None)
    return Answer(properties.ANY)


def _takes_branch(target: Target, link: Link) -> Answer:
    return Answer(properties.ANY, is_taken(link, target))
