"""What the builtin functions do in a kernel. Importing a module registers its models."""

from sycl_lint.analysis.executor.library import (  # noqa: F401
    accessors,
    algorithms,
    atomics,
    collectives,
    containers,
    hierarchy,
    ids,
    intrinsics,
    joint,
    mathematics,
    shuffles,
    transfers,
    tuples,
    vectors,
)
