#!/usr/bin/env python3
"""Check the Intel tables against ocloc, Intel's offline compiler. Exit status 1 if they differ.

Each name, IP version and range that ocloc offers must stand for the same GPUs, and each PCI id that it knows for a GPU
of the same kind. On each GPU, it must build exactly the sub-group sizes and argument bytes that the table allows, and
define the extensions of exactly its aspects. It builds any local memory and any work-group, so it cannot check those.
With --platforms, the names in a newer driver's `third_party/aot_config_headers/platforms.h` are checked too.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sycl_lint.targets.loading import load_table
from sycl_lint.targets.ocloc_names import gpus_of_device
from sycl_lint.targets.targets import Target, resolve_target

SIZES = (4, 8, 16, 32, 64)
EXTENSIONS = {"fp16": "cl_khr_fp16", "fp64": "cl_khr_fp64", "atomic64": "cl_khr_int64_base_atomics"}
RANGES = ("skl:cfl", "cfl:skl", ":skl", "dg1:acm-g10", "acm-g12:", "gen8:gen9", "xe-hpg:xe-hpc", "xe-hpg:")
WIDENED = {"xe": "gen12lp"}
"""Later versions of ocloc put the second into the first, and the table follows them."""
POINTER_BYTES, INT_BYTES = 8, 4


class Ocloc:
    def __init__(self, program: str, folder: str) -> None:
        self._program, self._folder = program, folder

    def run(self, *arguments: str) -> str:
        done = subprocess.run(
            (self._program, *arguments), cwd=self._folder, capture_output=True, text=True, check=False
        )
        return done.stdout + done.stderr

    def compile(self, source: str, device: str) -> str:
        Path(self._folder, "probe.cl").write_text(source)
        return self.run("compile", "-file", "probe.cl", "-device", device)

    def builds(self, source: str, device: str) -> bool:
        return "Build succeeded" in self.compile(source, device)

    def versions_of(self, name: str) -> list[str]:
        return re.findall(r"\d+\.\d+\.\d+", self.run("ids", name))

    def names(self) -> tuple[list[str], list[str]]:
        """The current ones, and the deprecated."""
        current, deprecated = re.findall(r"<device_type> can be: (.*)", self.run("compile", "--help"))
        return current.partition(", version")[0].split(", "), deprecated.split(", ")


def gpus_of(devices: list[str]) -> set[str]:
    return {gpu for device in devices for gpu in gpus_of_device(device) or [f"unknown {device}"]}


def compare(device: str, ours: set[str], theirs: set[str]) -> Iterator[str]:
    if ours != theirs or not ours:
        yield f"{device}: {sorted(ours)} in the table, {sorted(theirs)} in the reference"


def name_differences(ocloc: Ocloc, versions: list[str]) -> Iterator[str]:
    known = gpus_of(versions)
    current, deprecated = ocloc.names()
    for name in current:
        theirs = gpus_of(ocloc.versions_of(name) + (ocloc.versions_of(WIDENED[name]) if name in WIDENED else []))
        yield from compare(name, gpus_of([name]) & known, theirs)
    yield from (f"{name}: not in the table" for name in (*deprecated, *versions) if not gpus_of_device(name))
    for span in RANGES:
        built = re.findall(r"Build succeeded for : (\S+)\.", ocloc.compile("kernel void k() {}", span))
        yield from compare(span, gpus_of([span]) & known, gpus_of(built))
    print(f"ocloc: {len(current) + len(deprecated)} names, {len(versions)} IP versions and {len(RANGES)} ranges")


def limits_of(device: str) -> set[tuple[object, ...]]:
    gpus = map(resolve_target, gpus_of_device(device))
    return {(gpu.family, gpu.sub_group_sizes, gpu.aspects_lacking, gpu.local_memory_bytes) for gpu in gpus}


def pci_differences(ocloc: Ocloc) -> Iterator[str]:
    ids = [f"0x{each}" for gpu in load_table("ocloc")["devices"].values() for each in gpu.get("pci_ids", "").split()]
    known = 0
    for pci_id in ids:
        # It names the platform before it reads the source, so an empty one saves the build.
        if found := re.search(r"Auto-detected .* device id: (\S+)", ocloc.compile("", pci_id)):
            known += 1
            # A platform holds several products, as cfl does whl, so it can confirm only the limits.
            if limits_of(pci_id) != limits_of(found[1]):
                yield f"{pci_id}: the table's entry does not have the limits of {found[1]}"
    print(f"ocloc: it knows {known} of the {len(ids)} PCI ids")


def limit_differences(ocloc: Ocloc, target: Target, device: str) -> Iterator[str]:
    sized = "__attribute__((intel_reqd_sub_group_size({}))) kernel void k(global int *p) {{ *p = 1; }}"
    sizes = tuple(size for size in SIZES if ocloc.builds(sized.format(size), device))
    if sizes != target.sub_group_sizes:
        yield f"{target.name}: sizes {target.sub_group_sizes} in the table, {sizes} in ocloc"

    probes = "".join(f"#ifdef {macro}\n#warning has {aspect}\n#endif\n" for aspect, macro in EXTENSIONS.items())
    present = set(re.findall(r"warning: has (\w+)", ocloc.compile(probes + "kernel void k() {}", device)))
    for aspect in EXTENSIONS:
        if aspect in (target.aspects_lacking if aspect in present else target.aspects_present):
            yield f"{target.name}: ocloc {'has' if aspect in present else 'lacks'} {aspect}"

    if limit := target.kernel_argument_bytes:
        taking = "typedef struct {{ int c[{}]; }} S; kernel void k(global int *p, S s) {{ *p = s.c[0]; }}"
        most = (limit - POINTER_BYTES) // INT_BYTES
        fits = [ocloc.builds(taking.format(count), device) for count in (most, most + 1)]
        if fits != [True, False]:
            yield f"{target.name}: {limit} bytes of arguments is not ocloc's limit"


def ocloc_differences(ocloc: Ocloc) -> Iterator[str]:
    versions = list(dict.fromkeys(version for name in ocloc.names()[0] for version in ocloc.versions_of(name)))
    yield from name_differences(ocloc, versions)
    yield from pci_differences(ocloc)
    last_revisions = {gpu: version for version in versions for gpu in gpus_of_device(version)}
    for gpu, version in last_revisions.items():
        yield from limit_differences(ocloc, resolve_target(gpu), version)
    print(f"ocloc: the limits of {len(last_revisions)} GPUs")


def header_differences(header: str) -> Iterator[str]:
    """The header gives the version of each product and stepping, but not the members of a group."""
    versions = dict(re.findall(r"(\w+) = 0x\w+, // ([\d.]+)", header))
    names = re.findall(r'\{"([\w-]+)", (\w+)\}', header)
    for name, value in names:
        ours = set(gpus_of_device(name))
        if not ours:
            yield f"{name}: not in the table"
        elif value in versions:
            theirs = gpus_of([versions[value]])
            yield from compare(name, ours & theirs if name in load_table("ocloc")["groups"] else ours, theirs)
    yield from (f"{version}: not in the table" for version in versions.values() if not gpus_of_device(version))
    print(f"platforms.h: {len(names)} names and {len(versions)} IP versions")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ocloc", default="ocloc", metavar="PATH")
    parser.add_argument("--platforms", type=Path, metavar="PATH")
    options = parser.parse_args()
    differences = list(header_differences(options.platforms.read_text())) if options.platforms else []
    with tempfile.TemporaryDirectory() as folder:
        differences += ocloc_differences(Ocloc(options.ocloc, folder))
    print(*differences, f"{len(differences)} differences", sep="\n")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
