"""A session over several runs, with the real analysis: unsaved buffers, and changes on disk."""

import json
import multiprocessing
import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, NVIDIA, RULE, Sandbox, kernel_source

from sycl_lint.config.options import Options
from sycl_lint.config.units import CompileFlags
from sycl_lint.driver.scheduler import Scheduler
from sycl_lint.errors import UsageError
from sycl_lint.output import github, gitlab, sarif, text
from sycl_lint.session import Session

OPTIONS = Options(targets=(AMD,), jobs=1)
GOOD, BAD = INCLUDE + kernel_source(64), INCLUDE + kernel_source(16)
BY_MACRO = "#define QUOTED(name) #name\n#include QUOTED(width.hpp)\n"


@pytest.fixture
def session(sandbox: Sandbox) -> Iterator[Session]:
    with Session() as session:
        yield session


def sizes(session: Session, **options: object) -> list[int | None]:
    """The sub-group sizes that are reported."""
    report = session.check(OPTIONS._replace(**options))
    assert not report.failures and all(each.rule == RULE for each in report.diagnostics), report
    return [each.value for each in report.diagnostics]


def width(size: int) -> str:
    return f"constexpr int WIDTH = {size};\n"


def test_a_buffer_hides_the_disk_until_it_is_closed(sandbox: Sandbox, session: Session) -> None:
    path = sandbox.write("a.cpp", GOOD)
    assert sizes(session) == []
    session.open_file("a.cpp", BAD)
    assert sizes(session) == [16]
    session.change_file(path, INCLUDE + kernel_source(8))
    assert sizes(session) == [8]
    session.close_file("a.cpp")
    assert (sizes(session), path.read_text()) == ([], GOOD)


