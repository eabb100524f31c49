import errno
import os
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, INTEL, NVIDIA, Sandbox

from sycl_lint.config.units import Unit
from sycl_lint.diagnostics import FixIt
from sycl_lint.program.results import UnitResult
from sycl_lint.source.documents import replace_file


def offer(sandbox: Sandbox, *replacements: str, certain: bool = True) -> None:
    """For the first `OLD` in the file."""

    def analyse(unit: Unit) -> UnitResult:
        if b"OLD" not in Path(unit.path).read_bytes():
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
    sandbox.run("--fix", "--targets", f"{NVIDIA},{INTEL}")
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
        run = sandbox.run("--fix", "-Werror", "--targets", f"{NVIDIA},{INTEL}")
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
        f"#ifdef {NEW_MACRO}\n#endif\n",
        "#if __CUDA_ARCH__ >= 800\nint fast;\n#endif\n",
    ],
)
def test_what_has_no_one_right_answer_is_reported_and_left(sandbox: Sandbox, source: str) -> None:
    assert fixed(sandbox, source) == source
    assert sandbox.found(targets=[NVIDIA])


def test_lone_carriage_returns_are_kept(sandbox: Sandbox) -> None:
    content = f"{INCLUDE}\n#if {OLD_MACRO}\n#endif\n".replace("\n", "\r")
    path = sandbox.write("a.cpp", content)
    sandbox.run("--fix", "--targets", NVIDIA)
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
