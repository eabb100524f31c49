"""Whatever hides a kernel, a launch or a call on the way to one is reported. What costs nothing is not."""

from typing import Any

import pytest
from sandbox import AMD, BOTH, INCLUDE, NVIDIA, Sandbox, kernel_source

from sycl_lint.program.results import KernelRecord
from sycl_lint.semantics.properties import ASPECTS

_RULE = "incomplete-analysis"
_ABSENT = "#include <other.h>\n"
_LAUNCH = "q.parallel_for(r, [=](sycl::nd_item<1>) {});"
_GIVEN = "sycl::queue &q, sycl::nd_range<1> r"
_LAUNCHER = kernel_source(64)

_LOSSES = {
    "unterminated if": ("#ifdef FOO\n" + _LAUNCHER, "unterminated conditional"),
    "unterminated comment": ("/* launches\n" + _LAUNCHER, "unterminated /* comment"),
    "unreadable condition": (f"#if VERSION(1, 2)\n{_LAUNCHER}#endif\n", "'VERSION'"),
    "macro of a missing header": (
        f'#include "config.h"\n{_LAUNCHER}#if HAVE_GPU\n{kernel_source(32, "g")}#endif\n',
        "'config.h' was not found",
    ),
    "call behind such a macro": (
        f'#include "config.h"\n{_LAUNCHER}void f({_GIVEN}) {{\n#if HAVE_GPU\nlaunch(q, r);\n#endif\n}}\n',
        "'config.h' was not found",
    ),
    "unreadable argument": (
        f"{_ABSENT}{_LAUNCHER}void f(sycl::queue &q, other::Shape s) {{ launch(q, s.range()); }}",
        "'launch' may lead to a kernel",
    ),
    "call of a method": (
        f"{_ABSENT}struct S {{ {_LAUNCHER} }};\nvoid f(S s, sycl::queue &q) {{ s.launch(q, other::range()); }}",
        "'launch' may lead to a kernel",
    ),
    "call of a template": (
        f"{_ABSENT}template <class T> {_LAUNCHER}void f({_GIVEN}) {{ launch<other::real>(q, r); }}",
        "'other.h' was not found",
    ),
    "call in a dropped loop": (
        f"{_LAUNCHER}void f({_GIVEN}) {{ for (auto each : parts()) {{ launch(q, r); }} }}",
        "'parts'",
    ),
    "launch in a dropped loop": (f"void f({_GIVEN}) {{ for (auto each : parts()) {{ {_LAUNCH} }} }}", "'parts'"),
    "macro in a dropped loop": (
        f"#define GO() {_LAUNCH}\nvoid f({_GIVEN}) {{ for (auto each : parts()) {{ GO() }} }}",
        "'parts'",
    ),
    "function that an unknown macro defines": (
        f'{_ABSENT}{_LAUNCHER}extern sycl::queue q;\nTEST_CASE("x") {{ launch(q, {{1, 1}}); }}',
        "'other.h' was not found",
    ),
    "unknown macro around a call": (
        f"{_LAUNCHER}void f({_GIVEN}) {{ FOR_TYPES(float, [&] {{ launch(q, scalar_t(r)); }}); }}",
        "undeclared identifier",
    ),
    "error in a kernel": (
        f"void f({_GIVEN}, int *p) {{ q.parallel_for(r, [=](sycl::nd_item<1>) {{ *p = TILE; }}); }}",
        "-DTILE=",
    ),
    "range with an undefined macro": (
        "void f(sycl::queue &q) { q.parallel_for(sycl::nd_range<1>(64, BLOCK), [=](sycl::nd_item<1>) {}); }",
        "-DBLOCK=",
    ),
    "range from such a variable": (
        f"const int size = BLOCK;\nvoid f(sycl::queue &q) {{ sycl::nd_range<1> r(size, size); {_LAUNCH} }}",
        "-DBLOCK=",
    ),
    "constructor that launches": (
        f"{_ABSENT}struct S {{ S({_GIVEN}) {{ {_LAUNCH} }} }};\nvoid f(sycl::queue &q) {{ S s(q, other::range()); }}",
        "'S' may lead to a kernel",
    ),
    "closure for an unknown layer": (
        f"{_ABSENT}{_LAUNCHER}void f({_GIVEN}, int *p) {{ other::each(q, 8, [=](int i) {{ p[i] = 0; }}); }}",
        "'each' may lead to a kernel",
    ),
    "function of another file": (
        f"{_ABSENT}{_LAUNCHER}void far(sycl::queue &, int);\nvoid f({_GIVEN}) {{ far(q, other::size()); }}",
        "'far' may lead to a kernel",
    ),
}
_HARMLESS = {
    "unrelated function": 'void log() { other::print("done"); }',
    "error beside a call": f"void f({_GIVEN}) {{ other::start(); launch(q, r); other::stop(); }}",
    "error beside a launch": f"void f({_GIVEN}) {{ other::Timer t; {_LAUNCH} }}",
    "error beside a macro": f"#define GO() launch(q, r)\nvoid f({_GIVEN}) {{ other::start(); GO(); }}",
    "error beside a constructor": (
        f"struct S {{ S({_GIVEN}) {{ {_LAUNCH} }} }};\nvoid f({_GIVEN}) {{ other::start(); S s(q, r); S t{{q, r}}; }}"
    ),
    "undefined macro beside a launch": f"void f({_GIVEN}) {{ int level = LEVEL; {_LAUNCH} }}",
    "namesake in another scope": "void f() { other::launch(1); }",
    "namesake method": "void f(other::Rocket rocket) { rocket.launch(); }",
    "unused template": f"template <class T> void f({_GIVEN}, T t) {{ launch(q, t); }}",
    "branch with no launch": "#ifdef VERBOSE\nvoid log() { other::print(); }\n#endif",
    "disabled code": f"#if 0\n{kernel_source(32, 'old')}#endif",
    "another compiler's branch": f"#ifdef __ADAPTIVECPP__\n{kernel_source(32, 'g')}#endif",
}


