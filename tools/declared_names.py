"""The public names that a set of C++ headers declares in the namespace `sycl`, read with libclang."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from clang.cindex import AccessSpecifier, Cursor, TranslationUnit
from clang.cindex import CursorKind as Kind

_CLASSES = (Kind.CLASS_DECL, Kind.STRUCT_DECL, Kind.CLASS_TEMPLATE, Kind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION)
_ALIASES = (Kind.TYPEDEF_DECL, Kind.TYPE_ALIAS_DECL, Kind.TYPE_ALIAS_TEMPLATE_DECL)
_REFERENCES = (Kind.TEMPLATE_REF, Kind.TYPE_REF)
_NOT_MEMBERS = (
    Kind.TEMPLATE_TYPE_PARAMETER,
    Kind.TEMPLATE_NON_TYPE_PARAMETER,
    Kind.TEMPLATE_TEMPLATE_PARAMETER,
    Kind.CONSTRUCTOR,
    Kind.DESTRUCTOR,
    Kind.FRIEND_DECL,
)
_PLAIN_NAME = re.compile(r"[A-Za-z]\w*")
"""Leaves out operators, deduction guides and reserved names."""
_INTERNAL_NAME = re.compile(r"[a-z][A-Z]|^[A-Z][a-z]|(^|_)(impl|internal|proxy)$|^(info_class|ur_code)$")
"""SYCL's own names are in snake case. DPC++ leaves many helpers public, mostly in camel case."""
_PRIVATE_NAMESPACE = re.compile(r"detail|.*_impl|_.*")


@dataclass
class Name:
    kind: str
    """A namespace, a type, a member, an enumerator, or a function or variable."""
    is_alias: bool = False
    inner: dict[str, "Name"] = field(default_factory=dict)


def declared_names(unit: TranslationUnit) -> Name:
    """The namespace `sycl` as a tree, with inherited members and the targets of aliases filled in."""
    root = Name("namespace")
    for cursor in unit.cursor.get_children():
        if cursor.kind == Kind.NAMESPACE and cursor.spelling == "sycl":
            _read_namespace(cursor, root)
    return root


def _read_namespace(namespace: Cursor, scope: Name) -> None:
    for cursor in namespace.get_children():
        if cursor.kind == Kind.NAMESPACE and cursor.spelling in ("_V1", ""):
            _read_namespace(cursor, scope)
        elif cursor.kind == Kind.NAMESPACE:
            if not _PRIVATE_NAMESPACE.fullmatch(cursor.spelling):
                _read_namespace(cursor, _enter(scope, cursor, "namespace"))
        elif _is_named(cursor) and cursor.semantic_parent.get_usr() == namespace.get_usr():  # Not `struct a::b {}`.
            is_type = cursor.kind in (*_CLASSES, *_ALIASES, Kind.ENUM_DECL)
            _read_type(cursor, _enter(scope, cursor, "type" if is_type else "function or variable"), set())


def _read_type(declaration: Cursor, scope: Name, seen: set[int]) -> None:
    if declaration.hash in seen:
        return
    seen.add(declaration.hash)
    if declaration.kind in _ALIASES:
        for target in _targets(declaration):
            _read_type(target, scope, seen)
    elif declaration.kind in (*_CLASSES, Kind.ENUM_DECL):
        for cursor in declaration.get_children():
            if cursor.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
                continue
            if cursor.kind == Kind.CXX_BASE_SPECIFIER:
                for target in _targets(cursor):
                    _read_type(target, scope, seen)
            elif _is_named(cursor) and cursor.kind not in _NOT_MEMBERS and cursor.spelling != declaration.spelling:
                _enter(scope, cursor, "enumerator" if cursor.kind == Kind.ENUM_CONSTANT_DECL else "member")


def _targets(cursor: Cursor) -> Iterator[Cursor]:
    """The class that an alias or a base names. The standard library's are the same on both sides, and left out."""
    for child in cursor.get_children():
        if child.kind == Kind.TYPE_ALIAS_DECL:
            yield child
        elif child.kind in _REFERENCES and (target := child.get_definition()) is not None:
            if "@N@std@" not in target.get_usr():
                yield target
            return


def _is_named(cursor: Cursor) -> bool:
    name = cursor.spelling
    return bool(cursor.kind.is_declaration() and _PLAIN_NAME.fullmatch(name) and not _INTERNAL_NAME.search(name))


def _enter(scope: Name, cursor: Cursor, kind: str) -> Name:
    return scope.inner.setdefault(cursor.spelling, Name(kind, cursor.kind in _ALIASES))
