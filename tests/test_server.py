"""The language server, as a program that pygls's client drives."""

import asyncio
import inspect
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import pytest
from editor import Editor, editing, process_tree
from lsprotocol import types
from sandbox import AMD, INCLUDE, NVIDIA, RULE, Sandbox, kernel_source

CONFIG = f'targets = ["{AMD}", "{NVIDIA}"]\n'
BAD, GOOD = INCLUDE + kernel_source(32), INCLUDE + "void nothing(sycl::queue &) {}\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def served(*arguments: str, encoding: str | None = None) -> Callable[..., Callable[..., None]]:
    """Runs a coroutine as a test, with an editor on the sandbox."""

    def decorate(test: Callable[..., Awaitable[None]]) -> Callable[..., None]:
        async def run(sandbox: Sandbox, **others: object) -> None:
            sandbox.write(".sycl-lint.toml", CONFIG)
            os.chdir(sandbox.root.parent)  # The workspace counts, and not where the editor was started.
            async with editing(sandbox.root, *arguments, encoding=encoding) as editor:
                await test(editor, sandbox, **others)
            assert b"Traceback" not in await editor.process.stderr.read()

        def wrapper(**given: object) -> None:
            asyncio.run(run(**given))

        wrapper.__signature__ = inspect.Signature(list(inspect.signature(test).parameters.values())[1:])
        return wrapper

    return decorate


def rules(diagnostics) -> list[str]:
    return [each.code for each in diagnostics]


def offset(text: str, position: types.Position) -> int:
    lines = text.split("\n")
    before = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position.line]) + len(before)


def covered(text: str, where: types.Range) -> str:
    return text[offset(text, where.start) : offset(text, where.end)]


def applied(text: str, action: types.CodeAction) -> str:
    [edits] = action.edit.changes.values()
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        text = text[: offset(text, edit.range.start)] + edit.new_text + text[offset(text, edit.range.end) :]
    return text


async def actions(editor: Editor, name: str, diagnostic: types.Diagnostic) -> dict[str, types.CodeAction]:
    document, context = types.TextDocumentIdentifier(editor.uri(name)), types.CodeActionContext([diagnostic])
    found = await editor.text_document_code_action_async(types.CodeActionParams(document, diagnostic.range, context))
    return {each.title: each for each in found if each.diagnostics[0].range == diagnostic.range}


async def hover(editor: Editor, name: str, line: int, character: int) -> types.Hover | None:
    document = types.TextDocumentIdentifier(editor.uri(name))
    return await editor.text_document_hover_async(types.HoverParams(document, types.Position(line, character)))


