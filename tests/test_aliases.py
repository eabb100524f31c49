"""A directive that silenced a fault still does when it is reported under another rule, or at another place."""

import pytest
from sandbox import INCLUDE, Sandbox

from sycl_lint.program.results import Alias, Finding

OLD, NEW = "assumed-sub-group-size", "narrow-lane-mask"
CODE = INCLUDE + "ONE;\nTWO;\n"


@pytest.fixture(autouse=True)
def source(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", CODE)


def moved(sandbox: Sandbox) -> Finding:
    return sandbox.finding("a.cpp", "TWO", rule=NEW, aliases=(Alias(OLD, sandbox.span("a.cpp", "ONE")),))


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


def test_a_directive_that_names_a_split_rule_covers_both_halves(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", CODE.replace("ONE;", "ONE; // sycl-lint: ignore[divergent-collective]"))
    sandbox.results_are(*(sandbox.finding("a.cpp", at, rule="possibly-divergent-collective") for at in ("ONE", "TWO")))
    assert [line for _, line, _ in sandbox.found("-Wextra")] == [3]
