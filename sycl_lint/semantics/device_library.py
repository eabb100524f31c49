"""SYCL and the standard library as kernels use them, besides groups: accessors, pointers, vectors and mathematics."""

import re
from enum import Enum, auto

from sycl_lint.ir import nodes
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import (
    SIZE,
    VOID,
    Home,
    PointerType,
    RecordType,
    TemplateArgument,
    Type,
    class_name,
    float_type,
    integer_type,
)
from sycl_lint.ir.walk import walk
from sycl_lint.semantics.table import MeaningTable

_ACCESSORS = "accessor,local_accessor,accessor_base,subscript"
_POINTERS = "multi_ptr,annotated_ptr"
_SPANS = "sycl,std::span"
_MIGRATION = "dpct,syclcompat"
_LOCAL_TARGET = 2016
_DISCARDING_MODES = (1027, 1028)
"""The model's `target::local`, and its `access_mode::discard_write` and `discard_read_write`."""


class Library(Enum):
    SUBSCRIPT = auto()
    FIRST_ELEMENT = auto()
    """The address of an accessor's first element, as a pointer or a reference."""
    ASSIGN_ONLY_ELEMENT = auto()
    ELEMENT_COUNT = auto()
    EXTENTS = auto()
    MAKE_ACCESSOR = auto()
    STATIC_OBJECT = auto()
    """The object that a `work_group_static` or a `device_global` holds."""
    STATIC_ELEMENT = auto()
    ASSIGN_STATIC_OBJECT = auto()
    READ_IMAGE = auto()
    GROUP_LOCAL_MEMORY = auto()
    SCRATCH_MEMORY = auto()
    SPECIALIZATION_CONSTANT = auto()
    SET_SPECIALIZATION_CONSTANT = auto()
    AS_POINTER = auto()
    """It gives the address that its operand stands for."""

    MAKE_SPAN = auto()
    PART_OF_SPAN = auto()
    MAKE_VIEW = auto()
    """The accessor of a migration library."""
    BEGIN = auto()
    END = auto()
    LAST_ELEMENT = auto()
    SIZE = auto()
    SIZE_IN_BYTES = auto()
    IS_EMPTY = auto()
    ADVANCE = auto()
    DISTANCE = auto()
    RELATE_ITERATORS = auto()

    MAKE_TUPLE = auto()
    ASSIGN_TUPLE = auto()
    GET = auto()
    MAKE_OPTIONAL = auto()
    SET_OPTIONAL = auto()
    HAS_VALUE = auto()
    VALUE_OR = auto()

    ASSEMBLE = auto()
    """A constructor or a conversion that only rearranges its operands."""
    ASSIGN = auto()
    AT = auto()
    NAMED_ELEMENT = auto()
    DATA = auto()
    LENGTH = auto()
    SWIZZLE = auto()
    BIT_CAST = auto()
    VECTOR_LOAD = auto()
    VECTOR_STORE = auto()
    OPERATOR = auto()
    FUNCTION_OBJECT = auto()
    MAKE_LAUNCH_POLICY = auto()
    MAKE_GRID = auto()
    """A `dim3`, whose order is the reverse of a range's."""

    MINIMUM = auto()
    MAXIMUM = auto()
    CLAMP = auto()
    PRODUCT = auto()
    HIGH_PRODUCT = auto()
    MULTIPLY_ADD = auto()
    ON_CONSTANTS = auto()
    """Python can work it out for known operands."""
    LIMIT = auto()
    SWAP = auto()
    ADDRESS_OF = auto()
    """Its first operand lies where its result does."""
    EXCHANGE = auto()
    LOAD_THROUGH = auto()
    WITH_SECOND_RESULT = auto()
    UPDATE_NUMBER = auto()
    INVOKE = auto()
    COPY_BYTES = auto()
    SET_BYTES = auto()
    NO_EFFECT = auto()


class Algorithm(Enum):
    FILL = auto()
    IOTA = auto()
    COPY = auto()
    TRANSFORM = auto()
    FOR_EACH = auto()
    REVERSE = auto()
    ACCUMULATE = auto()
    INNER_PRODUCT = auto()
    EXTREME_ELEMENT = auto()
    COUNT = auto()
    FIND = auto()