def has_ended(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@served()
async def test_an_unsaved_fault_comes_and_goes(editor: Editor, sandbox: Sandbox) -> None:
    [found] = await editor.check("a.cpp", BAD)
    assert (found.code, found.source, found.severity) == (RULE, "sycl-lint", types.DiagnosticSeverity.Warning)
    assert (covered(BAD, found.range), AMD in found.message) == ("32", True)
    assert not await editor.check("a.cpp", GOOD)
    assert await editor.check("a.cpp", BAD)
    editor.close("a.cpp")
    await editor.until(lambda: not editor.shown("a.cpp"))
    assert (editor.messages, os.listdir(sandbox.root)) == ([], [".sycl-lint.toml"])


@served()
async def test_columns_count_utf16_units(editor: Editor, sandbox: Sandbox) -> None:
    name = "dir #1/é 100%?.cpp"
    sandbox.write(name, "")
    odd = BAD.replace("  q.", "\t/* é😀\f\u2028 */ q.")
    for text in (odd, odd.replace("\n", "\r\n"), "\ufeff" + odd):
        [found] = await editor.check(name, text)
        assert covered(text, found.range) == "32"
    text = "\ufeff/* 😀 */ // sycl-lint: ignore[nonsense]\n" + GOOD
    [found] = await editor.check(name, text)
    assert covered(text, found.range) == "sycl-lint: ignore[nonsense]"


@served("--targets", "gfx90a", "-Werror", "-DSIZE=32", "-Iinclude", encoding="utf-8")
async def test_options_and_the_editors_encoding_apply(editor: Editor, sandbox: Sandbox) -> None:
    sandbox.write("include/deep/er/common.h", INCLUDE)
    text = "#include <deep/er/common.h>\n" + kernel_source("/*😀*/SIZE")
    [found] = await editor.check("a.cpp", text)
    assert found.severity == types.DiagnosticSeverity.Error
    assert text.split("\n")[2].encode()[found.range.start.character :].startswith(b"SIZE")


@served()
async def test_headers_are_checked_through_their_includers(editor: Editor, sandbox: Sandbox) -> None:
    header = "template <int N>\n" + kernel_source("N")
    source = INCLUDE + '#include "k.hpp"\nvoid f(sycl::queue &q, sycl::nd_range<1> r) { launch<32>(q, r); }\n'
    sandbox.write("k.hpp", "\ufeff" + header)
    sandbox.write("a.cpp", source)
    assert not await editor.check("a.cpp", source)
    await editor.until(lambda: editor.shown("k.hpp"))
    [found] = editor.shown("k.hpp")
    assert editor.uri("a.cpp") in [each.location.uri for each in found.related_information]
    editor.close("a.cpp")
    await editor.until(lambda: not editor.shown("k.hpp"))
    [found] = await editor.check("k.hpp", "\n" + header)
    assert found.range.start.line == 3
    editor.type("a.cpp", source.replace("launch<32>(q, r);", ""))
    await editor.until(lambda: not editor.shown("k.hpp"))


@served()
async def test_a_headers_edit_reaches_its_includers_until_it_is_closed(editor: Editor, sandbox: Sandbox) -> None:
    sandbox.write("size.h", "constexpr int size = 32;\n")
    [found] = await editor.check("a.cpp", INCLUDE + '#include "size.h"\n' + kernel_source("size"))
    assert NVIDIA not in found.message
    editor.type("size.h", "constexpr int size = 64;\n")
    await editor.until(lambda: any(NVIDIA in each.message for each in editor.shown("a.cpp")))
    editor.close("size.h")
    await editor.until(lambda: [NVIDIA in each.message for each in editor.shown("a.cpp")] == [False])


@served()
async def test_a_changed_or_broken_configuration_is_picked_up(editor: Editor, sandbox: Sandbox) -> None:
    def configure(text: str) -> None:
        event = types.FileEvent(sandbox.write(".sycl-lint.toml", text).as_uri(), types.FileChangeType.Changed)
        editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    assert await editor.check("a.cpp", BAD)
    assert "**/.sycl-lint.toml" in str(editor.registrations)
    for count, (text, words) in enumerate([("targets = [", ".sycl-lint.toml"), ("", "no targets")], 1):
        configure(text)
        for number in range(3):
            assert not await editor.check("a.cpp", BAD + "\n" * number)
        assert (len(editor.messages), words in editor.messages[-1]) == (count, True)
    entry = '[{"directory": "%s", "file": "a.cpp", "command": "icpx -fsycl -fsycl-targets=%s a.cpp"}]'
    sandbox.write("compile_commands.json", entry % (sandbox.root, AMD))
    configure('compile-commands = "."\n')
    await editor.until(lambda: editor.shown("a.cpp"))
    sandbox.write("compile_commands.json", entry % (sandbox.root, NVIDIA))
    editor.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(editor.uri("a.cpp"))))
    await editor.until(lambda: not editor.shown("a.cpp"))


@served()
async def test_a_file_of_any_ending_is_checked_unless_it_is_in_another_language(
    editor: Editor, sandbox: Sandbox
) -> None:
    sandbox.write("unopened.cpp", BAD)
    notes = types.TextDocumentItem(editor.uri("notes.md"), "markdown", 1, BAD)
    editor.text_document_did_open(types.DidOpenTextDocumentParams(notes))
    assert not await editor.check(".sycl-lint.toml", CONFIG)
    for name in ("a.cuh", "b.cu", "c.cppm", "kernels"):
        assert rules(await editor.check(name, BAD)) == [RULE], name
    assert not (editor.shown("notes.md") or editor.shown("unopened.cpp") or editor.messages)


@pytest.mark.skipif(sys.platform == "win32", reason="a working folder cannot be removed")
@served("-Iinclude")
async def test_the_workspace_may_be_made_again(editor: Editor, sandbox: Sandbox) -> None:
    def make(size: int) -> None:
        sandbox.write(".sycl-lint.toml", CONFIG)
        sandbox.write("include/deep/size.h", f"constexpr int size = {size};\n")

    text = INCLUDE + "#include <deep/size.h>\n" + kernel_source("size")
    make(32)
    assert [NVIDIA in each.message for each in await editor.check("a.cpp", text)] == [False]
    sandbox.root.rename(sandbox.root.with_name("before"))
    make(64)
    assert [NVIDIA in each.message for each in await editor.check("a.cpp", text)] == [True]
    shutil.rmtree(sandbox.root)
    assert not await editor.check("a.cpp", text)
    make(32)
    assert [NVIDIA in each.message for each in await editor.check("a.cpp", text)] == [False]
    assert ["is gone" in each for each in editor.messages] == [True]


