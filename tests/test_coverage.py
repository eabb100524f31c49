"""Statuses, counts and the two rules about gaps. The runs are prepared, so any gap can be put anywhere."""

from pathlib import Path

import pytest
from expectations import gap_mismatches
from sandbox import AMD, BOTH, INCLUDE, NVIDIA, Sandbox

from sycl_lint.diagnostics import Note
from sycl_lint.program.kernel_labels import KernelLabel
from sycl_lint.program.results import GapRecord, KernelRecord
from sycl_lint.report.related_rules import are_related
from sycl_lint.semantics import properties

NOT_RUN, PARTIAL = "kernel-not-run", "partial-analysis"
COUNTS = ("kernels_run", "kernels_partly_checked", "kernels_not_run")


@pytest.fixture
def kernel(sandbox: Sandbox) -> KernelRecord:
    sandbox.write("a.cpp", INCLUDE + "KERNEL;\nLOOP;\nCALL;\n")
    return KernelRecord(sandbox.span("a.cpp", "KERNEL"), "k", BOTH, 0)


def gaps_of(sandbox: Sandbox) -> tuple[GapRecord, GapRecord]:
    return (
        GapRecord(sandbox.span("a.cpp", "LOOP"), "loop-cut", "data ends the loop"),
        GapRecord(sandbox.span("a.cpp", "CALL"), "opaque-call", "no body", "define it", is_fatal=True),
    )


def fate(sandbox: Sandbox, *arguments: str) -> tuple[list[str], list[int]]:
    report = sandbox.report("--kernels", *arguments)
    (row,) = report["kernels"]
    return [each["status"] for each in row["targets"].values()], [report["summary"][key] for key in COUNTS]


@pytest.mark.parametrize(
    ("records", "statuses", "counts"),
    [
        ([(BOTH, True, False)], ["runs", "runs"], [1, 0, 0]),
        ([(BOTH, True, True)], ["partly checked", "partly checked"], [1, 1, 0]),
        ([(BOTH, False, True)], ["not run", "not run"], [0, 0, 1]),
        ([(BOTH, False, False)], ["not run", "not run"], [0, 0, 0]),
        ([(BOTH, False, True), (BOTH, True, False)], ["partly checked", "partly checked"], [1, 1, 0]),
        ([((AMD,), True, False), ((NVIDIA,), True, True)], ["runs", "partly checked"], [1, 1, 0]),
        ([((AMD,), True, False), ((NVIDIA,), False, True)], ["runs", "not run"], [0, 0, 1]),
    ],
)
def test_status_and_counts(sandbox: Sandbox, kernel: KernelRecord, records: list, statuses: list, counts: list) -> None:
    gaps = gaps_of(sandbox)
    sandbox.results_are(
        kernels=tuple(kernel._replace(targets=t, is_run=run, gaps=gaps * has) for t, run, has in records)
    )
    assert fate(sandbox) == (statuses, counts)


@pytest.mark.parametrize(
    ("edge", "is_run", "expected"),
    [
        ({"targets": ()}, False, (["not reached"] * 2, [0, 0, 0])),
        ({"doubt": properties.FP64}, False, (["not run"] * 2, [0, 0, 1])),
        ({"doubt": properties.FP64}, True, (["unknown"] * 2, [1, 1, 0])),
    ],
)
def test_gaps_behind_a_guard(sandbox: Sandbox, kernel: KernelRecord, edge: dict, is_run: bool, expected: tuple) -> None:
    record = kernel._replace(is_run=is_run, gaps=gaps_of(sandbox))
    sandbox.results_are(kernels=(record,), edges=[sandbox.edge(1, 0, "a.cpp", "CALL", **edge)])
    assert fate(sandbox) == expected


