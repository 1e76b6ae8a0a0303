"""A typed name follows its segment."""

import zlib

import numpy as np
import pytest

from lab.names import entry_for, name_in, placed

ROWS, LABELS = np.arange(3000) * 2, np.random.RandomState(0).choice(4, 3000, p=[0.4, 0.4, 0.19, 0.01])
ENTRIES = [entry_for(f"Name {cluster}", ROWS, cluster == LABELS) for cluster in range(4)]


def names(rows, labels, entries=ENTRIES):
    return {cluster: name_in(entry) for cluster, entry in placed(entries, rows, labels).items()}


@pytest.mark.parametrize("seed", range(10))
def test_names_follow_when_some_rows_move_or_are_left_out(seed):
    random = np.random.RandomState(seed)
    moved = np.where(random.rand(3000) < 0.05, random.randint(3, size=3000), LABELS)
    kept = random.rand(3000) < 0.85
    assert names(ROWS[kept], 3 - moved[kept]) == {3 - cluster: f"Name {cluster}" for cluster in range(4)}


def test_a_merger_of_equals_takes_neither_name():
    assert names(ROWS, np.maximum(LABELS - 1, 0)) == {1: "Name 2", 2: "Name 3"}


def test_the_checksums_of_earlier_links_are_still_matched_and_damaged_entries_are_not():
    checksum = zlib.crc32(ROWS[LABELS == 2].astype("<i8").tobytes())
    entries = [f"{checksum:08x} Big spenders", "", "0.5: x", f"0.5:{'9' * 30} x", "0.0:999999999 x"]
    assert names(ROWS, LABELS, entries) == {2: "Big spenders"}


def test_what_remains_of_a_segment_that_is_left_out_does_not_pass_its_name_on():
    kept = (LABELS != 0) | (np.cumsum(LABELS == 0) % 4 == 0)
    assert (
        "Name 0"
        not in names(ROWS[kept], np.where(LABELS[kept] < 2, 0, LABELS[kept] - 1), ENTRIES[:1]).values()
    )
