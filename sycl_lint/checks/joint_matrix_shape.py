"""`joint-matrix-shape`."""

from collections.abc import Iterator
from typing import NamedTuple

from sycl_lint.checks._findings import finding
from sycl_lint.ir.functions import CallSite, Function
from sycl_lint.program.anchors import Anchored, InKernel
from sycl_lint.program.kernels import Kernel, is_compiled
from sycl_lint.program.scene import Scene
from sycl_lint.semantics import properties
from sycl_lint.semantics.matrices import is_product, tiles_of
from sycl_lint.targets.matrices import Combination, Tile, all_combinations_of, combinations_on, refused_sub_group_sizes
from sycl_lint.targets.targets import Target
from sycl_lint.wording import join_with_and

_NAMES = {"a": "an A tile", "b": "a B tile", "c": "an accumulator"}


class _Use(NamedTuple):
    function: Function
    site: CallSite
    tiles: list[Tile]


class _Fault(NamedTuple):
    use: _Use
    subject: str
    offer: str
    fails_build: bool


def check(scene: Scene) -> Iterator[Anchored]:
    for kernel in scene.device_code_if_named(b"joint_matrix"):
        uses = [_Use(function, site, tiles) for function, site in kernel.calls if (tiles := tiles_of(site.callee))]
        for target in scene.targets if uses else ():
            compiled = kernel.functions_on(target)
            own = [use for use in uses if use.function in compiled and is_compiled(use.site, target)]
            for use, subject, offer, fails_build in _faults(kernel, own, target):
                outcome = "the kernel fails" if target.vendor == "nvidia" else "the launch throws"
                yield finding(
                    scene,
                    "joint-matrix-shape",
                    use.site.origin,
                    f"{subject} is not available on {{targets}}",
                    [target],
                    detail=", so ".join(filter(None, (offer, "the build fails" if fails_build else outcome))),
                    anchor=InKernel(kernel, use.function),
                    concern=properties.MATRICES,
                    at_build_time=fails_build,
                )


def _faults(kernel: Kernel, uses: list[_Use], target: Target) -> Iterator[_Fault]:
    """AMD's and NVIDIA's headers have a class for each tile that the vendor has, and for no other."""
    offered = combinations_on(target)
    if offered is None or not uses:
        return
    if not offered:
        is_amd = target.vendor == "amd"
        yield _Fault(
            uses[0],
            _named(uses[0].tiles[0]),
            "DPC++ has no matrices for it" if is_amd else "has no matrix unit",
            is_amd,
        )
        return
    vendors, lacking = all_combinations_of(target.vendor), set()
    for use in uses:
        for tile in use.tiles:
            if tile not in lacking and not any(each.takes(tile) for each in offered):
                lacking.add(tile)
                is_unknown = bool(vendors) and not any(each.takes(tile) for each in vendors)
                yield _Fault(use, _named(tile), _offer(offered, tile), is_unknown)
        is_apart = is_product(use.site.callee) and not any(all(map(each.takes, use.tiles)) for each in offered)
        if is_apart and lacking.isdisjoint(use.tiles):
            yield _Fault(use, "the product of these tiles", "", False)
    if not lacking and (refused := kernel.required_widths.intersection(refused_sub_group_sizes(target))):
        yield _Fault(uses[0], f"joint_matrix with sub-group size {min(refused)}", "", False)


def _named(tile: Tile) -> str:
    return f"{_NAMES[tile.use]} of {tile.rows} by {tile.columns} in {tile.element}"


def _offer(offered: list[Combination], tile: Tile) -> str:
    shapes = dict.fromkeys(each.extents_of(tile.use) for each in offered if tile.element in each.elements[tile.use])
    return f"has {join_with_and([*shapes])}" if shapes else f"has none in {tile.element}"
