"""What a comment covers. In each sample, `@` marks the comment, `IN` must be covered and `OUT` must not."""

import re

import pytest

from sycl_lint.source.comments import Comment, read_comments
from sycl_lint.source.text import SourceText

MARK = re.compile(rb"@")

STATEMENTS = {
    "next statement": "OUT();\n// @\nIN(a,\n   IN);\nOUT();",
    "after code": "OUT();\nIN(a,\n   IN); // @\nOUT();",
    "last of two on a line": "OUT(); IN(); // @\nOUT();",
    "inside a call": "OUT();\nIN(a, // @\n   IN);\nOUT();",
    "own line inside a call": "OUT();\nIN(a,\n   // @\n   [=](item) [[IN]] {});\nOUT();",
    "block comment before code": "OUT();\n/* @ */ IN();\nOUT();",
    "block comment after code": "IN(); /* @ */ OUT();",
    "brace of a lambda": "OUT();\nq.run(r, [=](item) [[IN(16)]] { // @\n  IN();\n});\nOUT();",
    "statement in a lambda": "q.run([=](item) [[OUT]] {\n  IN(); // @\n  OUT();\n});",
    "end of a lambda": "OUT();\nq.run([=](item) [[IN]] {\n  IN();\n}); // @\nOUT();",
    "macro on a lambda": "// @\nq.run([=](item) SIZE(IN) mutable {\n  IN();\n});\nOUT();",
    "attribute before parameters": "// @\nq.run([=] [[IN(8)]] (item) { IN(); });\nOUT();",
    "whole if": "// @\nif (a) { IN(); } else if (b) IN(); else { IN(); }\nOUT();",
    "then branch": "if (IN)\n  IN(); // @\nelse\n  OUT();",
    "before a then branch": "if (a)\n  // @\n  IN();\nelse\n  OUT();",
    "else branch": "if (a)\n  OUT();\nelse\n  // @\n  IN();\nOUT();",
    "else block": "if (a) {\n  OUT();\n} else { // @\n  IN();\n}\nOUT();",
    "before else": "if (a) {\n  OUT();\n}\n// @\nelse {\n  IN();\n}\nOUT();",
    "loop": "// @\nfor (int i = 0; i < IN; ++i) { IN(); }\nOUT();",
    "loop head": "OUT();\nfor (int i = 0; // @\n     i < IN; ++i) { IN(); }\nOUT();",
    "do loop": "// @\ndo { IN(); } while (IN);\nOUT();",
    "try": "// @\ntry { IN(); } catch (...) { IN(); }\nOUT();",
    "case": "switch (n) {\ncase 8: OUT(); break;\ncase 16:\n  IN(); // @\n  break;\ncase 32: OUT();\n}",
    "before a case": "switch (n) {\n// @\ncase 16: IN(); break;\ncase 32: OUT();\n}",
    "before a case block": "switch (n) {\n// @\ncase 16: { IN(); IN(); }\ncase 32: OUT();\n}",
    "macros without semicolons": "RUN(OUT)\n// @\nRUN(IN)\nRUN(OUT)\n",
    "after a macro without one": "RUN(OUT)\nRUN(IN) // @\nRUN(OUT)\n",
    "initialiser": "OUT();\nrange<3> r{IN, // @\n  1, IN};\nOUT();",
    "braces in arguments": "OUT();\nIN(range{1, // @\n  2}, IN);\nOUT();",
    "chain": "// @\nif_is<a>([&] { IN(); })\n  .otherwise([&] { IN(); });\nOUT();",
    "pragma between": "// @\n#pragma unroll\nfor (;;) { IN(); }\nOUT();",
    "conditional": "// @\n#ifdef IN\nIN();\n#endif\nOUT();",
    "after a conditional": "OUT();\n#ifdef IN // @\nOUT();\n#endif",
    "after an #if": "OUT();\n#if IN > 1 // @\nOUT();\n#endif",
    "a bracket in each branch": "// @\nf([&] {\n#if A\ng([] {\n#else\ng([=] {\n#endif\nIN(); });\n});\nOUT();",
    "nothing follows": "{\n  OUT();\n  // @\n}\nOUT();",
    "reason runs on": "// @ because\n// of this\n\nIN();\nOUT();",
    "wrapped after code": "IN(); // because\n      // @\nOUT();",
    "under a comment after code": "  OUT(); // because\n  // @\n  IN();",
    "under a closing brace": "{\n  OUT();\n} // because\n  // @\n  IN();",
    "semicolon in a string": '// @\nIN(";", \';\', R"x(}; // )x", IN);\nOUT();',
}
DECLARATIONS = {
    "function": "// @\ntemplate <int N>\n[[IN]] void f() const {\n  IN();\n}\nvoid g() { OUT(); }",
    "function head": "void e() { OUT(); }\n[[IN]] void f() { // @\n  IN();\n}\n[[OUT]] void g() {}",
    "end of a function": "void e() { OUT(); }\nvoid f() {\n  IN();\n} // @\nvoid g() { OUT(); }",
    "class": "// @\nstruct K {\n  [[IN]] void operator()() const {}\n};\nint OUT;",
    "method": "class K {\n  int OUT;\npublic:\n  // @\n  [[IN]] void operator()() const { IN(); }\n  int OUT;\n};",
    "constructor": "// @\nK::K() : a{1}, b(2) { IN(); }\nint OUT;",
    "namespace": "// @\nnamespace n {\nint IN;\n}\nint OUT;",
    "define": "// @\n#define RUN(n) \\\n  a(IN); \\\n  b(IN)\nint OUT;",
    "after a define": "int OUT;\n#define SIZE [[IN(16)]] // @\nint OUT;",
    "after a long define": "int OUT;\n#define RUN IN; \\\n  IN // @\nint OUT;",
    "inside a define": "#define RUN IN; /* @ */ \\\n  IN;\nint OUT;",
    "after a define with braces": "#define RUN { OUT(); \\\n  }\nint IN; // @",
}


