"""A baseline knows each fault by its kernel and instantiation."""

import json
import shutil
from pathlib import Path

import pytest
from sandbox import AMD, INCLUDE, Sandbox

EACH = (Path(__file__).parent / "data" / "upgrade" / "each.hpp").read_text()
HEAD = '#include "each.hpp"\n'
ONE = "each<32>(q, [=] { p[0] = 1; });"
TWO = "each<32>(q, [=] { p[1] = 2; });"
TYPED = f"template <class T> void typed(sycl::queue &q, T *p) {{ {ONE} }}\n"
FUNCTOR = "template <class T> struct Fill { T *p; void operator()() const { *p = 1; } };\n"


def function(body: str, name: str = "run") -> str:
    return f"void {name}(sycl::queue &q, int *p) {{\n{body}\n}}\n"


def record(sandbox: Sandbox, code: str) -> None:
    sandbox.write("each.hpp", EACH)
    sandbox.write("a.cpp", HEAD + code)
    assert sandbox.report("-j1", "--write-baseline", "known.json", targets=[AMD])["summary"]["baselined"]


def new_kernels(sandbox: Sandbox, *arguments: str) -> list[tuple[str, int]]:
    """Where each is, or the diagnostic itself if no known kernel shares it."""
    found = []
    for each in sandbox.report("-j1", "--baseline", "known.json", *arguments, targets=[AMD])["diagnostics"]:
        found += [note for note in each["notes"] if "baseline" in note["message"]] or [each]
    return [(each["path"], each["line"]) for each in found]


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [
        (function(ONE), function(ONE) + function(TWO, "other"), 6),
        (function(ONE), function(f"{ONE}\n{TWO}"), 4),
        (function(ONE), function(f"{TWO}\n{ONE}"), 3),
        (TYPED + function("typed(q, p);"), TYPED + function("typed(q, p); typed(q, (char *)p);"), 2),
        (
            FUNCTOR + function("each<32>(q, Fill<int>{p});"),
            FUNCTOR + function("each<32>(q, Fill<int>{p}); each<32>(q, Fill<char>{(char *)p});"),
            4,
        ),
    ],
    ids=["function", "lambda after", "lambda before", "instantiation", "functor"],
)
def test_a_new_kernel_through_a_known_helper_is_new(sandbox: Sandbox, before: str, after: str, line: int) -> None:
    record(sandbox, before)
    sandbox.write("a.cpp", HEAD + after)
    assert new_kernels(sandbox) == [("a.cpp", line)]


def test_a_kernel_cannot_take_the_place_of_one_that_has_gone(sandbox: Sandbox) -> None:
    record(sandbox, function(ONE))
    sandbox.write("a.cpp", HEAD + function(ONE, "other"))
    assert len(new_kernels(sandbox)) == 1


def test_a_namesake_in_another_file_is_new_when_checked_alone(sandbox: Sandbox) -> None:
    record(sandbox, function(ONE))
    sandbox.write("b.cpp", HEAD + function(ONE))
    assert (len(new_kernels(sandbox, "b.cpp")), new_kernels(sandbox, "a.cpp")) == (1, [])


def test_edits_and_a_moved_checkout_change_nothing(sandbox: Sandbox, monkeypatch: pytest.MonkeyPatch) -> None:
    record(sandbox, TYPED + function(f"{ONE} typed(q, p);"))
    assert str(sandbox.root) not in Path("known.json").read_text()
    edited = (
        "auto size = [] { return 3; };\nint n = size(); // why\neach< 32 >(q,\n  [=] { p[n] += n; });\ntyped(q, p);"
    )
    sandbox.write("a.cpp", f"\n\n{HEAD}{TYPED}{function(edited)}")
    sandbox.write("each.hpp", "\n\n" + EACH.replace("f();", "f(); f();"))
    monkeypatch.chdir(shutil.copytree(sandbox.root, sandbox.root.parent / "moved (1)"))
    assert new_kernels(sandbox) == []


def test_a_file_that_only_includes_a_known_template_passes(sandbox: Sandbox) -> None:
    sandbox.write("fixed.hpp", EACH.replace("size(N)", "size(32)").replace("each", "fixed"))
    sandbox.write("b.cpp", '#include "fixed.hpp"\n')
    record(sandbox, '#include "fixed.hpp"\n' + function(ONE.replace("each", "fixed")))
    assert new_kernels(sandbox, "b.cpp") == []


