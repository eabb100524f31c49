"""Projects of several files, through the whole program."""

import json
import os
import time

import pytest
from sandbox import AMD, INCLUDE, NVIDIA, RULE, Sandbox, kernel_source

from sycl_lint.diagnostics import FixIt
from sycl_lint.program.results import UnitResult

ARGUMENTS = "(sycl::queue &q, sycl::nd_range<1> r)"
IS_CUDA = "q.get_backend() == sycl::backend::ext_oneapi_cuda"
BAD = INCLUDE + kernel_source(32)


def function(name: str, body: str, *declared: str) -> str:
    declarations = "".join(f"void {each}{ARGUMENTS};\n" for each in declared)
    return f"{INCLUDE}{declarations}void {name}{ARGUMENTS} {{ {body} }}\n"


def write_database(sandbox: Sandbox, **flags_by_file: str) -> None:
    entries = [
        {"directory": str(sandbox.root), "file": f"{name}.cpp", "command": f"icpx {flags} -c {name}.cpp"}
        for name, flags in flags_by_file.items()
    ]
    sandbox.write("build/compile_commands.json", json.dumps(entries))


def test_functions_that_only_call_each_other_are_entries(sandbox: Sandbox) -> None:
    sandbox.write("kernel.cpp", BAD)
    sandbox.write("ping.cpp", function("ping", "pong(q, r); launch(q, r);", "pong", "launch"))
    sandbox.write("pong.cpp", function("pong", "ping(q, r);", "ping"))
    assert sandbox.found() == [(RULE, 3, [AMD])]
    sandbox.write("top.cpp", function("top", f"if ({IS_CUDA}) pong(q, r);", "pong"))
    assert sandbox.found() == []


def test_a_guard_inside_an_uncalled_cycle_holds(sandbox: Sandbox) -> None:
    sandbox.write("kernel.cpp", BAD)
    sandbox.write("ping.cpp", function("ping", f"pong(q, r); if ({IS_CUDA}) launch(q, r);", "pong", "launch"))
    sandbox.write("pong.cpp", function("pong", "ping(q, r);", "ping"))
    assert sandbox.found() == []


def test_a_fault_behind_a_guard_that_is_not_understood_is_counted(sandbox: Sandbox) -> None:
    guard = "if (suits(q.get_device().get_info<sycl::info::device::sub_group_sizes>())) launch(q, r);"
    sandbox.write("k.cpp", BAD + "bool suits(std::vector<size_t>);\n" + f"void top{ARGUMENTS} {{ {guard} }}\n")
    report = sandbox.report()
    assert report["diagnostics"] == [] and report["summary"]["doubtful"] == 1
    (doubt,) = report["doubtful"]
    assert (doubt["rule"], doubt["line"], doubt["targets"], doubt["guarded_call"]["line"]) == (RULE, 3, [AMD], 6)
    assert "1 possible fault not reported" in sandbox.run("--targets", AMD).err
    assert f"k.cpp:3:71: remark: '{RULE}' is not reported for {AMD}" in sandbox.run("--targets", AMD, "-v").err
    assert sandbox.report(f"-Wno-{RULE}")["summary"]["doubtful"] == 0
    assert sandbox.report(targets=[NVIDIA])["summary"]["doubtful"] == 0


def test_a_kernel_header_that_no_branch_includes_is_counted(sandbox: Sandbox) -> None:
    sandbox.write("main.cpp", INCLUDE + '#ifdef FAST\n#include "fast.hpp"\n#include "plain.hpp"\n#endif\n')
    sandbox.write("fast.hpp", "inline " + kernel_source(32))
    sandbox.write("plain.hpp", "int plain();\n")
    report = sandbox.report()
    assert (report["unread_files"], report["summary"]["files_unread"]) == (["fast.hpp"], 1)
    assert "fast.hpp: remark: its kernels are not checked" in sandbox.run("--targets", AMD, "-v").err
    report = sandbox.report("-DFAST")
    assert report["unread_files"] == [] and [each["path"] for each in report["diagnostics"]] == ["fast.hpp"]