DYNAMIC_EXTENT = SIZE.high
_SYMBOLS = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^")
_OTHER_SYMBOLS = ("==", "!=", "<", "<=", ">", ">=", "++", "--", "~", "!")
_OPERATORS = ",".join(f"operator{each}" for each in (*_SYMBOLS, *(f"{each}=" for each in _SYMBOLS), *_OTHER_SYMBOLS))
_STEPS = "operator+,operator-,operator+=,operator-=,operator++,operator--"
_NUMBERS = "half,bfloat16"
_VECTORS = "vec,marray,id,range"
OPERATIONS = {
    **{"plus": "+", "multiplies": "*", "minimum": "min", "maximum": "max", "minus": "-"},
    **{"bit_and": "&", "bit_or": "|", "bit_xor": "^", "logical_and": "&", "logical_or": "|"},
    **{"less": "<", "greater": ">"},
}
"""The function objects, by class."""
ELEMENT_NAMES = {
    **{name: index for names in ("xyzw", "rgba") for index, name in enumerate(names)},
    **{f"s{digit}": int(digit, 16) for digit in "0123456789ABCDEF"},
}
_ON_CONSTANTS = "ceil,ceilf,floor,floorf,sqrt,sqrtf,log2,log2f,pow,powf,abs,fabs,popcount"

