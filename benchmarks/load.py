"""A lecture hall on one hosted link, on loopback: `python -m benchmarks.load [--part=0.1] [SCENARIO ...]`."""

import argparse
import asyncio
import gzip
import io
import random
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import psutil

from lab.course import Snapshot
from lab.links import from_record

from .common import peak_megabytes, print_table
from .crowd import Visitor, visiting
from .serving import Server, serve

Rows = list[tuple[str, str, str]]
PART = ContextVar("part", default=1.0)
"""The part of each crowd that comes."""


def state(page: str, name: str, size: int | None = None, data_seed: int = 0, **settings: Any) -> Snapshot:
    source = {"kind": "example", "name": name, "size": size, "seed": data_seed}
    return from_record({"page": page, "source": source, "settings": settings})


LESSON = state("kmeans", "rings", k=2, start="random")
UPLOAD = state("dataset", "blobs", k=2, data_view="upload")
"""From here a table leads to its segments, and from a method's page to that method."""
KMEANS = state("kmeans", "blobs", start="random")


def some(count: int) -> int:
    return max(1, round(count * PART.get()))


def cpu_seconds(server: Server) -> float:
    process = psutil.Process(server.pid)
    return float(sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True))))


def megabytes(server: Server) -> float:
    """The server's resident memory, and what its child processes do not share with it."""
    held = (process := psutil.Process(server.pid)).memory_info().rss
    for child in process.children():
        with suppress(psutil.Error):
            held += (its := child.memory_info()).rss - its.shared
    return float(held / 1e6)


@asynccontextmanager
async def sampling_memory(server: Server) -> AsyncIterator[list[float]]:
    """The list's largest is the peak: a sample every 0.1 s, and the server's own high-water mark."""
    held: list[float] = []

    async def sample() -> None:
        while True:
            held.append(megabytes(server))
            await asyncio.sleep(0.1)

    async with meanwhile(sample()):
        yield held
    held.append(peak_megabytes(server.pid))


def table(rows: int, columns: int, seed: int) -> bytes:
    generator, out = np.random.RandomState(seed), io.BytesIO()
    X = generator.normal(size=(rows, columns)) + 4 * generator.randint(0, 2, (rows, 1))
    np.savetxt(out, X, "%.4f", ",", header=",".join(f"v{i}" for i in range(columns)), comments="")
    return out.getvalue()


async def new_seed(visitor: Visitor) -> float:
    """A seed of their own each time, so that no change is answered from the cache."""
    seconds = await visitor.run("Seed", double_value=random.randrange(1, 2**31))
    if visitor.errors:
        raise RuntimeError(f"A visitor got an error: {visitor.errors}")
    return seconds


@asynccontextmanager
async def meanwhile(*works: Awaitable[Any]) -> AsyncIterator[None]:
    tasks = [asyncio.ensure_future(work) for work in works]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task


async def _crowd(count: int, goal: int, *servers: Server) -> Rows:
    async def student(server: Server) -> list[float]:
        await asyncio.sleep(random.uniform(0, 20))
        async with visiting(server, LESSON) as visitor:
            times = [await visitor.run()]
            for _ in range(3):
                await asyncio.sleep(random.uniform(5, 15))
                times.append(await new_seed(visitor))
            return times

    times = np.array(await asyncio.gather(*(student(servers[i % len(servers)]) for i in range(count))))
    opening, (p50, p95) = np.percentile(times[:, 0], 95), np.percentile(times[:, 1:], [50, 95])
    name = f"{count:,} visitors on {len(servers)} process{'es' * (len(servers) > 1)}"
    return [(name, f"p50 {p50:.2f} s, p95 {p95:.2f} s; opening, p95 {opening:.2f} s", f"p95 under {goal} s")]


async def crowd(server: Server) -> Rows:
    async with visiting(server, LESSON) as visitor:
        await visitor.run()
        before = cpu_seconds(server)
        for _ in range(200):
            await new_seed(visitor)
        cost = (cpu_seconds(server) - before) / 200
    return [("Processor time of a change", f"{cost:.3f} s", "0.025 s"), *await _crowd(some(300), 3, server)]


