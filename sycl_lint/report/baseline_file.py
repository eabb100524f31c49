"""The baseline on disk: versioned, sorted JSON with one entry on each line."""

import json
import os
from typing import Any

from sycl_lint.report.contents import BaselineEntry, BaselineKey
from sycl_lint.source.documents import absolute_path, load_document, relative_path, replace_file

VERSION = 1

Entries = dict[BaselineKey, BaselineEntry]

_FIELD_TYPES: dict[str, tuple[type, ...]] = {
    "path": (str, type(None)),
    "rule": (str,),
    "text": (str,),
    "value": (int, type(None)),
    "target": (str, type(None)),
    "count": (int,),
}


def read_baseline(path: str) -> Entries:
    entries: Entries = load_document(path, "baseline", lambda text: _entries(json.loads(text), os.path.dirname(path)))
    return entries


def write_baseline(path: str, entries: Entries) -> None:
    rows = [
        {
            **key._asdict(),
            "path": key.path and relative_path(key.path, os.path.dirname(path)),
            "count": entry.copies,
            "contexts": sorted(entry.contexts),
        }
        for key, entry in entries.items()
    ]
    rows.sort(key=lambda row: (row["path"] or "", row["rule"], row["text"], row["value"] or 0, row["target"] or ""))
    lines = ",".join(f"\n    {json.dumps(row)}" for row in rows)
    replace_file(path, f'{{\n  "version": {VERSION},\n  "entries": [{lines}\n  ]\n}}\n'.encode())


def _entries(document: Any, folder: str) -> Entries:
    if not isinstance(document, dict) or "version" not in document:
        raise ValueError("it has no 'version'; write it with --write-baseline")
    if document["version"] != VERSION:
        raise ValueError(f"its version is {document['version']!r}, and this sycl-lint reads version {VERSION}")
    if not isinstance(document.get("entries"), list):
        raise ValueError("it has no list of 'entries'; write it with --write-baseline")
    entries: Entries = {}
    for number, row in enumerate(document["entries"], 1):
        _check_row(number, row)
        path = row["path"] and absolute_path(row["path"], folder)
        key = BaselineKey(path, row["rule"], row["text"], row["value"], row["target"])
        # A line that a merge has doubled must not excuse twice as much.
        if key not in entries or row["count"] > entries[key].copies:
            entries[key] = BaselineEntry(row["count"], tuple(row.get("contexts", ())))
    return entries


def _check_row(number: int, row: Any) -> None:
    for field, types in _FIELD_TYPES.items():
        if not isinstance(row, dict) or field not in row or type(row[field]) not in types:
            raise ValueError(f"entry {number} has no valid '{field}'")
    if row["count"] < 1:
        raise ValueError(f"entry {number} has no valid 'count'")
    contexts = row.get("contexts", [])
    if not isinstance(contexts, list) or not all(isinstance(context, str) for context in contexts):
        raise ValueError(f"entry {number} has no valid 'contexts'")
