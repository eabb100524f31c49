"""A program that is spread over files is judged as a whole."""

import pytest
from sandbox import AMD, INCLUDE, INTEL, NVIDIA, RULE

from sycl_lint.modules.limits import MOST_CALLING_FILES

NEEDS_32 = (
    "q.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(32)]] { *p = 1; });"
)
SIZED = """void launch(sycl::queue &q, int *p, size_t n) {
  q.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1>) { *p = 1; });
}
"""
LAUNCH = "void launch(sycl::queue &, int *, size_t);\n"
WIDTH = "q.get_device().get_info<sycl::info::device::sub_group_sizes>().back()"
MIRROR = "SYCL_EXTERNAL void mirror(int *v, int *tile, sycl::nd_item<1> it)"
KERNEL = f"""{MIRROR};
void launch(sycl::queue &q, int *v) {{
  q.submit([&](sycl::handler &h) {{
    sycl::local_accessor<int> tile(128, h);
    h.parallel_for(sycl::nd_range<1>(256, 128), [=](sycl::nd_item<1> it) {{ mirror(v, &tile[0], it); }});
  }});
}}
"""
BARRIER = "sycl::group_barrier(it.get_group());"


def mirror(between):
    return f"""{MIRROR} {{
  tile[it.get_local_id(0)] = v[it.get_global_id(0)];
{between}
  v[it.get_global_id(0)] = tile[127 - it.get_local_id(0)];
}}
"""


def report_on(sandbox, files, targets=(AMD, NVIDIA)):
    for name, text in files.items():
        sandbox.write(name, text if name.startswith("plain") else INCLUDE + text)
    report = sandbox.report(".", "--kernels", targets=targets)
    assert report["failures"] == report["incomplete"] == []
    return report


def faults(sandbox, files, targets=(AMD, NVIDIA)):
    return [(each["rule"], each["path"], each["targets"]) for each in report_on(sandbox, files, targets)["diagnostics"]]


def test_a_body_in_another_file_is_run_with_no_gap(sandbox):
    report = report_on(sandbox, {"k.cpp": KERNEL, "body.cpp": mirror(BARRIER)})
    assert report["diagnostics"] == []
    assert [each["status"] for kernel in report["kernels"] for each in kernel["targets"].values()] == ["runs"] * 2


def test_each_target_runs_its_own_version_of_the_body(sandbox):
    body = mirror(f"#ifdef __NVPTX__\n{BARRIER}\n#endif")
    assert faults(sandbox, {"k.cpp": KERNEL, "body.cpp": body}) == [("local-memory-race", "body.cpp", [AMD])]


def test_a_body_may_call_a_third_file_and_share_a_class_with_the_kernel(sandbox):
    files = {
        "tile.hpp": "struct Tile { int *cells; int size; SYCL_EXTERNAL int &at(size_t) const; };\n"
        "SYCL_EXTERNAL void fill(Tile, sycl::nd_item<1>);\n",
        "at.cpp": '#include "tile.hpp"\nint &Tile::at(size_t i) const { return cells[i + size]; }\n',
        "fill.cpp": '#include "tile.hpp"\nvoid fill(Tile t, sycl::nd_item<1> it) { t.at(it.get_local_id(0)) = 1; }\n',
        "k.cpp": '#include "tile.hpp"\n' + KERNEL.replace("mirror(v, &tile[0], it)", "fill(Tile{&tile[0], 1}, it)"),
    }
    assert faults(sandbox, files) == [("local-out-of-bounds", "fill.cpp", [AMD, NVIDIA])]


def test_each_program_of_a_tree_runs_its_own_body(sandbox):
    main = KERNEL + "int main() { sycl::queue q; launch(q, sycl::malloc_device<int>(256, q)); q.wait(); }\n"
    files = {"a/main.cpp": main, "a/body.cpp": mirror(""), "b/main.cpp": main, "b/body.cpp": mirror(BARRIER)}
    assert faults(sandbox, files | {"c/main.cpp": main}) == [
        ("local-memory-race", "a/body.cpp", [AMD, NVIDIA]),
        ("kernel-not-run", "c/main.cpp", [AMD, NVIDIA]),
    ]


@pytest.mark.parametrize(("body", "targets"), [("std::exit(1);", []), ('std::puts("AMD");', [AMD])])
def test_a_file_with_no_sycl_shows_whether_a_function_ends_the_program(sandbox, body, targets):
    files = {
        "k.cpp": f"void report();\nvoid run(sycl::queue &q, int *p) {{ if ({WIDTH} != 32) report();\n{NEEDS_32} }}\n",
        "plain.cpp": f"#include <cstdio>\n#include <cstdlib>\nvoid report() {{ {body} }}\n",
    }
    assert faults(sandbox, files) == [(RULE, "k.cpp", [each]) for each in targets]


