"""Reporting progress often enough that long work can be stopped at any moment."""

from collections.abc import Iterator

from .progress import Progress, no_progress

_BLOCK_WORK = 2**30  # Multiplications in a matrix product: about a twentieth of a second.
_LEAST_ROWS = 64


class Pace:
    """Holds the last report, so that inner loops can repeat it without knowing how far the whole has come."""

    def __init__(self, progress: Progress = no_progress, text: str = "") -> None:
        self._progress, self._done, self._text = progress, 0.0, text

    def report(self, done: float, text: str) -> None:
        """The fraction never falls."""
        self._done, self._text = max(self._done, done), text
        self.tick()

    def tick(self) -> None:
        self._progress(self._done, self._text)

    def blocks(self, n_rows: int, work_per_row: int) -> Iterator[slice]:
        """Slices of the rows with a tick before each. The work is counted in a product's multiplications."""
        size = max(_LEAST_ROWS, _BLOCK_WORK // work_per_row)
        for start in range(0, n_rows, size):
            self.tick()
            yield slice(start, start + size)


UNWATCHED = Pace()
