"""What one fixture cannot show: guards that span files, call graphs with very many paths, and the places of notes."""

from itertools import pairwise

import pytest
from sandbox import AMD, GUARDED, INCLUDE, NVIDIA, RULE, kernel_source

from sycl_lint.analysis.host import calls
from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.driver import unit_analysis as analysis
from sycl_lint.targets.targets import resolve_target

PARAMETERS = "sycl::queue &q, sycl::nd_range<1> r"
IS_CUDA = "q.get_backend() == sycl::backend::ext_oneapi_cuda"


def caller(name, body):
    return f"{INCLUDE}void launch({PARAMETERS});\nvoid {name}({PARAMETERS}) {{ {body} }}\n"


def test_a_guard_in_another_file_counts(sandbox):
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32))
    sandbox.write("careful.cpp", caller("careful", f"if ({IS_CUDA}) launch(q, r);"))
    assert sandbox.found() == []


def test_one_careless_file_is_named(sandbox):
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32))
    sandbox.write("careful.cpp", caller("careful", f"if ({IS_CUDA}) launch(q, r);"))
    sandbox.write("careless.cpp", caller("careless", "launch(q, r);"))
    (diagnostic,) = sandbox.report()["diagnostics"]
    assert (diagnostic["rule"], diagnostic["targets"]) == (RULE, [AMD])
    assert {note["path"] for note in diagnostic["notes"]} == {"kernel.cpp", "careless.cpp"}


def test_guards_in_one_file_single_out_no_call_in_another(sandbox):
    def chain(name, first, body):
        names = [first, *(f"{name}{level}" for level in range(5))]
        return "".join(f"void {outer}({PARAMETERS}) {{ {body.format(inner)} }}\n" for inner, outer in pairwise(names))

    guard = 'q.get_device().get_info<sycl::info::device::driver_version>() == "1"'
    both_ways = chain("near", "launch", f"if ({guard}) {{0}}(q, r); {{0}}(q, r);")
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32) + both_ways)
    sandbox.write("far.cpp", f"{INCLUDE}void near4({PARAMETERS});\n" + chain("far", "near4", "{}(q, r);"))
    (diagnostic,) = sandbox.report()["diagnostics"]
    assert {note["path"] for note in diagnostic["notes"]} == {"kernel.cpp"} and len(diagnostic["notes"]) > 5


def test_a_cpu_selector_that_an_if_replaces_is_no_guard(sandbox):
    queues = "#ifdef GPU\nsycl::queue q(sycl::gpu_selector_v);\n#else\nsycl::queue q(sycl::cpu_selector_v);\n#endif\n"
    sandbox.write("a.cpp", f"{INCLUDE}{kernel_source(32)}int main() {{\n{queues}launch(q, {{64, 64}});\n}}\n")
    assert sandbox.found() == [(RULE, 3, [AMD])]


def diamonds(depth, condition):
    """Each level calls the next twice with different values, and the last calls the first again."""
    lines = [INCLUDE, kernel_source(32), f"void f0({PARAMETERS}, long n);"]
    lines.append(f"void f{depth}({PARAMETERS}, long n) {{ launch(q, r); if (n) f0(q, r, n - 1); }}")
    for level in reversed(range(depth)):
        calls = f"f{level + 1}(q, r, 2 * n); f{level + 1}(q, r, 2 * n + 1);"
        lines.append(f"void f{level}({PARAMETERS}, long n) {{ {calls} }}")
    return "\n".join([*lines, f"void start({PARAMETERS}) {{ if ({condition}) f0(q, r, 1); }}"])


def test_guards_hold_over_a_trillion_paths(sandbox):
    sandbox.write("a.cpp", diamonds(40, IS_CUDA))
    assert sandbox.found() == []
    sandbox.write("a.cpp", diamonds(40, f"!({IS_CUDA})"))
    assert sandbox.found() == [(RULE, 4, [AMD])]


def test_work_grows_with_functions_and_not_with_paths(sandbox, monkeypatch, tmp_path_factory):
    entered, run = [], calls.run
    monkeypatch.setattr(calls, "run", lambda *given: entered.append(None) or run(*given))
    precompiled = analysis.prepare(None, str(tmp_path_factory.mktemp("model")))

    def work(depth):
        entered.clear()
        path = sandbox.write(f"{depth}.cpp", diamonds(depth, "true").replace("if (n) f0(q, r, n - 1);", ""))
        analysis.analyse(Unit(str(path), CompileFlags(), (resolve_target(AMD),), ()), precompiled)
        return len(entered)

    assert 0 < work(40) < 3 * work(20)


