"""C++'s types, as on x86-64 Linux. Each type has one object, so types compare by identity."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from functools import cache, cached_property
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    from sycl_lint.ir.functions import Function
    from sycl_lint.ir.variables import Variable

_POINTER_BYTES = 8


class Home(Enum):
    PROJECT = "project"
    LIBRARY = "library"
    """A system header of the user's. Entered only when it is handed the user's callable."""
    BUILTIN = "builtin"
    """The SYCL model and the standard library, known by name."""


@dataclass(slots=True, eq=False)
class IntegerType:
    """Also `bool`, which has one bit, and enumerations."""

    bits: int
    is_signed: bool
    sycl_name: str = ""
    """For an enumeration of SYCL's, such as `backend`."""
    enumerators: dict[int, str] = field(default_factory=dict, repr=False)
    low: int = field(init=False, repr=False)
    high: int = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.low = -(1 << self.bits - 1) if self.is_signed else 0
        self.high = self.low + (1 << self.bits) - 1

    @property
    def bytes(self) -> int:
        return (self.bits + 7) // 8

    def convert(self, number: int) -> int:
        """As a cast to this type does."""
        if self.low <= number <= self.high:
            return number
        return 1 if self.bits == 1 else (number - self.low) % (1 << self.bits) + self.low

    @property
    def promoted(self) -> IntegerType:
        return INT if self.bits < INT.bits else integer_type(self.bits, self.is_signed)


@dataclass(slots=True, eq=False)
class FloatType:
    bytes: int


@dataclass(slots=True, eq=False)
class PointerType:
    target: Type
    is_to_const: bool = False
    bytes = _POINTER_BYTES


@dataclass(slots=True, eq=False)
class ReferenceType:
    """A variable or result of this type holds the address of its target."""

    target: Type
    is_to_const: bool = False
    bytes = _POINTER_BYTES


@dataclass(slots=True, eq=False)
class ArrayType:
    element: Type
    length: int | None

    @property
    def bytes(self) -> int | None:
        each = self.element.bytes
        return each * self.length if each and self.length else None


@dataclass(slots=True, eq=False)
class OtherType:
    """`void`, a function, or a type that is dependent, has an error or is not modelled."""

    name: str
    bytes = None


class RecordReader(Protocol):
    @property
    def bytes(self) -> int | None: ...
    def alignment(self) -> int | None: ...
    def spelling(self) -> str: ...
    def fields(self) -> list[Variable]: ...
    def bases(self) -> list[RecordType]: ...
    def base_offsets(self) -> list[int]: ...
    def arguments(self) -> list[TemplateArgument]: ...
    def methods(self) -> list[Function]: ...
    def virtual_methods(self) -> list[Function]: ...
    def destructor(self) -> Function | None: ...


@dataclass(eq=False, repr=False)
class RecordType:
    """A class or a closure. Its parts are read on demand."""

    reader: RecordReader
    name: str
    """Without scope or template arguments."""
    home: Home
    namespace: str = ""
    """The outermost one, for a builtin."""

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @property
    def bytes(self) -> int | None:
        return self.reader.bytes

    @property
    def is_closure(self) -> bool:
        return self.name.startswith("(lambda")

    @property
    def sycl_name(self) -> str:
        return self.name if self.namespace == "sycl" else ""

    @cached_property
    def alignment(self) -> int | None:
        """In bytes."""
        return self.reader.alignment()

    @cached_property
    def spelling(self) -> str:
        """With its scope and template arguments."""
        return self.reader.spelling()

    @cached_property
    def fields(self) -> list[Variable]:
        """Its own, without those of its bases."""
        return self.reader.fields()

    @cached_property
    def bases(self) -> list[RecordType]:
        return self.reader.bases()

    @cached_property
    def base_offsets(self) -> list[int]:
        """In bytes, for each of `bases`. All are 0 if an error has left the class without a layout."""
        return self.reader.base_offsets()

    @cached_property
    def arguments(self) -> list[TemplateArgument]:
        return self.reader.arguments()

    @cached_property
    def methods(self) -> list[Function]:
        """Its own, constructors among them, but no templates."""
        return self.reader.methods()

    @cached_property
    def virtual_methods(self) -> list[Function]:
        """Less the destructor."""
        return self.reader.virtual_methods()

    @cached_property
    def destructor(self) -> Function | None:
        """None if destroying it runs no code of the user's. Its body destroys the members and bases too."""
        return self.reader.destructor()

    def derives_from(self, other: RecordType) -> bool:
        return self is other or any(base.derives_from(other) for base in self.bases)

    def offset_of(self, base: RecordType) -> int | None:
        """In bytes, of itself or of a base at any depth. None for any other class."""
        if self is base:
            return 0
        for index, direct in enumerate(self.bases):
            if (inner := direct.offset_of(base)) is not None:
                return self.base_offsets[index] + inner
        return None


Type: TypeAlias = IntegerType | FloatType | PointerType | ReferenceType | ArrayType | RecordType | OtherType
TemplateArgument: TypeAlias = Type | int | None
"""None for a pack, a template or a function. A function shows in the body, as a plain call."""


@cache
def integer_type(bits: int, is_signed: bool) -> IntegerType:
    return IntegerType(bits, is_signed)


@cache
def float_type(size: int) -> FloatType:
    return FloatType(size)


BOOL, INT = integer_type(1, False), integer_type(32, True)
SIZE, DIFFERENCE = integer_type(64, False), integer_type(64, True)
VOID, FUNCTION, UNKNOWN_TYPE = OtherType("void"), OtherType("function"), OtherType("unknown")


def without_reference(declared: Type) -> Type:
    return declared.target if isinstance(declared, ReferenceType) else declared


def class_name(declared: Type) -> str:
    """Of the class that it is, or points or refers to; "" for other types."""
    held = declared.target if isinstance(declared, PointerType | ReferenceType) else declared
    return held.name if isinstance(held, RecordType) else ""


def destructor_of(declared: Type) -> Function | None:
    return declared.destructor if isinstance(declared, RecordType) else None
