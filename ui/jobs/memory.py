"""What the server may hold, and giving back what it no longer needs."""

import ctypes
import gc
import os
import platform

import psutil
import pyarrow as pa

BUDGET = int(float(os.environ.get("CLUSTERLAB_MEMORY_MB", 0)) * 1e6) or psutil.virtual_memory().total
"""Bytes for the whole process."""

_PROCESS = psutil.Process()
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def in_use() -> int:
    return int(_PROCESS.memory_info().rss)


def give_back() -> None:
    """Python, Arrow and glibc each keep freed memory for themselves until they are asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
