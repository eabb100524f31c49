"""Runs a program's host code against one device, and records the launches that it gets to."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from sycl_lint.facts import code
from sycl_lint.ir.variables import Origin
from sycl_lint.ir.nodes import Statement
from sycl_lint.semantics.runtime import DEVICE_HANDLES
from sycl_lint.ir.functions import DEVICE_QUERIES
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.ir.functions import LaunchSite
from sycl_lint.frontend.program import Program
from sycl_lint.reach import concerns, hints, operators
from sycl_lint.reach.call_index import CallIndex
from sycl_lint.reach.device import Device
from sycl_lint.reach.effects import Effects
from sycl_lint.reach.interpreter import Interpreter
from sycl_lint.reach.lane_values import WARP_SIZES
from sycl_lint.reach.memory import Memory
from sycl_lint.reach.queries import answer, is_query, select_device
from sycl_lint.reach.ranges import call_on_ranges, with_shape
from sycl_lint.reach.standard_library import call_standard
from sycl_lint.reach.state import Activation, Frame, State
from sycl_lint.reach.values import UNKNOWN, Closure, OtherDevice, Value, first_closure, mixture

_MOST_ROUNDS = 3


@dataclass(eq=False)
class ReachedLaunch:
    caller: Activation
    site: LaunchSite
    doubt: int
    arguments: list[Value] = field(default_factory=list)
    is_for_others: bool = False


class HostRun(NamedTuple):
    entries: list[Activation]
    exported: list[Activation]
    activations: list[Activation]
    launches: list[ReachedLaunch]


class _Escape(NamedTuple):
    """A function that may be called from anywhere once this code has run."""

    maker: Activation
    closure: Closure
    origin: Origin
    doubt: int


class HostProgram:
    """What the runs for all targets share."""

    def __init__(
        self, program: Program, index: CallIndex, kernels: set[Function], entries: list[Function], traces: bool
    ) -> None:
        self.index, self.kernels, self.traces_constants = index, kernels, traces
        self.effects = Effects()
        self.skips = cache(program.translation.skips)
        self.launching = index.leading_to(lambda function: function.summary.launches or function in kernels)
        self.asking = index.leading_to(lambda function: any(is_query(site.callee) for site in function.summary.calls))
        needed = self.launching | self.asking | index.leading_to(lambda function: function.requirements)
        # The unit's own functions, unlike a header's, may call a launch in another unit.
        wanted = (f for f in entries if f not in kernels and (f in needed or not program.header_place(f)))
        # Those that launch come last, when the others have stored the device's answers.
        self.entries = sorted(wanted, key=lambda function: function in self.launching)
        others = set(index.functions) - kernels - set(entries)
        self.exported = [f for f in index.functions if f in others and program.is_exported(f)]
        """Called here, and perhaps by other units, with other values and behind other guards."""

    def run(self, target_device: Device) -> HostRun:
        """Runs again if a member or global was read before the device's answer was stored in it."""
        memory = Memory()
        for _ in range(_MOST_ROUNDS):
            run = _HostInterpreter(self, target_device, memory).run_all()
            if not memory.has_changed_since_read():
                break
        return run


