#!/usr/bin/env python3
"""Check rules/tables/ against the vendors' own tools. Exit status 1 if they differ.

With --ptxas: each sample instruction must be reported exactly where ptxas refuses it, and no variation of a sample
may be reported where ptxas accepts it. Give it twice, 12.x and 13.x, to cover every GPU.
With --icpx: the sub-group sizes, predefined macros and `__has_builtin` answers of each AMD and NVIDIA target.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sycl_lint.targets.compiler import common_macros, device_macros
from sycl_lint.targets.gpu_names import bare_name
from sycl_lint.targets.instructions import assembly_faults, has_builtin
from sycl_lint.targets.loading import load_table
from sycl_lint.targets.ptx_text import parse_ptx
from sycl_lint.targets.targets import Target, all_targets, resolve_target

SAMPLES = Path(__file__).parent.parent / "tests" / "data" / "ptx_samples.tsv"
REGISTERS = {"p": "pred", "b": "b8", "h": "b16", "r": "b32", "d": "b64", "q": "b128", "f": "f32", "g": "f64"}
SIZES = (4, 8, 16, 32, 64, 128)
TARGET_MACROS = re.compile(r"__SYCL_TARGET_.*|__SYCL_CUDA_ARCH__|__CUDA_ARCH.*|__gfx.*|__GFX.*|__AMDGCN_WAVEFRONT.*")
UNSUPPORTED_TARGET = re.compile(r"unsupported|invalid", re.IGNORECASE)


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def variations(samples: list[str]) -> list[str]:
    """Each sample with one modifier dropped, added or replaced, or with the opcode of a sample of the same type."""
    instructions = [parse_ptx(sample)[0] for sample in samples]
    modifiers: dict[str, set[str]] = {}
    opcodes: dict[tuple[str, ...], set[str]] = {}
    for instruction in instructions:
        modifiers.setdefault(instruction.opcode, set()).update(instruction.modifiers)
        opcodes.setdefault(instruction.modifiers[-1:], set()).add(instruction.opcode)
    chance = random.Random(0)
    varied = []
    for instruction in instructions:
        own, others = instruction.modifiers, sorted(modifiers[instruction.opcode] - set(instruction.modifiers))
        changed = [own[:index] + own[index + 1 :] for index in range(len(own))]
        for other in chance.sample(others, min(len(others), 8)):
            changed += [(other, *own), *((*own[:index], other, *own[index + 1 :]) for index in range(len(own)))]
        varied += [instruction._replace(modifiers=new) for new in changed]
        varied += [instruction._replace(opcode=opcode) for opcode in opcodes[own[-1:]]]
    return sorted({f"{instruction.name} {','.join(instruction.operands)}".strip() for instruction in varied})


def declare(instruction: str) -> str:
    """Only the registers that it uses, since a type can itself be too new for a GPU."""
    letters = set(re.findall(r"(?<![\w.])([a-z])[0-9]\b", instruction))
    return " ".join(f".reg .{REGISTERS[letter]} {letter}<10>;" for letter in sorted(letters))


def ptx_version(ptxas: str) -> str:
    """PTX 9.N came with CUDA 13.N, and a new GPU needs the version of its time."""
    release = re.search(r"release 13\.(\d+)", run(ptxas, "--version").stdout)
    return f"9.{release[1]}" if release else "8.8"


def accepted_by_ptxas(ptxas: str, gpu: str, instructions: list[str]) -> set[str]:
    """Assembles them together, dropping those on lines with an error until the rest pass."""
    version = ptx_version(ptxas)
    head = f".version {version}\n.target {gpu}\n.address_size 64\n"
    remaining = list(instructions)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "samples.ptx")
        while remaining:
            entries = (f".entry k{index}() {{ {declare(text)} {text}; }}\n" for index, text in enumerate(remaining))
            source.write_text(head + "".join(entries))
            # A virtual architecture stops after the checks of each instruction, before code generation.
            errors = run(ptxas, f"-arch={gpu.replace('sm_', 'compute_')}", str(source), "-o", f"{source}.o").stderr
            lines = re.findall(r"line (\d+); (?:error|fatal)", errors)
            refused = {int(line) - head.count("\n") - 1 for line in lines}
            if refused.isdisjoint(range(len(remaining))):
                if "error" in errors or "fatal" in errors:
                    sys.exit(f"{ptxas} failed for {gpu}: {errors[:500]}")
                break
            remaining = [text for index, text in enumerate(remaining) if index not in refused]
    return set(remaining)


def ptx_differences(assemblers: list[str]) -> Iterator[str]:
    samples = [line.split("\t")[0] for line in SAMPLES.read_text().splitlines() if not line.startswith("#")]
    varied = variations(samples)
    gpus = {gpu: ptxas for ptxas in assemblers for gpu in re.findall(r"'(sm_\w+)'", run(ptxas, "--help").stdout)}
    for gpu, ptxas in gpus.items():
        target = resolve_target(gpu)
        reported = {text for text in (*samples, *varied) if assembly_faults(text, (), target)}
        accepted = accepted_by_ptxas(ptxas, gpu, sorted({*samples, *reported}))
        yield from (f"{gpu}: reported, but ptxas accepts {text}" for text in sorted(reported & accepted))
        yield from (f"{gpu}: quiet, but ptxas refuses {text}" for text in sorted(set(samples) - reported - accepted))
    print(f"ptxas: {len(samples)} samples and {len(varied)} variations on {len(gpus)} GPUs")


def target_flags(target: Target) -> list[str]:
    if target.order_id is not None:
        return [f"-fsycl-targets={target.name}"]
    triple = "nvptx64-nvidia-cuda" if target.vendor == "nvidia" else "amdgcn-amd-amdhsa"
    return [f"-fsycl-targets={triple}", "-Xsycl-target-backend", f"--offload-arch={bare_name(target.name)}"]


def builtin_names(vendor: str) -> list[str]:
    table = load_table("builtins")[vendor]
    names = (name for group in table["groups"] for name in group["names"] if "*" not in name)
    return [name if name.startswith("__") else table["prefix"] + name for name in names]


def compiler_differences(icpx: str) -> Iterator[str]:
    checked, skipped = 0, []
    for target in all_targets():
        if target.vendor not in ("amd", "nvidia") or target.is_generic:
            continue
        command = (icpx, "-fsycl", "-fsycl-device-only", "-nogpulib", "-fno-sycl-libspirv", *target_flags(target))
        names = builtin_names(target.vendor)
        probes = "".join(f"#if __has_builtin({name})\n#define HAS{name} 1\n#endif\n" for name in names)
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as source:
            source.write("".join(f"[[sycl::reqd_sub_group_size({size})]] void f{size}() {{}}\n" for size in SIZES))
            source.write(probes)
            source.flush()
            parsed = run(*command, "-fsyntax-only", source.name)
            macros = dict(re.findall(r"#define (\w+) (.*)", run(*command, "-E", "-dM", source.name).stdout))
        if parsed.returncode and UNSUPPORTED_TARGET.search(parsed.stderr):
            skipped.append(bare_name(target.name))
            continue
        checked += 1
        warned = set(re.findall(r":(\d+):\d+: warning: .*-Wincorrect-sub-group-size", parsed.stderr))
        sizes = tuple(size for line, size in enumerate(SIZES, 1) if str(line) not in warned)
        if sizes != target.sub_group_sizes:
            yield f"{target.name}: sizes {target.sub_group_sizes} in the table, {sizes} in DPC++"
        ours = dict((*common_macros(), *device_macros(), *target.macros))
        for name in sorted({*ours, *filter(TARGET_MACROS.fullmatch, macros)}):
            if ours.get(name) != macros.get(name):
                yield f"{target.name}: {name} is {ours.get(name)} in the table, {macros.get(name)} in DPC++"
        for name in names:
            if has_builtin(name, target) != (f"HAS{name}" in macros):
                yield f"{target.name}: __has_builtin({name}) is {has_builtin(name, target)} in the table"
    print(f"DPC++: {checked} targets; it cannot compile for {', '.join(skipped) or 'no others'}")
    if not checked:
        yield "DPC++ compiled for no target"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ptxas", action="append", default=[], metavar="PATH")
    parser.add_argument("--icpx", metavar="PATH")
    options = parser.parse_args()
    if not options.ptxas and not options.icpx:
        parser.error("give --ptxas, --icpx or both")
    differences = list(ptx_differences(options.ptxas)) if options.ptxas else []
    differences += compiler_differences(options.icpx) if options.icpx else []
    print(*differences, f"{len(differences)} differences", sep="\n")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
