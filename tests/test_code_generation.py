"""Verdicts that follow the flags with which DPC++ generates device code."""

import json
import shlex
from pathlib import Path

import pytest
from sandbox import INCLUDE, Sandbox

ARC = "intel_gpu_dg2_g10"
KINDS = Path(__file__).parent / "fixtures" / "limits" / "double-kinds.cpp"
RECORDED = json.loads((Path(__file__).parent / "data" / "double-kinds.json").read_text())
"""For each build, the lines of the kernels for which DPC++ 2025.3.2 records fp64."""


def database(sandbox: Sandbox, command: str) -> tuple[str, ...]:
    entry = {"directory": ".", "file": "a.cpp", "arguments": shlex.split(f"{command} a.cpp")}
    sandbox.write("compile_commands.json", json.dumps([entry]))
    return "-p", "."


def messages(sandbox: Sandbox, statement: str, *options: str) -> list[str]:
    sandbox.write(
        "a.cpp", f"{INCLUDE}#include <cmath>\nvoid f(sycl::queue &q, float *v, size_t n) {{ {statement}; }}\n"
    )
    return [each["message"] for each in sandbox.report("a.cpp", *options, targets=[ARC])["diagnostics"]]


def condition(sandbox: Sandbox, body: str, *options: str) -> str | None:
    """The flags that the message names, or None if there is no message."""
    found = messages(sandbox, f"q.single_task([=] {{ float &x = *v; {body}; }})", *options)
    return found[0].partition(", so ")[2].partition("the kernel needs")[0].strip() if found else None


@pytest.mark.parametrize("flags", RECORDED)
def test_verdicts_are_those_of_the_compiler(sandbox: Sandbox, flags: str) -> None:
    sandbox.write("a.cpp", KINDS.read_text())
    rows = sandbox.report("a.cpp", *database(sandbox, f"icpx -fsycl {flags}"), "--kernels", targets=[ARC])["kernels"]
    assert [row["line"] for row in rows if row["targets"][ARC]["status"] == "fails"] == RECORDED[flags]


@pytest.mark.parametrize(
    ("command", "body", "expected"),
    [
        ("icpx -g", "x *= 0.5", ""),
        ("ccache /opt/bin/icpx -g -O2", "x *= 0.5", None),
        ("icpx -g -g0", "x *= 0.5", None),
        ("icpx -O2 -O0", "x *= 0.5", ""),
        ("icpx -Xarch_device -O0", "x *= 0.5", None),
        ("icpx -Xs -O0", "x *= 0.5", None),
        ("icpx @absent.rsp", "x *= 0.5", "at -O0"),
        ("icx-cl /Od", "x *= 0.5", ""),
        ("wrapper", "x *= 0.5", "at -O0"),
        ("wrapper -O2", "x = std::pow(x, 2)", "with -fp-model=precise"),
        ("clang++ -O2", "x = std::pow(x, 2)", ""),
        ("icpx -fp-model precise", "x = std::pow(x, 2)", ""),
        ("icpx -fmath-errno", "x = std::pow(x, 2)", ""),
        ("icpx -fno-sycl-early-optimizations", "x *= 0.5", ""),
        ("icpx -fno-fast-math", "x = std::pow(x, 2)", ""),
        ("icpx -ffp-model=precise -ffast-math", "x = std::pow(x, 2)", None),
        ("icpx -fsycl-fp64-conv-emu", "x = x > 0.1", ""),
        ("icpx -Xclang -cl-single-precision-constant", "x *= 0.1", None),
    ],
)
def test_flags_of_a_database(sandbox: Sandbox, command: str, body: str, expected: str | None) -> None:
    assert condition(sandbox, body, *database(sandbox, f"{command} -fsycl"), "-Wno-incomplete-analysis") == expected


