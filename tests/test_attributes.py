"""The rewriting of attributes, on generated text."""

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from sycl_lint.frontend.attributes import rewrite_attributes
from sycl_lint.source.text import SourceText

quick = settings(max_examples=150, deadline=None, database=None)
PIECES = [
    *("[[", "]]", "[", "]", "(", ")", "{", "}", ",", "::", " ", "\n", "\r\n", "\\\n", "//", "/*", "*/", '"', "'", "é"),
    *("sycl", "intel", "using sycl:", "reqd_sub_group_size", "sycl::reqd_work_group_size(", "sub_group_size(32)"),
    *("__attribute__((", "intel_reqd_sub_group_size", "mutable", "noexcept", "#define SIZE ", "SIZE", "32"),
    *("__has_cpp_attribute(sycl::reqd_sub_group_size)", '"-Wincorrect-sub-group-size"', "[[sycl::reqd_sub_group_size("),
]
GAPS = st.sampled_from(["", " ", "\t", "\n", "\r\n", " /* a ]] comment */ "])


def rewritten(source):
    data = source.encode()
    return rewrite_attributes([SourceText("a.cpp", data)]).get("a.cpp", data)


def line_ends(data):
    return [(offset, byte) for offset, byte in enumerate(data) if byte in b"\r\n"]


@seed(1)
@quick
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_keeps_its_length_and_its_lines(source):
    result = rewritten(source)
    assert (len(result), line_ends(result)) == (len(source.encode()), line_ends(source.encode()))


@seed(2)
@quick
@given(
    st.lists(GAPS, min_size=9, max_size=9),
    st.sampled_from(["sycl", "intel"]),
    st.sampled_from(["32", "f(a[b[0]], 2)", "Size<int, 4>::value"]),
    st.sampled_from(["", "maybe_unused,", "intel::kernel_args_restrict,"]),
)
def test_any_spacing_gives_the_annotation_with_its_argument_in_place(gaps, scope, size, neighbour):
    tokens = ["[", "[", neighbour, scope, "::", "reqd_sub_group_size", f"({size})", "]", "]"]
    source = "auto k = [=](int) " + "".join(token + gap for token, gap in zip(tokens, gaps, strict=True)) + "{};"
    result = rewritten(source)
    assert b"".join(result.split()).replace(b"/*a]]comment*/", b"") == b"autok=[=](int)_SL_SG(%s){};" % "".join(
        size.split()
    ).encode("ascii")
    assert result.index(f"({size})".encode()) == source.index(f"({size})")


@seed(3)
@quick
@given(st.sampled_from(["// {}", "/* {} */", '"{}"', 'R"x({})x"']), st.integers(0, 128))
def test_comments_and_strings_are_left_alone(wrapper, size):
    source = wrapper.format(f"[[sycl::reqd_sub_group_size({size})]]")
    assert rewritten(source) == source.encode()
