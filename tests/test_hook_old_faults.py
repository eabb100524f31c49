"""The hook is blind to the old faults of other files, and does not analyse what a change cannot affect."""

from pathlib import Path

import pytest
from sandbox import INCLUDE, RULE, Sandbox, kernel_source
from test_hook import ARGUMENTS, BAD, ON_CUDA, blamed, caller, commit, git, repository, stage  # noqa: F401
from test_one_verdict import analysed  # noqa: F401

from sycl_lint.discovery.edits import Edit
from sycl_lint.driver.links import Links

DISPATCH = f"""{INCLUDE}#include <cstdio>
void launch{ARGUMENTS};
void sized(sycl::queue &q, int n);
static int block() {{ return 64; }}
static void narrow{ARGUMENTS} {{
  puts("narrow\\n");
  launch(q, r);
}}
static void wide(sycl::queue &q) {{ sized(q, block()); }}
int version() {{ return 0; }}
void dispatch{ARGUMENTS} {{
  narrow(q, r);
}}
void spread(sycl::queue &q) {{ wide(q); }}
"""
SIZED = INCLUDE + (
    "void sized(sycl::queue &q, int n) { q.parallel_for(sycl::nd_range<1>(n, n), [](sycl::nd_item<1>) {}); }\n"
)
PROJECT = {"k.cpp": BAD, "sized.cpp": SIZED, "dispatch.cpp": DISPATCH}


@pytest.mark.parametrize(
    ("old", "new", "others"),
    [
        ("void dispatch", "// A remark.\nvoid dispatch", []),
        ('"narrow', '"slim', []),
        ("return 0", "return 1", []),
        ("void dispatch", "static int spare = 3;\nint unused() { return spare; }\nvoid dispatch", []),
        ("<cstdio>", "<cstdio>\n#include <set>", []),
        ("return 64", "return 128", ["sized.cpp"]),
        ("  launch(q, r);", "  launch(q, {64, 64});", ["k.cpp"]),
    ],
)
def test_a_harmless_edit_passes_and_only_what_it_bears_on_is_analysed(
    sandbox: Sandbox,
    analysed: list[str],  # noqa: F811
    old: str,
    new: str,
    others: list[str],
) -> None:
    commit(sandbox, PROJECT)
    assert blamed(sandbox, {"dispatch.cpp": DISPATCH.replace(old, new)}) == []
    assert set(analysed) == {"dispatch.cpp", *others}


@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        ("return 64", "return 2048", "sized.cpp"),
        ("  narrow(q, r);", "  narrow(q, r);\n  launch(q, r);", "k.cpp"),
        ("wide(q); }", "wide(q); narrow(q, {64, 64}); }", "k.cpp"),
    ],
)
def test_a_new_value_or_a_new_way_is_refused(sandbox: Sandbox, old: str, new: str, culprit: str) -> None:
    commit(sandbox, PROJECT)
    assert blamed(sandbox, {"dispatch.cpp": DISPATCH.replace(old, new)}) == [culprit]


@pytest.mark.parametrize(
    ("careful", "careless"),
    [
        (f"/* sycl-lint: ignore[{RULE}] */", ""),
        ("/* sycl-lint: targets[nvidia*] */", "/* sycl-lint: targets[amd*] */"),
        (
            'if (q.get_device().get_info<sycl::info::device::vendor>().find("NVIDIA") != std::string::npos)',
            'if (q.get_device().get_info<sycl::info::device::vendor>().find("AMD") != std::string::npos)',
        ),
    ],
)
def test_an_edit_to_a_comment_or_a_literal_may_open_a_way(sandbox: Sandbox, careful: str, careless: str) -> None:
    commit(sandbox, {"k.cpp": BAD, "a.cpp": caller("a", guard=careful)})
    assert blamed(sandbox, {"a.cpp": caller("a", guard=careful) + "int spare;\n"}) == []
    assert blamed(sandbox, {"a.cpp": caller("a", guard=careless)}) == ["k.cpp"]


def test_a_helper_that_stops_refusing_opens_a_way(sandbox: Sandbox) -> None:
    check = "static void check(sycl::queue &q) { if (q.get_backend() != sycl::backend::ext_oneapi_cuda) throw 1; }\n"
    text = caller("a", guard="check(q);").replace("void a", check + "void a")
    commit(sandbox, {"k.cpp": BAD, "a.cpp": text})
    assert blamed(sandbox, {"a.cpp": text.replace("throw 1", "return")}) == ["k.cpp"]


