"""Where a need for fp64 is reported, what its message promises, and what `--fix` does about it."""

from typing import Any

import pytest
from sandbox import INCLUDE, Sandbox

ARC = "intel_gpu_dg2_g10"
HEAD = INCLUDE + "#include <cmath>\n#define GAIN 0.1\n#define DAMP(x) ((x) * 0.9)\n"
TEMPLATE = "template <class T> void run(sycl::queue &q, T *v) {{\n  q.single_task([=] {{ {} }});{}\n}}\n"
BOTH_TYPES = "void both(sycl::queue &q, float *f, double *d) {\n  run(q, f);\n  run(q, d);\n}\n"


def kernel(body: str) -> str:
    return HEAD + f"void run(sycl::queue &q, float *v, int n) {{ q.single_task([=] {{ float &x = *v; {body}; }}); }}\n"


def diagnostics(sandbox: Sandbox, source: str, *flags: str) -> Any:
    sandbox.write("a.cpp", source)
    return sandbox.report("a.cpp", *flags, targets=[ARC])["diagnostics"]


def fixed(sandbox: Sandbox, source: str) -> str:
    path = sandbox.write("a.cpp", source)
    sandbox.run("a.cpp", "--fix", f"--targets={ARC}")
    return path.read_text()


@pytest.mark.parametrize(
    ("body", "when"),
    [
        ("x *= 0.5", "at -O0 "),
        ("x = 1.0 / x", "at -O0 "),
        ("x = x > 0.0 ? x : 0.1", "at -O0 "),
        ("x = std::pow(x, 2)", "at -O0 or with -fp-model=precise "),
        ("x = std::pow(x, 2) + x", ""),
        ("x = x / 3.0", ""),
        ("x = x * 2.0 + 1.0", ""),
        ("x += x * 0.5", ""),
        ("x = n * 0.5", ""),
        ("x = x > 0.1", ""),
        ("x *= 0.5; x *= 0.1", ""),
    ],
)
def test_message_names_the_builds_that_need_fp64(sandbox: Sandbox, body: str, when: str) -> None:
    (found,) = diagnostics(sandbox, kernel(body))
    assert f"so {when}the kernel needs fp64" in found["message"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = x * -0.1 + 1e-3; if (x > 2.) x = 0.3", "x = x * -0.1f + 1e-3f; if (x > 2.f) x = 0.3"),
        ("x = std::pow(x, 3) + std::sqrt(n)", "x = std::pow(x, 3.0f) + std::sqrt(static_cast<float>(n))"),
        ("x = std::pow(2.0, n)", "x = std::pow(2.0f, static_cast<float>(n))"),
        ("x *= 2 * M_PI", "x *= static_cast<float>(2 * M_PI)"),
        ("auto y = x * 0.1; x = y + 0.2", "auto y = x * 0.1f; x = y + 0.2f"),
    ],
)
def test_one_fix_mends_a_function(sandbox: Sandbox, before: str, after: str) -> None:
    assert fixed(sandbox, kernel(before)) == kernel(after)
    assert diagnostics(sandbox, kernel(after)) == []


@pytest.mark.parametrize(
    "source",
    [
        *map(kernel, ["x *= GAIN", "x = DAMP(x)", "x *= 1e-60", "v[int(n * 0.1)] = 0", "double d = x; x = d * 0.1"]),
        HEAD + TEMPLATE.format("*v *= 0.1;", "") + BOTH_TYPES,
    ],
)
def test_fix_leaves_a_choice_to_the_user(sandbox: Sandbox, source: str) -> None:
    assert [each["rule"] for each in diagnostics(sandbox, source)] == ["unsupported-aspect"]
    assert fixed(sandbox, source) == source


def test_double_that_every_instantiation_has_is_one_finding(sandbox: Sandbox) -> None:
    source = HEAD + TEMPLATE.format("T a = v[1]; double sum = a; *v = sum;", "") + BOTH_TYPES
    (found,) = diagnostics(sandbox, source, "-Wextra")
    assert found["message"].startswith("'sum' holds a double")


@pytest.mark.parametrize(
    ("flags", "comment", "count"),
    [
        ("", "", 0),
        ("-Wextra", "", 1),
        ("-Wextra -Wno-unsupported-aspect", "", 0),
        ("-Wno-unsupported-aspect -Wextra", "", 0),
        ("-Wno-unsupported-aspect -Wrequested-aspect", "", 1),
        ("-Wextra", " // sycl-lint: ignore[unsupported-aspect]", 0),
    ],
)
def test_what_silences_a_requested_aspect(sandbox: Sandbox, flags: str, comment: str, count: int) -> None:
    found = diagnostics(sandbox, HEAD + TEMPLATE.format("*v += v[1];", comment) + BOTH_TYPES, *flags.split())
    assert [each["rule"] for each in found] == ["requested-aspect"] * count


def test_directive_in_a_helper_covers_the_finding_that_moved_to_the_kernel(sandbox: Sandbox) -> None:
    helper = "void twice(double *d) { *d += *d; } // sycl-lint: ignore[unsupported-aspect]\n"
    launch = "void run(sycl::queue &q, double *d) { q.single_task([=] { twice(d); }); }\n"
    assert diagnostics(sandbox, HEAD + helper + launch) == []
