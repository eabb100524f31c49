"""Makes a launch's blueprint from what the host's code gives it. The analysis of guards has the last word."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from sycl_lint.analysis.executor.layout import held_as, leaves, placed, size_of
from sycl_lint.analysis.host import values as known_values
from sycl_lint.analysis.host.values import UNKNOWN, LocalMemory, Record, Sequence, Shape
from sycl_lint.analysis.host.values import Value as Known
from sycl_lint.analysis.inputs.blueprint import (
    Accessor,
    Blueprint,
    Captures,
    Data,
    Fields,
    Form,
    Memory,
    Picked,
    Reference,
)
from sycl_lint.analysis.limits import LONGEST_SEQUENCE
from sycl_lint.analysis.terms import library, paths
from sycl_lint.analysis.terms.algebra import TERMS, Input, Term, Value
from sycl_lint.analysis.terms.containers import container_in
from sycl_lint.analysis.terms.objects import Address, CellKind, Closure, Either, Held, Key, Parts, Unknown
from sycl_lint.analysis.terms.paths import Path
from sycl_lint.analysis.terms.walker import Frame, SeenLaunch, Walker, World
from sycl_lint.ir.functions import CallSite, Function
from sycl_lint.ir.types import (
    DIFFERENCE,
    SIZE,
    UNKNOWN_TYPE,
    ArrayType,
    FloatType,
    Home,
    IntegerType,
    PointerType,
    RecordType,
    Type,
    class_name,
    without_reference,
)
from sycl_lint.ir.variables import Variable
from sycl_lint.ir.walk import captured_by
from sycl_lint.semantics.device_library import accessed_by, components_of, is_local_memory, spanned_by
from sycl_lint.semantics.runtime import INDEX_TYPES
from sycl_lint.semantics.standard import members_of


class Draft:
    def __init__(
        self,
        world: World,
        kernel: Function,
        seen: SeenLaunch | None,
        known: list[Known],
        required: tuple[int, ...],
        *,
        has_arguments: bool = True,
    ) -> None:
        """`seen` is None for a launch that is out of sight. `required` is the kernel's work-group."""
        self._walker = Walker(world, Frame(kernel, None, 0), seen.path if seen else Path({}), {})
        self._algebra, self._kernel, self._known = world.algebra, kernel, known
        self._given = [*zip(seen.arguments, seen.node.argument_types, strict=True)] if seen else []
        self._counts_groups = bool(seen and seen.node.site.counts_groups)
        self._memories: dict[Hashable, Memory] = {}
        self._conditions: list[Term] = [*seen.path.conditions] if seen else []
        self.is_consistent = True
        """False if the analysis of guards has other constants, as for another round of a loop."""
        self.blueprint = self._shape(required)
        if has_arguments:
            self._add_arguments()
        self.blueprint.conditions = self._conditions
        for memory in () if self.is_consistent else self._memories.values():
            if not memory.is_local:  # Its size is that of another round.
                memory.bytes, memory.windows = None, None

    def _shape(self, required: tuple[int, ...]) -> Blueprint:
        first = without_reference(self._kernel.parameters[0].type) if self._kernel.parameters else UNKNOWN_TYPE
        index = class_name(first) if class_name(first) in INDEX_TYPES else ""
        rank = next((each for each in first.arguments if type(each) is int), 1) if index else len(required) or 1  # type: ignore[union-attr]
        whole, local = self._ranges(rank, index)
        shape = next((each.data for each in self._known if type(each.data) is Shape), None)
        if shape and (local or index in ("nd_item", "group")):
            local = self._overlaid(local or _inputs("the work-group", rank), shape.local_range)
            whole = self._overlaid(whole, shape.global_range) if whole else ()
        if required or (not local and (index in ("nd_item", "group") or not (whole or index or self._given))):
            rank = len(local or whole) or rank
            guess = (*[1] * (rank - 1), *_inputs("the work-group", 1))
            stated = (*[1] * rank, *required)[-rank:] if required else guess
            local = tuple(self._equal(own, each, SIZE) for own, each in zip(local or stated, stated, strict=True))
        if not whole and local:
            whole = tuple(
                self._times(*pair) for pair in zip(_inputs("the work-groups", len(local)), local, strict=True)
            )
        if not whole:
            is_single = (bool(self._given) and not self._kernel.parameters) or first is self._kernel.record
            whole = (1,) if is_single or class_name(first) == "kernel_handler" else _inputs("the range", rank)
        return Blueprint(whole, local or None, offset=self._offset(len(whole)))

    def _offset(self, rank: int) -> tuple[Value, ...]:
        for held, declared in self._given:
            if class_name(declared) == "id":
                return library.extents(self._walker, held, declared)
            if class_name(declared) == "nd_range" and type(held) is Parts and len(held.parts) == 3 * rank:
                return library.extents(self._walker, held, UNKNOWN_TYPE)[2 * rank :]
        return ()

    def _ranges(self, rank: int, index: str) -> tuple[tuple[Value, ...], tuple[Value, ...]]:
        """The global range and the work-group, as far as the arguments give them."""
        found: list[tuple[Value, ...]] = []
        for held, declared in self._given:
            name = class_name(declared)
            if name == "launch_config" and isinstance(declared, RecordType) and isinstance(declared.arguments[0], Type):
                declared = declared.arguments[0]
                name = class_name(declared)
            if name == "launch_policy" and type(held) is Parts and "shape" in held.parts:
                name, held, declared = "nd_range", held.parts["shape"], UNKNOWN_TYPE
            if name == "nd_range":
                both = library.extents(self._walker, held, declared)
                return both[: len(both) // 2], both[len(both) // 2 :]
            if name in ("range", "dim3") or (isinstance(declared, IntegerType) and index and not found):
                found.append(library.extents(self._walker, held, declared))
        by_groups = self._counts_groups or (len(found) > 1 and not self._kernel.owner)
        if not by_groups or not found:
            return found[0] if found and (len(found[0]) == rank or not index) else (), ()
        local = found[1] if len(found) > 1 else (*[1] * (rank - 1), *_inputs("the work-group", 1))
        return tuple(self._times(*pair) for pair in zip(found[0], local, strict=False)), local

    def _times(self, one: Value, other: Value) -> Value:
        return self._algebra.apply("*", (one, other), SIZE) or 0

    def _overlaid(self, own: tuple[Value, ...], known: Known) -> tuple[Value, ...]:
        items = known.data.items if type(known.data) is Sequence else ()
        if len(items) != len(own):
            return own
        return tuple(self._integer(each, SIZE, item) for each, item in zip(own, items, strict=True))

    def _add_arguments(self) -> None:
        kernel, blueprint = self._kernel, self.blueprint
        constants = self._walker.load(Address(self._walker.world.specialization_constants), UNKNOWN_TYPE)
        getters = (site.callee for site in self._calls() if site.callee.name == "get_specialization_constant")
        for getter in getters:
            held = paths.part(self._algebra, paths.part(self._algebra, constants, getter.printed_arguments), "value")
            paths.give_name(held, getter.printed_arguments)
            form = self._form(getter.result, held, UNKNOWN, getter.printed_arguments)
            blueprint.specialization_constants[getter.printed_arguments] = form
        if not kernel.owner:
            parameters = [each for each in kernel.parameters if each.class_name not in INDEX_TYPES]
            scratch = self._scratch_memory(parameters[-1].name) if parameters else ()
            parameters = parameters[: len(parameters) - len(scratch)]
            given = [held for held, _ in self._given[len(self._given) - len(parameters) :]]
            given = given if len(given) == len(parameters) else [Unknown(each.name) for each in parameters]
            forms = (
                self._form(each.type, held, UNKNOWN, each.name) for each, held in zip(parameters, given, strict=True)
            )
            blueprint.values = (*forms, *scratch)
            return
        objects = [
            (held, own) for held, own in self._given if isinstance(own, RecordType) and own.home is not Home.BUILTIN
        ]
        its_own = [held for held, own in objects if kernel.record and own.name == kernel.record.name]
        held = (Unknown(), *(held for held, _ in objects), *its_own)[-1]
        known = (UNKNOWN, *(each for each in self._known if type(each.data) is Record))[-1]
        if kernel.is_lambda:
            blueprint.callable = self._captures(captured_by(kernel), held, known)
        elif kernel.record:
            blueprint.callable = self._form(kernel.record, held, known, "")

    def _scratch_memory(self, name: str) -> tuple[Form, ...]:
        """A launch policy of SYCLcompat's may add a last argument, which points to local memory."""
        held, policy = self._given[0] if self._given else (0, UNKNOWN_TYPE)
        if not (isinstance(policy, RecordType) and policy.name == "launch_policy" and policy.arguments[-1]):
            return ()
        size = self._walker.number(paths.part(self._algebra, held, "bytes"), SIZE)
        return (Reference(Memory(name, None, UNKNOWN_TYPE, size, True, False), 0),)

    def _calls(self) -> Iterator[CallSite]:
        if any(each.class_name == "kernel_handler" for each in self._kernel.parameters):
            yield from (site for each in self._walker.world.callees(self._kernel) for site in each.summary.calls)

    def _form(self, declared: Type, held: Held, known: Known, name: str) -> Form:
        if isinstance(declared, IntegerType):
            value = self._walker.number(held, declared)
            value = Input(name, declared) if value is None or type(value) is float else value
            paths.give_name(value, name)
            return self._integer(value, declared, known)
        if type(held) is Either and not leaves(declared):
            arms = (self._form(declared, each, known, name) for each in (held.if_true, held.if_false))
            return Picked(held.test, *arms)
        if isinstance(declared, RecordType) and declared.is_closure:
            return self._captures([*held.captured] if type(held) is Closure else [*_fields(known)], held, known)
        if accessed_by(declared):
            return self._accessor(declared, held, known, name)
        if element := spanned_by(declared):
            start, length = (paths.part(self._algebra, held, key) for key in library.SPAN_PARTS)
            first, extent = self._pointer(element, start, name), self._form(SIZE, length, UNKNOWN, f"{name}.size()")
            return Accessor(first, element, (extent,), ()) if type(first) is Reference else Data(name)  # type: ignore[arg-type]
        if leaves(declared) is not None:
            return self._fields(declared, held, known, name)
        scalar = held_as(declared)
        if isinstance(scalar, FloatType):
            number = known.data.number if type(known.data) is known_values.Real else held
            return float(number) if isinstance(number, int | float) else Data(name)
        if isinstance(scalar, PointerType):
            return known.data if isinstance(known.data, Function) else self._pointer(scalar.target, held, name)
        return Data(name)

    def _integer(self, value: Value, declared: IntegerType, known: Known) -> Value:
        if known.doubts:
            return value
        if type(known.data) is int:
            return self._equal(value, known.data, declared)
        if type(value) is Input and known.numbers:
            others = (self._algebra.apply("!=", (value, each), declared) or 0 for each in sorted(known.numbers))
            self._require(self._algebra.negation(self._algebra.conjunction(others)))
        elif type(value) is Input and type(known.data) is known_values.Interval:
            self._require(self._algebra.apply(">=", (value, known.data.low), declared))
            self._require(self._algebra.apply("<=", (value, known.data.high), declared))
        return value

    def _equal(self, value: Value, stated: Value, declared: IntegerType) -> Value:
        self._require(self._algebra.apply("==", (value, stated), declared))
        return stated

    def _require(self, test: Value | None) -> None:
        if isinstance(test, TERMS):
            self._conditions.append(test)
        elif not test:
            self.is_consistent = False

    def _captures(self, variables: list[Variable], held: Held, known: Known) -> Captures:
        """The host's pass has variables of its own, which only match by name."""
        addresses = {each.name: address for each, address in held.captured.items()} if type(held) is Closure else {}
        own, by_name = held.captured if type(held) is Closure else {}, _named(known)
        copies = []
        for variable in (each for each in variables if each is not known_values.THIS):
            address = own.get(variable) or addresses.get(variable.name)
            copy = Unknown(variable.name) if address is None else self._walker.load(address, UNKNOWN_TYPE)
            value = _fields(known).get(variable) or by_name.get(variable.name, UNKNOWN)
            copies.append((variable, self._form(without_reference(variable.type), copy, value, variable.name)))
        return Captures(tuple(copies))

    def _fields(self, declared: Type, held: Held, known: Known, name: str) -> Fields:
        parts = {leaf.offset: (leaf.size, Data(f"{name}.{leaf.offset}")) for leaf in placed(declared, 0)}
        found: dict[int, tuple[int, Form]] = {**parts}
        for key, label, offset, member, value in _members(declared, known):
            if class_name(declared) == "pair" and type(held) is not Parts:
                key = ("first", "second")[key == "#1"]
            inner = self._form(member, paths.part(self._algebra, held, key), value, (name + label).lstrip("."))
            own = inner.parts if type(inner) is Fields else ((0, size_of(member), inner),)
            found.update((offset + at, (size, part)) for at, size, part in own)
        return Fields(tuple((at, size, part) for at, (size, part) in found.items()))

    def _pointer(self, target: Type, held: Held, name: str) -> Form:
        address = Address(held.target, (0,)) if type(held) is Unknown else held
        if type(address) is not Address:
            return address if address == 0 or isinstance(address, Function) else Data(name)
        cell, (*outer, last) = address.cell, address.path or ("",)
        key, offset = ((cell, *address.path), 0) if isinstance(last, str) else ((cell, *outer), last)
        size = cell.bytes if key == (cell,) and cell.kind is CellKind.GLOBAL_MEMORY else None
        may_be_null = cell.kind is CellKind.FOREIGN and offset == 0
        memory = Memory(name, cell.origin, target, size, False, True, may_be_null=may_be_null)
        return Reference(self._memories.setdefault(key, memory), offset)

    def _accessor(self, declared: Type, held: Held, known: Known, name: str) -> Form:
        element, rank = accessed_by(declared) or (declared, 0)
        if isinstance(element, ArrayType) and element.length is None:  # `work_group_memory<T[]>`
            element, rank = element.element, 1
        whole = container_in(held, declared) or container_in(Unknown(name), declared)
        assert whole
        is_local, cell, extents = is_local_memory(declared), whole.cell, (*whole.extents, *[1] * rank)[:rank]
        size, origin = cell.bytes, whole.discarded_at or cell.origin
        if type(known.data) is LocalMemory and len(known.data.extents) == rank:
            extents = tuple(
                self._integer(*each) for each in zip(extents, (SIZE,) * rank, known.data.extents, strict=True)
            )
            origin = origin or known.data.origin
            if size is not None or all(type(each) is int for each in extents):
                size = self._walker.number(library.product(self._walker, [*extents, size_of(element)]), SIZE)
        is_initialised = not is_local and (whole.discarded_at is None or bool(whole.range))
        memory = Memory(name, origin, element, size, is_local, is_initialised, extents)
        memory = self._memories.setdefault((cell,), memory)
        memory.is_initialised |= is_initialised
        window = (*whole.offset, *[0] * rank)[:rank], whole.range
        memory.windows = (*memory.windows, window) if whole.range and memory.windows is not None else None
        offset: Value = 0
        for start, extent in zip(whole.offset, extents, strict=False):
            offset = self._algebra.apply("+", (self._times(offset, extent), start), DIFFERENCE) or 0
        return Accessor(Reference(memory, self._times(offset, size_of(element))), element, extents, whole.range)


def _inputs(name: str, rank: int) -> tuple[Value, ...]:
    return tuple(Input(f"{name}[{axis}]" if rank > 1 else name, SIZE) for axis in range(rank))


def _fields(known: Known) -> dict[Variable, Known]:
    return known.data.fields if type(known.data) is Record else {}


def _named(known: Known) -> dict[str, Known]:
    return {variable.name: value for variable, value in _fields(known).items()}


def _members(declared: Type, known: Known) -> Iterator[tuple[Key, str, int, Type, Known]]:
    """Each with its key, what its name adds, and its offset."""
    components = components_of(declared) if isinstance(declared, RecordType) else None
    element, length = (
        (declared.element, declared.length) if isinstance(declared, ArrayType) else components or (None, 0)
    )
    if element is not None:
        items = known.data.items if type(known.data) is Sequence else ()
        for index in range(min(length or 0, LONGEST_SEQUENCE)):
            offset = index * size_of(element)
            yield offset, f"[{index}]", offset, element, items[index] if index < len(items) else UNKNOWN
    elif (members := members_of(declared)) is not None:
        yield from ((f"#{at}", f".{at}", *member, UNKNOWN) for at, member in enumerate(members))
    elif isinstance(declared, RecordType):
        for base, start in zip(declared.bases, declared.base_offsets, strict=True):
            inherited = _members(base, known) if base.home is not Home.BUILTIN else ()
            yield from ((key, label, start + offset, *rest) for key, label, offset, *rest in inherited)  # type: ignore[misc]
        by_name = _named(known)
        for field in (each for each in declared.fields if not each.is_overlaid):
            yield field.name, f".{field.name}", field.offset, field.type, by_name.get(field.name, UNKNOWN)
