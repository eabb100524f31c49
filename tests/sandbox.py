"""A temporary project in which the program runs in-process, optionally on prepared results."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from sycl_lint.cli import main
from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import Span
from sycl_lint.discovery import Failure
from sycl_lint.driver import Runner
from sycl_lint.program.results import CallGraph, Edge, Finding, UnitResult
from sycl_lint.source.files import Sources

AMD, NVIDIA, INTEL = "amd_gpu_gfx90a", "nvidia_gpu_sm_80", "intel_gpu_pvc"
BOTH = (AMD, NVIDIA)
RULE, GUARDED = "incorrect-sub-group-size", "guarded-sub-group-size"
INCLUDE = "#include <sycl/sycl.hpp>\n"


def kernel_source(size: object, name: str = "launch", comment: str = "") -> str:
    return (
        f"void {name}(sycl::queue &q, sycl::nd_range<1> r) {{\n"
        f"  q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size({size})]] {{}});{comment}\n"
        "}\n"
    )


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out)


class Sandbox:
    def __init__(self, root: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
        self.root = root
        self.units: list[Unit] = []
        """Those of the last run, once the analysis has been replaced."""
        self._sources = Sources()
        self._monkeypatch = monkeypatch
        self._capsys = capsys

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name: str) -> bytes:
        """As the analysis sees it, with the fixes that are still in memory."""
        path = self.root / name
        return self._sources.read(str(path)) if self._sources.is_unsaved(str(path)) else path.read_bytes()

    def run(self, *arguments: str) -> Run:
        status = main(arguments)
        return Run(status, *self._capsys.readouterr())

    def report(self, *arguments: str, targets: Sequence[str] = BOTH) -> Any:
        run = self.run(*arguments, "--format=json", *(f"--targets={target}" for target in targets))
        assert run.status in (0, 1), run.err
        return run.json

    def found(self, *arguments: str, targets: Sequence[str] = BOTH) -> list[tuple[str, int, list[str]]]:
        diagnostics = self.report(*arguments, targets=targets)["diagnostics"]
        return [(each["rule"], each["line"], each["targets"]) for each in diagnostics]

    def span(self, name: str, text: str, start: int = 0) -> Span:
        """Of the first such text at or after an offset."""
        data = self.read(name).removeprefix(b"\xef\xbb\xbf")
        offset = data.index(text.encode(), start)
        line, column = data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset)
        return Span(str(self.root / name), line, column, line, column + len(text.encode()))

    def finding(self, name: str, text: str, **fields: Any) -> Finding:
        return Finding(RULE, self.span(name, text), "bad on {targets}", BOTH, 16)._replace(**fields)

    def edge(self, caller: int, callee: int, name: str, text: str, **fields: Any) -> Edge:
        return Edge(caller, callee, self.span(name, text), f"called by {text}", BOTH)._replace(**fields)

    def analyse_with(self, analyse: Callable[[Unit], UnitResult | Failure]) -> None:
        def run(runner: Runner, units: Sequence[Unit], sources: Sources, **_: Any) -> list[UnitResult | Failure]:
            self.units, self._sources = list(units), sources
            return [
                outcome._replace(files=(unit.path, *unit.headers)) if isinstance(outcome, UnitResult) else outcome
                for unit, outcome in zip(units, map(analyse, units), strict=True)
            ]

        self.units = []
        self._monkeypatch.setattr(Runner, "run", run)

    def results_are(self, *findings: Finding, edges: Sequence[Edge] = (), **fields: Any) -> None:
        self.analyse_with(lambda _: UnitResult(findings, graph=CallGraph(tuple(edges)), **fields))

    def flag_every(self, word: str) -> None:
        """Makes a finding of each use of a word, on all targets."""

        def findings(unit: Unit) -> Iterator[Finding]:
            targets = tuple(target.name for target in unit.targets)
            for path in (unit.path, *unit.headers):
                data = self.read(path).removeprefix(b"\xef\xbb\xbf")
                for offset in (index for index in range(len(data)) if data.startswith(word.encode(), index)):
                    yield Finding(RULE, self.span(path, word, offset), "bad on {targets}", targets, 16)

        self.analyse_with(lambda unit: UnitResult(tuple(findings(unit))))
