"""Precompiled openings: they are used where they can be, and never change a result."""

import os
import random
import shutil
from pathlib import Path

import pytest
from sandbox import BOTH, INCLUDE, RULE, Sandbox, kernel_source

from sycl_lint.config.units import CompileFlags
from sycl_lint.discovery import plan
from sycl_lint.driver import parses, preamble_plan, preamble_store, preamble_use, unit_analysis
from sycl_lint.driver.store import cache_folder
from sycl_lint.source.files import Sources
from sycl_lint.targets.targets import resolve_target

ONCE = "#pragma once\n"
KERNEL = kernel_source("WIDTH")


@pytest.fixture(scope="session")
def model(private_cache, tmp_path_factory):
    """A copy, since another worker may replace the shared one, which outdates every part on top."""
    return shutil.copy(unit_analysis.prepare(None, f"{cache_folder()}/precompiled"), tmp_path_factory.mktemp("model"))


class Project:
    """Its library is in `lib`. Every analysis is held against one without a preamble."""

    def __init__(self, sandbox, model):
        self.write, self.root, self.model = sandbox.write, sandbox.root, model
        self.parses_on_preamble = 0

    def units(self, macros=(), buffers=None):
        flags = CompileFlags(system_dirs=(str(self.root / "lib"),), macros=macros)
        targets, sources = tuple(map(resolve_target, BOTH)), Sources(buffers)
        units = plan(["src"], lambda _: False, lambda _: [(flags, targets)], ".", sources).units
        parts = preamble_plan.PreamblePlan(sources, sources.size).of_all(dict(enumerate(units)))
        return [(unit, parts.get(key, ())) for key, unit in enumerate(units)]

    def sizes(self, macros=(), buffers=None):
        """The required sizes that some target lacks."""
        self.parses_on_preamble, found = 0, set()
        for unit, parts in self.units(macros, buffers):
            result = unit_analysis.analyse(unit, self.model, buffers, parts)
            assert result == unit_analysis.analyse(unit, self.model, buffers)
            found |= {each.value for each in result.findings if each.rule == RULE}
        return sorted(found)

    def parts(self):
        return sorted((self.root / ".cache/preambles").glob("*.pch"))


@pytest.fixture
def project(sandbox, model, monkeypatch):
    project, parse = Project(sandbox, model), preamble_use.parse_with_preamble

    def counted(*arguments):
        translation = parse(*arguments)
        project.parses_on_preamble += translation is not None
        return translation

    monkeypatch.setenv("SYCL_LINT_CACHE_DIR", str(sandbox.root / ".cache"))
    monkeypatch.setattr(preamble_plan, "SMALLEST_PART_BYTES", 1)
    monkeypatch.setattr(preamble_use, "parse_with_preamble", counted)
    return project


def width(size):
    return f"{ONCE}constexpr int WIDTH = {size};\n"


def with_one_library(project, header=None, opening=""):
    project.write("lib/width.h", header or width(16))
    project.write("src/a.cpp", f"{opening}#include <width.h>\n{INCLUDE}{KERNEL}")


def test_units_share_a_part_and_an_edit_keeps_it(project):
    project.write("lib/width.h", width(16))
    for name in "abcde":
        project.write(
            f"src/{name}.cpp", f"// {name * ord(name)}\n#include <width.h>\n{INCLUDE}{kernel_source('WIDTH', name)}"
        )
    assert (project.sizes(), project.parses_on_preamble) == ([16], 5)
    (part,) = project.parts()
    project.write("src/a.cpp", f"#include <width.h>\n{INCLUDE}{kernel_source('WIDTH / 2')}")
    assert (project.sizes(), project.parses_on_preamble, project.parts()) == ([8, 16], 5, [part])


def test_a_longer_prefix_that_fewer_units_share_goes_on_top(project):
    project.write(
        "lib/base.h", f"{ONCE}#if 0\n#endif // NOLINT\ntemplate <int N> constexpr int twice = 2 * N + __COUNTER__;\n"
    )
    project.write("lib/width.h", f"{ONCE}constexpr int WIDTH = twice<3> + __COUNTER__;\n")
    for name in "ab":
        kernel = "constexpr int TWO = __COUNTER__;\n" + kernel_source("WIDTH + TWO - 1", name)
        project.write(f"src/{name}.cpp", f"#include <base.h>\n#include <width.h>\n{INCLUDE}{kernel}")
    for name in "cde":
        project.write(f"src/{name}.cpp", f"#include <base.h>\n{INCLUDE}{kernel_source('twice<8>', name)}")
    assert [len(parts) for _, parts in project.units()] == [2, 2, 1, 1, 1]
    assert (project.sizes(), project.parses_on_preamble) == ([8, 16], 5)
    for path in project.parts():  # as after a copy of the cache
        os.utime(path, (1000, 1000))
    assert (project.sizes(), project.parses_on_preamble) == ([8, 16], 5)


