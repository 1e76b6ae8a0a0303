"""Work is stopped inside `progress`, so only a bounded amount of it may lie between two calls."""

import numpy as np
import pytest

from algorithms import ERCAN, CutSearch, DeterministicAnnealing, _graph, _pace, _units, ercan_sensitivity
from algorithms.annealing import _mixture
from algorithms.ercan import _run

RANDOM = np.random.RandomState(0)
WIDE = RANDOM.randn(600, 130) + 0.5 * RANDOM.randn(3, 130)[np.arange(600) % 3]
JOBS = {
    "auto": lambda progress: ERCAN(3, n_neighbors="auto", max_samples=200, random_state=0).fit(
        WIDE, progress=progress
    ),
    "cut": lambda progress: CutSearch(3, max_samples=200, random_state=0).fit(WIDE, progress=progress),
    "given": lambda progress: ERCAN(3, n_neighbors=8, max_samples=200).fit(WIDE, progress=progress),
    "map": lambda progress: ercan_sensitivity(WIDE, 3, etas=[1], neighbors=[8], progress=progress),
    "annealing": lambda progress: DeterministicAnnealing(3, growth=1.5).fit(WIDE, progress=progress),
}
IN_BLOCKS = [(_graph, "nearest_rows"), (_graph, "cdist"), (_units, "_restore_decimals")]
WHOLE = [(_run, "smallest_eigenpairs"), (_mixture, "cdist"), (_mixture, "principal_axis")]


@pytest.mark.parametrize("job", JOBS)
def test_every_costly_call_follows_its_own_report(job, monkeypatch):
    events, fractions = [], []

    def watch(module, name):
        original = getattr(module, name)

        def watched(first, *others, **options):
            if name != "cdist" or len(others[0]) > 3:  # Distances between centres cost nothing.
                events.append(name)
            if (module, name) in IN_BLOCKS:
                assert min(first.shape) <= _pace._LEAST_ROWS
            return original(first, *others, **options)

        monkeypatch.setattr(module, name, watched)

    def progress(fraction, text):
        events.append("|")
        fractions.append(fraction)

    monkeypatch.setattr(_pace, "_BLOCK_WORK", 1)
    for module, name in IN_BLOCKS + WHOLE:
        watch(module, name)
    JOBS[job](progress)
    stretches = [stretch.split() for stretch in " ".join(events).split("|")]
    assert stretches[0] == stretches[-1] == []
    assert max(map(len, stretches)) == 1
    assert sum(map(len, stretches)) > 20
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_no_fallback_swallows_a_stop():
    calls = []
    fit = ERCAN(3, n_neighbors=8).fit
    fit(WIDE[:100, :2], progress=lambda *report: calls.append(report))
    for last in range(0, len(calls), 5):
        left = iter(range(last, -len(calls), -1))

        def stop_once(fraction, text, left=left):
            if next(left) == 0:
                raise RuntimeError("stopped")

        with pytest.raises(RuntimeError, match="stopped"):
            fit(WIDE[:100, :2], progress=stop_once)
