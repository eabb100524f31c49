"""The standard library, as far as programs use it to search and keep a device's answers."""

from enum import Enum, auto

from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import BOOL, ArrayType, RecordType, TemplateArgument, Type
from sycl_lint.semantics.table import MeaningTable

NEVER_RETURN = frozenset(
    {"abort", "exit", "_exit", "_Exit", "quick_exit", "terminate", "rethrow_exception", "throw_with_nested"}
    | {"unreachable", "__assert_fail", "__builtin_trap", "__builtin_unreachable", "__builtin_abort", "longjmp"}
    | {"err", "errx", "MPI_Abort"}
)
THROWS = frozenset({"rethrow_exception", "throw_with_nested", "longjmp"})
"""Those of `NEVER_RETURN` after which a caller may go on."""

_LISTS = "vector,list,deque"
_SETS = "set,unordered_set"
_SEQUENCES = f"{_LISTS},{_SETS},array,initializer_list"
_STRINGS = "basic_string,basic_string_view"
_OWNERS = "unique_ptr,shared_ptr"
_OPTIONALS = "optional,__optional_storage_base"
_OPTIONAL_PARTS = f"{_OPTIONALS},__optional_destruct_base"


class Standard(Enum):
    PASS_ON = auto()
    """It gives its first argument back."""
    ADDRESS_OF = auto()
    NO_EFFECT = auto()
    """It changes nothing that the program can read back, and keeps no pointer."""
    EXTREME = auto()
    CLAMP = auto()
    ROUND = auto()
    SWAP = auto()
    OPERATOR = auto()
    """Of an iterator, a string, a container or a smart pointer."""

    MAKE_TUPLE = auto()
    GET = auto()
    TIE = auto()
    ASSIGN = auto()
    """Converts its operand, and stores that."""
    WRAP = auto()
    """A string, smart pointer, iterator or `std::function` stands for what it is made from."""
    UNWRAP = auto()
    MAKE_OWNED = auto()
    CALL_WRAPPED = auto()
    MAKE_OPTIONAL = auto()
    HAS_VALUE = auto()
    VALUE_OR = auto()

    MAKE_SEQUENCE = auto()
    BEGIN = auto()
    END = auto()
    SIZE = auto()
    EMPTY = auto()
    FRONT = auto()
    BACK = auto()
    AT = auto()
    APPEND = auto()
    ERASE = auto()
    CLEAR = auto()
    LOOK_UP = auto()
    """It reads a container that is not modelled, and may give a way into it."""
    ADVANCE = auto()
    DISTANCE = auto()
    BACK_INSERTER = auto()

    FIND = auto()
    COUNT = auto()
    ANY_OF = auto()
    ALL_OF = auto()
    NONE_OF = auto()
    EXTREME_ELEMENT = auto()
    SORT = auto()
    COPY_IF = auto()
    REMOVE_IF = auto()
    ERASE_IF = auto()
    FOR_EACH = auto()
    CALL_ONCE = auto()
    OTHER_ALGORITHM = auto()

    FIND_TEXT = auto()
    HOLDS_TEXT = auto()
    COMPARE_TEXT = auto()
    TEXT_LAYOUT = auto()
    """Where a string starts and ends, which is asked on the way to folding its letter case."""
    FIND_CHARACTER = auto()
    CHARACTER_AT = auto()
    PART_OF_TEXT = auto()
    READ_NUMBER = auto()
    CLASSIFY_CHARACTER = auto()

    MAKE_DISTRIBUTION = auto()
    DRAW = auto()


_OPERATORS = "operator" + ",operator".join(
    ("==", "!=", "<", ">", "<=", ">=", "+", "-", "+=", "-=", "++", "--", "*", "->", "[]")
)
_ITERATORS = "__wrap_iter,__tree_const_iterator,__hash_const_iterator,__list_iterator,__list_const_iterator"


def _constructors(classes: str) -> str:
    return " ".join(f"std::{name}::{name}" for name in classes.split(","))


