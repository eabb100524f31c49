"""Opaque calls: those of the user's functions whose bodies are in another file or a library."""

from sycl_lint.analysis import guesses
from sycl_lint.analysis.doubts import MAY_NOT_RETURN, NO_DOUBTS, doubted, properties_of, tested_at
from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.evaluation import assume
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.other_files import operands_of
from sycl_lint.analysis.host.routes import either
from sycl_lint.analysis.host.values import UNKNOWN, Pointer, Record, Value, mixture, parts
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import BOOL, VOID, Home, PointerType, RecordType, ReferenceType, without_reference
from sycl_lint.ir.variables import Origin, Variable
from sycl_lint.semantics.runtime import can_hold_answer, holds_device


def call_opaque(state: State, function: Function, this: Value, arguments: list[Value], origin: Origin) -> Value:
    frame, parameters = state.frame, function.parameters
    operands = operands_of(state, function, arguments)
    given = _given(state, function, operands)
    if function.is_declared_noreturn:
        frame.thrown, state.condition = either(frame.thrown, state.condition), False
        return UNKNOWN

    if (member := guesses.wrapped_member(function)) and operands and isinstance(function.result, RecordType):
        return Value(Record(function.result, {member: operands[0]}))

    named = guesses.guess_from_name(function.name)
    guess = named or guesses.guess_from_signature(function)
    if named and guesses.takes_device(function) and guesses.is_named_like_a_check(function.name):
        assume(state, tested_at(frozenset((named,)), origin), origin)
    if function.result is VOID:
        asserted = (_asserted(function, *each) for each in zip(parameters, arguments, operands, strict=False))
        assume(state, tested_at(NO_DOUBTS.union(*(doubted(bits, MAY_NOT_RETURN) for bits in asserted)), origin), origin)
    result = given.marked(doubts=frozenset((guess,))) if guess else given
    if function.is_const:
        result = mixture((result, memory.load(state, this))) if _is_expression(function) else result
    lend(state, function, this, arguments, result)
    (memory.invalidate_escaped if function.is_defaulted else memory.run_opaque_code)(state)
    return result if can_hold_answer(function.result) or _is_expression(function) else UNKNOWN


def _given(state: State, function: Function, operands: list[Value]) -> Value:
    """How a device was chosen bears only on the handles that are made from it."""
    if holds_device(function.result):
        return memory.reachable(state, operands)
    handles = {position for position, each in enumerate(function.parameters) if holds_device(each.type)}
    return memory.reachable(state, [each for position, each in enumerate(operands) if position not in handles])


def _is_expression(function: Function) -> bool:
    """A test framework takes a condition apart with operators, and the object that they give stands for it."""
    return function.name.startswith("operator") and isinstance(function.result, RecordType)


def _asserted(function: Function, parameter: Variable, argument: Value, operand: Value) -> int:
    """The device properties in a condition that the function is handed, and that may be false."""
    declared = without_reference(parameter.type)
    is_temporary = type(argument.data) is not Pointer or not argument.data.cell.name
    name = f"{function.owner} {function.name}"
    if declared is BOOL:
        is_condition = guesses.is_named_like_a_check(name) or guesses.speak_of_giving_up([name])
    else:
        is_users = isinstance(declared, RecordType) and declared.home is not Home.BUILTIN
        is_condition = is_temporary and is_users and not guesses.is_named_like_logging(name)
    whole = mixture(part for part in parts(operand) if not part.truth) if is_condition else UNKNOWN
    return whole.about | properties_of(whole.doubts)


def lend(state: State, function: Function, this: Value, arguments: list[Value], cause: Value) -> None:
    """The function may write to all that it can get at, now or later, but not through a pointer to `const`."""
    parameters = function.parameters
    is_read_only = [function.is_const] + [
        isinstance(each.type, PointerType | ReferenceType) and each.type.is_to_const for each in parameters
    ]
    for position, value in enumerate((this, *arguments)):
        if type(value.data) is not Pointer:
            memory.escape(state, value)
        elif position < len(is_read_only) and is_read_only[position]:
            memory.escape(state, memory.load(state, memory.whole_array(value)))
        else:
            declared = parameters[position - 1].type if 0 < position <= len(parameters) else None
            target = declared.target if isinstance(declared, PointerType | ReferenceType) else None
            takes_answer = target is not None and can_hold_answer(target) and not holds_device(target)
            memory.forget(state, memory.whole_array(value), cause if takes_answer else UNKNOWN)
            memory.escape(state, value)