library_meaning = MeaningTable[Library | Algorithm](
    {
        Library.SUBSCRIPT: f"sycl::{_ACCESSORS}::operator[] {_SPANS}::operator[] {_MIGRATION}::accessor::operator[]",
        Library.FIRST_ELEMENT: f"""sycl::{_ACCESSORS}::get_pointer,get_multi_ptr,begin,cbegin,operator_T
            sycl::work_group_memory::get_multi_ptr,operator_T,operator& {_MIGRATION}::accessor::get_ptr""",
        Library.ASSIGN_ONLY_ELEMENT: f"sycl::{_ACCESSORS},work_group_memory::operator=",
        Library.ELEMENT_COUNT: f"sycl::{_ACCESSORS}::size,get_count",
        Library.EXTENTS: f"sycl::{_ACCESSORS}::get_range",
        Library.MAKE_ACCESSOR: """sycl::accessor::accessor sycl::local_accessor::local_accessor
            sycl::work_group_memory::work_group_memory sycl::buffer::get_access""",
        Library.STATIC_OBJECT: """sycl::work_group_static::operator_T,operator&
            sycl::device_global::get,get_multi_ptr,operator_T,operator->""",
        Library.STATIC_ELEMENT: "sycl::device_global::operator[]",
        Library.READ_IMAGE: "sycl::*::read",
        Library.ASSIGN_STATIC_OBJECT: "sycl::work_group_static,device_global::operator=",
        Library.GROUP_LOCAL_MEMORY: "sycl::group_local_memory,group_local_memory_for_overwrite syclcompat::local_mem",
        Library.SCRATCH_MEMORY: "sycl::get_work_group_scratch_memory",
        Library.SPECIALIZATION_CONSTANT: "sycl::kernel_handler::get_specialization_constant",
        Library.SET_SPECIALIZATION_CONSTANT: "sycl::handler,kernel_bundle::set_specialization_constant",
        Library.AS_POINTER: f"""sycl::{_POINTERS}::operator_T,operator*,operator->,get,get_raw,get_decorated
            sycl::multi_ptr::multi_ptr sycl::annotated_ptr::annotated_ptr
            sycl::address_space_cast,make_ptr,static_address_cast,dynamic_address_cast __builtin_assume_aligned
            sycl::static_addrspace_cast,dynamic_addrspace_cast
            std::__wrap_iter::__wrap_iter,operator*,operator->,base""",
        Library.MAKE_SPAN: f"{_SPANS}::span",
        Library.PART_OF_SPAN: f"{_SPANS}::first,last,subspan",
        Library.MAKE_VIEW: f"{_MIGRATION}::accessor::accessor",
        Library.BEGIN: f"{_SPANS}::data,begin,front std::begin,cbegin,data std::array::cbegin",
        Library.END: f"""sycl::{_ACCESSORS},marray::end,cend {_SPANS}::end std::array::end,cend std::end,cend""",
        Library.LAST_ELEMENT: f"{_SPANS}::back std::array::back",
        Library.SIZE: f"{_SPANS}::size std::size,ssize",
        Library.SIZE_IN_BYTES: f"{_SPANS}::size_bytes sycl::{_ACCESSORS}::byte_size",
        Library.IS_EMPTY: f"{_SPANS}::empty sycl::{_ACCESSORS}::empty std::array::empty",
        Library.ADVANCE: "std::next,prev std::__wrap_iter::operator[]",
        Library.DISTANCE: "std::distance std::operator-",
        Library.RELATE_ITERATORS: "std::operator==,operator!=,operator<,operator<=,operator>,operator>=",
        Library.MAKE_TUPLE: "std::pair::pair std::tuple::tuple std::make_pair,make_tuple,tie,forward_as_tuple",
        Library.ASSIGN_TUPLE: "std::pair,tuple::operator=",
        Library.GET: "std::get",
        Library.MAKE_OPTIONAL: "std::optional::optional std::make_optional",
        Library.SET_OPTIONAL: "std::optional::operator=,emplace std::optional,__optional_destruct_base::reset",
        Library.HAS_VALUE: "std::optional,__optional_storage_base::has_value,operator_T",
        Library.VALUE_OR: "std::optional::value_or",
        Library.ASSEMBLE: f"""sycl::vec::vec,convert sycl::marray::marray sycl::id::id sycl::range::range
            sycl::half::half sycl::bfloat16::bfloat16 sycl::{_NUMBERS},{_VECTORS},item::operator_T
            sycl::nd_range::nd_range sycl::sub_group_mask::sub_group_mask""",
        Library.ASSIGN: f"sycl::vec,marray,{_NUMBERS}::operator=",
        Library.AT: f"sycl::{_VECTORS},item::operator[],get sycl::item::get_id std::array::operator[],at",
        Library.NAMED_ELEMENT: f"sycl::vec_elements::{','.join(ELEMENT_NAMES)}",
        Library.DATA: "std::array::data,begin,front sycl::marray::begin",
        Library.LENGTH: "std::array::size sycl::range,vec,marray::size",
        Library.SWIZZLE: "sycl::vec::swizzle,lo,hi,odd,even sycl::vec_elements::*",
        Library.BIT_CAST: "sycl,std::bit_cast",
        Library.MAKE_LAUNCH_POLICY: """syclcompat::launch_policy::launch_policy
            syclcompat::local_mem_size::local_mem_size""",
        Library.VECTOR_LOAD: "sycl::vec::load",
        Library.VECTOR_STORE: "sycl::vec::store",
        Library.OPERATOR: f"""sycl::{_OPERATORS} sycl::{_NUMBERS},{_VECTORS},sub_group_mask::{_OPERATORS}
            sycl::{_POINTERS}::{_STEPS} std::__wrap_iter::{_STEPS}""",
        Library.FUNCTION_OBJECT: f"sycl,std::{','.join(OPERATIONS)}::operator()",
        Library.MAKE_GRID: "migration_model::dim3::dim3,operator_T migration_model::operator*",
        Library.MINIMUM: "sycl,std,migration_model::min,fmin fminf,fmin",
        Library.MAXIMUM: "sycl,std,migration_model::max,fmax fmaxf,fmax",
        Library.CLAMP: "sycl,std,migration_model::clamp",
        Library.PRODUCT: "sycl::mul24",
        Library.HIGH_PRODUCT: "sycl::mul_hi",
        Library.MULTIPLY_ADD: "sycl::mad24,mad,fma std::fma fmaf,fma",
        Library.ON_CONSTANTS: f"sycl,std::{_ON_CONSTANTS} {_ON_CONSTANTS} sycl::clz,ctz",
        Library.LIMIT: "std::numeric_limits::max,lowest,infinity __builtin_inff,__builtin_inf,__builtin_huge_valf",
        Library.SWAP: "std::swap",
        Library.ADDRESS_OF: "std::addressof std::optional::value,operator*,operator-> sycl::reducer::operator[]",
        Library.EXCHANGE: "std::exchange",
        Library.LOAD_THROUGH: "sycl::ldg __ldg,__builtin_nontemporal_load",
        Library.WITH_SECOND_RESULT: """sycl,std::fract,frexp,lgamma_r,modf,sincos,remquo
            frexp,frexpf,modf,modff,sincos,sincosf,remquo,remquof""",
        Library.UPDATE_NUMBER: "sycl,std::complex::operator=,operator+=,operator-=,operator*=,operator/=",
        Library.INVOKE: "std::invoke",
        Library.COPY_BYTES: "memcpy,memmove,__builtin_memcpy,__builtin_memmove std::memcpy std::memmove",
        Library.SET_BYTES: "memset,__builtin_memset std::memset",
        Library.NO_EFFECT: """printf,__builtin_assume,__builtin_prefetch sycl::printf,prefetch,joint_prefetch
            sycl::multi_ptr::prefetch""",
        Algorithm.FILL: "std::fill,fill_n std::array::fill",
        Algorithm.IOTA: "std::iota",
        Algorithm.COPY: "std::copy,copy_n",
        Algorithm.TRANSFORM: "std::transform",
        Algorithm.FOR_EACH: "std::for_each,for_each_n",
        Algorithm.REVERSE: "std::reverse",
        Algorithm.ACCUMULATE: "std::accumulate,reduce",
        Algorithm.INNER_PRODUCT: "std::inner_product",
        Algorithm.EXTREME_ELEMENT: "std::min_element,max_element",
        Algorithm.COUNT: "std::count,count_if",
        Algorithm.FIND: "std::find,find_if,find_if_not,any_of,all_of,none_of",
    }
)


def _first_type(record: RecordType) -> Type:
    return record.arguments[0] if record.arguments and isinstance(record.arguments[0], Type) else VOID