def only_comment(source: str) -> Comment:
    (comment,) = read_comments(SourceText("a.cpp", source.encode()), MARK)
    return comment


def assert_covers_what_is_marked(source: str) -> None:
    start, end = only_comment(source).covers
    covered = [match[0] for match in re.finditer("IN|OUT", source) if start <= match.start() < end]
    assert covered == ["IN"] * source.count("IN")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", STATEMENTS)
def test_statement(name: str, newline: str) -> None:
    assert_covers_what_is_marked(f"void f() {{\n{STATEMENTS[name]}\n}}\n".replace("\n", newline))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", DECLARATIONS)
def test_declaration(name: str, newline: str) -> None:
    assert_covers_what_is_marked(DECLARATIONS[name].replace("\n", newline))


@pytest.mark.parametrize(
    "source",
    ['auto s = "// @";', 'auto s = R"(\n// @\n)";', '#define S "// @"', '#define S "/* @ */"\n', "#include <a//@>"],
)
def test_a_string_is_not_a_comment(source: str) -> None:
    assert read_comments(SourceText("a.cpp", source.encode()), MARK) == []


def test_markers_are_blanked_in_place() -> None:
    assert only_comment("/** a\n * @ b*\n */").text == b"    a\n   @ b*\n   "
    assert only_comment("/// a\n//! @").text == b"    a\n    @"


@pytest.mark.parametrize(
    ("source", "head"),
    [
        ("// @\nvoid f()\n[[a]] { body(); }", "// @\nvoid f()\n[[a]] {"),
        ("// @\nq.run([] { body(); });", "// @\nq.run([] { body(); });"),
        ("// @\nauto k = [] { body(); };", "// @\nauto k = [] { body(); };"),
    ],
)
def test_the_head_leaves_out_a_body_but_not_a_lambda(source: str, head: str) -> None:
    assert source[slice(*only_comment(source).head)] == head


@pytest.mark.parametrize("rubbish", ["}}})", "(((", "{ ( ] }", "#else\n#endif", "#", "else", "template <"])
def test_unbalanced_code_keeps_its_comments(rubbish: str) -> None:
    source = f"// @\n{rubbish} // @\n\n// @\n{rubbish}"
    assert len(read_comments(SourceText("a.cpp", source.encode()), MARK)) == 3
