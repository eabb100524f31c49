"""Which implementation a run is for, and what AdaptiveCpp's commands name."""

import json

import pytest

from sycl_lint.config.adaptivecpp_command import flows_of, is_adaptivecpp, targets_of
from sycl_lint.config.database import Database
from sycl_lint.errors import UsageError
from sycl_lint.targets.targets import resolve_target

_REQUIRES_32 = """#include <sycl/sycl.hpp>
void f(sycl::queue &q, int *p) {
  q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(32)]] { *p = 1; });
}
"""
_PTX_FOR_SM_80 = """#include <sycl/sycl.hpp>
void f(sycl::queue &q, int *p) {
  q.single_task([=] { __acpp_if_target_cuda(asm("redux.sync.add.s32 %0, %0, -1;" : "+r"(*p));) });
}
"""


def rules_in(report):
    return [each["rule"] for each in report["diagnostics"]]


def write_database(sandbox, command):
    entry = {"directory": ".", "file": "k.cpp", "command": f"{command} -c k.cpp"}
    sandbox.write("compile_commands.json", json.dumps([entry]))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("acpp -O2", True),
        ("ccache /opt/bin/syclcc", True),
        ("clang++ --acpp-targets=generic", True),
        ("icpx -fsycl -I acpp", False),
    ],
)
def test_its_commands_are_recognised(command, expected):
    assert is_adaptivecpp(command.split()) is expected


def test_flows_and_gpus_are_read():
    command = [
        "acpp",
        "--acpp-targets=omp.accelerated;cuda.explicit-multipass:sm_70,sm_80;hip:gfx90a:xnack+;cuda-nvcxx:cc86",
    ]
    assert flows_of(command) == ("omp", "cuda", "hip")
    assert [each.spelling for each in targets_of(command)] == ["omp", "sm_70", "sm_80", "gfx90a", "sm_86"]


def test_an_unknown_flow_is_named():
    with pytest.raises(UsageError, match="unknown flow 'cdua'"):
        flows_of(["acpp", "--acpp-targets=cdua:sm_80"])


def test_the_database_picks_the_implementation_and_the_option_wins(sandbox):
    sandbox.write("k.cpp", _REQUIRES_32)
    write_database(sandbox, "acpp --acpp-targets=hip:gfx90a")
    assert rules_in(sandbox.report("k.cpp", "-p", ".", targets=())) == []
    report = sandbox.report("k.cpp", "-p", ".", "--implementation=dpcpp", targets=())
    assert rules_in(report) == ["incorrect-sub-group-size"]


_FOLDERS = "-isystem /opt/x/include -isystem /opt/x/include/AdaptiveCpp"


def read_build(sandbox, name="k.cpp"):
    """Whether the file is AdaptiveCpp's, and its targets."""
    database, path = Database(str(sandbox.root)), str(sandbox.root / name)
    [flags] = database.flags_for(path, resolve_target("gfx90a"), str(sandbox.root))
    return flags.implementation == "adaptivecpp", [each.spelling for each in database.targets_for(path)]


@pytest.mark.parametrize(
    ("command", "cache", "expected"),
    [
        (f"c++ {_FOLDERS}", "ACPP_TARGETS:STRING=omp;cuda:sm_80\n", (True, ["omp", "sm_80"])),
        (f"c++ {_FOLDERS}", "\ufeffACPP_TARGETS:UNINITIALIZED=hip:gfx90a\r\nX:BOOL=ON", (True, ["gfx90a"])),
        (f"c++ {_FOLDERS}", "ACPP_TARGETS:STRING=\nACPP_TARGETS-ADVANCED:INTERNAL=1\n", (True, [])),
        (f"c++ {_FOLDERS}", "ACPP_TARGETS:STRING=\nHIPSYCL_TARGETS:STRING=hip:gfx908", (True, ["gfx908"])),
        (f"c++ {_FOLDERS}", None, (True, [])),
        ("c++ -I/opt/hipSYCL/include", None, (True, [])),
        ("c++ -isystem /opt/x/include", "HIPSYCL_TARGETS:STRING=omp;spirv", (True, ["omp", "generic"])),
        ("acpp", "ACPP_TARGETS:STRING=generic", (True, ["generic"])),
        ("acpp --acpp-targets=omp", "ACPP_TARGETS:STRING=generic", (True, ["omp"])),
        (f"icpx {_FOLDERS}", "ACPP_TARGETS:STRING=omp", (True, ["omp"])),
        (f"icpx {_FOLDERS}", None, (False, [])),
        (f"icpx -fsycl {_FOLDERS}", "ACPP_TARGETS:STRING=omp", (False, [])),
        (f"clang++ -fsycl {_FOLDERS}", None, (False, [])),
        (f"dpcpp {_FOLDERS}", "ACPP_TARGETS:STRING=omp", (False, [])),
        ("icpx", "ACPP_TARGETS:STRING=omp", (False, [])),
        ("c++ -I/src/AdaptiveCpp-notes/include", "//ACPP_TARGETS:STRING=omp", (False, [])),
    ],
)
def test_what_cmake_writes_is_recognised(sandbox, command, cache, expected):
    write_database(sandbox, command)
    if cache is not None:
        sandbox.write("CMakeCache.txt", cache)
    assert read_build(sandbox) == expected


