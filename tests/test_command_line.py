import os
import subprocess
import sys

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox, kernel_source

import sycl_lint
from sycl_lint.config.command_line import parse_command_line
from sycl_lint.config.rules import rule_names
from sycl_lint.discovery import Failure

PROGRAM = (sys.executable, "-m", "sycl_lint")


def test_flags_and_paths_mix_as_in_clang() -> None:
    line = (
        "a.cpp -Iinc -I two -isystem/sys -DA=1 -D B -UC --std=c++20 b.cpp -Werror=limits -j2 -pbuild c.cpp -w -- -d.cpp"
    )
    options = parse_command_line(line.split()).options
    assert options.paths == ("a.cpp", "b.cpp", "c.cpp", "-d.cpp")
    assert options.flags.include_dirs == (os.path.abspath("inc"), os.path.abspath("two"))
    assert options.flags.system_dirs == (os.path.abspath("/sys"),)
    assert (options.flags.macros, options.flags.std) == (("-DA=1", "-DB", "-UC"), "c++20")
    assert (options.warnings, options.no_warnings) == (("error=limits",), True)
    assert (options.jobs, options.compile_commands) == (2, "build")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "--targets amd_gpu_gfx90a"),
        ("--targets ,", "no targets"),
        ("--target sm_80", "did you mean '--targets'"),
        ("--targets sm_800", "sm_80"),
        ("--targets sm_80 missing.cpp", "missing.cpp"),
        ("--targets sm_80 docs", "no C++"),
        ("--targets sm_80 -Wno-such-thing", "unknown warning option"),
        ("--targets sm_80 -std=c++14", "invalid standard"),
        ("--targets sm_80 -include missing.h", "not found"),
        ("--targets sm_80 -I", "'-I' is missing"),
        ("--targets sm_80 -j0", "1 or more"),
        ("--targets sm_80 --format xml", "invalid choice"),
        ("--targets sm_80 --config missing.toml", "missing.toml"),
        ("--targets sm_80 --output docs", "cannot write"),
        ("--explain work-groups-size", "did you mean 'work-group-size'"),
    ],
)
def test_bad_usage(sandbox: Sandbox, line: str, message: str) -> None:
    sandbox.write("a.cpp", INCLUDE)
    sandbox.write("docs/a.md", "")
    sandbox.results_are()
    run = sandbox.run(*line.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_reference(sandbox: Sandbox) -> None:
    assert sandbox.run("--explain", RULE).out.startswith(f"# {RULE}\n")
    assert tuple(line.split()[0] for line in sandbox.run("--list-rules").out.splitlines()[1:]) == rule_names()
    assert "intel_gpu_dg2_g10" in sandbox.run("--list-targets").out


def test_only_a_hook_needs_no_targets_for_plain_cpp(sandbox: Sandbox) -> None:
    sandbox.write("plain.cpp", "int main() {}")
    sandbox.write("a.cpp", INCLUDE)
    assert sandbox.run("plain.cpp", "--targets", AMD) == (0, "", "No SYCL code in 1 file.\n")
    assert [sandbox.run(*line.split()).status for line in ("plain.cpp", "--hook plain.cpp", "--hook a.cpp")] == [
        2,
        0,
        2,
    ]


def test_a_commit_without_sycl_imports_nothing_heavy(sandbox: Sandbox) -> None:
    sandbox.write("plain.cpp", "int main() {}")
    sandbox.write(".sycl-lint.toml", f'targets = ["{AMD}"]\nexclude = ["third_party/"]')
    script = (
        "import sys; old = set(sys.modules); from sycl_lint.cli import main; main(); print(*set(sys.modules) - old)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, "--hook", "-Werror", "plain.cpp"], capture_output=True, text=True
    )
    heavy = "clang tree_sitter pygments pathspec multiprocessing dataclasses pathlib json difflib shutil hashlib"
    assert "sycl_lint.run.pipeline" in run.stdout.split()
    assert set(run.stdout.split()).isdisjoint(heavy.split())


def test_a_closed_pipe_ends_quietly() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*PROGRAM, "--list-targets"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_ctrl_c_ends_quietly(sandbox: Sandbox) -> None:
    def interrupt(_: object) -> Failure:
        raise KeyboardInterrupt

    sandbox.write("a.cpp", INCLUDE)
    sandbox.analyse_with(interrupt)
    assert sandbox.run("--targets", AMD) == (130, "", "")


def test_lint_returns_diagnostics(sandbox: Sandbox) -> None:
    path = sandbox.write("a.cpp", INCLUDE + "BAD;")
    sandbox.flag_every("BAD")
    (diagnostic,) = sycl_lint.lint([path], targets=["gfx90a"], flags=["-Werror", "-DX"])
    assert diagnostic == (RULE, "error", "bad on gfx90a", sandbox.span("a.cpp", "BAD"), 16, ("gfx90a",), (), (), None)


def test_lint_raises_rather_than_pass_unseen(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE)
    sandbox.analyse_with(lambda unit: Failure(unit.path, "crashed"))
    with pytest.raises(sycl_lint.AnalysisError, match="crashed"):
        sycl_lint.lint("a.cpp", AMD)
    with pytest.raises(sycl_lint.UsageError, match="no targets"):
        sycl_lint.lint("a.cpp")


def test_a_pipe_that_closes_midway_is_noticed_when_unbuffered(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + "// sycl-lint: ignore[no-such-rule]\nvoid f(sycl::queue);\n" * 1000)
    command = [*PROGRAM, "-j1", "--targets", AMD]
    environment = {**os.environ, "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment) as process:
        assert process.stdout and process.stderr and process.stdout.read(1)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_lint_needs_no_main_guard_where_workers_are_spawned(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + kernel_source(16))
    script = f"""
import multiprocessing, sycl_lint
spawning = multiprocessing.get_context("spawn")
multiprocessing.get_context = lambda method=None: spawning
print(*(each.rule for each in sycl_lint.lint("a.cpp", "{AMD}", jobs=1, use_cache=False)))
"""
    run = subprocess.run([sys.executable, sandbox.write("script.py", script)], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("incorrect-sub-group-size\n", "")
