"""DPC++ lets the optimiser assume that ids fit in 32 bits, and checks that on the host."""

from typing import NamedTuple

from sycl_lint.program.scene import Scene


class IdLimit(NamedTuple):
    work_items: int
    """The largest global range."""
    name: str
    cure: str
    """The flag that lifts it."""


_BY_TYPE = {
    "int": IdLimit(2**31 - 1, "INT_MAX", "-fno-sycl-id-queries-fit-in-int"),
    "uint": IdLimit(2**32 - 1, "UINT_MAX", "-fsycl-id-queries-range=size_t"),
}


def id_limit(scene: Scene) -> IdLimit | None:
    is_dpcpp = scene.unit.implementation.name == "dpcpp"
    return _BY_TYPE.get(scene.unit.flags.generation.id_type or "int") if is_dpcpp else None