def test_a_kernel_that_is_not_run_shows_its_cause(sandbox: Sandbox, kernel: KernelRecord) -> None:
    sandbox.results_are(kernels=(kernel._replace(gaps=gaps_of(sandbox)),) * 2)
    report, place = sandbox.report("--kernels"), {"path": "a.cpp", "line": 2, "column": 1}
    assert report["not_run"] == [{**place, "name": "k", "message": "no body", "cause": {**place, "line": 4}}]
    assert report["kernels"][0]["targets"][AMD]["gaps"] == [
        {"kind": "loop-cut", "message": "data ends the loop", "cure": None, **place, "line": 3},
        {"kind": "opaque-call", "message": "no body", "cure": "define it", **place, "line": 4},
    ]
    targets = f"--targets={AMD},{NVIDIA}"
    assert sandbox.run(targets).err.splitlines()[1:] == ["1 kernel could not be run; -v shows why."]
    assert sandbox.run(targets, "-v").err.splitlines()[:2] == [
        "a.cpp:2:1: remark: kernel could not be run: no body; define it",
        "a.cpp:4:1: note: the run stopped here",
    ]


def test_a_partly_checked_kernel_shows_its_gaps(sandbox: Sandbox, kernel: KernelRecord) -> None:
    sandbox.results_are(kernels=(kernel._replace(is_run=True, gaps=gaps_of(sandbox)),))
    targets = f"--targets={AMD},{NVIDIA}"
    assert sandbox.run(targets).err.splitlines()[1:] == ["1 kernel partly checked; -v shows why."]
    assert sandbox.run(targets, "-v").err.splitlines()[:3] == [
        "a.cpp:2:1: remark: kernel partly checked",
        "a.cpp:3:1: note: data ends the loop",
        "a.cpp:4:1: note: no body; define it",
    ]


def test_each_kind_at_a_place_is_reported_and_baselined_apart(sandbox: Sandbox, kernel: KernelRecord) -> None:
    def gaps_are(*kinds: str) -> None:
        fields = {"rule": PARTIAL, "value": None, "kernel": KernelLabel("k").encoded()}
        sandbox.results_are(*(sandbox.finding("a.cpp", "LOOP", message=k, gap_kind=k, **fields) for k in kinds))

    def messages(*arguments: str) -> list[str]:
        return [each["message"] for each in sandbox.report("-Wextra", *arguments)["diagnostics"]]

    gaps_are("loop-cut", "budget", "loop-cut")
    assert messages() == ["budget", "loop-cut"]
    messages("--write-baseline=known.json")
    gaps_are("loop-cut", "data-test")
    assert messages("--baseline=known.json") == ["data-test"]


def test_every_kernel_of_a_cause_has_a_note(sandbox: Sandbox, kernel: KernelRecord) -> None:
    fields = {"rule": NOT_RUN, "value": None, "gap_kind": "unsupported"}
    notes = [Note(kernel.span, f"kernel {number}") for number in range(30)]
    sandbox.results_are(*(sandbox.finding("a.cpp", "CALL", notes=(note,), **fields) for note in notes))
    (diagnostic,) = sandbox.report()["diagnostics"]
    assert [each["message"] for each in diagnostic["notes"]] == [note.message for note in notes]


@pytest.mark.parametrize("rule", [NOT_RUN, PARTIAL])
def test_a_fault_on_record_cannot_move_to_a_gap(rule: str) -> None:
    assert are_related("local-memory-race", "local-out-of-bounds")
    assert not are_related("local-memory-race", rule)


def write_launches(sandbox: Sandbox, *bodies: str, before: str = "", guard: str = "") -> None:
    """They start on line 4."""
    launches = "".join(
        f"{guard} q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> it) {{ {body} }});\n"
        for body in bodies
    )
    declaration = f"SYCL_EXTERNAL void elsewhere(sycl::nd_item<1>); {before}"
    sandbox.write("k.cpp", f"{INCLUDE}{declaration}\nvoid f(sycl::queue &q, int *v) {{\n{launches}}}\n")


