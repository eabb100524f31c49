"""An edit in one file brings about a fault through another: the command line, the hook and the server all see it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pytest
from editor import Editor
from lsprotocol import types
from sandbox import INCLUDE, RULE, Sandbox, kernel_source
from test_hook import BAD, ON_CUDA, blamed, caller, commit, repository, stage  # noqa: F401
from test_server import rules, served

from sycl_lint.config.options import Options
from sycl_lint.driver.scheduler import Scheduler
from sycl_lint.session import Session


class Edit(NamedTuple):
    """The files are right until `old` becomes `new` in edited.cpp."""

    files: dict[str, str]
    old: str
    new: str
    rule: str
    faulty: str = "k.cpp"

    @property
    def after(self) -> dict[str, str]:
        return {"edited.cpp": self.files["edited.cpp"].replace(self.old, self.new)}


def sized(size: str, name: str = "launch", parameters: str = "sycl::queue &q") -> str:
    return (
        f"void {name}({parameters}) {{ q.parallel_for(sycl::nd_range<1>(8192, {size}), [](sycl::nd_item<1>) {{}}); }}\n"
    )


TOO_LARGE = "work-group-size"
LIMIT = "q.get_device().get_info<sycl::info::device::max_work_group_size>()"
MIRROR = "SYCL_EXTERNAL void mirror(int *v, int *tile, sycl::nd_item<1> it)"
TWO_KERNELS = """{
  q.single_task([=] { *a = 1; });
  q.single_task([=] { *b = *a; });
  q.wait();
}
"""
IN_ORDER = "sycl::property::queue::in_order{}"
EDITS = {
    "body": Edit(
        {
            "k.cpp": f"""{INCLUDE}{MIRROR};
void launch(sycl::queue &q, int *v) {{
  q.submit([&](sycl::handler &h) {{
    sycl::local_accessor<int> tile(64, h);
    h.parallel_for(sycl::nd_range<1>(1024, 64), [=](sycl::nd_item<1> it) {{ mirror(v, &tile[0], it); }});
  }});
}}
""",
            "edited.cpp": f"""{INCLUDE}{MIRROR} {{
  tile[it.get_local_id(0)] = v[it.get_global_id(0)];
  it.barrier();
  v[it.get_global_id(0)] = tile[63 - it.get_local_id(0)];
}}
""",
        },
        "it.barrier();",
        "",
        "local-memory-race",
        "edited.cpp",
    ),
    "result": Edit(
        {
            "k.cpp": INCLUDE + "size_t largest();\n" + sized("largest()"),
            "middle.cpp": "#include <cstddef>\nint base();\nsize_t largest() { return 2 * base(); }\n",
            "edited.cpp": "static int inner() { return 128; }\nint base() { return inner(); }\n",
        },
        "128",
        "1024",
        TOO_LARGE,
    ),
    "constant": Edit(
        {"k.cpp": INCLUDE + "extern const int most;\n" + sized("most"), "edited.cpp": "extern const int most = 256;\n"},
        "256",
        "2048",
        TOO_LARGE,
    ),
    "cached limit": Edit(
        {
            "c.h": INCLUDE + "struct C { size_t most; void ask(sycl::queue &); size_t items() { return most; } };\n",
            "k.cpp": '#include "c.h"\n' + sized("c.items()", parameters="sycl::queue &q, C &c"),
            "edited.cpp": f'#include "c.h"\nvoid C::ask(sycl::queue &q) {{ most = 1 * {LIMIT}; }}\n',
        },
        "1 *",
        "2 *",
        TOO_LARGE,
    ),
    "member queue": Edit(
        {
            "c.h": INCLUDE + "struct C { sycl::queue q; C(); void run(int *a, int *b); };\n",
            "k.cpp": '#include "c.h"\nvoid C::run(int *a, int *b) ' + TWO_KERNELS,
            "edited.cpp": f'#include "c.h"\nC::C() : q({IN_ORDER}) {{}}\n',
        },
        IN_ORDER,
        "sycl::gpu_selector_v",
        "missing-wait",
    ),
    "caller's queue": Edit(
        {
            "k.cpp": INCLUDE + "void run(sycl::queue &q, int *a, int *b) " + TWO_KERNELS,
            "edited.cpp": f"{INCLUDE}void run(sycl::queue &, int *, int *);\n"
            f"void top() {{ sycl::queue q{{{IN_ORDER}}}; int *a = sycl::malloc_device<int>(1, q); run(q, a, a); }}\n",
        },
        IN_ORDER,
        "",
        "missing-wait",
    ),
    "caller's value": Edit(
        {
            "k.cpp": INCLUDE + sized("n", parameters="sycl::queue &q, int n"),
            "edited.cpp": INCLUDE + "void launch(sycl::queue &, int);\nvoid top(sycl::queue &q) { launch(q, 256); }\n",
        },
        "256",
        "2048",
        TOO_LARGE,
    ),
    "value that a caller passes on": Edit(
        {
            "k.cpp": INCLUDE + sized("n", parameters="sycl::queue &q, int n"),
            "middle.cpp": f"{INCLUDE}void launch(sycl::queue &, int);\nint most();\n"
            "void top(sycl::queue &q) { launch(q, most()); }\n",
            "edited.cpp": "int most() { return 256; }\n",
        },
        "256",
        "2048",
        TOO_LARGE,
    ),
    "setter's argument": Edit(
        {
            "k.cpp": f"{INCLUDE}bool suits;\nvoid choose(bool value) {{ suits = value; }}\n"
            + kernel_source(32).replace("  q.", "  if (suits) q."),
            "edited.cpp": f"{INCLUDE}void choose(bool);\n"
            "void start(sycl::queue &q) { choose(q.get_backend() == sycl::backend::ext_oneapi_cuda); }\n",
        },
        "==",
        "!=",
        RULE,
    ),
    "guard": Edit(
        {
            "k.cpp": BAD,
            "middle.cpp": INCLUDE + "bool suits(sycl::queue &);\n" + caller("top", guard="if (suits(q))"),
            "edited.cpp": INCLUDE
            + "bool suits(sycl::queue &q) { return q.get_backend() == sycl::backend::ext_oneapi_cuda; }\n",
        },
        "==",
        "!=",
        RULE,
    ),
}
each_edit = pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)


def faults(session: Session, **options: object) -> list[tuple[str, str]]:
    report = session.check(Options(jobs=1)._replace(**options))
    assert not report.failures
    return [(Path(each.span.path).name, each.rule) for each in report.diagnostics]


@pytest.fixture
def session() -> Iterator[Session]:
    with Session() as session:
        yield session


@pytest.fixture
def analysed(monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The files whose result did not come from the cache."""
    names, analyse_all = [], Scheduler.analyse_all

    def record(scheduler, units, *arguments, **options):
        names.extend(Path(unit.path).name for unit in units.values())
        analyse_all(scheduler, units, *arguments, **options)

    monkeypatch.setattr(Scheduler, "analyse_all", record)
    return names


