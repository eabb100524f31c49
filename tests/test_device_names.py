"""ocloc's device names, after `-device` and in `--targets`, and the other names that a build gives its devices."""

import json
import shlex

import pytest
from sandbox import INCLUDE, Sandbox

from sycl_lint.config.database_targets import targets_of_command
from sycl_lint.config.target_lists import glob_problem, parse_targets
from sycl_lint.errors import UsageError
from sycl_lint.targets.loading import load_table
from sycl_lint.targets.ocloc_names import all_gpus, device_names, gpus_of_device
from sycl_lint.targets.targets import all_targets, matches_glob, resolve_target

GEN = "-fsycl-targets=spir64_gen"


def built_for(flags: str) -> list[str]:
    return [target.name for target in targets_of_command(shlex.split(f"icpx -fsycl {flags}"))]


@pytest.mark.parametrize(
    ("device", "gpus"),
    [
        ("ats-m150", "acm_g10"),
        ("RPL-P", "adl_p"),
        ("mtl-p", "mtl_h"),
        ("adls", "adl_s"),
        ("bmg_g21", "bmg_g21"),
        ("dg2-g11-b1", "acm_g11"),
        ("pvc-xt-c0-vg", "pvc_vg"),
        ("20.1.0", "bmg_g21"),
        (str(0x030F0007), "pvc"),
        ("0x0BD5", "pvc"),
        ("0xbd5", "pvc"),
        ("mtl", "mtl_u mtl_h"),
        ("xe2-hpg", "bmg_g21 bmg_g31"),
        ("XE_HPG_CORE", "acm_g10 acm_g11 acm_g12"),
        ("acm-g10,12.60.7", "acm_g10 pvc"),
        ("skl:cfl", "skl kbl cfl"),
        ("cfl:skl", "skl kbl cfl"),
        ("dg1:acm-g10", "dg1 acm_g10"),
        (":skl", "bdw skl"),
        ("xe3p:", "nvl_p cri"),
        ("xe-hpg:xe-hpc", "acm_g10 acm_g11 acm_g12 pvc"),
    ],
)
def test_names(device: str, gpus: str) -> None:
    expected = [f"intel_gpu_{gpu}" for gpu in gpus.split()]
    assert built_for(f"{GEN} -Xs '-device {device}'") == expected
    assert [target.name for target in parse_targets([device])] == expected


def test_the_two_tables_agree() -> None:
    gpus = [target for target in all_targets() if target.vendor == "intel" and not target.is_generic]
    assert set(built_for(f"{GEN} -Xs '-device *'")) == {gpu.name for gpu in gpus}
    for gpu in gpus:
        for name in (gpu.name, *gpu.aliases):
            assert gpus_of_device(name.removeprefix("intel_gpu_")) == (gpu.name,)
    assert {gpu for name in device_names() for gpu in gpus_of_device(name)} == set(all_gpus())


def test_no_name_or_id_is_listed_twice() -> None:
    devices = load_table("ocloc")["devices"].values()
    words = [*device_names(), *(each for device in devices for each in device.get("pci_ids", "").split())]
    assert len(words) == len(set(words))


def test_a_name_keeps_its_spelling_and_serves_as_a_glob() -> None:
    (target,) = parse_targets(["ats-m150"])
    assert target.spelling == "ats-m150"
    assert matches_glob(target, "xe-hpg") and not matches_glob(target, "pvc")
    assert glob_problem("pvc", ()) is None


@pytest.mark.parametrize("device", ["zzz-g1", "99.1.0", "0x1", "7", "dg1:zzz", ":", "skl:kbl:cfl"])
def test_an_unknown_name_is_never_dropped_in_silence(sandbox: Sandbox, device: str) -> None:
    with pytest.raises(UsageError, match="unknown target"):
        parse_targets([device])
    sandbox.write("a.cpp", INCLUDE)
    commands = (f"icpx -fsycl {GEN} a.cpp", f"icpx -fsycl {GEN} -Xs '-device pvc,{device}' a.cpp")
    entries = [{"directory": str(sandbox.root), "file": "a.cpp", "command": command} for command in commands]
    sandbox.write("compile_commands.json", json.dumps(entries))
    sandbox.results_are()
    (diagnostic,) = sandbox.report("-p", ".", targets=())["diagnostics"]
    assert (diagnostic["rule"], diagnostic["severity"]) == ("target-fallback", "warning")
    assert diagnostic["message"] == f"target '{device}' is not in the tables; it is checked as spir64_gen"


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--offload-arch=graniterapids,bmg_g21", ["spir64_x86_64", "intel_gpu_bmg_g21"]),
        ("-fsycl-targets=amdgcn-amd-amdhsa -Xs --offload-arch=gfx11-generic", ["amd_gpu_gfx11-generic"]),
        ("-fsycl-targets=spir64_gen-unknown-linux -Xs '-device pvc'", ["intel_gpu_pvc"]),
    ],
)
def test_other_architectures(flags: str, names: list[str]) -> None:
    assert built_for(flags) == [resolve_target(name).name for name in names]