def test_an_edit_to_the_library_is_seen_whatever_its_date(project):
    for size in (16, 48, 16):
        with_one_library(project, width(size))
        os.utime("lib/width.h", (0, 0))
        assert (project.sizes(), project.parses_on_preamble) == ([size], 1)


def test_an_unsaved_library_header_is_seen(project):
    with_one_library(project)
    assert project.sizes() == [16]
    assert project.sizes(buffers={str(project.root / "lib/width.h"): width(8).encode()}) == [8]


def test_a_flag_reaches_the_library(project):
    with_one_library(project, width("GIVEN"))
    for size in (8, 16):
        assert (project.sizes((f"-DGIVEN={size}",)), project.parses_on_preamble) == ([size], 1)


def test_a_header_that_the_library_tests_for_may_appear(project):
    with_one_library(project, f"{ONCE}#if __has_include(<narrow.h>)\n{width(8)}#else\n{width(16)}#endif\n")
    assert project.sizes() == [16]
    project.write("lib/narrow.h", "")
    assert project.sizes() == [8]


@pytest.mark.parametrize(
    "header",
    [
        f"{ONCE}#ifdef NARROW\nconstexpr int WIDTH = 8;\n#else\nconstexpr int WIDTH = 16;\n#endif\n",
        f"{ONCE}#define FIRST NARROW\n#if FIRST\nconstexpr int WIDTH = 8;\n#else\nconstexpr int WIDTH = 16;\n#endif\n",
        f"{ONCE}#define JOIN(a, b) a##b\n#if JOIN(NAR, ROW)\n#define WIDTH 8\n#else\n#define WIDTH 16\n#endif\n",
        f"{ONCE}#undef NARROW\n#define NARROW 8\n#define WIDTH NARROW\n",
    ],
    ids=["tested", "through another macro", "pasted", "redefined"],
)
def test_a_macro_that_the_unit_sets_above_the_library(project, header):
    with_one_library(project, header, opening="#define NARROW 1\n")
    assert (project.sizes(), project.parses_on_preamble) == ([8], 1)


def test_the_order_of_includes_counts(project):
    project.write("lib/base.h", f"{ONCE}constexpr int lanes(long) {{ return 8; }}\n")
    project.write("lib/a.h", f"{ONCE}#include <base.h>\nconstexpr int lanes(int) {{ return 16; }}\n")
    project.write("lib/b.h", f"{ONCE}#include <base.h>\nconstexpr int WIDTH = lanes(0);\n")
    for first, second, size in (("a", "b", 16), ("b", "a", 8)):
        project.write("src/a.cpp", f"#include <{first}.h>\n#include <{second}.h>\n{INCLUDE}{KERNEL}")
        assert (project.sizes(), project.parses_on_preamble) == ([size], 1)


