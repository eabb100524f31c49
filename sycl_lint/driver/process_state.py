"""What a worker asks of the operating system."""

import ctypes
import multiprocessing
import os
import sys

if sys.platform == "win32":
    from ctypes import wintypes

    class _MemoryCounters(ctypes.Structure):
        """`PROCESS_MEMORY_COUNTERS`."""

        _fields_ = (
            ("size", wintypes.DWORD),
            ("page_faults", wintypes.DWORD),
            ("peak_working_set", ctypes.c_size_t),
            ("others", ctypes.c_size_t * 7),
        )

    _THIS_PROCESS = wintypes.HANDLE(-1)

    def peak_memory_mib() -> float:
        counters = _MemoryCounters()
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(_THIS_PROCESS, ctypes.byref(counters), ctypes.sizeof(counters))
        return int(counters.peak_working_set) / (1 << 20)

    def is_orphan(parent: int) -> bool:
        """Here a process keeps its parent's number after that has ended."""
        process = multiprocessing.parent_process()
        return process is None or not process.is_alive()

else:
    import resource

    def peak_memory_mib() -> float:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))

    def is_orphan(parent: int) -> bool:
        return os.getppid() != parent


def return_freed_memory() -> None:
    """glibc keeps what Clang has freed, and Python's objects cannot use that."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
