"""Reach, merging and the kernel table, on hand-built results."""

import pytest
from sandbox import AMD, BOTH, GUARDED, INCLUDE, INTEL, NVIDIA, RULE, Sandbox

from sycl_lint.diagnostics import Note
from sycl_lint.discovery import Failure
from sycl_lint.program.results import KernelRecord, UnitResult
from sycl_lint.semantics import properties


@pytest.fixture(autouse=True)
def source(sandbox: Sandbox) -> None:
    sandbox.write("lib/lib.hpp", "INNER;\nhop();\n")
    sandbox.write("a.cpp", INCLUDE + 'BAD;\none();\ntwo();\n#include "lib/lib.hpp"\n')


def test_targets_merge_in_the_order_and_spelling_of_the_user(sandbox: Sandbox) -> None:
    sandbox.results_are(
        sandbox.finding("a.cpp", "BAD", targets=(INTEL,), detail="has 16, 32"),
        sandbox.finding("a.cpp", "BAD", targets=("amd_gpu_gfx1100", NVIDIA), detail="has 32"),
    )
    (diagnostic,) = sandbox.report(targets=["SM_80", INTEL, "gfx1100", NVIDIA])["diagnostics"]
    assert diagnostic["targets"] == ["SM_80", INTEL, "gfx1100"]
    assert diagnostic["message"] == f"bad on SM_80, gfx1100 (has 32) and {INTEL} (has 16, 32)"


def test_one_diagnostic_for_each_value_however_many_includers(sandbox: Sandbox) -> None:
    sandbox.write("b.cpp", INCLUDE + '#include "lib/lib.hpp"\n')
    sandbox.results_are(*(sandbox.finding("lib/lib.hpp", "INNER", value=value) for value in (16, 8, None)))
    assert [each["value"] for each in sandbox.report()["diagnostics"]] == [None, 8, 16]


@pytest.mark.parametrize(
    ("edge", "finding", "expected"),
    [
        ({"targets": (NVIDIA,)}, {}, [(GUARDED, 2, [AMD]), (RULE, 2, [NVIDIA])]),
        ({"targets": (NVIDIA,)}, {"unreached_rule": None}, [(RULE, 2, [NVIDIA])]),
        ({"targets": ()}, {"at_build_time": True}, [(RULE, 2, [*BOTH])]),
        ({"doubt": properties.SUB_GROUP_SIZE}, {}, [(GUARDED, 2, [*BOTH])]),
        ({"doubt": properties.FP64}, {}, [(RULE, 2, [*BOTH])]),
    ],
)
def test_reach(sandbox: Sandbox, edge: dict, finding: dict, expected: list) -> None:
    fields = {"node": 0, "concern": properties.SUB_GROUP_SIZE, "unreached_rule": GUARDED} | finding
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", **fields), edges=[sandbox.edge(1, 0, "a.cpp", "one", **edge)])
    assert sandbox.found("-Weverything") == expected


def test_a_reached_fault_is_not_also_guarded(sandbox: Sandbox) -> None:
    findings = (sandbox.finding("a.cpp", "BAD", node=node, unreached_rule=GUARDED) for node in (0, 2))
    sandbox.results_are(*findings, edges=[sandbox.edge(1, 0, "a.cpp", "one", targets=())])
    assert sandbox.found("-Weverything") == [(RULE, 2, [*BOTH])]


def test_a_long_route_keeps_the_launch_and_the_careless_call(sandbox: Sandbox) -> None:
    edges = [sandbox.edge(step + 1, step, "a.cpp", "one", message=f"step {step}") for step in range(20)]
    edges.append(sandbox.edge(99, 12, "a.cpp", "two", targets=()))
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", node=0), edges=edges)
    notes = sandbox.report()["diagnostics"][0]["notes"]
    assert [note["message"] for note in notes] == [f"step {step}" for step in (0, 1, 2, 12)]


