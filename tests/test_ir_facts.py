"""What the front end records in the IR about accesses, bases, assembly and instantiations."""

import os

import pytest

from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.frontend import parser, passes
from sycl_lint.frontend.program import Program
from sycl_lint.ir import nodes
from sycl_lint.ir.walk import walk
from sycl_lint.source.text import source_text
from sycl_lint.targets.targets import resolve_target

PRELUDE = """#include <sycl/sycl.hpp>
#include <syclcompat.hpp>
#include <complex>
using sycl::half, sycl::vec, sycl::ext::oneapi::bfloat16;
struct Flag { volatile int set; int plain; Flag() : set(0) {} };

struct A { long a; A(); ~A(); };
struct B { int b; B(); B(int); ~B(); int get(); int operator[](int); };
struct C : A, B { int c; C() {} ~C() {} int own() { return b + get(); } auto later() { return [this] { return b; }; } };
struct Pad { long pad[2]; };
struct D : Pad, C { D() {} };
struct Mixed : Pad { long first; union { long whole; struct { int low, high; }; }; Mixed() : whole(0) {} };
int nested(Mixed &mixed) { return mixed.high; }
struct Written : A, B { Written() : B(1) {} };
struct Copied : A, B { Copied(const B &from) : B(from) {} };

enum class Mode { sum, max };
struct One {}; struct Other {};
float add(float); float mul(float); int over(int); float over(float);
template <int N> float scaled(float);
template <class T> struct Box { T held; };
template <class T, int N> struct Tile { static void run() {} template <class U, int M = 0> static void with() {} };
template <class... T> struct Many { static void run() {} };
template <class T> void typed() {}
template <class T, auto V> void valued() {}
template <class... T> void packed() {}
template <int... N> void sized() {}
template <template <class> class W, class T> void wrapped() {}
template <class T, int N> auto closure() { return [](T) { return N; }; }
template <class T, int N> auto generic() { return [](auto) { return N; }; }
template <int N> auto local() { struct Local {}; return Local(); }
template <int N> auto global_closure = [] { return N; };
template <class F> void each(F) {}
template <class... F> void all(F...) {}
struct Runner { template <class F> static void run(const F &) {} };
template <class T> void special() {}
template <> void special<int>() {}
"""
# For each body: whether its loads, stores and updates of an `int` are volatile, parents first.
ACCESSES = {
    "*v = *p;": [True, False],
    "*p = v[1];": [False, True],
    "r += (r);": [True, True],
    "v[0]++; --*p;": [True, False],
    "f.set = f.plain;": [True, False],
    "*p = ((volatile Flag &)f).plain;": [False, True],
    "*p = *(volatile int *)p;": [False, True],
    "*p = const_cast<int &>(r);": [False, False],
    "*p = (long)r;": [False, True],
    "a[0] = a[1];": [True, True],
    "volatile int t[2]; *p = t[1];": [False, True],
}
# For each body: the offsets on its members and calls.
BASES = {
    "c.b;": [8],
    "c.a; c.c;": [0, 0],
    "d->b;": [24],
    "Mixed *m; m->whole;": [24],
    "d->get();": [24],
    "c[0];": [8],
    "static_cast<B &>(c).b;": [8],
    "(*static_cast<C *>(d)).b;": [24],
    "static_cast<C &>(b).c;": [-8],
    "static_cast<C &>(b).b;": [0],
}
ALIKE = [
    ("typed<int>()", "typed<float>()"),
    ("typed<long>()", "typed<double>()"),
    ("typed<half>()", "typed<bfloat16>()"),
    ("typed<half>()", "typed<short>()"),
    ("typed<const unsigned *>()", "typed<const float *>()"),
    ("typed<vec<int, 4>>()", "typed<vec<float, 4>>()"),
    ("typed<std::complex<int>>()", "typed<std::complex<float>>()"),
    ("typed<Box<int>>()", "typed<Box<float>>()"),
    ("valued<int, add>()", "valued<float, add>()"),
    ("valued<int, scaled<1>>()", "valued<float, scaled<1>>()"),
    ("valued<int, Mode::sum>()", "valued<float, Mode::sum>()"),
    ("packed<int, half, bfloat16>()", "packed<float, short, half>()"),
    ("wrapped<Box, int>()", "wrapped<Box, float>()"),
    ("Many<int, Box<long>>::run()", "Many<float, Box<double>>::run()"),
    ("Tile<int, 8>::run()", "Tile<float, 8>::run()"),
    ("Tile<int, 8>::with<Box<long>>()", "Tile<float, 8>::with<Box<double>>()"),
    ("closure<int, 1>()(0)", "closure<float, 1>()(0)"),
    ("generic<int, 1>()(*item)", "generic<float, 1>()(*item)"),
    ("each(closure<int, 1>())", "each(closure<float, 1>())"),
    ("all(closure<int, 1>(), 1)", "all(closure<float, 1>(), 1.f)"),
    ("Runner::run(closure<int, 1>())", "Runner::run(closure<float, 1>())"),
]
APART = [
    ("typed<int>()", "typed<double>()"),
    ("typed<int>()", "packed<int>()"),
    ("typed<bool>()", "typed<char>()"),
    ("typed<int>()", "typed<Mode>()"),
    ("typed<int *>()", "typed<volatile int *>()"),
    ("typed<One>()", "typed<Other>()"),
    ("typed<vec<int, 4>>()", "typed<vec<int, 2>>()"),
    ("typed<vec<int, 2>>()", "typed<vec<long, 1>>()"),
    ("valued<int, 1>()", "valued<int, 2>()"),
    ("valued<int, Mode::sum>()", "valued<int, Mode::max>()"),
    ("valued<int, add>()", "valued<int, mul>()"),
    ("valued<int, scaled<1>>()", "valued<int, scaled<2>>()"),
    ("valued<int, (int (*)(int))over>()", "valued<int, (float (*)(float))over>()"),
    ("packed<int>()", "packed<int, int>()"),
    ("packed<decltype(local<1>())>()", "packed<decltype(local<2>())>()"),
    ("sized<1, 2>()", "sized<1, 3>()"),
    ("wrapped<Box, int>()", "wrapped<Many, int>()"),
    ("Tile<int, 8>::run()", "Tile<int, 16>::run()"),
    ("Tile<int, 8>::with<int, 1>()", "Tile<int, 8>::with<int, 2>()"),
    ("Tile<int, 8>::with<decltype(local<1>())>()", "Tile<int, 8>::with<decltype(local<2>())>()"),
    ("closure<int, 1>()(0)", "closure<int, 2>()(0)"),
    ("generic<int, 1>()(*item)", "generic<int, 2>()(*item)"),
    ("global_closure<1>()", "global_closure<2>()"),
    ("each([] {})", "each([] {})"),
    ("all(closure<int, 1>())", "all(closure<int, 2>())"),
    ("Runner::run(closure<int, 1>())", "Runner::run(closure<int, 2>())"),
    ("special<int>()", "special<float>()"),
]
PAIRS = ALIKE + APART
SOURCE = "\n".join(
    [
        PRELUDE,
        *(
            f"void access{index}(volatile int *v, int *p, volatile int &r, Flag &f,"
            f" sycl::local_accessor<volatile int> a) {{ {body} }}"
            for index, body in enumerate(ACCESSES)
        ),
        *(f"void base{index}(C &c, D *d, B &b) {{ {body} }}" for index, body in enumerate(BASES)),
        *(f"void pair{index}(sycl::nd_item<1> *item) {{ {a}; {b}; }}" for index, (a, b) in enumerate(PAIRS)),
        "void ids() { syclcompat::local_id::x(); syclcompat::global_id::x(); sycl::sqrt(1.f); }",
        'void fenced(int x) { asm volatile("bar.sync %0;" :: "r"(x) : "memory"); asm("exit;"); }',
    ]
)


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    folder = tmp_path_factory.mktemp("facts")
    path = folder / "facts.cpp"
    path.write_text(SOURCE)
    unit = Unit(str(path), CompileFlags(), (resolve_target("gfx90a"),), ())
    texts = [source_text(str(path), path.read_bytes())]
    unit_parser = parser.UnitParser(unit, texts, parser.precompile(None, os.environ["SYCL_LINT_CACHE_DIR"]))
    program = Program(unit_parser.parse(passes.plan_passes(unit, texts)[0]))
    assert not program.translation.errors
    return {each.name: each for each in map(program.declarations.function, program.inventory.functions)}