@pytest.mark.parametrize(("width", "targets"), [(32, []), (64, [AMD])])
def test_a_member_holds_what_another_file_stores(sandbox, width, targets):
    files = {
        "gpu.hpp": "struct Gpu { size_t n; void probe(sycl::queue &); };\n",
        "gpu.cpp": f'#include "gpu.hpp"\nvoid Gpu::probe(sycl::queue &q) {{ n = {WIDTH}; }}\n',
        "k.cpp": f'#include "gpu.hpp"\nvoid run(Gpu &g, sycl::queue &q, int *p) {{ if (g.n == {width}) {NEEDS_32} }}\n',
    }
    assert faults(sandbox, files) == [(RULE, "k.cpp", [each]) for each in targets]


def test_a_constant_of_another_file_has_its_value(sandbox):
    caller = "extern const size_t items;\nvoid run(sycl::queue &q, int *p) { launch(q, p, items); }\n"
    files = {"k.cpp": SIZED + caller, "plain.cpp": "extern const unsigned long items = 2048;\n"}
    assert faults(sandbox, files) == [("work-group-size", "k.cpp", [AMD, NVIDIA])]


def test_a_caller_in_another_file_gives_each_target_its_value(sandbox):
    caller = f"void run(sycl::queue &q, int *p) {{ launch(q, p, {WIDTH} * 32); }}\n"
    [(rule, _, targets)] = faults(sandbox, {"k.cpp": SIZED, "m.cpp": LAUNCH + caller})
    assert (rule, targets) == ("work-group-size", [AMD])


def test_a_guard_in_a_third_file_holds_for_an_imported_caller(sandbox):
    files = {
        "k.cpp": f"void launch(sycl::queue &q, int *p) {{ {NEEDS_32} }}\n",
        "sub/m.cpp": "void launch(sycl::queue &, int *);\nvoid step(sycl::queue &q, int *p) { launch(q, p); }\n",
        "sub/top.cpp": "void step(sycl::queue &, int *);\n"
        f"void top(sycl::queue &q) {{ if ({WIDTH} == 32) step(q, 0); }}\n",
    }
    assert faults(sandbox, files) == []


def test_files_that_call_each_other_keep_their_fault(sandbox):
    files = {
        "a.cpp": f"void b(sycl::queue &, int *);\nvoid a(sycl::queue &q, int *p) {{ {NEEDS_32} if (*p) b(q, p); }}\n",
        "b.cpp": "void a(sycl::queue &, int *);\nvoid b(sycl::queue &q, int *p) { a(q, p + 1); }\n",
    }
    assert faults(sandbox, files) == [(RULE, "a.cpp", [AMD])]


def test_a_selector_that_the_build_picks_hides_no_kernel_of_another_file(sandbox):
    queue = "#ifdef GPU\nsycl::queue q(sycl::gpu_selector_v);\n#else\nsycl::queue q(sycl::cpu_selector_v);\n#endif\n"
    files = {
        "k.cpp": f"void launch(sycl::queue &q, int *p) {{ {NEEDS_32} }}\n",
        "m.cpp": f"void launch(sycl::queue &, int *);\nint main() {{\n{queue}launch(q, nullptr); }}\n",
    }
    assert faults(sandbox, files) == [(RULE, "k.cpp", [AMD])]


@pytest.mark.parametrize(("end", "rules"), [("q.wait();", []), ("", ["missing-wait"])])
def test_a_function_of_another_file_waits_only_if_it_does(sandbox, end, rules):
    files = {
        "k.cpp": "void finish(sycl::queue &);\nint run(sycl::queue &q) { int *p = sycl::malloc_shared<int>(1, q);\n"
        "q.single_task([=] { *p = 1; }); finish(q); return *p; }\n",
        "finish.cpp": f"void finish(sycl::queue &q) {{ {end} }}\n",
    }
    assert [rule for rule, _, _ in faults(sandbox, files, [INTEL])] == rules


def test_a_member_queue_has_the_order_of_a_constructor_in_another_file(sandbox):
    files = {
        "s.hpp": "struct Solver { sycl::queue q; Solver(); void step(int *, int *); };\n",
        "k.cpp": '#include "s.hpp"\nvoid Solver::step(int *a, int *b) {\n'
        "q.single_task([=] { *a = 1; });\nq.single_task([=] { *b = *a; });\nq.wait(); }\n",
    }
    for order, rules in (("", ["missing-wait"]), (", sycl::property::queue::in_order{}", [])):
        files["s.cpp"] = f'#include "s.hpp"\nSolver::Solver() : q(sycl::gpu_selector_v{order}) {{}}\n'
        assert [rule for rule, _, _ in faults(sandbox, files, [INTEL])] == rules


