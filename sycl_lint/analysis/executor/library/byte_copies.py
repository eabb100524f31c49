"""`memcpy`, `memmove` and `memset`."""

from math import gcd

import numpy as np

from sycl_lint.analysis.executor import arithmetic
from sycl_lint.analysis.executor.library.invocation import Invocation, models
from sycl_lint.analysis.executor.library.operations import assign, write
from sycl_lint.analysis.executor.library.stretches import Place, Rounds
from sycl_lint.analysis.executor.numbers import Scalar, as_number
from sycl_lint.analysis.executor.objects import Datum
from sycl_lint.analysis.limits import LONGEST_COPY
from sycl_lint.ir.types import SIZE, ArrayType, IntegerType, integer_type
from sycl_lint.semantics.device_library import Library

_WORD_BYTES = 4


def _words(invocation: Invocation) -> tuple[IntegerType, Scalar]:
    """The largest unit that divides the length, and how many there are."""
    length = invocation.number(2)
    unit = gcd(_WORD_BYTES, int(np.bitwise_or.reduce(as_number(length).bits, axis=None)))
    return integer_type(8 * unit, True), arithmetic.binary("/", length, unit, SIZE)


@models(Library.COPY_BYTES)
def _copy(invocation: Invocation) -> Datum:
    """A short one reads all before it stores, as `memmove` needs."""
    machine, (word, count) = invocation.machine, _words(invocation)
    to, source = (Place(each, word) for each in invocation.given[:2])
    if isinstance(count, int) and 0 < count * word.bytes <= LONGEST_COPY:
        whole = ArrayType(word, count)
        assign(invocation, to._replace(type=whole), source._replace(type=whole))
    else:
        for index in Rounds(invocation, count, to):
            assign(invocation, to.after(machine, index), source.after(machine, index))
    return to.address


@models(Library.SET_BYTES)
def _set(invocation: Invocation) -> Datum:
    machine, (word, count) = invocation.machine, _words(invocation)
    to, byte = Place(invocation.given[0], word), arithmetic.binary("&", invocation.number(1), 0xFF, SIZE)
    value = arithmetic.convert(arithmetic.binary("*", byte, 0x01010101, SIZE), SIZE, word)
    for index in Rounds(invocation, count, to):
        write(invocation, to.after(machine, index), value)
    return to.address
