"""Baselines that users have committed must keep matching."""

import json
import shutil
from pathlib import Path
from typing import Any

import pytest
from sandbox import AMD, RULE, Sandbox

DATA = Path(__file__).parent / "data"
TARGETS = (AMD, "intel_gpu_dg2_g10")
AS_RELEASED = ("-j1", "-Wno-global-memory-race")
"""The stored programs have a race, for which their releases had no rule."""
USE, WRITE = (*AS_RELEASED, "--baseline", "baseline.json"), (*AS_RELEASED, "--write-baseline", "baseline.json")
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


@pytest.mark.parametrize("release", ["version-1.json", "version-2.json"])
def test_a_released_file_covers_the_faults_that_have_moved(sandbox: Sandbox, release: str) -> None:
    shutil.copytree(DATA / "moved", sandbox.root, dirs_exist_ok=True)
    shutil.copy(release, "baseline.json")
    assert outcome(sandbox)[0] == []
    sandbox.report(*WRITE, targets=TARGETS)
    assert all("kernel" in row for row in rows()) and outcome(sandbox) == ([], [])


@pytest.mark.parametrize("release", ["version-1.json", "version-2.json"])
def test_a_released_file_does_not_cover_the_same_fault_in_a_new_kernel(sandbox: Sandbox, release: str) -> None:
    shutil.copytree(DATA / "moved", sandbox.root, dirs_exist_ok=True)
    shutil.copy(release, "baseline.json")
    code = Path("a.cpp").read_text()
    copy = code[code.index("void pack") :].replace("void pack", "void pack_again")
    sandbox.write("a.cpp", code.replace("void sums", copy + "void sums"))
    assert outcome(sandbox)[0] == ["assumed-sub-group-size"]
