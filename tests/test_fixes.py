import errno
import math
import os
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, INTEL, NVIDIA, Sandbox

from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import Diagnostic, FixIt
from sycl_lint.frontend.float_constants import floats_can_hold
from sycl_lint.program.results import UnitResult
from sycl_lint.report.fixes import edited, with_sound_fixits
from sycl_lint.source.documents import replace_file
from sycl_lint.source.files import Sources


def offer(sandbox: Sandbox, *replacements: str, certain: bool = True) -> None:
    """For the first `OLD` in the file."""

    def analyse(unit: Unit) -> UnitResult:
        if b"OLD" not in sandbox.read(unit.path):
            return UnitResult()
        fixits = tuple(FixIt(sandbox.span(unit.path, "OLD"), text, certain) for text in replacements)
        return UnitResult((sandbox.finding(unit.path, "OLD", targets=(AMD,), fixits=fixits),))

    sandbox.analyse_with(analyse)


def test_no_other_byte_changes_and_a_second_run_changes_nothing(sandbox: Sandbox) -> None:
    content = b"\xef\xbb\xbfint a = OLD;\r\n#include <sycl/sycl.hpp>\r\n/* \xe9 */\tint b = OLD;"
    real = sandbox.write("real.txt", content)
    real.chmod(0o750)
    Path("a.cpp").symlink_to(real)
    offer(sandbox, "NEWER")
    run = sandbox.run("a.cpp", "--fix", "-Werror", "--targets", AMD)
    assert (run.status, run.out, "2 fixed" in run.err) == (0, "", True)
    assert real.read_bytes() == content.replace(b"OLD", b"NEWER")
    assert (Path("a.cpp").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o750)
    inode = real.stat().st_ino
    sandbox.run("a.cpp", "--fix", "--targets", AMD)
    assert (real.stat().st_ino, sorted(path.name for path in Path().iterdir())) == (inode, ["a.cpp", "real.txt"])


def test_a_guess_or_a_choice_is_left_to_the_user(sandbox: Sandbox) -> None:
    path = sandbox.write("a.cpp", INCLUDE + "OLD;")
    for replacements, certain in ((["A"], False), (["A", "B"], True)):
        offer(sandbox, *replacements, certain=certain)
        assert sandbox.run("--fix", "-Werror", "--targets", AMD).status == 1
        assert path.read_text() == INCLUDE + "OLD;"


def test_suppressed_code_is_not_fixed(sandbox: Sandbox) -> None:
    path = sandbox.write("a.cpp", INCLUDE + "OLD; // NOLINT(sycl-*)")
    offer(sandbox, "NEW")
    sandbox.run("--fix", "--targets", AMD)
    assert "OLD" in path.read_text()


OLD_MACRO, NEW_MACRO = "__SYCL_TARGET_NVIDIA_GPU_SM80__", "__SYCL_TARGET_NVIDIA_GPU_SM_80__"
ALIASES = "namespace syclex = sycl::ext::oneapi::experimental;\nusing arch = syclex::architecture;\n"


def fixed(sandbox: Sandbox, source: str) -> str:
    path = sandbox.write("a.cpp", INCLUDE + ALIASES + source)
    sandbox.run("--fix", "--unsafe-fixes", "--targets", f"{NVIDIA},{INTEL}")
    return path.read_text().removeprefix(INCLUDE + ALIASES)


