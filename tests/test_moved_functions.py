"""Which file defines a function makes no difference to what is found.

Each fixture is checked with all its definitions in one source file, and then with them scattered over several. Both
forms have the same header, since a fault in a header's template is rightly laid at its caller's door.
"""

import random
import re
import shutil
from itertools import islice
from pathlib import Path
from typing import Any

import pytest
from expectations import arguments_in
from moved_functions import HEADER, CannotSpreadError, Program, original_line
from sandbox import Sandbox

FIXTURES = Path(__file__).parent / "fixtures"
SOURCES = ("first.cpp", "second.cpp", "third.cpp")
SEED, SAMPLE_SIZE = 1, 12

NOT_FOLLOWED_ACROSS_FILES = {
    "only its own file shows that a function is host code": r"if_architecture_is",
    "only its own file shows that a function with an attribute is no kernel": r"(?m)^\[\[sycl::reqd",
    "the places that make a class's objects are not sought": r"get_devices\(|\bnew \(",
    "a store through a getter's reference is not sought": r"\w\(\) = ",
}
"""Fixtures with these kinds of code are left out."""


def is_worth_spreading(path: Path) -> bool:
    if any(re.search(kind, path.read_text()) for kind in NOT_FOLLOWED_ACROSS_FILES.values()):
        return False
    try:
        return Program(path.read_bytes()).has_references()
    except CannotSpreadError:
        return False


def sample() -> list[Path]:
    """All those about calls, and some of the others. A new fixture displaces at most one."""
    about_calls = sorted(FIXTURES.glob("calls/*.cpp"))
    others = sorted(set(FIXTURES.rglob("*.cpp")) - set(about_calls), key=lambda path: chance_for(path).random())
    return [*about_calls, *islice(filter(is_worth_spreading, others), SAMPLE_SIZE)]


def chance_for(path: Path) -> random.Random:
    return random.Random(f"{SEED} {path.parent.name}/{path.name}")


def scattered(count: int, chance: random.Random) -> list[str]:
    """Never all in one file."""
    homes = [SOURCES[index % len(SOURCES)] for index in range(count)]
    chance.shuffle(homes)
    return homes


def place(item: Any) -> tuple[str | None, int | None]:
    if item["path"] in SOURCES:
        return "a source file", original_line(item["line"])
    return item["path"], original_line(item["line"]) if item["path"] == HEADER else item["line"]


def verdicts(report: Any) -> set[tuple[Any, ...]]:
    return {
        *((*place(each), each["rule"], *each["targets"]) for each in report["diagnostics"]),
        *((*place(each), "doubtful", each["rule"], *each["targets"]) for each in report["doubtful"]),
        *((*place(each), "not run") for each in report["not_run"]),
    }


def report_on(fixture: Path, program: Program, homes: list[str], sandbox: Sandbox) -> Any:
    for name in SOURCES:
        (sandbox.root / name).unlink(missing_ok=True)
    for name, text in program.spread(homes).items():
        sandbox.write(name, text)
    return sandbox.report(*sorted(set(homes)), *arguments_in(fixture.read_text()), targets=())


@pytest.mark.parametrize("path", sample(), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_moving_definitions_changes_no_verdict(path: Path, sandbox: Sandbox) -> None:
    shutil.copytree(path.parent, sandbox.root, ignore=shutil.ignore_patterns("*.cpp"), dirs_exist_ok=True)
    program = Program(path.read_bytes())
    count = len(program.definitions)
    together = report_on(path, program, [SOURCES[0]] * count, sandbox)
    assert together["incomplete"] == [] or "// does-not-compile:" in path.read_text()
    assert together["kernels"] or verdicts(together)
    apart = report_on(path, program, scattered(count, chance_for(path)), sandbox)
    assert verdicts(apart) == verdicts(together)


def test_a_moved_function_leaves_a_prototype_and_keeps_its_line() -> None:
    program = Program(
        b"constexpr int twice(int n) { return 2 * n; }\n"
        b"static int limit = 64;\n"
        b"static int lane(int id, int width = 32) { return id % width; }\n"
        b"struct Engine { explicit Engine(int n) : n(n) {} int n; };\n"
        b"void run(sycl::queue &q) { q.single_task([] { lane(1); }); }\n"
    )
    files = program.spread(["a.cpp", "a.cpp", "b.cpp", "b.cpp"])
    assert {name: [" ".join(line.split()) for line in text.decode().splitlines()] for name, text in files.items()} == {
        HEADER: [
            "#pragma once",
            "constexpr inline int twice(int n) { return 2 * n; }",
            "extern int limit;",
            "SYCL_EXTERNAL int lane(int id, int width = 32) ;",
            "struct Engine { explicit Engine(int n) ; int n; };",
            "void run(sycl::queue &q) ;",
        ],
        "a.cpp": [
            f'#include "{HEADER}"',
            "",
            "int limit = 64;",
            "SYCL_EXTERNAL int lane(int id, int width ) { return id % width; }",
            "",
            "",
        ],
        "b.cpp": [
            f'#include "{HEADER}"',
            "",
            "",
            "",
            "Engine::Engine(int n) : n(n) {}",
            "void run(sycl::queue &q) { q.single_task([] { lane(1); }); }",
        ],
    }
