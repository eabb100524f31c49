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
    sandbox.run("a.cpp", "--fix", "--unsafe-fixes", f"--targets={ARC}")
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


CLASSES = """struct Flat { double d; int n; };
struct World { Flat flat; double step; int *cells; int cell() const { return *cells; } };
struct Table { Flat flat; int rows[8]; };
int by_reference(const World &w) { return *w.cells; }
int by_value(World w) { return *w.cells; }
int reads(const World &w) { return w.step; }
int ignores(double, int n) { return n; }
"""


def capturing(value: str) -> str:
    parameters = "sycl::queue &q, World w, Flat flat, Table t, World *p, double d, int *out"
    return HEAD + CLASSES + f"void run({parameters}) {{ q.single_task([=] {{ *out = {value}; }}); }}\n"


@pytest.mark.parametrize(
    "value", ["w.flat.n", "w.cell()", "by_reference(w)", "by_value(w)", "t.rows[2]", "ignores(d, 1)", "((void)d, 1)"]
)
def test_double_that_is_never_read_needs_fp64_only_unoptimised(sandbox: Sandbox, value: str) -> None:
    assert diagnostics(sandbox, capturing(value), "-O2") == []
    (found,) = diagnostics(sandbox, capturing(value))
    assert "so at -O0 the kernel needs fp64" in found["message"]


@pytest.mark.parametrize("value", ["flat.n", "t.rows[*out]", "reads(w)", "by_reference(p[1])", "p[1].flat.n"])
def test_class_that_outlives_the_optimiser(sandbox: Sandbox, value: str) -> None:
    assert len(diagnostics(sandbox, capturing(value), "-O2")) == 1


def test_double_that_is_never_read_does_not_hide_a_leak(sandbox: Sandbox) -> None:
    (found,) = diagnostics(sandbox, capturing("float(w.flat.n) * 0.1"), "-O2")
    assert found["message"].startswith("a literal")


LAUNCHER = TEMPLATE.format("*v += v[1];", "")
FUNCTOR = "template <class T> struct Add { T *v; void operator()(sycl::id<1> i) const { v[i] += v[i]; } };\n"
EXPLICIT = "template void run(sycl::queue &, double *);\n"


@pytest.mark.parametrize(
    ("source", "launch"),
    [
        (LAUNCHER + EXPLICIT, "run(q, v)"),
        (FUNCTOR + "template struct Add<double>;\n", "q.parallel_for(8, Add<float>{v})"),
    ],
)
def test_instantiation_that_nothing_launches_cannot_throw(sandbox: Sandbox, source: str, launch: str) -> None:
    main = f"int main() {{ sycl::queue q; auto v = sycl::malloc_device<float>(8, q); {launch}; q.wait(); }}\n"
    assert diagnostics(sandbox, HEAD + source + main, "-Wrequested-aspect") == []
    assert diagnostics(sandbox, HEAD + source + "int main() {}\n") == []


def test_instantiation_that_a_header_declares_may_be_launched_elsewhere(sandbox: Sandbox) -> None:
    sandbox.write("run.h", "template <class T> void run(sycl::queue &q, T *v);\n")
    assert len(diagnostics(sandbox, HEAD + '#include "run.h"\n' + LAUNCHER + EXPLICIT + "int main() {}\n")) == 1


@pytest.mark.parametrize(
    ("asking", "rest"),
    [
        ("void wide(sycl::queue &q, double *d) { run(q, d); }\n", ""),
        (EXPLICIT, ""),
        ("void wide(sycl::queue &q) { void (*all[])(sycl::queue &, double *) = {run<double>}; all[0](q, 0); }\n", ""),
        (
            "template <class F> void each(F f) { f(double{}); }\n",
            "void wide(sycl::queue &q, double *d) { each([&](auto t) { run(q, (decltype(t) *)d); }); }\n",
        ),
    ],
)
def test_requested_aspect_has_a_note_where_the_type_is_chosen(sandbox: Sandbox, asking: str, rest: str) -> None:
    before = HEAD + LAUNCHER + "void narrow(sycl::queue &q, float *f) { run(q, f); }\n"
    (found,) = diagnostics(sandbox, before + asking + rest, "-Wrequested-aspect")
    assert [note["line"] for note in found["notes"] if "asked for" in note["message"]] == [before.count("\n") + 1]
