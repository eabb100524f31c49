"""Each file under fixtures/ states its own diagnostics, in the comments that expectations.py describes."""

from pathlib import Path

import pytest
from expectations import arguments_in, gap_mismatches, mismatches, quiet_mismatches
from fixit_checks import assert_fixits_work
from sandbox import Sandbox

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("path", sorted(FIXTURES.rglob("*.cpp")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_fixture(path: Path, sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(path.parent)
    text = path.read_text()
    report = sandbox.report(path.name, *arguments_in(text), targets=())
    assert mismatches(path, report["diagnostics"]) == []
    assert quiet_mismatches(path, report) == []
    assert gap_mismatches(path, report) == []
    # Silence proves nothing about code that Clang could not read.
    assert report["incomplete"] == [] or "// does-not-compile:" in text
    if any(each["fixits"] for each in report["diagnostics"]):
        assert_fixits_work([path.name, *arguments_in(text)])
