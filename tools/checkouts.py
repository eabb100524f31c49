"""The pinned public code, and how it gets from a clone into a folder."""

import os
import subprocess
import tomllib
from pathlib import Path
from typing import NamedTuple

_PINS = Path(__file__).with_name("ecosystem.toml")
_FILE_MODES = (b"100644", b"100755")


class Project(NamedTuple):
    name: str
    repository: str
    commit: str
    arguments: str
    paths: str = ""


def pinned_projects() -> list[Project]:
    return [Project(name, **fields) for name, fields in tomllib.loads(_PINS.read_text()).items()]


def unpack(clone: Path, commit: str, paths: list[str], into: Path) -> None:
    """Unlike `git archive`, it passes over the large files that a partial clone lacks. The folder appears whole."""
    git = ["git", "-C", str(clone)]
    listing = subprocess.run([*git, "ls-tree", "-r", "-z", commit, "--", *paths], capture_output=True, check=True)
    unfinished = into.with_name(f"{into.name}.unfinished")
    with subprocess.Popen([*git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as blobs:
        assert blobs.stdin and blobs.stdout
        for entry in filter(None, listing.stdout.split(b"\0")):
            fields, name = entry.split(b"\t", 1)
            mode, _, blob = fields.split()
            if mode not in _FILE_MODES:
                continue
            blobs.stdin.write(blob + b"\n")
            blobs.stdin.flush()
            size = blobs.stdout.readline().split()[-1]
            if size != b"missing":
                path = unfinished / os.fsdecode(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(blobs.stdout.read(int(size) + 1)[:-1])
    unfinished.rename(into)
