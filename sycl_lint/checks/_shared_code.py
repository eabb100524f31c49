"""Tells code that a CUDA or HIP compiler builds too, or builds alone."""

import re
from functools import cached_property

from sycl_lint.program.scene import Scene
from sycl_lint.source.conditionals import chains_around
from sycl_lint.source.macros import definitions_in, users_of
from sycl_lint.source.text import IDENTIFIER, SourceText

_QUALIFIERS = frozenset({b"__device__", b"__global__", b"__host__", b"__shared__", b"__constant__", b"__forceinline__"})
_CUDA_NAMES = re.compile(
    rb"\b(threadIdx|blockIdx|blockDim|gridDim|warpSize|cuda[A-Z:]\w*|__half2?|__nv_\w+|nvcuda|cooperative_groups"
    rb"|atomic(Add|Sub|Exch|Min|Max|Inc|Dec|CAS|And|Or|Xor)\w*\s*\("
    rb"|__(?!nvvm|builtin|asm|volatile|restrict|attribute|has_)[a-z]\w*\s*\(|include\s*<(cuda|mma\.h))"
)
_ASKS_FOR_CUDA = re.compile(rb"__CUDACC|__NVCC__|__NVCOMPILER|__HIP(?!SYCL)")
_SYCL_HEADER = re.compile(rb"\bsycl\.hpp")
_PICKS_A_MODEL = re.compile(rb"SYCL|CUDA|HIP|NVCC")
_BRACE_OR_END = re.compile(rb"[{};]")


class SharedCode:
    def __init__(self, scene: Scene) -> None:
        self._texts = scene.program.translation.homes
        self._shared_files: dict[SourceText, bool] = {}

    @cached_property
    def _qualifiers(self) -> frozenset[bytes]:
        """`__device__` and its like, and the macros that stand for one in any branch of the preprocessor."""
        definitions = [definition for text in self._texts for definition in definitions_in(text)]
        seeds = (definition for definition in definitions if definition.words & _QUALIFIERS)
        return _QUALIFIERS | {definition.name for definition in users_of(seeds, definitions)}

    def is_cuda(self, code: bytes) -> bool:
        return self._has_qualifier(code) or bool(_CUDA_NAMES.search(code))

    def is_in_cuda_function(self, text: SourceText, offset: int) -> bool:
        heads, start = [], 0
        for mark in _BRACE_OR_END.finditer(text.code, 0, offset):
            if mark[0] == b"{":
                heads.append((start, mark.start()))
            elif mark[0] == b"}" and heads:
                heads.pop()
            start = mark.end()
        words = (word for head in heads for word in IDENTIFIER.finditer(text.code, *head))
        return any(word[0] in self._qualifiers and not text.directive_at(word.start()) for word in words)

    def is_shared_file(self, text: SourceText) -> bool:
        """It can do without SYCL, and it or its project provides for CUDA."""
        if text not in self._shared_files:
            self._shared_files[text] = self._judge_file(text)
        return self._shared_files[text]

    def _judge_file(self, text: SourceText) -> bool:
        if b"sycl" not in text.code.lower():
            return self._has_qualifier(text.code) or any(_ASKS_FOR_CUDA.search(other.code) for other in self._texts)
        return bool(_ASKS_FOR_CUDA.search(text.code)) and all(
            any(_PICKS_A_MODEL.search(chain.conditions(text)) for chain in chains_around(text, include.start()))
            for include in _SYCL_HEADER.finditer(text.code)
        )

    def _has_qualifier(self, code: bytes) -> bool:
        return not self._qualifiers.isdisjoint(IDENTIFIER.findall(code))
