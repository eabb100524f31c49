"""`--diff`: a unified diff that `patch -p0` applies. It is bytes, since a source file may have any encoding."""

import io
import os
from difflib import diff_bytes, unified_diff

from sycl_lint.source.documents import relative_path


def render(path: str, old: bytes, new: bytes) -> bytes:
    name = os.fsencode(relative_path(path))
    name += b"\t" if b" " in name else b""  # which tells `patch` where the name ends
    lines = diff_bytes(unified_diff, io.BytesIO(old).readlines(), io.BytesIO(new).readlines(), name, name)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
