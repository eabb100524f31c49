"""The porting verdict of `incorrect-sub-group-size`, the constant that assumes a width, and Intel's widths."""

import pytest
from sandbox import AMD, INCLUDE, NVIDIA, Sandbox

SIZE_32 = "[[sycl::reqd_sub_group_size(32)]]"
ADD = "sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*out) += x;"
SUM = "x = sycl::reduce_over_group(sg, x, sycl::plus<>());"
TREE = "for (int d = 16; d; d /= 2) x += sycl::permute_group_by_xor(sg, x, d);"
ANY_WIDTH = f"{SUM} if (sg.leader()) {ADD}"
EIGHT_ROWS = f"""const int row = it.get_group(0) * 8 + sg.get_group_linear_id();
    x = 0;
    for (int c = sg.get_local_linear_id(); c < 64; c += sg.get_local_linear_range()) x += in[4096 + row * 64 + c];
    {SUM} if (sg.leader()) out[row] = x;"""
PVC, DG2 = "intel_gpu_pvc", "intel_gpu_dg2_g10"


def write_kernel(sandbox: Sandbox, body: str, attribute: str = SIZE_32, before: str = "", after: str = "") -> None:
    sandbox.write(
        "k.cpp",
        f"""{INCLUDE}{before}
        void run(sycl::queue &q, const float *in, float *out) {{
          q.parallel_for(sycl::nd_range<1>(1024, 256), [=](sycl::nd_item<1> it) {attribute} {{
            const sycl::sub_group sg = it.get_sub_group();
            float x = in[it.get_global_id(0)];
            {body}
          }});
        }}{after}""",
    )


def verdict(sandbox: Sandbox, targets: tuple[str, ...] = (AMD, NVIDIA)) -> tuple[str, dict]:
    found = sandbox.report(targets=targets)["diagnostics"]
    (diagnostic,) = (each for each in found if each["rule"] == "incorrect-sub-group-size")
    notes = (each["message"] for each in diagnostic["notes"])
    return next((each for each in notes if "same results" in each or "depends on" in each), ""), diagnostic


@pytest.mark.parametrize("body", [ANY_WIDTH, f"{TREE} out[it.get_global_id(0)] = x;"])
def test_a_needless_size_can_go(sandbox: Sandbox, body: str) -> None:
    write_kernel(sandbox, body)
    said, diagnostic = verdict(sandbox)
    assert said == "the kernel gives the same results with 64 lanes, so the attribute can go"
    assert [each["applicability"] for each in diagnostic["fixits"]] == ["unsafe"]


@pytest.mark.parametrize(
    ("body", "effect"),
    [
        (EIGHT_ROWS, "elements 4 to 7 of 'out' are never stored"),
        (f"{TREE} if (sg.leader()) {ADD}", "'in[32]' is left out of the results"),
        (f"{SUM} out[it.get_global_id(0)] = x;", "'out[0]' is made from the wrong inputs"),
        ("out[it.get_global_id(0)] = int(sg.get_local_linear_id()) + x;", None),
    ],
)
def test_a_kernel_whose_results_change_is_never_told_otherwise(sandbox: Sandbox, body: str, effect: str | None) -> None:
    write_kernel(sandbox, body)
    said, diagnostic = verdict(sandbox)
    assert said == (f"the kernel depends on sub-group size 32: with 64 lanes, {effect}" if effect else "")
    assert not diagnostic["fixits"]
    assert (diagnostic["witness"] or {}).get("width") == (64 if effect else None)


@pytest.mark.parametrize(
    ("body", "before"),
    [
        (f"while (x > 1) x /= in[0]; {ANY_WIDTH}", ""),
        (f"touch(out); {ANY_WIDTH}", "SYCL_EXTERNAL void touch(float *);"),
    ],
)
def test_a_gap_leaves_it_undecided(sandbox: Sandbox, body: str, before: str) -> None:
    write_kernel(sandbox, body, before=before)
    said, diagnostic = verdict(sandbox)
    assert (said, diagnostic["fixits"]) == ("", [])


@pytest.mark.parametrize(("pointer", "is_same"), [("float *", True), ("volatile float *", False)])
def test_a_kernel_that_shares_nothing_needs_no_run(sandbox: Sandbox, pointer: str, is_same: bool) -> None:
    kernel = (
        f"[=](sycl::nd_item<1> it) {SIZE_32} {{ while (v[it.get_global_id(0)] > 1) v[it.get_global_id(0)] = v[0]; }}"
    )
    launch = f"q.parallel_for(sycl::nd_range<1>(256, 64), {kernel});"
    sandbox.write("k.cpp", f"{INCLUDE}void run(sycl::queue &q, {pointer}v) {{ {launch} }}")
    assert ("same results" in verdict(sandbox)[0]) == is_same


