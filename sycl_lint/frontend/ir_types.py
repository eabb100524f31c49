"""Turns Clang's types into the IR's."""

from itertools import chain
from typing import Protocol

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.types import TypeInfo, Types, outermost_namespace
from sycl_lint.ir import types as ir
from sycl_lint.ir.functions import Function
from sycl_lint.ir.imports import SharedSymbols
from sycl_lint.ir.types import Home
from sycl_lint.ir.variables import Variable

_WIDEST_INTEGER_BYTES = 8  # libclang evaluates no more
_MAY_BE_DECAYED = (kinds.UNEXPOSED_EXPR, kinds.BINARY_OPERATOR)
_OTHER_TYPES = {kinds.VOID_TYPE: ir.VOID, kinds.FUNCTION_TYPE: ir.FUNCTION}


class MemberTable(Protocol):
    """Gives the one record of each method and field."""

    symbols: SharedSymbols

    def function(self, declaration: Cursor) -> Function: ...
    def variable(self, declaration: Cursor) -> Variable: ...


class IrTypes:
    def __init__(self, types: Types, members: MemberTable) -> None:
        self._types = types
        self._members = members
        self._declared: dict[int, ir.Type] = {}

    def of(self, cursor: Cursor) -> ir.Type:
        info = self._types.of(cursor)
        lowered = info.lowered or self.lower(info)
        if type(lowered) is ir.ArrayType and self._is_decayed(cursor):
            return ir.PointerType(lowered.element, info.element.is_const or info.is_const)
        return ir.PointerType(lowered) if lowered is ir.FUNCTION and cursor.kind == kinds.PARM_DECL else lowered

    def _is_decayed(self, cursor: Cursor) -> bool:
        """libclang gives the array's type to a parameter that is written as one, and to all that comes of it."""
        kind = cursor.kind
        if kind == kinds.DECL_REF_EXPR:
            named = libclang.referenced(cursor)
            return self._types.of(named).kind not in kinds.INDIRECT_TYPES and self._is_decayed(named)
        if kind == kinds.VAR_DECL:
            initial = libclang.initializer(cursor)
            return initial.kind in _MAY_BE_DECAYED and self._is_decayed(initial)
        if kind == kinds.UNARY_OPERATOR:
            return bool(kinds.UNARY_OPERATORS[libclang.unary_operator(cursor)] != "*")
        if kind in (kinds.UNEXPOSED_EXPR, kinds.PAREN_EXPR, kinds.CONDITIONAL_OPERATOR):
            return any(map(self._is_decayed, trees.direct_children(cursor)[-1:]))
        return kind in (kinds.PARM_DECL, kinds.BINARY_OPERATOR, kinds.COMPOUND_ASSIGNMENT)

    def lower(self, info: TypeInfo) -> ir.Type:
        if info.lowered is None:
            info.lowered = self._new(info)
        return info.lowered

    def _new(self, info: TypeInfo) -> ir.Type:
        kind = info.kind
        if info.declaration:
            key = libclang.canonical(info.declaration).declaration  # the same with and without `const`
            if key not in self._declared:
                self._declared[key] = self._new_declared(info, info.declaration)
            return self._declared[key]
        if kind in kinds.INTEGER_TYPES:
            if not info.bytes or info.bytes > _WIDEST_INTEGER_BYTES:
                return ir.UNKNOWN_TYPE
            return ir.BOOL if kind == kinds.BOOL_TYPE else ir.integer_type(8 * info.bytes, kind in kinds.SIGNED_TYPES)
        if kind in kinds.REAL_TYPES:
            return ir.float_type(info.bytes or 0)
        if kind in kinds.INDIRECT_TYPES:
            make = ir.PointerType if kind == kinds.POINTER_TYPE else ir.ReferenceType
            return make(self.lower(info.pointee), info.pointee.is_const)
        if kind in (kinds.NULLPTR_TYPE, kinds.MEMBER_POINTER_TYPE):
            return ir.PointerType(ir.VOID)
        if kind in (kinds.ARRAY_TYPE, kinds.UNBOUNDED_ARRAY_TYPE, kinds.VARIABLE_ARRAY_TYPE):
            length = libclang.array_size(info.type)
            return ir.ArrayType(self.lower(info.element), length if length >= 0 else None)
        return _OTHER_TYPES.get(kind, ir.UNKNOWN_TYPE)

    def _new_declared(self, info: TypeInfo, declaration: Cursor) -> ir.Type:
        if info.kind == kinds.RECORD_TYPE:
            namespace = outermost_namespace(declaration) if info.home is Home.BUILTIN else ""
            reader = _ClangRecordReader(self, self._members, info)
            return self._members.symbols.own(ir.RecordType(reader, info.name, info.home, namespace))
        underlying = self.lower(self._types.info(libclang.enumeration_type(declaration)))
        if not info.sycl_name or not isinstance(underlying, ir.IntegerType):
            return underlying
        return ir.IntegerType(underlying.bits, underlying.is_signed, info.sycl_name, info.enumerators)

    def template_arguments(self, declaration: Cursor) -> list[ir.TemplateArgument]:
        found: list[ir.TemplateArgument] = []
        for index in range(libclang.template_argument_count(declaration)):
            kind = libclang.template_argument_kind(declaration, index)
            if kind == kinds.TYPE_ARGUMENT:
                found.append(self.lower(self._types.info(libclang.template_argument_type(declaration, index))))
            else:
                is_number = kind == kinds.INTEGRAL_ARGUMENT
                found.append(libclang.template_argument_value(declaration, index) if is_number else None)
        return found


