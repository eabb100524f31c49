"""Identities that let a CI service follow a diagnostic from one commit to the next."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256

from sycl_lint.diagnostics import Diagnostic
from sycl_lint.report.source_keys import SourceKeys
from sycl_lint.source.documents import relative_path
from sycl_lint.source.files import Sources


def with_fingerprints(diagnostics: Iterable[Diagnostic], sources: Sources) -> Iterator[tuple[Diagnostic, str]]:
    """Each is unique: equal faults in one file are numbered in order."""
    keys = SourceKeys(sources)
    seen: Counter[str] = Counter()
    for diagnostic in diagnostics:
        span = diagnostic.span
        where = (relative_path(span.path), keys.text(span)) if span else diagnostic.targets
        identity = ascii((diagnostic.rule, where, diagnostic.value))
        seen[identity] += 1
        yield diagnostic, fingerprint(f"{identity}{seen[identity]}")


def fingerprint(identity: str) -> str:
    return sha256(identity.encode(errors="backslashreplace")).hexdigest()[:32]
