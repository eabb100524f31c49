"""An entry is neither stale nor dropped while its kernel cannot be read."""

import json
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox, kernel_source

from sycl_lint.discovery import Failure
from sycl_lint.program.results import GapRecord, KernelRecord, UnitResult

GENERATED = '#include "generated.hpp"\n'
TEMPLATE = "template <int N> " + kernel_source("N")
CALL = "void run(sycl::queue &q, sycl::nd_range<1> r) { launch<W>(q, r); }\n"
LARGE = "void run(sycl::queue &q) { q.parallel_for(sycl::nd_range<1>(W, W), [=](sycl::nd_item<1>) {}); }\n"


def rewrite(sandbox: Sandbox, *paths: str) -> list[str]:
    sandbox.report(*paths, "-j1", "--write-baseline", "known.json", targets=[AMD])
    return [row["rule"] for row in json.loads(Path("known.json").read_text())["entries"]]


def new_and_stale(sandbox: Sandbox) -> tuple[list[str], list[str]]:
    report = sandbox.report("-j1", "--baseline", "known.json", targets=[AMD])
    return [each["rule"] for each in report["diagnostics"]], [each["rule"] for each in report["stale_baseline_entries"]]


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("constexpr int W = 32;", kernel_source("W")),
        ("constexpr int W = 32;", TEMPLATE + CALL),
        ("constexpr int W = 32;", '#include "template.hpp"\n' + CALL),
        ("constexpr int W = 2048;", LARGE),
        ("#define FEATURE 1", f"#if FEATURE\n{kernel_source(32)}#endif\n"),
        ("#define W 32", f"#ifndef W\n#define W 64\n#endif\n{kernel_source('W')}"),
        (kernel_source(32), ""),
        ('#include "template.hpp"\nconstexpr int W = 32;', CALL),
    ],
    ids=["size", "call", "call into a header", "range", "branch", "default", "whole kernel", "way to a header"],
)
def test_an_entry_outlasts_a_missing_header(sandbox: Sandbox, header: str, code: str) -> None:
    sandbox.write("template.hpp", INCLUDE + TEMPLATE)
    sandbox.write("a.cpp", INCLUDE + GENERATED + code)
    path = sandbox.write("generated.hpp", header)
    assert len(rewrite(sandbox)) == 1
    path.unlink()
    assert new_and_stale(sandbox)[1] == []
    rewrite(sandbox)
    sandbox.write("generated.hpp", header)
    assert new_and_stale(sandbox)[0] == []
    assert len(rewrite(sandbox)) == 1


@pytest.mark.parametrize("size", ["{}", "SIZE"])
def test_a_missing_header_does_not_keep_a_mended_fault(sandbox: Sandbox, size: str) -> None:
    code = f"{INCLUDE}{GENERATED}constexpr int SIZE = {{}};\n{kernel_source(size)}"
    sandbox.write("a.cpp", code.replace("({})", "(32)").replace("= {}", "= 32"))
    assert rewrite(sandbox) == [RULE]
    sandbox.write("a.cpp", code.replace("({})", "(64)").replace("= {}", "= 64"))
    assert (new_and_stale(sandbox), rewrite(sandbox)) == (([], [RULE]), [])


@pytest.mark.parametrize(("rule", "is_kept"), [("local-memory-race", True), (RULE, False)])
def test_a_kernel_that_was_not_run_keeps_what_a_run_found(sandbox: Sandbox, rule: str, is_kept: bool) -> None:
    sandbox.write("a.cpp", INCLUDE + "KERNEL; FAULT;")
    sandbox.results_are(sandbox.finding("a.cpp", "FAULT", rule=rule, targets=(AMD,)))
    rewrite(sandbox)
    place = sandbox.span("a.cpp", "KERNEL")
    sandbox.results_are(
        kernels=(KernelRecord(place, "kernel", (AMD,), None, gaps=(GapRecord(place, "budget", "too long"),)),)
    )
    assert bool(rewrite(sandbox)) == is_kept


def test_a_file_that_timed_out_makes_nothing_stale(sandbox: Sandbox) -> None:
    sandbox.write("shared.hpp", INCLUDE + "BAD;")
    sandbox.write("a.cpp", '#include "shared.hpp"\nBAD;')
    sandbox.write("b.cpp", '#include "shared.hpp"\n')
    sandbox.flag_every("BAD")
    assert rewrite(sandbox) == [RULE, RULE]
    sandbox.analyse_with(lambda unit: Failure(unit.path, "timed out") if unit.path.endswith("a.cpp") else UnitResult())
    run = sandbox.run("--baseline", "known.json", "--format=json", "--targets", AMD)
    assert (run.status, run.json["stale_baseline_entries"]) == (2, [])


def test_a_header_keeps_the_entry_of_a_kernel_from_outside_the_run(sandbox: Sandbox) -> None:
    sandbox.write("library/template.hpp", INCLUDE + TEMPLATE)
    user = '#include "../library/template.hpp"\n' + CALL
    sandbox.write("library/test.cpp", user.replace("<W>", "<64>"))
    sandbox.write("program/a.cpp", user.replace("<W>", "<32>"))
    assert rewrite(sandbox) == rewrite(sandbox, "library") == [RULE]
    sandbox.write("program/a.cpp", user.replace("<W>", "<64>"))
    assert rewrite(sandbox) == []
