"""Targets share a parse if the macros that part them are named only in text that is skipped."""

import pytest
from sandbox import AMD, BOTH, INCLUDE, NVIDIA, RULE, kernel_source

from sycl_lint.config.units import CompileFlags
from sycl_lint.discovery import plan
from sycl_lint.driver import unit_analysis
from sycl_lint.driver.store import cache_folder
from sycl_lint.frontend.parser import UnitParser
from sycl_lint.source.files import Sources
from sycl_lint.targets.targets import resolve_target

BY_TARGET = "#ifdef __AMDGCN__\n#define WIDTH 8\n#endif\n"
OTHERWISE = "#ifndef WIDTH\n#define WIDTH 16\n#endif\n"
ALIKE, APART = {(16, AMD), (16, NVIDIA)}, {(8, AMD), (16, NVIDIA)}


@pytest.mark.parametrize(
    ("opening", "macros", "expected"),
    [
        (f"#if 0\n{BY_TARGET}#endif\n", (), ALIKE),
        (f"#ifdef CHOICE\n{BY_TARGET}#endif\n", (), ALIKE),
        ('#ifdef CHOICE\n#include "by_target.h"\n#endif\n', (), ALIKE),
        (BY_TARGET, (), APART),
        (f"#ifdef CHOICE\n{BY_TARGET}#endif\n", ("-DCHOICE",), APART),
        ("#if 0\n#elif defined(__AMDGCN__)\n#define WIDTH 8\n#endif\n", (), APART),
        ("#define IS_AMD __AMDGCN__\n#if IS_AMD\n#define WIDTH 8\n#endif\n", (), APART),
        ("#if IS_AMD\n#define WIDTH 8\n#endif\n", ("-DIS_AMD=__AMDGCN__",), APART),
        ('#include "twice.h"\n#define AGAIN\n#include "twice.h"\n', (), APART),
    ],
)
def test_only_text_that_is_read_parts_the_targets(sandbox, monkeypatch, opening, macros, expected):
    sandbox.write("by_target.h", BY_TARGET)
    sandbox.write("twice.h", f"#ifdef AGAIN\n{BY_TARGET}#endif\n")
    sandbox.write("a.cpp", INCLUDE + opening + OTHERWISE + kernel_source("WIDTH"))
    build = CompileFlags(macros=macros), tuple(map(resolve_target, BOTH))
    (unit,) = plan(["a.cpp"], lambda _: False, lambda _: [build], ".", Sources()).units
    parses, parse = [], UnitParser.parse
    monkeypatch.setattr(UnitParser, "parse", lambda parser, view: parses.append(view) or parse(parser, view))

    result = unit_analysis.analyse(unit, unit_analysis.prepare(None, f"{cache_folder()}/precompiled"))

    assert {(each.value, name) for each in result.findings if each.rule == RULE for name in each.targets} == expected
    assert len(parses) == (1 if expected is ALIKE else 2)