def test_sessions_share_no_buffers(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("a.cpp", "int no_sycl;")
    session.open_file("a.cpp", BAD)
    with Session() as other:
        assert (sizes(session), sizes(other)) == ([16], [])


@pytest.mark.parametrize("path", [".", "new", "new/folder/a.cpp"])
@pytest.mark.parametrize("from_hook", [False, True])
def test_a_file_need_not_be_on_disk(sandbox: Sandbox, session: Session, path: str, from_hook: bool) -> None:
    session.open_file("new/folder/a.cpp", BAD)
    assert sizes(session, paths=(path,), from_hook=from_hook) == [16]
    assert os.listdir(sandbox.root) == []


@pytest.mark.parametrize("is_on_disk", [True, False])
@pytest.mark.parametrize(
    ("header", "include", "folders"),
    [
        ("src/width.hpp", '#include "width.hpp"\n', ()),
        ("include/width.hpp", "#include <width.hpp>\n", ("include",)),
        ("include/lib/width.hpp", "#include <lib/width.hpp>\n", ()),
        ("src/width.hpp", BY_MACRO, ()),
    ],
)
def test_an_unsaved_header(
    sandbox: Sandbox, session: Session, header: str, include: str, folders: tuple[str, ...], is_on_disk: bool
) -> None:
    flags = CompileFlags(include_dirs=tuple(map(os.path.abspath, folders)))
    sandbox.write("src/a.cpp", INCLUDE + include + kernel_source("WIDTH"))
    if is_on_disk:
        sandbox.write(header, width(64))
    session.check(OPTIONS._replace(flags=flags))
    session.open_file(header, width(16))
    assert sizes(session, flags=flags) == [16]
    session.change_file(header, width(8))
    assert sizes(session, flags=flags) == [8]


def test_a_header_behind_dots_must_be_on_disk_and_the_gap_is_reported(sandbox: Sandbox, session: Session) -> None:
    """Clang finds a file that exists only in memory by its exact spelling."""
    sandbox.write("src/a.cpp", INCLUDE + '#include "../width.hpp"\n' + kernel_source("WIDTH"))
    session.open_file("width.hpp", width(16))
    assert [each.rule for each in session.check(OPTIONS).diagnostics] == ["incomplete-analysis"]
    sandbox.write("width.hpp", "")
    assert sizes(session) == [16]


def test_a_header_is_checked_through_an_unsaved_includer(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("width.hpp", width(16))
    session.open_file("a.cpp", INCLUDE + '#include "width.hpp"\n' + kernel_source("WIDTH"))
    assert sizes(session, paths=("width.hpp",)) == [16]


def test_a_buffer_is_seen_through_a_link(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("real/a.cpp", GOOD)
    os.symlink("real", "link")
    session.open_file("link/a.cpp", BAD)
    assert sizes(session) == [16]


def test_a_guard_in_an_unsaved_file_outside_the_commit(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("a.cpp", INCLUDE + kernel_source(32))
    commit = {"paths": ("a.cpp",), "from_hook": True, "warnings": ("error",)}
    assert sizes(session, **commit) == [32]
    parameters = "sycl::queue &q, sycl::nd_range<1> r"
    guarded = "if (q.get_backend() == sycl::backend::ext_oneapi_cuda) launch(q, r);"
    session.open_file("b.cpp", f"{INCLUDE}void launch({parameters});\nvoid run({parameters}) {{ {guarded} }}")
    assert sizes(session, **commit) == []


def test_suppressions_come_from_the_buffer(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("a.cpp", BAD)
    session.open_file("a.cpp", INCLUDE + kernel_source(16, comment=f" // sycl-lint: ignore[{RULE}]"))
    report = session.check(OPTIONS)
    assert (report.diagnostics, report.summary.suppressed) == ((), 1)


@pytest.mark.parametrize("render", [text.render, github.render, gitlab.render, sarif.render])
def test_a_report_quotes_the_buffer_as_it_was_checked(sandbox: Sandbox, session: Session, render) -> None:
    content = "\ufeff" + BAD.replace("q.parallel_for", "/* é */ q.parallel_for").replace("\n", "\r\n")
    sandbox.write("a.cpp", content)
    saved = render(session.check(OPTIONS))
    sandbox.write("a.cpp", GOOD)
    session.open_file("a.cpp", content)
    report = session.check(OPTIONS)
    session.change_file("a.cpp", "")
    assert RULE in saved and render(report) == saved


def test_a_baseline_is_matched_against_the_buffer(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("a.cpp", BAD)
    session.check(OPTIONS._replace(write_baseline="known.json"))
    session.open_file("a.cpp", "// moved\n\n" + BAD + kernel_source(8, "another"))
    assert sizes(session, baseline="known.json") == [8]


def test_a_baseline_keeps_the_entries_of_an_unsaved_file(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("a.cpp", GOOD)
    session.open_file("new.cpp", BAD)
    for path in ("new.cpp", "a.cpp"):
        session.check(OPTIONS._replace(paths=(path,), write_baseline="known.json"))
    assert [entry["path"] for entry in json.loads(Path("known.json").read_text())["entries"]] == ["new.cpp"]


def test_fixes_leave_an_open_file_to_its_editor(sandbox: Sandbox, session: Session) -> None:
    misspelt = INCLUDE + "auto gpu = sycl::ext::oneapi::experimental::architecture::amd_gpu_gfx90A;\n"
    opened, closed = sandbox.write("a.cpp", misspelt), sandbox.write("b.cpp", misspelt)
    session.open_file(opened, "\n" + misspelt)
    report = session.check_and_fix(OPTIONS)
    assert (opened.read_text(), closed.read_text()) == (misspelt, misspelt.replace("90A", "90a"))
    assert [each.fixits[0].span[:2] for each in report.diagnostics] == [(str(opened), 3)]


def test_results_for_unsaved_text_are_cached_in_memory_only(
    sandbox: Sandbox, session: Session, monkeypatch: pytest.MonkeyPatch
) -> None:
    results = Path(os.environ["SYCL_LINT_CACHE_DIR"], "results")
    session.open_file("a.cpp", BAD)
    assert sizes(session) == [16]
    monkeypatch.delattr(Scheduler, "analyse_all")
    assert sizes(session) == [16]
    assert not any(os.fsencode(sandbox.root) in entry.read_bytes() for entry in results.glob("?/" + "?" * 64))


def test_later_runs_see_the_disk_change_and_keep_their_worker(sandbox: Sandbox, session: Session) -> None:
    sandbox.write(".sycl-lint.toml", f'targets = ["{AMD}"]')
    sandbox.write("a.cpp", BAD)
    assert sizes(session, targets=()) == [16]
    (worker,) = multiprocessing.active_children()
    sandbox.write("a.cpp", INCLUDE + '#include "width.hpp"\n' + kernel_source("WIDTH"))
    sandbox.write("include/width.hpp", width(8))
    assert sizes(session, targets=()) == [8]
    sandbox.write("include/width.hpp", width(4))
    assert sizes(session, targets=()) == [4]
    sandbox.write("width.hpp", width(64))
    assert sizes(session, targets=()) == []
    sandbox.write(".sycl-lint.toml", f'targets = ["{NVIDIA}"]')
    assert sizes(session, targets=()) == [64]
    assert multiprocessing.active_children() == [worker]
    session.close()
    assert multiprocessing.active_children() == []


def test_an_implementation_installed_between_runs_is_still_replaced(sandbox: Sandbox, session: Session) -> None:
    sandbox.write("a.cpp", BAD)
    options = {"paths": ("a.cpp",), "flags": CompileFlags(include_dirs=(str(sandbox.root / "sdk"),))}
    assert sizes(session, **options) == [16]
    for name in ("sycl.hpp", "handler.hpp"):
        sandbox.write(f"sdk/sycl/{name}", "#error the real one\n")
    report = session.check(OPTIONS._replace(**options))
    assert (report.clang_errors, len(report.diagnostics)) == ((), 1)


def test_an_unreadable_buffer_is_named_with_the_cause(session: Session) -> None:
    session.open_file("a.cpp", BAD + "\0")
    session.open_file("b.cpp", BAD + "// \ud800")
    report = session.check(OPTIONS)
    assert [(os.path.basename(path), "NUL bytes" in cause) for path, cause in report.failures] == [("a.cpp", True)]
    assert len(report.diagnostics) == 1


def test_misuse_is_a_usage_error(session: Session) -> None:
    with pytest.raises(UsageError, match="not open"):
        session.change_file("a.cpp", "")
    with pytest.raises(UsageError, match="not open"):
        session.close_file("a.cpp")
    for path in (".", "a\0.cpp"):
        with pytest.raises(UsageError, match="not the path of a file"):
            session.open_file(path, "")
