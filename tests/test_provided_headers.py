"""Which of two headers with one name is read: the project's or the model's."""

from pathlib import Path

import sycl_lint


def test_a_projects_header_wins_over_a_rare_one_of_the_same_name(tmp_path: Path) -> None:
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "error.h").write_text("using real = double;\n")
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "a.cpp").write_text(
        '#include <sycl/sycl.hpp>\n#include "error.h"\n'
        "void f(sycl::queue q, real *p) { q.single_task([=] { *p *= *p; }); }\n"
    )
    found = sycl_lint.lint([tmp_path], targets=["intel_gpu_acm_g10"])
    assert [each.rule for each in found] == ["unsupported-aspect"]
