"""The flags that an `incomplete-analysis` names make the run complete."""

import re
from typing import Any

import pytest
from sandbox import AMD, INCLUDE, Sandbox, kernel_source

_KERNEL = kernel_source(64)
_FLAGS = re.compile(r"(?:-D\w+\S*?(?:,| |$) ?)+")


def _using(code: str) -> str:
    return f"void f(sycl::queue &q, int *p) {{ q.single_task([=] {{ {code}; }}); }}\n"


def _under(*directives: str) -> str:
    """The kernel, in the last branch of each chain that is left open."""
    depth = sum(each.startswith("#if") for each in directives) - directives.count("#endif")
    return "\n".join(directives) + "\n" + _KERNEL + "#endif\n" * depth


def _report(sandbox: Sandbox, files: str | dict[str, str], *flags: str) -> Any:
    for name, text in ({"k.cpp": files} if isinstance(files, str) else files).items():
        sandbox.write(name, INCLUDE + text if name == "k.cpp" else text)
    return sandbox.report("k.cpp", "-j1", *flags, targets=[AMD])


_WORD_SIZES = "#if BITS == 32\nusing word = int;\n#elif BITS == 64\nusing word = long;\n#else\n#error bits\n#endif\n"
_CURES = {
    "elif": (_under("#if defined(CUDA)", "#elif defined(ACC)", "#elif defined(ONE)"), "-DONE"),
    "after another compiler's branch": (_under("#ifdef __CUDACC__", "#elif defined(ONE)"), "-DONE"),
    "nested": (_under("#ifdef GPU", "#ifndef OFF", "#if FAST"), "-DGPU -DFAST"),
    "negated": (_under("#if !defined(A) && defined(B)"), "-DB"),
    "else": (_under("#if !defined(B) || defined(A)", "#else"), "-DB"),
    "value": (_under("#if LEVEL > 2"), "-DLEVEL=3"),
    "defined with a value": (_under("#ifdef API", "#if API == 4"), "-DAPI=4"),
    "named value": (_under("#define CUDA 1", "#define ONE 2", "#if API == CUDA", "#elif API == ONE"), "-DAPI=2"),
    "default": (_under("#ifndef GPU", "#define GPU 0", "#endif", "#if GPU"), "-DGPU"),
    "derived macro": (_under("#ifdef ONE", "#define GPU 1", "#endif", "#if GPU"), "-DONE"),
    "either": (_under("#if defined(USE_HIP) || defined(USE_SYCL)"), "-DUSE_SYCL"),
    "error on the way": (_under("#ifdef GPU", "#if BITS != 8", "#error bits", "#endif"), "-DGPU -DBITS=8"),
    "first launch disabled": (_under("#if 0") + _under("#ifdef GPU"), "-DGPU"),
    "condition in an unread header": (
        {"k.cpp": '#ifdef A\n#include "a.h"\n#endif\n', "a.h": _under("#ifndef A_H", "#define A_H", "#ifdef B")},
        "-DB -DA",
    ),
    "header that opens with pragmas": (
        {"k.cpp": '#if A\n#include "a.h"\n#endif\n', "a.h": "#pragma once\n" * 3 + _under("#ifdef B")},
        "-DB -DA",
    ),
    "header with a BOM and CRLF": (
        {
            "k.cpp": '#if A\n#include "a.h"\n#endif\n',
            "a.h": "\ufeff" + _under("#ifndef A_H", "#define A_H", "#if B == \\", "2").replace("\n", "\r\n").strip(),
        },
        "-DB=2 -DA",
    ),
    "type by value": (_WORD_SIZES + _using("*p = word(1)"), "-DBITS=32"),
    "macro in a header": (
        {"k.cpp": '#include "a.h"\n' + _using("*p = TWICE(1)"), "a.h": "#ifdef ON\n#define TWICE(x) 2 * x\n#endif\n"},
        "-DON",
    ),
    "constant in skipped text": ("#ifdef ON\nconstexpr int TILE = 4;\n#endif\n" + _using("*p = TILE"), "-DON"),
    "function in an unread header": (
        {"k.cpp": '#if ON\n#include "a.h"\n#endif\n' + _using("*p = one()"), "a.h": "inline int one() { return 1; }"},
        "-DON",
    ),
    "namespace in skipped text": ("#ifdef ON\nnamespace NS { enum { a }; }\n#endif\n" + _using("*p = NS::a"), "-DON"),
    "member in skipped text": (
        "struct S {};\nnamespace n {\n#if ON\nenum { a };\n#endif\n}\n" + _using("*p = n::a"),
        "-DON",
    ),
    "demanded by an error": ("#ifndef TILE\n#error tile\n#endif\n" + _using("*p = TILE"), "-DTILE=..."),
    "two constants": (_using("*p = ROWS * COLUMNS"), "-DROWS=... -DCOLUMNS=..."),
    "local of another function": ("void g() {\n#if X\nint N = 1;\n#endif\n}\n" + _using("*p = N"), "-DN=..."),
    "type in a Makefile": ({"k.cpp": _using("real x = *p"), "Makefile": "FLAGS = -Dreal=float\n"}, "-Dreal=float"),
    "constant in CMake": (
        {"k.cpp": _using("*p = TILE"), "CMakeLists.txt": "target_compile_definitions(k PRIVATE TILE=16)\n"},
        "-DTILE=16",
    ),
    "elif after a missing header": (
        '#include "config.h"\n' + kernel_source(64, "g") + _under("#if ACC", "#elif ONE"),
        "-DONE",
    ),
}