MUTE = '#pragma clang diagnostic ignored "-Wincorrect-sub-group-size"\n'
PUSH, POP = "#pragma clang diagnostic push\n", "#pragma clang diagnostic pop\n"
PAIR = "struct Pair { char tag; long value; };\n"
SIZE = "constexpr int WIDTH = sizeof(Pair);\n"
COUNT = "constexpr int WIDTH = 8 + __COUNTER__;\n"
COUNTED = "enum { first = __COUNTER__, second = __COUNTER__ };\n"
STATES = {
    "diagnostic, popped": (PUSH, MUTE + width(16), POP, [16], 1),
    "diagnostic, left on": ("", MUTE + width(16), "", [16], 1),
    "diagnostic, pushed by the library": ("", PUSH + MUTE + width(16), POP, [16], 0),
    "diagnostic, pushed for good": ("", PUSH + MUTE + width(16), "", [16], 1),
    "diagnostic, popped and pushed again": ("", PUSH + MUTE + width(16), POP + PUSH, [16], 0),
    "diagnostic, popped below a declaration": (PUSH, MUTE + width(16), "int own;\n" + POP, [16], 0),
    "pack, around the library": ("#pragma pack(push, 1)\n", PAIR, "#pragma pack(pop)\n" + SIZE, [9], 1),
    "pack, above the library": ("#pragma pack(2)\n", PAIR, SIZE, [10], 1),
    "pack, left on": ("", "#pragma pack(4)\n", PAIR + SIZE, [12], 1),
    "pack, pushed by the library": ("", "#pragma pack(push, 1)\n", "#pragma pack(pop)\n" + PAIR + SIZE, [16], 0),
    "macro, pushed by the library": (
        "#define WIDTH 8\n",
        '#pragma push_macro("WIDTH")\n#undef WIDTH\n#define WIDTH 16\n',
        '#pragma pop_macro("WIDTH")\n',
        [8],
        0,
    ),
    "counter": ("", COUNTED, COUNT, [10], 1),
    "counter, above the library": ("#if __COUNTER__\n#endif\n", COUNT, "", [9], 1),
    "line": ("\n\n#if __LINE__ == 3\n#define WIDTH 8\n#endif\n", "int lib();\n", "", [8], 1),
    "flag, undefined": ("", "#undef GIVEN\n", f"#ifndef GIVEN\n{COUNT}#endif\n", [8], 1),
    "base file": ("", "constexpr int WIDTH = __BASE_FILE__[sizeof(__BASE_FILE__) - 4] - 'a';\n", "", [2], 0),
}


@pytest.mark.parametrize(("above", "header", "below", "sizes", "uses"), STATES.values(), ids=STATES)
def test_the_state_of_the_preprocessor_carries_on(project, above, header, below, sizes, uses):
    project.write("lib/a.h", header)
    project.write("src/a.cpp", f"{above}#include <a.h>\n{below}{INCLUDE}{KERNEL}")
    for _cache in ("empty", "warm"):
        assert (project.sizes(("-DGIVEN",)), project.parses_on_preamble) == (sizes, uses)


def test_a_template_of_the_library_sees_later_declarations(project):
    library = (
        "struct Tag {};\ntemplate <class T> int lanes(T) { return 1; }\n"
        "template <class T> void ask(T tag) { static_assert(sizeof(lanes(tag)) == sizeof(int)); }\n"
        "inline void use() { ask(Tag()); }\n"
    )
    project.write("lib/a.h", library)
    project.write("src/a.cpp", f"#include <a.h>\nchar lanes(Tag);\n{INCLUDE}{kernel_source(16)}")
    ((unit, parts),) = project.units()
    assert (project.sizes(), project.parses_on_preamble) == ([16], 1)
    assert unit_analysis.analyse(unit, project.model, None, parts).clang_errors


def test_a_header_that_the_unit_tests_for_may_appear(project):
    opening = '#if __has_include("narrow.h")\n#define GIVEN 8\n#else\n#define GIVEN 16\n#endif\n'
    with_one_library(project, width("GIVEN"), opening)
    assert (project.sizes(), project.parses_on_preamble) == ([16], 1)
    project.write("src/narrow.h", "")
    assert (project.sizes(), project.parses_on_preamble) == ([8], 1)


def test_a_new_header_may_shadow_the_library(project):
    project.write("lib/width.h", "#define WIDTH 16\n")
    project.write("lib/a.h", "int lib();\n")
    project.write("src/a.cpp", f'#include "width.h"\n#include <a.h>\n{INCLUDE}{KERNEL}')
    assert (project.sizes(), project.parses_on_preamble) == ([16], 1)
    project.write("src/width.h", "#define WIDTH 8\n")
    assert (project.sizes(), project.parses_on_preamble) == ([8], 1)


def test_only_an_include_by_a_macro_keeps_a_library_out(project):
    with_one_library(project, "// To avoid #include cycles\n" + width(16))
    assert (project.sizes(), project.parses_on_preamble) == ([16], 1)
    project.write("lib/other.h", width(8))
    with_one_library(project, "#define OTHER <other.h>\n#include OTHER\n")
    assert (project.sizes(), project.parses_on_preamble) == ([8], 0)


def test_a_touched_header_is_still_read_once(project):
    with_one_library(project)
    project.write("src/a.cpp", f"#include <width.h>\nint own;\n#include <width.h>\n{INCLUDE}{KERNEL}")
    for date in (1000, 2000):
        os.utime("lib/width.h", (date, date))
        assert (project.sizes(), project.parses_on_preamble, len(project.parts())) == ([16], 1, 1)


