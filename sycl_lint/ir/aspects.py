"""A function's use of an optional feature of a device."""

import re
from enum import Flag, auto
from typing import NamedTuple

from sycl_lint.diagnostics import FixIt, Span
from sycl_lint.ir.variables import Origin

TYPE_NAMES = {"fp64": "double", "fp16": "half", "atomic64": "64-bit atomics"}
PRINTED_TYPES = {
    "fp64": re.compile(r"\bdouble\b"),
    "fp16": re.compile(r"\bhalf\b"),
    "atomic64": re.compile(r"\b(double|long)\b"),
}


class Builds(Flag):
    """Those in which a double outlives the optimiser. It does so in a build that is of any of these kinds."""

    NONE = 0
    UNOPTIMISED = auto()
    PRECISE = auto()
    """A mathematical function may set errno, so its call stays."""
    RECIPROCAL = auto()
    """A division becomes a product."""
    OTHER = auto()
    ALL = UNOPTIMISED | PRECISE | RECIPROCAL | OTHER


class Cause(NamedTuple):
    origin: Origin
    reason: str


class DoubleSource(NamedTuple):
    """The text that chose double for a use."""

    span: Span
    name: str = ""
    """Of the alias or macro. Empty where the type is spelt out at its use."""
    is_double: bool = True
    """False for an alias of a type that only holds one."""


class Leak(NamedTuple):
    """A constant or a call that turns an expression into double, though no double goes in or comes out."""

    origin: Origin
    reason: str
    builds: Builds
    touches_float: bool
    """False where integers go in and an integer or a truth value comes out."""
    fixits: tuple[FixIt, ...]
    is_of_literals: bool = False
    """The expression would be float if its literals were."""
    computes: bool = True
    """It does more than convert and compare."""


class AspectUse(NamedTuple):
    aspect: str
    first: Origin
    """The first use of any kind."""
    declared: tuple[Cause, ...]
    """The uses that come from types which the code names."""
    leaks: tuple[Leak, ...] = ()
    declared_builds: Builds = Builds.ALL
    """Those that keep some declared use."""
    computes: bool = True
    """Some use does more than load, store, convert and compare."""


class Instance(NamedTuple):
    """How a function relates to the text that it was made from, and to its callers' types."""

    source: object
    """Equal for the instantiations of one template, and for the expansions of one argument of a macro."""
    chosen: frozenset[str]
    """The aspects that lie in the template arguments of it, or of what encloses it."""
    passed: frozenset[str]
    """Those that lie in its parameters, its result or its object."""