def test_a_call_that_no_target_gets_to_still_guards(sandbox):
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32))
    through_helper = f"{INCLUDE}void launch({PARAMETERS});\nstatic void helper({PARAMETERS}) {{ launch(q, r); }}\n"
    sandbox.write("careful.cpp", f"{through_helper}void careful({PARAMETERS}) {{ if ({IS_CUDA}) helper(q, r); }}")
    assert sandbox.found(targets=[AMD]) == []


def test_a_guard_beside_the_kernel_does_not_cover_another_file(sandbox):
    careful = f"void careful({PARAMETERS}) {{ if ({IS_CUDA}) launch(q, r); }}\n"
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32) + careful)
    assert sandbox.found() == sandbox.found(targets=[AMD]) == []
    sandbox.write("careless.cpp", caller("careless", "launch(q, r);"))
    assert sandbox.found() == sandbox.found(targets=[AMD]) == [(RULE, 3, [AMD])]


def test_explicit_instantiations_are_guarded_one_by_one(sandbox):
    instances = "".join(f"template void launch<{size}>({PARAMETERS});\n" for size in (32, 64))
    sandbox.write("kernel.cpp", f"{INCLUDE}template <int N> {kernel_source('N')}{instances}")
    declaration = f"{INCLUDE}template <int N> void launch({PARAMETERS});\nvoid run({PARAMETERS}) {{\n"
    sandbox.write("run.cpp", f"{declaration}if ({IS_CUDA}) launch<32>(q, r); else launch<64>(q, r); }}")
    assert sandbox.found() == []
    sandbox.write("run.cpp", f"{declaration}if ({IS_CUDA}) launch<64>(q, r); launch<32>(q, r); }}")
    assert sorted((each["value"], *each["targets"]) for each in sandbox.report()["diagnostics"]) == [
        (32, AMD),
        (64, NVIDIA),
    ]


def test_a_cycle_through_two_files_is_an_entry_though_it_calls_exported_functions(sandbox):
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32))
    step = f"void pong({PARAMETERS});\nvoid step({PARAMETERS}) {{ launch(q, r); pong(q, r); }}\n"
    sandbox.write("ping.cpp", caller("unused", "") + step + f"void ping({PARAMETERS}) {{ step(q, r); }}")
    sandbox.write("pong.cpp", f"{INCLUDE}void ping({PARAMETERS});\nvoid pong({PARAMETERS}) {{ ping(q, r); }}")
    assert sandbox.found() == [(RULE, 3, [AMD])]


def test_a_kernel_behind_a_call_that_no_target_gets_to_is_listed_as_guarded(sandbox):
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32))
    sandbox.write("careful.cpp", caller("careful", f"if ({IS_CUDA}) launch(q, r);"))
    assert sandbox.found(f"-W{GUARDED}", targets=[AMD]) == [(GUARDED, 3, [AMD])]


def test_a_divergent_barrier_names_the_condition(sandbox):
    body = "if (it.get_group(0) > 3) return;\nif (it.get_local_id(0) > 3) return;\nwait(it);"
    helper = "void wait(sycl::nd_item<1> it) { it.barrier(); }\n"
    launch = f"void run({PARAMETERS}) {{ q.parallel_for(r, [=](sycl::nd_item<1> it) {{\n{body}\n}}); }}"
    sandbox.write("a.cpp", INCLUDE + helper + launch)
    (diagnostic,) = sandbox.report("-Wdivergent-collective", targets=["intel_gpu_pvc"])["diagnostics"]
    assert (diagnostic["line"], diagnostic["notes"][0]["line"]) == (2, 5)


def test_a_spent_budget_is_counted_and_leaves_its_calls_unknown(sandbox):
    wide = "static void wide(sycl::queue &q, int n) { if (n == 999) launch(q, {64, 64}); }\n"
    through = "static void through(sycl::queue &q, int n) { wide(q, n); }\n"
    many = "".join(f"through(q, {number});" for number in range(1000))
    sandbox.write("a.cpp", f"{INCLUDE}static {kernel_source(32)}{wide}{through}void all(sycl::queue &q) {{ {many} }}")
    report = sandbox.report()
    assert (report["summary"]["functions_over_budget"], report["over_budget"][0]["line"]) == (1, 5)
    assert [(each["line"], "budget" in each["guard"]["message"]) for each in report["doubtful"]] == [(3, True)]
    assert "1 function over a budget of the host analysis; -v lists them." in sandbox.run("--targets", AMD).err