LAUNCH = "q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(N)]] {});"
TEMPLATE = f"template <int N> void run(sycl::queue &q) {{ {LAUNCH} }}\n"
CALL = "void call(sycl::queue &q) { run<8>(q); }\n"
DEDUCED = TEMPLATE.replace("void", "auto")
THROUGH_ANOTHER = """template <int N> auto both(sycl::queue &q) { run<N>(q); return [&] { run<2 * N>(q); }(); }
namespace app { struct Caller { void call(sycl::queue &q) { both<8>(q); } }; }
"""
OWN_HEADERS = {
    "a kernel": (f"inline {KERNEL}", "", [16], 2),
    "in a namespace": (f"namespace {{ namespace inner {{ {KERNEL} }} }}", "", [16], 2),
    "made by a macro": (f"#define MAKE(N) void made(sycl::queue &q) {{ {LAUNCH} }}\nMAKE(8)\n", "", [8], 2),
    "a template, called by the unit": (TEMPLATE, CALL, [8], 2),
    "a template, called by the header": (TEMPLATE + CALL, "", [8], 2),
    "a template, never called": (TEMPLATE.replace("(N)", "(16)"), "", [16], 2),
    "a template, muted": (PUSH + MUTE + TEMPLATE + POP, CALL, [8], 2),
    "a template, instantiated at once": (TEMPLATE + "template void run<8>(sycl::queue &);\n", "", [8], 1),
    "a template, instantiated for its result's type": (DEDUCED + CALL, "", [8], 2),
    "such a template, below another and in a class": (DEDUCED + THROUGH_ANOTHER, "", [8, 16], 2),
    "such a template, needed only for a type": (
        DEDUCED + "using T = decltype(run<8>(*(sycl::queue *)0));\n",
        "",
        [8],
        2,
    ),
    "C linkage, declared again": (f'extern "C" int f();\nint f();\n{TEMPLATE}', CALL, [8], 1),
    "a namespace that the unit closes": (f"namespace open {{\n{TEMPLATE}", CALL + "}\n", [8], 1),
    "an error": (f"int broken = missing;\n{TEMPLATE}", CALL, [8], 1),
}


@pytest.mark.parametrize(("header", "below", "sizes", "parts"), OWN_HEADERS.values(), ids=OWN_HEADERS)
def test_a_header_of_the_project_goes_on_top_if_all_of_it_can_be_listed(project, header, below, sizes, parts):
    project.write("lib/width.h", width(16))
    project.write("src/own.h", INCLUDE + header)
    project.write("src/a.cpp", f'#include <width.h>\n#include "own.h"\n{below}')
    assert (project.sizes(), project.parses_on_preamble, len(project.parts())) == (sizes, 1, parts)


def test_headers_of_the_project_in_several_parts(project):
    project.write("lib/width.h", width(16))
    project.write("src/all.h", f"{INCLUDE}#include <width.h>\ninline {KERNEL}")
    project.write("src/some.h", TEMPLATE + "inline " + CALL)
    for name in "abcde":
        project.write(f"src/{name}.cpp", '#include "all.h"\n' + '#include "some.h"\n' * (name < "c"))
    assert [len(parts) for _, parts in project.units()] == [2, 2, 1, 1, 1]
    assert (project.sizes(), project.parses_on_preamble) == ([8, 16], 5)


def guarded(name, text):
    return f"// A licence.\n#ifndef {name}_H\n#define {name}_H\n{text}#endif // {name}_H\n"


COMMON = f"{INCLUDE}#include <width.h>\n{TEMPLATE}"


def with_a_header_each(project, common=guarded("COMMON", COMMON), own=guarded, first='#include "common.h"\n'):  # noqa: B008
    project.write("lib/width.h", width(16))
    project.write("src/common.h", common)
    for name in "abcde":
        project.write(f"src/{name}.h", own(name.upper(), f"{first}inline {kernel_source('WIDTH', name)}"))
        project.write(f"src/{name}.cpp", f'// {name * ord(name)}\n#include "{name}.h"\n{CALL}')