@served()
async def test_a_baseline_is_watched_wherever_the_configuration_puts_it(editor: Editor, sandbox: Sandbox) -> None:
    baseline = sandbox.root.parent / "known[1].txt"
    sandbox.write("sub/.sycl-lint.toml", f'{CONFIG}baseline = "../../{baseline.name}"\n')
    source = sandbox.write("sub/a.cpp", BAD)
    await editor.check("sub/a.cpp", BAD)
    assert f"{baseline.parent.as_posix()}/known?1?.txt" in str(editor.registrations)
    for text, shown in ((GOOD, [RULE]), (BAD, [])):
        source.write_text(text)
        assert sandbox.run(str(source), f"--write-baseline={baseline}").status == 0
        event = types.FileEvent(baseline.as_uri(), types.FileChangeType.Changed)
        editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        await editor.until(lambda shown=shown: rules(editor.shown("sub/a.cpp")) == shown)
    assert len({each.id for each in editor.registrations}) == len(editor.registrations) == 2


def test_the_workspaces_settings_are_watched_before_a_file_is_open(sandbox: Sandbox) -> None:
    async def watched() -> str:
        async with editing(sandbox.root) as editor:
            await editor.until(lambda: editor.registrations)
            return str(editor.registrations)

    sandbox.write(".sycl-lint.toml", 'baseline = "ci/known.json"\ncompile-commands = "out/gpu.json"\n')
    globs = asyncio.run(watched())
    assert all(each in globs for each in ("**/known.json", "**/gpu.json", "**/CMakeCache.txt", "cuh"))


@served()
async def test_bad_input_is_told_once_and_the_server_goes_on(editor: Editor, sandbox: Sandbox) -> None:
    crash, half_typed = BAD + "#pragma clang __debug crash\n", BAD.replace("{}", "{ int x = ")
    for count, (text, words) in enumerate([(crash, "not checked"), (half_typed, "a.cpp:3"), ("\0", "NUL")], 1):
        for number in range(2):
            await editor.check("a.cpp", text + "\n" * number)
        assert (len(editor.messages), words in editor.messages[-1]) == (count, True), editor.messages
    for uri in ("untitled:1", "file:///%00.cpp", sandbox.root.as_uri()):
        editor.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "cpp", 1, BAD)))
    assert rules(await editor.check("a.cpp", BAD + "// \ud83d\n")) == [RULE]
    assert len(editor.messages) == 3


@linux_only
@served()
async def test_stale_work_is_stopped_and_never_published(editor: Editor, sandbox: Sandbox) -> None:
    os.mkfifo(sandbox.root / "endless")
    writers: list[int] = []

    def clang_is_stuck() -> bool:
        with suppress(OSError):
            writers.append(os.open(sandbox.root / "endless", os.O_WRONLY | os.O_NONBLOCK))
        return bool(writers)

    editor.type("a.cpp", BAD + '#include "endless"\n')
    await editor.until(clang_is_stuck)
    worker = process_tree(editor.process.pid)[-1]
    assert await hover(editor, "a.cpp", 0, 0) is None
    for number in range(20):
        editor.type("a.cpp", BAD + "\n" * number)
    assert not await editor.check("a.cpp", GOOD)
    assert has_ended(worker)
    assert ([each for each in editor.published if each.diagnostics], editor.messages) == ([], [])
    os.close(writers[0])