def test_an_old_fault_in_a_header_blocks_only_a_commit_to_that_header(sandbox: Sandbox) -> None:
    header, user = "#pragma once\n" + BAD.replace("void launch", "inline void launch"), caller("a").partition(";")[2]
    user = f'#include "k.h"\n{user}'
    commit(sandbox, {"k.h": header, "a.cpp": user + kernel_source(8, name="old")})
    assert blamed(sandbox, {"k.h": header + "int twice(int);\n"}) == ["k.h"]
    git("reset", "-q", "--hard")
    assert blamed(sandbox, {"a.cpp": user}) == []
    assert blamed(sandbox, {"a.cpp": user + f"void b{ARGUMENTS} {{ launch(q, r); }}\n"}) == ["k.h"]


def test_an_importer_is_left_alone_if_what_it_imports_is_as_before(sandbox: Sandbox, analysed: list[str]) -> None:  # noqa: F811
    limit = f"{INCLUDE}int block() {{ return 64; }}\n"
    commit(
        sandbox,
        {"limit.cpp": limit, "k.cpp": SIZED + "int block();\nvoid run(sycl::queue &q) { sized(q, block()); }\n"},
    )
    assert blamed(sandbox, {"limit.cpp": f"#include <set>\n{limit}int spare() {{ return 1; }}\n"}) == []
    assert set(analysed) == {"limit.cpp"}
    assert blamed(sandbox, {"limit.cpp": limit.replace("64", "2048")}) == ["k.cpp"]


SHARED = f"""#pragma once
{INCLUDE}struct Shape {{ int dim; int size() const; }};
void note(int (*)());
#define REGISTER(stub, function) static int stub = (note(function), 0)
namespace gpu {{ int block(); }}
"""
BYSTANDER = f"""#include "shared.h"
{kernel_source(32)}int area(Shape shape) {{ return shape.dim * shape.size(); }}
namespace gpu {{ static int other() {{ return 1; }} }}
REGISTER(other_stub, &gpu::other);
"""
BLOCK = '#include "shared.h"\nnamespace gpu { int block() { return 64; } }\n'


@pytest.mark.parametrize(
    "addition",
    [
        "int size(int n) { return n; }\n",
        "int shape() { return 1; }\n",
        "REGISTER(block_stub, &gpu::block);\n",
        "struct Tile { int dim; int rows() { return dim * gpu::block(); } };\n",
        "int dimension(sycl::queue &q) { int dim; dim = q.get_device().is_gpu(); return dim; }\n",
    ],
)
def test_a_file_that_only_shares_a_word_with_an_edit_is_left_alone(
    sandbox: Sandbox,
    analysed: list[str],  # noqa: F811
    addition: str,
) -> None:
    commit(sandbox, {"shared.h": SHARED, "bystander.cpp": BYSTANDER, "block.cpp": BLOCK})
    assert blamed(sandbox, {"block.cpp": BLOCK.replace("64", "128") + addition}) == []
    assert set(analysed) == {"block.cpp"}


@pytest.mark.parametrize(
    "declaration",
    [
        "int block();",
        "struct Friendly { friend int block(); };\nint block(void);",
        "typedef int Getter();\nGetter block;",
        "#define DECLARE(name) int name();\nDECLARE(block)",
        "#define DECLARE(name) int name();\nDECLARE(block)\ninline void next() {}",
        "#define DECLARE_ALL int block();\nDECLARE_ALL",
    ],
)
def test_an_importer_is_found_however_the_function_is_declared(sandbox: Sandbox, declaration: str) -> None:
    limit = f'{INCLUDE}#include "block.h"\nint block() {{ return 64; }}\n'
    user = f'{SIZED}#include "block.h"\nvoid run(sycl::queue &q) {{ sized(q, block()); }}\n'
    commit(sandbox, {"block.h": declaration + "\n", "limit.cpp": limit, "k.cpp": user})
    assert blamed(sandbox, {"limit.cpp": limit.replace("64", "2048")}) == ["k.cpp"]