def test_one_instantiation_that_depends_decides(sandbox: Sandbox) -> None:
    body = f"if constexpr (ByRow) {{ {EIGHT_ROWS} }} else {{ {ANY_WIDTH} }}"
    both = "void both(sycl::queue &q, float *v) { run<false>(q, v, v + 4096); run<true>(q, v, v + 4096); }"
    write_kernel(sandbox, body, before="template <bool ByRow>", after=both)
    assert "depends on" in verdict(sandbox)[0]


def test_the_attribute_stays_if_another_target_needs_it(sandbox: Sandbox) -> None:
    write_kernel(sandbox, f"{TREE} out[it.get_global_id(0)] = x;")
    said, diagnostic = verdict(sandbox, (AMD, DG2))
    assert (said, diagnostic["fixits"]) == ("the kernel gives the same results with 64 lanes", [])


@pytest.mark.parametrize(
    ("attribute", "left"),
    [
        (SIZE_32, ""),
        ("[[ intel :: reqd_sub_group_size( 32 ) ]]", ""),
        ("[[sycl::reqd_sub_group_size(32), sycl::reqd_work_group_size(256)]]", " [[sycl::reqd_work_group_size(256)]]"),
        ("[[sycl::reqd_work_group_size(256), sycl::reqd_sub_group_size(32)]]", " [[sycl::reqd_work_group_size(256)]]"),
        ("WARP", " WARP"),
    ],
)
def test_the_fix_deletes_the_attribute_alone(sandbox: Sandbox, attribute: str, left: str) -> None:
    write_kernel(sandbox, ANY_WIDTH, attribute, f"#define WARP {SIZE_32}")
    before = sandbox.read("k.cpp")
    sandbox.run("k.cpp", "--targets", AMD, "--fix")
    assert sandbox.read("k.cpp") == before
    sandbox.run("k.cpp", "--targets", AMD, "--fix", "--unsafe-fixes")
    assert sandbox.read("k.cpp") == before.replace(f"it) {attribute} {{".encode(), f"it){left} {{".encode())


def test_a_note_points_at_the_constant(sandbox: Sandbox) -> None:
    write_kernel(sandbox, EIGHT_ROWS, "")
    (diagnostic,) = sandbox.report()["diagnostics"]
    note = diagnostic["notes"][0]
    line = sandbox.read("k.cpp").decode().splitlines()[note["line"] - 1]
    assert note["message"] == "8 here assumes sub-groups of 32"
    assert line[note["column"] - 1 :].startswith("8 + sg")


@pytest.mark.parametrize(
    ("flags", "helper", "is_reported"),
    [([], "inline", False), (["-O0"], "inline", True), ([], "__attribute__((noinline))", True)],
)
def test_pvc_has_32_lanes_for_inlined_code(sandbox: Sandbox, flags: list[str], helper: str, is_reported: bool) -> None:
    before = f"{helper} float sum(sycl::sub_group sg, float x) {{ {TREE} return x; }}"
    write_kernel(sandbox, "out[it.get_global_id(0)] = sum(sg, x);", "", before)
    assert bool(sandbox.found(*flags, targets=[PVC])) == is_reported


def test_older_intel_gpus_never_have_32_lanes_with_shuffles(sandbox: Sandbox) -> None:
    write_kernel(sandbox, "out[it.get_global_id(0)] = sycl::permute_group_by_xor(sg, x, 32);", "")
    (diagnostic,) = sandbox.report(targets=[DG2])["diagnostics"]
    assert "(may choose 8, 16)" in diagnostic["message"]


def test_a_long_host_array_costs_nothing(sandbox: Sandbox) -> None:
    sandbox.write(
        "k.cpp",
        f"""{INCLUDE}#include <array>
        void run(sycl::queue &q, std::array<int, 1 << 28> &a, int *out) {{
          q.parallel_for(sycl::range<1>(a.size()), [=](sycl::id<1> i) {{ out[i] = 1; }});
        }}""",
    )
    (kernel,) = sandbox.report("--kernels")["kernels"]
    assert {each["status"] for each in kernel["targets"].values()} == {"runs"}
