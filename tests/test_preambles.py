"""Precompiled library headers: they are used where they can be, and never change a result."""

import os
import random
from pathlib import Path

import pytest
from sandbox import BOTH, INCLUDE, RULE, Sandbox, kernel_source

from sycl_lint.config.units import CompileFlags
from sycl_lint.discovery import plan
from sycl_lint.driver import preamble_plan, preamble_store, preamble_use, unit_analysis
from sycl_lint.source.files import Sources
from sycl_lint.targets.targets import resolve_target

ONCE = "#pragma once\n"
KERNEL = kernel_source("WIDTH")


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return unit_analysis.prepare(None, str(tmp_path_factory.mktemp("model")))


class Project:
    """Its library is in `lib`. Every analysis is held against one without a preamble."""

    def __init__(self, sandbox, model):
        self.write, self.root, self.model = sandbox.write, sandbox.root, model
        self.parses_on_preamble = 0

    def units(self, macros=(), buffers=None):
        flags = CompileFlags(system_dirs=(str(self.root / "lib"),), macros=macros)
        targets, sources = tuple(map(resolve_target, BOTH)), Sources(buffers)
        units = plan(["src"], lambda _: False, lambda _: [(flags, targets)], ".", sources).units
        sizes = {path: sources.size(path) for unit in units for path in (unit.path, *unit.headers)}
        return list(preamble_plan.with_preambles(dict(enumerate(units)), sources, sizes).values())

    def sizes(self, macros=(), buffers=None):
        """The required sizes that some target lacks."""
        self.parses_on_preamble, found = 0, set()
        for unit in self.units(macros, buffers):
            result = unit_analysis.analyse(unit, self.model, buffers)
            assert result == unit_analysis.analyse(unit._replace(preamble=()), self.model, buffers)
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
        project.write(f"src/{name}.cpp", f"#include <width.h>\n{INCLUDE}{kernel_source('WIDTH', name)}")
    assert (project.sizes(), project.parses_on_preamble) == ([16], 5)
    (part,) = project.parts()
    project.write("src/a.cpp", f"#include <width.h>\n{INCLUDE}{kernel_source('WIDTH / 2')}")
    assert (project.sizes(), project.parses_on_preamble, project.parts()) == ([8, 16], 5, [part])


def test_what_fewer_units_share_goes_on_top(project):
    project.write("lib/base.h", f"{ONCE}template <int N> constexpr int twice = 2 * N;\n")
    project.write("lib/width.h", f"{ONCE}#include <base.h>\nconstexpr int WIDTH = twice<4>;\n")
    for name in "ab":
        project.write(f"src/{name}.cpp", f"#include <width.h>\n{INCLUDE}{kernel_source('WIDTH', name)}")
    for name in "cde":
        project.write(f"src/{name}.cpp", f"#include <base.h>\n{INCLUDE}{kernel_source('twice<8>', name)}")
    names = {os.path.basename(unit.path): [part.names for part in unit.preamble] for unit in project.units()}
    assert (names["a.cpp"], names["c.cpp"]) == ([("base.h",), ("width.h",)], [("base.h",)])
    assert (project.sizes(), project.parses_on_preamble) == ([8, 16], 5)
    for path in (*project.parts(), project.model):  # as after a copy of the cache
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
    assert project.sizes() == [8]


def test_a_macro_that_the_library_never_names_costs_no_preamble(project):
    with_one_library(project, opening="#define OTHER 1\n")
    assert (project.sizes(), project.parses_on_preamble) == ([16], 1)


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


def test_a_kernel_that_the_library_launches_is_still_found(project):
    launch = "template <class F> void run(sycl::queue &q, sycl::nd_range<1> r, F f) { q.parallel_for(r, f); }\n"
    project.write("lib/run.h", ONCE + INCLUDE + launch)
    project.write("src/a.cpp", "#include <run.h>\n" + kernel_source(16).replace("q.parallel_for(", "run(q, "))
    assert project.sizes() == [16]


def test_an_error_in_the_library_is_still_reported(project):
    with_one_library(project, width(16) + "int broken = missing;\n")
    (unit,) = project.units()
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