def test_an_unknown_guard_gives_its_place_and_reason(sandbox):
    guarded = f"bool suits(sycl::queue &);\nvoid top({PARAMETERS}) {{\nif (!suits(q)) return;\nlaunch(q, r); }}"
    sandbox.write("a.cpp", f"{INCLUDE}static {kernel_source(32)}{guarded}")
    (doubt,) = sandbox.report()["doubtful"]
    assert (doubt["guard"]["line"], doubt["guard"]["message"]) == (
        7,
        "'suits' is out of sight, and is given the device",
    )


def test_skipped_text_elsewhere_does_not_change_a_selector(sandbox):
    main = "int main() { sycl::queue q(sycl::cpu_selector_v); launch(q, {64, 64}); }\n"
    sandbox.write(
        "a.cpp", f"{INCLUDE}static {kernel_source(32)}{main}#ifdef OLD\nauto s = sycl::gpu_selector_v;\n#endif"
    )
    assert sandbox.found() == []


FUNCTOR = "struct Narrow { [[sycl::reqd_sub_group_size(32)]] void operator()(sycl::nd_item<1>) const {} };\n"


def test_a_functor_that_a_whole_program_never_launches_is_not_reached(sandbox):
    sandbox.write("kernels.cpp", INCLUDE + FUNCTOR)
    assert sandbox.found() == [(RULE, 2, [AMD])]
    sandbox.write("main.cpp", INCLUDE + "int main() {}")
    report = sandbox.report("--kernels")
    assert (report["diagnostics"], report["kernels"][0]["targets"][AMD]["status"]) == ([], "not reached")
    sandbox.write("kernels.cpp", f"{INCLUDE}{FUNCTOR}template <class K> void go(K);\nvoid use() {{ go(Narrow{{}}); }}")
    assert sandbox.found() == [(RULE, 2, [AMD])]


def test_a_functor_of_a_header_may_serve_another_program(sandbox):
    sandbox.write("kernels.hpp", INCLUDE + FUNCTOR)
    sandbox.write("main.cpp", '#include "kernels.hpp"\nint main() {}')
    report = sandbox.report()
    assert (report["diagnostics"], report["summary"]["doubtful"]) == ([], 1)


def test_a_call_of_one_instantiation_does_not_speak_for_another(sandbox):
    kernel = "[=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(N)]] {}"
    launcher = f"template <int N> void go(sycl::queue &q) {{ q.parallel_for(sycl::nd_range<1>(64, 64), {kernel}); }}"
    sandbox.write("go.hpp", INCLUDE + launcher)
    sandbox.write("narrow.cpp", '#include "go.hpp"\ntemplate void go<32>(sycl::queue &);')
    sandbox.write("wide.cpp", '#include "go.hpp"\nvoid wide(sycl::queue &q) { go<64>(q); }')
    assert (RULE, 2, [AMD]) in sandbox.found()


@pytest.mark.parametrize(("given", "expected"), [("argc", [(RULE, 3, [AMD])]), ("lanes", [])])
def test_a_very_large_function_is_passed_over_unless_it_is_given_an_answer_of_the_device(sandbox, given, expected):
    parser = "static int parse(int n) { int sum = 0; " + "sum += n % 7; " * 500 + "if (n != 32) throw 1; return sum; }"
    lanes = "int lanes = q.get_device().get_info<sycl::info::device::sub_group_sizes>().back();"
    main = f"int main(int argc, char **) {{ sycl::queue q; {lanes} parse({given}); launch(q, {{64, 64}}); }}"
    sandbox.write("a.cpp", f"{INCLUDE}static {kernel_source(32)}{parser}\n{main}")
    assert sandbox.found() == expected


def test_a_default_constructor_in_another_file_leads_to_its_launch(sandbox):
    sandbox.write("kernel.cpp", INCLUDE + kernel_source(32))
    head = f"{INCLUDE}void launch({PARAMETERS}); struct Warm {{ Warm(); }};\n"
    sandbox.write("warm.cpp", head + "Warm::Warm() { sycl::queue q; launch(q, {64, 64}); }")
    sandbox.write("main.cpp", head + "int main() { Warm warm; }")
    assert sandbox.found() == [(RULE, 3, [AMD])]
