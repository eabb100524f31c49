"""Adds to a unit's host code what other files have for it: callees, callers, and what sets its members and globals."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.guesses import takes_device
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import Callers, Imports
from sycl_lint.ir.types import Home
from sycl_lint.ir.unit import ParsedUnit
from sycl_lint.ir.variables import Variable
from sycl_lint.modules.limits import MOST_FILES_ABOVE
from sycl_lint.modules.signatures import is_task, may_ask_device, may_be_set_elsewhere
from sycl_lint.semantics.commands import operation_of
from sycl_lint.semantics.runtime import Runtime, can_hold_answer, holds_device, runtime_meaning


class ImportedCode(NamedTuple):
    call_index: CallIndex
    """Of the unit's functions and the imported ones."""
    entries: list[Function]
    callers: Callers
    setters: list[Function]
    """Those that must be run. One that only makes a queue is read from the index."""
    kernels: set[Function]
    """Those that imported code launches. Their own files answer for them."""


def link_host_code(program: ParsedUnit, own: CallIndex, kernels: Collection[Function]) -> ImportedCode:
    if not program.imports:
        return ImportedCode(own, own.entries(), Callers({}, []), [], set())
    commanding = own.leading_to(_gives_commands)
    callers = _callers(program, program.imports, _told_by_callers(program, own, commanding, kernels))
    starts = [each for each in own.functions if each in commanding or not program.header_place(each)]
    reached = _HostFunctions(kernels)
    reached.add(each for each in (*starts, *callers.homes) if not program.is_device_export(each))
    makers = _makers(own, commanding)
    reached.add(makers)
    setters = [*makers, *_setters(program.imports, reached)]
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
    asking = index.leading_to(may_ask_device)
    setters = [each for each in setters if each in asking and each not in launching and each not in callers.homes]
    callers = callers._replace(seen=_met(program, own, index, callers))
    return ImportedCode(index, _entries(program, own, callers), callers, setters, reached.kernels.difference(kernels))


def _met(program: ParsedUnit, own: CallIndex, index: CallIndex, callers: Callers) -> list[tuple[str, str]]:
    """Where a caller's call does not meet the function here, the report must still join the two files' graphs."""
    functions = (each for each in (*own.functions, *callers.homes) if program.is_exported(each))
    met = {(program.symbol(each), callers.homes.get(user)) for each in functions for user in index.users(each)}
    return [each for each in callers.seen if each in met]


def _entries(program: ParsedUnit, own: CallIndex, callers: Callers) -> list[Function]:
    """The top of the imported callers takes the place of each function that they call."""
    called = {symbol for symbol, _ in callers.seen}
    tops = CallIndex([*callers.homes, *own.functions], lambda _: False).entries() if callers.homes else []
    kept = (each for each in own.entries() if program.symbol(each) not in called)
    return [*kept, *(each for each in tops if each in callers.homes or program.symbol(each) in called)]


def _told_by_callers(
    program: ParsedUnit, own: CallIndex, commanding: set[Function], kernels: Collection[Function]
) -> list[Function]:
    """The exported functions that give commands, or that may store an argument where those read it."""
    read = {
        variable for function in commanding for variable in function.summary.shared if may_be_set_elsewhere(variable)
    }

    def stores_argument(function: Function) -> bool:
        is_given = any(can_hold_answer(each.type) for each in function.parameters)
        named = function.record.fields if function.is_constructor and function.record else function.summary.shared
        return is_given and (function.is_constructor or function.summary.has_effects) and not read.isdisjoint(named)

    exported = (each for each in own.functions if each not in kernels and program.is_exported(each))
    return [each for each in exported if each.name != "main" and (each in commanding or stores_argument(each))]


def _makers(own: CallIndex, commanding: set[Function]) -> list[Function]:
    """A header's constructors that hand the device to another file. Their text alone gives no sign of a query."""
    classes = dict.fromkeys(each.record for each in own.functions if each in commanding and not each.is_lambda)
    constructors = (method for record in classes if record for method in record.methods if method.is_constructor)
    return [
        each
        for each in constructors
        if not (each.is_relevant or each.summary.is_imported)
        if any(takes_device(site.callee) and site.callee.summary.is_imported for site in each.summary.calls)
    ]


def _callers(program: ParsedUnit, imports: Imports, functions: list[Function]) -> Callers:
    """And their callers in turn, as far as those pass something on."""
    found, asking = Callers({}, []), dict.fromkeys(functions, "")
    for _ in range(MOST_FILES_ABOVE):
        homes, seen = imports.callers(asking)
        asking = {
            each: home
            for each, home in homes.items()
            if each not in found.homes
            and each.parameters
            and not is_task(each)
            and each.name != "main"
            and program.is_exported(each)
        }
        found.homes.update(homes)
        found.seen.extend(seen)
    imports.over_budget.update(dict.fromkeys(functions if asking else ()))
    return found


def _gives_commands(function: Function) -> bool:
    """Or trades handles with a back end."""
    builtins = (site.callee for site in function.summary.calls if site.callee.is_sycl)
    return bool(function.summary.launches) or any(
        operation_of(each) or runtime_meaning(each) in (Runtime.GET_NATIVE, Runtime.FROM_NATIVE) for each in builtins
    )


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
        named = (sorted(_read_by(function), key=lambda each: each.name) for function in fresh)
        found = imports.setters(dict.fromkeys(variable for variables in named for variable in variables))
        setters.update(dict.fromkeys(found))
        fresh = reached.add(found)
    return [each for each in setters if each.summary.has_body]


def _read_by(function: Function) -> set[Variable]:
    """A constructor finds nothing in its own members. Whoever else stores a queue there still tells its order."""
    built = function.record.fields if function.is_constructor and function.record else ()
    return function.summary.shared.difference(each for each in built if not holds_device(each.type))