def _diagnostics(sandbox: Sandbox, source: str, *flags: str) -> list[Any]:
    sandbox.write("k.cpp", INCLUDE + source + "\n")
    return list(sandbox.report("k.cpp", "-j1", *flags, targets=[AMD])["diagnostics"])


def _all_text(diagnostic: Any) -> str:
    return "\n".join(each["message"] for each in (diagnostic, *diagnostic["notes"]))


@pytest.mark.parametrize(("source", "said"), _LOSSES.values(), ids=_LOSSES)
def test_a_loss_is_reported_once_with_its_cause(sandbox: Sandbox, source: str, said: str) -> None:
    [diagnostic] = _diagnostics(sandbox, source)
    assert diagnostic["rule"] == _RULE
    assert said in _all_text(diagnostic)


@pytest.mark.parametrize("source", _HARMLESS.values(), ids=_HARMLESS)
def test_a_missing_header_that_costs_nothing_is_quiet(sandbox: Sandbox, source: str) -> None:
    assert _diagnostics(sandbox, _ABSENT + _LAUNCHER + source) == []


def test_undefining_the_macro_says_that_the_branch_is_not_built(sandbox: Sandbox) -> None:
    assert _diagnostics(sandbox, _LOSSES["macro of a missing header"][0], "-UHAVE_GPU") == []


def test_one_header_is_one_diagnostic_in_all_files(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + _LOSSES["unreadable argument"][0])
    sandbox.write("b.cpp", INCLUDE + _ABSENT + kernel_source("OTHER_LANES", "g"))
    assert [rule for rule, _, _ in sandbox.found(".", "-j1", targets=[AMD])] == [_RULE]


def test_the_headers_of_one_library_are_one_cause(sandbox: Sandbox) -> None:
    for name in "ab":
        sandbox.write(f"{name}.cpp", f"{INCLUDE}#include <other/{name}.h>\n{kernel_source('OTHER_LANES', name)}")
    [diagnostic] = sandbox.report(".", "-j1", targets=[AMD])["diagnostics"]
    assert "other/a.h" in _all_text(diagnostic)
    assert "other/b.h" in _all_text(diagnostic)


