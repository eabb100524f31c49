"""Whose fault it is, where a launch helper stands between the callable and its launch."""

import shutil
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE

ITEM = "[=](sycl::nd_item<1> it)"
SIZED = f"q.parallel_for(sycl::nd_range<1>(4096, {{}}), {ITEM} {{{{ f(p); }}}});"
REQUIRING = f"q.parallel_for(sycl::nd_range<1>(64, 64), {ITEM} [[sycl::reqd_sub_group_size({{}})]] {{{{ f(p); }}}});"
TILED = (
    "q.submit([&](sycl::handler &h) {{ sycl::local_accessor<float, 1> tile({}, h);"
    f" h.parallel_for(sycl::nd_range<1>(1024, {{}}), {ITEM} "
    "{{ size_t l = it.get_local_id(0); {} f(p); }}); }});"
)
WRAPPER = (
    "template <int W, class F> struct Wrapper { F f; float *p;"
    " [[sycl::reqd_sub_group_size(W)]] void operator()(sycl::nd_item<1>) const { f(p); } };\n"
)
WRAPPING = "q.parallel_for(sycl::nd_range<1>(64, 64), Wrapper<{}, F>{{f, p}});"
SYNC = "sycl::group_barrier(it.get_group());"


def helper(body, numbers="", sizes="", name="each"):
    return f"template <{numbers}class F> void {name}(sycl::queue &q, float *p, F f{sizes}) {{ {body} }}\n"


def calls(opening="each", sizes=""):
    """One for each kind of callable, on lines 3 to 5."""
    callables = ("[](float *p) { *p = 1; }", "Functor{}", "[](auto *p) { *p = 2; }")
    lines = (
        f"void f{n}(sycl::queue &q, float *p) {{ {opening}(q, p, {each}{sizes}); }}" for n, each in enumerate(callables)
    )
    return '#include "each.hpp"\nstruct Functor { void operator()(float *p) const { *p = 3; } };\n' + "\n".join(lines)


INNER = helper(SIZED.format("size"), sizes=", size_t size", name="inner")
SHAPE = "inline sycl::nd_range<1> shape(size_t n, size_t size) { return sycl::nd_range<1>(n, size); }\n"
SHAPED = f"q.parallel_for(shape(4096, {{}}), {ITEM} {{{{ f(p); }}}});"
OWN_FAULTS = {
    "required size": (helper(REQUIRING.format(32)), calls(), 2),
    "default of a template": (helper(REQUIRING.format("W"), "int W = 32, "), calls(), 2),
    "literal": (helper(SIZED.format(2048)), calls(), 2),
    "variables": (
        helper("size_t a = 1024, b = n; auto size = 2 * a;" + SIZED.format("size"), sizes=", int n"),
        calls(sizes=", 1"),
        2,
    ),
    "default argument": (helper(SIZED.format("size"), sizes=", size_t size = 2048"), calls(), 2),
    "outer helper": (INNER + helper("inner(q, p + n, f, 2048);", sizes=", int n"), calls(sizes=", 1"), 3),
    "plain function": (SHAPE + helper(SHAPED.format(2048)), calls(), 2),
    "wrapper": (WRAPPER + helper(WRAPPING.format(32)), calls(), 2),
    "cap": (
        helper("auto size = std::min<int>(n, 2048);" + SIZED.format("size"), sizes=", int n"),
        calls(sizes=", 4096"),
        2,
    ),
    "count of groups": (
        helper(SIZED.format(256).replace("4096", "(n + 255) / 256"), sizes=", int n"),
        calls(sizes=", 1000"),
        2,
    ),
    "local memory": (helper(TILED.format(40000, 64, "tile[l] = 0;")), calls(), 2),
    "race": (
        helper(TILED.format(256, 256, "tile[l] = p[l + 1]; p[2000 + it.get_global_id(0)] = tile[255 - l];")),
        calls(),
        2,
    ),
    "barrier": (helper(TILED.format(256, 256, f"if (l < 16) {SYNC}")), calls(), 2),
    "overrun at any size": (
        helper(TILED.format("n", "n", "tile[l + 1] = p[l + 1];"), sizes=", size_t n"),
        calls(sizes=", 256"),
        2,
    ),
    "double": (
        helper(TILED.format(256, 256, "double x = p[1]; p[2 + it.get_global_id(0)] = sycl::exp(x);")),
        calls(),
        2,
    ),
}
CALLERS_FAULTS = {
    "required size": (helper(REQUIRING.format("W"), "int W = 64, "), calls("each<32>")),
    "argument": (helper("auto size = 2 * n;" + SIZED.format("size"), sizes=", int n = 8"), calls(sizes=", 1024")),
    "assigned": (helper("int size = 1; size *= n;" + SIZED.format("size"), sizes=", int n"), calls(sizes=", 2048")),
    "passed on": (INNER + helper("inner(q, p, f, n);", sizes=", int n"), calls(sizes=", 2048")),
    "plain function": (SHAPE + helper(SHAPED.format("n"), sizes=", int n"), calls(sizes=", 2048")),
    "wrapper": (WRAPPER + helper(WRAPPING.format("N"), "int N, "), calls("each<32>")),
    "overrun": (helper(TILED.format(64, "n", "tile[l] = p[l + 1];"), sizes=", size_t n"), calls(sizes=", 256")),
    "in the command group": (
        helper(TILED.format("n", 64, "tile[l] = 0;").replace("{ sycl", "{ int n = m; sycl"), sizes=", int m"),
        calls(sizes=", 40000"),
    ),
    "type": (
        helper(TILED.format(256, 256, "T x = p[1]; p[2 + it.get_global_id(0)] = sycl::exp(x);"), "class T, "),
        calls("each<double>"),
    ),
}


