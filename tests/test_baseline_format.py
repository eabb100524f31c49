"""Baselines that users have committed must keep matching."""

from pathlib import Path

from sandbox import AMD, Sandbox

RELEASED = Path(__file__).parent / "data" / "format-1"


def test_format_1_is_written_as_it_was_released(sandbox: Sandbox) -> None:
    sandbox.write("awkward.cpp", (RELEASED / "awkward.cpp").read_bytes())
    assert sandbox.run("awkward.cpp", "--targets", AMD, "--write-baseline", "baseline.json").status == 0
    assert (sandbox.root / "baseline.json").read_bytes() == (RELEASED / "baseline.json").read_bytes()
