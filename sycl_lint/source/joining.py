"""Whether two pieces of C++ need a space between them."""

import re

_SPLICE = rb"\\\r?\n"
# Preprocessing tokens. Only the opening of a literal or a comment matters.
_TOKEN = rb"""(?sx)
      \.?\d(?:[eEpP][+-]|'\w|[\w.$\x80-\xff])*
    | [\w$\x80-\xff]+["']? | ["'][\w$\x80-\xff]*
    | <=> | <<= | >>= | ->\* | \.\.\.? | \.\* | :: | -> | \+\+ | -- | << | >> | && | \|\| | \#\# | // | /\*
    | <: | :> | <% | %> | %: | [-+*/%^&|<>=!]= | ."""


def would_join(left: bytes, right: bytes) -> bool:
    """The last token of `left` would run on into `right`."""
    left, right = re.sub(_SPLICE, b"", left), re.sub(_SPLICE, b"", right)
    return any(token.start() < len(left) < token.end() for token in re.finditer(_TOKEN, left + right))