_meaning = MeaningTable(
    {
        Standard.PASS_ON: "std::move,forward,as_const __builtin_expect",
        Standard.ADDRESS_OF: "std::addressof",
        Standard.NO_EFFECT: """printf,fprintf,puts,putchar,fflush,perror,free std::operator<<
            std::basic_ostream::operator<<,flush std::vector,basic_string::reserve,shrink_to_fit""",
        Standard.EXTREME: "std::min,max sycl::min,max",
        Standard.CLAMP: "std::clamp sycl::clamp",
        Standard.ROUND: "ceil,ceilf,floor,floorf std::ceil,floor",
        Standard.SWAP: "std::swap",
        Standard.OPERATOR: f"std::{_OPERATORS} std::{_ITERATORS},{_OWNERS}::{_OPERATORS}",
        Standard.MAKE_TUPLE: f"std::make_pair,make_tuple {_constructors('pair,tuple')}",
        Standard.GET: "std::get",
        Standard.TIE: "std::tie",
        Standard.ASSIGN: f"std::tuple,pair,function,optional,{_OWNERS},{_STRINGS}::operator=",
        Standard.WRAP: _constructors(f"{_STRINGS},{_OWNERS},{_ITERATORS},function"),
        Standard.UNWRAP: f"std::{_STRINGS}::c_str,operator_T std::{_OWNERS}::get,operator_T std::function::operator_T",
        Standard.MAKE_OWNED: "std::make_unique,make_shared",
        Standard.CALL_WRAPPED: "std::function::operator()",
        Standard.MAKE_OPTIONAL: f"std::make_optional {_constructors('optional')}",
        Standard.HAS_VALUE: f"std::{_OPTIONALS}::has_value,operator_T",
        Standard.VALUE_OR: "std::optional::value_or",
        Standard.MAKE_SEQUENCE: _constructors(f"{_LISTS},{_SETS}"),
        Standard.BEGIN: f"std::{_SEQUENCES}::begin,cbegin,data std::begin,cbegin,data",
        Standard.END: f"std::{_SEQUENCES}::end,cend std::end,cend",
        Standard.SIZE: f"std::{_SEQUENCES}::size std::size,ssize",
        Standard.EMPTY: f"std::{_SEQUENCES}::empty std::empty",
        Standard.FRONT: f"std::{_SEQUENCES}::front std::optional::value,operator*,operator->",
        Standard.BACK: f"std::{_SEQUENCES}::back",
        Standard.AT: "std::vector,array,deque::at,operator[]",
        Standard.APPEND: f"std::{_LISTS}::push_back,emplace_back std::{_SETS}::insert,emplace",
        Standard.ERASE: f"std::{_LISTS}::erase",
        Standard.CLEAR: f"std::{_LISTS},{_SETS}::clear",
        Standard.LOOK_UP: "std::map,unordered_map::find,at,count,contains,begin,end",
        Standard.ADVANCE: "std::next,prev",
        Standard.DISTANCE: "std::distance",
        Standard.BACK_INSERTER: "std::back_inserter",
        Standard.FIND: f"std::find,find_if,find_if_not std::{_SETS}::find",
        Standard.COUNT: f"std::count,count_if std::{_SETS}::count",
        Standard.ANY_OF: f"std::any_of,contains,binary_search std::{_SETS}::contains",
        Standard.ALL_OF: "std::all_of",
        Standard.NONE_OF: "std::none_of",
        Standard.EXTREME_ELEMENT: "std::min_element,max_element",
        Standard.SORT: "std::sort,stable_sort",
        Standard.COPY_IF: "std::copy_if",
        Standard.REMOVE_IF: "std::remove_if",
        Standard.ERASE_IF: "std::erase_if std::list::remove_if",
        Standard.FOR_EACH: "std::for_each",
        Standard.CALL_ONCE: "std::call_once",
        Standard.OTHER_ALGORITHM: """std::visit,invoke,apply,transform,generate,generate_n,for_each_n,accumulate,reduce
            std::transform_reduce,partition,stable_partition,lower_bound,upper_bound,equal,unique,minmax_element""",
        Standard.FIND_TEXT: f"std::{_STRINGS}::find,rfind",
        Standard.HOLDS_TEXT: f"std::{_STRINGS}::contains,starts_with strstr,strcasestr std::strstr",
        Standard.COMPARE_TEXT: f"std::{_STRINGS}::compare strcmp,strncmp,strcasecmp",
        Standard.TEXT_LAYOUT: f"std::{_STRINGS}::begin,end,size,length,empty,data",
        Standard.FIND_CHARACTER: f"std::{_STRINGS}::find_first_of,find_first_not_of,find_last_of,find_last_not_of",
        Standard.CHARACTER_AT: f"std::{_STRINGS}::at,operator[],front",
        Standard.PART_OF_TEXT: f"std::{_STRINGS}::substr",
        Standard.READ_NUMBER: "atoi,atol,atof,strtol,strtoul,strtod std::stoi,stol,stoul,stoll,stof,stod",
        Standard.CLASSIFY_CHARACTER: "isdigit,isalpha,isspace std::isdigit,isalpha,isspace",
        Standard.MAKE_DISTRIBUTION: _constructors("uniform_int_distribution"),
        Standard.DRAW: "std::uniform_int_distribution::operator()",
    }
)


