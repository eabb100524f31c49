"""One alias that makes several kernels double is one diagnostic, while each kernel keeps its own finding."""

from typing import Any

import pytest
from sandbox import INCLUDE, Sandbox

ARC = "intel_gpu_dg2_g10"
ALIAS = "typedef double real; // chosen\n"
POINTER = "void @(sycl::queue &q, real *v) { q.single_task([=] { v[0] += v[1]; }); }\n"
TEMPLATE = "template <class T> void @(sycl::queue &q, T *v) { q.single_task([=] { T a = v[1]; *v += a; }); }\n"


def two(kernel: str) -> str:
    return kernel.replace("@", "one") + kernel.replace("@", "two")


def report(sandbox: Sandbox, source: str, *flags: str) -> Any:
    sandbox.write("a.cpp", INCLUDE + source)
    return sandbox.report("a.cpp", *flags, targets=[ARC])


def lines(sandbox: Sandbox, source: str, *flags: str) -> list[str]:
    found = report(sandbox, source, *flags)["diagnostics"]
    return [(INCLUDE + source).splitlines()[each["line"] - 1] for each in found]


@pytest.mark.parametrize(
    ("alias", "kernel"),
    [
        (ALIAS, POINTER),
        ("using real = double; // chosen\n", POINTER),
        ("#define real double // chosen\n", POINTER),
        ("#define BASE double // chosen\n#define WIDE BASE\ntypedef WIDE wide;\nusing real = wide;\n", POINTER),
        ("using real = std::conditional_t<true, double, float>; // chosen\n", POINTER),
        ("using real = sycl::double4; // chosen\n", POINTER),
        ("typedef double base; // chosen\nusing real = sycl::vec<base, 2>;\n", POINTER),
        ("struct Config { using type = double; }; // chosen\nusing real = Config::type;\n", POINTER),
        (ALIAS, TEMPLATE + "void run_@(sycl::queue &q, real *v) { @(q, v); }\n"),
        (ALIAS, TEMPLATE + "void run_@(sycl::queue &q) { @<real>(q, nullptr); }\n"),
        (ALIAS, TEMPLATE + "template void @(sycl::queue &, real *);\n"),
        ("#define real double // chosen\n", TEMPLATE + "void run_@(sycl::queue &q) { @<real>(q, nullptr); }\n"),
        (
            ALIAS,
            "template <class T> struct @ { using type = T; type *v; void operator()() const { *v += v[1]; } };\n"
            "void run_@(sycl::queue &q, @<real> k) { q.single_task(k); }\n",
        ),
        (
            ALIAS,
            "void @(sycl::queue &q, sycl::buffer<real> &b) { q.submit([&](sycl::handler &h) {\n"
            "  sycl::accessor v{b, h}; h.single_task([=] { v[0] += v[1]; }); }); }\n",
        ),
        (
            ALIAS,
            "void @(sycl::queue &q) { auto v = sycl::malloc_device<real>(2, q); q.single_task([=] { *v += 1; }); }\n",
        ),
        (
            ALIAS + "typedef struct { real x; double unused; } Body;\n",
            "void @(sycl::queue &q, Body *b) { q.single_task([=] { b->x *= 0.5; }); }\n",
        ),
        (
            ALIAS + "template <class T> void add(T *v) { T a = v[1]; *v += a; }\n",
            "void @(sycl::queue &q, real *v) { q.single_task([=] { add(v); }); }\n",
        ),
    ],
)
def test_diagnostic_is_at_the_alias(sandbox: Sandbox, alias: str, kernel: str) -> None:
    (line,) = lines(sandbox, alias + two(kernel))
    assert line.endswith("// chosen")


def test_alias_of_a_macro_from_the_command_line(sandbox: Sandbox) -> None:
    assert lines(sandbox, "typedef REAL real;\n" + two(POINTER), "-DREAL=double") == ["typedef REAL real;"]


@pytest.mark.parametrize(
    "other",
    [
        POINTER.replace("real", "double"),
        POINTER.replace("v[0] += v[1]", "double sum = v[1]; *v += sum"),
        POINTER.replace("real", "float").replace("v[1]", "v[1] * 0.1"),
        TEMPLATE + "void run(sycl::queue &q, double *v) { @(q, v); }\n",
    ],
)
def test_kernel_with_a_cause_of_its_own_is_reported_apart(sandbox: Sandbox, other: str) -> None:
    alias, own = lines(sandbox, ALIAS + two(POINTER) + other.replace("@", "third"))
    assert alias == ALIAS.strip()
    assert "third" in own


def test_lone_kernel_has_a_note_at_the_alias(sandbox: Sandbox) -> None:
    (found,) = report(sandbox, ALIAS + POINTER.replace("@", "one"))["diagnostics"]
    assert (found["line"], found["notes"][0]["line"], found["notes"][0]["message"]) == (3, 2, "'real' is double")


def test_header_of_several_files(sandbox: Sandbox) -> None:
    sandbox.write("real.h", ALIAS)
    for name in "ab":
        sandbox.write(f"{name}.cpp", INCLUDE + '#include "real.h"\n' + POINTER.replace("@", name))
    found = sandbox.report(".", "--kernels", targets=[ARC])
    (diagnostic,) = found["diagnostics"]
    assert diagnostic["path"].endswith("real.h")
    assert [note["path"][-5:] for note in diagnostic["notes"]] == ["a.cpp", "b.cpp"]
    assert [row["targets"][ARC]["status"] for row in found["kernels"]] == ["fails", "fails"]


def test_directives_and_guards_work_for_each_kernel(sandbox: Sandbox) -> None:
    ignored = POINTER.replace("@", "ignored").replace("\n", " // sycl-lint: ignore[unsupported-aspect]\n")
    guarded = POINTER.replace("@", "guarded").replace("{ q.", "{ if (q.get_device().has(sycl::aspect::fp64)) q.")
    (found,) = report(sandbox, ALIAS + two(POINTER) + ignored + guarded)["diagnostics"]
    assert [note["line"] for note in found["notes"]] == [3, 4]


def test_directive_at_the_alias_covers_all(sandbox: Sandbox) -> None:
    assert lines(sandbox, ALIAS.replace("chosen", "sycl-lint: ignore[unsupported-aspect]") + two(POINTER)) == []


def test_baseline_does_not_cover_a_new_kernel(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + ALIAS + two(POINTER))
    sandbox.run("a.cpp", f"--targets={ARC}", "--write-baseline", "known.json")
    third = POINTER.replace("@", "third")
    assert lines(sandbox, ALIAS + two(POINTER) + third, "--baseline=known.json") == [third.strip()]
