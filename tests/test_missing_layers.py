"""Files that never write `sycl`, and whose kernels may be behind a header that was not found."""

import pytest
from sandbox import AMD, INCLUDE, Sandbox, kernel_source

_THROUGH_A_LAYER = "#include <layer.hpp>\nvoid f(float *p, int n) { layer::each(n, [=](int i) { p[i] *= 2; }); }\n"


def test_a_run_that_finds_no_kernel_names_the_layer(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", _THROUGH_A_LAYER)
    run = sandbox.run("k.cpp", f"--targets={AMD}", "-Werror")
    assert run.status == 1
    assert "'layer.hpp'" in run.out


def test_a_commit_with_no_sycl_is_quiet(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", _THROUGH_A_LAYER)
    assert sandbox.found("--hook", "k.cpp", targets=[AMD]) == []


def test_a_run_that_finds_kernels_is_quiet(sandbox: Sandbox) -> None:
    sandbox.write("k.cpp", _THROUGH_A_LAYER)
    sandbox.write("gpu.cpp", INCLUDE + kernel_source(64))
    assert sandbox.found(".", targets=[AMD]) == []


@pytest.mark.parametrize("source", ["#include <vector>\n", "#ifdef _WIN32\n#include <direct.h>\n#endif\n"])
def test_plain_code_with_all_its_headers_is_quiet(sandbox: Sandbox, source: str) -> None:
    sandbox.write("k.cpp", source)
    assert sandbox.found("k.cpp", targets=[AMD]) == []