@pytest.mark.parametrize("own", [guarded, lambda _, text: ONCE + text])
def test_units_share_the_header_with_which_their_own_begin(project, own):
    with_a_header_each(project, own=own)
    project.write("src/e.cpp", f'#include "common.h"\n{CALL}')
    assert (project.sizes(), project.parses_on_preamble, len(project.parts())) == ([8, 16], 5, 1)


@pytest.mark.parametrize(("name", "uses"), [("common.h", 5), ("../src/common.h", 5), ("linked/common.h", 0)])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_shared_header_is_read_once_under_any_name(project, name, uses, ending):
    common, first = (ONCE + COMMON).replace("\n", ending), f'#include "{name}"{ending}'
    with_a_header_each(
        project, common=common, own=lambda *given: guarded(*given).replace("\n#", f"{ending}#"), first=first
    )
    os.symlink(".", "src/linked")
    assert (project.sizes(), project.parses_on_preamble) == ([8, 16], uses)


KNOWS_A_GUARD = "#ifdef A_H\n#define WIDTH 4\n#endif\n"


@pytest.mark.parametrize(
    ("changes", "sizes"),
    [
        ({"common": guarded("COMMON", COMMON + KNOWS_A_GUARD)}, [4, 8, 16]),
        ({"common": guarded("COMMON", COMMON + '#include "a.h"\n')}, [8, 16]),
        ({"common": COMMON}, [8, 16]),
        ({"common": guarded("COMMON", COMMON + "#undef COMMON_H\n")}, [8, 16]),
        ({"common": guarded("COMMON", COMMON) + "constexpr int AFTER = 1;\n"}, [8, 16]),
        ({"common": guarded("COMMON", COMMON + "#if __INCLUDE_LEVEL__ == 2\n#define WIDTH 4\n#endif\n")}, [4, 8]),
        (
            {
                "common": guarded("COMMON", COMMON + KNOWS_A_GUARD.replace("A_H", "ON")),
                "first": '#define ON\n#include "common.h"\n',
            },
            [4, 8],
        ),
    ],
)
def test_a_header_is_not_read_ahead_if_it_could_tell(project, changes, sizes):
    with_a_header_each(project, **changes)
    assert project.sizes() == sizes


def test_a_flag_may_define_the_guard_above_a_shared_header(project):
    with_a_header_each(project, common=guarded("COMMON", COMMON + f"inline {kernel_source(4, 'shared')}"))
    project.write("src/a.cpp", f'#include "a.h"\n{INCLUDE}{kernel_source(8)}')
    assert (project.sizes(("-DA_H",)), project.parses_on_preamble) == ([4, 8, 16], 4)


def test_an_edit_to_a_header_of_the_project_keeps_the_library_s_part(project):
    project.write("lib/width.h", width(16))
    project.write("src/a.cpp", '#include <width.h>\n#include "own.h"\n')
    for size, parts in ((8, 2), (4, 3)):
        project.write("src/own.h", INCLUDE + kernel_source(size))
        assert (project.sizes(), len(project.parts())) == ([size], parts)
    unsaved = {str(project.root / "src/own.h"): (INCLUDE + kernel_source(2)).encode()}
    assert (project.sizes(buffers=unsaved), project.parses_on_preamble, len(project.parts())) == ([2], 1, 3)


MUTING = r"""
#define BEGIN _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wincorrect-sub-group-size\"")
#define END _Pragma("clang diagnostic pop")
"""
AROUND = {
    "the whole file": (MUTING, f"{KERNEL}END // of all\n", [16], 1),
    "a part of it": (MUTING, f"{KERNEL}END\n{kernel_source(8, 'other')}BEGIN\n", [8, 16], 0),
    "an end that declares": (MUTING.replace('pop")', 'pop") int last;'), f"{KERNEL}END\n", [16], 0),
    "an end that is not defined": (
        MUTING.replace("#define END", "#if 0\n#define END") + "#endif\n",
        f"{KERNEL}END",
        [16],
        0,
    ),
    "a beginning that declares": ("#define BEGIN int first;\n#define END\n", f"{KERNEL}END\n", [16], 1),
}


