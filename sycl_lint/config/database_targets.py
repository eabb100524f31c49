"""The targets that a DPC++ command line builds for."""

import re
from collections.abc import Iterator, Sequence

from sycl_lint.config.target_lists import distinct_targets, parse_targets
from sycl_lint.targets.loading import load_table
from sycl_lint.targets.targets import Target, resolve_intel_devices, resolve_target

_TARGET_LISTS = ("-fsycl-targets=", "--offload-targets=")
# Back-end options come as one quoted argument or as several, so they are looked for in the joined text.
_GPU_ARCHITECTURE = r"--(?:offload-arch|cuda-gpu-arch)[= ]([^\s\"']+)"
_INTEL_DEVICE = r"(?:(?<![\w-])|(?<=-Xs))-device[= ]+[\"']?([^\s\"']+)"


def targets_of_command(arguments: Sequence[str]) -> tuple[Target, ...]:
    """Empty if the command names none: DPC++'s default, `spir64`, says nothing about the GPUs that matter."""
    lists = [argument.partition("=")[2] for argument in arguments if argument.startswith(_TARGET_LISTS)]
    if not lists and "-fsycl" not in arguments:
        return ()
    devices = list(_devices(" ".join(arguments)))
    narrowed = {device.vendor for device in devices}
    named = [target for target in parse_targets(lists[-1:]) if not (target.is_generic and target.vendor in narrowed)]
    return distinct_targets((*named, *devices))


def _devices(command: str) -> Iterator[Target]:
    for names in re.findall(_GPU_ARCHITECTURE, command):
        for name in names.split(","):
            if name.startswith(("sm_", "gfx")):
                yield from parse_targets([name])
            elif name in load_table("cpu")["offload_architectures"]:
                yield resolve_target("spir64_x86_64")
            elif name != "native":
                yield from resolve_intel_devices(name)
    for names in re.findall(_INTEL_DEVICE, command):
        yield from resolve_intel_devices(names)