class _HostInterpreter(Interpreter):
    def __init__(self, program: HostProgram, target_device: Device, memory: Memory) -> None:
        super().__init__(target_device, program.effects, memory, program.traces_constants)
        self._program = program
        self._launches: list[ReachedLaunch] = []
        self._escapes: list[_Escape] = []
        self._undefined: dict[Function, Activation] = {}
        self._indirect_doubt: dict[int, int] = defaultdict(int)
        """By number of arguments: the device properties that steer some call through a pointer."""
        self._refusals: dict[str, int] = defaultdict(int)
        """By class: the device properties on which a constructor throws, so that no method ever runs."""

    def run_all(self) -> HostRun:
        entries = self._run_from(self._program.entries)
        own_launches = len(self._launches)
        with self.memory.unchanged():
            exported = self._run_from(self._program.exported)
        for launch in self._launches[own_launches:]:
            launch.is_for_others = True
        activations = [*entries, *exported, *self.activations.values(), *self._undefined.values()]
        return HostRun(entries, exported, activations, self._launches)

    def _run_from(self, functions: list[Function]) -> list[Activation]:
        starts = [Activation(function) for function in functions]
        for start in starts:
            hinted = ((p.variable, hints.concern_of(p.variable.name)) for p in start.function.parameters)
            self.enter(start, {variable: Value(None, bits, bits) for variable, bits in hinted if bits})
        for escape in self._escapes:
            self._follow(escape)
        self._escapes.clear()
        return starts

    def enter(self, activation: Activation, bindings: dict[code.Variable, Value], doubt: int = 0) -> None:
        function = activation.function
        refusal = 0 if function.is_constructor else self._refusals[function.owner]
        super().enter(activation, bindings, doubt | refusal)
        if function.is_constructor:
            self._refusals[function.owner] |= activation.abort_doubt | (0 if activation.returns else activation.tested)
        if activation.tested and activation.function.summary.has_indirect_call:
            for node in code.walk(activation.function.body):
                if isinstance(node, code.IndirectCall) or (
                    isinstance(node, code.Call) and node.callee.owner == "function" and node.callee.name == "operator()"
                ):
                    self._indirect_doubt[len(node.arguments)] |= activation.tested

    def tested_value(self, condition: code.Expression, state: State) -> Value:
        """A setting that nothing changes is there to be edited, and says nothing about the device."""
        value, subject = self.evaluate(condition, state), condition
        if isinstance(condition, code.Binary) and condition.operator in ("==", "!="):
            subject = condition.left if isinstance(condition.right, code.Constant) else condition
        if not (isinstance(subject, code.Read) and subject.variable.is_setting):
            return value
        variable, function = subject.variable, self.frame.activation.function
        is_fixed = variable in self.effects.declared_by(function) - self.effects.written_by(function.body)
        may_be_width = state.values.get(variable, UNKNOWN).data in WARP_SIZES or hints.concern_of(variable.name)
        if not is_fixed or may_be_width:
            return value
        is_set_by_build = self._program.skips(rf"\b{re.escape(variable.name)}\s*=[^=]")
        return value if is_set_by_build else UNKNOWN

    def _follow(self, escape: _Escape) -> None:
        function = escape.closure.function
        assert function is not None
        doubt = escape.doubt | (
            0 if function in self._program.kernels else self._indirect_doubt[len(function.parameters)]
        )
        if function in self._program.kernels:
            site = LaunchSite("", function, escape.origin, None, (), None)
            self._launches.append(ReachedLaunch(escape.maker, site, doubt))
        else:
            self.frame = Frame(escape.maker)
            self.invoke(function, Value(escape.closure), [], escape.origin, State({}, doubt))

    def made_callable(self, closure: Closure, origin: Origin, state: State) -> None:
        function = closure.function
        if function and (function.name != "operator()" or function not in self._program.index.callers):
            self._escapes.append(_Escape(self.frame.activation, closure, origin, self.doubt_at(state)))

    def call_value(self, callee: Value, arguments: list[Value], origin: Origin, state: State) -> Value:
        self._indirect_doubt[len(arguments)] |= callee.about | callee.doubt
        return super().call_value(callee, arguments, origin, state)

    def constructed(self, constructor: Function, origin: Origin, state: State) -> None:
        for method in constructor.virtual_methods:
            self.made_callable(Closure(method, ()), origin, state)

    def asks_device(self, statement: Statement) -> bool:
        return any(
            isinstance(node, code.Call) and (node.callee in self._program.asking or is_query(node.callee))
            for node in code.walk(statement)
        )

    def launches_kernel(self, statement: Statement) -> bool:
        launching = self._program.launching
        return any(
            isinstance(node, code.Launch)
            or (isinstance(node, code.Call) and node.callee in launching)
            or (isinstance(node, code.Callable) and node.function in launching)
            for node in code.walk(statement)
        )

    def launch(self, launch: code.Launch, queue: Value, arguments: list[Value], state: State) -> None:
        if queue.data != OtherDevice():
            doubt = self.doubt_at(state) | queue.doubt
            self._launches.append(
                ReachedLaunch(self.frame.activation, launch.site, doubt, with_shape(launch, arguments))
            )

    def undefined(self, call: code.Call, arguments: list[Value], state: State) -> Value:
        callee, given = call.callee, mixture(arguments)
        if callee.is_constructor and not arguments:
            return UNKNOWN
        if callee.home is Home.PROJECT:
            elsewhere = self._undefined.setdefault(callee, Activation(callee))
            self.step(elsewhere, call.origin, self.doubt_at(state) | given.about | given.doubt)
        types = [parameter.type_name for parameter in callee.parameters]
        hinted = hints.concern_of(callee.name)
        takes_device = not DEVICE_HANDLES.isdisjoint(types)
        if takes_device and hints.may_refuse_device(callee.name):
            state.doubt |= hinted
        if takes_device and not any(parameter.is_pointer for parameter in callee.parameters if not parameter.type_name):
            hinted = hinted or concerns.ANY  # with no data to work on, it presumably asks the device
        return given.marked(hinted, hinted)

    def builtin(self, call: code.Call, receiver: Value, arguments: list[Value], state: State) -> Value | None:
        callee = call.callee
        if not callee.is_sycl:
            return call_standard(self, call, receiver, arguments, state)
        if callee.name in DEVICE_QUERIES:
            return answer(self.device, call, arguments)
        if callee.is_constructor and callee.owner in DEVICE_HANDLES:
            return select_device(self, call, arguments, state)
        if callee.name.startswith("submit") and callee.callbacks:
            queue = receiver if call.receiver else arguments[0]
            closure = first_closure(arguments)
            if queue.data != OtherDevice():
                with self.inside(UNKNOWN, queue.doubt, 0):
                    self.invoke(callee.callbacks[0], closure, [], call.origin, state)
            return UNKNOWN
        if callee.is_constructor and callee.owner == "filter_selector":
            is_fixed = bool(arguments) and isinstance(arguments[0].data, str) and arguments[0].data != "gpu"
            return Value(doubt=concerns.ANY) if is_fixed else UNKNOWN
        if callee.name in ("min", "max") and len(arguments) == 2:
            return operators.binary(callee.name, *arguments)
        if callee.owner in DEVICE_HANDLES or callee.name.startswith(("malloc", "aligned_alloc")):
            # Events and allocations say nothing about the device that they came from.
            return receiver if callee.name.startswith("get_") else UNKNOWN if not callee.callbacks else None
        return call_on_ranges(call, receiver, arguments)