def test_a_size_is_followed_down_through_several_files(sandbox):
    files = {"k.cpp": SIZED, "m0.cpp": LAUNCH + "void f0(sycl::queue &q, size_t n) { launch(q, nullptr, n); }\n"}
    files["m1.cpp"] = "void f0(sycl::queue &, size_t);\nvoid f1(sycl::queue &q, size_t n) { f0(q, 2 * n); }\n"
    files["m2.cpp"] = "void f1(sycl::queue &, size_t);\nvoid f2(sycl::queue &q) { f1(q, 1024); }\n"
    assert [rule for rule, _, _ in faults(sandbox, files)] == ["work-group-size"]


def test_a_global_holds_what_a_caller_in_another_file_gives_its_setter(sandbox):
    files = {
        "k.cpp": "bool ok;\nvoid set(bool value) { ok = value; }\n"
        f"void run(sycl::queue &q, int *p) {{ if (ok) {NEEDS_32} }}\n",
        "m.cpp": f"void set(bool);\nvoid start(sycl::queue &q) {{ set({WIDTH} == 32); }}\n",
    }
    assert faults(sandbox, files) == []


def test_an_override_is_reached_through_an_object_from_another_file(sandbox):
    files = {
        "h.hpp": "struct Base { virtual void run(sycl::queue &q, int *p) = 0; };\nBase *make();\n",
        "warp.hpp": '#include "h.hpp"\nstruct Warp : Base { void run(sycl::queue &q, int *p) override; };\n',
        "k.cpp": f'#include "warp.hpp"\nvoid Warp::run(sycl::queue &q, int *p) {{ {NEEDS_32} }}\n',
        "make.cpp": '#include "warp.hpp"\nBase *make() { return new Warp; }\n',
        "m.cpp": '#include "h.hpp"\nvoid top(sycl::queue &q) { make()->run(q, nullptr); }\n',
    }
    assert faults(sandbox, files) == [(RULE, "k.cpp", [AMD])]


def test_a_body_is_found_in_a_source_file_that_only_another_build_includes(sandbox):
    files = {"k.cpp": '#ifdef UNITY\n#include "body.cpp"\n#endif\n' + KERNEL, "body.cpp": mirror("")}
    assert faults(sandbox, files) == [("local-memory-race", "body.cpp", [AMD, NVIDIA])]


def test_a_file_that_refuses_the_build_is_held_to_no_back_end(sandbox):
    native = "void *handle(sycl::queue &q) { return sycl::get_native<sycl::backend::opencl>(q); }\n"
    for refusal, rules in (("", ["backend-mismatch"]), ("#ifndef OPENCL\n#error needs OpenCL\n#endif\n", [])):
        sandbox.write("k.cpp", INCLUDE + refusal + native)
        assert [rule for rule, _, _ in sandbox.found("k.cpp")] == rules


def test_a_copy_and_a_kernel_are_held_against_an_allocation_of_another_file(sandbox):
    files = {
        "k.cpp": "void clear(sycl::queue &q, int *p, size_t n) { q.fill(p, 0, n + 1).wait(); }\n"
        "void set(sycl::queue &q, int *p, size_t n) { q.parallel_for(n + 1, [=](auto i) { p[i] = 1; }).wait(); }\n",
        "m.cpp": "void clear(sycl::queue &, int *, size_t), set(sycl::queue &, int *, size_t);\n"
        "void run(sycl::queue &q, size_t n) { int *p = sycl::malloc_device<int>(n, q);\n"
        "clear(q, p, n); set(q, p, n); }\n",
    }
    assert faults(sandbox, files) == [("out-of-bounds", "k.cpp", [AMD, NVIDIA])] * 2


def test_too_many_callers_are_on_record(sandbox):
    caller = LAUNCH + "void run%d(sycl::queue &q, int *p) { launch(q, p, 64); }\n"
    files = {f"m{number}.cpp": caller % number for number in range(MOST_CALLING_FILES + 1)}
    report = report_on(sandbox, files | {"k.cpp": SIZED}, [NVIDIA])
    assert [each["path"] for each in report["over_budget"]] == ["k.cpp"]
    assert report["kernels"][0]["targets"][NVIDIA]["status"] == "runs"