def test_old_spellings_are_mended_in_sources_headers_and_macros(sandbox: Sandbox) -> None:
    header = (
        f"\ufeff#if {OLD_MACRO} /* é */ || \\\n\t__SYCL_TARGET_INTEL_GPU_DG2_G10__\n#endif\n"
        f"{INCLUDE}{ALIASES}#define AMPERE arch::nvidia_gpu_sm80 // keep: nvidia_gpu_sm_8O\n"
    )
    source = (
        '#include "gpu.hpp"\n'
        "static bool is_old(sycl::device d) { return d.ext_oneapi_architecture_is(AMPERE) || AMPERE == AMPERE; }\n"
        "static void launch(sycl::queue &q, int *v) {\n"
        "  q.single_task([=] { /* é */ syclex::if_architecture_is<arch::nvidia_gpu_sm70, arch::nvidia_gpu_sm75>([&] {\n"
        "    *v = 1; }).else_if_architecture_ge<arch::nvidia_gpu_sm80>([&] { *v = 2; }); });\n}"
    )
    texts = {"gpu.hpp": header, "one.cpp": source, "two.cpp": source}
    paths = {name: sandbox.write(name, text.replace("\n", "\r\n")) for name, text in texts.items()}
    renamed = {OLD_MACRO: NEW_MACRO, "DG2_G10": "ACM_G10", "_sm7": "_sm_7", "_sm8": "_sm_8", "_ge<": "_is_ge<"}
    for old, new in {**renamed, "\n": "\r\n"}.items():
        texts = {name: text.replace(old, new) for name, text in texts.items()}
    for is_first_run in (True, False):
        run = sandbox.run("--fix", "--unsafe-fixes", "-Werror", "--targets", f"{NVIDIA},{INTEL}")
        assert (run.status, run.out, "fixed" in run.err) == (0, "", is_first_run)
        assert {name: path.read_bytes().decode() for name, path in paths.items()} == texts


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#ifdef {}", "#if {}"),
        ("#  ifndef {} // note", "#  if !{} // note"),
        ("#if 0\n#elif !defined( {} ) && 1", "#if 0\n#elif !{} && 1"),
        ("#if defined {}", "#if {}"),
        ("#if defined({0}) && {0}", "#if defined({0}) && {0}"),
    ],
)
def test_renaming_never_makes_a_test_true_on_every_target(sandbox: Sandbox, before: str, after: str) -> None:
    assert fixed(sandbox, before.format(OLD_MACRO) + "\n#endif\n") == after.format(NEW_MACRO) + "\n#endif\n"


@pytest.mark.parametrize(
    "source",
    [
        "auto guess = arch::intel_gpu_dg2;\n",
        "#define SM(number) arch::nvidia_gpu_sm##number\nauto pasted = SM(80);\n",
        f"#if defined(/* old */ {OLD_MACRO})\n#endif\n",
        f"#define IS_AMPERE defined({OLD_MACRO})\n",
    ],
)
def test_what_has_no_one_right_answer_is_reported_and_left(sandbox: Sandbox, source: str) -> None:
    assert fixed(sandbox, source) == source
    assert sandbox.found(targets=[NVIDIA])


@pytest.mark.parametrize("test", [f"if {OLD_MACRO}", f"ifdef {NEW_MACRO}", "if __CUDA_ARCH__ >= 800"])
def test_a_fix_that_changes_the_branch_taken_is_unsafe(sandbox: Sandbox, test: str) -> None:
    sandbox.write("a.cpp", f"{INCLUDE}#{test}\nint fast;\n#endif\n")
    assert sandbox.run("--diff", "--targets", NVIDIA) == (
        0,
        "",
        "Nothing to fix, 1 fixable with --fix --unsafe-fixes.\n",
    )


def test_lone_carriage_returns_are_kept(sandbox: Sandbox) -> None:
    content = f"{INCLUDE}\n#if {OLD_MACRO}\n#endif\n".replace("\n", "\r")
    path = sandbox.write("a.cpp", content)
    sandbox.run("--fix", "--unsafe-fixes", "--targets", NVIDIA)
    assert path.read_bytes().decode() == content.replace(OLD_MACRO, NEW_MACRO)


