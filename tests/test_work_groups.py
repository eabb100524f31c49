"""Which kernels are run, and what the summary says of those that cannot be."""

import subprocess
import sys

import pytest
from sandbox import INCLUDE, Sandbox


def source(body: str, before: str = "") -> str:
    launch = f"q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> it) {{ {body} }});"
    return f"{INCLUDE}{before}\nvoid f(sycl::queue &q, int *v) {{ {launch} }}\n"


@pytest.mark.parametrize(
    ("body", "before", "reason"),
    [
        (
            "elsewhere(it);",
            "SYCL_EXTERNAL void elsewhere(sycl::nd_item<1>);",
            "the body of 'elsewhere' is out of sight",
        ),
        ("again: it.barrier(); if (--*v) goto again;", "", "it has a goto that jumps back"),
        (
            "it.barrier(); deep<15>(v);",
            "template <int N> void deep(int *v) { ++*v; if constexpr (N) deep<N - 1>(v), deep<N - 1>(v); }",
            "it takes more steps than its budget",
        ),
    ],
)
def test_a_kernel_that_cannot_be_run_is_counted(sandbox: Sandbox, body: str, before: str, reason: str) -> None:
    sandbox.write("k.cpp", source(body, before))
    report = sandbox.report()
    assert [each["message"] for each in report["not_run"]] == [reason]
    assert (report["summary"]["kernels_run"], report["summary"]["kernels_not_run"]) == (0, 1)


@pytest.mark.parametrize("body", ["*v = 1;", "it.barrier();"])
def test_every_kernel_is_run(sandbox: Sandbox, body: str) -> None:
    sandbox.write("k.cpp", source(body))
    assert sandbox.report()["summary"]["kernels_run"] == 1


def test_the_rules_load_without_numpy() -> None:
    program = "import sys, sycl_lint.driver.examination; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
