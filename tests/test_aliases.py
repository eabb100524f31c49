"""What silenced a fault still does when it is reported under another rule, or at another place."""

import json
from pathlib import Path

import pytest
from sandbox import INCLUDE, Sandbox

from sycl_lint.program.results import Alias, Finding

OLD, NEW = "assumed-sub-group-size", "narrow-lane-mask"
CODE = INCLUDE + "ONE;\nTWO;\nONE;\ncall();\n"
each_version = pytest.mark.parametrize("version", [1, 2])


@pytest.fixture(autouse=True)
def source(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", CODE)


def moved(sandbox: Sandbox, rule: str = NEW, value: int | None = 16) -> Finding:
    return sandbox.finding("a.cpp", "TWO", rule=rule, value=value, aliases=(Alias(OLD, sandbox.span("a.cpp", "ONE")),))


def write_baseline(sandbox: Sandbox, *flags: str, version: int = 2) -> list[str]:
    """Returns the rules of its entries."""
    sandbox.report("--write-baseline", "known.json", *flags)
    entries = json.loads(Path("known.json").read_text())["entries"]
    if version == 1:
        entries = [{key: value for key, value in entry.items() if key != "kernel"} for entry in entries]
        sandbox.write("known.json", json.dumps({"version": 1, "entries": entries}))
    return sorted({entry["rule"] for entry in entries})


def record_old_fault(sandbox: Sandbox, version: int = 2) -> None:
    sandbox.results_are(sandbox.finding("a.cpp", "ONE", rule=OLD))
    write_baseline(sandbox, version=version)


def new_and_stale(sandbox: Sandbox, *flags: str) -> tuple[int, int]:
    report = sandbox.report("--baseline", "known.json", *flags)
    return len(report["diagnostics"]), len({entry["text"] for entry in report["stale_baseline_entries"]})


@each_version
@pytest.mark.parametrize(("rule", "value"), [(OLD, 16), (NEW, 16), (NEW, None)])
def test_an_entry_covers_it_until_a_rewrite(sandbox: Sandbox, version: int, rule: str, value: int | None) -> None:
    record_old_fault(sandbox, version)
    sandbox.results_are(moved(sandbox, rule, value))
    assert new_and_stale(sandbox) == (0, 0)
    assert (write_baseline(sandbox), new_and_stale(sandbox)) == ([rule], (0, 0))


@each_version
def test_another_value_of_the_same_rule_is_new(sandbox: Sandbox, version: int) -> None:
    record_old_fault(sandbox, version)
    sandbox.results_are(moved(sandbox, OLD, 8))
    assert new_and_stale(sandbox) == (1, 1)


@each_version
def test_an_entry_outlasts_a_move_to_a_rule_that_is_off(sandbox: Sandbox, version: int) -> None:
    record_old_fault(sandbox, version)
    sandbox.results_are(moved(sandbox))
    assert (new_and_stale(sandbox, f"-Wno-{NEW}"), write_baseline(sandbox, f"-Wno-{NEW}")) == ((0, 0), [OLD])


@each_version
def test_an_entry_covers_no_more_copies_than_it_has(sandbox: Sandbox, version: int) -> None:
    record_old_fault(sandbox, version)
    copy = sandbox.finding("a.cpp", "ONE", rule=OLD, span=sandbox.span("a.cpp", "ONE", CODE.rindex("ONE")))
    sandbox.results_are(moved(sandbox), copy)
    assert new_and_stale(sandbox) == (1, 0)
    write_baseline(sandbox, f"-Wno-{NEW}")
    assert new_and_stale(sandbox, f"-Wno-{NEW}") == (0, 0)


def test_an_entry_does_not_cover_a_new_repeat(sandbox: Sandbox) -> None:
    record_old_fault(sandbox)
    sandbox.results_are(moved(sandbox)._replace(repeats=(sandbox.span("a.cpp", "call"),)))
    assert new_and_stale(sandbox) == (1, 0)


@each_version
def test_an_entry_at_a_call_into_a_system_header_covers_it(sandbox: Sandbox, version: int) -> None:
    header = str(sandbox.write("lib.hpp", "INNER;"))
    old = sandbox.finding("lib.hpp", "INNER", rule=OLD, node=0)
    edges = [sandbox.edge(1, 0, "a.cpp", "call")]
    sandbox.results_are(old, edges=edges, system_files=(header,))
    assert write_baseline(sandbox, version=version) == [OLD]
    sandbox.results_are(old._replace(rule=NEW, aliases=(Alias(OLD, old.span),)), edges=edges, system_files=(header,))
    assert new_and_stale(sandbox) == (0, 0)


@pytest.mark.parametrize("flags", [[], [f"-Wno-{NEW}"]])
@pytest.mark.parametrize("comment", [f"sycl-lint: ignore[{OLD}]", f"NOLINT(sycl-{OLD})"])
def test_a_directive_at_the_alias_covers_it_and_is_in_use(sandbox: Sandbox, comment: str, flags: list[str]) -> None:
    sandbox.write("a.cpp", CODE.replace("ONE;", f"ONE; // {comment}", 1))
    sandbox.results_are(moved(sandbox))
    assert sandbox.found("-Wunused-suppression", *flags) == []


def test_a_configuration_that_names_a_split_rule_covers_both_halves(sandbox: Sandbox) -> None:
    sandbox.results_are(sandbox.finding("a.cpp", "ONE", rule="possibly-divergent-collective"))
    assert sandbox.found("-Wall") == []
    sandbox.write(".sycl-lint.toml", 'warnings = ["error=divergent-collective"]\n')
    assert [each["severity"] for each in sandbox.report()["diagnostics"]] == ["error"]
