"""A bit-field is some bits of a word, which is as wide as its type and which it shares with its neighbours."""

from typing import NamedTuple

from sycl_lint.analysis.executor import arithmetic, memory, merging
from sycl_lint.analysis.executor.layout import size_of, start_of
from sycl_lint.analysis.executor.machine import Machine, evaluate
from sycl_lint.analysis.executor.numbers import Scalar, mixture
from sycl_lint.analysis.executor.objects import Cell, Datum, Pointer
from sycl_lint.ir import nodes
from sycl_lint.ir.types import DIFFERENCE, SIZE, IntegerType
from sycl_lint.ir.variables import Origin, Variable


def _position(field: Variable) -> tuple[int, int]:
    """Its lowest bit in the word, and a mask that is as wide as it is."""
    bits = field.bits or range(0)
    return bits.start - 8 * start_of(field), SIZE.convert((1 << len(bits)) - 1)


def packed(word: Scalar, field: Variable, value: Scalar) -> Scalar:
    shift, mask = _position(field)
    own = arithmetic.binary("<<", arithmetic.binary("&", value, mask, SIZE), shift, SIZE)
    return arithmetic.binary("|", arithmetic.binary("&", word, SIZE.convert(~(mask << shift)), SIZE), own, SIZE)


class BitField(NamedTuple):
    word: Datum
    """Its address."""
    field: Variable

    def load(self, machine: Machine, origin: Origin) -> Scalar:
        declared, (shift, mask) = self.field.type, _position(self.field)
        word = merging.as_scalar(machine, memory.load(machine, self.word, declared, origin))
        value = arithmetic.binary("&", arithmetic.binary(">>", word, shift, SIZE), mask, SIZE)
        if not (isinstance(declared, IntegerType) and declared.is_signed):
            return value
        sign = (mask + 1) // 2
        return arithmetic.binary("-", arithmetic.binary("^", value, sign, DIFFERENCE), sign, DIFFERENCE)

    def copy(self, machine: Machine, origin: Origin) -> Pointer:
        return Pointer(memory.new_cell(machine, self.load(machine, origin), self.field.type))

    def store(self, machine: Machine, value: Datum, origin: Origin) -> None:
        """In shared memory the word becomes unknown, so that the store does not count as a read."""
        word, declared, number = self.word, self.field.type, merging.as_scalar(machine, value)
        if not (isinstance(word, Pointer) and isinstance(word.region, Cell)):
            memory.store(machine, word, mixture(size_of(declared), [number]), declared, origin)
            return
        is_blank = isinstance(word.offset, int) and word.offset not in word.region.slots
        old = 0 if is_blank else merging.as_scalar(machine, memory.load(machine, word, declared, origin))
        memory.store(machine, word, packed(old, self.field, number), declared, origin)


def bit_field_at(machine: Machine, address: nodes.Expression) -> BitField | None:
    """Evaluates the address if it is that of a bit-field."""
    if type(address) is not nodes.Member or address.field.bits is None:
        return None
    owner = evaluate(address.owner, machine)
    return BitField(memory.moved(machine, owner, address.base_offset + start_of(address.field)), address.field)
