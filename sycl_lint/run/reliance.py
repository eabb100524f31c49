"""What a run has relied on, which tells an editor or a hook what an edit bears on."""

from collections import defaultdict

from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.discovery.neighbours import Neighbours
from sycl_lint.discovery.program_files import ProgramFiles
from sycl_lint.modules.questions import Question


class Reliance:
    def __init__(self) -> None:
        self.files: set[str] = set()
        """Those that were analysed or imported from, and their headers."""
        self.sought: set[str] = set()
        """The names that were looked for in other files. Any file that comes to use one may matter."""
        self.asked_by: dict[str, set[str]] = defaultdict(set)
        """Those for which each unit's file asked."""


class RecordingNeighbours(Neighbours):
    """A cached result has its questions asked again, so it is recorded too."""

    def __init__(self, files: ProgramFiles, reliance: Reliance) -> None:
        super().__init__(files)
        self._reliance = reliance
        self._recorded: set[tuple[str, CompileFlags]] = set()

    def providers(self, unit: Unit, question: Question) -> tuple[Unit, ...] | None:
        found = super().providers(unit, question)
        self._reliance.sought.add(question.name)
        self._reliance.asked_by[unit.path].add(question.name)
        for each in found or ():
            if (each.path, each.flags) not in self._recorded:
                self._recorded.add((each.path, each.flags))
                self._reliance.files.update((each.path,), each.headers)
        return found