def test_a_failed_write_leaves_the_file_whole(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    def fill_disk(_: int) -> None:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = sandbox.write("a.cpp", INCLUDE + "OLD;")
    offer(sandbox, "NEW")
    monkeypatch.setattr(os, "fsync", fill_disk)
    run = sandbox.run("--fix", "--targets", AMD)
    assert (run.status, "a.cpp: cannot write" in run.err) == (2, True)
    assert (path.read_text(), list(sandbox.root.iterdir())) == (INCLUDE + "OLD;", [path])


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root may give a file away")
def test_a_file_keeps_its_owner(tmp_path: Path) -> None:
    path = tmp_path / "a.cpp"
    path.write_text("old")
    os.chown(path, 1234, 5678)
    replace_file(str(path), b"new")
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == ("new", 1234, 5678)


ARC = "intel_gpu_dg2_g10"
WAITS = (
    INCLUDE + "int f(bool c) {{\n  sycl::queue q; int *p = sycl::malloc_shared<int>(1, q);\n  {}\n  return *p;\n}}\n"
)


def kernel(body: str) -> str:
    macros = "#include <cmath>\n#define BOTH(a, x) ((a) * (x) + a##f)\n#define OUTER(a, x) BOTH(a, x)\n"
    macros += "#define SIZED(a) ((a) + sizeof(#a))\n#define SAME(a) (a)\n"
    return INCLUDE + macros + f"void f(sycl::queue &q, float *v) {{ q.single_task([=] {{ {body}; }}); }}\n"


def test_a_wait_is_added_before_the_semicolon(sandbox: Sandbox) -> None:
    path = sandbox.write("a.cpp", WAITS.format("q.memset(p, 0, 4);"))
    assert "1 fixable with --fix" in sandbox.run("--targets", NVIDIA).err
    assert sandbox.run("--fix", "-Werror", "--targets", NVIDIA).status == 0
    assert path.read_text() == WAITS.format("q.memset(p, 0, 4).wait();")


def test_a_wait_for_a_kernel_that_the_host_may_signal_is_unsafe(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", WAITS.format("q.single_task([=] { while (*(volatile int *)p == 0) {} }); *p = 1;"))
    (found,) = sandbox.report(targets=[NVIDIA])["diagnostics"]
    assert [each["applicability"] for each in found["fixits"]] == ["unsafe"]


def test_no_wait_is_offered_for_one_side_of_a_conditional(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", WAITS.format("c ? sycl::event() : q.memset(p, 0, 4);"))
    assert [each["fixits"] for each in sandbox.report(targets=[NVIDIA])["diagnostics"]] == [[]]


def test_a_float_literal_is_an_unsafe_fix(sandbox: Sandbox) -> None:
    source = kernel("*v = SAME(*v * 0.1)")
    path = sandbox.write("a.cpp", source)
    (fixit,) = sandbox.report(targets=[ARC])["diagnostics"][0]["fixits"]
    assert (fixit["certain"], fixit["applicability"]) == (False, "unsafe")
    assert "1 fixable with --fix --unsafe-fixes" in sandbox.run("--fix", "--targets", ARC).err
    sandbox.write(".sycl-lint.toml", "unsafe-fixes = true")
    assert "1 fixable with --fix." in sandbox.run("--targets", ARC).err
    sandbox.run("--fix", "--no-unsafe-fixes", "--targets", ARC)
    assert path.read_text() == source
    sandbox.run("--fix", "--targets", ARC)
    assert path.read_text() == source.replace("0.1", "0.1f")
    sandbox.write(".sycl-lint.toml", 'unsafe-fixes = "yes"')
    assert "must be true or false" in sandbox.run("--targets", ARC).err


@pytest.mark.parametrize(
    "body",
    [
        "*v = 1.0 / (1.000000001 - *v)",
        "*v = sycl::log(1.0 + 1e-10 - *v)",
        "*v = *v * 1e30 * 1e30 / 1e38 / 1e22",
        "*v = int(*v * 2147483647.0)",
        "*v = BOTH(0.1, *v)",
        "*v = OUTER(0.1, *v)",
        "*v = SIZED(*v * 0.1)",
    ],
)
def test_a_float_that_would_plainly_do_harm_is_not_offered(sandbox: Sandbox, body: str) -> None:
    sandbox.write("a.cpp", kernel(body))
    assert [each["fixits"] for each in sandbox.report(targets=[ARC])["diagnostics"]] == [[]]


def test_which_constants_a_float_holds() -> None:
    held = [0.0, 0.1, 0.1 + 0.2, 1 / 3, math.pi, 1e-30, 1e20, 2.0**32, 0.299, 6.02214076e23, 1.0000001, 0.99999]
    lost = [1e39, 1e-40, math.inf, 16777217.0, 123456789.0, 0.99999999999, 0.5 - 1e-12, 1 / 2147483647, 4294967295.0]
    assert [value for value in held + lost if floats_can_hold([value])] == held


def test_a_cast_does_not_join_the_keyword_before_it(sandbox: Sandbox) -> None:
    path = sandbox.write("a.cpp", kernel("*v = [](float x) -> float { return.5 * M_PI * x + x; }(*v)"))
    sandbox.run("--fix", "--unsafe-fixes", "--targets", ARC)
    assert "return static_cast<float>(.5 * M_PI) * x" in path.read_text()


@pytest.mark.parametrize(
    ("before", "replacement", "after"),
    [
        ("a|(b)|c", "x", "a x c"),
        ("a|[[b]]|c", "", "a c"),
        ("(|[[b]]|c", "", "(c"),
        ("a -|b|- c", "", "a - - c"),
        ("a /|b|;", "*p", "a / *p;"),
        ("0xe|(b)|;", "+1", "0xe +1;"),
        ("return\\\n|(b)|;", "b", "return\\\n b;"),
        ("f()||;", ".wait()", "f().wait();"),
    ],
)
def test_no_fix_joins_two_tokens(before: str, replacement: str, after: str) -> None:
    left, old, right = before.split("|")
    sources = Sources({"/a.cpp": (left + old + right).encode()})
    span = sources["/a.cpp"].span(len(left), len(left + old))
    fixit = FixIt(span if old else span.at_start(), replacement)
    sound = with_sound_fixits(Diagnostic("rule", "warning", "", span, None, (), fixits=(fixit,)), sources)
    assert edited(sources["/a.cpp"].data, sound.fixits).decode() == after


def test_a_diff_is_printed_and_nothing_written(sandbox: Sandbox) -> None:
    content = INCLUDE + "a;\r\nOLD;"
    path = sandbox.write("a.cpp", content)
    offer(sandbox, "NEW")
    run = sandbox.run("--diff", "--fix", "--targets", AMD)
    no_end = "\n\\ No newline at end of file\n"
    assert run.out == f"--- a.cpp\n+++ a.cpp\n@@ -1,3 +1,3 @@\n {INCLUDE} a;\r\n-OLD;{no_end}+NEW;{no_end}"
    assert (run.status, run.err, path.read_bytes().decode()) == (1, "Would fix 1 diagnostic in 1 file.\n", content)
    assert sandbox.run("--diff", "--write-baseline=b.json", "--targets", AMD).status == 2
    path.write_text(INCLUDE)
    assert sandbox.run("--diff", "--targets", AMD) == (0, "", "Nothing to fix.\n")


@pytest.mark.parametrize("in_header", [False, True])
def test_a_file_whose_fix_brings_an_error_is_kept(sandbox: Sandbox, in_header: bool) -> None:
    old_errors = "".join(f"int old{number} = missing{number};\n" for number in range(25))
    asleep = f"#if {OLD_MACRO}\n#define VALUE undeclared\n#else\n#define VALUE 1\n#endif\n"
    header = sandbox.write("a.hpp", asleep if in_header else "")
    source = sandbox.write(
        "a.cpp", f'{INCLUDE}{old_errors}#include "a.hpp"\n{"" if in_header else asleep}int v = VALUE;\n'
    )
    other = sandbox.write("b.cpp", f"{INCLUDE}#if {OLD_MACRO}\n#endif\nint old = missing;\n")
    run = sandbox.run("--fix", "--unsafe-fixes", "--targets", NVIDIA)
    kept = header if in_header else source
    assert f"{kept.name}: warning: not fixed, as that would bring a new error: use of undeclared" in run.err
    assert (OLD_MACRO in kept.read_text(), NEW_MACRO in other.read_text()) == (True, True)
    assert ("1 fixed" in run.err, "fixable" in run.err) == (True, False)
