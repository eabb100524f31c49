"""Who asks for the instantiation of a kernel that needs an aspect, and whether anything does."""

import re
from collections.abc import Iterator

from sycl_lint.ir.aspects import PRINTED_TYPES
from sycl_lint.ir.functions import Function
from sycl_lint.ir.variables import Origin
from sycl_lint.program.kernels import Kernel
from sycl_lint.program.scene import Scene
from sycl_lint.source.text import Extent

_EXPLICIT_INSTANTIATION = rb"(?<![.>:\w])template\s+(?!<)[^;{}]*?\b(%s)\s*[<(][^;{}]*;"


def requests(scene: Scene, kernel: Kernel, aspect: str) -> Iterator[Origin]:
    """The places where code that was not given the type hands it to code that leads to the kernel."""
    pending = [kernel.function]
    for function in pending:
        users = dict.fromkeys(scene.index.users(function))
        if not users:
            yield from _explicit_instantiations(scene, function, aspect)
        for user in users:
            if aspect in user.instance.chosen and not _chooses_for_callable(user, function, aspect):
                pending += [] if user in pending else [user]
                continue
            calls = [site.origin for site in user.summary.calls if site.callee is function and site.is_live]
            calls += (site.origin for site in user.summary.launches if site.kernel is function)
            yield from calls or scene.program.mentions_of(function, user)


def _chooses_for_callable(user: Function, function: Function, aspect: str) -> bool:
    """As a dispatcher does, which is given a generic lambda and calls it with each type."""
    name = PRINTED_TYPES[aspect]
    is_given = function.is_call_operator and user.is_generic_over(function)
    return is_given and bool(name.search(function.printed_arguments)) and not name.search(user.printed_arguments)


def _explicit_instantiations(scene: Scene, function: Function, aspect: str) -> Iterator[Extent]:
    """libclang has no cursor for one."""
    names = b"|".join(re.escape(name.encode()) for name in (function.name, function.owner) if name)
    text = scene.program.translation.main
    for found in re.finditer(_EXPLICIT_INSTANTIATION % names, text.code):
        statement = Extent(text, found.start(), found.end() - 1)
        is_spelt = PRINTED_TYPES[aspect].search(found[0].decode(errors="replace"))
        if is_spelt or (aspect == "fp64" and scene.program.double_sources(statement)):
            yield statement


def is_never_launched(scene: Scene, kernel: Kernel, aspect: str) -> bool:
    """Only an explicit instantiation has made it, and no code here or elsewhere can use that to launch it."""
    if scene.program.translation.errors or kernel in scene.device_exports or kernel.required("free_function"):
        return False
    if not kernel.sites:
        # A unit that launches a template has an instantiation of its own, and is judged by that.
        is_used = scene.index.users(kernel.function) or scene.launches_of.get(kernel)
        return not is_used and aspect in kernel.function.instance.chosen
    if not any(function.name == "main" and not function.owner for function in scene.entries):
        return False
    above = [kernel.function]
    for function in above:
        above += (user for user in dict.fromkeys(scene.index.users(function)) if user not in above)
    entries = [function for function in above if function in scene.entries]
    return bool(entries) and all(
        not each.is_virtual and any(_explicit_instantiations(scene, each, aspect)) and _is_private(scene, each)
        for each in entries
    )


def _is_private(scene: Scene, function: Function) -> bool:
    """No header declares it for another unit to call."""
    name = re.compile(rb"\b%s\b" % re.escape((function.owner or function.name).encode()))
    main = scene.program.translation.main
    return not any(name.search(text.code) for text in scene.program.project_texts if text is not main)
