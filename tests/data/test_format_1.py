"""Tables that the first reading rules misread open from format 1 with the columns that they had then."""

import json
import zlib
from dataclasses import replace

import pytest

from data import ReadOptions, prepare, read_table
from data.dataset import open_dataset
from lab.links import from_file, to_file

BODY = "".join(f"S{n},{10 + n * 1.5},{40 - n * n / 4}\n" for n in range(9))
CODED = "Region,x,y\n" + "".join(
    f"{1 + n % 2},{line.partition(',')[2]}\n" for n, line in enumerate(BODY.split())
)
CASES = {
    "number header": (f"site,450,532\n{BODY}".encode(), ["column 2", "column 3"], ["450", "532"]),
    "units": (f"site,x,y\n,m,kg\n{BODY}".encode(), ["x", "y"], ["x (m)", "y (kg)"]),
    "bounds": (f"site,x,y\nS,<1,<2\n{BODY}".encode(), ["<1", "<2"], ["x", "y"]),
    "codes": (CODED.encode(), ["Region", "x", "y"], ["x", "y"]),
    "Cyrillic": (f"город,длина,масса\n{BODY}".encode("cp1251"), ["äëèíà", "ìàññà"], ["длина", "масса"]),
    "Western": (f"site,año,tamaño\n{BODY}".encode("cp1252"), ["año", "tamaño"], None),
    "Chinese": (f"地点,身高,体重\n{BODY}".encode("gbk"), ["身高", "体重"], None),
}


@pytest.mark.parametrize("case", CASES)
def test_saved_files_and_scripts_keep_their_columns_and_new_uploads_do_not(case):
    content, then, today = CASES[case]
    record = {"page": "kmeans", "source": {"kind": "file", "name": "a.csv", "options": {}}}
    snapshot = from_file(b"CLUSTERLAB 1\n" + zlib.compress(json.dumps(record).encode() + b"\0" + content))
    saved_again = from_file(to_file(snapshot))
    assert list(open_dataset(saved_again.source, saved_again.preparation).prepared.columns) == then

    assert list(prepare(read_table(content, "a.csv", ReadOptions(rules=1)), then).columns) == then
    assert today is None or list(prepare(read_table(content, "a.csv")).columns) == today


def test_format_2_keeps_its_own_guess_of_the_encoding():
    content = f"πόλη,ύψος,βάρος\n{BODY}".encode("cp1253")
    record = {"page": "kmeans", "source": {"kind": "file", "name": "a.csv", "options": {}}}
    snapshot = from_file(b"CLUSTERLAB 2\n" + zlib.compress(json.dumps(record).encode() + b"\0" + content))
    assert list(from_file(to_file(snapshot)).source.table().frame) == ["рьлз", "эшпт", "вЬспт"]
    afresh = replace(snapshot, source=replace(snapshot.source, options=ReadOptions()))
    assert list(from_file(to_file(afresh)).source.table().frame) == ["πόλη", "ύψος", "βάρος"]