def test_names_hold_scopes_and_arguments(sandbox: Sandbox) -> None:
    launch = "q.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(32)]] {});"
    method = f"template <class T> struct Op {{ template <int N> void go(sycl::queue &q) {{ {launch} }} }};"
    record(sandbox, f"namespace ops {{ namespace {{ {method} }} }}\n" + function("ops::Op<float>().go<2>(q);"))
    assert [row["kernel"] for row in json.loads(Path("known.json").read_text())["entries"]] == [
        "ops::Op<float>::go<2>::lambda"
    ]


@pytest.mark.parametrize(
    ("message", "is_new"),
    [
        ("3 kernels are lost, as '/moved/a.h' is missing; add -I", False),
        ("2 kernels are lost, since 'b.h' was not found; add its folder with -I", True),
    ],
)
def test_a_blind_spot_is_known_by_its_cause(sandbox: Sandbox, message: str, is_new: bool) -> None:
    sandbox.write("a.cpp", INCLUDE + "LOST;")
    spot = sandbox.finding("a.cpp", "LOST", rule="incomplete-analysis", targets=(AMD,))
    sandbox.results_are(spot._replace(message="2 kernels are lost, since '/src/a.h' was not found; add its folder"))
    sandbox.report("--write-baseline", "known.json", targets=[AMD])
    sandbox.results_are(spot._replace(message=message))
    assert len(new_kernels(sandbox)) == is_new


@pytest.mark.parametrize(("cause", "is_new"), [("lib/a.h", False), ("lib/b.h", True)])
def test_a_stated_cause_outranks_the_message(sandbox: Sandbox, cause: str, is_new: bool) -> None:
    sandbox.write("a.cpp", INCLUDE + "LOST;")
    spot = sandbox.finding("a.cpp", "LOST", rule="incomplete-analysis", targets=(AMD,))
    sandbox.results_are(spot._replace(message="'ONE' is not declared", detail="lib/a.h"))
    sandbox.report("--write-baseline", "known.json", targets=[AMD])
    sandbox.results_are(spot._replace(message="'TWO' is not declared", detail=cause))
    assert len(new_kernels(sandbox)) == is_new


@pytest.mark.parametrize(("leaks", "is_new"), [("ONE TWO", False), ("TWO", False), ("ONE TWO THREE", True)])
def test_each_leak_of_a_function_counts(sandbox: Sandbox, leaks: str, is_new: bool) -> None:
    def leaks_are(first: str, *others: str) -> None:
        repeats = tuple(sandbox.span("a.cpp", word) for word in others)
        sandbox.results_are(sandbox.finding("a.cpp", first, targets=(AMD,), repeats=repeats))

    sandbox.write("a.cpp", INCLUDE + "ONE; TWO; THREE;")
    leaks_are("ONE", "TWO")
    assert sandbox.report("--write-baseline", "known.json", targets=[AMD])["summary"]["baselined"] == 1
    leaks_are(*leaks.split())
    assert len(new_kernels(sandbox)) == is_new


def sized(size: int, body: str) -> str:
    kernel = f"[=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size({size})]] {{ {body}; }}"
    return f"q.parallel_for(sycl::nd_range<1>(64, 64), {kernel});"


@pytest.mark.parametrize(
    ("kernels", "lines"),
    [
        ([(64, "p[0] = 1"), (32, "p[1] = 2")], [4]),
        ([(64, "p[0] = 3"), (32, "p[1] = 4")], [4]),
        ([(32, "p[2] = 3"), (64, "p[0] = 1"), (64, "p[1] = 2")], [3]),
        ([(64, "p[1] = 2"), (32, "p[0] = 1")], []),
        ([(32, "p[0] = 3"), (64, "p[1] = 4")], []),
        ([(64, "p[2] = 3"), (32, "p[0] = 4"), (64, "p[1] = 2")], []),
    ],
    ids=["swapped", "swapped and edited", "swapped with a new one", "reordered", "edited", "edited and pushed down"],
)
def test_mending_one_lambda_does_not_pay_for_another(
    sandbox: Sandbox, kernels: list[tuple[int, str]], lines: list[int]
) -> None:
    record(sandbox, function(f"{sized(32, 'p[0] = 1')}\n{sized(64, 'p[1] = 2')}"))
    sandbox.write("a.cpp", HEAD + function("\n".join(sized(*kernel) for kernel in kernels)))
    assert [line for _, line in new_kernels(sandbox)] == lines


def test_mending_one_callable_of_a_helper_does_not_pay_for_another(sandbox: Sandbox) -> None:
    record(sandbox, function(f"{ONE}\n{TWO.replace('32', '64')}"))
    sandbox.write("a.cpp", HEAD + function(f"{ONE.replace('32', '64')}\n{TWO}"))
    assert new_kernels(sandbox) == [("a.cpp", 4)]
