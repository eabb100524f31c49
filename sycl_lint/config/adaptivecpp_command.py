"""Recognises a command of AdaptiveCpp's, and reads its `--acpp-targets`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from sycl_lint.config.compiler_command import programs_of
from sycl_lint.config.target_lists import distinct_targets, parse_targets
from sycl_lint.errors import UsageError
from sycl_lint.targets.implementations import load_implementation
from sycl_lint.targets.targets import Target

ADAPTIVECPP = "adaptivecpp"
_FLOW_BY_OLD_NAME = {"spirv": "generic"}
"""hipSYCL's flow for Intel's GPUs, which `generic` has replaced."""
_FEATURE = re.compile(r"(xnack|sramecc)[+-]")


@cache
def marks() -> tuple[str, ...]:
    """Each of its commands has one of them in its text."""
    implementation = load_implementation(ADAPTIVECPP)
    return (*implementation.compilers, *implementation.flag_prefixes)


def is_adaptivecpp(arguments: Sequence[str]) -> bool:
    implementation = load_implementation(ADAPTIVECPP)
    return any(name in implementation.compilers for name in programs_of(arguments)) or any(
        word.startswith(implementation.flag_prefixes) for word in arguments
    )


def folder_names() -> list[str]:
    return list(load_implementation(ADAPTIVECPP).table["folder_names"])


def target_variables() -> list[str]:
    """Of the environment, and of CMake."""
    return list(load_implementation(ADAPTIVECPP).table["target_variables"])


def is_its_include_folder(folder: str) -> bool:
    names = "|".join(folder_names())
    return re.search(rf"/include/({names})(/|$)|/({names})/include$", folder.replace("\\", "/")) is not None


def names_targets(arguments: Sequence[str]) -> bool:
    return bool(_target_lists(arguments))


def flows_of(arguments: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(flow for flow, _ in _flows_and_gpus(arguments)))


def targets_of(arguments: Sequence[str]) -> tuple[Target, ...]:
    """Empty if the command leaves them to the installation."""
    named = (gpus or [flow] * (flow in ("omp", "generic")) for flow, gpus in _flows_and_gpus(arguments))
    return distinct_targets(target for names in named for target in parse_targets(names))


def _target_lists(arguments: Sequence[str]) -> list[str]:
    flags = (f"{prefix}targets" for prefix in load_implementation(ADAPTIVECPP).flag_prefixes)
    spellings = tuple(f"{name}=" for name in (*flags, *target_variables()))
    return [word.partition("=")[2] for word in arguments if word.startswith(spellings)]


def _flows_and_gpus(arguments: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    implementation = load_implementation(ADAPTIVECPP)
    lists = _target_lists(arguments)
    for part in filter(None, re.sub(r"[\"' \\]", "", lists[-1]).split(";")) if lists else ():
        spelling, _, names = part.partition(":")
        flow = re.split(r"[.-]", spelling)[0]
        flow = _FLOW_BY_OLD_NAME.get(flow, flow)
        if flow not in implementation.table["flows"]:
            known = ", ".join(implementation.table["flows"])
            raise UsageError(f"unknown flow '{spelling}' in --acpp-targets; the linter knows {known}")
        gpus = (name for name in re.split("[,:]", names) if name and not _FEATURE.fullmatch(name))
        yield flow, [re.sub("^cc", "sm_", name) for name in gpus]
