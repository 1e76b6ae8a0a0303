"""Stored work opens as it was decided, whatever the rules say by then."""

import json
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from data import ReadOptions
from data.columns import profiling
from data.columns.rules import Verdict
from data.dataset import FOR_UPLOADS, open_dataset
from data.reading import decoding
from data.sources import ExampleSource, Upload
from lab.course import Snapshot
from lab.decided import decisions_of
from lab.links import from_file, from_link, to_file, to_link
from lab.segment_settings import SEGMENT_MODEL
from lab.settings import complete

RANDOM = np.random.default_rng(0)
MEMBERS = pd.DataFrame(
    {
        "Numéro": np.arange(100, 160),
        "Dépense": RANDOM.lognormal(3, 1, 60).round(2),
        "Âge": RANDOM.integers(20, 70, 60),
        "Formule": RANDOM.choice(["Été", "Année"], 60),
        "Visites": RANDOM.poisson(4, 60),
    }
)
UPLOAD = Upload(MEMBERS.to_csv(index=False, sep=";").encode("cp1252"), "membres.csv")


def stored(upload):
    dataset = open_dataset(upload, FOR_UPLOADS)
    snapshot = Snapshot("kmeans", upload, FOR_UPLOADS, decided=decisions_of(dataset))
    return dataset, from_file(to_file(snapshot))


def of_format_3(content, **preparation):
    source = {"kind": "file", "name": "a.csv", "options": {"rules": 3}}
    record = {"page": "segments", "source": source, "preparation": {"scaling": "auto", **preparation}}
    return from_file(b"CLUSTERLAB 3\n" + zlib.compress(json.dumps(record).encode() + b"\0" + content))


def test_choices_stay_automatic_while_the_rules_agree():
    opened = stored(UPLOAD)[1].dataset()
    assert (opened.source.options, opened.preparation) == (ReadOptions(), FOR_UPLOADS)


def test_other_rules_for_columns_and_encodings_change_nothing(monkeypatch):
    then, snapshot = stored(UPLOAD)
    verdicts_on = profiling.verdicts_on

    def only_numbers(table, columns, automatic):
        words = [name for name, column in columns.items() if not column.numeric]
        return verdicts_on(table, columns, automatic) | dict.fromkeys(
            words, Verdict("text", "unused", "text")
        )

    monkeypatch.setattr(profiling, "verdicts_on", only_numbers)
    assert "Formule" in set(then.prepared.chosen) - set(open_dataset(UPLOAD, FOR_UPLOADS).prepared.chosen)
    assert snapshot.dataset().key == then.key

    monkeypatch.setattr(decoding, "_guess", lambda content: "cp1251")
    assert "Dépense" not in UPLOAD.table().frame
    assert (snapshot.dataset().prepared.chosen, snapshot.dataset().key) == (then.prepared.chosen, then.key)


def test_format_3_keeps_its_columns_and_is_stored_again_with_them_spelt_out():
    opened = of_format_3(UPLOAD.content).dataset()
    assert opened.prepared.chosen == opened.preparation.columns == ("Dépense", "Âge", "Visites")
    assert not opened.preparation.earlier_columns


def test_a_log_of_format_3_keeps_its_rows():
    lines = (
        f"C{n % 20},2024-01-{1 + n % 28:02},{5 + n}.5,{'paid' if n % 20 else 'cancelled'}" for n in range(90)
    )
    content = "\n".join(["Customer,Date,Amount,Status", *lines]).encode()
    assert len(of_format_3(content, by={"column": "Customer"}).dataset().prepared.X) == 20


@pytest.mark.parametrize(
    ("page", "source", "length", "is_kept"),
    [
        ("segments", ExampleSource(), 1000, True),
        ("kmeans", ExampleSource(), 1000, False),
        ("kmeans", UPLOAD, 1000, True),
        ("kmeans", UPLOAD, 100_000, False),
    ],
)
def test_a_link_to_another_page_has_a_files_segments_if_they_fit(page, source, length, is_kept):
    settings = complete({SEGMENT_MODEL.name: RANDOM.bytes(length).hex()})
    link = to_link(replace(Snapshot(page, source), settings=settings), "http://host")
    assert bool(from_link(link).settings[SEGMENT_MODEL.name]) == is_kept