async def hall(server: Server) -> Rows:
    with serve() as second:
        await _warm(second)
        return await _crowd(some(1000), 1, server, second)


def own_table(seed: int) -> bytes:
    """5,000 rows of 13 columns, in three to six groups."""
    generator = np.random.RandomState(seed)
    centres = generator.normal(0, 2, (3 + seed % 4, 13))
    X = centres[generator.randint(len(centres), size=5000)] + generator.normal(size=(5000, 13))
    return str(pd.DataFrame(X).add_prefix("v").to_csv(index=False, float_format="%.3f")).encode()


async def classroom(server: Server) -> Rows:
    """A class uploads at the same moment, while one visitor changes the seed of k-means twice a second."""
    changes: list[float] = []

    async def light(visitor: Visitor) -> None:
        while True:
            changes.append(await new_seed(visitor))
            await asyncio.sleep(0.5)

    async def wait_for(event: asyncio.Event) -> float:
        await event.wait()
        return time.perf_counter() - began

    async def all_of(events: list[asyncio.Event]) -> str:
        waits = await asyncio.gather(*map(wait_for, events))
        return f"first {min(waits):.1f} s, last {max(waits):.1f} s; {cpu_seconds(server) - before:.0f} CPU-s"

    async with AsyncExitStack() as stack:
        links = [LESSON] + [UPLOAD] * (1 + some(30))
        other, first, *students = [await stack.enter_async_context(visiting(server, link)) for link in links]
        for visitor in (other, first, *students):
            await visitor.run()
        await first.upload("warm.csv", own_table(0))
        files = [own_table(1 + at) for at in range(len(students))]
        began, before = time.perf_counter(), cpu_seconds(server)
        work = (each.upload("own.csv", file) for each, file in zip(students, files, strict=True))
        async with sampling_memory(server) as held, meanwhile(light(other), *work):
            answers, grades = await asyncio.gather(
                all_of([each.answered for each in students]), all_of([each.graded for each in students])
            )
        told = sum(bool(each.places) for each in students)
    return [
        (f"{len(students)} upload 5,000 × 13 at once", f"{answers}; {told} saw their place", "5 s and 30 s"),
        ("Their grades", grades, ""),
        ("A change meanwhile", f"p95 {np.percentile(changes, 95):.2f} s, of {len(changes)}", "0.5 s"),
        ("Memory meanwhile", f"peak {max(held):.0f} MB", "690 MB"),
    ]


async def large(server: Server) -> Rows:
    """Each file on a fresh server with a budget of 690 MB, as far as its segments."""
    text, book, rows = table(490_000, 10, 0), io.BytesIO(), []
    pd.read_csv(io.BytesIO(text), nrows=200_000).to_excel(book, index=False, engine="xlsxwriter")
    for name, content in {
        "a.csv": text,
        "a.csv.gz": gzip.compress(text, 1),
        "a.xlsx": book.getvalue(),
    }.items():
        with serve(environment={"CLUSTERLAB_MEMORY_MB": "690"}) as fresh:
            async with visiting(fresh, UPLOAD) as visitor, sampling_memory(fresh) as held:
                await visitor.run()
                await visitor.upload(name, content)
        outcome = "answered" if visitor.answered.is_set() else re.sub("<[^>]*>", "", visitor.errors[0])
        rows.append(
            (f"`{name}`, {len(content) / 1e6:.0f} MB", f"{outcome}; peak {max(held):.0f} MB", "690 MB")
        )
    return rows


async def downloads(server: Server) -> Rows:
    async def busy() -> None:
        async with visiting(server, LESSON) as other:
            await other.run()
            for _ in range(1000):
                await asyncio.sleep(random.uniform(0.5, 2))
                await new_seed(other)

    saved = 0
    async with meanwhile(*(busy() for _ in range(20))), visiting(server, LESSON) as visitor:
        await visitor.run()
        for dialog, button in [("results", "Rows as CSV"), ("share", "Save as a file")] * 50:
            await visitor.tell(dialog)
            await visitor.run(button, trigger_value=True)
            heading, content = visitor.delivery()
            saved += content.count(b"\n") > 400 or content.startswith(b"CLUSTERLAB")
            await visitor.tell("delivered", file=heading["id"])
    return [("Downloads beside 20 active visitors", f"{saved} of 100", "100 of 100")]


