"""The expressions and statements of a function's body.

Every expression is a value. Where C++ has an lvalue or a reference, the value is an address, and reading it is a
`Load`. Every conversion is written out, so both operands of arithmetic have one type.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from sycl_lint.ir.types import RecordType, Type
from sycl_lint.ir.variables import Origin, Variable

if TYPE_CHECKING:
    from sycl_lint.ir.functions import Function, LaunchSite, Link

# Addresses


@dataclass(slots=True, eq=False)
class Address:
    """Of a local, a parameter or a static. That of a reference holds the address of its target."""

    variable: Variable


@dataclass(slots=True, eq=False)
class Captured:
    """In a lambda: the address of the closure's copy of a variable, or of the object that it captures by reference."""

    variable: Variable


@dataclass(slots=True, eq=False)
class This:
    """In a lambda, that of the method around it."""


@dataclass(slots=True, eq=False)
class Member:
    """A conversion between a class and its base has no node, so `owner` may be the address of either."""

    owner: Expression
    field: Variable
    base_offset: int = 0
    """In bytes, from `owner` to the base or anonymous member that declares the field. A downcast makes it negative."""


@dataclass(slots=True, eq=False)
class Element:
    """Of the array, pair or tuple at an address."""

    whole: Expression
    index: int
    type: Type
    offset: int = 0
    """In bytes."""


@dataclass(slots=True, eq=False)
class Offset:
    """A pointer, moved by some elements."""

    pointer: Expression
    count: Expression
    element: Type
    origin: Origin


@dataclass(slots=True, eq=False)
class Temporary:
    """Puts a value in a variable of its own, and gives its address."""

    variable: Variable
    value: Expression


@dataclass(slots=True, eq=False)
class FunctionAddress:
    function: Function
    origin: Origin


@dataclass(slots=True, eq=False)
class New:
    type: Type
    value: Expression | None
    count: Expression | None
    """For an array."""
    origin: Origin


@dataclass(slots=True, eq=False)
class Delete:
    pointer: Expression
    destructor: Call | None
    """It evaluates the pointer itself."""
    origin: Origin


# Memory


@dataclass(slots=True, eq=False)
class Load:
    address: Expression
    type: Type
    origin: Origin
    moves: bool = False
    """It takes over a container's elements, and does not read them."""
    is_volatile: bool = False


@dataclass(slots=True, eq=False)
class Store:
    """Evaluates the value first, and gives the address."""

    address: Expression
    value: Expression
    type: Type
    origin: Origin
    is_volatile: bool = False


@dataclass(slots=True, eq=False)
class Update:
    """`x += y` and `++x`, which give the address, and `x++`, which gives the old value."""

    operator: str
    address: Expression
    operand: Expression
    type: Type
    computed_as: Type
    """The old value is converted to it, and the result back."""
    origin: Origin
    gives_old_value: bool = False
    is_volatile: bool = False


# Arithmetic


@dataclass(slots=True, eq=False)
class Constant:
    value: int | float | str
    """A string literal is its text, as a pointer or as an array. A null pointer is 0."""
    type: Type
    origin: Origin


@dataclass(slots=True, eq=False)
class Zero:
    """An object whose every part is zero, or empty."""

    type: Type


@dataclass(slots=True, eq=False)
class Convert:
    """Between two types of number or pointer. To a class, it is a conversion in a braced list, which Clang hides."""

    operand: Expression
    source: Type
    type: Type
    origin: Origin


@dataclass(slots=True, eq=False)
class Unary:
    operator: str
    """`-`, `~` or `!`."""
    operand: Expression
    type: Type


@dataclass(slots=True, eq=False)
class Binary:
    """Arithmetic, a comparison, or the difference of two pointers."""

    operator: str
    left: Expression
    right: Expression
    operand_type: Type
    """For a shift, that of the left operand."""
    origin: Origin


@dataclass(slots=True, eq=False)
class Logical:
    operator: str
    left: Expression
    right: Expression
    origin: Origin


@dataclass(slots=True, eq=False)
class Choice:
    condition: Expression
    when_true: Expression
    when_false: Expression
    origin: Origin


@dataclass(slots=True, eq=False)
class Sequenced:
    """A comma, a statement expression, or an expression whose temporaries have destructors."""

    before: list[Statement]
    value: Expression
    after: list[Statement]


