"""The host interpreter never contradicts Clang's constant evaluation of generated functions."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pytest
from random_functions import PRELUDE, RESULT_COUNT, Generated, generate

from sycl_lint.analysis.call_index import CallIndex
from sycl_lint.analysis.host import memory
from sycl_lint.analysis.host.host_code import HostCode
from sycl_lint.analysis.host.run import run_host
from sycl_lint.analysis.host.values import UNKNOWN, Interval, Record, Value
from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.frontend import kinds, libclang, parser, passes, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.program import Program
from sycl_lint.semantics.devices import Device
from sycl_lint.source.text import source_text
from sycl_lint.targets.targets import resolve_target

SEEDS = range(120)
TARGET = resolve_target("gfx90a")
REFUSED = 0x5EED_0BAD_5EED_0BAD
# libclang's own evaluation lets signed overflow pass. A template argument does not, and causes no error here.
ORACLE = f"""
template <i64> struct Constant;
template <auto F, i64... A> constexpr Results results = F(A...);
template <auto F, i64... A> constexpr i64 clang_result(int index) {{
  if constexpr (requires {{ typename Constant<F(A...).values[0]>; }}) return results<F, A...>.values[index];
  else return {REFUSED};
}}
"""


class Comparison(NamedTuple):
    function: Generated
    caller: str
    arguments: list[int]
    expected: list[int]
    found: list[Value] | None
    """None if the function is taken never to return."""

    @property
    def is_sound(self) -> bool:
        return self.found is not None and all(map(may_be, self.found, self.expected))

    @property
    def is_exact(self) -> bool:
        return [value.data for value in self.found or ()] == self.expected

    def __str__(self) -> str:
        found = self.found and [value.data for value in self.found]
        return f"{self.function.code}{self.caller} {self.arguments}\nClang: {self.expected}\nfound: {found}"


def may_be(value: Value, number: int) -> bool:
    if isinstance(value.data, Interval):
        return value.data.low <= number <= value.data.high
    return value.data is None or number in value.numbers


def callers(function: Generated) -> str:
    """They pass variables, since lowering would have Clang fold a call with constant arguments."""
    name, types, samples = function.name, function.parameter_types, function.samples

    def caller(suffix: str, values: list[str]) -> str:
        variables = "".join(f"{of} {each} = {value}; " for of, each, value in zip(types, "abc", values, strict=True))
        return f"Results {name}_{suffix}(i64 x, i64 y, i64 z) {{ {variables}return {name}(a, b, c); }}\n"

    questions = "".join(
        f"clang_result<{name}, {a}, {b}, {c}>({index}); " for a, b, c in samples for index in range(RESULT_COUNT)
    )
    columns = list(zip("xyz", zip(*samples, strict=True), strict=True))
    chosen = [f"{x} == 0 ? {a}ll : {x} == 1 ? {b}ll : {x} == 2 ? {c}ll : {d}ll" for x, (a, b, c, d) in columns]
    bounded = [f"{x} > {max(all_)} ? {max(all_)} : {x} < {min(all_)} ? {min(all_)} : {x}" for x, all_ in columns]
    return (
        f"void {name}_oracle() {{ {questions}}}\n"
        + "".join(caller(f"known{number}", list(map(str, sample))) for number, sample in enumerate(samples))
        + caller("unknown", list("xyz"))
        + caller("chosen", chosen)
        + caller("bounded", bounded)
    )


def clang_results(oracle: Cursor) -> list[list[int]]:
    trees.read_tree(oracle)
    body = next(child for child in oracle.children if child.kind == kinds.COMPOUND_STMT)
    numbers = [libclang.integer_value(call) for call in body.children]
    assert None not in numbers
    return [numbers[start : start + RESULT_COUNT] for start in range(0, len(numbers), RESULT_COUNT)]


def compare(generated: list[Generated], folder: Path) -> Iterator[Comparison]:
    path = folder / "generated.cpp"
    path.write_text(PRELUDE + ORACLE + "".join(each.code + callers(each) for each in generated))
    unit, texts = Unit(str(path), CompileFlags(), (TARGET,), ()), [source_text(str(path), path.read_bytes())]
    precompiled = parser.precompile(None, str(folder))
    translation = parser.UnitParser(unit, texts, precompiled).parse(passes.plan_passes(unit, texts)[0])
    assert not translation.errors
    program = Program(translation)
    cursors = {libclang.spelling(cursor): cursor for cursor in program.inventory.functions}

    def interpreted(name: str) -> list[Value] | None:
        entry = program.declarations.function(cursors[name])
        code = HostCode(CallIndex([entry]), (), lambda _: False, traces_constants=False)
        (activation,) = run_host(code, Device(TARGET), [entry], [], ()).entries
        result = activation.result.data
        values = next(iter(result.fields.values()), UNKNOWN) if isinstance(result, Record) else UNKNOWN
        return [memory.element(values, index) for index in range(RESULT_COUNT)] if activation.returns else None

    for each in generated:
        partly_known = {caller: interpreted(f"{each.name}_{caller}") for caller in ("unknown", "chosen", "bounded")}
        for number, expected in enumerate(clang_results(cursors[f"{each.name}_oracle"])):
            if expected[0] != REFUSED:
                for caller, found in {"known": interpreted(f"{each.name}_known{number}"), **partly_known}.items():
                    yield Comparison(each, caller, each.samples[number], expected, found)


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Shared, so that the model is precompiled once."""
    return tmp_path_factory.mktemp("generated")