def test_the_cache_is_found_above_a_commands_folder_and_spares_plain_files(sandbox):
    sandbox.write("build/CMakeCache.txt", "ACPP_TARGETS:STRING=hip:gfx90a\n")
    sandbox.write("build/src/includes.rsp", _FOLDERS)
    commands = {"k.cpp": "c++ @includes.rsp", "plain.cpp": "c++"}
    entries = [{"directory": "build/src", "file": f"../../{name}", "command": line} for name, line in commands.items()]
    sandbox.write("compile_commands.json", json.dumps(entries))
    assert read_build(sandbox) == read_build(sandbox, "new.cpp") == (True, ["gfx90a"])
    assert read_build(sandbox, "plain.cpp") == (False, ["gfx90a"])


def test_an_unknown_flow_in_the_cache_matters_only_without_targets(sandbox):
    sandbox.write("k.cpp", _REQUIRES_32)
    sandbox.write("CMakeCache.txt", "ACPP_TARGETS:STRING=cdua:sm_80\n")
    write_database(sandbox, f"c++ {_FOLDERS}")
    assert rules_in(sandbox.report("k.cpp", "-p", ".", "--targets=gfx90a", targets=())) == []
    with pytest.raises(UsageError, match=r"CMakeCache\.txt: unknown flow 'cdua'"):
        read_build(sandbox)


@pytest.mark.parametrize(
    ("command", "config", "expected"),
    [
        (None, "", []),
        ("c++", "", []),
        ("icpx -fsycl", "", ["incorrect-sub-group-size"]),
        (None, '[[overrides]]\nwhen-target = ["amd_gpu_*"]\nimplementation = "dpcpp"\n', ["incorrect-sub-group-size"]),
    ],
)
def test_omp_implies_it_for_a_gpu_unless_something_says_otherwise(sandbox, command, config, expected):
    sandbox.write("k.cpp", _REQUIRES_32)
    sandbox.write(".sycl-lint.toml", config)
    write_database(sandbox, command)
    options = ("-p", ".") if command else ()
    assert rules_in(sandbox.report("k.cpp", "--targets=gfx90a,omp", *options, targets=())) == expected


def test_an_override_picks_the_implementation(sandbox):
    sandbox.write("a/k.cpp", _REQUIRES_32)
    sandbox.write("b/k.cpp", _REQUIRES_32)
    sandbox.write(".sycl-lint.toml", '[[overrides]]\nwhen-path = ["a"]\nimplementation = "adaptivecpp"\n')
    report = sandbox.report(".", "--targets=gfx90a", targets=())
    assert [each["path"] for each in report["diagnostics"]] == ["b/k.cpp"]


@pytest.mark.parametrize(("flow", "expected"), [("cuda:sm_70", ["unsupported-instruction"]), ("generic", [])])
def test_the_generic_flow_drops_a_vendors_code(sandbox, flow, expected):
    sandbox.write("k.cpp", _PTX_FOR_SM_80)
    write_database(sandbox, f"acpp --acpp-targets={flow}")
    assert rules_in(sandbox.report("k.cpp", "-p", ".", "--targets=sm_70", targets=())) == expected


def test_kernels_in_boost_tests_are_found(sandbox):
    sandbox.write(
        "k.cpp",
        """#include <boost/test/unit_test.hpp>
#include <sycl/sycl.hpp>
using types = boost::mpl::list<float, double>;
BOOST_AUTO_TEST_CASE_TEMPLATE(ragged, T, types) {
  BOOST_CHECK_NO_THROW(sycl::queue().parallel_for(sycl::nd_range<1>(9, sizeof(T)), [=](sycl::nd_item<1>) {}));
}
""",
    )
    assert rules_in(sandbox.report("k.cpp", "--targets=omp", targets=())) == ["non-uniform-range"]
