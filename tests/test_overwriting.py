"""A run never writes its report or its baseline over a file that it reads."""

import json
import os
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, Sandbox

DATABASE = [{"directory": ".", "file": "a.cpp", "command": "icpx -fsycl @flags.rsp -c a.cpp"}]


@pytest.fixture
def project(sandbox: Sandbox) -> Sandbox:
    files = {
        "a.cpp": INCLUDE + '#include "table.dat"\n#include "empty.def"\nBAD;\n',
        "table.dat": "// a header\n",
        "empty.def": "",
        "excluded.cpp": "int x;\n",
        "lint.toml": f'targets = ["{AMD}"]\nexclude = ["excluded.cpp"]\ncompile-commands = "."\n',
        "compile_commands.json": json.dumps([DATABASE[0] | {"directory": str(sandbox.root)}]),
        "flags.rsp": "-DX",
        ".gitignore": "",
    }
    for name, text in files.items():
        sandbox.write(name, text)
    Path("symbolic").symlink_to("a.cpp")
    os.link("table.dat", "hard")
    sandbox.flag_every("BAD")
    assert sandbox.run("--config=lint.toml", "--write-baseline=known.json").status == 0
    return sandbox


def contents() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("option", ["--output", "--write-baseline"])
def test_no_input_is_overwritten(project: Sandbox, option: str) -> None:
    before = contents()
    for name in (*(path.name for path in before if path.name != "known.json"), "absent/../a.cpp"):
        run = project.run("--config=lint.toml", option, name)
        assert (run.status, f"{option} would overwrite {name}" in run.err, contents()) == (2, True, before)


def test_the_report_replaces_no_baseline(project: Sandbox) -> None:
    before = contents()
    for option, name in (("--baseline", "known.json"), ("--write-baseline", "new.json")):
        run = project.run("--config=lint.toml", option, name, "--output", f"./{name}")
        assert (run.status, "which is a baseline" in run.err, contents()) == (2, True, before)


def test_an_earlier_report_is_replaced(project: Sandbox) -> None:
    report = project.write("report.json", "old")
    assert project.run("--config=lint.toml", "--format=json", "--output=report.json").status == 0
    assert len(json.loads(report.read_text())["diagnostics"]) == 1


def test_a_header_that_only_a_macro_names_is_kept(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + "#define TEXT(x) #x\n#include TEXT(table.dat)\n")
    header = sandbox.write("table.dat", "int x;\n")
    assert (sandbox.run("--targets", AMD, "--output=table.dat").status, header.read_text()) == (2, "int x;\n")
