"""Functions, and what each one holds. Bodies are read only when something asks for them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from sycl_lint.ir.aspects import AspectUse, Instance
from sycl_lint.ir.nodes import Block
from sycl_lint.ir.types import Home, RecordType, TemplateArgument, Type
from sycl_lint.ir.variables import Origin, Variable


class Requirement(NamedTuple):
    kind: str
    """"sub_group_size", "work_group_size", "unknown_spelling" of the first, or "free_function" for such a kernel."""
    values: tuple[int, ...]
    """Empty if they could not be evaluated."""
    origin: Origin
    attribute: Origin | None = None
    """The whole attribute; None for a kernel property."""


@dataclass(eq=False, slots=True)
class Link:
    """One call in an `if_architecture_is` chain."""

    test: str
    """"is", "lt", "le", "gt", "ge", "between" or "otherwise"."""
    operands: tuple[int | str, ...]
    """Order ids of architectures, or vendors for categories."""
    origin: Origin
    earlier: tuple[Link, ...] | None
    """None if the start of the chain is out of sight."""
    is_last: bool = True


class CallSite(NamedTuple):
    callee: Function
    origin: Origin
    is_live: bool
    """False in code that a constant condition removes."""
    link: Link | None = None
    """The architecture branch that this call is the body of."""


@dataclass(eq=False, slots=True)
class LaunchSite:
    name: str
    kernel: Function | None
    origin: Origin
    kernel_origin: Origin | None
    requirements: tuple[Requirement, ...]
    """From the properties given at the launch."""
    argument_bytes: int | None
    is_live: bool = True
    counts_groups: bool = False
    """Its first range is that of the work-groups."""
    runs_with: LaunchSite | None = None
    """An algorithm with several callables is one call, which the first of its sites stands for."""


class Assembly(NamedTuple):
    text: str
    constraints: tuple[str, ...]
    origin: Origin


@dataclass(eq=False, slots=True)
class Summary:
    calls: list[CallSite] = field(default_factory=list)
    mentions: list[Function] = field(default_factory=list)
    """Lambdas made, functions whose address is taken, and initializers of the globals and members read."""
    launches: list[LaunchSite] = field(default_factory=list)
    assembly: list[Assembly] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    static_local_memory: list[Variable] = field(default_factory=list)
    """The `work_group_static` variables that it uses."""
    shared: set[Variable] = field(default_factory=set)
    """The members and globals that it names."""
    size: int = 0
    has_body: bool = False
    is_imported: bool = False
    """Another file defines it."""
    has_effects: bool = False
    """It assigns to something other than a local variable. Calls are judged apart."""
    has_dead_code: bool = False
    has_indirect_call: bool = False
    throws: bool = False
    never_returns: bool = False
    """It ends in a `throw`, or a call that is declared not to return."""
    unresolved: Origin | None = None
    """The first expression or declaration that Clang gave up on."""


class FunctionReader(Protocol):
    def is_relevant(self, function: Function) -> bool: ...
    def summary(self, function: Function) -> Summary: ...
    def body(self, function: Function) -> Block: ...
    def parameters(self, function: Function) -> list[Variable]: ...
    def result(self, function: Function) -> Type: ...
    def record(self, function: Function) -> RecordType | None: ...
    def requirements(self, function: Function) -> list[Requirement]: ...
    def aspect_uses(self, function: Function) -> list[AspectUse]: ...
    def instance(self, function: Function) -> Instance: ...
    def callbacks(self, function: Function) -> list[Function]: ...
    def template_arguments(self, function: Function) -> list[TemplateArgument]: ...
    def printed_arguments(self, function: Function) -> str: ...
    def instantiation_shape(self, function: Function) -> Hashable: ...
    def generic_over(self, function: Function) -> frozenset[RecordType]: ...
    def has_as_argument(self, function: Function, named: Function) -> bool: ...
    def varying_names(self, function: Function) -> set[str]: ...


@dataclass(eq=False, repr=False)
class Function:
    reader: FunctionReader
    origin: Origin
    name: str
    home: Home
    owner: str = ""
    """Its class, without scope or template arguments."""
    namespace: str = ""
    """The outermost one, for a builtin."""
    inner_namespace: str = ""
    """The innermost one that is not inline, for a builtin."""
    is_constructor: bool = False
    is_const: bool = False
    is_static: bool = False
    is_virtual: bool = False
    is_defaulted: bool = False
    is_declared_noreturn: bool = False
    is_pattern: bool = False
    """A template as written, not an instantiation."""

    def __repr__(self) -> str:
        return f"<{self.owner}::{self.name}>"

    @cached_property
    def is_relevant(self) -> bool:
        """It may lead to a kernel, a device query or a callable that it is given. Found without reading it."""
        return self.reader.is_relevant(self)

    @cached_property
    def summary(self) -> Summary:
        return self.reader.summary(self)

    @cached_property
    def body(self) -> Block:
        return self.reader.body(self)

    @cached_property
    def parameters(self) -> list[Variable]:
        return self.reader.parameters(self)

    @cached_property
    def result(self) -> Type:
        return self.reader.result(self)

    @cached_property
    def record(self) -> RecordType | None:
        """The class of a method."""
        return self.reader.record(self)

    @cached_property
    def requirements(self) -> list[Requirement]:
        """Its attributes, and for a functor the properties that its class returns."""
        return self.reader.requirements(self)

    @cached_property
    def aspect_uses(self) -> list[AspectUse]:
        """One for each optional device feature that it uses."""
        return self.reader.aspect_uses(self)

    @cached_property
    def instance(self) -> Instance:
        return self.reader.instance(self)

    @cached_property
    def callbacks(self) -> list[Function]:
        """For a builtin: the user's functions that it calls."""
        return self.reader.callbacks(self)

    @cached_property
    def template_arguments(self) -> list[TemplateArgument]:
        """Of a free function. libclang gives those of a method only as text."""
        return self.reader.template_arguments(self)

    @cached_property
    def printed_arguments(self) -> str:
        """Its template arguments as C++, without the angle brackets."""
        return self.reader.printed_arguments(self)

    @cached_property
    def instantiation_shape(self) -> Hashable:
        """Within one pass, equal for instantiations that differ only in arithmetic types of one size."""
        return self.reader.instantiation_shape(self)

    @cached_property
    def generic_over(self) -> frozenset[RecordType]:
        """The user's callables among its template arguments, or those of a class or function around it."""
        return self.reader.generic_over(self)

    def is_generic_over(self, kernel: Function) -> bool:
        """The kernel's class, or the kernel itself if it is a free function, is among those arguments."""
        return kernel.record in self.generic_over if kernel.owner else self.reader.has_as_argument(self, kernel)

    @cached_property
    def varying_names(self) -> set[str]:
        """Its parameters, template parameters and variables, and the members of its class template."""
        return self.reader.varying_names(self)

    @cached_property
    def qualified_name(self) -> str:
        """Of a builtin, such as `sycl::queue::submit`. Inner namespaces are left out, and so is a conversion's type."""
        name = "operator T" if self.name.startswith("operator ") else self.name
        return "::".join(filter(None, (self.namespace, self.owner, name)))

    @property
    def is_sycl(self) -> bool:
        return self.namespace == "sycl"

    @property
    def is_call_operator(self) -> bool:
        return self.name == "operator()"

    @property
    def is_lambda(self) -> bool:
        return self.owner.startswith("(lambda")


def methods_called_later(record: RecordType) -> list[Function]:
    """What may run once an object of a user's class exists, with no call that names it."""
    if record.home is Home.BUILTIN:
        return []
    return [*record.virtual_methods, *filter(None, [record.destructor])]
