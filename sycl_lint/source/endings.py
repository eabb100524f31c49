"""What a file's name says about its content."""

import os

_SOURCES = {".cpp", ".cc", ".cxx", ".c++", ".cp", ".sycl"}
_HEADERS = {".h", ".hpp", ".hh", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tpp", ".tcc", ".txx", ".icc"}
_OTHER_LANGUAGES = {".c", ".cu", ".cuh", ".hip"}
ENDINGS = frozenset({*_SOURCES, ".C", *_HEADERS, *_OTHER_LANGUAGES})


def is_header(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _HEADERS


def is_source(path: str) -> bool:
    ending = os.path.splitext(path)[1]
    return ending == ".C" or ending.lower() in _SOURCES


def is_cpp(path: str) -> bool:
    return is_source(path) or is_header(path)


def is_other_language(path: str) -> bool:
    """C, CUDA or HIP, which another compiler mostly builds."""
    return os.path.splitext(path)[1] in _OTHER_LANGUAGES
