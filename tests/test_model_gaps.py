"""tools/model_gaps.py, on a small made-up SYCL implementation."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
HEADER = """
#define SYCL_NOVELTY 1
namespace sycl { inline namespace _V1 {
namespace detail { struct base { void inherited(); void wait(); }; void hidden(); }
class queue : public detail::base { void secret(); public: void novel(); void getImpl(); void submit(); };
template <int> struct id { void get(); void novel(); };
enum class aspect { fp64, fp128 };
namespace ext::oneapi { struct widget { void member(); }; void group_ballot(); }
}}
"""
FEATURES = """
#define SYCL_EXT_ONEAPI_MATRIX 1
#define SYCL_EXT_ONEAPI_GRAPH 2
#define SYCL_EXT_INTEL_FPGA_REG 1
#define SYCL_EXT_ONEAPI_SRGB 7
#define SYCL_EXT_ONEAPI_WIDGET 1
"""


def test_gaps_and_undecided_macros_are_listed(tmp_path: Path) -> None:
    (tmp_path / "sycl" / "detail").mkdir(parents=True)
    for name, text in {"sycl": HEADER, "feature_test": FEATURES, "novel": "", "detail/inner": ""}.items():
        (tmp_path / "sycl" / f"{name}.hpp").write_text(f"#pragma once\n{text}")
    run = subprocess.run([sys.executable, ROOT / "tools" / "model_gaps.py", tmp_path], capture_output=True, text=True)
    assert [line for line in run.stdout.splitlines() if "\t" in line] == [
        "core\tenumerator\tsycl::aspect::fp128",
        "core\theader\tsycl/novel.hpp",
        "core\tmacro\tSYCL_NOVELTY",
        "core\tmember\tsycl::id::novel",
        "core\tmember\tsycl::queue::inherited",
        "core\tmember\tsycl::queue::novel",
        "extensions\tmacro\tSYCL_EXT_INTEL_FPGA_REG",
        "extensions\tmacro\tSYCL_EXT_ONEAPI_WIDGET",
        "extensions\ttype\tsycl::ext::oneapi::widget",
        "undecided\tSYCL_EXT_ONEAPI_SRGB",
        "undecided\tSYCL_EXT_ONEAPI_WIDGET",
    ]
    assert run.stdout.endswith("5 feature macros: 1 defined, 1 other value, 1 left out, 2 undecided\n")
    assert run.returncode == 1


def test_a_macro_that_is_left_out_has_a_reason_and_no_definition() -> None:
    defined = set((ROOT / "sycl_lint/model/include/sycl_model/macros.hpp").read_text().split())
    for group in tomllib.loads((ROOT / "tools" / "feature_macros.toml").read_text())["left_out"]:
        assert group["reason"]
        assert defined.isdisjoint(group["macros"])