def assert_sound(comparisons: list[Comparison]) -> None:
    wrong = [each for each in comparisons if not each.is_sound]
    assert not wrong, str(min(wrong, key=lambda each: len(each.function.code)))


def test_the_interpreter_covers_clangs_results_and_knows_most(folder: Path) -> None:
    comparisons = list(compare(list(map(generate, SEEDS)), folder))
    assert_sound(comparisons)

    known = [each for each in comparisons if each.caller == "known"]
    assert len({each.function.name for each in known}) > 0.9 * len(SEEDS)
    assert sum(each.is_exact for each in known) > 0.9 * len(known)
    values = [value for each in comparisons if each.caller == "unknown" for value in each.found or ()]
    assert sum(value.data is not None for value in values) > 0.4 * len(values)


RARE = {
    "folded_assignment": "if ((a = 7, true)) b = 1;",
    "folded_increment": "b = (a++ || true) ? 1 : 2;",
    "folded_under_cast": "if (i64((exchange(a, 9), 1))) b = 1;",
    "operand_overwritten": "if (a < (exchange(a, c), 2)) b = a;",
    "operand_overwritten_by_constant": "if (a == (exchange(a, 9), 1)) b = a;",
    "plus_makes_a_copy": "const i32 &copy = +a; a = 9; b = copy;",
    "value_arm_makes_a_copy": "const i32 &copy = c ? a : +b; a = 9; b = 8; c = copy;",
    "extended_temporary": "{ const Stamp<i32> &stamp = Stamp<i32>(a, 1); b = a; }",
    "object_in_last_case": "switch (b) { case 0: break; default: Stamp<i32> stamp(a, 1); c = a; }",
    "object_in_loop_head": "for (Stamp<i32> stamp(a, 1); b < 3; ++b) c = a;",
    "reference_to_elements": "i32 items[2] = {a, b}; for (i32 &item : items) item += c; a = items[1];",
    "nested_copy": "c = [=]() mutable { [&, d = b] { a = d; }(); return a; }();",
    "chosen_capture": "i32 x = 1, y = 1; auto f = [=]() mutable { (a ? x : y) = 7; return x; }; b = f();",
    "copy_beside_initializer": "auto f = [=, &d = b]() mutable { d = ++a; }; f(); f();",
    "reference_beside_initializer": "auto f = [&, d = b] { a = d; }; b = 9; f();",
    "pointer_walks_back": "i32 items[3] = {1, 2, 3}, *p = items + 2; for (; a > 0 && p > items; --a) --p; b = *p;",
}


def test_forms_that_the_generator_seldom_makes(folder: Path) -> None:
    samples = [[1, 0, 5], [0, 2, 0], [4, 1, 3], [2, 5, 6]]
    code = "constexpr Results {}(i32 a, i32 b, i32 c) {{ {} return Results{{{{a, b, c}}}}; }}\n"
    functions = [Generated(name, ["i32"] * 3, samples, code.format(name, body)) for name, body in RARE.items()]
    comparisons = list(compare(functions, folder))
    assert {each.function.name for each in comparisons} == RARE.keys()
    assert_sound(comparisons)
