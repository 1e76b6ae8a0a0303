"""Sets of a table's rows to describe, and the sample on which words are chosen for them."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from data.view import sample_rows

from ..arrays import Ints

_SAMPLED_IN_ALL, _SAMPLED_OF_EACH = 20_000, (128, 3000)


class Groups:
    """Words are chosen on a sample of each group, and the numbers that go with them are taken from all rows.

    members: the positions in the table of each group's rows. The last group is the rest, which gets no
        description and may be empty.
    baseline: the rows that each group is compared with.
    """

    def __init__(self, members: Sequence[Ints], baseline: Ints) -> None:
        self.members, self.baseline, self.k = list(members), baseline, len(members) - 1
        self.sizes = np.array([len(rows) for rows in members])
        most = int(np.clip(_SAMPLED_IN_ALL // len(members), *_SAMPLED_OF_EACH))
        samples = [rows[sample_rows(len(rows), most)] for rows in members]
        self.sample = np.concatenate(samples)
        self.sampled = np.array([len(rows) for rows in samples])
        self.starts = self.sampled.cumsum() - self.sampled
        self.owners = np.repeat(np.arange(len(members)), self.sampled)
        """The group of each sampled row."""
        self.weights = (self.sizes / np.maximum(self.sampled, 1))[self.owners]
        """How many rows each sampled one stands for."""

    @classmethod
    def of_clusters(cls, rows: Ints, labels: Ints) -> Self:
        """The clusters of these `rows` of the table, with noise as the rest, each against all the rows."""
        k = int(labels.max()) + 1
        groups = np.where(labels < 0, k, labels).astype(np.int16)
        ends = np.bincount(groups, minlength=k + 1).cumsum()
        return cls(np.split(rows[np.argsort(groups, kind="stable")], ends[:-1]), rows)

    def others(self, group: int) -> Ints:
        return np.concatenate([rows for other, rows in enumerate(self.members) if other != group])