def diagnostics_of(sandbox, *arguments):
    return sandbox.report(*arguments, targets=[AMD, "intel_gpu_dg2_g10"])["diagnostics"]


def places(found):
    return [(Path(each["path"]).name, each["line"]) for each in found]


@pytest.mark.parametrize(("header", "source", "line"), OWN_FAULTS.values(), ids=OWN_FAULTS)
def test_a_helpers_own_fault_is_reported_once_with_notes_at_the_calls(sandbox, header, source, line):
    sandbox.write("each.hpp", INCLUDE + header)
    sandbox.write("a.cpp", source)
    found = diagnostics_of(sandbox, "a.cpp")
    assert places(found) == [("each.hpp", line)]
    assert [at for name, at in places(found[0]["notes"]) if name == "a.cpp"] == [3, 4, 5]


@pytest.mark.parametrize(("header", "source"), CALLERS_FAULTS.values(), ids=CALLERS_FAULTS)
def test_a_fault_that_the_caller_chose_is_reported_at_each_call(sandbox, header, source):
    sandbox.write("each.hpp", INCLUDE + header)
    sandbox.write("a.cpp", source)
    assert places(diagnostics_of(sandbox, "a.cpp")) == [("a.cpp", line) for line in (3, 4, 5)]


@pytest.mark.parametrize(
    ("include", "flag", "repositories", "is_own"),
    [
        ('"each.hpp"', "-I", [], True),
        ("<each.hpp>", "-I", [], False),
        ("<each.hpp>", "-I", ["."], True),
        ('"each.hpp"', "-I", [".", "lib"], False),
        ('"each.hpp"', "-isystem", ["."], False),
    ],
)
def test_only_a_librarys_fault_stays_at_the_calls(sandbox, include, flag, repositories, is_own):
    sandbox.write("lib/each.hpp", INCLUDE + helper(SIZED.format(2048)))
    sandbox.write("a.cpp", calls().replace('"each.hpp"', include))
    for folder in repositories:
        (sandbox.root / folder / ".git").mkdir()
    expected = [("each.hpp", 2)] if is_own else [("a.cpp", line) for line in (3, 4, 5)]
    assert places(diagnostics_of(sandbox, "a.cpp", flag, "lib")) == expected


