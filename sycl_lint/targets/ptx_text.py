"""Splits the text of an `asm` statement into PTX instructions. Any text is accepted; what is not PTX is left out."""

import re
from typing import NamedTuple

# Clang hands over LLVM's escapes, or the source's own after an error in a constraint.
_ESCAPES = {"$(": "{", "$)": "}", "$|": "|", "$$": "$", "%{": "{", "%}": "}", "%|": "|", "%%": "%", "%=": "0"}
_ESCAPE_OR_OPERAND = re.compile(r"\$[()|$]|%[{}|%=]|\$\{[^{}]*\}|%[a-z]?\[\w+\]")
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', re.DOTALL)
_STATEMENT = re.compile(
    r"""(?: [\s{}] | [\w$%]+ \s* :(?!:) )*+           # braces and labels
        (?: @ \s* !? \s* [\w$%]+ \s+ )?               # predicate
        (?P<opcode> [a-z][a-z0-9_]* )
        (?P<modifiers> (?: \s* \. (?: \w | :: )+ )* )
        (?P<operands> .* )
    """,
    re.VERBOSE | re.DOTALL,
)


class Instruction(NamedTuple):
    opcode: str
    modifiers: tuple[str, ...]
    """Types included, without their dots."""
    operands: tuple[str, ...]

    @property
    def name(self) -> str:
        return ".".join((self.opcode, *self.modifiers))


def parse_ptx(text: str) -> list[Instruction]:
    text = _ESCAPE_OR_OPERAND.sub(lambda found: _ESCAPES.get(found[0], "$0"), text)
    statements = map(_STATEMENT.match, _COMMENT_OR_STRING.sub(" ", text).split(";"))
    return [
        Instruction(found["opcode"], tuple(found["modifiers"].replace(".", " ").split()), _split(found["operands"]))
        for found in statements
        if found
    ]


def _split(operands: str) -> tuple[str, ...]:
    """At the commas outside vectors and addresses."""
    parts = [""]
    depth = 0
    for character in operands:
        depth += (character in "{[(") - (character in "}])")
        if depth < 0:
            break
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return tuple(filter(None, map(str.strip, parts)))
