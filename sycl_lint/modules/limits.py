"""The budgets of linking, which keep a run's cost linear in its files. What they leave out is an opaque call.

"Reported" means that the function is listed in the report's `over_budget`. `SYCL_EXTERNAL` bodies have no budget.
"""

# What a file offers, in nodes of Clang's tree.

MOST_NODES_PER_EXPORT = 30_000
"""For a function with what it calls. Deeper callees stay declarations. Larger callers are withheld; reported."""
MOST_EXPORTED_NODES = 120_000
"""For all the host code of a file."""
MOST_EXPORTED_KERNEL_NODES = 1500
"""Other files need a kernel only for the memory that it uses."""
DEEPEST_QUERY = 3
"""The calls between a setter and its query of the device."""

# What a unit reads.

MOST_FILES_PER_UNIT = 24
"""Reported."""
MOST_FILES_ABOVE = 6
"""In a chain of callers. The top one is run with unknown arguments; reported."""
MOST_CALLING_FILES = 12
"""For one function. With more, it is run with unknown arguments; reported."""
MOST_SETTING_FILES = 4
"""For one member or global. With more, no one value holds."""
LIGHT_FILE_BYTES = 200_000
"""With its headers. A file with no SYCL asks no device and makes no queue, so a larger one is not worth its parse."""
