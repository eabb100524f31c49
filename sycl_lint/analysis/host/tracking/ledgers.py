"""Keeps what the tracker knows of a path in a cell of its state, so that it forks and merges with the path."""

from __future__ import annotations

from typing import TypeVar

from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.frames import State
from sycl_lint.analysis.host.provenance import Provenance
from sycl_lint.analysis.host.values import Value
from sycl_lint.ir.variables import Variable

_Ledger = TypeVar("_Ledger", bound=Provenance)


def read_ledger(state: State, cell: Variable, empty: _Ledger) -> _Ledger:
    found = memory.content(state, cell).provenance if state.condition is not False else None
    return found if isinstance(found, type(empty)) else empty


def write_ledger(state: State, cell: Variable, ledger: Provenance) -> None:
    if state.condition is not False:
        state.frame.touched.add(cell)
        state.cells[cell] = Value(provenance=ledger)
