"""What the builtin functions do in a kernel. Importing a module registers its models."""

from sycl_lint.analysis.executor.library import (
    accessors,
    atomics,
    collectives,
    ids,
    joint,
    mathematics,
    shuffles,
    vectors,
)

__all__ = ["accessors", "atomics", "collectives", "ids", "joint", "mathematics", "shuffles", "vectors"]
