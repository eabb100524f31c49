"""What the builtin functions do to the host's values, by their meaning in `semantics`."""

from sycl_lint.analysis.host.library import (  # noqa: F401  (they register their models)
    algorithms,
    containers,
    devices,
    interop,
    launches,
    text,
    utilities,
)
from sycl_lint.analysis.host.library.invocation import call_builtin

__all__ = ["call_builtin"]
