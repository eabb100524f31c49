"""The `joint_` algorithms: the work-items of a group share out a range, each taking every nth element."""

from sycl_lint.analysis.executor import arithmetic, memory, merging
from sycl_lint.analysis.executor.library.collectives import COMBINERS, combined, group_of, meet
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import operation, read, write
from sycl_lint.analysis.executor.library.stretches import Place, Rounds, Stretch, between, place_of, pointee, temporary
from sycl_lint.analysis.executor.library.vectors import each_part, element_type, zipped
from sycl_lint.analysis.executor.numbers import Number, as_number, gathered, mix
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.ir.types import BOOL, class_name
from sycl_lint.semantics.device_library import OPERATIONS
from sycl_lint.semantics.groups import Group, Scope, group_meaning, scope_of


def _range(invocation: Invocation) -> Stretch | None:
    return None if scope_of(invocation.callee) is Scope.OTHER else between(invocation, 1)


def shares(invocation: Invocation, length: Datum, *outputs: Place) -> Rounds:
    groups, count = group_of(invocation), merging.as_scalar(invocation.machine, length)
    return Rounds(invocation, count, *outputs, first=Number(groups.positions), stride=groups.size)


def _from_leader(invocation: Invocation, value: Datum) -> Datum:
    """A group's leader takes part in every round. The others may have missed the last."""
    groups, machine = group_of(invocation), invocation.machine
    leaders = groups.starts[groups.owners]
    return each_part(
        value, lambda part: gathered(as_number(merging.as_scalar(machine, part)), leaders, machine.here.indices)
    )


@models(Group.JOINT_REDUCE, Group.JOINT_INCLUSIVE_SCAN, Group.JOINT_EXCLUSIVE_SCAN)
def _combine(invocation: Invocation) -> Datum | None:
    machine, meaning, source = invocation.machine, group_meaning(invocation.callee), _range(invocation)
    to = None if meaning is Group.JOINT_REDUCE else pointee(invocation, 3)
    rest = range(4 if to else 3, len(invocation.given))
    names = {at: OPERATIONS.get(class_name(invocation.type(at)), "") for at in rest}
    name = next((each for each in names.values() if each in COMBINERS), None)
    if source is None or name is None or (to is None and meaning is not Group.JOINT_REDUCE):
        return None
    held = to.type if to else invocation.result_type
    initial = [read(invocation, place_of(invocation, at), held) for at, each in names.items() if not each]
    total = temporary(
        machine, initial[0] if initial else memory.filled(held, Number(COMBINERS[name][1], name != "+")), held
    )
    scan = Group.INCLUSIVE_SCAN if meaning is Group.JOINT_INCLUSIVE_SCAN else Group.EXCLUSIVE_SCAN

    def after_total(share: Datum, how: Group) -> Datum:
        together = each_part(share, lambda part: combined(invocation, part, name, how))
        return zipped(machine, name, read(invocation, total), together, element_type(held))

    for index in shares(invocation, source.length, total, *filter(None, [to])):
        share = read(invocation, source.first.after(machine, index), held)
        if to:
            write(invocation, to.after(machine, index), after_total(share, scan))
        write(invocation, total, after_total(share, Group.REDUCE))
    meet(invocation)
    return to.after(machine, source.length).address if to else _from_leader(invocation, read(invocation, total))


@models(Group.JOINT_ANY_OF, Group.JOINT_ALL_OF, Group.JOINT_NONE_OF)
def _vote(invocation: Invocation) -> Datum | None:
    machine, meaning, source = invocation.machine, group_meaning(invocation.callee), _range(invocation)
    test = source and operation(invocation, 3, source.first.type)
    if source is None or test is None:
        return None
    name = "min" if meaning is Group.JOINT_ALL_OF else "max"
    own = temporary(machine, int(name == "min"), BOOL)
    for index in shares(invocation, source.length, own):
        passes = read(invocation, test(source.first.after(machine, index)), BOOL)
        write(invocation, own, zipped(machine, name, read(invocation, own), passes, BOOL))
    meet(invocation)
    votes = combined(invocation, read(invocation, own), name, Group.REDUCE)
    votes = votes if votes.unknown is False else votes.with_bits(mix(votes.bits, 0))
    return arithmetic.unary("!", votes, BOOL) if meaning is Group.JOINT_NONE_OF else votes
