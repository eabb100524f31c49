"""Compares what generated kernels store in the executor with what they store on DPC++'s CPU device.

    python tools/compare_executor.py --icpx PATH [--count 200] [--seed 0]

Each kernel starts from a random function with divergent control flow, and passes its results through local memory,
shuffles, votes, reductions and scans. Exit status 1 if a number that the executor knows differs.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from compare_widths import output_of
from executed_kernels import HEADER, Comparison, Kernel, Shape, call_for_work_item, constant_results, executed, sampled
from random_functions import RESULT_COUNT, Generated, generate

_KERNELS_IN_A_FILE = 50
_WIDTHS = (8, 16)
"""At 32, DPC++ 2025.3 can give the two halves of a sub-group different results for one broadcast."""
_GROUP_SIZES = (16, 32, 40, 64)
_TYPES = ("u8", "i16", "i32", "u32", "i64", "u64")
_UNSIGNED_TYPES = ("u32", "u64")
"""For operations that may overflow."""
_OPERATIONS = ("plus", "multiplies", "minimum", "maximum", "bit_and", "bit_or", "bit_xor")
_ADDENDS = ("0", "id", "lane * 37", "id * 0x9E3779B97F4A7C15")
_START = """void {name}(sycl::nd_item<1> it, i64 *out) {{
const auto group = it.get_group();
const auto lanes = it.get_sub_group();
const u32 id = it.get_local_id(0), size = it.get_local_range(0);
const u32 lane = lanes.get_local_linear_id(), width = lanes.get_local_linear_range();
Results r = {call};
"""
_MAIN = """#include <cstdio>
template <auto F, int Width> void print(sycl::queue &q, size_t groups, size_t size) {{
  i64 *out = sycl::malloc_shared<i64>(groups * size * {count}, q);
  q.parallel_for(sycl::nd_range<1>(groups * size, size),
                 [=](sycl::nd_item<1> it) [[sycl::reqd_sub_group_size(Width)]] {{ F(it, out); }}).wait();
  for (size_t at = 0; at < groups * size * {count}; ++at) std::printf("%lld ", out[at]);
  std::printf("\\n");
  sycl::free(out, q);
}}
int main() {{
  sycl::queue q(sycl::cpu_selector_v);
{calls}}}
"""


class _Writer:
    """Statements in which work-items exchange the elements of `r`. None has a race or an undefined value."""

    def __init__(self, random: Random, shape: Shape) -> None:
        self._random, self._pick, self._shape = random, random.choice, shape

    def statements(self, count: int, groups: Sequence[str] = ("group", "lanes"), depth: int = 2) -> str:
        return "".join(self._statement(groups, depth) + "\n" for _ in range(count))

    def _statement(self, groups: Sequence[str], depth: int) -> str:
        group, roll = self._pick(groups), self._random.random()
        if depth and roll < 0.25:
            return self._around(group, depth)
        if group == "group" and roll < 0.6:
            return self._through_local_memory()
        forms = (self._algorithm, self._algorithm, self._vote, *[self._shuffle] * (2 if group == "lanes" else 0))
        return f"{self._element()} = {self._pick(forms)(group)};"

    def _element(self) -> str:
        return f"r.values[{self._random.randrange(RESULT_COUNT)}]"

    def _value(self, types: Sequence[str] = _TYPES) -> str:
        return f"({self._pick(types)})((u64){self._element()} + {self._pick(_ADDENDS)})"

    def _test(self) -> str:
        return self._pick((f"({self._element()} & 1) != 0", f"{self._value()} < 5", "id != 9", "lane == 3"))

    def _around(self, group: str, depth: int) -> str:
        """Control flow on which a whole group agrees."""
        agreed = self._pick((f"{group}.get_group_linear_id()", f"(u32)sycl::group_broadcast({group}, {self._value()})"))
        inner = [self.statements(2, ("lanes", group), depth - 1) for _ in range(2)]
        forms = (
            f"if ({agreed} % 2) {{\n{inner[0]}}} else {{\n{inner[1]}}}",
            f"for (u32 left = {agreed} % 3; left; --left) {{\n{inner[0]}}}",
        )
        return self._pick(forms)

    def _algorithm(self, group: str) -> str:
        name = self._pick(("reduce_over_group", "inclusive_scan_over_group", "exclusive_scan_over_group"))
        operation = self._pick(_OPERATIONS)
        of = self._pick(_UNSIGNED_TYPES if operation in ("plus", "multiplies") else _TYPES[2:])
        given = [self._value([of]), f"sycl::{operation}<{self._pick((of, ''))}>()"]
        if self._random.random() < 0.3:
            given.insert(2 if name.startswith("inclusive") else 1, f"({of})3")
        return f"sycl::{name}({group}, {', '.join(given)})"

    def _vote(self, group: str) -> str:
        forms = [f"sycl::{name}_of_group({group}, {self._test()})" for name in ("any", "all", "none")]
        forms.append(f"sycl::group_broadcast({group}, {self._value()}, {self._random.randrange(8)})")
        if group == "lanes":
            forms.append(f"sycl::ext::oneapi::group_ballot(lanes, {self._test()}).count()")
        return self._pick(forms)

    def _shuffle(self, _: str) -> str:
        value, distance = self._value(), self._random.randrange(1, 8)
        kept = "[&] {{ auto got = {}; return {} ? got : 0; }}()"
        forms = (
            f"sycl::permute_group_by_xor(lanes, {value}, {distance})",
            f"sycl::select_from_group(lanes, {value}, (u32){self._element()} % width)",
            kept.format(f"sycl::shift_group_left(lanes, {value}, {distance})", f"lane + {distance} < width"),
            kept.format(f"sycl::shift_group_right(lanes, {value}, {distance})", f"lane >= {distance}"),
        )
        return self._pick(forms)

    def _through_local_memory(self) -> str:
        of, barrier = self._pick(_TYPES), self._pick(("sycl::group_barrier(group);", "it.barrier();"))
        memory = f"sycl::ext::oneapi::group_local_memory_for_overwrite<{of}[{self._shape.group_size}]>(group)"
        tree = f"if (id % (2 * step) == 0 && id + step < size) tile[id] ^= tile[id + step] >> 1; {barrier}"
        middles = (
            "",
            f"if ({self._test()}) tile[id] = {self._value([of])}; {barrier}",
            f"for (u32 step = 1; step < size; step *= 2) {{ {tree} }}",
        )
        index = self._pick(("0", "(id + 5) % size", f"(u32){self._element()} % size"))
        own = self._pick(("id", "size - 1 - id"))
        return (
            f"{{ auto &tile = *{memory};\ntile[{own}] = {self._value([of])}; {barrier}\n"
            f"{self._pick(middles)}\n{self._element()} = tile[{index}]; {barrier} }}"
        )


def _kernel(function: Generated, samples: Iterable[int], random: Random, *, exchanges: bool = True) -> Kernel:
    shape, name = Shape(2, random.choice(_GROUP_SIZES), random.choice(_WIDTHS)), f"{function.name}_kernel"
    start = _START.format(name=name, call=call_for_work_item(function, samples)[0])
    body = _Writer(random, shape).statements(random.randint(2, 5) if exchanges else 0)
    return Kernel(name, f"{sampled(function)}{start}{body}store(it, out, r);\n}}\n", shape)


def _on_device(icpx: Path, kernels: Sequence[Kernel], folder: Path) -> list[list[int]]:
    calls = "".join(f"print<{name}, {s.width}>(q, {s.groups}, {s.group_size});\n" for name, _, s in kernels)
    source, program = folder / "device.cpp", folder / "device"
    source.write_text(HEADER + "".join(each.code for each in kernels) + _MAIN.format(count=RESULT_COUNT, calls=calls))
    libraries = f"-Wl,-rpath,{icpx.parent.parent / 'lib'}"
    output_of([str(icpx), "-fsycl", "-std=c++20", "-w", str(source), libraries, "-o", str(program)])
    return [[*map(int, line.split())] for line in output_of([str(program)]).splitlines()]


def _starts_as_in_clang(icpx: Path, seed: int, rows: dict[int, list[int]], folder: Path) -> bool:
    """Where C++ leaves the order of operands open, compiled code may take another than constant evaluation."""
    function = generate(seed)
    (stored,) = _on_device(icpx, [_kernel(function, rows, Random(seed), exchanges=False)], folder)
    constants = [number for sample in call_for_work_item(function, rows)[1] for number in rows[sample]]
    return stored[: len(constants)] == constants


def comparisons(icpx: Path, seeds: range, folder: Path) -> Iterator[Comparison]:
    for start in range(0, len(seeds), _KERNELS_IN_A_FILE):
        own = seeds[start : start + _KERNELS_IN_A_FILE]
        constants = zip(own, constant_results([*map(generate, own)], folder), strict=True)
        defined = {seed: rows for seed, rows in constants if rows}
        kernels = [_kernel(generate(seed), rows, Random(seed)) for seed, rows in defined.items()]
        results = zip(defined, kernels, _on_device(icpx, kernels, folder), [*executed(kernels, folder)], strict=True)
        for seed, kernel, expected, found in results:
            comparison = Comparison(kernel, expected, found)
            if not comparison.wrong or _starts_as_in_clang(icpx, seed, defined[seed], folder):
                yield comparison
            else:
                print(f"{kernel.name} is left out: the device differs from Clang's constant evaluation.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--icpx", default="icpx", metavar="PATH")
    parser.add_argument("--count", type=int, default=200, help="kernels (default %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="that of the first kernel")
    options = parser.parse_args()
    if not (icpx := shutil.which(options.icpx)):
        parser.error(f"cannot run {options.icpx}")
    if options.count < 1 or options.seed < 0:
        parser.error("--count must be positive, and --seed must not be negative")
    with tempfile.TemporaryDirectory() as folder:
        found = [*comparisons(Path(icpx).absolute(), range(options.seed, options.seed + options.count), Path(folder))]
    wrong = [each for each in found if each.wrong]
    for each in wrong:
        print(each)
    print(
        f"{len(found)} kernels store {sum(len(each.found) for each in found)} numbers."
        f" The executor knows {sum(each.known for each in found)},"
        f" and {sum(len(each.wrong) for each in wrong)} of those differ, in {len(wrong)} kernels."
    )
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
