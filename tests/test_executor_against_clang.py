"""The executor, with many work-items at once, gives each what Clang's constant evaluation gives it alone."""

import pytest
from executed_kernels import SAMPLES, Comparison, Kernel, Shape, call_for_work_item, constant_results, executed, sampled
from random_functions import Generated, generate
from test_interpreter_against_clang import RARE

SEEDS = range(80)
SHAPE = Shape(groups=2, group_size=SAMPLES // 2, width=4)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("generated")


def compare(functions, folder):
    kernels, expected = [], []
    for function, rows in zip(functions, list(constant_results(functions, folder)), strict=True):
        if rows:
            name, (call, samples) = f"{function.name}_kernel", call_for_work_item(function, rows)
            code = f"void {name}(sycl::nd_item<1> it, i64 *out) {{ store(it, out, {call}); }}\n"
            kernels.append(Kernel(name, sampled(function) + code, SHAPE))
            expected.append([number for sample in samples for number in rows[sample]])
    return [Comparison(*each) for each in zip(kernels, expected, executed(kernels, folder), strict=True)]


def assert_agree(comparisons, share_known):
    wrong = [each for each in comparisons if each.wrong]
    assert not wrong, str(min(wrong, key=lambda each: len(each.kernel.code)))
    assert sum(each.known for each in comparisons) >= share_known * sum(len(each.found) for each in comparisons)


def test_generated_functions(folder):
    comparisons = compare(list(map(generate, SEEDS)), folder)
    assert len(comparisons) > 0.9 * len(SEEDS)
    assert_agree(comparisons, 0.99)


def test_forms_that_the_generator_seldom_makes(folder):
    code = "constexpr Results {}(i32 a, i32 b, i32 c) {{ a %= 8, b %= 8; {} return Results{{{{a, b, c}}}}; }}\n"
    comparisons = compare([Generated(name, ["i32"] * 3, [], code.format(name, RARE[name])) for name in RARE], folder)
    assert len(comparisons) == len(RARE)
    assert_agree(comparisons, 1)
