"""Baselines that users have committed must keep matching."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox

from sycl_lint.program.results import Alias

DATA = Path(__file__).parent / "data"
TARGETS = (AMD, "intel_gpu_dg2_g10")
USE, WRITE = ("-j1", "--baseline", "baseline.json"), ("-j1", "--write-baseline", "baseline.json")
NEW_KERNEL = "void more(sycl::queue &q, int *p) { each<32>(q, [=] { p[2] = 3; }); }\n"


def rows() -> list[dict[str, Any]]:
    return list(json.loads(Path("baseline.json").read_text())["entries"])


def outcome(sandbox: Sandbox) -> tuple[list[str], list[Any]]:
    report = sandbox.report(*USE, targets=TARGETS)
    return [each["rule"] for each in report["diagnostics"]], report["stale_baseline_entries"]


@pytest.mark.parametrize("folder", ["format-1", "upgrade"])
def test_a_released_file_covers_what_it_covered(sandbox: Sandbox, folder: str) -> None:
    shutil.copytree(DATA / folder, sandbox.root, dirs_exist_ok=True)
    report = sandbox.report(*USE, targets=TARGETS if folder == "upgrade" else [AMD])
    assert (report["diagnostics"], report["stale_baseline_entries"]) == ([], [])
    assert Path("baseline.json").read_bytes() == (DATA / folder / "baseline.json").read_bytes()


def test_after_an_upgrade_a_new_kernel_is_new(sandbox: Sandbox) -> None:
    shutil.copytree(DATA / "upgrade", sandbox.root, dirs_exist_ok=True)
    sandbox.report(*WRITE, targets=TARGETS)
    assert json.loads(Path("baseline.json").read_text())["version"] == 2
    assert all("kernel" in row for row in rows()) and outcome(sandbox) == ([], [])
    sandbox.write("a.cpp", Path("a.cpp").read_text() + NEW_KERNEL)
    assert outcome(sandbox) == ([RULE], [])


def test_upgrading_one_file_loses_nothing_of_the_others(sandbox: Sandbox) -> None:
    shutil.copytree(DATA / "upgrade", sandbox.root, dirs_exist_ok=True)
    before = rows()
    sandbox.report("a.cpp", *WRITE, targets=TARGETS)
    assert [row for row in rows() if "kernel" not in row] == before
    assert outcome(sandbox) == ([], [])


@pytest.fixture
def moved(sandbox: Sandbox) -> None:
    """An entry at OLD, and findings that have moved from there to ONE and TWO under another rule."""
    sandbox.write("a.cpp", INCLUDE + "OLD;\nONE;\nTWO;\nOTHER;")
    entry = {"path": "a.cpp", "rule": RULE, "text": "OLD", "value": 16, "target": AMD, "count": 1}
    sandbox.write("baseline.json", json.dumps({"version": 1, "entries": [entry]}))
    fields = {"rule": "work-group-size", "targets": (AMD,)}
    aliases = (Alias(RULE, sandbox.span("a.cpp", "OLD")),)
    findings = [sandbox.finding("a.cpp", word, aliases=aliases, **fields) for word in ("ONE", "TWO")]
    sandbox.results_are(*findings, sandbox.finding("a.cpp", "OTHER", **fields))


@pytest.mark.usefixtures("moved")
def test_one_entry_covers_all_that_moved_from_its_place(sandbox: Sandbox) -> None:
    report = sandbox.report(*USE, targets=[AMD])
    assert ([each["line"] for each in report["diagnostics"]], report["stale_baseline_entries"]) == ([5], [])
    sandbox.report(*WRITE, targets=[AMD])
    assert [row["text"] for row in rows()] == ["ONE", "OTHER", "TWO"]


@pytest.mark.usefixtures("moved")
def test_an_entry_whose_fault_moved_to_a_rule_that_is_off_is_not_stale(sandbox: Sandbox) -> None:
    assert sandbox.report(*USE, "-Wno-work-group-size", targets=[AMD])["stale_baseline_entries"] == []
