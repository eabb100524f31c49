"""Adds to a unit's host code what other files have for it: callees, callers, and what sets its members and globals."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import Callers, Imports
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.semantics.commands import operation_of


class ImportedCode(NamedTuple):
    call_index: CallIndex
    """Of the unit's functions and the imported ones."""
    entries: list[Function]
    callers: Callers
    setters: list[Function]
    kernels: set[Function]
    """Those that imported code launches. Their own files answer for them."""


def link_host_code(program: ParsedUnit, own: CallIndex, kernels: Collection[Function]) -> ImportedCode:
    if not program.imports:
        return ImportedCode(own, own.entries(), Callers({}, []), [], set())
    commanding = own.leading_to(_gives_commands)
    exported = [each for each in own.functions if each in commanding and program.is_exported(each)]
    callers = program.imports.callers([each for each in exported if each.name != "main" and each not in kernels])
    starts = [each for each in own.functions if each in commanding or not program.header_place(each)]
    reached = _HostFunctions(kernels)
    reached.add(each for each in (*starts, *callers.homes) if not program.is_device_export(each))
    setters = _setters(program.imports, reached)
    if not any(each.summary.is_imported for each in reached.functions):
        return ImportedCode(own, own.entries(), callers, [], set())

    # A helper that only passes a call on is no concern of the unit's own index.
    leading_out = CallIndex(reached.functions, lambda _: False).leading_to(lambda each: each.summary.is_imported)
    index = CallIndex(
        dict.fromkeys((*own.functions, *(each for each in reached.functions if each in leading_out))),
        lambda each: each.is_relevant or each.summary.is_imported,
    )
    # One that launches here would seem to be a way to the launch, with none of the guards above it.
    launching = index.leading_to(lambda each: each.summary.launches and not each.summary.is_imported)
    setters = [each for each in setters if each not in launching and each not in callers.homes]
    called = {symbol for symbol, _ in callers.seen}
    entries = [each for each in own.entries() if program.symbol(each) not in called]
    above = CallIndex([*callers.homes, *own.functions], lambda _: False).entries() if callers.homes else []
    entries += (each for each in above if each in callers.homes or program.symbol(each) in called)
    return ImportedCode(index, entries, callers, setters, reached.kernels.difference(kernels))


def _gives_commands(function: Function) -> bool:
    summary = function.summary
    return bool(summary.launches) or any(site.callee.is_sycl and operation_of(site.callee) for site in summary.calls)


class _HostFunctions:
    def __init__(self, kernels: Collection[Function]) -> None:
        self.functions: dict[Function, None] = {}
        self.kernels = set(kernels)

    def add(self, roots: Iterable[Function]) -> list[Function]:
        """With the project's functions that they lead to. Gives the new ones."""
        found: list[Function] = []
        for function in (pending := list(roots)):
            if function not in self.functions and function not in self.kernels and not function.is_pattern:
                self.functions[function] = None
                found.append(function)
                summary = function.summary
                self.kernels.update(site.kernel for site in summary.launches if site.kernel and summary.is_imported)
                named = (*(site.callee for site in summary.calls if site.is_live), *summary.mentions)
                pending += (each for each in named if each.home is Home.PROJECT)
        return found


def _setters(imports: Imports, reached: _HostFunctions) -> list[Function]:
    """A setter may read what yet another one stores."""
    setters: dict[Function, None] = {}
    fresh = list(reached.functions)
    while fresh:
        named = (sorted(function.summary.shared, key=lambda each: each.name) for function in fresh)
        found = imports.setters(dict.fromkeys(variable for variables in named for variable in variables))
        setters.update(dict.fromkeys(found))
        fresh = reached.add(found)
    return [each for each in setters if each.summary.has_body]
