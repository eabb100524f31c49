"""`--hook` in a git project: it refuses what the whole run would refuse because of the commit."""

import json
import os
import subprocess

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox, kernel_source

from sycl_lint.discovery import neighbours
from sycl_lint.discovery.definitions import definitions_in, may_export
from sycl_lint.run import pipeline

ARGUMENTS = "(sycl::queue &q, sycl::nd_range<1> r)"
ON_CUDA = "if (q.get_backend() == sycl::backend::ext_oneapi_cuda)"
BAD = INCLUDE + kernel_source(32)


def caller(name: str, callee: str = "launch", guard: str = "") -> str:
    return f"{INCLUDE}void {callee}{ARGUMENTS};\nvoid {name}{ARGUMENTS} {{\n  {guard} {callee}(q, r);\n}}\n"


def git(*arguments: str) -> None:
    subprocess.run(("git", "-c", "user.name=T", "-c", "user.email=t@example.org", *arguments), check=True)


def stage(sandbox: Sandbox, files: dict[str, str]) -> None:
    for name, content in files.items():
        git("add", str(sandbox.write(name, content)))


def commit(sandbox: Sandbox, files: dict[str, str]) -> None:
    stage(sandbox, files)
    git("commit", "-qm", "Change")


def blamed(sandbox: Sandbox, files: dict[str, str], *flags: str) -> list[str]:
    """The files with a fault, or the messages that have no place."""
    stage(sandbox, files)
    diagnostics = sandbox.report("--staged", "-Werror", "-j1", *files, *flags, targets=())["diagnostics"]
    return [each["path"] or each["message"] for each in diagnostics]