@pytest.mark.parametrize(
    ("flags", "body", "expected"),
    [
        ("-O0", "x *= 0.5", ""),
        ("-g", "x *= 0.5", ""),
        ("-O2 -g", "x *= 0.5", None),
        ("-O2", "x = std::pow(x, 2)", "with -fp-model=precise"),
        ("-fp-model=precise", "x /= 3.0", "at -O0"),
        ("-cl-single-precision-constant", "x *= 0.1", None),
        ("-cl-single-precision-constant", "static constexpr double c = 0.1; x *= c", ""),
        ("-fsycl-fp64-conv-emu", "x = x > 0.1", None),
        ("-fsycl-fp64-conv-emu", "sycl::double2 a(x), b = a * a; x = b[0]", ""),
        ("", "const double c = 0.5; x *= c", "at -O0"),
        ("-O2", "double t = x; t *= 0.1; x = t", ""),
        ("-O2", "double t = 0.1; x *= t", ""),
    ],
)
def test_flags_of_the_command_line(sandbox: Sandbox, flags: str, body: str, expected: str | None) -> None:
    assert condition(sandbox, body, *flags.split()) == expected


def test_command_line_wins_over_the_database(sandbox: Sandbox) -> None:
    assert condition(sandbox, "x *= 0.5", *database(sandbox, "icpx -fsycl -O0"), "-O2") is None


@pytest.mark.parametrize(
    ("flags", "extent", "limit"),
    [
        ("-fsycl-id-queries-range=int", "1ul << 31", "INT_MAX"),
        ("-fsycl-id-queries-range=uint", "(1ul << 32) - 1", None),
        ("-fsycl-id-queries-range=uint", "1ul << 32", "UINT_MAX"),
        ("-fsycl-id-queries-range=size_t", "1ul << 32", None),
        ("-fno-sycl-id-queries-fit-in-int -fsycl-id-queries-range=int", "1ul << 31", "INT_MAX"),
        ("-fsycl-id-queries-range=uint -fno-sycl-id-queries-fit-in-int", "1ul << 32", None),
    ],
)
def test_the_type_of_ids_sets_the_limit(sandbox: Sandbox, flags: str, extent: str, limit: str | None) -> None:
    launch = f"q.parallel_for({extent}, [=](sycl::id<1>) {{ *v = 0; }})"
    for options in (flags.split(), database(sandbox, f"icpx -fsycl {flags}")):
        assert [f"above {limit}," in each for each in messages(sandbox, launch, *options)] == [True] * bool(limit)


def test_an_unknown_type_of_ids_is_refused_only_if_typed(sandbox: Sandbox) -> None:
    flag, launch = "-fsycl-id-queries-range=long", "q.parallel_for(1ul << 32, [=](sycl::id<1>) { *v = 0; })"
    assert not messages(sandbox, launch, *database(sandbox, f"icpx -fsycl {flag}"))
    run = sandbox.run(flag, f"--targets={ARC}")
    assert (run.status, "int, uint or size_t" in run.err) == (2, True)


def test_unknown_model_is_refused(sandbox: Sandbox) -> None:
    run = sandbox.run("-fp-model=exact", f"--targets={ARC}")
    assert run.status == 2
    assert "unknown model" in run.err


@pytest.mark.parametrize(
    ("extent", "item", "is_too_large"),
    [
        ("1ul << 31", "id<1>", True),
        ("(1ul << 31) - 1", "id<1>", False),
        ("n", "id<1>", False),
        ("sycl::range<2>(65536, 32768)", "id<2>", True),
        ("sycl::nd_range<1>(1ul << 32, 256)", "nd_item<1>", True),
    ],
)
def test_global_range_must_fit_in_an_int(sandbox: Sandbox, extent: str, item: str, is_too_large: bool) -> None:
    launch = f"q.parallel_for({extent}, [=](sycl::{item}) {{ *v = 0; }})"
    assert ["above INT_MAX" in each for each in messages(sandbox, launch)] == [True] * is_too_large
    assert not messages(sandbox, launch, "-fno-sycl-id-queries-fit-in-int")
    assert not messages(sandbox, launch, *database(sandbox, "icpx -fsycl -fno-sycl-id-queries-fit-in-int"))
    assert not messages(sandbox, launch, "--implementation=adaptivecpp")
