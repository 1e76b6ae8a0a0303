"""This server's part of the machine: its cores, the memory that it may hold, and giving memory back."""

import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import loky
import psutil
import pyarrow as pa

_PROCESS = psutil.Process()
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def memory_limits(root: Path = Path("/")) -> Iterator[int]:
    """Those of this process's control group and the groups above it, as a container or systemd sets them."""
    listing, groups = root / "proc/self/cgroup", root / "sys/fs/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else ():
        _, controllers, own = line.split(":", 2)
        if controllers in ("", "memory"):  # Versions 2 and 1.
            name, group = "memory.limit_in_bytes" if controllers else "memory.max", Path(own.lstrip("/"))
            for folder in (group, *group.parents):
                with suppress(OSError, ValueError):  # "max" is no limit.
                    yield int((groups / controllers / folder / name).read_text())


_REPLICAS = int(os.environ.get("CLUSTERLAB_REPLICAS", 1))
CORES = max(1, loky.cpu_count() // _REPLICAS)
"""loky heeds affinity and a container's quota, which `os.cpu_count` does not."""
BUDGET = (
    int(float(os.environ.get("CLUSTERLAB_MEMORY_MB", 0)) * 1e6)
    or min([psutil.virtual_memory().total, *memory_limits()]) // _REPLICAS
)
"""Bytes for the server and the processes that it starts."""
WORKERS: set[psutil.Process] = set()
"""Listed here, since asking the system for a process's children reads every process on the machine."""


def in_use() -> int:
    """With the workers. The process that reads a workbook counts among what its job needs."""
    total = _PROCESS.memory_info().rss
    for child in list(WORKERS):
        with suppress(psutil.Error):
            held = child.memory_info()
            total += held.rss - getattr(held, "shared", 0)  # The libraries' code is in memory once.
    return int(total)


def share_heaps() -> None:
    """Arrow and glibc would give each job's thread a heap of its own, and keep each half empty."""
    if _GLIBC:
        pa.set_memory_pool(pa.system_memory_pool())
        _GLIBC.mallopt(_M_ARENA_MAX, 2)


def give_back() -> None:
    """Python, Arrow and glibc each keep freed memory for themselves until they are asked."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