@pytest.mark.parametrize(
    "header", [helper(REQUIRING.format(32)), WRAPPER + helper(WRAPPING.format(32))], ids=["lambda", "class"]
)
def test_files_that_share_a_helper_share_its_diagnostic_and_leave_nothing_uninstantiated(sandbox, header):
    sandbox.write("each.hpp", INCLUDE + header)
    sandbox.write("a.cpp", calls())
    sandbox.write("b.cpp", calls().replace("void f", "void g"))
    sandbox.write("c.cpp", '#include "each.hpp"\n')
    report = sandbox.report()
    (found,) = report["diagnostics"]
    assert {(name, line) for name in ("a.cpp", "b.cpp") for line in (3, 4, 5)} <= set(places(found["notes"]))
    assert (report["summary"]["kernels"], report["summary"]["kernels_uninstantiated"]) == (6, 0)


def test_a_call_that_the_target_cannot_get_to_has_no_note(sandbox):
    sandbox.write("each.hpp", INCLUDE + helper(REQUIRING.format(32)))
    guard = "if (q.get_backend() == sycl::backend::ext_oneapi_cuda)"
    sandbox.write("a.cpp", f"{calls()}\nvoid g(sycl::queue &q, float *p) {{ {guard} each(q, p, Functor{{}}); }}")
    assert ("a.cpp", 6) not in places(sandbox.report("a.cpp")["diagnostics"][0]["notes"])


BY_FUNCTION = """template <class Op> void entry(float *p) { Op{}(p); }
template <class Op> struct Entry { static void run(float *p) { Op{}(p); } };
template <auto f> void relay(float *p) { f(p); }
template <auto f> struct Held { float *p; void operator()(sycl::nd_item<1>) const { f(p); } };
template <auto f> void by_class(sycl::queue &q, float *p, size_t n) {
  q.parallel_for(sycl::nd_range<1>(n, n), Held<f>{p});
}
template <void (*f)(float *)> void by_lambda(sycl::queue &q, float *p, size_t n) {
  q.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1>) { f(p); });
}
template <void (&f)(float *)> void by_reference(sycl::queue &q, float *p, size_t n) {
  q.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1>) { f(p); });
}
"""


@pytest.mark.parametrize("flag", ["-I", "-isystem"])
@pytest.mark.parametrize("launcher", ["by_class", "by_lambda", "by_reference"])
def test_a_callable_that_is_handed_over_as_a_function_is_a_kernel(sandbox, flag, launcher):
    handed = ("plain", "entry<A>", "Entry<B>::run", "relay<relayed>")
    definitions = [f"void {name}(float *p) {{ *p = 1; }}" for name in ("plain", "relayed")]
    definitions += (f"struct {name} {{ void operator()(float *p) const {{ *p = 1; }} }};" for name in "AB")
    uses = (
        f"void f{n}(sycl::queue &q, float *p) {{ {launcher}<{each}>(q, p, 2048); }}" for n, each in enumerate(handed)
    )
    sandbox.write("lib/each.hpp", INCLUDE + BY_FUNCTION)
    sandbox.write("a.cpp", "\n".join(('#include "each.hpp"', *definitions, *uses)))
    report = sandbox.report("a.cpp", flag, "lib", "--kernels")
    assert places(report["kernels"]) == [("a.cpp", line) for line in (2, 3, 4, 5)]
    assert places(report["diagnostics"]) == [("a.cpp", line) for line in (6, 7, 8, 9)]


def test_entries_that_an_earlier_release_made_at_the_calls_cover_the_helpers_faults(sandbox):
    shutil.copytree(Path(__file__).parent / "data" / "helper", sandbox.root, dirs_exist_ok=True)
    assert len(sandbox.found("a.cpp", targets=[AMD])) == 2
    report = sandbox.report("a.cpp", "--baseline", "baseline.json", targets=[AMD])
    assert (report["diagnostics"], report["summary"]["baselined"]) == ([], 2)
