"""The editor's open files, and the URI of any file. Files go by their real paths, as a link gives one two names."""

import os
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from pygls.uris import to_fs_path

from sycl_lint.source.endings import is_cpp, is_other_language
from sycl_lint.source.reading import UnreadableSource, as_source

_C_FAMILY = {"c", "cpp", "c++", "cuda", "cuda-cpp", "hip", "sycl", "objective-cpp", "objcpp"}
_NO_LANGUAGE = {"", "plaintext", "text"}


class Document(NamedTuple):
    uri: str
    """As the editor spells it."""
    path: str
    version: int
    data: bytes
    language: str
    """The editor's name for it."""

    @property
    def may_be_code(self) -> bool:
        """The command line takes a file of any name. An editor may also send what it knows to be Markdown or Python."""
        return is_cpp(self.path) or is_other_language(self.path) or self.language in _C_FAMILY | _NO_LANGUAGE

    def reads_as(self, text: bytes) -> bool:
        """Whether this is the text that a run saw."""
        try:
            return as_source(self.data) == text
        except UnreadableSource:
            return False


Documents = dict[str, Document]


def path_of(uri: str) -> str | None:
    """None for what is not a local file."""
    try:
        parts = urlsplit(uri)
        # pygls would lose the bytes of a name that are not UTF-8.
        path = to_fs_path(uri) if sys.platform == "win32" else os.fsdecode(unquote_to_bytes(parts.path))
    except ValueError:
        return None
    is_local = parts.scheme == "file" and (sys.platform == "win32" or parts.netloc in ("", "localhost"))
    return os.path.normpath(path) if is_local and path and os.path.isabs(path) and "\0" not in path else None


def key_of(uri: str) -> str | None:
    path = path_of(uri)
    return path and os.path.realpath(path)


def uri_of(path: str, documents: Documents) -> str:
    document = documents.get(os.path.realpath(path))
    return document.uri if document else Path(path).as_uri()
