#!/usr/bin/env python3
"""List what DPC++'s public headers declare and the model lacks. Exit status 1 if a feature macro is undecided.

It compares names, not signatures. Both sets of headers are read with the model's C and C++ libraries, so the folder
is all that it needs of DPC++.
"""

import argparse
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import clang.cindex
from declared_names import Name, declared_names

MODEL = Path(__file__).resolve().parent.parent / "sycl_lint" / "model"
DECISIONS = Path(__file__).with_name("feature_macros.toml")
NATIVE = Path(clang.cindex.__file__).parent / "native"
DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+([A-Za-z]\w*)[ \t]*(\d*)", re.MULTILINE)
PRIVATE_FOLDERS = {"detail", "stl_wrappers", "__spirv"}
KEEP_GOING, SKIP_BODIES = 0x200, 0x40


class Entry(NamedTuple):
    """Something that DPC++ declares."""

    part: str
    kind: str
    name: str
    is_modelled: bool


def parse(headers: Iterable[Path], *extra_flags: str) -> clang.cindex.TranslationUnit:
    flags = (
        (MODEL / "flags.txt")
        .read_text()
        .format(model=MODEL, libcxx=NATIVE / "libcxx", resource=NATIVE / "resource" / "include")
    )
    text = "".join(f'#include "{header}"\n' for header in headers)
    arguments = ["-std=c++20", *extra_flags, *flags.splitlines()]
    return clang.cindex.Index.create().parse("all.cpp", arguments, [("all.cpp", text)], KEEP_GOING | SKIP_BODIES)


def public_headers(folder: Path) -> list[Path]:
    found = (folder / "sycl").rglob("*.hpp")
    return sorted(path for path in found if not PRIVATE_FOLDERS.intersection(path.relative_to(folder).parts))


def part_of(name: str) -> str:
    if re.search(r"\b(esimd|xmx)\b", name):
        return "ESIMD"
    return "extensions" if re.search(r"(?<![a-z])(ext|khr)(?![a-z])", name, re.IGNORECASE) else "core"


def compare(real: Name, model: Name | None, path: str) -> Iterator[Entry]:
    """A class that is missing counts once, without its members."""
    for spelling, declared in sorted(real.inner.items()):
        name, modelled = f"{path}::{spelling}", model.inner.get(spelling) if model else None
        if declared.kind != "namespace":
            yield Entry(part_of(name), declared.kind, name, modelled is not None)
        # The members of an alias count under its target. A using-declaration is not followed.
        is_class = modelled is not None and modelled.kind == "type" and not declared.is_alias
        if declared.kind == "namespace" or is_class:
            yield from compare(declared, modelled, name)


def declarations(folder: Path) -> Iterator[Entry]:
    headers = [folder / "sycl" / "sycl.hpp", *public_headers(folder)]
    real = parse(headers, "-isystem", str(folder), "-DSYCL_LANGUAGE_VERSION=202012L")
    errors = sum(each.severity >= clang.cindex.Diagnostic.Error for each in real.diagnostics)
    print(f"{errors} Clang errors in DPC++'s headers; each may hide a name", file=sys.stderr)
    model = parse([MODEL / "include" / "sycl_model.hpp", *sorted((MODEL / "libraries" / "sycl").rglob("*.hpp"))])
    return compare(declared_names(real), declared_names(model), "sycl")


def header_names(folder: Path) -> Iterator[Entry]:
    aliases = set((MODEL / "aliases.txt").read_text().splitlines())
    for path in public_headers(folder):
        name = path.relative_to(folder).as_posix()
        yield Entry(part_of(name), "header", name, name in aliases or (MODEL / "libraries" / name).exists())


def model_macros() -> dict[str, str]:
    return dict(DEFINITION.findall((MODEL / "include" / "sycl_model" / "macros.hpp").read_text()))


def macros(folder: Path) -> Iterator[Entry]:
    """Those that a public header leaves defined."""
    modelled = model_macros()
    text = "\n".join(path.read_text(errors="replace") for path in public_headers(folder))
    undefined = set(re.findall(r"#\s*undef\s+(\w+)", text))
    for name in sorted({name for name, _ in DEFINITION.findall(text)} - undefined):
        yield Entry(part_of(name), "macro", name, name in modelled)


def feature_verdicts(folder: Path) -> dict[str, str]:
    """For each macro of feature_test.hpp: defined, other value, left out or undecided."""
    decisions, modelled = tomllib.loads(DECISIONS.read_text()), model_macros()
    left_out = {name for group in decisions["left_out"] for name in group["macros"]}
    other_value = {name for group in decisions["other_value"] for name in group["macros"]}
    definitions = DEFINITION.findall((folder / "sycl" / "feature_test.hpp").read_text())

    def verdict(name: str) -> str:
        if name in left_out:
            return "undecided" if name in modelled else "left out"
        if (name, modelled.get(name)) in definitions:
            return "defined"
        return "other value" if name in modelled and name in other_value else "undecided"

    return {name: verdict(name) for name, _ in definitions}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the include folder that holds sycl/sycl.hpp")
    folder = parser.parse_args().folder.resolve()
    if not (folder / "sycl" / "feature_test.hpp").is_file():
        parser.error(f"{folder} has no sycl/feature_test.hpp")

    entries = [*declarations(folder), *header_names(folder), *macros(folder)]
    for entry in sorted(entries):
        if not entry.is_modelled:
            print(entry.part, entry.kind, entry.name, sep="\t")
    for part, total in sorted(Counter(entry.part for entry in entries).items()):
        print(f"{part}: lacks {sum(each.part == part and not each.is_modelled for each in entries)} of {total}")

    verdicts = feature_verdicts(folder)
    undecided = [name for name, verdict in verdicts.items() if verdict == "undecided"]
    for name in undecided:
        print("undecided", name, sep="\t")
    counts = Counter(verdicts.values())
    kinds = ("defined", "other value", "left out", "undecided")
    print(f"{len(verdicts)} feature macros:", ", ".join(f"{counts[kind]} {kind}" for kind in kinds))
    return 1 if undecided else 0


if __name__ == "__main__":
    sys.exit(main())