def test_the_last_commit_is_analysed_only_once(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    header = "#pragma once\n" + BAD.replace("void launch", "inline void launch")
    user = f'#include "k.h"\n{caller("a").partition(";")[2]}'
    commit(sandbox, {"k.h": header, "a.cpp": user})
    finished, finish = [], Links.finish
    monkeypatch.setattr(Links, "finish", lambda *arguments: finished.append(1) or finish(*arguments))
    counts = []
    for number in range(2):
        assert blamed(sandbox, {"a.cpp": f"{user}int spare() {{ return {number}; }}\n"}) == []
        counts.append(len(finished))
    assert counts == [2, 3]


def test_a_file_that_moves_opens_no_way(sandbox: Sandbox) -> None:
    commit(sandbox, PROJECT)
    git("mv", "dispatch.cpp", "moved.cpp")
    assert blamed(sandbox, {"moved.cpp": DISPATCH}) == []


def test_a_configuration_counts_only_if_its_settings_change(sandbox: Sandbox) -> None:
    commit(sandbox, {"k.cpp": BAD})
    settings = Path(".sycl-lint.toml").read_text()
    assert blamed(sandbox, {".sycl-lint.toml": f"# Our GPUs.\n{settings}"}) == []
    assert blamed(sandbox, {".sycl-lint.toml": f'{settings}define = ["A"]\n'}) == ["k.cpp"]


def since(sandbox: Sandbox, *arguments: str) -> list[str]:
    return [each["path"] for each in sandbox.report("-j1", "--since", *arguments, targets=())["diagnostics"]]


def test_since_reports_what_a_branch_brings(sandbox: Sandbox) -> None:
    commit(
        sandbox, {"k.cpp": BAD, "a.cpp": caller("a", guard=ON_CUDA), "old.cpp": INCLUDE + kernel_source(8, name="b")}
    )
    git("switch", "-qc", "topic")
    git("switch", "-q", "main")
    commit(sandbox, {"old.cpp": INCLUDE})
    git("switch", "-q", "topic")
    assert since(sandbox, "main") == []
    git("rm", "-q", "a.cpp")
    commit(sandbox, {"notes.txt": ""})
    assert since(sandbox, "main") == since(sandbox, "main...HEAD") == ["k.cpp"]
    assert since(sandbox, "HEAD") == []
    Path("old.cpp").write_text(INCLUDE + kernel_source(16, name="b"))
    assert since(sandbox, "HEAD") == ["old.cpp"]


def test_since_checks_the_named_paths_against_a_change_outside_them(sandbox: Sandbox) -> None:
    sized = f'{INCLUDE}#include "w.h"\n{kernel_source("W")}'
    commit(sandbox, {"include/w.h": "#define W 64\n", "src/k.cpp": sized, "demo/k.cpp": sized})
    commit(sandbox, {"include/w.h": "#define W 32\n", "demo/other.cpp": BAD})
    assert since(sandbox, "HEAD~1", "src", "-Iinclude") == ["src/k.cpp"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--since", "nowhere"], "no commit 'nowhere'"),
        (["--since=--all"], "no commit"),
        (["--since=HEAD", "x"], "x: no"),
    ],
)
def test_since_names_what_is_wrong(sandbox: Sandbox, arguments: list[str], said: str) -> None:
    run = sandbox.run(*arguments)
    assert run.status == 2 and said in run.err


@pytest.mark.parametrize(
    ("new", "names"),
    [
        (b"#define A 1\r\n\r\nint n = 2;\r\nint f() { return A; } // why\r\nvoid g() { n++; }\r\n", set()),
        (b"#define A 2\nint n = 2;\nint f() { return A; }\nvoid g() { n++; }\n", {b"A"}),
        (b"#define A 1\nint n = 3;\nint f() { return A; }\nvoid g() { n++; }\nvoid h();\n", {b"n", b"h"}),
        (b"#define A 1\nint n = 2;\nint f() { return A; }\nvoid g() {\n#ifdef X\nn++;\n#endif\n}\n", {b"g"}),
        (
            b"#define A 1\nint n = 2;\n#if X\nint f() { return A; }\nvoid g() { n++; }\n#endif\n",
            {b"A", b"n", b"f", b"g"},
        ),
        (
            b'#include "x.h"\n#define A 1\nint n = 2;\nint f() { return A; }\nvoid g() { n++; }\n',
            {b"A", b"n", b"f", b"g"},
        ),
    ],
)
def test_the_names_that_an_edit_changes(new: bytes, names: set[bytes]) -> None:
    assert Edit(b"#define A 1\nint n = 2;\nint f() { return A; }\nvoid g() { n++; }\n", new).names == names


def test_a_function_below_a_lone_macro_changes_only_itself() -> None:
    old = b"WARNINGS_OFF\n\nvoid f() {}\nWARNINGS_ON\n"
    assert Edit(old, old + b"\nvoid g() {}\n").names == {b"g"}