def test_files_built_without_sycl_are_parsed_only_for_kernels_of_their_own(sandbox: Sandbox) -> None:
    sandbox.write("types.hpp", INCLUDE)
    sandbox.write("own.hpp", INCLUDE + kernel_source(32))
    sandbox.write("device.cpp", '#include "types.hpp"\n' + kernel_source(32))
    sandbox.write("host.cpp", '#include "types.hpp"\n')
    sandbox.write("guard.cpp", '#include "types.hpp"\nsycl::queue q;\n')
    sandbox.write("stray.cpp", '#include "own.hpp"\n')
    write_database(sandbox, device="-fsycl", host="", guard="", stray="")
    sandbox.analyse_with(lambda _: UnitResult())
    sandbox.report("-p", "build")
    assert [unit.path.rpartition("/")[2] for unit in sandbox.units] == ["device.cpp", "guard.cpp", "stray.cpp"]
    write_database(sandbox, device="", host="", guard="", stray="")
    sandbox.report("-p", "build")
    assert len(sandbox.units) == 4


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ([], 16),
        (["-fsycl-default-sub-group-size", "32"], 32),
        (["-fsycl-default-sub-group-size=8", "-fsycl-default-sub-group-size=64"], 64),
    ],
)
def test_the_default_sub_group_size_reaches_the_unit(sandbox: Sandbox, flags: list[str], size: int) -> None:
    sandbox.write("k.cpp", BAD)
    write_database(sandbox, k="-fsycl -fsycl-default-sub-group-size=16")
    sandbox.analyse_with(lambda _: UnitResult())
    sandbox.report("-p", "build", *flags)
    assert [unit.flags.default_sub_group_size for unit in sandbox.units] == [size]
    assert sandbox.run("-fsycl-default-sub-group-size=wide").status == 2


@pytest.mark.parametrize("flags", [[], ["-Iinclude"]])
@pytest.mark.parametrize("name", ["sycl.hpp", "sycl/device.hpp", "sycl/queue.hpp", "sycl/sizes.hpp"])
def test_a_header_of_the_project_may_be_named_like_one_of_sycl(sandbox: Sandbox, name: str, flags: list[str]) -> None:
    sandbox.write(f"include/{name}", INCLUDE + "#define WIDTH 32\n")
    sandbox.write("src/k.cpp", f'#include "{name}"\n' + kernel_source("WIDTH"))
    assert sandbox.found("src", *flags) == [(RULE, 3, [AMD])]


def test_possible_divergence_is_only_worked_out_where_its_rule_is_on(sandbox: Sandbox) -> None:
    sandbox.write("a.cpp", INCLUDE + '#include "new/k.hpp"\n')
    sandbox.write("b.cpp", INCLUDE)
    sandbox.write("new/k.hpp", "")
    sandbox.analyse_with(lambda _: UnitResult())

    def checked(*flags: str) -> list[bool]:
        sandbox.report(*flags)
        return ["collectives" in unit.needs for unit in sandbox.units]

    assert (checked(), checked("-Wextra")) == ([False, False], [True, True])
    sandbox.write(".sycl-lint.toml", '[[overrides]]\nwhen-path = ["new/"]\nwarnings = ["divergent-collective"]\n')
    assert checked() == [True, False]


def test_a_cached_result_without_divergence_does_not_serve_a_run_with_it(sandbox: Sandbox) -> None:
    body = "extern int *p; if (p[i.get_local_id(0)]) sycl::group_barrier(i.get_group());"
    sandbox.write("k.cpp", function("f", f"q.parallel_for(r, [=](sycl::nd_item<1> i) {{ {body} }});"))
    assert sandbox.found() == []
    assert [rule for rule, _, _ in sandbox.found("-Wextra", "-Wno-partial-analysis")] == [
        "possibly-divergent-collective"
    ]


@pytest.mark.parametrize("hook", [[], ["--hook"]])
def test_an_excluded_file_is_skipped_even_if_named(sandbox: Sandbox, hook: list[str]) -> None:
    sandbox.write("vendor/k.cpp", BAD)
    run = sandbox.run("vendor/k.cpp", "--exclude=vendor", "--targets", AMD, "-Werror", *hook)
    assert (run.status, run.out) == (0, "") and "excluded" in run.err


