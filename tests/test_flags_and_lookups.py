"""Compilation databases and the cache, with the real Clang."""

import json

import pytest
from sandbox import AMD, INCLUDE, RULE, Sandbox, kernel_source

FAULT = [(RULE, [AMD])]


def write_project(sandbox: Sandbox, preamble: str, command: str = "icpx") -> None:
    sandbox.write("src/k.cpp", INCLUDE + preamble + "#ifndef W\n#define W 64\n#endif\n" + kernel_source("W"))
    entry = {"directory": str(sandbox.root), "file": "src/k.cpp", "command": f"{command} -fsycl -c src/k.cpp"}
    sandbox.write("compile_commands.json", json.dumps([entry]))


def faults(sandbox: Sandbox, *arguments: str) -> list[tuple[str, list[str]]]:
    return [(rule, targets) for rule, _, targets in sandbox.found("-p", ".", "src/k.cpp", *arguments, targets=[AMD])]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("icx-cl /DW=32", FAULT),
        ("icx-cl /FIfirst.h", FAULT),
        ("icpx -Wp,-DW=32", FAULT),
        ("icpx -DW=32 -Xarch_host -UW", FAULT),
        ("icpx -Xarch_device -DW=32", FAULT),
        ("icpx -Xarch_host -DW=32", []),
    ],
)
def test_the_device_gets_its_own_flags(sandbox: Sandbox, command: str, expected: list[object]) -> None:
    sandbox.write("first.h", "#define W 32\n")
    write_project(sandbox, "", command)
    assert faults(sandbox) == expected


def test_the_host_gets_its_own_flags(sandbox: Sandbox) -> None:
    launch = "void big(sycl::queue &q) { q.parallel_for(sycl::nd_range<1>(8192, N), [=](sycl::nd_item<1>) {}); }\n"
    write_project(sandbox, launch, "icpx -DN=64 -Xarch_host -DN=2048")
    assert faults(sandbox) == [("work-group-size", [AMD])]
    assert faults(sandbox, "-DN=128") == []


def test_a_database_from_a_container_hides_nothing(sandbox: Sandbox) -> None:
    write_project(sandbox, '#include "c.h"\n')
    sandbox.write("inc/c.h", "#define W 32\n")
    entry = {"directory": "/builds/x", "file": "src/k.cpp", "command": "icpx -fsycl -I/builds/x/inc"}
    sandbox.write("compile_commands.json", json.dumps([entry]))
    assert faults(sandbox) == [("incomplete-analysis", []), *FAULT]


@pytest.mark.parametrize(
    ("header", "test", "flags", "new_file"),
    [
        ("#define HAS __has_include", 'HAS("o.h")', "", "src/o.h"),
        ("#define HAS(x) __has_include(x)", 'HAS("../o.h")', "", "o.h"),
        ("#define HAS(x) __has_include(#x)", "HAS(o.h)", "", "src/o.h"),
        ('#define HAS __has_include("o.h")', "HAS", "", "src/o.h"),
        ('#define NAME ".made/o.h"', "__has_include(NAME)", "", "inc/.made/o.h"),
        ("", "HAS(<o.h>)", "-DHAS=__has_include", "inc/o.h"),
    ],
)
def test_the_cache_notices_a_file_that_was_absent(
    sandbox: Sandbox, header: str, test: str, flags: str, new_file: str
) -> None:
    sandbox.write("inc/has.h", header + "\n")
    write_project(sandbox, f"#include <has.h>\n#if {test}\n#define W 32\n#endif\n", f"icpx -Iinc {flags}")
    assert faults(sandbox) == []
    sandbox.write(new_file, "")
    assert faults(sandbox) == FAULT


def test_the_cache_notices_a_header_earlier_on_the_search_path(sandbox: Sandbox) -> None:
    sandbox.write("late/w.h", "#define W 64\n")
    write_project(sandbox, "#include <w.h>\n", "icpx -Iearly -Ilate")
    assert faults(sandbox) == []
    sandbox.write("early/w.h", "#define W 32\n")
    assert faults(sandbox) == FAULT