def test_one_missing_body_is_one_diagnostic_and_no_failure(sandbox: Sandbox) -> None:
    write_launches(sandbox, "elsewhere(it);", "it.barrier();", "elsewhere(it);")
    report = sandbox.report("--kernels", "-Wextra")
    (diagnostic,) = report["diagnostics"]
    assert (diagnostic["rule"], diagnostic["line"], "'elsewhere'" in diagnostic["message"]) == (NOT_RUN, 4, True)
    assert [each["line"] for each in diagnostic["notes"] if "is not run" in each["message"]] == [4, 6]
    assert [row["targets"][AMD]["status"] for row in report["kernels"]] == ["not run", "runs", "not run"]


def test_only_the_targets_that_reach_the_kernel_are_named(sandbox: Sandbox) -> None:
    write_launches(sandbox, "elsewhere(it);", guard="if (q.get_backend() == sycl::backend::ext_oneapi_hip)")
    assert sandbox.found() == [(NOT_RUN, 4, [AMD])]


def test_it_can_be_suppressed_at_the_kernel(sandbox: Sandbox) -> None:
    helper = "inline void hop(sycl::nd_item<1> it) { elsewhere(it); }"
    write_launches(sandbox, f"// sycl-lint: ignore[{NOT_RUN}]\nhop(it);", before=helper)
    report = sandbox.report("-Weverything")
    assert (report["diagnostics"], report["summary"]["suppressed"], len(report["not_run"])) == ([], 1, 1)


def test_a_baseline_covers_only_the_kernels_that_it_has(sandbox: Sandbox) -> None:
    write_launches(sandbox, "elsewhere(it);")
    sandbox.report("--write-baseline=known.json")
    assert sandbox.found("--baseline=known.json") == []
    write_launches(sandbox, "elsewhere(it);", "*v = 0; elsewhere(it);")
    assert sandbox.found("--baseline=known.json") == [(NOT_RUN, 5, [*BOTH])]


def test_an_instantiation_that_is_not_run_leaves_its_kernel_partly_checked(sandbox: Sandbox) -> None:
    sandbox.write(
        "k.cpp",
        f"""{INCLUDE}SYCL_EXTERNAL void elsewhere(sycl::nd_item<1>);
        template <bool Far> void launch(sycl::queue &q) {{
          q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> it) {{
            if constexpr (Far) elsewhere(it); else it.barrier();
          }});
        }}
        void f(sycl::queue &q) {{ launch<true>(q); launch<false>(q); }}""",
    )
    assert [rule for rule, _, _ in sandbox.found("-Wextra")] == [PARTIAL]
    assert fate(sandbox, "-Wextra") == (["partly checked"] * 2, [1, 1, 0])


def test_a_kernel_that_clang_cannot_read_is_reported_once(sandbox: Sandbox) -> None:
    write_launches(sandbox, "it.barrier(); *v = undeclared(it);")
    assert [rule for rule, _, _ in sandbox.found()] == ["incomplete-analysis"]


def test_with_the_rules_off_no_kernel_is_said_to_run(sandbox: Sandbox) -> None:
    write_launches(sandbox, "it.barrier();")
    assert fate(sandbox, "-w") == (["not run"] * 2, [0, 0, 0])


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("\n// gap: budget,loop-cut", []),
        ("// gap+1: budget\n// gap: loop-cut", []),
        ("// gaps: budget, loop-cut", []),
        ("\n// gap: budget", ["k.cpp:2: gap loop-cut is not named: why"]),
        ("// gaps: budget,loop-cut\n// gap: data-test", ["k.cpp:2: gap data-test is absent"]),
        ("// gaps: budget,loop-cut,data-test", ["k.cpp: no gap is data-test"]),
    ],
)
def test_a_fixture_names_exactly_its_gaps(tmp_path: Path, text: str, problems: list[str]) -> None:
    (path := tmp_path / "k.cpp").write_text(text)
    gaps = [{"path": str(path), "line": 2, "kind": kind, "message": "why"} for kind in ("budget", "loop-cut")]
    assert gap_mismatches(path, {"kernels": [{"targets": {AMD: {"gaps": gaps}}}]}) == problems
