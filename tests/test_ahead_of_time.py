"""Faults that stop the build, because the GPU's compiler is given a kernel that is never launched there."""

import json
import shlex
from typing import Any

import pytest
from sandbox import INCLUDE, INTEL, NVIDIA, Sandbox

ARC = "intel_gpu_acm_g10"
GENERIC = "icpx -fsycl -fsycl-targets=spir64_gen -Xs '-device acm-g10'"
GENERIC_PVC = "icpx -fsycl -fsycl-targets=spir64_gen -Xs '-device pvc'"
NAMED_PVC = f"icpx -fsycl -fsycl-targets={INTEL}"
DOUBLE = "q.single_task([=] { v[0] *= 0.1; });"
EIGHT = "q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(8)]] { v[0] = 1; });"
EIGHT_AS_PROPERTY = (
    "namespace x = sycl::ext::oneapi::experimental;"
    "q.parallel_for(r, x::properties{x::sub_group_size<8>}, [=](sycl::nd_item<1>) { v[0] = 1; });"
)
LARGE = "q.single_task([=] { v[0] = t.x[int(v[1])]; });"
HAS_FP64 = "if (q.get_device().has(sycl::aspect::fp64)) "
NOT_INTEL = "if (q.get_backend() == sycl::backend::ext_oneapi_cuda) "


def function(body: str, head: str = "") -> str:
    table = "struct Table { float x[600]; };\n"
    return f"{table}{head} void f(sycl::queue &q, sycl::nd_range<1> r, double *v, Table &t) {{ {body} }}\n"


def report(sandbox: Sandbox, source: str, command: str | None, *options: str) -> Any:
    sandbox.write("a.cpp", INCLUDE + source)
    entry = {"directory": ".", "file": "a.cpp", "arguments": shlex.split(f"{command} a.cpp")}
    sandbox.write("build.json", json.dumps([entry]))
    return sandbox.report("a.cpp", *(("-p", "build.json") if command else ()), *options, targets=())


def messages(sandbox: Sandbox, source: str, command: str | None, *options: str) -> list[str]:
    return [each["message"] for each in report(sandbox, source, command, *options)["diagnostics"]]


@pytest.mark.parametrize(
    "flags",
    [
        "-fsycl-targets=spir64_gen -Xs '-device acm-g10'",
        "-fsycl-targets=spir64_gen -Xs '-device pvc,acm-g10'",
        "-fsycl-targets=spir64_gen,spir64 -Xsycl-target-backend=spir64_gen '-device acm-g10'",
        "-fsycl-targets=spir64_gen-unknown-unknown -Xsycl-target-backend '-device acm-g10'",
    ],
)
def test_guard_does_not_save_a_generic_build(sandbox: Sandbox, flags: str) -> None:
    (message,) = messages(sandbox, function(HAS_FP64 + DOUBLE), f"icpx -fsycl {flags}")
    assert "needs fp64 and the build fails for" in message
    assert "a named intel_gpu_* target" in message


@pytest.mark.parametrize(
    "command",
    [
        f"icpx -fsycl -fsycl-targets={ARC}",
        f"icpx -fsycl -fsycl-targets=spir64_gen,{ARC} -Xsycl-target-backend=spir64_gen '-device pvc'",
        f"{GENERIC} -Xs '-options -cl-poison-unsupported-fp64-kernels'",
        "icpx -fsycl",
        None,
    ],
)
def test_guard_saves_other_builds(sandbox: Sandbox, command: str | None) -> None:
    assert not messages(sandbox, function(HAS_FP64 + DOUBLE), command, f"--targets={ARC}")


@pytest.mark.parametrize(
    ("launch", "command"),
    [(DOUBLE, GENERIC), (EIGHT, GENERIC_PVC), (EIGHT_AS_PROPERTY, GENERIC_PVC), (LARGE, NAMED_PVC)],
    ids=["fp64", "size", "property", "arguments"],
)
@pytest.mark.parametrize(
    ("head", "before", "is_built"),
    [
        ("", NOT_INTEL, True),
        ("", "if (false) ", True),
        ("", "return; ", True),
        ("static", "", True),
        ("", "if constexpr (false) ", False),
        ("template <class T>", "", False),
    ],
)
def test_dead_kernels_are_built(
    sandbox: Sandbox, launch: str, command: str, head: str, before: str, is_built: bool
) -> None:
    found = messages(sandbox, function(f"{before}{{ {launch} }}", head), command)
    assert sum("build fails" in message for message in found) == is_built


def test_instantiation_on_request_fails_the_build_too(sandbox: Sandbox) -> None:
    source = "template <class T> void g(sycl::queue &q, T *v) { q.single_task([=] { v[0] *= v[1]; }); }\n"
    source += f"void f(sycl::queue &q, float *a, double *b) {{ g(q, a); {HAS_FP64} g(q, b); }}\n"
    assert [each["rule"] for each in report(sandbox, source, GENERIC)["diagnostics"]] == ["unsupported-aspect"]


def test_each_target_gets_its_own_consequence(sandbox: Sandbox) -> None:
    (message,) = messages(sandbox, function(EIGHT), GENERIC_PVC, f"--targets={INTEL},{NVIDIA}")
    assert f"throws on {NVIDIA} (supports 32), and the build fails for {INTEL} (supports 16, 32):" in message


def test_table_shows_a_guarded_kernel_as_failing(sandbox: Sandbox) -> None:
    (row,) = report(sandbox, function(HAS_FP64 + DOUBLE), GENERIC, "--kernels")["kernels"]
    assert [each["status"] for each in row["targets"].values()] == ["fails"]


@pytest.mark.parametrize(
    ("command", "options", "count"),
    [
        (None, (), 1),
        (GENERIC_PVC, (), 1),
        ("icpx -fsycl", (), 0),
        (None, ("--implementation=adaptivecpp",), 0),
    ],
)
def test_large_arguments_fail_a_build_for_intel(
    sandbox: Sandbox, command: str | None, options: tuple[str, ...], count: int
) -> None:
    assert len(messages(sandbox, function(NOT_INTEL + LARGE), command, f"--targets={INTEL}", *options)) == count


def test_large_arguments_of_a_dropped_kernel_do_no_harm(sandbox: Sandbox) -> None:
    assert not messages(sandbox, function(HAS_FP64 + LARGE), None, f"--targets={ARC}")


def test_adaptivecpp_has_no_such_build(sandbox: Sandbox) -> None:
    assert not messages(sandbox, function(NOT_INTEL + DOUBLE), GENERIC, "--implementation=adaptivecpp")
