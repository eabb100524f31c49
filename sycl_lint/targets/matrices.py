"""Which tiles and products of `joint_matrix` a target takes."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sycl_lint.targets.gpu_sets import includes
from sycl_lint.targets.loading import Table, load_table
from sycl_lint.targets.targets import Target

_AXES = {"a": (0, 2), "b": (2, 1), "c": (0, 1)}
"""Those of M, N and K that are a tile's rows and columns."""
_VENDOR_BY_PREFIX = {"sm": "nvidia", "gf": "amd"}


class Tile(NamedTuple):
    use: str
    """`a`, `b`, or `c` for an accumulator."""
    element: str
    rows: int
    columns: int


class Combination(NamedTuple):
    elements: dict[str, list[str]]
    """By use."""
    shape: str

    def takes(self, tile: Tile) -> bool:
        extents = self.shape.split("x")
        sizes = zip((extents[axis] for axis in _AXES[tile.use]), tile[2:], strict=True)
        return tile.element in self.elements[tile.use] and all(
            size <= int(extent[2:]) if extent.startswith("<=") else size == int(extent) for extent, size in sizes
        )

    def extents_of(self, use: str) -> str:
        return " by ".join(self.shape.split("x")[axis].replace("<=", "up to ") for axis in _AXES[use])


@cache
def combinations_on(target: Target) -> list[Combination] | None:
    """Empty for a device with no matrix unit, and None where it is not known."""
    table = load_table("joint_matrix")
    if target.fallback or (target.is_generic and includes("sm_50..", target) is None):
        return None
    found = [each for row in table["combinations"] if _is_for(row, target) for each in _combinations(row)]
    return found if found or _is_for(table["without_unit"], target) else None


def all_combinations_of(vendor: str) -> list[Combination]:
    rows = load_table("joint_matrix")["combinations"]
    return [
        each for row in rows if _VENDOR_BY_PREFIX.get(row.get("gpus", "")[:2]) == vendor for each in _combinations(row)
    ]


def refused_sub_group_sizes(target: Target) -> list[int]:
    return [row["size"] for row in load_table("joint_matrix")["refused_sizes"] if _is_for(row, target)]


def _combinations(row: Table) -> Iterator[Combination]:
    return (Combination({use: row[use] for use in _AXES}, shape) for shape in row["shapes"])


def _is_for(row: Table, target: Target) -> bool:
    if "gpus" in row:
        return _VENDOR_BY_PREFIX[row["gpus"][:2]] == target.vendor and bool(includes(row["gpus"], target))
    is_named = target.checked_as in row.get("names", ()) or target.family in row.get("families", ())
    return is_named or target.vendor in row.get("vendors", ())
