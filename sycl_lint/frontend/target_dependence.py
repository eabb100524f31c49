"""Tells whether the code that a pass leaves out of a function is left out because of the target."""

import re
from functools import cache, cached_property

from sycl_lint.frontend import kinds, libclang, trees
from sycl_lint.frontend.libclang import Cursor
from sycl_lint.frontend.scans import Scans
from sycl_lint.ir.functions import Function
from sycl_lint.ir.types import Home
from sycl_lint.source.conditionals import Chain, chains_around, chains_in
from sycl_lint.source.macros import MacroTable, definitions_in
from sycl_lint.source.text import IDENTIFIER, Extent, SourceText
from sycl_lint.targets.implementations import implementation_names, load_implementation
from sycl_lint.targets.targets import all_targets

_ALIAS = re.compile(rb"\busing\s+(\w+)\s*=|\btypedef\b[^;]*\b(\w+)\s*;")
_IS_NO_CODE = re.compile(rb"(?:\([^()]*\))?(?:[\s\\(){};]|void\s*\)\s*0|do\b|while\s*\(\s*(?:0|false))*")
_NAMED = frozenset({kinds.VAR_DECL, kinds.ENUM_CONSTANT_DECL, *kinds.FUNCTIONS})


@cache
def _target_macros() -> frozenset[bytes]:
    return frozenset(
        {b"__has_builtin", b"__CUDA_ARCH__", *(name.encode() for target in all_targets() for name, _ in target.macros)}
    )


def _tells_the_pass(word: bytes) -> bool:
    """It is one of the macros that another implementation's header derives from the target's."""
    words = (each for name in implementation_names() for each in load_implementation(name).pass_words)
    return (
        word.startswith((b"__", b"ACPP", b"HIPSYCL"))
        and not word.startswith(b"__SYCL")
        and any(each.encode() in word for each in words)
    )


class TargetDependence:
    def __init__(self, scans: Scans, macros: MacroTable) -> None:
        self._scans = scans
        self._translation = scans.declarations.translation
        self._macros = macros
        self._known_macros: dict[bytes, bool] = {}
        self._known_declarations: dict[int, bool] = {}

    def removes_code_of(self, function: Function) -> bool:
        extent = self._translation.extent(trees.cursor_of(function))
        if extent and any(self._tests_target(extent.text, chain) for chain in _chains_meeting(extent)):
            return True
        return any(map(self._expression_depends, self._scans.of(function).deciders)) or bool(
            extent and any(map(self._is_chosen_by_target, set(IDENTIFIER.findall(extent.code))))
        )

    def _is_chosen_by_target(self, word: bytes) -> bool:
        """It is a macro that stands for code on some targets and for nothing on this one."""
        is_empty = any(_IS_NO_CODE.fullmatch(m.body) for m in self._macros.named(word.decode()))
        return (is_empty and self._macro_depends(word)) or _tells_the_pass(word)

    def _tests_target(self, text: SourceText, chain: Chain) -> bool:
        return any(map(self._macro_depends, IDENTIFIER.findall(chain.conditions(text))))

    def _macro_depends(self, word: bytes) -> bool:
        """Its definitions in skipped branches count too: there the target is why it is not defined."""
        if word not in self._known_macros:
            self._known_macros[word] = word in _target_macros() or _tells_the_pass(word)
            self._known_macros[word] |= any(
                any(map(self._macro_depends, each.words))
                or any(self._tests_target(each.text, chain) for chain in chains_around(each.text, each.name_start))
                for each in self._all_macros.named(word.decode())
            )
        return self._known_macros[word]

    @cached_property
    def _all_macros(self) -> MacroTable:
        return MacroTable(each for text in self._translation.homes for each in definitions_in(text))

    @cached_property
    def _aliases(self) -> frozenset[bytes]:
        """The names of types that a test of the target picks. The tree does not show a use of them."""
        return frozenset(
            alias[1] or alias[2]
            for text in self._translation.homes
            for chain in chains_in(text)
            for alias in _ALIAS.finditer(text.code, chain.directives[0].end, chain.directives[-1].start)
            if self._tests_target(text, chain)
        )

    def _expression_depends(self, root: Cursor) -> bool:
        extent = self._translation.extent(root)
        words = set(IDENTIFIER.findall(extent.code)) if extent else set()
        if any(map(self._macro_depends, words)) or not self._aliases.isdisjoint(words):
            return True
        names = (each for each in trees.descendants(root) if each.kind in (kinds.DECL_REF_EXPR, kinds.MEMBER_REF_EXPR))
        return any(self._declaration_depends(libclang.definition(name)) for name in names)

    def _declaration_depends(self, declaration: Cursor) -> bool:
        if declaration.kind not in _NAMED or self._translation.home(declaration) is Home.BUILTIN:
            return False
        key = declaration.declaration
        if key not in self._known_declarations:
            self._known_declarations[key] = False
            extent = self._translation.extent(declaration)
            chains = _chains_meeting(extent) if extent else []
            trees.read_tree(declaration)
            self._known_declarations[key] = self._expression_depends(declaration) or any(
                extent and self._tests_target(extent.text, chain) for chain in chains
            )
        return self._known_declarations[key]


def _chains_meeting(extent: Extent) -> list[Chain]:
    """Those inside it, and those that offer another version of it."""
    return [
        chain
        for chain in chains_in(extent.text)
        if extent.start <= chain.directives[0].start < extent.end
        or (len(chain.directives) > 2 and chain.directives[0].start < extent.start < chain.directives[-1].start)
    ]
