"""Recognises a command of AdaptiveCpp's, and reads its `--acpp-targets`."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache

from sycl_lint.config.target_lists import distinct_targets, parse_targets
from sycl_lint.errors import UsageError
from sycl_lint.targets.implementations import load_implementation
from sycl_lint.targets.targets import Target

ADAPTIVECPP = "adaptivecpp"
_VARIABLES = ("ACPP_TARGETS=", "HIPSYCL_TARGETS=")
_FEATURE = re.compile(r"(xnack|sramecc)[+-]")


@cache
def marks() -> tuple[str, ...]:
    """Each of its commands has one of them in its text."""
    implementation = load_implementation(ADAPTIVECPP)
    return (*implementation.compilers, *implementation.flag_prefixes)


def is_adaptivecpp(arguments: Sequence[str]) -> bool:
    """A launcher such as ccache, or `env` with its variables, may come before the compiler."""
    implementation = load_implementation(ADAPTIVECPP)
    first_flag = next((at for at, word in enumerate(arguments) if word.startswith("-")), len(arguments))
    programs = (os.path.basename(word) for word in arguments[:first_flag])
    return any(name in implementation.compilers for name in programs) or any(
        word.startswith(implementation.flag_prefixes) for word in arguments
    )


def flows_of(arguments: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(flow for flow, _ in _flows_and_gpus(arguments)))


def targets_of(arguments: Sequence[str]) -> tuple[Target, ...]:
    """Empty if the command leaves them to the installation."""
    named = (gpus or [flow] * (flow in ("omp", "generic")) for flow, gpus in _flows_and_gpus(arguments))
    return distinct_targets(target for names in named for target in parse_targets(names))


def _flows_and_gpus(arguments: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    implementation = load_implementation(ADAPTIVECPP)
    spellings = (*(f"{prefix}targets=" for prefix in implementation.flag_prefixes), *_VARIABLES)
    lists = [word.partition("=")[2] for word in arguments if word.startswith(spellings)]
    for part in filter(None, lists[-1].strip("\"'").replace(" ", "").split(";")) if lists else ():
        spelling, _, names = part.partition(":")
        flow = re.split(r"[.-]", spelling)[0]
        if flow not in implementation.table["flows"]:
            known = ", ".join(implementation.table["flows"])
            raise UsageError(f"unknown flow '{spelling}' in --acpp-targets; the linter knows {known}")
        gpus = (name for name in re.split("[,:]", names) if name and not _FEATURE.fullmatch(name))
        yield flow, [re.sub("^cc", "sm_", name) for name in gpus]