def components_of(record: RecordType) -> tuple[Type, int] | None:
    """The element type and the length of a builtin class that is an array. An `nd_range` is its two ranges."""
    if record.home is not Home.BUILTIN:
        return None
    counts = [each for each in record.arguments if isinstance(each, int)] if record.name in _ARRAYS else []
    if not counts:
        return None
    if record.name in ("vec", "marray", "array"):
        return _first_type(record), counts[0]
    return SIZE, counts[0] * (2 if record.name == "nd_range" else 1)


_ARRAYS = ("vec", "marray", "array", "id", "range", "item", "nd_range")


def swizzled(callee: Function) -> list[int] | None:
    """The elements that a swizzle names."""
    if callee.owner == "vec_elements":
        return [ELEMENT_NAMES[each] for each in callee.name] if set(callee.name) <= set(ELEMENT_NAMES) else None
    if callee.name == "swizzle":
        return [int(each) for each in re.findall(r"\d+", callee.printed_arguments)]
    components = components_of(callee.record) if callee.record else None
    padded = components[1] + components[1] % 2 if components else 0
    halves = {
        "lo": slice(padded // 2),
        "hi": slice(padded // 2, None),
        "even": slice(0, None, 2),
        "odd": slice(1, None, 2),
    }
    return [*range(padded)][halves[callee.name]]


def scalar_behind(record: RecordType) -> Type | None:
    if record.sycl_name in _NUMBERS.split(","):
        return float_type(2)
    if record.sycl_name in _POINTERS.split(","):
        return PointerType(_first_type(record))
    if record.namespace == "std" and record.name == "__wrap_iter":  # that of a `std::span`
        return _first_type(record)
    return integer_type(64, False) if record.sycl_name == "sub_group_mask" else None


def accessed_by(declared: Type) -> tuple[Type, int] | None:
    """The element type and the dimensions of an accessor."""
    if not isinstance(declared, RecordType) or declared.sycl_name not in (
        "accessor",
        "local_accessor",
        "work_group_memory",
    ):
        return None
    dimensions = declared.arguments[1] if len(declared.arguments) > 1 else 0
    return _first_type(declared), dimensions if isinstance(dimensions, int) else 0


def spanned_by(declared: Type) -> Type | None:
    is_span = isinstance(declared, RecordType) and declared.home is Home.BUILTIN and declared.name == "span"
    return _first_type(declared) if is_span and isinstance(declared, RecordType) else None


def viewed_by(declared: Type) -> Type | None:
    """The element type of a span, of an accessor, or of the base class that has an accessor's methods."""
    is_accessor = isinstance(declared, RecordType) and declared.sycl_name in _ACCESSORS.split(",")
    return _first_type(declared) if is_accessor and isinstance(declared, RecordType) else spanned_by(declared)


def is_local_memory(declared: Type) -> bool:
    if not isinstance(declared, RecordType):
        return False
    is_old_form = declared.sycl_name == "accessor" and declared.arguments[3:4] == [_LOCAL_TARGET]
    return is_old_form or declared.sycl_name in ("local_accessor", "work_group_memory")


def _access_mode(declared: Type | None) -> TemplateArgument:
    is_accessor = isinstance(declared, RecordType) and declared.sycl_name == "accessor"
    return (
        declared.arguments[2] if is_accessor and isinstance(declared, RecordType) and declared.arguments[2:] else None
    )


def makes_blank_accessor(call: nodes.Call) -> bool:
    """By its access mode, or with the property `no_init`."""
    if library_meaning(call.callee) is not Library.MAKE_ACCESSOR or is_local_memory(call.type):
        return False
    inner = (node for argument in call.arguments for node in walk(argument))
    held = (node.variable.type if isinstance(node, nodes.Address) else getattr(node, "type", VOID) for node in inner)
    return _access_mode(call.type) in _DISCARDING_MODES or any(class_name(each) == "no_init" for each in held)


def allocates_local_memory(callee: Function) -> bool:
    return library_meaning(callee) in (Library.GROUP_LOCAL_MEMORY, Library.SCRATCH_MEMORY) or (
        callee.is_sycl and callee.owner in ("work_group_memory", "work_group_static")
    )


def is_read_only_query(callee: Function) -> bool:
    """It is handed an accessor or a pointer, and goes no further than that."""
    return (uses_accessor(callee) and callee.is_const) or callee.name in ("operator<<", "operator==", "operator!=")


def uses_accessor(callee: Function) -> bool:
    return callee.is_sycl and callee.owner in _ACCESSORS.split(",")


def holds_local_memory(declared: Type | None) -> bool:
    if not isinstance(declared, RecordType) or declared.home is Home.BUILTIN:
        return declared is not None and is_local_memory(declared)
    return any(map(holds_local_memory, (*declared.bases, *(field.type for field in declared.fields))))