async def uploads(server: Server) -> Rows:
    held, content = [], table(140_000, 10, 0)
    for seed in range(30):
        async with visiting(server, KMEANS) as visitor:
            await visitor.run()
            await visitor.upload(f"{seed}.csv", content + b"%d,0,0,0,0,0,0,0,0,0\n" % seed)
            if visitor.errors:
                raise RuntimeError(f"A visitor got an error: {visitor.errors}")
        held.append(megabytes(server))
    figures = f"{held[9]:.0f}, {held[19]:.0f} and {held[29]:.0f} MB; peak {peak_megabytes(server.pid):.0f} MB"
    return [("After 10, 20 and 30 visitors each upload and cluster 10 MB", figures, "level, under 690 MB")]


async def fairness(server: Server) -> Rows:
    async def small_work(seed: int) -> tuple[float, float]:
        changes, files = [], []
        async with visiting(server, LESSON) as student, visiting(server, KMEANS) as analyst:
            await student.run()
            await analyst.run()
            for turn in range(15):
                await asyncio.sleep(0.2)
                changes.append(await new_seed(student))
                files.append(await analyst.upload(f"{turn}.csv", table(20_000, 8, seed + turn)))
        return median(changes), median(files)

    async def hog() -> None:
        for seed in range(100):
            async with visiting(server, state("kmeans", "uniform", 100_000, seed, k=100)) as visitor:
                await visitor.run()

    idle = await small_work(0)
    async with meanwhile(hog()):
        await asyncio.sleep(2)
        beside = await small_work(100)
    return [
        (f"{what} beside a long job", f"{slow:.3f} s, {slow / quick:.1f} times its idle time", "2 times")
        for what, quick, slow in zip(("A change", "Uploading and clustering 1 MB"), idle, beside, strict=True)
    ]


async def stopping(server: Server) -> Rows:
    """Each page on 10,000 × 768, which is left after some seconds of work."""
    values, out, rows = np.random.RandomState(0).normal(size=(10_000, 768)), io.BytesIO(), []
    np.save(out, (values + 0.5 * (np.arange(10_000) % 4)[:, None]).astype(np.float32))
    for page in ("annealing", "ercan", "compare"):
        async with visiting(server, KMEANS) as visitor:
            await visitor.run()
            await visitor.upload("wide.npy", out.getvalue())
            visitor.request.rerun_script.page_name, visitor.progress = page, [time.perf_counter()]
            async with meanwhile(visitor.run()):
                await asyncio.sleep(5)
            gap = np.diff(visitor.progress).max()
        before = cpu_seconds(server)
        await asyncio.sleep(6)
        spent = f"progress at most {gap:.1f} s apart; {cpu_seconds(server) - before:.1f} CPU-s after leaving"
        rows.append((f"Leaving `{page}` on 10,000 × 768", spent, "1 s"))
    return rows


async def _warm(server: Server) -> None:
    async with visiting(server, KMEANS) as visitor:
        await visitor.run()


SCENARIOS: dict[str, Callable[[Server], Awaitable[Rows]]] = {
    each.__name__: each for each in (crowd, hall, classroom, large, downloads, uploads, fairness, stopping)
}


async def measure(names: list[str]) -> None:
    rows: Rows = []
    for name in names:
        with serve() as server:
            await _warm(server)
            async with asyncio.timeout(600):
                rows += await SCENARIOS[name](server)
    print_table(("", "Measured", "Goal"), rows)


if __name__ == "__main__":
    random.seed(0)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help=", ".join(SCENARIOS))
    parser.add_argument("--part", type=float, default=1.0, help="the part of each crowd that comes")
    given = parser.parse_args()
    PART.set(given.part)
    asyncio.run(measure(given.scenarios or list(SCENARIOS)))
