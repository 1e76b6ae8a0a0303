"""Processes that compute while visitors queue, since Python's threads share one core.

Run as a module, this is one. multiprocessing would import Streamlit's `__main__`, the app, in each.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import psutil

import segments  # noqa: F401  Loaded before a worker says that it is ready.
from algorithms import Progress

from . import machine

WORKER_BYTES = 160_000_000
IDLE_SECONDS = 60.0
_REPORT_SECONDS = 0.2


class _Stopped(BaseException):
    """Not an `Exception`, so that no library on the way swallows it."""


def _send(pipe: IO[bytes], *message: Any) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


class Worker:
    def __init__(self) -> None:
        """Returns when it is ready, which takes seconds."""
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._orders, self._reports = self.process.stdin, self.process.stdout
        self.is_free, self.last_used = pickle.load(self._reports) == ("ready",), time.monotonic()
        machine.WORKERS.add(self.process)

    def run(self, work: Callable[[Progress], Any], report: Callable[[float, str, float], None]) -> Any:
        """`report` hears the progress and the processor seconds. If it raises, the work ends."""
        self.is_free = False
        _send(self._orders, work)
        while (message := pickle.load(self._reports))[0] == "progress":
            try:
                report(*message[1:])
            except BaseException:
                _send(self._orders, "stop")
                self.is_free = True
                raise
            _send(self._orders, "go on")
        self.is_free = True
        if message[0] == "error":
            raise message[1]
        return message[1]

    def end(self) -> None:
        machine.WORKERS.discard(self.process)
        with suppress(OSError, psutil.Error), self.process:
            self.process.kill()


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
            if worker and worker.is_free:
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


def _answer(orders: IO[bytes], reports: IO[bytes]) -> None:
    (work,), began, next_report = pickle.load(orders), time.process_time(), 0.0

    def progress(fraction: float, text: str) -> None:
        nonlocal next_report
        if time.monotonic() >= next_report:
            _send(reports, "progress", fraction, text, time.process_time() - began)
            if pickle.load(orders) == ("stop",):
                raise _Stopped
            next_report = time.monotonic() + _REPORT_SECONDS

    try:
        _send(reports, "value", work(progress))
    except _Stopped:
        pass
    except Exception as error:
        error.add_note(traceback.format_exc())
        _send(reports, "error", error)


if __name__ == "__main__":
    to_server, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):  # The server has ended.
        gc.freeze()
        _send(to_server, "ready")
        if hasattr(os, "nice"):
            os.nice(5)  # Pages come before answers.
        while True:
            _answer(sys.stdin.buffer, to_server)
            machine.give_back()