@pytest.mark.parametrize(("files", "flags"), _CURES.values(), ids=_CURES)
def test_the_advice_makes_the_run_complete(sandbox: Sandbox, files: Any, flags: str) -> None:
    before = _report(sandbox, files)
    advice = _FLAGS.search(before["diagnostics"][0]["message"])
    assert advice
    assert advice[0].strip(", ") == flags
    after = _report(sandbox, files, *flags.replace("...", "8").split())
    assert after["diagnostics"] == []
    assert after["summary"]["kernels"] >= max(before["summary"]["kernels"], 1)


@pytest.mark.parametrize(
    "name", ["elif", "nested", "default", "derived macro", "either", "elif after a missing header"]
)
def test_the_advised_undefining_ends_the_warning(sandbox: Sandbox, name: str) -> None:
    [diagnostic] = _report(sandbox, _CURES[name][0])["diagnostics"]
    [flag] = re.findall(r"-U\w+", diagnostic["message"])
    assert _report(sandbox, _CURES[name][0], flag)["diagnostics"] == []


@pytest.mark.parametrize("header", ["", "#include <absent.h>\n"])
@pytest.mark.parametrize("use", ["*p = LIB::size", "*p = GET", "LIB x = *p", "*p = LIB(1)", "*p = static_cast<LIB>(1)"])
def test_only_a_value_is_put_down_to_a_flag(sandbox: Sandbox, header: str, use: str) -> None:
    macro = "#define GET LIB::size\n" if "GET" in use else ""
    [diagnostic] = _report(sandbox, {"k.cpp": header + macro + _using(use), "Makefile": "FLAGS = -DLIB"})["diagnostics"]
    assert "-DLIB" not in diagnostic["message"]


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        (_under("#if defined(CUDA)", "#elif defined(ONE)"), ["-DCUDA"]),
        (_under("#define GPU 0", "#if GPU"), []),
        (_under("#ifdef GPU", "#ifdef __CUDACC__"), []),
        (_under("#if defined(_WIN32) && defined(GPU)"), []),
    ],
)
def test_text_that_no_further_flag_selects_is_quiet(sandbox: Sandbox, source: str, flags: list[str]) -> None:
    assert _report(sandbox, source, *flags)["diagnostics"] == []


_CONFIGURED = '#include "config.h"\n'
_OTHER_KERNEL = kernel_source(64, "g")


@pytest.mark.parametrize(
    ("source", "config", "flags"),
    [
        (_under("#if GPU"), "#define GPU 0", []),
        (_under("#ifdef GPU"), "#undef GPU", ["-DGPU"]),
        (_under("#ifndef NO_GPU"), "#define NO_GPU", []),
        (_under("#ifndef NO_GPU"), '#include "inner.h"', []),
        (_OTHER_KERNEL + _under("#ifndef NO_GPU"), "#define NO_GPU", []),
        ('#include "kernels.h"\n', "#define NO_GPU", []),
    ],
)
def test_a_guessed_header_that_hides_a_launch_is_named(sandbox: Sandbox, source: str, config: str, flags: Any) -> None:
    files = {
        "k.cpp": _CONFIGURED + source,
        "kernels.h": _under("#ifndef NO_GPU"),
        "bindings/config.h": config,
        "bindings/inner.h": "#define NO_GPU",
    }
    [diagnostic] = _report(sandbox, files, *flags)["diagnostics"]
    assert "'config.h' was found by a guess" in diagnostic["message"]
    assert diagnostic["notes"][0]["path"].startswith("bindings")
    assert _report(sandbox, files, *flags, "-Ibindings")["diagnostics"] == []


@pytest.mark.parametrize("path", ["config.h", "include/config.h"])
def test_the_projects_own_configuration_may_leave_a_kernel_out(sandbox: Sandbox, path: str) -> None:
    files = {"k.cpp": _CONFIGURED + _OTHER_KERNEL + _under("#if GPU"), path: "#define GPU 0"}
    assert _report(sandbox, files)["diagnostics"] == []