def test_a_macro_with_arguments_is_not_put_down_to_a_flag(sandbox: Sandbox) -> None:
    source = _LOSSES["error in a kernel"][0].replace("TILE", "TILE(1)")
    [diagnostic] = _diagnostics(sandbox, _ABSENT + source)
    assert "-DTILE" not in diagnostic["message"]


def test_the_header_that_fits_the_name_is_blamed_and_the_others_are_named(sandbox: Sandbox) -> None:
    [diagnostic] = _diagnostics(sandbox, "#include <first.h>\n" + _LOSSES["call of a method"][0])
    assert "'other.h' was not found" in diagnostic["message"]
    assert "first.h" in _all_text(diagnostic)


def test_a_run_with_no_kernel_names_the_missing_headers(sandbox: Sandbox) -> None:
    [diagnostic] = _diagnostics(sandbox, _ABSENT + "void f() { other::run(); }")
    assert "no kernel was found, and neither was 'other.h'" in diagnostic["message"]


@pytest.mark.parametrize(
    "choice",
    [
        "#ifdef WIDE\n#define N 64\n#else\n#define N {0}\n#endif\n",
        "#if WIDE\nconstexpr int lanes = 64;\n#else\nconstexpr int lanes = {0};\n#endif\nconstexpr int N = lanes;\n",
    ],
)
@pytest.mark.parametrize(
    ("size", "use"),
    [
        (32, kernel_source("N")),
        (4096, "void f(sycl::queue &q) { q.parallel_for(sycl::nd_range<1>(N, N), [=](sycl::nd_item<1>) {}); }"),
        (
            99999,
            f"void f({_GIVEN}) {{ q.submit([&](sycl::handler &h) {{ sycl::local_accessor<int> a(N, h);\n"
            "h.parallel_for(r, [=](sycl::nd_item<1>) { a[0] = 1; }); }); }",
        ),
    ],
)
def test_a_size_names_the_undefined_macro_that_it_hangs_on(sandbox: Sandbox, choice: str, size: int, use: str) -> None:
    [undecided] = _diagnostics(sandbox, choice.format(size) + use)
    [decided] = _diagnostics(sandbox, choice.format(size) + use, "-UWIDE")
    assert "'WIDE'" in undecided["message"]
    assert "WIDE" not in decided["message"]


def test_a_size_does_not_name_a_macro_of_the_compiler(sandbox: Sandbox) -> None:
    [found] = _diagnostics(
        sandbox, "#ifdef __NVPTX__\n#define N 32\n#else\n#define N 16\n#endif\n" + kernel_source("N")
    )
    assert "NVPTX" not in found["message"]


def _statuses(sandbox: Sandbox, *flags: str) -> list[str]:
    [row] = sandbox.report("k.cpp", "--kernels", "-j1", *flags)["kernels"]
    return [row["targets"][target]["status"] for target in (AMD, NVIDIA)]


def test_a_kernel_behind_a_guard_that_is_not_understood_is_unknown(sandbox: Sandbox) -> None:
    caller = f"bool suits(sycl::queue &);\nvoid f({_GIVEN}) {{ if (suits(q)) launch(q, r); }}"
    sandbox.write("k.cpp", f"{INCLUDE}static {kernel_source(32)}{caller}")
    assert _statuses(sandbox) == ["unknown", "unknown"]


def test_a_requested_aspect_is_a_need_even_with_its_rule_off(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", INCLUDE + _LAUNCHER)
    need = sandbox.finding("k.cpp", "64", rule="requested-aspect", targets=(AMD,), node=1, concern=ASPECTS["fp64"])
    sandbox.results_are(need, kernels=(KernelRecord(sandbox.span("k.cpp", "[=]"), "launch", BOTH, 1, is_run=True),))
    assert _statuses(sandbox) == ["needs fp64", "runs"]


def test_a_fault_that_needs_no_caller_fails_the_kernel_that_holds_it(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", INCLUDE + _LAUNCHER)
    inside, outside = sandbox.finding("k.cpp", "64", targets=(AMD,)), sandbox.finding("k.cpp", "launch")
    sandbox.results_are(
        inside, outside, kernels=(KernelRecord(sandbox.span("k.cpp", "[=]"), "launch", BOTH, 1, is_run=True),)
    )
    assert _statuses(sandbox) == ["fails", "runs"]