@pytest.mark.parametrize(("macros", "below", "sizes", "uses"), AROUND.values(), ids=AROUND)
def test_macros_that_mute_a_warning_around_the_includes(project, macros, below, sizes, uses):
    project.write("src/macros.h", macros)
    project.write("lib/width.h", width(16))
    project.write("src/a.cpp", f'#include "macros.h"\nBEGIN\n#include <width.h>\n{INCLUDE}{below}')
    assert (project.sizes(), project.parses_on_preamble) == (sizes, uses)
    ((_, parts),) = project.units()
    assert any(path.endswith("width.h") for path in parts[-1].headers) == (macros.find("int first") < 0)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_places_in_the_opening_are_the_main_file_s(project, ending):
    opening = (
        f"/* Licence */\n{INCLUDE}#ifdef __SYCL_TARGET_AMD_GPU_GFX90A__\n#define A 1\n#endif\n"
        "#if 0 // NOLINT\n#endif\n#define NARROW \\\n [[sycl::reqd_sub_group_size(8)]]\n#define HALF 0.5\n"
    )
    launch = "q.parallel_for(sycl::nd_range<1>(8, 8), [=](auto) NARROW { *p *= HALF; });"
    body = f"void f(sycl::queue &q, float *p) {{ {launch} }}"
    project.write("lib/width.h", width(16))
    project.write("src/a.cpp", f"{opening}#include <width.h>\n{body}".replace("\n", ending))
    assert project.sizes() == [8] and project.parses_on_preamble


@pytest.mark.parametrize("ending", ["namespace open {", "int x =", "/* open", "#if 1\n", "// \\"])
def test_a_file_that_breaks_off(project, ending):
    project.write("lib/width.h", width(16))
    project.write("src/a.cpp", f"#include <width.h>\n{INCLUDE}{KERNEL}{ending}")
    assert project.sizes() == [16]


def test_a_file_that_includes_itself(project):
    project.write("lib/step.h", "#ifdef SEEN\n#define WIDTH 8\n#endif\n#define SEEN\n")
    again = '#ifndef AGAIN\n#define AGAIN\n#include "a.cpp"\n'
    project.write("src/a.cpp", f"#include <step.h>\n{again}{INCLUDE}{KERNEL}#endif\n")
    assert project.sizes() == [8]


def test_a_test_above_the_library_does_not_see_its_macros(project):
    opening = "#ifdef LATER\n#define WIDTH 8\n#else\n#define WIDTH 16\n#endif\n"
    with_one_library(project, f"{ONCE}#define LATER\nint later();\n", opening)
    assert project.sizes() == [16]


def test_a_library_below_a_declaration_stays_there(project):
    with_one_library(project, width("OURS"), opening="constexpr int OURS = 8;\n")
    assert (project.sizes(), project.parts()) == ([8], [])


def test_a_header_without_a_guard_is_read_each_time(project):
    project.write("lib/step.h", "#ifdef WIDTH\n#undef WIDTH\n#define WIDTH 8\n#else\n#define WIDTH 16\n#endif\n")
    with_one_library(project, f"{ONCE}#include <step.h>\n", opening="#include <step.h>\n")
    assert project.sizes() == [8]


def test_each_target_has_its_own_view_of_the_library(project):
    with_one_library(project, f"{ONCE}#ifdef __AMDGCN__\n#define WIDTH 8\n#else\n#define WIDTH 16\n#endif\n")
    assert project.sizes() == [8, 16] and project.parses_on_preamble > 1


@pytest.mark.parametrize(("many", "uses"), [(0, 1), (1000, 0)])
def test_a_crowded_unit_has_its_second_pass_precompiled_though_none_shares_it(project, monkeypatch, many, uses):
    monkeypatch.setattr(parses, "MANY_FUNCTIONS", many)
    with_one_library(project, f"#ifdef __SYCL_DEVICE_ONLY__\n{width(16)}#else\n{width(8)}#endif\n")
    for name in "bcde":
        project.write(f"src/{name}.cpp", INCLUDE + kernel_source(4, name))
    assert (project.sizes(), project.parses_on_preamble) == ([4, 16], uses)


def test_a_kernel_that_the_library_launches_is_still_found(project):
    launch = "template <class F> void run(sycl::queue &q, sycl::nd_range<1> r, F f) { q.parallel_for(r, f); }\n"
    project.write("lib/run.h", ONCE + INCLUDE + launch)
    project.write("src/a.cpp", "#include <run.h>\n" + kernel_source(16).replace("q.parallel_for(", "run(q, "))
    assert project.sizes() == [16]