def standard_meaning(function: Function) -> Standard | None:
    return _meaning.by_name(f"std::{algorithm_name(function)}") if is_algorithm_object(function) else _meaning(function)


def algorithm_name(function: Function) -> str:
    """The algorithms of `std::ranges` are objects, whose classes libc++ names after them."""
    return function.owner.strip("_").removesuffix("_fn") if is_algorithm_object(function) else function.name


def is_algorithm_object(function: Function) -> bool:
    return function.namespace == "std" and function.is_call_operator and function.owner.startswith("__")


def is_standard(declared: Type, classes: str) -> bool:
    return isinstance(declared, RecordType) and declared.namespace == "std" and declared.name in classes.split(",")


def starts_empty(declared: Type) -> bool:
    return is_standard(declared, f"{_LISTS},{_SETS},optional,initializer_list")


def is_set(declared: Type) -> bool:
    return is_standard(declared, _SETS)


def is_wrapper(declared: Type) -> bool:
    """It stands for the text, pointer or callable that it holds."""
    return is_standard(declared, f"{_STRINGS},{_OWNERS},function")


def is_tuple(declared: Type) -> bool:
    return is_standard(declared, "pair,tuple")


def members_of(declared: Type) -> list[tuple[int, Type]] | None:
    """The offset and type of each part of a pair or a tuple. An optional is its value, and whether it has one."""
    if not isinstance(declared, RecordType):
        return None
    if is_standard(declared, "pair"):
        return [(field.offset, field.type) for field in declared.fields]
    if is_standard(declared, "tuple"):  # libc++ gives each part a base class, `__tuple_leaf<index, type>`
        parts = (field.type for field in declared.fields if isinstance(field.type, RecordType))
        leaves = (each for part in parts for each in zip(part.base_offsets, part.bases, strict=True))
        return [(offset, held) for offset, leaf in leaves for held in leaf.arguments[1:2] if isinstance(held, Type)]
    held = declared.arguments[0] if is_standard(declared, _OPTIONAL_PARTS) and declared.arguments else None
    return [(0, held), (held.bytes or 1, BOOL)] if isinstance(held, Type) else None


def as_array(declared: Type) -> ArrayType | None:
    if isinstance(declared, RecordType) and is_standard(declared, "array") and len(declared.arguments) == 2:
        element, length = declared.arguments
        return ArrayType(element, length) if isinstance(element, Type) and isinstance(length, int) else None
    return None


def element_type(container: TemplateArgument) -> TemplateArgument:
    is_container = isinstance(container, RecordType) and is_standard(container, f"{_SEQUENCES},optional,{_OWNERS}")
    return (
        container.arguments[0] if is_container and isinstance(container, RecordType) and container.arguments else None
    )


def calls_at_once(function: Function) -> bool:
    """It is done with its callable when it returns. Any other function may call it later."""
    return standard_meaning(function) not in (None, Standard.WRAP, Standard.ASSIGN, Standard.APPEND)


def needs_host(callee: Function) -> bool:
    """Streams and containers that allocate do not exist on a device."""
    hosts_own = ("basic_ostream", "basic_string", "vector", "map", "unordered_map")
    return callee.namespace == "std" and (callee.owner in hosts_own or callee.name == "operator<<")


def owns_memory(declared: Type) -> bool:
    return is_standard(declared, f"{_LISTS},{_SETS},{_OWNERS},basic_string,function")