def found(function, *kinds):
    return [node for node in walk(function.body) if isinstance(node, kinds)]


@pytest.mark.parametrize(("index", "body"), list(enumerate(ACCESSES)))
def test_an_access_is_volatile_if_its_lvalue_is(functions, index, body):
    accesses = found(functions[f"access{index}"], nodes.Load, nodes.Store, nodes.Update)
    of_ints = [each for each in accesses if each.type.bytes == 4]
    assert [each.is_volatile for each in of_ints] == ACCESSES[body]
    assert not any(each.is_volatile for each in accesses if each not in of_ints)


def test_a_constructor_stores_to_a_volatile_member(functions):
    assert [each.is_volatile for each in found(functions["Flag"], nodes.Store)] == [True]


def test_a_class_gives_the_offsets_of_its_bases(functions):
    assert (functions["C"].record.base_offsets, functions["D"].record.base_offsets) == ([0, 8], [0, 16])


@pytest.mark.parametrize(("index", "body"), list(enumerate(BASES)))
def test_a_member_of_a_base_has_its_offset(functions, index, body):
    assert [each.base_offset for each in found(functions[f"base{index}"], nodes.Member, nodes.Call)] == BASES[body]


@pytest.mark.parametrize(
    ("name", "offsets"),
    [("own", [8, 8]), ("C", [0, 8]), ("~C", [0, 8]), ("Written", [0, 8]), ("Mixed", [0, 24]), ("Copied", [0, 0, 8])],
)
def test_this_is_moved_to_a_base(functions, name, offsets):
    assert sorted(each.base_offset for each in found(functions[name], nodes.Member, nodes.Call)) == offsets


def test_the_steps_to_a_member_of_nested_anonymous_classes_add_up(functions):
    assert sum(each.base_offset + each.field.offset for each in found(functions["nested"], nodes.Member)) == 28


def test_a_lambda_reaches_a_base_through_the_this_of_its_method(functions):
    (made,) = found(functions["later"], nodes.Lambda)
    assert [each.base_offset for each in found(made.function, nodes.Member)] == [8]


@pytest.mark.parametrize(("index", "pair"), list(enumerate(PAIRS)), ids=str)
def test_only_arithmetic_types_of_one_size_share_a_shape(functions, index, pair):
    calls = functions[f"pair{index}"].summary.calls
    half = len(calls) // 2
    first, second = calls[half - 1].callee, calls[-1].callee
    assert first is not second
    assert len({first.instantiation_shape, second.instantiation_shape}) == (1 if pair in ALIKE else 2)
    assert "body" not in vars(first)


def test_a_builtin_has_its_innermost_namespace(functions):
    assert [each.callee.inner_namespace for each in functions["ids"].summary.calls] == ["local_id", "global_id", "sycl"]


def test_assembly_keeps_its_template_and_its_clobber_of_memory(functions):
    statements = found(functions["fenced"], nodes.Opaque)
    assert [(each.assembly, each.clobbers_memory) for each in statements] == [("bar.sync $0;", True), ("exit;", False)]