def test_a_directive_in_a_macro_covers_the_calls_that_it_makes(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", BAD)
    macros = "// sycl-lint: targets[sm_*]\n#define ON_NVIDIA launch(q, r)\n#define ANYWHERE launch(q, r)\n"
    sandbox.write("top.cpp", macros + function("top", "ON_NVIDIA;", "launch"))
    assert sandbox.found() == []
    sandbox.write("top.cpp", macros + function("top", "ON_NVIDIA; ANYWHERE;", "launch"))
    assert sandbox.found() == [(RULE, 3, [AMD])]


def test_the_hook_sees_guards_in_files_that_the_commit_does_not_touch(sandbox: Sandbox) -> None:
    sandbox.write("kernel.cpp", BAD)
    sandbox.write("middle.cpp", function("middle", "launch(q, r);", "launch") + kernel_source(8, name="old_fault"))
    for call, expected in [
        (f"if ({IS_CUDA}) middle(q, r);", []),
        (f"middle(q, r); /* sycl-lint: ignore[{RULE}] */", []),
        ("middle(q, r);", [(RULE, 3, [AMD])]),
    ]:
        sandbox.write("top.cpp", function("top", call, "middle"))
        assert sandbox.found("--hook", "-Werror", "kernel.cpp") == expected


@pytest.mark.parametrize("linkage", ["inline ", "static ", "template <class = void> "])
def test_the_hook_sees_who_else_uses_a_header(sandbox: Sandbox, linkage: str) -> None:
    sandbox.write("kernel.hpp", INCLUDE + linkage + kernel_source(32))
    sandbox.write("bystander.cpp", '#include "kernel.hpp"\n')
    sandbox.write("top.cpp", '#include "kernel.hpp"\n' + function("top", f"if ({IS_CUDA}) launch(q, r);"))
    assert sandbox.found() == sandbox.found("--hook", "-Werror", "bystander.cpp") == []


def test_the_hook_does_not_call_a_directive_unused_that_serves_another_file(sandbox: Sandbox) -> None:
    sandbox.write("kernel.cpp", BAD)
    ignore = f"/* sycl-lint: ignore[{RULE}] */"
    sandbox.write("top.cpp", function("top", f"launch(q, r); {ignore}\nq.wait(); {ignore}", "launch"))
    assert sandbox.found("-Wextra") == sandbox.found("-Wextra", "--hook", "top.cpp") == [("unused-suppression", 4, [])]


def test_no_note_points_into_the_model(sandbox: Sandbox) -> None:
    launch = "q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(32)]] {})"
    sandbox.write("k.cpp", "#include <gtest/gtest.h>\n" + function("f", f"EXPECT_NO_THROW({launch});"))
    (diagnostic,) = sandbox.report()["diagnostics"]
    assert {note["path"] for note in diagnostic["notes"]} == {"k.cpp"}


@pytest.mark.parametrize(
    ("guard", "comment", "expected"),
    [(f"if ({IS_CUDA})", "", []), ("", "// sycl-lint: targets[sm_*]", []), ("", "", [(RULE, 3, [AMD])])],
)
def test_a_route_runs_through_a_file_with_no_sycl(
    sandbox: Sandbox, guard: str, comment: str, expected: list[object]
) -> None:
    sandbox.write(
        "kernel.cpp", BAD.replace("void", "static void") + "void step() { sycl::queue q; launch(q, {1, 1}); }"
    )
    sandbox.write("plain.cpp", f"void step();\nvoid solve() {{\n  step(); {comment}\n}}\n")
    sandbox.write("top.cpp", "void solve();\n" + function("top", f"{guard} solve();"))
    assert sandbox.found() == expected
    sandbox.run("--targets", AMD, "--write-baseline=known.json")
    assert len(json.loads((sandbox.root / "known.json").read_text())["entries"]) == len(expected)


def test_a_file_that_is_saved_during_a_fix_is_checked_again_first(sandbox: Sandbox) -> None:
    path = sandbox.write("k.cpp", INCLUDE + "old();\n")

    def analyse(_: object) -> UnitResult:
        if b"old" not in sandbox.read("k.cpp"):
            return UnitResult()
        fixit = FixIt(sandbox.span("k.cpp", "old"), "new", certain=True)
        result = UnitResult((sandbox.finding("k.cpp", "old", fixits=(fixit,)),))
        if "saved" not in path.read_text():
            path.write_text("// saved\n" + path.read_text())
            os.utime(path, ns=(time.time_ns(), time.time_ns()))
        return result

    sandbox.analyse_with(analyse)
    assert sandbox.report("--fix")["summary"]["fixed"] == 1
    assert path.read_text() == "// saved\n" + INCLUDE + "new();\n"


def test_a_port_that_kept_its_old_ending_is_checked(sandbox: Sandbox) -> None:
    sandbox.write("ported.cu", BAD)
    sandbox.write("original.cu", "// see the sycl port\n__global__ void k() {}\n")
    report = sandbox.report()
    assert report["summary"]["files"] == 1 and [each["path"] for each in report["diagnostics"]] == ["ported.cu"]
    assert sandbox.report("--hook", "ported.cu", "original.cu") == report


def test_a_call_goes_to_the_nearest_definition(sandbox: Sandbox) -> None:
    for program, guard in (("careful", f"if ({IS_CUDA})"), ("careless", "")):
        sandbox.write(f"{program}/device/kernel.cpp", BAD)
        sandbox.write(f"{program}/top.cpp", function("top", f"{guard} launch(q, r);", "launch"))
    assert [each["path"] for each in sandbox.report()["diagnostics"]] == ["careless/device/kernel.cpp"]
