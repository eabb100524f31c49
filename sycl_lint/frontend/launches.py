"""Recognises kernel launches and the links of architecture chains among a function's calls."""

import re

from sycl_lint.frontend import bundles, kinds, libclang, overloads, trees
from sycl_lint.frontend.declarations import Declarations
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.requirements import property_requirements
from sycl_lint.ir.functions import Function, LaunchSite, Link
from sycl_lint.ir.types import without_reference
from sycl_lint.semantics.runtime import LAUNCH_CALL, Runtime, runtime_meaning
from sycl_lint.targets.compiler import architecture_enumerators

_LINK = re.compile(r"(?:else_)?if_architecture_is(?:_(lt|le|gt|ge|between))?|otherwise")
# The callable's type follows them, and may name architectures of its own.
_LEADING_VALUES = re.compile(r"if_architecture_is\w*<+((?:[\w:]*\b(?:architecture|arch_category)::\w+>?, )*)")
_NAMED_OPERAND = re.compile(r"\b(architecture|arch_category)::(\w+)")


def read_launch(
    declarations: Declarations, call: Cursor, callee: Function | None, arguments: list[Cursor]
) -> LaunchSite | None:
    """`callee` is None where Clang could not resolve the call. None if no code of the user's is launched."""
    types = [declarations.types.of(argument) for argument in arguments]
    position = next((index for index in reversed(range(len(types))) if types[index].referee.is_callable), None)
    requirements = [
        requirement
        for argument, argument_type in zip(arguments, types, strict=True)
        for requirement in property_requirements(declarations, argument_type, argument)
    ]
    if position is None:
        from_bundle = [each for each, held in zip(arguments, types, strict=True) if held.referee.sycl_name == "kernel"]
        if callee and from_bundle:
            named = bundles.function_behind(declarations, from_bundle[0])
            return LaunchSite(callee.name, named, call, call, tuple(requirements), None)
        named = _function_as_template_argument(declarations, call) if callee else None
        return LaunchSite(callee.name, named, call, call, tuple(requirements), None) if callee and named else None
    kernel_type = types[position].referee
    called = callee.callbacks if callee else []
    kernel = called[0] if called else declarations.call_operator(kernel_type)
    size = kernel_type.bytes if callee else None
    written = trees.unwrap(arguments[position])
    return LaunchSite(
        callee.name if callee else "",
        kernel,
        call,
        written,
        tuple(requirements),
        size,
        counts_groups=bool(callee and runtime_meaning(callee) is Runtime.LAUNCH_BY_GROUPS),
    )


def read_algorithm(
    declarations: Declarations, call: Cursor, callee: Function, arguments: list[Cursor], is_live: bool
) -> list[LaunchSite]:
    """One site for each callable of an algorithm that has a device policy."""
    sites: list[LaunchSite] = []
    for kernel in callee.callbacks:
        given = (each for each in arguments if without_reference(declarations.ir_types.of(each)) is kernel.record)
        written = trees.unwrap(next(given, call))
        sites.append(
            LaunchSite(callee.name, kernel, call, written, (), None, is_live, runs_with=next(iter(sites), None))
        )
    return sites


def _function_as_template_argument(declarations: Declarations, call: Cursor) -> Function | None:
    """The `f` of `kernel_function<f>` or of `launch<f>`."""
    references = (each for each in trees.descendants(call) if each.kind == kinds.DECL_REF_EXPR)
    arguments = (part for each in references for child in each.children for part in trees.descendants(child))
    for argument in (each for each in arguments if each.kind == kinds.DECL_REF_EXPR):
        named = libclang.referenced(argument)
        if named.kind == kinds.FUNCTION_DECL:
            return declarations.function(named)
        if named.kind == kinds.OVERLOADED_DECL_REF:
            return next(iter(overloads.candidates(declarations, argument, named)), None)
    return None


def read_unresolved_launch(declarations: Declarations, call: Cursor) -> LaunchSite | None:
    """A call that is dependent or has an error, and whose text names a launch."""
    children = trees.operands(call)
    whole = declarations.translation.extent(call)
    first_argument = declarations.translation.extent(children[1]) if len(children) > 1 else None
    if not whole or not first_argument:
        return None
    name = declarations.translation.extent(children[0]) if first_argument.start > whole.start else None
    start = max(whole.start, whole.text.code.rfind(b"}", whole.start, name.end)) if name else whole.start
    if not LAUNCH_CALL.search(whole.text.code, start, first_argument.start):
        return None
    return read_launch(declarations, call, None, children[1:])


def read_link(call: Cursor, callee: Function, previous: Link | None, has_receiver: bool) -> Link | None:
    name = _LINK.fullmatch(callee.name)
    if not name:
        return None
    earlier = None
    if previous:
        previous.is_last = False
        earlier = None if previous.earlier is None else (*previous.earlier, previous)
    elif not has_receiver:
        earlier = ()
    named = trees.unwrap(call.children[0])
    test = "otherwise" if callee.name == "otherwise" else name[1] or "is"
    return Link(test, _operands(trees.cursor_of(callee)), named, earlier)


def _operands(instantiation: Cursor) -> tuple[int | str, ...]:
    """libclang does not open packs of values, but it prints them."""
    values = _LEADING_VALUES.search(libclang.signature(instantiation))
    return tuple(
        architecture_enumerators().get(name, 0) if enumeration == "architecture" else name.removesuffix("_gpu")
        for enumeration, name in _NAMED_OPERAND.findall(values[1] if values else "")
    )


def is_unresolved(declarations: Declarations, cursor: Cursor) -> bool:
    return declarations.types.of(cursor).kind == kinds.DEPENDENT_TYPE
