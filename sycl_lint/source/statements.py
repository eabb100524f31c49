"""Where statements begin and end, from tokens and their brackets.

tree-sitter's own statement nodes are cut short or run together wherever a macro or an attribute sits on a
lambda, and those are the very statements that carry suppressions. Its tokens hold up.
"""

from collections.abc import Sequence

from sycl_lint.source.tokens import Token

_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_CLOSING = frozenset(_CLOSERS.values())
_GOES_ON = (b"else", b"catch")
_STARTS_A_STATEMENT = (b"}", b"[", b"~", b"::", b"*", b"++", b"--", b"")
_CONTROLS = (b"if", b"constexpr", b"for", b"while")
_LABELS = (b"case", b"default", b"public", b"protected", b"private")


class Statements:
    """Works on indexes of code tokens. `conditionals` gives the `#if` family's names by the token that follows."""

    def __init__(self, tokens: Sequence[Token], conditionals: dict[int, list[str]]) -> None:
        self._tokens = tokens
        self._partner: dict[int, int] = {}
        self._parent: list[int | None] = []
        open_brackets: list[int] = []
        open_at_if: list[list[int]] = []
        for index, token in enumerate(tokens):
            for name in conditionals.get(index, ()):
                if name.startswith("if"):
                    open_at_if.append(list(open_brackets))
                elif name == "endif":
                    del open_at_if[-1:]
                elif open_at_if:  # Each branch may open its own copy of a bracket that is closed once.
                    open_brackets = list(open_at_if[-1])
            if token.text in _CLOSING and open_brackets and _CLOSERS[self._text(open_brackets[-1])] == token.text:
                opener = open_brackets.pop()
                self._partner |= {opener: index, index: opener}
            self._parent.append(open_brackets[-1] if open_brackets else None)
            if token.text in _CLOSERS:
                open_brackets.append(index)

    def after(self, index: int) -> tuple[int, int] | None:
        """The first and last token of the statement that starts here, or that this token continues."""
        if index >= len(self._tokens) or (self._text(index) == b"}" and not self._is_initialiser(index)):
            return None
        if not self._in_expression(index) and self._text(index) in _GOES_ON:
            return index, self._last(index + 1)
        if self._ends_control(index - 1):
            return index, self._last(index)
        return self.around(index, may_end=False)

    def around(self, index: int, may_end: bool = True) -> tuple[int, int]:
        """The statement that this token ends or sits in."""
        while self._in_expression(index):
            index, may_end = self._parent[index] or 0, False
        first = self._first(index)
        if may_end and (self._text(index) == b";" or (self._text(index) == b"}" and self._text(index + 1) in _GOES_ON)):
            return first, index
        if may_end and self._opens_a_branch(index):
            return first, self._last(index + (self._text(index) == b")"))
        return first, max(index, self._last(first))

    def head(self, first: int, last: int) -> int:
        """The last token before the body of a function, class, loop or branch; `last` for other statements."""
        index = first
        while index < last and not (self._text(index) == b"{" and not self._is_initialiser(index)):
            index = max(index, self._partner.get(index, index)) + 1
        is_lambda = any(self._text(i) == b"=" and self._text(i + 1) == b"[" for i in range(first, index))
        return last if is_lambda else min(index, last)

    def _ends_control(self, index: int) -> bool:
        return self._text(index) == b")" and self._text(self._partner.get(index, 0) - 1) in _CONTROLS

    def _opens_a_branch(self, index: int) -> bool:
        """What is said of one branch says nothing of the `else` after it."""
        return self._ends_control(index - (self._text(index) == b"{")) and self._text(index + 1) != b";"

    def _first(self, index: int) -> int:
        index = min(index, self._partner.get(index, index))
        while index > 0 and not self._is_boundary(index - 1):
            index = min(index - 1, self._partner.get(index - 1, index))
        return index

    def _is_boundary(self, index: int) -> bool:
        """A statement starts after this token."""
        text = self._text(index)
        if text == b":":
            return self._ends_label(index)
        return text in (b";", b"{", b"else") or self._ends(index)

    def _ends_label(self, colon: int) -> bool:
        index = colon - 1
        while index >= 0 and self._text(index) not in (b";", b"{", b"}", b":", b"?", *_LABELS):
            index -= 1
        return self._text(index) in _LABELS

    def _last(self, index: int) -> int:
        """Takes in an `else` only for an `if` that it has passed."""
        open_ifs = 0
        is_do_loop = self._text(index) == b"do"
        while index < len(self._tokens) - 1:
            open_ifs += self._text(index) == b"if"
            index = max(index, self._partner.get(index, index))
            following = self._text(index + 1)
            if following == b"else" and self._text(index) in (b";", b"}"):
                if not open_ifs:
                    break
                open_ifs -= 1
            elif following == b"while" and is_do_loop:
                is_do_loop = False
            elif self._text(index) == b";" or self._ends(index) or following in _CLOSING:
                break
            index += 1
        return min(index, len(self._tokens) - 1)

    def _ends(self, index: int) -> bool:
        """A closing bracket ends a statement that needs no semicolon: a block, or the use of a macro."""
        following = self._text(index + 1)
        is_word = following[:1].isalpha() or following.startswith(b"_")
        if self._text(index) == b"}":
            return following in _STARTS_A_STATEMENT or (is_word and following not in _GOES_ON)
        if self._text(index) != b")" or not is_word or not self._tokens[index + 1].starts_line:
            return False
        name = self._partner.get(index, 0) - 1
        if name < 0 or not (self._text(name).isupper() and self._tokens[name].starts_line):
            return False
        before = self._text(name - 1)
        return before in (b"", b";", b"{", b"}") or (
            before == b")" and self._text(self._partner.get(name - 1, 0) - 1).isupper()
        )

    def _in_expression(self, index: int) -> bool:
        parent = self._parent[index]
        return parent is not None and (self._text(parent) != b"{" or self._is_initialiser(parent))

    def _is_initialiser(self, brace: int) -> bool:
        """`{a, b}` and `range{n}`, unlike a block, hold no statements."""
        opener, closer = sorted((brace, self._partner.get(brace, brace)))
        if self._text(closer - 1) == b";" or self._text(opener - 1) in (b")", b"]", b"else", b"do", b"mutable"):
            return False
        return self._text(opener - 1) in (b"=", b"(", b",", b"return") or self._text(closer + 1) in (b",", b")")

    def _text(self, index: int) -> bytes:
        return self._tokens[index].text if 0 <= index < len(self._tokens) else b""
