import json
import shutil
from pathlib import Path

import pytest
from sandbox import AMD, BOTH, INCLUDE, NVIDIA, RULE, Sandbox

from sycl_lint.discovery import Failure

USE = ("--baseline", "known.json")
WRITE = ("--write-baseline", "known.json")


def function(name: str) -> str:
    return f"void {name}() {{\n  run(range, BAD);\n  {name}_done();\n}}\n"


def entries(sandbox: Sandbox) -> list[tuple[str, str, int]]:
    rows = json.loads((sandbox.root / "known.json").read_text())["entries"]
    return [(row["path"], row["target"], row["count"]) for row in rows]


@pytest.fixture(autouse=True)
def recorded(sandbox: Sandbox) -> None:
    sandbox.write("src/a.cpp", INCLUDE + function("one") + function("two"))
    sandbox.write("src/b.cpp", INCLUDE + function("three"))
    sandbox.flag_every("BAD")
    assert sandbox.found("-Werror", *WRITE) == []


def test_known_faults_pass_and_are_counted(sandbox: Sandbox) -> None:
    report = sandbox.report(*USE, targets=["SM_80", "gfx90a:xnack+"])
    assert (report["diagnostics"], report["summary"]["baselined"], report["stale_baseline_entries"]) == ([], 3, [])


def test_version_1_is_still_read(sandbox: Sandbox) -> None:
    shutil.copy(Path(__file__).parent / "data" / "baseline-v1.json", "v1.json")
    assert sandbox.found("--baseline", "v1.json") == []


def test_moving_and_reformatting_change_nothing(sandbox: Sandbox) -> None:
    before = (sandbox.root / "known.json").read_bytes()
    code = function("three").replace("(range, ", " ( range, // why\n\t")
    sandbox.write("src/b.cpp", f"{INCLUDE}\n\n// a comment\n{code}".replace("\n", "\r\n"))
    assert sandbox.found(*USE) == []
    sandbox.report(*WRITE)
    assert (sandbox.root / "known.json").read_bytes() == before


@pytest.mark.parametrize("position", [0, 1, 2])
def test_the_new_copy_is_the_one_reported(sandbox: Sandbox, position: int) -> None:
    functions = [function("one"), function("two")]
    functions.insert(position, function("new"))
    sandbox.write("src/a.cpp", INCLUDE + "".join(functions))
    assert sandbox.found(*USE) == [(RULE, 3 + 4 * position, [*BOTH])]


def test_a_long_function_copied_above_itself_is_the_one_reported(sandbox: Sandbox) -> None:
    body = "() {\n" + "  step();" * 100 + "\n  run(BAD);\n" + "  step();" * 100 + "\n}\n"
    sandbox.write("src/b.cpp", f"{INCLUDE}void old{body}")
    sandbox.report(*WRITE)
    sandbox.write("src/b.cpp", f"{INCLUDE}void copy{body}void old{body}")
    assert sandbox.found(*USE) == [(RULE, 4, [*BOTH])]


def test_another_fault_cannot_take_the_place_of_a_mended_one(sandbox: Sandbox) -> None:
    sandbox.write("src/b.cpp", INCLUDE + "void f() { other(BAD); }")
    assert len(sandbox.found(*USE)) == 1


def test_a_new_target_is_new(sandbox: Sandbox) -> None:
    assert sandbox.found("src/b.cpp", *USE, targets=[AMD, "sm_90"]) == [(RULE, 3, ["sm_90"])]


def test_it_works_from_another_folder(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir("src")
    assert sandbox.found("--baseline", "../known.json") == []


@pytest.mark.parametrize("content", [INCLUDE, "int no_sycl;"])
def test_stale_only_where_checked(sandbox: Sandbox, content: str) -> None:
    sandbox.write("src/b.cpp", content)

    def stale(*arguments: str) -> list[tuple[str, str]]:
        report = sandbox.report(*USE, *arguments, targets=[AMD])
        return [(entry["path"], entry["target"]) for entry in report["stale_baseline_entries"]]

    assert stale() == stale("src/b.cpp") == [("src/b.cpp", AMD)]
    assert stale("src/a.cpp") == stale(f"-Wno-{RULE}") == []
    run = sandbox.run(*USE, "-Werror", "--targets", AMD)
    assert (run.status, "1 stale baseline entry" in run.err) == (0, True)


def test_writing_for_a_subset_keeps_the_rest(sandbox: Sandbox) -> None:
    sandbox.write("src/b.cpp", INCLUDE)
    assert "keeping 3" in sandbox.run("src/b.cpp", *WRITE, "--targets", AMD).err
    assert entries(sandbox) == [("src/a.cpp", AMD, 2), ("src/a.cpp", NVIDIA, 2), ("src/b.cpp", NVIDIA, 1)]


def test_writing_drops_deleted_files(sandbox: Sandbox) -> None:
    (sandbox.root / "src/a.cpp").unlink()
    sandbox.report(*WRITE)
    assert entries(sandbox) == [("src/b.cpp", AMD, 1), ("src/b.cpp", NVIDIA, 1)]


def test_a_run_with_a_failure_writes_nothing(sandbox: Sandbox) -> None:
    sandbox.analyse_with(lambda unit: Failure(unit.path, "crashed"))
    run = sandbox.run("--write-baseline", "new.json", "--targets", AMD)
    assert (run.status, "not written" in run.err, Path("new.json").exists()) == (2, True, False)


def test_saved_on_windows(sandbox: Sandbox) -> None:
    sandbox.write("known.json", "\ufeff" + Path("known.json").read_text().replace("\n", "\r\n"))
    assert sandbox.found(*USE) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "line 1"),
        ("<<<<<<< HEAD", "line 1"),
        ("[]", "no 'version'"),
        ('{"version": 3}', "its version is 3"),
        ('{"version": 1, "diagnostics": []}', "no list of 'entries'"),
        ('{"version": 1, "entries": [{"path": 1}]}', "entry 1 has no valid 'path'"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_broken_baseline_never_passes(sandbox: Sandbox, content: str | bytes, cause: str) -> None:
    sandbox.write("known.json", content)
    sandbox.write("plain.cpp", "int no_sycl;")
    run = sandbox.run("plain.cpp", *USE, "--targets", AMD)
    assert (run.status, "known.json" in run.err, cause in run.err) == (2, True, True)


def test_the_configured_baseline_can_be_created(sandbox: Sandbox) -> None:
    sandbox.write(".sycl-lint.toml", f'targets = ["{AMD}"]\nbaseline = "new.json"')
    assert "create it with --write-baseline new.json" in sandbox.run().err
    assert sandbox.run("--write-baseline", "new.json").status == sandbox.run("-Werror").status == 0


@pytest.mark.parametrize(("folder", "baseline"), [("../link/src", "known.json"), ("src", "../link/known.json")])
def test_paths_through_a_link_match(sandbox: Sandbox, folder: str, baseline: str) -> None:
    (sandbox.root.parent / "link").symlink_to(sandbox.root)
    before = Path("known.json").read_bytes()
    report = sandbox.report(folder, "--baseline", baseline)
    assert (report["diagnostics"], report["stale_baseline_entries"]) == ([], [])
    sandbox.report(folder, "--write-baseline", baseline)
    assert Path("known.json").read_bytes() == before