def test_an_error_in_the_library_is_still_reported(project):
    with_one_library(project, width(16) + "int broken = missing;\n")
    ((unit, _),) = project.units()
    assert project.sizes() == [16] and unit_analysis.analyse(unit, project.model).clang_errors


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + data[:98:-1]])
def test_a_damaged_part_is_rebuilt(project, damage):
    with_one_library(project)
    project.sizes()
    (part,) = project.parts()
    part.write_bytes(damage(part.read_bytes()))
    assert (project.sizes(), project.parses_on_preamble) == ([16], 1)


def test_a_cache_folder_that_cannot_be_written(project, monkeypatch):
    with_one_library(project)
    monkeypatch.setenv("SYCL_LINT_CACHE_DIR", os.path.abspath("src/a.cpp/cache"))
    assert (project.sizes(), project.parses_on_preamble) == ([16], 0)


def test_parts_stay_within_their_bound(project, monkeypatch):
    with_one_library(project)
    project.sizes()
    bound = int(2.5 * project.parts()[0].stat().st_size)
    monkeypatch.setattr(preamble_store, "MAX_PREAMBLE_BYTES", bound)
    for size in (2, 4, 8):
        with_one_library(project, width(size))
        assert project.sizes() == [size]
    assert 0 < sum(part.stat().st_size for part in project.parts()) <= bound


def test_the_program_uses_them_for_a_large_library_unless_told_not_to(sandbox: Sandbox, monkeypatch):
    monkeypatch.setenv("SYCL_LINT_CACHE_DIR", str(sandbox.root / ".cache"))
    sandbox.write("lib/width.h", width(16) + "// filler\n" * (preamble_plan.SMALLEST_PART_BYTES // 10))
    sandbox.write("a.cpp", f"#include <width.h>\n{INCLUDE}{KERNEL}")
    plain = sandbox.report("a.cpp", "-isystem", "lib", "--no-cache")
    assert [each["value"] for each in plain["diagnostics"]] == [16] and not Path(".cache/preambles").exists()
    assert sandbox.report("a.cpp", "-isystem", "lib") == plain and any(Path(".cache/preambles").glob("*.pch"))


HEADERS, MACROS = ("x", "y", "z"), ("P", "Q", "R")


def some_directives(chance, headers, count):
    def directive():
        one, other = chance.sample(MACROS, 2)
        forms = [f"#undef {one}\n", f"#undef {one}\n#define {one} {chance.randint(1, 3)}\n"]
        forms += [f"#ifndef {one}\n#define {one} {other}\n#endif\n", f"#if {one} > 1\n#undef {other}\n#endif\n"]
        forms += [f"#ifdef {one}\n#include <{name}.h>\n#endif\n" for name in headers[:1]]
        return chance.choice(forms + [f"#include <{name}.h>\n" for name in headers] * 2)

    return "".join(directive() for _ in range(chance.randint(0, count)))


def some_header(chance, name):
    """It declares a constant that depends on the macros so far."""
    body = some_directives(chance, HEADERS[HEADERS.index(name) + 1 :], 2)
    body += f"#if {chance.choice(MACROS)} > 1\nconstexpr int {name} = 2;\n#else\nconstexpr int {name} = 3;\n#endif\n"
    return chance.choice((ONCE + body, f"#ifndef {name}_H\n#define {name}_H\n{body}#endif\n"))


def some_source(chance):
    """Its required size tells each constant, and which macros are left."""
    includes = [f"#include <{name}.h>\n" for name in chance.sample(HEADERS, 3)]
    opening = "".join(some_directives(chance, (), chance.random() < 0.3) + each for each in includes)
    bits = "".join(f"#if {name} > 1\n+ {1000 << place}\n#endif\n" for place, name in enumerate(MACROS))
    return f"{opening}{INCLUDE}constexpr int WIDTH = 100 * x + 10 * y + z\n{bits};\n{KERNEL}"


@pytest.mark.parametrize("seed", range(4))
def test_a_preamble_never_changes_a_result(project, seed):
    chance, uses = random.Random(seed), 0
    for name in HEADERS:
        project.write(f"lib/{name}.h", some_header(chance, name))
    for _ in range(8):
        project.write(f"src/{chance.choice('ab')}.cpp", some_source(chance))
        if chance.random() < 0.5:
            project.write(f"lib/{(name := chance.choice(HEADERS))}.h", some_header(chance, name))
        assert project.sizes(chance.choice(((), (), ("-DP=2",))))
        uses += project.parses_on_preamble
    assert uses
