"""The laws of the host analysis's values and path conditions, and the soundness of its operators."""

from functools import reduce
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from sycl_lint.analysis.doubts import doubted
from sycl_lint.analysis.host import operators, routes
from sycl_lint.analysis.host.lattice import covers, join, widen
from sycl_lint.analysis.host.routes import Closed, Condition, Open, Unknown, UnknownTest, either, route_of
from sycl_lint.analysis.host.values import (
    Beyond,
    Handle,
    Interval,
    Pointer,
    Real,
    Record,
    Sequence,
    Value,
    from_options,
)
from sycl_lint.ir.arithmetic import ARITHMETIC, COMPARISONS, compute
from sycl_lint.ir.types import BOOL, INT, IntegerType, integer_type
from sycl_lint.ir.variables import Variable

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)

CELLS = [Variable("one", INT), Variable("other", INT)]
small = st.integers(-3, 20)
keys = st.sampled_from([0, 1, 2, Beyond(0), Beyond(1), *CELLS])
numbers = st.one_of(
    small,
    st.sets(small, min_size=1, max_size=16).map(from_options),
    st.builds(
        lambda low, size, has_peak: Interval(low, low + size, low + size if has_peak else None),
        small,
        st.integers(1, 20),
        st.booleans(),
    ),
)
pointers = st.builds(Pointer, st.sampled_from(CELLS), st.lists(keys, max_size=2).map(tuple))
others = st.sampled_from([None, "text", from_options(["text", 0]), Real(0.5), *Handle])


def marked(data: st.SearchStrategy) -> st.SearchStrategy[Value]:
    bits = st.sampled_from([0, 0, 1, 2])
    return st.builds(lambda datum, about, unsure: Value(datum, about, doubted(unsure, "")), data, bits, bits)


def sequences(parts: st.SearchStrategy[Value]) -> st.SearchStrategy[Value]:
    return marked(st.builds(Sequence, st.lists(parts, max_size=3).map(tuple), st.none() | parts))


def records(parts: st.SearchStrategy[Value]) -> st.SearchStrategy[Value]:
    return marked(st.builds(Record, st.none(), st.dictionaries(st.sampled_from(CELLS), parts)))


flat = marked(numbers | pointers | others)
KINDS = [
    marked(numbers),
    marked(pointers),
    sequences(marked(numbers)),
    records(flat),
    flat | sequences(flat) | records(flat),
]
# Values of different kinds join to any value, for which every law holds, so most lists are of one kind.
triples = st.one_of([st.tuples(kind, kind, kind) for kind in KINDS])


def are_equivalent(one: Value, other: Value) -> bool:
    return covers(one, other) and covers(other, one)


@quick
@given(triples)
def test_join_is_an_idempotent_commutative_associative_upper_bound(values: tuple[Value, Value, Value]) -> None:
    a, b, c = values
    assert join(a, a) == a
    assert join(a, b) == join(b, a)
    assert covers(join(a, b), a)
    assert covers(join(a, b), b)
    assert are_equivalent(join(join(a, b), c), join(a, join(b, c)))


@quick
@given(triples)
def test_covers_is_reflexive_and_transitive(values: tuple[Value, Value, Value]) -> None:
    a, b, c = values
    pool = [*values, join(a, b), join(join(a, b), c), widen(b, c)]
    order = {(i, j) for i, j in product(range(len(pool)), repeat=2) if covers(pool[i], pool[j])}
    assert all((i, i) in order for i in range(len(pool)))
    assert all((i, k) in order for i, j in order for middle, k in order if middle == j)


@quick
@given(st.one_of([st.lists(kind, min_size=2, max_size=8) for kind in KINDS]))
def test_widen_covers_both_and_is_stable_after_one_pass(values: list[Value]) -> None:
    head = values[0]
    for value in values[1:]:
        old, head = head, widen(head, value)
        assert covers(head, old)
        assert covers(head, value)
    assert all(widen(head, value) == head for value in values)


def test_widen_stops_following_a_value_that_keeps_growing() -> None:
    for grown in (
        Value,
        lambda n: Value(Interval(-n, n + 1)),
        lambda n: Value(Pointer(CELLS[0], (n,))),
        lambda n: Value(Pointer(CELLS[0], (100 - n,))),
        lambda n: Value(Sequence((Value(n),) * n)),
    ):
        head = reduce(widen, map(grown, range(4)))
        assert all(widen(head, grown(n)) == head for n in range(100))


PROMOTED = [integer_type(bits, is_signed) for bits in (32, 64) for is_signed in (True, False)]
TYPES = [BOOL, *(integer_type(bits, is_signed) for bits in (8, 16) for is_signed in (True, False)), *PROMOTED]


