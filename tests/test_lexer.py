"""Every stage agrees on what is a comment, a literal or a directive."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sycl_lint.discovery.outline import outline
from sycl_lint.source.comments import read_comments
from sycl_lint.source.lexer import find_directives, find_in_code
from sycl_lint.source.text import SourceText

PLACES_OF_A_WORD = [
    ("@", "code"),
    ("// @", "comment"),
    ("// a \\\n@", "comment"),
    ("// a \\\r\n@", "comment"),
    ("/* * / @ **/", "comment"),
    ("/*/ @", "comment"),
    ("/**/ @", "code"),
    ('"// @"', "literal"),
    ('"\\" @"', "literal"),
    ('"\\\\" @', "code"),
    ('"a\\\n@"', "literal"),
    ('"unclosed\n@', "code"),
    ('R"x()" // @\n)x"', "literal"),
    ('u8R"(\n@)"', "literal"),
    ('PRIxPTR"(" @ ")"', "code"),
    ("'\"' @ '\"'", "code"),
    ("u8'\"' @ '\"'", "code"),
    ("case'\"': @ '\"'", "code"),
    ("1'000 // @ '", "comment"),
    ("#include <a//b> /* c */\n@", "code"),
    ('#define GLOB "folder/*"\n@', "code"),
    ("#error don't\n// @", "comment"),
]
PIECES = ["//", "/*", "*/", '"', "'", 'R"(', ')"', "\\", "\n", "\r\n", " ", "w", "1", "#", "{", "}"]
TEXTS = st.lists(st.sampled_from(PIECES)).map(lambda pieces: "".join(pieces).encode())


@pytest.mark.parametrize(("sample", "kind"), PLACES_OF_A_WORD)
def test_discovery_the_analysis_and_suppressions_agree(sample: str, kind: str) -> None:
    source = SourceText("a.cpp", sample.replace("@", "sycl::queue").encode())
    assert (b"sycl" in source.code) == (kind == "code")
    assert outline(source.data, in_source=True).mentions_sycl == (kind == "code")
    assert len(read_comments(source, re.compile(b"sycl"))) == (kind == "comment")


@pytest.mark.parametrize(
    ("sample", "count"),
    [("  # if A", 1), ("/* a\n */ #if A", 1), ("#/**/if A", 1), ("// #if A", 0), ("x #if A", 0), ('R"(\n#if A)"', 0)],
)
def test_a_directive_starts_its_line(sample: str, count: int) -> None:
    source = SourceText("a.cpp", sample.encode())
    assert [directive.name for directive in source.directives] == ["if"] * count
    assert len(list(find_directives(b"if", source.data))) == count


@given(TEXTS)
def test_the_lazy_search_sees_the_same_code(data: bytes) -> None:
    code = SourceText("a.cpp", data).code
    assert len(code) == len(data)
    assert [found.start() for found in find_in_code(b"w", data)] == [found.start() for found in re.finditer(b"w", code)]


@given(TEXTS)
def test_spans_and_offsets_convert_both_ways(data: bytes) -> None:
    source = SourceText("a.cpp", data)
    assert all(source.offsets(source.span(start, len(data))) == (start, len(data)) for start in range(len(data) + 1))
    assert [source.line(number + 1) for number in range(len(data.splitlines()) + 1)] == [*data.splitlines(), b""]
