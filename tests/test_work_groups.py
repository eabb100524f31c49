"""From a kernel's source to its status: `runs` only with no gap, and no pass for one that cannot be run."""

import pytest
from sandbox import AMD, INCLUDE, NVIDIA, Sandbox

OUT_OF_SIGHT = "work(it, &tile[0], out);", "SYCL_EXTERNAL void work(sycl::nd_item<1>, float *, float *);"
DEEP = "template <int N> void deep(float *v) { ++*v; if constexpr (N) deep<N - 1>(v), deep<N - 1>(v); }"
BODY_LINE = 8


def write_kernel(sandbox: Sandbox, body: str, before: str = "") -> None:
    sandbox.write(
        "k.cpp",
        f"""{INCLUDE}{before}
        void run(sycl::queue &q, const float *in, float *out) {{
          q.submit([&](sycl::handler &h) {{
            sycl::local_accessor<float, 1> tile(256, h);
            h.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> it) {{
              const size_t l = it.get_local_id(0);
              {body}
            }});
          }});
        }}""",
    )


@pytest.mark.parametrize(
    ("body", "before", "status", "kinds"),
    [
        ("out[l] = 1;", "", "runs", set()),
        ("tile[l] = in[l]; it.barrier(); out[l] = tile[255 - l];", "", "runs", set()),
        ("int n = 3; again: it.barrier(); if (--n) goto again;", "", "runs", set()),
        ("float x = in[0]; again: it.barrier(); if (--x > 0) goto again;", "", "partly checked", {"loop-cut"}),
        ("tile[int(in[l]) & 255] = 1; it.barrier(); out[l] = tile[l];", "", "partly checked", {"data-address"}),
        ("it.barrier(); deep<15>(out + l);", DEEP, "partly checked", {"budget"}),
        (*OUT_OF_SIGHT, "not run", {"opaque-call"}),
    ],
)
def test_the_status_follows_from_the_gaps(sandbox: Sandbox, body: str, before: str, status: str, kinds: set) -> None:
    write_kernel(sandbox, body, before)
    report = sandbox.report("--kernels")
    (kernel,) = report["kernels"]
    for own in kernel["targets"].values():
        assert (own["status"], {gap["kind"] for gap in own["gaps"]}) == (status, kinds)
    is_run = status != "not run"
    assert (report["summary"]["kernels_run"], report["summary"]["kernels_not_run"]) == (is_run, not is_run)


def test_the_gate_does_not_pass_a_kernel_that_is_not_run(sandbox: Sandbox) -> None:
    write_kernel(sandbox, *OUT_OF_SIGHT)
    gate = "--targets", AMD, "-Werror"
    run = sandbox.run(*gate, "--kernels")
    assert (run.status, "kernel-not-run" in run.out, "not run" in run.out) == (1, True, True)
    assert [each["ruleId"] for each in sandbox.run(*gate, "--format=sarif").json["runs"][0]["results"]] == [
        "kernel-not-run"
    ]
    assert sandbox.run(*gate, "-Wno-kernel-not-run").status == 0


def test_a_gap_fails_the_gate_only_on_request(sandbox: Sandbox) -> None:
    write_kernel(sandbox, "tile[int(in[l]) & 255] = 1; it.barrier(); out[l] = tile[l];")
    assert sandbox.run("--targets", AMD, "-Werror").status == 0
    assert sandbox.run("--targets", AMD, "-Werror", "-Wpartial-analysis").status == 1
    assert sandbox.found("-Wpartial-analysis") == [("partial-analysis", BODY_LINE, [AMD, NVIDIA])]


def test_a_fault_before_the_budget_ends_is_reported(sandbox: Sandbox) -> None:
    write_kernel(sandbox, "tile[l + 1] = 0; it.barrier(); deep<15>(out + l);", DEEP)
    assert sandbox.found() == [("local-out-of-bounds", BODY_LINE, [AMD, NVIDIA])]


@pytest.mark.parametrize(
    ("branch", "before"),
    [
        ("[&] { tile[l + 1] = 0; }", ""),
        ("Store{&tile[l] + 1}", "struct Store { float *p; void operator()() { *p = 0; } };"),
    ],
)
def test_a_target_runs_its_own_branch_of_an_architecture_chain(sandbox: Sandbox, branch: str, before: str) -> None:
    chain = f"if_architecture_is<arch_category::nvidia_gpu>({branch}).otherwise([&] {{ tile[l] = 0; }});"
    write_kernel(sandbox, f"using namespace sycl::ext::oneapi::experimental; {chain}", before)
    found = sandbox.found("-Wpartial-analysis", targets=(NVIDIA, "intel_gpu_pvc"))
    assert [(rule, targets) for rule, _, targets in found] == [("local-out-of-bounds", [NVIDIA])]
