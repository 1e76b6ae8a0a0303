"""Processes that compute while visitors queue, since Python's threads share one core.

loky starts them, as multiprocessing would import Streamlit's `__main__`, the app, in each.
"""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe
from typing import Any

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

import segments  # noqa: F401  Loaded before a worker is offered work.
from algorithms import Progress

from . import machine

WORKER_BYTES = 160_000_000
IDLE_SECONDS = 60.0
_REPORT_SECONDS = 0.2

_to_server: Connection
"""In a worker: progress goes out on it, and the order to stop comes in."""


class _Stopped(BaseException):
    """Not an `Exception`, so that no library on the way swallows it."""


def _begin(pipe: Connection) -> None:
    global _to_server
    _to_server = pipe
    gc.freeze()
    if hasattr(os, "nice"):
        os.nice(5)  # Pages come before answers.


def _reporting(work: Callable[[Progress], Any]) -> Any:
    began, next_report = time.process_time(), 0.0
    while _to_server.poll():  # The last work may have ended before it heard that it should.
        _to_server.recv()

    def progress(fraction: float, text: str) -> None:
        nonlocal next_report
        if time.monotonic() >= next_report:
            if _to_server.poll():
                raise _Stopped
            _to_server.send((fraction, text, time.process_time() - began))
            next_report = time.monotonic() + _REPORT_SECONDS

    return work(progress)


class Worker:
    def __init__(self) -> None:
        """Returns when it is ready, which takes seconds."""
        self._pipe, far_end = Pipe()
        # The timeout ends a worker whose server was killed.
        self._pool = ProcessPoolExecutor(1, timeout=2 * IDLE_SECONDS, initializer=_begin, initargs=(far_end,))
        # In a Windows venv the process that was started is only a launcher.
        self._process = psutil.Process(self._pool.submit(os.getpid).result())
        self.is_alive, self.last_used = True, time.monotonic()
        machine.WORKERS.add(self._process)

    def run(self, work: Callable[[Progress], Any], report: Callable[[float, str, float], None]) -> Any:
        """`report` hears the progress and the processor seconds. If it raises, the work ends.

        Raises BrokenProcessPool if the process has died, before or during the work.
        """
        while self._pipe.poll():
            self._pipe.recv()
        try:
            future = self._pool.submit(_reporting, work)
            self._pool.submit(machine.give_back)
            while not wait([future], _REPORT_SECONDS).done:
                self._pass_on_progress(future, report)
            return future.result()
        except BrokenProcessPool:
            self.is_alive = False
            raise

    def _pass_on_progress(self, future: Future[Any], report: Callable[[float, str, float], None]) -> None:
        try:
            while self._pipe.poll():
                report(*self._pipe.recv())
        except BaseException:
            self._pipe.send("stop")
            wait([future])
            raise

    def end(self) -> None:
        machine.WORKERS.discard(self._process)
        self._pool.shutdown(kill_workers=True)


class Workers:
    def __init__(self, most: int) -> None:
        self.most, self.started = most, 0
        self._ready: list[Worker] = []
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._ready)

    def grow(self, wanted: int, most_bytes: int) -> None:
        """Start workers in the background, as far as they fit the memory."""
        with self._lock:
            while self.started < min(wanted, self.most):
                if machine.in_use() + (1 + self.started - len(self)) * WORKER_BYTES > most_bytes:
                    return
                self.started += 1
                threading.Thread(target=self._start, name="starting a worker", daemon=True).start()

    def _start(self) -> None:
        # One that cannot start stays counted, and is not tried again.
        worker = Worker()
        with self._lock:
            self._ready.append(worker)
            self._idle.append(worker)

    @contextmanager
    def borrowed(self) -> Iterator[Worker | None]:
        with self._lock:
            worker = self._idle.pop() if self._idle else None
        try:
            yield worker
        finally:
            if worker and worker.is_alive:
                worker.last_used = time.monotonic()
                with self._lock:
                    self._idle.append(worker)
            elif worker:
                self._dismiss(worker)

    def shrink(self, idle_seconds: float = IDLE_SECONDS) -> None:
        with self._lock:
            spare = [each for each in self._idle if each.last_used <= time.monotonic() - idle_seconds]
            self._idle = [each for each in self._idle if each not in spare]
        for worker in spare:
            self._dismiss(worker)

    def _dismiss(self, worker: Worker) -> None:
        with self._lock:
            self._ready.remove(worker)
            self.started -= 1
        worker.end()
