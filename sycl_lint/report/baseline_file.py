"""The baseline on disk: versioned, sorted JSON with one entry on each line."""

import json
import os
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from sycl_lint.report.contents import BaselineEntry, BaselineKey
from sycl_lint.source.documents import absolute_path, load_document, relative_path, replace_file

VERSION = 2
_READABLE_VERSIONS = (1, VERSION)

Entries = dict[BaselineKey, BaselineEntry]

_FIELD_TYPES: dict[str, tuple[type, ...]] = {
    "path": (str, type(None)),
    "rule": (str,),
    "text": (str,),
    "value": (int, type(None)),
    "target": (str, type(None)),
    "kernel": (str, type(None)),
    "kernel_path": (str, type(None)),
    "cause": (str,),
    "count": (int,),
}
_DEFAULTS = BaselineKey._field_defaults
"""A field that has its default is left out, so an entry from version 1 stays as it was."""


def read_baseline(path: str) -> tuple[Entries, dict[str, str]]:
    """The entries, and how each of their real paths is spelt."""
    rows = load_document(path, "baseline", lambda text: _rows(json.loads(text)))
    names = {row[field] for row in rows for field in ("path", "kernel_path") if row[field]}
    spelt = {name: _resolved(name, path) for name in sorted(names)}
    real = {name: os.path.realpath(spelling) for name, spelling in spelt.items()}
    entries: Entries = {}
    for row in rows:
        key = BaselineKey._make(row[field] for field in BaselineKey._fields)
        key = key._replace(path=real.get(row["path"]), kernel_path=real.get(row["kernel_path"]))
        # A line that a merge has doubled must not excuse twice as much.
        if key not in entries or row["count"] > entries[key].copies:
            entries[key] = BaselineEntry(row["count"], tuple(row.get("contexts", ())))
    return entries, {real[name]: spelling for name, spelling in spelt.items()}


def write_baseline(path: str, entries: Entries, spellings: Mapping[str, str]) -> None:
    name = cache(partial(_nearest_name, spellings=spellings, folder=os.path.dirname(path)))
    rows = []
    for key, entry in entries.items():
        named = key._replace(path=key.path and name(key.path), kernel_path=key.kernel_path and name(key.kernel_path))
        fields = {field: value for field, value in named._asdict().items() if (field, value) not in _DEFAULTS.items()}
        rows.append({**fields, "count": entry.copies, "contexts": sorted(entry.contexts)})
    rows.sort(key=lambda row: [row.get(field) or (0 if field == "value" else "") for field in BaselineKey._fields])
    lines = ",".join(f"\n    {json.dumps(row)}" for row in rows)
    replace_file(path, f'{{\n  "version": {VERSION},\n  "entries": [{lines}\n  ]\n}}\n'.encode())


def _resolved(name: str, baseline: str) -> str:
    """The baseline may be named through a link now, and not when it was written."""
    folder = os.path.dirname(baseline)
    folders = (folder, os.path.realpath(folder), os.path.dirname(os.path.realpath(baseline)))
    paths = [absolute_path(name, each) for each in folders]
    return next(filter(os.path.exists, paths), paths[0])


def _nearest_name(real: str, spellings: Mapping[str, str], folder: str) -> str:
    """The one that leaves the folder least, and so moves with the checkout."""
    names = (
        relative_path(path, start) for path in (real, spellings[real]) for start in (os.path.realpath(folder), folder)
    )
    return min(names, key=lambda name: name.count("../"))


def _rows(document: Any) -> list[dict[str, Any]]:
    if not isinstance(document, dict) or "version" not in document:
        raise ValueError("it has no 'version'; write it with --write-baseline")
    if document["version"] not in _READABLE_VERSIONS:
        raise ValueError(f"its version is {document['version']!r}, and this sycl-lint reads up to version {VERSION}")
    if not isinstance(document.get("entries"), list):
        raise ValueError("it has no list of 'entries'; write it with --write-baseline")
    rows = [_DEFAULTS | row if isinstance(row, dict) else {} for row in document["entries"]]
    for number, row in enumerate(rows, 1):
        _check_row(number, row)
    return rows


def _check_row(number: int, row: dict[str, Any]) -> None:
    for field, types in _FIELD_TYPES.items():
        if field not in row or type(row[field]) not in types or (field.endswith("path") and "\0" in (row[field] or "")):
            raise ValueError(f"entry {number} has no valid '{field}'")
    if row["count"] < 1:
        raise ValueError(f"entry {number} has no valid 'count'")
    contexts = row.get("contexts", [])
    if not isinstance(contexts, list) or not all(isinstance(context, str) for context in contexts):
        raise ValueError(f"entry {number} has no valid 'contexts'")