@linux_only
@pytest.mark.parametrize("ending", ["shutdown", "input", "kill"])
@served()
async def test_a_lost_checker_is_replaced_and_all_end_together(editor: Editor, sandbox: Sandbox, ending: str) -> None:
    await editor.check("a.cpp", BAD)
    _, checker, first_worker = process_tree(editor.process.pid)
    assert len(os.listdir(f"/proc/{checker}/task")) == 1
    protocol = os.readlink(f"/proc/{editor.process.pid}/fd/0")
    assert protocol not in map(os.readlink, Path(f"/proc/{first_worker}/fd").iterdir())
    os.kill(checker, signal.SIGKILL)
    await editor.until(lambda: has_ended(checker) and has_ended(first_worker))
    assert await editor.check("a.cpp", BAD + "\n")
    everyone = process_tree(editor.process.pid)
    if ending == "shutdown":
        await editor.shutdown_async(None)
        editor.exit(None)
    elif ending == "input":
        editor.process.stdin.close()
    else:
        editor.process.kill()
    assert await editor.process.wait() == {"shutdown": 0, "input": 1, "kill": -9}[ending]
    async with asyncio.timeout(120):
        while not all(map(has_ended, everyone)):
            await asyncio.sleep(0.05)


@served()
async def test_hover_gives_the_status_on_each_target(editor: Editor, sandbox: Sandbox) -> None:
    await editor.check("a.cpp", BAD)
    contents = (await hover(editor, "a.cpp", 2, 30)).contents
    assert contents.kind == types.MarkupKind.PlainText
    assert contents.value.split("\n")[1:] == [f"{AMD}: fails ({RULE})", f"{NVIDIA}: runs"]
    assert await hover(editor, "a.cpp", 1, 2) is None


@served()
async def test_a_fix_it_mends_the_fault(editor: Editor, sandbox: Sandbox) -> None:
    text = INCLUDE + "#if /* 😀 */ __SYCL_TARGET_NVIDIA_GPU_SM80__\n#endif\n"
    [found] = await editor.check("a.cpp", text)
    fix = (await actions(editor, "a.cpp", found))["Change to '__SYCL_TARGET_NVIDIA_GPU_SM_80__'"]
    assert (fix.is_preferred, applied(text, fix)) == (False, text.replace("SM80", "SM_80"))
    assert not await editor.check("a.cpp", applied(text, fix))


LAUNCH = "q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(16)]] {});"
HEAD = "void f(sycl::queue &q, sycl::nd_range<1> r) {"
AWKWARD = {
    "plain": f"{HEAD}\n  // Prose.\n  {LAUNCH}\n}}\n",
    "crlf": f"{HEAD}\r\n  {LAUNCH}\r\n}}\r\n",
    "wrapped": f"{HEAD}\n  {LAUNCH.replace(' [[', chr(10) + '[[')}\n}}\n",
    "second statement": f"{HEAD}\n  q.wait(); /* 😀 */ {LAUNCH} q.wait();\n}}\n",
    "macro": f"#define GO \\\n  {LAUNCH} \\\n  q.wait();\n{HEAD} GO }}\n",
    "after a comment": f"{HEAD} /* one\n two */ {LAUNCH}\n}}\n",
    "after a string": f'{HEAD} auto s = R"(\n)"; {LAUNCH}\n}}\n',
    "if": "#if __SYCL_TARGET_NVIDIA_GPU_SM80__\n#endif\n",
    "elif": "#if 0\n#elif __SYCL_TARGET_NVIDIA_GPU_SM80__\n#endif\n",
}


@served()
async def test_each_suppression_silences_what_it_says(editor: Editor, sandbox: Sandbox) -> None:
    for name, code in AWKWARD.items():
        text = INCLUDE + code
        [found] = await editor.check("a.cpp", text)
        offered = await actions(editor, "a.cpp", found)
        assert not await editor.check("a.cpp", applied(text, offered[f"Suppress {found.code} here"])), name
        if found.code == RULE:
            edited = applied(text, offered[f"Suppress {RULE} here for {AMD}"])
            [left] = await editor.check("a.cpp", edited)
            assert (AMD in left.message, NVIDIA in left.message) == (False, True), name
            again = (await actions(editor, "a.cpp", left))[f"Suppress {RULE} here for {NVIDIA}"]
            assert not await editor.check("a.cpp", applied(edited, again)), name
    assert editor.messages == []


def test_options_that_make_no_sense_are_refused(sandbox: Sandbox) -> None:
    for option in ("--fix", "a.cpp", "--write-baseline=b.json"):
        run = sandbox.run("--server", option)
        assert (run.status, "--server" in run.err) == (2, True)


def test_without_the_extra_it_says_how_to_install_it() -> None:
    program = "import sys; sys.modules['pygls'] = None; from sycl_lint.cli import main; sys.exit(main(['--server']))"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (2, "")
    assert "pip install 'sycl-lint[server]'" in run.stderr and "Traceback" not in run.stderr
