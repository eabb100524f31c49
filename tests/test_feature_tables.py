"""The tables of matrices, memory orders and extensions agree with the vendors' tables, and guess nothing."""

import pytest
from sandbox import INCLUDE

from sycl_lint.targets.gpu_names import bare_name
from sycl_lint.targets.loading import load_table
from sycl_lint.targets.matrices import combinations_on
from sycl_lint.targets.targets import all_targets, resolve_intel_devices, resolve_target

_matrices, _atomics = load_table("joint_matrix"), load_table("atomics")
ROWS = {
    "joint_matrix": [_matrices["without_unit"], *_matrices["refused_sizes"], *_matrices["combinations"]],
    "atomics": [*_atomics["refused_defaults"], *_atomics["trapping"]],
    "extensions": list(load_table("extensions")["aspects"].values()),
}
each_table = pytest.mark.parametrize("table", ROWS)

USES = """
namespace ex = sycl::ext::oneapi::experimental;
void run(sycl::queue &q, sycl::nd_range<1> range, int *out) {
  q.parallel_for(range, [=](sycl::nd_item<1> item) {
    ex::matrix::joint_matrix<sycl::sub_group, float, ex::matrix::use::accumulator, 3, 99> tile;
    ex::matrix::joint_matrix_fill(item.get_sub_group(), tile, 0.0f);
  });
  q.single_task([=] { sycl::atomic_ref<int, sycl::memory_order::seq_cst, sycl::memory_scope::device>(*out) += 1; });
  q.parallel_for(range, [=](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = ex::get_tangle_group(item.get_sub_group()).get_local_linear_id();
  });
}
"""
MATRIX, ATOMIC, ASPECT = "joint-matrix-shape", "unsupported-atomic", "unsupported-aspect"
FAULTS = {
    "dpcpp": {
        "intel_gpu_lkf": {MATRIX},
        "intel_gpu_xe_hp_sdv": set(),
        "spir64_gen": set(),
        "spir64": set(),
        "native_cpu": set(),
        "gfx1310": {MATRIX, ATOMIC, ASPECT},
        "gfx11-generic": {MATRIX, ATOMIC, ASPECT},
        "gfx1400": {ATOMIC, ASPECT},
        "amdgcn-amd-amdhsa": {ATOMIC, ASPECT},
        "sm_107f": {MATRIX, ASPECT},
        "sm_150": {ASPECT},
        "nvptx64-nvidia-cuda": {MATRIX, ATOMIC, ASPECT},
    },
    "adaptivecpp": {"omp": set(), "generic": set(), "gfx1310": set(), "sm_50": set()},
}


def listed(row, *keys):
    values = (row.get(key, ()) for key in keys)
    return {each for value in values for each in ([value] if isinstance(value, str) else value)}


@each_table
def test_every_row_has_a_source(table):
    for row in ROWS[table]:
        assert set() < listed(row, "source") <= set(load_table(table)["sources"]), row


@each_table
def test_every_name_exists(table):
    targets = all_targets()
    for row in ROWS[table]:
        assert listed(row, "names") <= {target.name for target in targets}, row
        assert listed(row, "families") <= {target.family for target in targets}, row
        assert listed(row, "vendor", "vendors") <= {target.vendor for target in targets}, row
        assert set(row.get("gpus", "").replace("..", " ").split()) <= {bare_name(each.name) for each in targets}, row


def test_only_these_devices_have_unknown_shapes():
    """So a new GPU cannot go unchecked by oversight. The rule's page names them."""
    unknown = {each.name for each in all_targets() if not each.is_generic and combinations_on(each) is None}
    gpus = ("xe_hp_sdv", "bmg_g31", "wcl", "nvl_s", "nvl_u", "nvl_p", "cri")
    assert {name for name in unknown if "_gpu_" in name} == {f"intel_gpu_{gpu}" for gpu in gpus}


def test_a_fallback_has_unknown_shapes():
    fallbacks = (*resolve_intel_devices("next-year"), *map(resolve_target, ("sm_35", "sm_150", "gfx970")))
    assert [combinations_on(target) for target in fallbacks] == [None] * 4


@pytest.mark.parametrize("implementation", FAULTS)
def test_only_what_is_known_to_fail_is_reported(sandbox, implementation):
    expected = FAULTS[implementation]
    sandbox.write("k.cpp", INCLUDE + USES)
    report = sandbox.report("k.cpp", f"--implementation={implementation}", targets=list(expected))
    found = {name: {each["rule"] for each in report["diagnostics"] if name in each["targets"]} for name in expected}
    assert (found, report["incomplete"], report["summary"]["kernels"]) == (expected, [], 3)
