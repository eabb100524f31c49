"""Directives, on hand-built results."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sandbox import AMD, BOTH, GUARDED, INCLUDE, NVIDIA, RULE, Sandbox

from sycl_lint.diagnostics import Span

IGNORE = f"sycl-lint: ignore[{RULE}]"
UNUSED = "-Wunused-suppression"


def flagged_lines(sandbox: Sandbox, body: str, *arguments: str) -> list[tuple[str, int]]:
    """The body starts on line 2."""
    sandbox.write("a.cpp", INCLUDE + body)
    sandbox.flag_every("BAD")
    return [(rule, line) for rule, line, _ in sandbox.found(*arguments)]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (f"// {IGNORE}\nint a = BAD;\nint b = BAD;", [4]),
        ("int a = BAD; // sycl-lint: ignore[work-group-size]", [2]),
        (f"int a = BAD;\n// sycl-lint: ignore-file[{RULE}]\nint b = BAD;", []),
        (f"BAD;\n// sycl-lint: ignore-begin[{RULE}]\nBAD;\nBAD;\n// sycl-lint: ignore-end[{RULE}]\nBAD;", [2, 7]),
        (f"BAD; // NOLINT(readability-x, sycl-{RULE})\nBAD;", [3]),
        ("f(BAD,\n  0); // NOLINT(sycl-*)\nBAD;", [4]),
        ("// NOLINT(sycl-*)\nBAD;", [3]),
        ("// NOLINTNEXTLINE(sycl-*)\nf(0,\n  BAD);\nBAD;", [5]),
        ("// NOLINTNEXTLINE(sycl-*)\nvoid f(BAD) {\n  BAD;\n}", [4]),
        ("// NOLINTBEGIN(sycl-*)\nBAD;\n// NOLINTEND(sycl-*)\nBAD;", [5]),
        ("BAD; // NOLINT\nBAD; // NOLINT(*)", [2, 3]),
        (f'auto s = "// {IGNORE}"; BAD;', [2]),
        (f"// old(); // {IGNORE}\nBAD;", [3]),
        (f"// // {IGNORE}\nBAD;", [3]),
        (f"/*\n// {IGNORE}\nold();\n*/\nBAD;", [6]),
        ("// // NOLINTNEXTLINE(sycl-*)\nBAD;", [3]),
        (f"// Why.\n// {IGNORE}\nBAD;", []),
        (f"BAD; // NOLINT(other) {IGNORE}", []),
    ],
)
def test_coverage(sandbox: Sandbox, body: str, lines: list[int]) -> None:
    assert flagged_lines(sandbox, body) == [(RULE, line) for line in lines]


@pytest.mark.parametrize("verb", ["ignore-begin", "ignore-end"])
def test_half_a_range_is_invalid_and_silences_nothing(sandbox: Sandbox, verb: str) -> None:
    assert flagged_lines(sandbox, f"// sycl-lint: {verb}[{RULE}]\nBAD;") == [("invalid-suppression", 2), (RULE, 3)]


def test_target_glob_matches_whatever_the_spelling(sandbox: Sandbox) -> None:
    flagged_lines(sandbox, f"BAD; // sycl-lint: ignore[{RULE}@amd_gpu_*]")
    report = sandbox.report(targets=["GFX90A", "sm_80"])
    assert [each["targets"] for each in report["diagnostics"]] == [["sm_80"]]
    assert report["summary"]["suppressed"] == 1


def test_targets_directive_acts_as_a_guard(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + "BAD; // sycl-lint: targets[nvidia_gpu_*]")
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", unreached_rule=GUARDED))
    assert sandbox.found(f"-W{GUARDED}", UNUSED) == [(GUARDED, 2, [AMD]), (RULE, 2, [NVIDIA])]


def test_summary_counts_a_file_left_with_no_target(sandbox: Sandbox) -> None:
    assert flagged_lines(sandbox, "// sycl-lint: targets-file[intel_gpu_*]\nBAD;") == []
    assert "1 file left with no target" in sandbox.run("--targets", AMD).err


def test_directive_on_a_macro_covers_its_uses(sandbox: Sandbox) -> None:
    sandbox.write("m.hpp", f"// {IGNORE}\n#define RUN SIZE\n")
    sandbox.write("a.cpp", INCLUDE + '#include "m.hpp"\nRUN;')
    sandbox.results_are(sandbox.finding("a.cpp", "RUN", macro_spans=(sandbox.span("m.hpp", "SIZE"),)))
    assert sandbox.found(UNUSED) == []


@pytest.mark.parametrize(("second", "callers"), [("", ["called by two"]), (f"// {IGNORE}", [])])
def test_directive_on_a_call_covers_that_call_alone(sandbox: Sandbox, second: str, callers: list[str]) -> None:
    sandbox.write("a.cpp", INCLUDE + f"BAD;\none(); // {IGNORE}\ntwo(); {second}")
    edges = [sandbox.edge(2, 0, "a.cpp", "two"), sandbox.edge(1, 0, "a.cpp", "one")]
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", node=0), edges=edges)
    diagnostics = sandbox.report(UNUSED)["diagnostics"]
    assert [[note["message"] for note in each["notes"]] for each in diagnostics] == [[name] for name in callers]


def test_pragma_counts_as_suppressed(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + "BAD;")
    sandbox.results_are(sandbox.finding("a.cpp", "BAD", muted_by_pragma=True))
    report = sandbox.report()
    assert (report["diagnostics"], report["summary"]["suppressed"]) == ([], 1)


@pytest.mark.parametrize(
    ("comment", "arguments", "is_unused"),
    [
        (IGNORE, [], True),
        ("NOLINTNEXTLINE(sycl-*)", [], True),
        (IGNORE, [f"-Wno-{RULE}"], False),
        (f"sycl-lint: ignore[{RULE}@sm_80]", [], True),
        (f"sycl-lint: ignore[{RULE}@intel_gpu_*]", [], False),
        (f"sycl-lint: ignore[{RULE}, unused-suppression]", [], False),
    ],
)
def test_unused(sandbox: Sandbox, comment: str, arguments: list[str], is_unused: bool) -> None:
    found = flagged_lines(sandbox, f"// {comment}\nint fine;", UNUSED, *arguments)
    assert found == [("unused-suppression", 2)] * is_unused


@pytest.mark.parametrize(("skipped_for", "count"), [(BOTH, 0), ((AMD,), 1)])
def test_directive_in_skipped_text_is_not_unused(sandbox: Sandbox, skipped_for: tuple[str, ...], count: int) -> None:
    path = sandbox.write("a.cpp", INCLUDE + f"#if X\nf(); // {IGNORE}\n#endif\n")
    sandbox.results_are(inactive=((Span(str(path), 2, 1, 4, 7), skipped_for),))
    assert len(sandbox.found(UNUSED)) == count


@pytest.mark.parametrize("opening", ["#if 0\n", "#if 0\n#elif 0\n"])
def test_directive_on_an_elif_between_skipped_branches(sandbox: Sandbox, opening: str) -> None:
    misspelt = "#elif __SYCL_TARGET_AMD_GPU_GFX90a__ // sycl-lint: ignore[unknown-architecture]\n"
    sandbox.write("a.cpp", f"{INCLUDE}{opening}{misspelt}int skipped;\n#endif\n")
    report = sandbox.report(UNUSED)
    assert (report["diagnostics"], report["summary"]["suppressed"]) == ([], 1)


@pytest.mark.parametrize("style", ["LLVM", "Google", "Mozilla", "GNU", "WebKit"])
@pytest.mark.parametrize("width", [40, 60, 80])
def test_directives_survive_clang_format(sandbox: Sandbox, style: str, width: int) -> None:
    def launch(body: str = "") -> str:
        return f"queue.parallel_for(range, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(BAD)]] {{{body}}});"

    two = f"sycl-lint: ignore[work-group-size, {RULE}@amd_gpu_*, {RULE}@nvidia_gpu_*] a reason that runs on and on"
    statements = [
        f"// {two}\n{launch()}",
        f"/* {two} */\n{launch()}",
        f"{launch()} // {two}",
        f"{launch()} /* {two} */",
        launch(f" // {IGNORE}\nwork();"),
        f"if (wanted) {{ // {two}\n{launch()}\n}}",
        f"// A line of prose that is much too long for any of the widths tried here\n//\n// {IGNORE}\n{launch()}",
        f"{launch()} // NOLINT(sycl-{RULE}, readability-magic-numbers)",
        f"// NOLINTNEXTLINE(sycl-{RULE}) with a reason that runs on and on\n{launch()}",
    ]
    path = sandbox.write(
        "a.cpp", INCLUDE + "void f() {\n" + "".join(f"{each}\ng(BAD);\n" for each in statements) + "}\n"
    )
    program = shutil.which("clang-format", path=Path(sys.executable).parent) or "clang-format"
    subprocess.run([program, "-i", f"--style={{BasedOnStyle: {style}, ColumnLimit: {width}}}", path], check=True)
    sandbox.flag_every("BAD")
    lines = path.read_text().splitlines()
    assert ["".join(lines[line - 1].split()) for _, line, _ in sandbox.found(UNUSED)] == ["g(BAD);"] * len(statements)
