"""The model headers, checked with Clang alone so that a failure here is never the front end's."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import clang.cindex
import pytest

import sycl_lint
from sycl_lint.frontend.hollow_library import hollow_headers

MODEL = Path(sycl_lint.__file__).parent / "model"
NATIVE = Path(clang.cindex.__file__).parent / "native"
SAMPLES = sorted((Path(__file__).parent / "model").glob("*.cpp"))
FILES = sorted(path for path in MODEL.rglob("*") if path.is_file())
ALIASES = [line for line in (MODEL / "aliases.txt").read_text().splitlines() if line and not line.startswith("#")]
FLAGS = [
    flag.format(model=MODEL, libcxx=NATIVE / "libcxx", resource=NATIVE / "resource" / "include")
    for flag in (MODEL / "flags.txt").read_text().splitlines()
]
KEEP_GOING, FOR_PRECOMPILING = 0x200, 0x12

Check = Callable[..., list[str]]


def errors_of(unit: clang.cindex.TranslationUnit) -> list[str]:
    found = (each for each in unit.diagnostics if each.severity >= clang.cindex.Diagnostic.Error)
    return [f"{each.location.file}:{each.location.line}: {each.spelling}" for each in found]


@pytest.fixture(scope="module")
def check(tmp_path_factory: pytest.TempPathFactory) -> Check:
    """Gives Clang's errors for some source text, parsed against the precompiled model."""
    folder = tmp_path_factory.mktemp("model")
    index = clang.cindex.Index.create()
    for alias in ALIASES:
        (folder / alias).parent.mkdir(parents=True, exist_ok=True)
        (folder / alias).touch()

    @cache
    def precompile(standard: str) -> str:
        flags = ["-x", "c++-header", f"-std={standard}", *FLAGS]
        hollow = [(path, data.decode()) for path, data in hollow_headers(str(NATIVE / "libcxx")).items()]
        unit = index.parse(MODEL / "include" / "sycl_model.hpp", flags, hollow, KEEP_GOING | FOR_PRECOMPILING)
        assert errors_of(unit) == []
        unit.save(folder / f"{standard}.pch")
        return str(folder / f"{standard}.pch")

    def parse(text: str, standard: str = "c++17") -> list[str]:
        flags = [f"-std={standard}", f"-I{folder}", *FLAGS, "-include-pch", precompile(standard)]
        return errors_of(index.parse("input.cpp", flags, [("input.cpp", text)], KEEP_GOING))

    return parse


@pytest.mark.parametrize("standard", ["c++17", "c++20", "c++23"])
def test_samples_parse(check: Check, standard: str) -> None:
    assert SAMPLES
    assert {sample.name: found for sample in SAMPLES if (found := check(sample.read_text(), standard))} == {}


def test_headers_outside_the_precompiled_one_parse_alone(check: Check) -> None:
    names = [
        path.relative_to(MODEL / folder).as_posix()
        for folder in ("libc", "libc_extras", "libcxx", "libraries")
        for path in FILES
        if path.is_relative_to(MODEL / folder) and path.name != "model_algorithms.hpp" and path.suffix != ".inc"
    ]
    assert {name: found for name in names if (found := check(f"#include <{name}>"))} == {}


@pytest.mark.parametrize("standard", ["c++17", "c++20", "c++23"])
def test_every_standard_header_parses(check: Check, standard: str) -> None:
    names = [path.name for path in (NATIVE / "libcxx").iterdir() if path.is_file() and path.name.isidentifier()]
    assert check("".join(f"#include <{name}>\n" for name in sorted(names) if name[0] != "_"), standard) == []


@pytest.mark.parametrize(
    "call",
    [
        "q.parallel_for(8, F)",
        "q.parallel_for({8, 8}, {e}, F)",
        "q.parallel_for(shape, e, syclex::properties{syclex::sub_group_size<8>}, F)",
        "q.parallel_for(shape, sycl::reduction(p, sycl::plus<>()), F)",
        "q.single_task(F)",
        "q.submit(F)",
        "h.parallel_for(shape, F)",
        "h.parallel_for_work_group(sycl::range<1>(1), sycl::range<1>(1), F)",
        "h.host_task(F)",
        "syclex::nd_launch(q, syclex::launch_config{shape}, F)",
        "syclex::parallel_for(h, sycl::range<3>(1, 1, 1), F)",
        "syclex::single_task(q, F)",
        "syclex::if_architecture_is<syclex::arch_category::amd_gpu>([] {}).otherwise(F)",
        "g.parallel_for_work_item(F)",
        "std::for_each(oneapi::dpl::execution::make_device_policy(q), p, p + 1, F)",
    ],
)
def test_generic_callables_are_instantiated(check: Check, call: str) -> None:
    source = f"""
        #include <oneapi/dpl/execution>
        namespace syclex = sycl::ext::oneapi::experimental;
        #define F [](auto &&...args) -> void {{ static_assert(sizeof...(args) > 9, "instantiated"); }}
        void f(sycl::queue q, sycl::handler &h, sycl::event e, sycl::nd_range<1> shape, sycl::group<1> g, int *p) {{
          {call};
        }}"""
    (error,) = check(source)
    assert error.endswith("instantiated")


def test_a_launch_instantiates_the_properties_of_a_functor(check: Check) -> None:
    source = """
        template <int N> struct Kernel {
          void operator()() const {}
          int get(sycl::ext::oneapi::experimental::properties_tag) const { static_assert(N == 0, "instantiated"); }
        };
        void f(sycl::queue q) { q.single_task(Kernel<1>()); }"""
    (error,) = check(source)
    assert error.endswith("instantiated")


def test_properties_keep_their_values_in_their_type(check: Check) -> None:
    source = """
        using namespace sycl::ext::oneapi::experimental;
        static_assert(std::is_same_v<decltype(properties{sub_group_size<8>, work_group_size<1, 2>}),
                                     properties<sub_group_size_value<8>, work_group_size_value<1, 2>>>);"""
    assert check(source) == []


def test_working_macros_do_not_reach_the_user(check: Check) -> None:
    names = {name for path in FILES for name in re.findall(r"#define (_MODEL_\w+)", path.read_text())}
    assert check("".join(f"#ifdef {name}\n#error {name}\n#endif\n" for name in sorted(names))) == []


def test_the_model_is_the_same_for_every_target(check: Check) -> None:
    """But for AdaptiveCpp's macros, which are read anew in each pass and so must stay out of the precompiled root."""
    varying = re.compile(r"__SYCL_DEVICE_ONLY__|__SYCL_TARGET_|__SYCL_A(LL|NY)_DEVICE|__SPIR|__NVPTX__|__AMDGCN")
    assert [path for path in FILES if varying.search(path.read_text())] == [MODEL / "include/adaptivecpp/macros.hpp"]
    assert check("#ifdef ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP\n#error precompiled\n#endif\n") == []


def test_no_header_relies_on_pragma_once() -> None:
    # A precompiled header remembers those by modification time, which changes when the package is reinstalled.
    assert [path.name for path in FILES if "#pragma once" in path.read_text()] == []


def test_no_alias_hides_a_real_header() -> None:
    assert [name for name in ALIASES for folder in ("include", "libraries") if (MODEL / folder / name).exists()] == []
