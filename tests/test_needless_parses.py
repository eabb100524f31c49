"""A file is not parsed for another's sake if its text shows that it has nothing to offer."""

import os

import pytest
from sandbox import AMD, INCLUDE

from sycl_lint.driver.links import Links

CLASS = INCLUDE + "struct Blur { void launch(sycl::queue &, int *, size_t); };\n"
METHOD = """#include "blur.hpp"
void Blur::launch(sycl::queue &q, int *p, size_t n) {
  q.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1>) { *p = 1; });
}
"""
CALL = "void run(sycl::queue &q, int *p) { make().launch(q, p, 4096); }\n"


@pytest.fixture
def run(sandbox, monkeypatch):
    """Gives the rules that fire, and the files whose modules were written."""
    exported, add = [], Links.add

    def record(links, provider, module):
        exported.append(os.path.basename(provider.path))
        add(links, provider, module)

    def report_on(files):
        for name, text in files.items():
            sandbox.write(name, text)
        report = sandbox.report(".", targets=(AMD,))
        assert report["failures"] == report["incomplete"] == []
        return [each["rule"] for each in report["diagnostics"]], exported

    monkeypatch.setattr(Links, "add", record)
    return report_on


def test_only_a_file_that_sees_the_class_is_asked_for_calls_of_its_method(run):
    rules, exported = run(
        {
            "blur.hpp": CLASS,
            "blur.cpp": METHOD,
            "factory.hpp": '#include "blur.hpp"\nBlur make();\n',
            "caller.cpp": '#include "factory.hpp"\n// sycl\n' + CALL,
            "other.cpp": INCLUDE + "struct Other { void launch(); };\nvoid other() { Other().launch(); }\n",
        }
    )
    assert "work-group-size" in rules
    assert "caller.cpp" in exported and "other.cpp" not in exported


@pytest.mark.parametrize(
    ("header", "inclusion"),
    [
        (CLASS, '#define HEADER "factory.hpp"\n#include HEADER\n'),
        ("#define NAMED(a) a##ur\n" + CLASS.replace("Blur", "NAMED(Bl)"), '#include "factory.hpp"\n'),
    ],
)
def test_a_macro_may_hide_that_a_file_sees_the_class(run, header, inclusion):
    factory = '#include "blur.hpp"\n#define MADE(a) a##ur\nMADE(Bl) make();\n'
    caller = inclusion + "#include <sycl/sycl.hpp>\n" + CALL
    rules, _ = run({"blur.hpp": header, "blur.cpp": METHOD, "factory.hpp": factory, "caller.cpp": caller})
    assert "work-group-size" in rules


@pytest.mark.parametrize("is_in_header", [True, False])
def test_a_file_that_only_instantiates_a_headers_template_is_not_asked_for_its_body(run, is_in_header):
    body = "template <int N> size_t group_size() { return N; }\n"
    user = """template <int N> size_t group_size();
void run(sycl::queue &q) {
  size_t n = group_size<4096>();
  q.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1>) {});
}
"""
    definition = '#include "body.hpp"\n' if is_in_header else body
    instances = INCLUDE + definition + "template size_t group_size<4096>();\n"
    rules, exported = run({"body.hpp": body, "instances.cpp": instances, "user.cpp": INCLUDE + user})
    assert exported == ([] if is_in_header else ["instances.cpp"])
    assert is_in_header or rules == ["work-group-size"]


@pytest.mark.parametrize(("reading", "is_asked"), [("", False), ("int n = made.dims;", True)])
def test_no_file_is_asked_who_sets_a_member_that_is_only_initialised(run, reading, is_asked):
    header = INCLUDE + "struct Offsets { int dims; Offsets(int given) : dims(given) {} };\n"
    setter = "void set(sycl::queue &q, Offsets &o) { o.dims = q.get_device().is_gpu(); }\n"
    user = (
        f"void run(sycl::queue &q, int *p) {{ Offsets made(2); {reading} q.single_task([=] {{ *p = made.dims; }}); }}\n"
    )
    _, exported = run(
        {"o.hpp": header, "setter.cpp": f'#include "o.hpp"\n{setter}', "user.cpp": f'#include "o.hpp"\n{user}'}
    )
    assert ("setter.cpp" in exported) == is_asked
