"""What the rest of the app calls to have something computed."""

import gc
import inspect
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar

from algorithms import Progress, UserError
from algorithms.progress import reporting_calls
from data import MAX_BYTES
from data.dataset import Dataset
from data.keys import digest
from data.sources import Upload
from lab.literals import call_code
from ui.scene.fits import Fit

from . import machine
from .cache import new_cache
from .job import Job, Lane, Share, Task
from .scheduler import Scheduler, TooSlowError

Value = TypeVar("Value")

QUIET_SECONDS = 0.3
SCHEDULER = Scheduler(
    new_cache(min(128_000_000, machine.BUDGET // 6)),
    cores=machine.CORES,
    most_seconds=float(os.environ.get("CLUSTERLAB_JOB_SECONDS", 300)),
    most_bytes=machine.BUDGET,
)


@dataclass
class Watcher:
    """The visitor on whose behalf work is done."""

    share: Share = field(default_factory=Share)
    awaited: tuple[Task[Any], ...] = ()
    halted: dict[str, str] = field(default_factory=dict)
    """The keys of work that must not start again unasked, each with the reason."""

    def stop(self) -> None:
        self.halted |= {task.key: f"You stopped this: {task.doing}." for task in self.awaited}


Status = Callable[[tuple[float, str] | None], None]
"""Shows progress, or clears it. It may raise, which is how Streamlit ends a run that is no longer wanted."""
_watcher: ContextVar[tuple[Watcher, Status]] = ContextVar("watcher")


@cache
def start_tidying() -> None:
    """Once, when the app's modules have loaded."""
    # They will never be garbage, and leaving them out makes each collection much cheaper.
    gc.freeze()
    gc.set_threshold(10_000)  # Most of a run's objects are then gone before any collection looks at them.
    machine.share_heaps()
    SCHEDULER.own_bytes = machine.in_use()
    threading.Thread(target=SCHEDULER.keep_tidy, name="tidying", daemon=True).start()


def largest_file() -> int:
    """About the bytes of a CSV file that this server can take as far as its segments."""
    return min(MAX_BYTES, (SCHEDULER.most_bytes - SCHEDULER.own_bytes) // 13)


def watch_as(watcher: Watcher, status: Status) -> None:
    _watcher.set((watcher, status))


def gather(tasks: Sequence[Task[Value]], enough: int, seconds: float = float("inf")) -> list[Future[Value]]:
    """Run the tasks side by side until `enough` of them have ended, or `seconds` have passed."""
    watcher, status = _watcher.get((Watcher(), lambda shown: None))
    began, shown = time.monotonic(), False
    with ExitStack() as stack:
        jobs = {
            task.key: stack.enter_context(SCHEDULER.watching(task, watcher.share))
            for task in tasks
            if task.key not in watcher.halted
        }
        while len(tasks) - len(pending := [job for job in jobs.values() if not job.future.done()]) < enough:
            waited, job = time.monotonic() - began, min(pending, key=lambda job: job.queued)
            if waited >= seconds:
                break
            if waited >= QUIET_SECONDS:
                watcher.awaited, shown = tuple(job.task for job in pending), True
                status((job.fraction, _in_words(job)))
            # A class in line would keep the server busy with its progress bars alone.
            wait([each.future for each in pending], 0.6 if job.place else 0.15, FIRST_COMPLETED)
    if shown:
        status(None)
    for key, job in jobs.items():
        if job.future.done() and isinstance(job.future.exception(), TooSlowError):
            watcher.halted[key] = str(job.future.exception())
    return [
        jobs[task.key].future if task.key in jobs else _refused(watcher.halted[task.key]) for task in tasks
    ]


def _in_words(job: Job) -> str:
    if job.place and not job.task.lane.adds:
        return f"You are number {job.place} in the queue"
    is_behind = job.place or (job.queued and time.monotonic() - job.turn_began > 1)
    return "Waiting for other visitors' work" if is_behind else job.text


def _refused(reason: str) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(UserError(reason))
    return future


def compute(
    key: str, doing: str, work: Callable[[Progress], Value], needs: int = 0, lane: Lane = Lane.NOW
) -> Value:
    """The value of `work`, from the cache if it is there. It runs in another thread, without Streamlit."""
    return gather([Task(key, doing, work, needs=needs, lane=lane)], 1)[0].result()


def run(method: Callable[..., Value], X: Any, arguments: dict[str, Any], progress: Progress) -> Value:
    """Fit an estimator, ours or scikit-learn's, or call a function of `algorithms`."""
    if not isinstance(method, type):
        return method(X, **arguments, progress=progress)
    of_rows = {name: arguments[name] for name in arguments.keys() & {"known"}}
    model: Any = method(**{name: value for name, value in arguments.items() if name not in of_rows})
    if "progress" in inspect.signature(model.fit).parameters:
        model.fit(X, **of_rows, progress=progress)
    else:
        with reporting_calls(lambda function: progress(0, f"Running {method.__name__}")):
            model.fit(X)
    fitted: Value = model
    return fitted


def takes_variables(method: Callable[..., Any]) -> bool:
    """Whether it tells words from numbers, and measured values from filled ones."""
    return "variables" in inspect.signature(method).parameters


def working_bytes(X: Any) -> int:
    """A guess for a fit: a few copies of the rows, and a few numbers for each."""
    return int(3 * X.nbytes + 80 * len(X))


def fit(dataset: Dataset, method: Callable[..., Value], **arguments: Any) -> Fit[Value]:
    """`run` on the dataset's rows, with the line of Python that does the same."""
    prepared, X, estimator = dataset.prepared, dataset.prepared.X, isinstance(method, type)
    kinds, rows = [], ["X"]
    if takes_variables(method):
        kinds, rows = ["variables=prepared.variables"], ["X", "known=prepared.known"]
    if estimator:
        code = f"{call_code(method, arguments, *kinds)}.fit({', '.join(rows)})"
    else:
        code = call_code(method, arguments, *rows, *kinds)
    if kinds:
        arguments |= {"variables": prepared.variables, "known": prepared.known}
    key, doing = digest(dataset.key, method, arguments), f"Running {method.__name__} on {len(X):,} rows"
    # A function searches among many fits, and on a table of one's own nobody else's result will do.
    lane = Lane.WORKER if not estimator and isinstance(dataset.source, Upload) else Lane.NOW
    return Fit(key, code, compute(key, doing, partial(run, method, X, arguments), working_bytes(X), lane))