@each_edit
def test_every_front_end_sees_the_edit(sandbox: Sandbox, session: Session, edit: Edit) -> None:
    expected = [(edit.faulty, edit.rule)]
    commit(sandbox, edit.files)
    assert faults(session) == []
    stage(sandbox, edit.after)
    assert faults(session) == expected
    assert session.check(Options(jobs=1)).diagnostics == session.check(Options(jobs=1, use_cache=False)).diagnostics
    assert faults(session, paths=(edit.faulty,), in_project=True) == expected
    assert faults(session, paths=("edited.cpp",), from_hook=True) == expected


@pytest.mark.parametrize("name", ["result", "cached limit", "setter's argument", "guard"])
def test_an_old_fault_of_an_importer_does_not_block(sandbox: Sandbox, name: str) -> None:
    edit = EDITS[name]
    commit(sandbox, edit.files | edit.after)
    assert blamed(sandbox, {"edited.cpp": edit.after["edited.cpp"] + "using harmless = int;\n"}) == []


def test_only_the_new_fault_of_an_importer_blocks(sandbox: Sandbox, session: Session) -> None:
    edit = EDITS["result"]
    commit(sandbox, edit.files | {"k.cpp": edit.files["k.cpp"] + kernel_source(8, name="old")})
    stage(sandbox, edit.after)
    assert faults(session, paths=("edited.cpp",), from_hook=True) == [("k.cpp", TOO_LARGE)]


def test_a_header_reaches_the_importers_of_its_readers(sandbox: Sandbox) -> None:
    files = {"edited.cpp": '#include "n.h"\nint base() { return N; }\n', "n.h": "#define N 128\n"}
    commit(sandbox, EDITS["result"].files | files)
    assert blamed(sandbox, {"n.h": "#define N 1024\n"}) == ["k.cpp"]


def test_the_hook_parses_no_importer_of_what_is_unchanged(sandbox: Sandbox) -> None:
    commit(sandbox, EDITS["result"].files)
    sandbox.flag_every("largest")
    text = "// A remark.\n" + EDITS["result"].files["edited.cpp"] + "int unrelated() { return 1; }\n"
    assert (blamed(sandbox, {"edited.cpp": text}), sandbox.units) == ([], [])


