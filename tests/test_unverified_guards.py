"""`unverified-guard` at the gate. Which tests it reports is in the fixtures."""

from sandbox import AMD, RULE, Sandbox

UNVERIFIED = "unverified-guard"
LAUNCH = "q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(32)]] {{ p[{}] = 1; }});\n"


def guarded(kernels: int) -> str:
    head = "#include <sycl/sycl.hpp>\nbool suits(sycl::queue &);\n"
    head += "void run(sycl::queue &q, sycl::nd_range<1> r, int *p) {\nif (!suits(q)) return;\n"
    return head + "".join(map(LAUNCH.format, range(kernels))) + "}\n"


def test_one_diagnostic_has_a_note_at_each_fault_and_fails_the_gate(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", guarded(14))
    report = sandbox.report()
    (found,) = report["diagnostics"]
    assert (found["rule"], found["line"], found["targets"]) == (UNVERIFIED, 4, [AMD])
    assert "'suits'" in found["message"] and "targets[...]" in found["message"]
    assert [note["line"] for note in found["notes"]] == list(range(5, 19))
    assert all(RULE in note["message"] for note in found["notes"])
    assert report["summary"]["doubtful"] == 14
    gate = sandbox.run("--targets", AMD, "-Werror")
    assert gate.status == 1 and "not reported" not in gate.err


def test_the_summary_counts_the_faults_when_the_rule_is_off(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", guarded(1))
    gate = sandbox.run("--targets", AMD, "-Werror", f"-Wno-{UNVERIFIED}")
    assert gate.status == 0 and "1 possible fault not reported" in gate.err


def test_a_fault_that_is_off_or_suppressed_is_not_hidden(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", guarded(1))
    assert sandbox.found(f"-Wno-{RULE}") == []
    sandbox.write("k.cpp", guarded(1).replace("});\n", f"}}); // sycl-lint: ignore[{RULE}]\n"))
    assert sandbox.found("-Wunused-suppression") == []


def test_a_baseline_covers_it_until_it_hides_another_kernel(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", guarded(1))
    sandbox.run("--targets", AMD, "--write-baseline=known.json")
    assert sandbox.found("--baseline=known.json") == []
    sandbox.write("k.cpp", guarded(2))
    assert sandbox.found("--baseline=known.json") == [(UNVERIFIED, 4, [AMD])]
