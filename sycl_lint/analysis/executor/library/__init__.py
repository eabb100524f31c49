"""What the builtin functions do in a kernel. Importing a module registers its models."""

from sycl_lint.analysis.executor.library import (  # noqa: F401
    accessors,
    algorithms,
    atomics,
    byte_copies,
    collectives,
    containers,
    hierarchy,
    ids,
    intrinsics,
    joint,
    mathematics,
    shuffles,
    swizzles,
    transfers,
    tuples,
    vectors,
)
