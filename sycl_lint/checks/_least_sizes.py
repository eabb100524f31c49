"""Sizes of a launch that pass a limit whatever run time decides.

Each function gives the least that a size can be, over all the calls that lead to the launch, if that is above the
limit, and if some input gets through the host's own tests. Otherwise it gives 0, or nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod

from sycl_lint.analysis.host.values import LocalMemory
from sycl_lint.analysis.host.values import Value as Known
from sycl_lint.analysis.inputs.blueprint import Blueprint, Memory
from sycl_lint.analysis.inputs.drafting import Draft
from sycl_lint.analysis.inputs.solving import Solver, bearing_on, split
from sycl_lint.analysis.memos import remembered
from sycl_lint.analysis.terms.algebra import Input, Term, Value, inputs_in, operations_in
from sycl_lint.analysis.terms.lower_bounds import factors, least_size
from sycl_lint.ir.types import SIZE
from sycl_lint.program.launches import Launch, LocalBlock
from sycl_lint.program.scene import Scene

_ORDERINGS = ("<", "<=", ">", ">=")


def least_work_group(scene: Scene, launch: Launch, limit: int | None) -> int:
    def bound(blueprint: Blueprint) -> tuple[int, Sequence[Value]]:
        sides = blueprint.local_range or ()
        return prod(max(1, each) for each in _least_extents(sides, launch.local_extents)), sides

    return _least(scene, launch, limit, bound)


def least_global_range(scene: Scene, launch: Launch, known: Sequence[Known], limit: int) -> int:
    def bound(blueprint: Blueprint) -> tuple[int, Sequence[Value]]:
        return prod(_least_extents(blueprint.global_range, known)), blueprint.global_range

    return _least(scene, launch, limit, bound) if known else 0


def least_group_count(scene: Scene, launch: Launch, dimension: int, limit: int | None) -> int:
    def bound(blueprint: Blueprint) -> tuple[int, Sequence[Value]]:
        if not len(blueprint.local_range or ()) == len(blueprint.global_range) == len(launch.global_extents):
            return 0, ()
        whole, edge = blueprint.global_range[dimension], (blueprint.local_range or ())[dimension]
        left, divisor = factors(whole), 1
        for factor in factors(edge):
            if factor in left:
                left.remove(factor)
            else:
                divisor *= factor if type(factor) is int else 0
        return prod(map(least_size, left)) // divisor if divisor > 0 else 0, (whole,)

    return 0 if launch.global_extents[dimension].doubts else _least(scene, launch, limit, bound)


def least_local_blocks(scene: Scene, launch: Launch, limit: int) -> list[LocalBlock]:
    """Blocks that other inputs size may never be in use together, so only those of one set of inputs grow."""
    stated = launch.local_blocks
    varying = [
        each.data
        for each in launch.local_memory
        if type(each.data) is LocalMemory
        and not each.doubts
        and any(type(x.data) is not int for x in each.data.extents)
    ]

    def grown(blueprint: Blueprint) -> tuple[list[LocalBlock], Sequence[Value]]:
        by_inputs: dict[frozenset[Input], tuple[list[LocalBlock], list[Value]]] = {}
        memories = [*dict.fromkeys(_local_memory_in(blueprint.forms))]
        for block in varying:
            own = [each for each in memories if each.origin is block.origin]
            if len(own) == 1 == sum(each.origin is block.origin for each in stated):
                size = (block.element.bytes or 0) * prod(_least_extents(own[0].extents, block.extents))
                blocks, extents = by_inputs.setdefault(frozenset(inputs_in(own[0].extents)), ([*stated], []))
                blocks[:] = (
                    each._replace(bytes=max(size, each.bytes)) if each.origin is block.origin else each
                    for each in blocks
                )
                extents += own[0].extents
        return max(by_inputs.values(), key=lambda each: _total(each[0]), default=(stated, ()))

    def bound(blueprint: Blueprint) -> tuple[int, Sequence[Value]]:
        blocks, extents = grown(blueprint)
        return _total(blocks), extents

    if not varying or not _least(scene, launch, limit, bound):
        return []
    return min((grown(each)[0] for each in _blueprints(scene, launch)), key=_total)


def _total(blocks: Iterable[LocalBlock]) -> int:
    return sum(block.bytes for block in blocks)


def _local_memory_in(part: object) -> Iterator[Memory]:
    if isinstance(part, tuple):
        yield from (memory for each in part for memory in _local_memory_in(each))
    elif type(part) is Memory and part.is_local:
        yield part


def _least_extents(terms: Sequence[Value], known: Sequence[Known]) -> list[int]:
    """One that depends on the device in a way that is not understood has no bound."""
    if len(terms) != len(known):
        return [0]
    return [0 if each.doubts else least_size(term) for term, each in zip(terms, known, strict=True)]


def _least(
    scene: Scene, launch: Launch, limit: int | None, bound: Callable[[Blueprint], tuple[int, Sequence[Value]]]
) -> int:
    """`bound` also gives the sizes that it takes not to be 0."""
    if limit is None or ((first := _first_blueprint(scene, launch)) and bound(first)[0] <= limit):
        return 0
    bounds = [(each, *bound(each)) for each in _blueprints(scene, launch)]
    least = min((size for _, size, _ in bounds), default=0)
    return least if least > limit and all(_gets_through(scene, each, sizes) for each, _, sizes in bounds) else 0


@remembered
def _first_blueprint(scene: Scene, launch: Launch) -> Blueprint | None:
    """Nearly always it fits, and then the other ways to the launch need no walk."""
    kernel, caller, site, terms = launch.kernel, launch.caller, launch.host_site, scene.host_side.terms
    seen = terms.first_launches(caller, site.runs_with or site) if caller and site else []
    if not (kernel and seen):
        return None
    # There may be thousands of launches. Their arguments matter only to tell the rounds of a loop apart.
    has_arguments = bool(launch.local_memory) or len(seen) > 1
    draft = Draft(terms.world, kernel.function, seen[0], launch.arguments, (), has_arguments=has_arguments)
    return draft.blueprint if draft.is_consistent else None


@remembered
def _blueprints(scene: Scene, launch: Launch) -> list[Blueprint]:
    """Empty unless every way to the launch was walked."""
    kernel, caller, site = launch.kernel, launch.caller, launch.host_site
    if not (kernel and caller and site):
        return []
    terms = scene.host_side.terms
    seen = terms.launches(caller, site.runs_with or site)
    if terms.leaves_calls_out(caller) or any(is_cut for _, is_cut in seen):
        return []
    drafts = (Draft(terms.world, kernel.function, each, launch.arguments, ()) for each, _ in seen)
    return [each.blueprint for each in drafts if each.is_consistent]


def _gets_through(scene: Scene, blueprint: Blueprint, sizes: Sequence[Value]) -> bool:
    algebra, own = scene.host_side.terms.world.algebra, inputs_in(sizes)
    tests = bearing_on([*split(algebra, blueprint.conditions)], own)
    if any(_may_hold_a_limit(test, own) for test in tests):
        return False
    tests += split(algebra, (algebra.apply(">=", (each, 1), SIZE) or 0 for each in sizes))
    solver = Solver(tests, [*sizes])
    free = (each for each in inputs_in(tests) if each not in solver.definitions)
    return not solver.failing(solver.repaired(dict.fromkeys(free, 1)))


def _may_hold_a_limit(test: Term, own: Sequence[Input]) -> bool:
    """A size is compared with something else that run time decides, which may be what the device allows."""
    compared = (each.inputs for each in operations_in([test]) if each.operator in _ORDERINGS)
    return any(set(inputs) & set(own) and len(inputs) > 1 for inputs in compared)
