"""An entry follows a fault that a release moves within its kernel, and excuses no other fault."""

import json
from pathlib import Path
from typing import Any

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox

from sycl_lint.program.kernel_labels import KernelLabel
from sycl_lint.program.results import Finding

OLD, NEW = "assumed-sub-group-size", "narrow-lane-mask"
FAR = "  pass();\n" * 60
CODE = (
    f'{INCLUDE}#include "types.hpp"\n'
    f"void first() {{ FIRST;\n{FAR}  x = ONE + 1;\n{FAR}  TWO;\n  THREE; }}\n"
    f"void second() {{ SECOND;\n{FAR}  ELSEWHERE; }}\n"
)
each_version = pytest.mark.parametrize("version", [1, 2])


@pytest.fixture(autouse=True)
def source(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", CODE)
    sandbox.write("types.hpp", "TYPEDEF;\nHELPER;\n")


def fault(sandbox: Sandbox, word: str, rule: str = OLD, kernel: str = "first", **fields: Any) -> Finding:
    start = sandbox.span("a.cpp", kernel.partition(" ")[0].upper())
    end = sandbox.span("a.cpp", "ELSEWHERE" if kernel == "second" else "THREE")
    code = (start._replace(end_line=end.line, end_column=end.end_column), sandbox.span("types.hpp", "HELPER"))
    file = "types.hpp" if word in ("TYPEDEF", "HELPER") else "a.cpp"
    label = KernelLabel(kernel, (start,)).encoded(code)
    return sandbox.finding(file, word, rule=rule, kernel=label, targets=(AMD,), **fields)


def write_baseline(sandbox: Sandbox, *flags: str, version: int = 2) -> list[str]:
    """Returns the rules of its entries."""
    sandbox.report("--write-baseline", "known.json", *flags, targets=[AMD])
    entries = json.loads(Path("known.json").read_text())["entries"]
    if version == 1:
        entries = [{key: value for key, value in entry.items() if "kernel" not in key} for entry in entries]
        sandbox.write("known.json", json.dumps({"version": 1, "entries": entries}))
    return [entry["rule"] for entry in entries]


def record(sandbox: Sandbox, version: int = 2, word: str = "ONE", rule: str = OLD) -> None:
    sandbox.results_are(fault(sandbox, word, rule))
    write_baseline(sandbox, version=version)


def new_and_stale(sandbox: Sandbox, *findings: Finding, flags: tuple[str, ...] = ()) -> tuple[int, int]:
    sandbox.results_are(*findings)
    report = sandbox.report("--baseline", "known.json", *flags, targets=[AMD])
    return len(report["diagnostics"]), len(report["stale_baseline_entries"])


@each_version
@pytest.mark.parametrize(
    ("before", "after", "rule", "value"),
    [
        ("ONE", "TWO", OLD, 16),
        ("ONE", "ONE", OLD, 8),
        ("ONE", "ONE", NEW, None),
        ("ONE", "TYPEDEF", OLD, 16),
        ("HELPER", "TWO", "local-memory-race", None),
    ],
)
def test_an_entry_follows_its_fault_until_a_rewrite(
    sandbox: Sandbox, version: int, before: str, after: str, rule: str, value: int | None
) -> None:
    record(sandbox, version, before)
    moved = fault(sandbox, after, rule, value=value)
    assert new_and_stale(sandbox, moved) == (0, 0)
    assert (write_baseline(sandbox), new_and_stale(sandbox, moved)) == ([rule], (0, 0))


@each_version
@pytest.mark.parametrize("text", ['x = "\xe9" + ONE', "x = \\\n ONE", "x = " + "long_name + " * 30 + "ONE"])
def test_awkward_code_is_found_again_after_reformatting(sandbox: Sandbox, version: int, text: str) -> None:
    code = CODE.replace("x = ONE", text)
    sandbox.write("a.cpp", code.encode("latin-1"))
    record(sandbox, version)
    sandbox.write("a.cpp", f"// new\n{code}".replace(" + ", " /* and */+").replace("\n", "\r\n").encode("latin-1"))
    assert new_and_stale(sandbox, fault(sandbox, "TWO")) == (0, 0)


@each_version
def test_another_kernel_or_an_unrelated_rule_is_new(sandbox: Sandbox, version: int) -> None:
    record(sandbox, version)
    assert new_and_stale(sandbox, fault(sandbox, "ELSEWHERE", kernel="second")) == (1, 1)
    assert new_and_stale(sandbox, fault(sandbox, "ONE", "unsupported-aspect")) == (1, 1)


def test_a_wrapper_that_is_now_seen_through_is_the_same_kernel(sandbox: Sandbox) -> None:
    record(sandbox)
    assert new_and_stale(sandbox, fault(sandbox, "TWO", kernel="first via wrapper")) == (0, 0)


@each_version
def test_another_value_that_the_code_states_is_new(sandbox: Sandbox, version: int) -> None:
    record(sandbox, version, rule=RULE)
    assert new_and_stale(sandbox, fault(sandbox, "ONE", RULE, value=8)) == (1, 1)


@pytest.mark.parametrize(
    ("version", "mended"), [(1, "x = ONE_f + 1;"), (2, "x = ONE_f + 1;"), (2, "barrier(); x = ONE + 1;")]
)
def test_a_mended_fault_does_not_pay_for_another(sandbox: Sandbox, version: int, mended: str) -> None:
    record(sandbox, version)
    sandbox.write("a.cpp", CODE.replace("x = ONE + 1;", mended))
    assert new_and_stale(sandbox, fault(sandbox, "TWO")) == (1, 1)


@each_version
def test_a_silenced_fault_does_not_pay_for_another(sandbox: Sandbox, version: int) -> None:
    record(sandbox, version)
    findings = fault(sandbox, "ONE"), fault(sandbox, "TWO", NEW)
    assert new_and_stale(sandbox, *findings, flags=(f"-Wno-{OLD}",)) == (1, 0)
    sandbox.write("a.cpp", CODE.replace("+ 1;", f"+ 1; // sycl-lint: ignore[{OLD}]"))
    assert new_and_stale(sandbox, *findings) == (1, 1)


@each_version
@pytest.mark.parametrize("first", ["ONE", "TWO"])
def test_an_entry_covers_no_more_copies_than_it_has(sandbox: Sandbox, version: int, first: str) -> None:
    record(sandbox, version)
    assert new_and_stale(sandbox, fault(sandbox, first), fault(sandbox, "THREE")) == (1, 0)


def test_an_entry_does_not_cover_a_new_repeat(sandbox: Sandbox) -> None:
    record(sandbox)
    assert new_and_stale(sandbox, fault(sandbox, "TWO", repeats=(sandbox.span("a.cpp", "THREE"),))) == (1, 0)


def test_version_1_covers_every_kernel_that_calls_its_helper(sandbox: Sandbox) -> None:
    record(sandbox, 1, "HELPER")
    assert new_and_stale(sandbox, fault(sandbox, "TWO"), fault(sandbox, "ELSEWHERE", kernel="second")) == (0, 0)


@each_version
def test_an_entry_outlasts_a_move_to_a_rule_that_is_off(sandbox: Sandbox, version: int) -> None:
    record(sandbox, version)
    assert new_and_stale(sandbox, fault(sandbox, "TWO", NEW), flags=(f"-Wno-{NEW}",)) == (0, 0)
    assert write_baseline(sandbox, f"-Wno-{NEW}") == [OLD]
