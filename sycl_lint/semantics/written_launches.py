"""The launches in a file's text, whether or not the preprocessor reads them."""

from functools import lru_cache

from sycl_lint.semantics.runtime import LAUNCH_CALL
from sycl_lint.source.text import KEPT_TEXTS, Place, SourceText


@lru_cache(maxsize=KEPT_TEXTS)
def launches_in(text: SourceText) -> tuple[Place, ...]:
    """Outside macro definitions."""
    starts = (found.start(found.lastindex or 0) for found in LAUNCH_CALL.finditer(text.code))
    return tuple(Place(text, start) for start in starts if not text.directive_at(start))
