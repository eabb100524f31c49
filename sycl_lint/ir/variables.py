"""Variables, parameters and fields."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, TypeAlias

from sycl_lint.ir.types import Type, class_name

if TYPE_CHECKING:
    from sycl_lint.ir.functions import Function

Origin: TypeAlias = Hashable
"""A token that only the front end can turn into a span. Few are ever asked for, and each costs several Clang calls."""


class Storage(Enum):
    AUTOMATIC = auto()
    STATIC = auto()
    """A global, or a `static` local or member."""
    MEMBER = auto()
    DYNAMIC = auto()
    """An object with no declaration, which an analysis gives a name."""


@dataclass(slots=True, eq=False, repr=False)
class Variable:
    name: str
    type: Type
    storage: Storage = Storage.AUTOMATIC
    origin: Origin = None
    is_const: bool = False
    is_volatile: bool = False
    is_overlaid: bool = False
    """A bit-field, or a part of a union."""
    bits: range | None = None
    """Of a bit-field, counted from the start of its class."""
    offset: int = 0
    """Of a field, in bytes."""
    local_memory_bytes: int | None = None
    """For a `work_group_static`."""
    initializer: Function | None = None
    """For a member or global: a function that returns its initial value."""

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @property
    def class_name(self) -> str:
        return class_name(self.type)
