"""The properties of a device that a guard can test, as bits."""

SUB_GROUP_SIZE = 1
WORK_GROUP_SIZE = 2
GRID_SIZE = 4
LOCAL_MEMORY = 8
ARGUMENT_SIZE = 16
FP16 = 32
FP64 = 64
ATOMIC64 = 128
SYSTEM_MEMORY = 256
"""Whether kernels may use the host's own allocations."""
MATRICES = 512
MEMORY_ORDERS = 1024
EXTENSIONS = 2048
"""The aspects of `rules/tables/extensions.toml`."""
ANY = 4095
"""Vendor, back end, name and architecture: each of them can stand in for any property."""
UNVERIFIED_SHIFT = ANY.bit_length()
"""A route's doubt repeats, this far up, the properties for which an `unverified-guard` is all that is in the way."""
ASPECTS = {"fp16": FP16, "fp64": FP64, "atomic64": ATOMIC64}
ASPECTS_ONLY = FP16 | FP64 | ATOMIC64 | SYSTEM_MEMORY | MATRICES | EXTENSIONS