@pytest.fixture(autouse=True)
def repository(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git("-c", "init.defaultBranch=main", "init", "-q")
    commit(sandbox, {".sycl-lint.toml": f'targets = ["{AMD}"]\n'})


def test_a_careless_caller_is_refused_but_not_an_old_fault_beside_its_kernel(sandbox: Sandbox) -> None:
    commit(sandbox, {"k.cpp": BAD + kernel_source(8, name="old"), "a.cpp": caller("a", guard=ON_CUDA)})
    assert blamed(sandbox, {"new.cpp": caller("b", guard=ON_CUDA)}) == []
    assert blamed(sandbox, {"new.cpp": caller("b")}) == ["k.cpp"]
    assert blamed(sandbox, {"a.cpp": caller("a", guard=ON_CUDA)}) == []
    assert blamed(sandbox, {"a.cpp": caller("a", guard=f"/* sycl-lint: ignore[{RULE}] */")}) == []


def test_a_removed_guard_is_refused_unless_another_is_above_it(sandbox: Sandbox) -> None:
    commit(sandbox, {"k.cpp": BAD, "low.cpp": caller("low"), "mid.cpp": caller("mid", "low", ON_CUDA)})
    assert blamed(sandbox, {"mid.cpp": caller("mid", "low")}) == ["k.cpp"]
    stage(sandbox, {"top.cpp": caller("top", "mid", ON_CUDA)})
    assert blamed(sandbox, {"mid.cpp": caller("mid", "low")}) == []


@pytest.mark.parametrize(("guard", "expected"), [(ON_CUDA, []), ("", ["k.cpp"])])
def test_each_part_of_a_split_list_judges_as_the_whole(sandbox: Sandbox, guard: str, expected: list[str]) -> None:
    files = {"k.cpp": BAD, "caller.cpp": caller("run", guard=guard)}
    stage(sandbox, files)
    for name, content in files.items():
        assert blamed(sandbox, {name: content}) == expected


def test_a_careful_caller_in_the_commit_does_not_hide_a_careless_one_outside(sandbox: Sandbox) -> None:
    commit(sandbox, {"k.cpp": INCLUDE + kernel_source(64), "old.cpp": caller("old")})
    assert blamed(sandbox, {"k.cpp": BAD, "a.cpp": caller("a", guard=ON_CUDA)}) == ["k.cpp"]


@pytest.mark.parametrize(
    ("declaration", "definition", "call"),
    [
        ("void solve();", "void solve()", "solve();"),
        ("namespace n { struct S { void go() const; }; }", "void n::S::go() const", "n::S().go();"),
        ("void solve();\n#define GO solve()", "void solve()", "GO;"),
    ],
)
def test_a_chain_of_files_with_no_sycl(sandbox: Sandbox, declaration: str, definition: str, call: str) -> None:
    files = {
        "k.cpp": BAD + "void step() { sycl::queue q; launch(q, {1, 1}); }\n",
        "api.h": declaration + "\n",
        "plain.cpp": f'#include "api.h"\nvoid step();\n{definition} {{ step(); }}\n',
        "top.cpp": f'{INCLUDE}#include "api.h"\nvoid top(sycl::queue &q) {{ {ON_CUDA} {{ {call} }} }}\n',
    }
    commit(sandbox, files)
    assert blamed(sandbox, {"plain.cpp": files["plain.cpp"]}) == []
    assert blamed(sandbox, {"main.cpp": f'#include "api.h"\nint main() {{ {call} }}\n'}) == ["k.cpp"]


def test_plain_code_that_leads_to_no_sycl_is_not_parsed(sandbox: Sandbox) -> None:
    util = "void launch();\nint twice(int a) { return 2 * a; }\nvoid other() { launch(); }\n"
    commit(sandbox, {"k.cpp": BAD, "util.cpp": util})
    sandbox.flag_every("int")
    assert blamed(sandbox, {"main.cpp": "int twice(int);\nint main() { return twice(1); }\n", "README": "k"}) == []
    assert sandbox.units == []


def test_losing_the_last_careful_caller_is_refused(sandbox: Sandbox) -> None:
    commit(sandbox, {"k.cpp": BAD, "a.cpp": caller("a", guard=ON_CUDA), "b.cpp": caller("b", guard=ON_CUDA)})
    git("rm", "-q", "b.cpp")
    assert blamed(sandbox, {}) == []
    git("commit", "-qm", "Change")
    assert blamed(sandbox, {"a.cpp": INCLUDE}) == ["k.cpp"]
    git("rm", "-qf", "a.cpp")
    assert blamed(sandbox, {}) == ["k.cpp"]


@pytest.mark.parametrize(
    ("name", "preamble", "flags"),
    [
        ("w.def", '#include "w.def"', ""),
        ("width", '#include "outer.tbl"', ""),
        ("w.h", "", "-include w.h"),
        ("width", "", "-include outer.tbl"),
        ("w.cfg", "#include NAME", "'-DNAME=\"w.cfg\"'"),
        ("w.h", "#define TEXT(x) #x\n#define OF(x) TEXT(x)\n#include OF(STEM.h)", "-DSTEM=w"),
        (
            "w_amd.h",
            "#define TEXT(x) #x\n#define PASTED(x) OF2(w_##x.h)\n#define OF2(x) TEXT(x)\n#include PASTED(amd)",
            "",
        ),
    ],
)
def test_any_header_that_reaches_a_kernel(sandbox: Sandbox, name: str, preamble: str, flags: str) -> None:
    entries = [
        {"directory": str(sandbox.root), "file": file, "command": f"icpx -fsycl {own}"}
        for file, own in (("k.cpp", flags), ("old.cpp", ""))
    ]
    sandbox.write("compile_commands.json", json.dumps(entries))
    files = {"k.cpp": f"{INCLUDE}{preamble}\n{kernel_source('W')}", "outer.tbl": '#include "width"\n'}
    commit(sandbox, files | {name: "#define W 64\n", "old.cpp": INCLUDE + kernel_source(8, name="old")})
    assert blamed(sandbox, {name: "#define W 32\n"}, "-p", ".") == ["k.cpp"]


def test_a_changed_database_or_a_deleted_configuration_rechecks_its_files(sandbox: Sandbox) -> None:
    entry = {"directory": str(sandbox.root), "file": "sub/k.cpp", "command": "icpx @flags.rsp"}
    files = {"sub/k.cpp": INCLUDE + kernel_source("W"), "flags.rsp": "-DW=64"}
    commit(sandbox, files | {"compile_commands.json": json.dumps([entry])})
    assert blamed(sandbox, {"flags.rsp": "-DW=32"}, "-p", ".") == ["sub/k.cpp"]
    commit(sandbox, {"sub/.sycl-lint.toml": 'targets = ["sm_80"]'})
    git("rm", "-q", "sub/.sycl-lint.toml")
    assert blamed(sandbox, {}, "-p", ".") == ["sub/k.cpp"]


def test_an_untracked_file_neither_excuses_nor_blocks(sandbox: Sandbox) -> None:
    sandbox.write("scratch.cpp", caller("y", guard=ON_CUDA))
    sandbox.write("sub/.sycl-lint.toml", 'targets = ["sm_80"]')
    assert blamed(sandbox, {"sub/k.cpp": BAD}) == ["sub/k.cpp"]
    stage(sandbox, {"sub/k.cpp": INCLUDE + kernel_source(64)})
    sandbox.write("scratch.cpp", BAD)
    assert blamed(sandbox, {".sycl-lint.toml": f'targets = ["{AMD}"]'}) == []


@pytest.mark.parametrize("flags", [[], ["-Iinclude"]])
@pytest.mark.parametrize(
    ("stray", "preamble"),
    [("src/w.h", ""), ("src/local.h", '#if __has_include("local.h")\n#include "local.h"\n#endif\n')],
)
def test_an_untracked_header_counts_only_if_git_ignores_it(
    sandbox: Sandbox, stray: str, preamble: str, flags: list[str]
) -> None:
    commit(sandbox, {"include/w.h": "#ifndef W\n#define W 32\n#endif\n"})
    sandbox.write(stray, "#define W 64\n")
    kernel = {"src/k.cpp": f'{INCLUDE}{preamble}#include "w.h"\n{kernel_source("W")}'}
    assert blamed(sandbox, kernel, *flags) == ["src/k.cpp"]
    sandbox.write(".gitignore", stray)
    assert blamed(sandbox, kernel, *flags) == []


def test_a_search_that_gives_up_says_so(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(pipeline, "_MOST_OUTSIDE_CALLERS", 1)
    commit(sandbox, {"k.cpp": BAD, "low.cpp": caller("low")})
    (message,) = blamed(sandbox, {"top.cpp": caller("top", "low")})
    assert "not followed" in message


def test_the_search_for_a_guard_is_bounded(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    """Too many callers to import."""
    start = f"{INCLUDE}void launch{ARGUMENTS};\nvoid start() {{ sycl::queue q; launch(q, {{1, 1}}); }}\n"
    guarded = f"{INCLUDE}void start();\nvoid NAME(sycl::queue &q) {{ {ON_CUDA} start(); }}\n"
    tops = {f"{name}.cpp": guarded.replace("NAME", name) for name in ("one", "other")}
    monkeypatch.setattr(neighbours, "MOST_CALLING_FILES", 1)
    commit(sandbox, {"k.cpp": BAD, "start.cpp": start} | tops)
    assert blamed(sandbox, {"k.cpp": BAD + "// A remark.\n"}) == []
    monkeypatch.setattr(pipeline, "_MOST_OUTSIDE_CALLERS", 1)
    run = sandbox.run("--hook", "-Werror", "k.cpp")
    assert run.status == 1 and "a guard may have been missed" in run.out


@pytest.mark.parametrize(
    ("text", "exported"),
    [
        (b'extern "C" { void a() { x(); } }\nstatic void b() {}\nvoid c();', {b"a"}),
        (b"S::S() : m{1} { x(); }\nvoid T::operator()() {}", {b"S", b"T"}),
        (b"template void a<int>(int);\nstruct S { void b() {} };", {b"a"}),
        (b"void a(P p = {}) { x(); }\nauto b() -> int { return 1; }", {b"a", b"b"}),
        (b"#if A\nvoid a() {\n#else\nvoid a(int) {\n#endif\n}\nvoid b() {}", {b"a", b"b"}),
    ],
)
def test_definitions_from_text(text: bytes, exported: set[bytes]) -> None:
    assert definitions_in(text).exported == exported
    assert all(may_export(text, name) for name in exported) and not may_export(text, b"x")


def test_a_way_to_a_kernel_is_refused_where_the_diagnostic_is_at_its_typedef(sandbox: Sandbox) -> None:
    launches = (
        f"void {name}{ARGUMENTS} {{ q.single_task([v = (real *)8] {{ *v += 1; }}); }}\n" for name in ("launch", "old")
    )
    source = INCLUDE + "typedef double real;\n" + "".join(launches)
    guard = "if (q.get_device().has(sycl::aspect::fp64))"
    commit(sandbox, {".sycl-lint.toml": 'targets = ["intel_gpu_dg2_g10"]\n', "k.cpp": source})
    assert blamed(sandbox, {"new.cpp": caller("b", guard=guard)}) == []
    assert blamed(sandbox, {"new.cpp": caller("b")}) == ["k.cpp"]