# Objects and calls


@dataclass(slots=True, eq=False)
class Aggregate:
    """A braced list. Every field of a user's class is there; the rest of an array is zero."""

    type: Type
    items: list[Expression]
    fields: list[Variable]
    """Those that the items set, inherited ones too. Empty for an array or a builtin class."""
    origin: Origin


@dataclass(slots=True, eq=False)
class Lambda:
    function: Function | None
    """None if it is generic: each call then names its own instantiation."""
    type: RecordType
    captured: list[Variable]
    values: list[Expression]
    """For each captured variable its copy, or its address if it is in `by_reference`."""
    by_reference: frozenset[Variable]
    this: Expression | None
    origin: Origin


@dataclass(slots=True, eq=False)
class Call:
    """An argument for a reference is an address, and so is a result that is one.

    A constructor with no receiver gives a new object. With one, it builds a base or is delegated to.
    """

    callee: Function
    receiver: Expression | None
    """An address."""
    arguments: list[Expression]
    type: Type
    origin: Origin
    argument_origins: list[Origin]
    link: Link | None = None
    is_virtual: bool = False
    base_offset: int = 0
    """In bytes, from `receiver` to the callee's class."""


@dataclass(slots=True, eq=False)
class IndirectCall:
    callee: Expression
    receiver: Expression | None
    arguments: list[Expression]
    type: Type
    origin: Origin


@dataclass(slots=True, eq=False)
class Submission:
    """A call that launches a kernel. Its arguments are values, never addresses."""

    site: LaunchSite
    queue: Expression | None
    """The queue or handler, if it is the receiver."""
    arguments: list[Expression]
    argument_types: list[Type]
    argument_origins: list[Origin]
    queue_type: Type | None = None


@dataclass(slots=True, eq=False)
class Throw:
    operands: list[Expression]


@dataclass(slots=True, eq=False)
class Opaque:
    """What is not modelled. Its operands run, and it may change what they point to."""

    operands: list[Expression]
    type: Type
    origin: Origin = None
    unresolved: str = ""
    """Its source text, if Clang could not tell what it means."""
    assembly: str | None = None
    """For an `asm` statement, its template. Clang writes an operand as `$0`."""
    clobbers_memory: bool = False


# Statements


@dataclass(slots=True, eq=False)
class Declare:
    variable: Variable
    value: Expression | None


@dataclass(slots=True, eq=False)
class Block:
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class Cleanup:
    """The scope of a variable with a destructor, which runs however control leaves the body."""

    body: Statement
    destructor: Call


@dataclass(slots=True, eq=False)
class If:
    condition: Expression
    then: Statement
    otherwise: Statement | None
    origin: Origin
    """Of the condition."""


@dataclass(slots=True, eq=False)
class Loop:
    condition: Expression | None
    step: Expression | None
    body: Statement
    origin: Origin
    """Of the condition, if there is one."""
    tests_first: bool = True


@dataclass(slots=True, eq=False)
class ForEach:
    variable: Variable
    items: Expression
    """An address."""
    items_type: Type
    body: Statement
    origin: Origin


@dataclass(slots=True, eq=False)
class Case:
    labels: list[range]
    is_default: bool
    body: Block


@dataclass(slots=True, eq=False)
class Switch:
    value: Expression
    cases: list[Case]
    origin: Origin


@dataclass(slots=True, eq=False)
class Try:
    body: Statement
    handlers: list[Statement]
    origin: Origin


@dataclass(slots=True, eq=False)
class Return:
    value: Expression | None


@dataclass(slots=True, eq=False)
class Break:
    pass


@dataclass(slots=True, eq=False)
class Continue:
    pass


@dataclass(slots=True, eq=False)
class Goto:
    label: str


@dataclass(slots=True, eq=False)
class Label:
    name: str


Expression: TypeAlias = (
    (Address | Captured | This | Member | Element | Offset | Temporary | FunctionAddress | New | Delete)
    | (Load | Store | Update)
    | (Constant | Zero | Convert | Unary | Binary | Logical | Choice | Sequenced)
    | (Aggregate | Lambda | Call | IndirectCall | Submission | Throw | Opaque)
)
Statement: TypeAlias = (
    Expression | Declare | Block | Cleanup | If | Loop | ForEach | Switch | Try | Return | Break | Continue
) | (Goto | Label)
