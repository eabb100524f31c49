"""`--effort` gets to the analysis from each place that can set it."""

import pytest
from sandbox import AMD, INCLUDE, Sandbox, kernel_source

import sycl_lint
from sycl_lint.driver.cache import ResultCache


@pytest.fixture(autouse=True)
def source(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + kernel_source(32))


def test_the_option_wins_over_the_nearest_configuration(sandbox: Sandbox) -> None:
    def efforts() -> list[str]:
        return [unit.effort for unit in sorted(sandbox.units, key=lambda unit: unit.path)]

    sandbox.write("sub/b.cpp", INCLUDE + kernel_source(32))
    sandbox.write("sub/.sycl-lint.toml", 'effort = "deep"')
    sandbox.results_are()
    sandbox.report()
    assert efforts() == ["normal", "deep"]
    sandbox.report("--effort", "quick")
    assert efforts() == ["quick", "quick"]
    sycl_lint.lint(targets=AMD, effort="deep")
    assert efforts() == ["deep", "deep"]


@pytest.mark.parametrize(("setting", "words"), [('"hard"', "one of quick, normal, deep"), ("2", "must be a string")])
def test_a_bad_key_is_refused(sandbox: Sandbox, setting: str, words: str) -> None:
    sandbox.write(".sycl-lint.toml", f"effort = {setting}")
    run = sandbox.run("--targets", AMD)
    assert (run.status, ".sycl-lint.toml" in run.err, words in run.err) == (2, True, True)


def test_a_bad_option_is_refused(sandbox: Sandbox) -> None:
    run = sandbox.run("--targets", AMD, "--effort=hard")
    assert (run.status, "quick" in run.err) == (2, True)
    with pytest.raises(sycl_lint.UsageError, match="unknown effort 'hard'"):
        sycl_lint.lint(targets=AMD, effort="hard")


def test_each_effort_has_its_own_cached_result(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    stored, store = [], ResultCache.store
    monkeypatch.setattr(
        ResultCache, "store", lambda self, unit, *rest: stored.append(unit.effort) or store(self, unit, *rest)
    )
    for effort in ("quick", "deep", "quick"):
        sandbox.report("--effort", effort)
    assert stored == ["quick", "deep"]
