"""Looks a builtin function up by its qualified name."""

from collections.abc import Mapping
from itertools import product
from typing import Generic, TypeVar

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home

Meaning = TypeVar("Meaning")


def is_compilers_own(function: Function) -> bool:
    """A program may declare such a function itself, but the name is reserved, and it gives no body."""
    return function.name.startswith("__") and not function.owner and not function.summary.has_body


class MeaningTable(Generic[Meaning]):
    """Each meaning lists its names: `sycl::queue,handler::copy,memcpy` stands for four, and `*` for any class or name.

    An exact name wins over one with any class, and that over one with any name.
    """

    def __init__(self, names: Mapping[Meaning, str]) -> None:
        self._listed = {
            "::".join(parts): meaning
            for meaning, patterns in names.items()
            for pattern in patterns.split()
            for parts in product(*(part.split(",") for part in pattern.replace("operator_T", "operator T").split("::")))
        }
        self._found: dict[str, Meaning | None] = {}

    def __call__(self, function: Function) -> Meaning | None:
        if function.home is not Home.BUILTIN and not is_compilers_own(function):
            return None
        name = function.qualified_name
        if name not in self._found:
            scope, _, last = name.rpartition("::")
            forms = (name, f"{function.namespace}::*::{last}", f"{scope}::*") if function.owner else (name,)
            self._found[name] = next((self._listed[form] for form in forms if form in self._listed), None)
        return self._found[name]

    def by_name(self, qualified_name: str) -> Meaning | None:
        return self._listed.get(qualified_name)

    def names(self, *meanings: Meaning) -> frozenset[str]:
        """Unqualified, as they stand in source text."""
        return frozenset(name.rpartition("::")[2] for name, meaning in self._listed.items() if meaning in meanings)