def declaration_of(record: ir.RecordType) -> Cursor | None:
    """None for a class that only imported code names."""
    return record.reader.info.declaration if isinstance(record.reader, _ClangRecordReader) else None


class _ClangRecordReader:
    def __init__(self, ir_types: IrTypes, members: MemberTable, info: TypeInfo) -> None:
        self._ir_types = ir_types
        self._members = members
        self.info = info

    @property
    def bytes(self) -> int | None:
        return self.info.bytes

    def alignment(self) -> int | None:
        return max(1, libclang.align_of(self.info.type)) if self.info.bytes else None

    def spelling(self) -> str:
        return self.info.spelling

    def fields(self) -> list[Variable]:
        return [] if self.info.is_closure else list(map(self._members.variable, self.info.fields))

    def bases(self) -> list[ir.RecordType]:
        lowered = map(self._ir_types.lower, self.info.bases)
        return [base for base in lowered if isinstance(base, ir.RecordType)]

    def base_offsets(self) -> list[int]:
        info, ir_types = self.info, self._ir_types
        return [
            max(0, libclang.base_offset_in_bits(info.declaration, base)) // 8 if info.bytes else 0
            for base in trees.members(libclang.visit_bases, info.type)
            if isinstance(ir_types.of(base), ir.RecordType)
        ]

    def arguments(self) -> list[ir.TemplateArgument]:
        declaration = self.info.declaration
        return self._ir_types.template_arguments(declaration) if declaration else []

    def methods(self) -> list[Function]:
        return list(map(self._members.function, trees.members(libclang.visit_methods, self.info.type)))

    def virtual_methods(self) -> list[Function]:
        methods = (each for each in trees.members(libclang.visit_methods, self.info.type) if libclang.is_virtual(each))
        return [self._members.function(each) for each in methods if each.kind != kinds.DESTRUCTOR]

    def destructor(self) -> Function | None:
        if self.info.home is Home.BUILTIN or self.info.is_closure or libclang.is_plain_data(self.info.type):
            return None
        methods = trees.members(libclang.visit_methods, self.info.type)
        own = next((method for method in methods if method.kind == kinds.DESTRUCTOR), None)
        if own is None:
            return None
        parts = chain(self.bases(), map(self._ir_types.of, self.info.fields))
        runs_code = not libclang.is_defaulted(own) or any(map(ir.destructor_of, parts))
        return self._members.function(own) if runs_code else None