@pytest.mark.parametrize("is_system", [True, False])
def test_a_place_in_a_foreign_header_moves_to_each_call(sandbox: Sandbox, is_system: bool) -> None:
    sandbox.results_are(
        sandbox.finding("lib/lib.hpp", "INNER", node=0),
        sandbox.finding("lib/lib.hpp", "INNER", node=9, value=8),
        sandbox.finding("lib/lib.hpp", "INNER", value=4),
        edges=[
            sandbox.edge(1, 0, "lib/lib.hpp", "hop"),
            sandbox.edge(2, 1, "a.cpp", "one"),
            sandbox.edge(3, 1, "a.cpp", "two", targets=(AMD,)),
        ],
        system_files=(str(sandbox.root / "lib/lib.hpp"),) * is_system,
    )
    assert sandbox.found(*([] if is_system else ["--exclude", "lib/"])) == [(RULE, 3, [*BOTH]), (RULE, 4, [AMD])]


def test_incomplete_analysis_is_reported_once_for_each_cause(sandbox: Sandbox) -> None:
    causes = {"BAD": "define W", "one": "define X", "two": "define W"}
    sandbox.results_are(
        *(sandbox.finding("a.cpp", k, rule="incomplete-analysis", message=v) for k, v in causes.items())
    )
    diagnostics = sandbox.report()["diagnostics"]
    assert [(each["line"], [note["line"] for note in each["notes"]]) for each in diagnostics] == [(2, [4]), (3, [])]


def test_kernels(sandbox: Sandbox) -> None:
    bad, one, two = (sandbox.span("a.cpp", text) for text in ("BAD", "one", "two"))
    kernels = (
        KernelRecord(bad, "bad", BOTH, 0, is_run=True),
        KernelRecord(bad, "bad", BOTH, 5),
        KernelRecord(one, "one", (AMD,), 2, incomplete=Note(one, "unknown type")),
        KernelRecord(one, "one", (NVIDIA,), 2, emptied=True),
        KernelRecord(two, "two", BOTH, None, uninstantiated=True),
    )
    finding = sandbox.finding("a.cpp", "BAD", node=1, targets=(AMD,))
    sandbox.results_are(finding, edges=[sandbox.edge(0, 1, "a.cpp", "two")], kernels=kernels)
    report = sandbox.report("--kernels", "-Wextra")
    assert [[cell["status"] for cell in row["targets"].values()] for row in report["kernels"]] == [
        ["fails", "runs"],
        ["not fully analysed", "not reached"],
        ["not reached", "not reached"],
    ]
    assert [report["summary"][key] for key in ("kernels", "kernels_incomplete", "kernels_uninstantiated")] == [3, 1, 1]
    assert [each["line"] for each in report["incomplete"]] == [3]
    assert [(each["rule"], each["targets"]) for each in report["diagnostics"]][1:] == [("unanalysed-kernel", [AMD])]


def test_kernel_table_fits_100_columns(sandbox: Sandbox) -> None:
    targets = (AMD, NVIDIA, INTEL, "amd_gpu_gfx1100", "nvidia_gpu_sm_90")
    record = KernelRecord(sandbox.span("a.cpp", "BAD"), "long_name" * 20, targets, 0)
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", node=0, targets=targets), kernels=(record,))
    table = sandbox.run("--kernels", "-w", "--targets", ",".join(targets)).out
    assert table.count(f"fails ({RULE})") == len(targets)
    assert max(map(len, table.splitlines())) <= 100


def test_fallbacks(sandbox: Sandbox) -> None:
    sandbox.results_are()

    def shown(*arguments: str) -> list[tuple[object, ...]]:
        diagnostics = sandbox.report("-Werror", *arguments, targets=["sm_35", "sm_150"])["diagnostics"]
        return [(each["severity"], each["path"], *each["targets"]) for each in diagnostics]

    assert shown() == [("error", None, "sm_35")]
    assert shown("-v") == [("error", None, "sm_35"), ("remark", None, "sm_150")]


def test_a_failed_file_is_named_and_the_rest_reported(sandbox: Sandbox) -> None:
    sandbox.write("b.cpp", INCLUDE)
    result = UnitResult((sandbox.finding("a.cpp", "BAD", targets=(AMD,)),))
    sandbox.analyse_with(lambda unit: Failure(unit.path, "crashed") if unit.path.endswith("b.cpp") else result)
    run = sandbox.run("--targets", AMD, "--format", "json", "-q")
    assert (run.status, run.err) == (2, "b.cpp: error: crashed\n")
    assert (len(run.json["diagnostics"]), run.json["failures"]) == (1, [{"path": "b.cpp", "message": "crashed"}])
