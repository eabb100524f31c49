"""A quiet fixture shows that its kernels were checked: with no budget it is still quiet, but fails for its gaps."""

from dataclasses import replace
from pathlib import Path

import pytest
from expectations import arguments_in, expectations_in, gap_mismatches

from sycl_lint.analysis.limits import Limits
from sycl_lint.driver.unit_analysis import analyse, prepare
from sycl_lint.program import host

FOLDERS = ("coverage", "lanes", "language", "memory", "sub-group", "widths")
"""Those about what running a kernel shows."""
FIXTURES = (path for name in FOLDERS for path in sorted((Path(__file__).parent / "fixtures" / name).glob("*.cpp")))
QUIET = [path for path in FIXTURES if not expectations_in(path.read_text())]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Shared, so that the model is precompiled once."""
    return str(tmp_path_factory.mktemp("precompiled"))


@pytest.mark.parametrize("path", QUIET, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_quiet_fixture_fails_with_no_budget(path, folder, sandbox, monkeypatch):
    monkeypatch.chdir(path.parent)
    monkeypatch.setattr(host, "limits_for", lambda _: replace(Limits(), steps_per_run=-1))
    sandbox.analyse_with(lambda unit: analyse(unit, prepare(unit.flags.std, folder)))
    report = sandbox.report(path.name, *arguments_in(path.read_text()), "-Wno-partial-analysis", targets=())
    assert report["diagnostics"] == []
    assert "runs" not in {own["status"] for kernel in report["kernels"] for own in kernel["targets"].values()}
    assert any("gap budget is not named" in each for each in gap_mismatches(path, report))
