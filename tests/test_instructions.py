"""Inline assembly and vendor builtins against targets."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sycl_lint.targets.gpu_sets import includes
from sycl_lint.targets.instructions import assembly_faults, builtin_fault, builtin_vendor, builtins_behind, has_builtin
from sycl_lint.targets.loading import load_table
from sycl_lint.targets.ptx_patterns import fits
from sycl_lint.targets.ptx_text import parse_ptx
from sycl_lint.targets.targets import all_targets, resolve_target

seeded = settings(derandomize=True, deadline=None, database=None)
SAMPLE_LINES = (Path(__file__).parent / "data" / "ptx_samples.tsv").read_text().splitlines()
SAMPLES = dict(line.split("\t") for line in SAMPLE_LINES if not line.startswith("#"))
NVIDIA = [target for target in all_targets() if target.vendor == "nvidia"]


def faults(text, target, constraints=()):
    return [" ".join(fault) for fault in assembly_faults(text, constraints, resolve_target(target))]


def test_samples_are_reported_exactly_where_ptxas_refuses_them():
    for text, gpus in SAMPLES.items():
        for target in NVIDIA:
            assert bool(assembly_faults(text, (), target)) != includes(gpus, target), (text, target.name)
        assert faults(text, "gfx90a") == [f"{text.split()[0]} is NVIDIA PTX"]


def test_every_pattern_has_a_sample():
    instructions = [parse_ptx(text)[0] for text in SAMPLES]
    patterns = [pattern for patterns in load_table("ptx")["needs"].values() for pattern in patterns]
    assert [pattern for pattern in patterns if not any(fits(one, pattern) for one in instructions)] == []


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("max.NaN.f32 $0, $0, $1;", "sm_75", "max.NaN.f32 needs sm_80 or newer"),
        ("max.NaN.f64 %0, %0, %1;", "sm_60", "max.NaN.f64 is valid on no GPU"),
        ("wgmma.fence.sync.aligned;", "sm_90", "wgmma.fence.sync.aligned needs sm_90a"),
        ("$( .reg .pred p; shfl.up.b32 $0$|p, $1, 1, 0; $)", "sm_70", "shfl.up.b32 ends at sm_62"),
        ("$( max.f32 $0, ${1:x}, $2, $3 $)", "sm_90", "max.f32 needs sm_100 or newer"),
        ("mov.u32 %[id], %%clusterid.x;", "sm_80", "mov.u32 needs sm_90 or newer"),
        ("L${:uid}: @!p nanosleep.u32 10; nanosleep.u32 20;", "sm_60", "nanosleep.u32 needs sm_70 or newer"),
        ("add.bf16 $0, $1, $2;", "sm_50", "add.bf16 needs sm_90 or newer"),
        ("dp4a.s32.s32 $0, $1, $2, $3;", "nvptx64-nvidia-cuda", "dp4a.s32.s32 needs sm_61 or newer"),
        ("ldmatrix.sync.b8x16 {%0}, [%1];", "gfx90a", "ldmatrix.sync.b8x16 is NVIDIA PTX"),
        ("tensormap.cp_fenceproxy [%0], [%1], 128;", "gfx90a", "tensormap.cp_fenceproxy is NVIDIA PTX"),
        ("membar.gl;", "spir64", "membar.gl is NVIDIA PTX"),
        ("s_waitcnt vmcnt(0)\n\tv_mov_b32 $0, $1", "sm_80", "s_waitcnt is AMD GPU assembly"),
        ("\n  ds_swizzle_b32 %0, %1 offset:0x1F", "intel_gpu_pvc", "ds_swizzle_b32 is AMD GPU assembly"),
    ],
)
def test_faults(text, target, expected):
    assert faults(text, target) == [expected]


@pytest.mark.parametrize("target", ["sm_50", "gfx90a", "intel_gpu_pvc"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "// max.NaN.f64 a, b, c;\n/* wgmma.fence; */",
        "mov (M1, 16) %0(0,0)<1> %1(0,0)<1;1,0>",
        "{\n.decl T v_type=G type=d num_elts=16\nshfl (M1, 16) T(0,0)<1> %1(0,0)<1;1,0>\n}",
        "lsc_fence.ugm.evict.gpu",
        "rdtsc; shl $$32, %rdx; or %rdx, %rax",
        "lock; xaddl %0, %1",
        "vadd.f32 d0, d1, d2",
        "global_loop:\n jmp global_loop",
    ],
)
def test_what_is_not_plainly_a_gpus_assembly_is_quiet(text, target):
    assert faults(text, target) == []


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("frobnicate.sync.b32 $0, $1;", "sm_50"),
        ("max.f32 $0, $1, $2;", "sm_50"),
        ("wgmma.fence.sync.aligned;", "sm_90a"),
        ("tanh.approx.f32 $0, $1;", "sm_150"),
        ("{ .reg .b32 s_a;\nadd.s32 $0,\n s_a, 1; }", "sm_80"),
        ("v_future_b32 $0, $1 ; add.s32 on NVIDIA", "gfx700"),
    ],
)
def test_own_vendor_is_quiet_unless_the_table_objects(text, target):
    assert faults(text, target) == []


def test_constraints_identify_ptx_that_the_table_does_not_know():
    assert faults("frob.f32 $0;", "gfx90a", ("=f",)) == ["frob.f32 is NVIDIA PTX"]
    assert faults("frob.f32 $0;", "gfx90a", ("=r",)) == []


@pytest.mark.parametrize(
    ("name", "target", "reason", "front_end"),
    [
        ("__nvvm_redux_sync_add", "sm_75", "needs sm_80 or newer", False),
        ("__nvvm_redux_sync_add", "sm_150", None, True),
        ("__nvvm_shfl_down_i32", "sm_70", "ends at sm_62", True),
        ("__hmma_m32n8k16_ld_b", "sm_60", "needs sm_70 or newer", False),
        ("__hmma_m32n8k16_ld_b", "sm_70", None, None),
        ("__nvvm_unheard_of", "sm_50", None, None),
        ("__nvvm_unheard_of", "gfx90a", "is an NVIDIA builtin", False),
        ("__builtin_amdgcn_s_barrier", "intel_gpu_pvc", "is an AMD builtin", False),
        ("__builtin_amdgcn_mfma_f64_16x16x4f64", "gfx908", "needs gfx90a or gfx940 to gfx950", True),
        ("__builtin_amdgcn_mfma_f64_16x16x4f64", "gfx970", None, True),
        ("__builtin_amdgcn_permlane64", "amdgcn-amd-amdhsa", None, None),
        ("__builtin_popcount", "sm_80", None, None),
    ],
)
def test_builtins(name, target, reason, front_end):
    fault = builtin_fault(name, resolve_target(target))
    assert (fault and fault.reason, has_builtin(name, resolve_target(target))) == (reason, front_end)


def test_a_stem_stands_for_the_builtins_that_complete_it():
    assert builtins_behind("__nvvm_membar_") == ["__nvvm_membar_cta", "__nvvm_membar_gl", "__nvvm_membar_sys"]
    assert [builtins_behind(name) for name in ("__nvvm_new", "__shfl_", "__")] == [["__nvvm_new"], [], []]


def test_cuda_library_functions_are_not_builtins():
    assert [builtin_vendor(name) for name in ("__shfl_sync", "__hmul", "__nv_sinf")] == [None] * 3


@seeded
@given(st.lists(st.sampled_from(sorted(SAMPLES)), max_size=5), st.randoms())
def test_layout_does_not_change_the_instructions(samples, chance):
    before = ["", "{\n\t", "$(", "again: ", "@p ", "@!$3 ", "/* a; b */", "// c; d\n", ".reg .b32 t, u;\n"]
    text = "".join(
        chance.choice(before) + sample.replace(",", chance.choice((",", " ,\n"))) + chance.choice((";", "; }", " ;\n"))
        for sample in samples
    )
    shapes = [(one.name, len(one.operands)) for one in parse_ptx(text)]
    assert shapes == [(sample.split()[0], len(parse_ptx(sample)[0].operands)) for sample in samples]


@seeded
@given(st.text() | st.text('ad.s32 ,;:{}[]()$%@!/*"\n'), st.sampled_from(all_targets()))
def test_any_text_gives_only_well_formed_faults(text, target):
    assert all(fault.instruction and fault.reason for fault in assembly_faults(text, (), target))


@pytest.mark.parametrize(
    ("name", "target", "is_fault"),
    [
        ("wmma_f32_16x16x16_f16_w32", "gfx1154", False),
        ("wmma_f32_16x16x16_f16_w32", "gfx1170", True),
        ("wmma_f32_16x16x16_f16_w32_gfx12", "gfx1170", False),
        ("cvt_pk_fp8_f32", "gfx1172", False),
        ("wmma_f32_16x16x16_f16_w32", "gfx11-generic", False),
        ("mfma_f32_16x16x4f32", "gfx11-generic", True),
        ("mfma_f32_16x16x4f32", "amdgcn", False),
    ],
)
def test_builtins_of_new_and_generic_processors(name, target, is_fault):
    assert bool(builtin_fault(f"__builtin_amdgcn_{name}", resolve_target(target))) == is_fault
