"""The host's side of a unit: its code, as the host's pass has it, run for every target."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.host.run import HostRun, run_host
from sycl_lint.analysis.host.state import Activation, ReachedLaunch
from sycl_lint.analysis.limits import limits_for
from sycl_lint.analysis.terms.contexts import HostTerms
from sycl_lint.analysis.terms.transfer_walks import TransferWalks
from sycl_lint.config.units import Unit
from sycl_lint.ir.functions import Function, LaunchSite
from sycl_lint.ir.imports import ImportedPlace
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.variables import Origin
from sycl_lint.program.imported_code import link_host_code
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.tracking import track_memory
from sycl_lint.semantics.devices import run_per_target
from sycl_lint.targets.targets import Target


class HostLaunch(NamedTuple):
    reached: ReachedLaunch
    caller: Activation
    targets: list[Target]
    is_for_others: bool


class Host:
    def __init__(
        self, unit: Unit, program: ParsedUnit, index: CallIndex, kernels: Mapping[Function, Kernel], is_alone: bool
    ) -> None:
        """`is_alone`: no other pass has to be compared with this one."""
        self.program, self.kernels = program, kernels
        self._named_macros = {flag[2:].partition("=")[0] for flag in unit.flags.macros}
        self.limits = limits_for(unit.effort)
        self.imported = imported = link_host_code(program, index, kernels)
        self.index = index = imported.call_index
        all_kernels = {*kernels, *imported.kernels}
        self.code = code = HostCode(index, all_kernels, self._is_left_to_build, not is_alone, self.limits)
        homes = imported.callers.homes
        all_entries = imported.entries
        needed = code.launching | index.leading_to(lambda function: function.requirements)
        # The unit's own functions, unlike a header's, may call a launch in another unit.
        wanted = {f: f in needed or not program.header_place(f) for f in all_entries if f not in all_kernels}
        askers = [function for function, is_wanted in wanted.items() if not is_wanted and function in code.asking]
        # Those that launch come last, when the others have stored the device's answers, which saves a round.
        entries = sorted(filter(wanted.get, wanted), key=lambda f: (f in code.launching, not f.is_constructor))
        others = {f for f in index.functions if f in homes or not f.summary.is_imported} - {*all_kernels, *all_entries}
        exported = [function for function in index.functions if function in others and program.is_exported(function)]
        self.runs: list[tuple[list[Target], HostRun]] = run_per_target(
            unit.targets, lambda device: run_host(code, device, entries, askers, exported, imported.setters)
        )
        self.activations: dict[Function, list[Activation]] = defaultdict(list)
        self.launches: dict[LaunchSite, list[HostLaunch]] = defaultdict(list)
        for targets, run in self.runs:
            for activation in run.activations:
                self.activations[activation.function].append(activation)
                for each in activation.launches:
                    self.launches[each.site].append(HostLaunch(each, activation, targets, activation in run.for_others))

        self._transfer_walks: TransferWalks | None = None
        self.tracked_runs = list(track_memory(self)) if "memory" in unit.needs else []

    @cached_property
    def terms(self) -> HostTerms:
        return HostTerms(self.code, (each for _, run in self.runs for each in run.activations), self.limits)

    def walks_to_copies(self) -> TransferWalks:
        self._transfer_walks = TransferWalks(self.code, self.imported.callers.homes)
        return self._transfer_walks

    def _is_left_to_build(self, origin: Origin) -> bool:
        tested = self.program.choosing_macros(origin) - self._named_macros
        return any(not self.program.macros.named(name) for name in tested)

    def over_budget(self) -> Iterator[Function]:
        """Imported code is counted by its own file."""
        spent = [*self.program.imports.over_budget] if self.program.imports else []
        spent += (function for _, run in self.runs for function in run.over_budget)
        spent += (function for _, tracked in self.tracked_runs for function in tracked.over_budget)
        spent += self._transfer_walks.over_budget if self._transfer_walks else ()
        return (function for function in spent if not isinstance(function.origin, ImportedPlace))
