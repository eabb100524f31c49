"""A fault in a layer between the user's callable and its launch belongs to the user's call."""

import shutil
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, RULE

LAYERS = Path(__file__).parent / "fixtures" / "layers"
HELPER = """template <int N, class F> void each(sycl::queue &q, F f) {{
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](auto) [[sycl::reqd_sub_group_size({size})]] {{ f(); }});{end}
}}
"""
CALLERS = "".join(f"void {name}(sycl::queue &q, int *p) {{ each<32>(q, [=] {{ *p = 1; }}); }}\n" for name in "ab")


def test_a_library_gives_the_same_report_by_either_kind_of_search_path(sandbox):
    shutil.copytree(LAYERS, sandbox.root, dirs_exist_ok=True)
    own, system = (
        sandbox.report("teams.cpp", flag, "lib", "--kernels", targets=[AMD, "intel_gpu_dg2_g10"])
        for flag in ("-I", "-isystem")
    )
    assert own == system
    assert {each["path"] for each in (*own["diagnostics"], *own["kernels"])} == {"teams.cpp"}
    assert (len(own["diagnostics"]), own["summary"]["kernels"]) == (6, 8)


@pytest.mark.parametrize(("size", "lines"), [("N", [5, 6]), ("32", [3])])
def test_a_helper_in_the_same_file_keeps_a_fault_that_no_caller_chose(sandbox, size, lines):
    sandbox.write("a.cpp", INCLUDE + HELPER.format(size=size, end="") + CALLERS)
    assert sandbox.found() == [(RULE, line, [AMD]) for line in lines]


def test_a_directive_in_the_layer_covers_every_caller(sandbox):
    sandbox.write("a.cpp", INCLUDE + HELPER.format(size="N", end=f" // sycl-lint: ignore[{RULE}]") + CALLERS)
    assert sandbox.found("-Wunused-suppression") == []


def test_a_fault_stays_in_the_layer_if_no_call_of_it_is_in_sight(sandbox):
    sandbox.write("each.hpp", INCLUDE + HELPER.format(size="N", end=""))
    functor = "struct Body { void operator()() const {} };"
    sandbox.write("a.cpp", f'#include "each.hpp"\n{functor}\ntemplate void each<32>(sycl::queue &, Body);')
    assert [(each["path"], each["line"]) for each in sandbox.report("a.cpp")["diagnostics"]] == [("each.hpp", 3)]


def test_notes_leave_out_the_layers_own_steps_and_lead_to_the_entry_point(sandbox):
    calls = "".join(f"static void step{n + 1}(float *p) {{ step{n}(p); }}\n" for n in range(3))
    start = "static void step0(float *p) { teams::run({8, 2048}, [=](auto) { *p = 1; }); }\n"
    sandbox.write("a.cpp", f"#include <teams.hpp>\n{start}{calls}int main() {{ step3(nullptr); }}")
    (found,) = sandbox.report("a.cpp", "-I", str(LAYERS / "lib"))["diagnostics"]
    assert [(Path(note["path"]).name, note["line"]) for note in found["notes"]] == [
        ("teams.hpp", 8),
        *(("a.cpp", line) for line in (3, 4, 5, 6)),
    ]


def test_an_installed_copy_of_the_model_is_not_taken_for_the_projects_library(sandbox):
    sandbox.write("env/site-packages/sycl_lint/model/libraries/oneapi/dpl/execution", "#error a copy\n")
    sandbox.write("a.cpp", (LAYERS / "onedpl-callable.cpp").read_text())
    assert [rule for rule, _, _ in sandbox.found("a.cpp", targets=["intel_gpu_dg2_g10"])] == ["unsupported-aspect"]
