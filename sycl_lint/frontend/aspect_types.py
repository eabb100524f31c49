"""Which optional features of a device lie in a type, and in the types that a function is given."""

from collections.abc import Iterator
from functools import cached_property

from sycl_lint.frontend import kinds, libclang
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.inventory import is_instantiation
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo
from sycl_lint.ir.aspects import PRINTED_TYPES, Instance
from sycl_lint.ir.types import Home

_HOLDERS = frozenset({"vec", "marray", "complex", "array", "pair", "tuple"})
_ATOMICS = frozenset({"atomic_ref", "atomic"})


class AspectTypes:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations = declarations
        self._types = declarations.types
        self._held: dict[TypeInfo, frozenset[str]] = {}
        self._reached: dict[TypeInfo, frozenset[str]] = {}

    def held_by(self, used: TypeInfo) -> frozenset[str]:
        """What a value of this type needs."""
        if used not in self._held:
            self._held[used] = frozenset()  # for a class that holds itself
            self._held[used] = self._find_held(used)
        return self._held[used]

    def _find_held(self, used: TypeInfo) -> frozenset[str]:
        if used.kind == kinds.DOUBLE_TYPE:
            return frozenset({"fp64"})
        if used.kind == kinds.ARRAY_TYPE:
            return self.held_by(used.element)
        if used.kind != kinds.RECORD_TYPE or used.is_closure:
            return frozenset()
        if used.sycl_name == "half":
            return frozenset({"fp16"})
        if used.sycl_name in _ATOMICS:
            return frozenset({"atomic64"} if used.arguments and used.arguments[0].bytes == 8 else ())
        if used.home is Home.BUILTIN:
            parts = used.arguments if used.name in _HOLDERS else []
        else:
            parts = [*map(self._types.of, used.fields), *used.bases]
        return frozenset[str]().union(*map(self.held_by, parts))

    def reached_from(self, used: TypeInfo) -> frozenset[str]:
        """What code that is given this type may come to need: also behind pointers, accessors and type tags."""
        if used not in self._reached:
            self._reached[used] = frozenset()
            self._reached[used] = self._find_reached(used)
        return self._reached[used]

    def _find_reached(self, used: TypeInfo) -> frozenset[str]:
        if used.kind in kinds.INDIRECT_TYPES:
            return self.reached_from(used.pointee)
        if used.kind in (kinds.ARRAY_TYPE, kinds.UNBOUNDED_ARRAY_TYPE):
            return self.reached_from(used.element)
        if used.kind != kinds.RECORD_TYPE:
            return self.held_by(used) | ({"atomic64"} if used.bytes == 8 else set())
        members = [] if used.home is Home.BUILTIN else [*map(self._types.of, used.fields), *used.bases]
        around = self._chosen(used.declaration) if used.is_closure and used.declaration else frozenset()
        return self.held_by(used).union(around, *map(self.reached_from, (*used.arguments, *members)))

    def instance(self, function: Cursor) -> Instance:
        passed = [*self._parameters(function), self._types.info(libclang.result_type(function))]
        if (owner := libclang.semantic_parent(function)).kind in kinds.RECORDS:
            passed.append(self._types.of(owner))
        return Instance(
            self._declarations.translation.place_of(function) or function.declaration,
            self._chosen(function),
            frozenset[str]().union(*map(self.reached_from, passed)),
        )

    def _parameters(self, function: Cursor) -> list[TypeInfo]:
        return [self._types.of(libclang.argument(function, at)) for at in range(libclang.argument_count(function))]

    def _chosen(self, declaration: Cursor) -> frozenset[str]:
        found: set[str] = set()
        for scope in filter(is_instantiation, scopes(declaration)):
            if scope.kind in kinds.RECORDS:
                arguments = self._types.of(scope).arguments
            else:
                count = libclang.template_argument_count(scope)
                arguments = [self._types.info(libclang.template_argument_type(scope, at)) for at in range(count)]
                if libclang.template_of(scope).kind == kinds.FUNCTION_TEMPLATE:
                    # libclang gives a pack, and the arguments of a method, only as text.
                    printed = self._declarations.function(scope).printed_arguments
                    found.update(aspect for aspect, name in PRINTED_TYPES.items() if name.search(printed))
            found.update(*map(self.reached_from, arguments))
        return frozenset(found)

    def is_also_double(self, function: Cursor) -> bool:
        """Its text is in a template that this unit instantiates with double."""
        places = (libclang.location_of(scope).raw for scope in scopes(function) if scope.kind in kinds.FUNCTIONS)
        versions = (function, *(each for place in places for each in self._instantiations.get(place, ())))
        return any("fp64" in self._chosen(version) for version in versions)

    def may_have_other_types(self, function: Cursor) -> bool:
        """Its text may be compiled with types that are out of sight: by another unit, a generic lambda or a macro."""
        translation = self._declarations.translation
        location = libclang.location_of(function)
        place = translation.place(location)
        if not place or place != translation.place(location, libclang.expansion_location):
            return True
        templates = [each for each in scopes(function) if each.kind in kinds.FUNCTIONS and is_instantiation(each)]
        if place.text is not translation.main:
            return bool(templates)
        return any(
            self._declarations.function(each).is_lambda and libclang.template_of(each).kind == kinds.FUNCTION_TEMPLATE
            for each in templates
        )

    @cached_property
    def _instantiations(self) -> dict[int, list[Cursor]]:
        found: dict[int, list[Cursor]] = {}
        for cursor in filter(is_instantiation, self._declarations.inventory.functions):
            found.setdefault(libclang.location_of(cursor).raw, []).append(cursor)
        return found


def scopes(scope: Cursor) -> Iterator[Cursor]:
    """A declaration, and the functions and classes around it."""
    while scope.kind in kinds.FUNCTIONS or scope.kind in kinds.RECORDS:
        yield scope
        scope = libclang.semantic_parent(scope)
