import delete_atomics
import delete_barriers
import delete_bounds_tests
import pytest
from compare_fixes import public_fixes, removed_findings
from compare_sanitizers import Fault, faults_in
from deletions import replaced


def mutants(tool, folder, code):
    (folder / "main.cpp").write_text(code)
    texts = [replaced(each.code, each.replacement).decode() for each in tool.shuffled_deletions([folder], 0)]
    assert all(text.count("\n") == code.count("\n") for text in texts)
    return sorted(" ".join(text.split()) for text in texts)


def launch(body, size="(n + 63) / 64 * 64"):
    return f"""void f() {{
      int size = {size};
      sycl::range<1> all(size);
      q.parallel_for(nd_range<1>(all, 64), [=](auto it) {{ int i = it.get_global_id(0); {body} }});
    }}"""


@pytest.mark.parametrize(
    ("body", "mutated"),
    [
        ("if (i < n) a[i] = 0;", "if (true ) a[i] = 0;"),
        ("if (i >=\n p->n) { return; } a[i] = 0;", "if (false ) { return; }"),
        ("if (n < 4) g(); if (i < n) a[i] = 0; if (i < m) g();", "if (n < 4) g(); if (true ) a[i] = 0; if (i < m)"),
    ],
)
def test_the_first_bounds_test_is_deleted(tmp_path, body, mutated):
    (mutant,) = mutants(delete_bounds_tests, tmp_path, launch(body))
    assert mutated in mutant


@pytest.mark.parametrize(
    "code", [launch("if (i < n) a[i] = 0;", size="n"), launch("if (i < n && a[i]) g();"), launch("if (i < 1) return;")]
)
def test_other_tests_and_exact_ranges_are_left(tmp_path, code):
    assert mutants(delete_bounds_tests, tmp_path, code) == []


def test_each_kernel_loses_its_own_call_of_a_shared_atomic_helper(tmp_path):
    helper = "void atomicAdd(int &x, int v) { sycl::atomic_ref<int, relaxed, device> r(x); r.fetch_add(v); }\n"
    first, second = mutants(
        delete_atomics, tmp_path, helper + launch("atomicAdd(*a, 1);") + launch("util::atomicAdd(*b, 1);")
    )
    assert "atomicAdd(*a, 1)" in first and " plain::fetch_add (*b, 1)" in first
    assert "plain::fetch_add (*a, 1)" in second and "atomicAdd(*b, 1)" in second


def test_only_an_update_that_may_be_global_is_made_plain(tmp_path):
    kinds = ("global_space>(*a).fetch_max(i)", "local_space>(*b).fetch_max(i)", "global_space>(*c).load()")
    code = "".join(launch(f"sycl::atomic_ref<int, relaxed, device, {kind};") for kind in kinds)
    (mutant,) = mutants(delete_atomics, tmp_path, code)
    assert "plain::reference <int, relaxed, device, global_space>(*a)" in mutant


def test_a_barrier_macro_is_deleted_where_it_is_used(tmp_path):
    code = "#define SYNC it.barrier();\nlocal_accessor<int> tile(64, h);\n" + launch("tile[0] = i; SYNC g();")
    (mutant,) = mutants(delete_barriers, tmp_path, code)
    assert "#define SYNC it.barrier();" in mutant and "tile[0] = i; void(); g();" in mutant


def test_a_sanitizer_test_gives_a_fault_for_each_build_whose_checks_report_one():
    test = """// RUN: %{build} -DBAD -O0 -o %t1
    // RUN: %{run} not %t1 | FileCheck --check-prefixes CHECK,CHECK-BAD %s
    // RUN: %{build} -DBAD -O2 -o %t2
    // RUN: %{run} not %t2 | FileCheck --check-prefixes CHECK,CHECK-BAD %s
    // RUN: %{build} -o %t3
    // RUN: %{run} %t3 | FileCheck %s
    p[n] = 0;
    // CHECK-NOT: data race
    // CHECK-BAD: ERROR: DeviceSanitizer: out-of-bounds-access on Device USM
    // CHECK-BAD-NEXT: {{  #0 .* .*k.cpp:}}[[@LINE-3]]
    // CHECK-BAD: allocated in main {{.*k.cpp:}}[[@LINE-9]]
    """
    assert faults_in(test) == {Fault("out-of-bounds", frozenset({7}), (("-DBAD",),))}


def test_a_run_that_names_a_line_has_a_fault_though_it_skips_the_title():
    test = """// RUN: %{build} -o %t
    // RUN: %{run} not %t | FileCheck %s
    p[n] = 0;
    // CHECK-DEVICE: ERROR: DeviceSanitizer: out-of-bounds-access on Device USM
    // CHECK: #0 {{.*}}k.cpp:[[@LINE-2]]
    """
    assert faults_in(test) == {Fault("out-of-bounds", frozenset({3}), ((),))}


def test_a_sanitizer_test_of_two_objects_has_both_builds_and_local_memory_has_its_own_rule():
    test = """// RUN: %{build} -DONE -c -o %t1.o
    // RUN: %{build} -DTWO -c -o %t2.o
    // RUN: %{run} %t | FileCheck %s
    sycl::local_accessor<int> tile(1, h);
    // CHECK: WARNING: DeviceSanitizer: data race
    """
    assert faults_in(test) == {Fault("local-memory-race", frozenset(), (("-DONE",), ("-DTWO",)))}


def test_a_finding_that_only_moves_is_not_removed_by_a_fix():
    def finding(line, text):
        return {"path": "k.cpp", "line": line, "rule": "r", "text": text}

    before = [finding(1, "stays"), finding(2, "goes"), finding(3, "stays")]
    assert removed_findings(before, [finding(9, "stays")]) == before[1:]


def test_the_fixes_come_from_three_projects():
    assert len({fix.repository for fix in public_fixes()}) == 3
