"""Turns the tree of a scanned function into IR, with Clang folding the constants."""

from sycl_lint.frontend.lowering import calls, objects, operators, references  # noqa: F401  (they register handlers)
from sycl_lint.frontend.lowering.bodies import lower_body

__all__ = ["lower_body"]