def abstract_values(of: IntegerType) -> st.SearchStrategy[list[tuple[Value, list[int]]]]:
    """One of each form, with some of its members."""

    def forms(members: list[int]) -> list[tuple[Value, list[int]]]:
        low, high = min(members), max(members)
        data = [None, from_options(members), Interval(low, high), Interval(low, high, members[0])]
        return [(Value(members[0]), members[:1]), *((Value(each), members) for each in data)]

    member = (
        st.integers(-4, 9) | st.sampled_from([of.low, of.high, of.high // 2, 31, 255]) | st.integers(of.low, of.high)
    )
    return st.lists(member.map(of.convert), min_size=1, max_size=3).map(forms)


def operand_pairs(types: list[IntegerType]) -> st.SearchStrategy:
    return st.one_of([st.tuples(st.just(of), abstract_values(of), abstract_values(of)) for of in types])


def admits(value: Value, number: int | None) -> bool:
    """An undefined result allows anything."""
    if isinstance(value.data, Interval):
        return number is None or value.data.low <= number <= value.data.high
    return number is None or value.data is None or number in value.numbers


@quick
@given(operand_pairs(PROMOTED))
def test_binary_operators_admit_every_result(case: tuple) -> None:
    of, lefts, rights = case
    for name, (left, some), (right, more) in product([*ARITHMETIC, *COMPARISONS], lefts, rights):
        result = operators.binary(name, left, right, of)
        assert all(admits(result, compute(name, a, b, of)) for a, b in product(some, more)), (name, left, right)


@quick
@given(operand_pairs(TYPES))
def test_conversions_and_unary_operators_admit_every_result(case: tuple) -> None:
    of, values, _ = case
    for value, members in values:
        for number in members:
            assert all(admits(operators.convert(value, to), to.convert(number)) for to in TYPES)
            assert admits(operators.unary("!", value, BOOL), int(not number))
            if of in PROMOTED:
                assert admits(operators.unary("-", value, of), compute("-", 0, number, of))
                assert admits(operators.unary("~", value, of), of.convert(~number))


@quick
@given(operand_pairs(TYPES))
def test_narrowing_keeps_every_value_that_passes(case: tuple) -> None:
    of, values, bounds = case
    for name, (value, some), (bound, more) in product(COMPARISONS, values, bounds):
        narrow = operators.narrowed(value, name, bound, of)
        assert all(admits(narrow, a) for a, b in product(some, more) if compute(name, a, b, of)), (name, value, bound)


TEST_COUNT = 3
OUTCOMES = list(product((False, True), repeat=TEST_COUNT))
tables = st.sets(st.sampled_from(OUTCOMES)) | st.just(set(OUTCOMES))
"""The outcomes of the tests that let a path through."""
doubted_properties = st.lists(st.integers(1, 7), min_size=TEST_COUNT, max_size=TEST_COUNT)


def make_tests(properties: list[int]) -> list[UnknownTest]:
    return [UnknownTest(number, doubted(bits, f"test {number}"), None) for number, bits in enumerate(properties)]


def condition_of(table: set[tuple[bool, ...]], tests: list[UnknownTest]) -> Condition:
    def path(outcome: tuple[bool, ...]) -> Condition:
        condition: Condition = True
        for test, holds in zip(tests, outcome, strict=True):
            condition = test.decide(condition, False) if holds else test.decide(False, condition)
        return condition

    return reduce(either, map(path, table), False)


def passes(condition: Condition, outcome: tuple[bool, ...]) -> bool:
    while isinstance(condition, routes.Decision):
        condition = condition.when_true if outcome[condition.test.number] else condition.when_false
    return condition


@quick
@given(tables, tables)
def test_either_is_the_union_and_equal_conditions_are_one_object(first: set, second: set) -> None:
    tests = make_tests([1] * TEST_COUNT)
    one, other = condition_of(first, tests), condition_of(second, tests)
    assert {outcome for outcome in OUTCOMES if passes(either(one, other), outcome)} == first | second
    assert either(one, other) is either(other, one) is condition_of(first | second, tests)
    assert (one is other) == (first == second)


@quick
@given(tables, doubted_properties)
def test_route_agrees_with_the_truth_table(table: set, properties: list[int]) -> None:
    """A property is at stake if some outcome of the tests about it shuts the path, whatever the others say."""
    at_stake = 0
    for bit in (1, 2, 4):
        own = [index for index, bits in enumerate(properties) if bits & bit]
        if len({tuple(outcome[index] for index in own) for outcome in table}) < 2 ** len(own):
            at_stake |= bit
    route = route_of(condition_of(table, make_tests(properties)))
    if not table:
        assert route == Closed()
    elif not at_stake:
        assert route == Open()
    else:
        assert isinstance(route, Unknown)
        assert route.properties == at_stake
