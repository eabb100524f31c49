"""What a unit asks of the other files, and what they offer. Plain data, which crosses processes and is cached."""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

_FUNCTION_IN_SYMBOL = r"(\w+)(?:>[^@]*)?@F@(?:operator\b|~)|@F@(?!main\b)(\w+)"
"""An operator or a destructor goes by its class."""
Kind: TypeAlias = Literal["definition", "helper", "callers", "setters"]


class Question(NamedTuple):
    """For the definition or the callers of a function, or for the functions that set a member or global.

    A helper is a definition that leads to no launch in its file. Imported code asks for no other, or each unit would
    take in the whole program.
    """

    kind: Kind
    symbol: str
    name: str
    """The word by which it is written."""
    owner: str = ""
    """Its class."""
    header: str = ""
    """The file that declares it."""
    definer: str = ""
    """For callers: the file that defines it, unless that is the unit's own."""
    is_device_code: bool = False
    is_task: bool = False
    """It gives no result and takes only objects of the user's classes. If it launches, it tells its caller little."""

    @property
    def key(self) -> str:
        return entry_key(self.kind, self.symbol)


def entry_key(kind: Kind, symbol: str) -> str:
    return f"{kind} {symbol}"


def function_name(symbol: str) -> str | None:
    """The word by which a linker name is written in code."""
    found = re.search(_FUNCTION_IN_SYMBOL, symbol)
    return found and (found[1] or found[2])


WITHHELD = ""
"""In place of a digest: the file has such code, and could not offer all of it."""


class Module(NamedTuple):
    files: tuple[str, ...] = ()
    """Those that Clang read."""
    digests: tuple[tuple[str, str], ...] = ()
    """For each question that it answers, its key and a digest of the answer. Where the code stands is left out."""
    text: str = "[]"
    """A `Part` for each pass, as JSON."""


class Answer(NamedTuple):
    modules: tuple[tuple[str, str], ...] = ()
    """The path and the text of each."""
    is_cut: bool = False
    """A budget kept a file out."""


Ask: TypeAlias = Callable[[Sequence[Question]], list[Answer]]


class PassesMustPart(Exception):
    """Another file has different code for targets that share a pass."""