def test_a_run_over_one_file_keeps_to_that_file(sandbox: Sandbox, session: Session) -> None:
    commit(sandbox, {"k.cpp": BAD, "top.cpp": caller("top", guard=ON_CUDA)})
    assert faults(session, paths=("k.cpp",)) == [("k.cpp", RULE)]
    assert faults(session, paths=("k.cpp",), in_project=True) == []


def test_only_files_whose_imports_changed_are_analysed_again(
    sandbox: Sandbox, session: Session, analysed: list[str]
) -> None:
    def after_writing(one: int, two: int, heading: str = "") -> list[str]:
        sandbox.write(
            "n.cpp",
            f"{heading}{INCLUDE}void note(int);\nint one() {{ note(__LINE__); return {one}; }}\n"
            f"int two() {{ return {two}; }}\n",
        )
        analysed.clear()
        assert faults(session) == []
        return sorted(analysed)

    for name in ("one", "two"):
        sandbox.write(f"{name}.cpp", f"{INCLUDE}int {name}();\n" + sized(f"{name}()", f"use_{name}"))
    assert after_writing(64, 64) == ["n.cpp", "one.cpp", "two.cpp"]
    assert after_writing(64, 64) == []
    assert after_writing(64, 64, "// A remark.\n") == ["n.cpp"]
    assert after_writing(128, 64) == ["n.cpp", "one.cpp"]


def test_a_result_that_points_into_a_file_follows_its_lines(sandbox: Sandbox, analysed: list[str]) -> None:
    edit = EDITS["body"]
    commit(sandbox, edit.files | edit.after)
    [(_, line, _)] = sandbox.found(targets=())
    sandbox.write("edited.cpp", "// A remark.\n" + edit.after["edited.cpp"])
    analysed.clear()
    moved = sandbox.report("--kernels", targets=())
    assert ([each["line"] for each in moved["diagnostics"]], analysed) == ([line + 1], ["edited.cpp"])
    assert moved == sandbox.report("--kernels", "--no-cache", targets=())


def test_an_unsaved_import_neither_evicts_nor_outlives(sandbox: Sandbox, session: Session, analysed: list[str]) -> None:
    edit, opened = EDITS["result"], {"paths": ("k.cpp",), "in_project": True}
    commit(sandbox, edit.files)
    assert faults(session) == []
    session.open_file("edited.cpp", edit.after["edited.cpp"])
    assert faults(session, **opened) == [("k.cpp", TOO_LARGE)]
    analysed.clear()
    with Session() as another:
        assert (faults(another), analysed) == ([], [])
    session.close_file("edited.cpp")
    assert faults(session, **opened) == []


@served()
async def test_the_server_follows_the_files_that_it_relied_on(editor: Editor, sandbox: Sandbox) -> None:
    edit = EDITS["result"]
    for name, text in edit.files.items():
        sandbox.write(name, text)
    assert not await editor.check("k.cpp", edit.files["k.cpp"])
    editor.type("edited.cpp", edit.after["edited.cpp"])
    await editor.until(lambda: rules(editor.shown("k.cpp")) == [TOO_LARGE])
    editor.close("edited.cpp")
    await editor.until(lambda: not editor.shown("k.cpp"))
    event = types.FileEvent(
        sandbox.write("edited.cpp", edit.after["edited.cpp"]).as_uri(), types.FileChangeType.Changed
    )
    editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.until(lambda: rules(editor.shown("k.cpp")) == [TOO_LARGE])


@served()
async def test_the_server_sees_a_guard_that_a_far_file_comes_to_have(editor: Editor, sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", BAD)
    sandbox.write("low.cpp", caller("low"))
    sandbox.write("top.cpp", INCLUDE)
    assert rules(await editor.check("k.cpp", BAD)) == [RULE]
    editor.type("top.cpp", caller("top", "low", ON_CUDA))
    await editor.until(lambda: not editor.shown("k.cpp"))
    editor.type("top.cpp", INCLUDE)
    await editor.until(lambda: rules(editor.shown("k.cpp")) == [RULE])


def test_a_directive_that_serves_another_file_is_in_use_for_the_editor(sandbox: Sandbox, session: Session) -> None:
    commit(sandbox, {"k.cpp": BAD, "top.cpp": caller("top", guard=f"/* sycl-lint: ignore[{RULE}] */")})
    for name in ("k.cpp", "top.cpp"):
        assert faults(session, paths=(name,), in_project=True, warnings=("extra",)) == []
