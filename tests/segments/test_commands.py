"""`clusterlab segment` and `clusterlab assign`."""

import io
from inspect import signature
from pathlib import Path

import pandas as pd
import pytest
from pptx import Presentation

import clusterlab
from clusterlab.command import main
from data import By


@pytest.fixture
def folder(shoppers, found, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shoppers(120, 0).to_csv("shop.csv", index=False)
    shoppers(40, 1).to_csv("june.csv", index=False, sep=";", decimal=",")
    found.save("saved.json")
    Path("empty.csv").touch()
    Path("other.csv").write_text("a,b\n1,2\n3,4\n")
    return tmp_path


def test_segment_writes_four_files_and_assign_labels_new_rows(folder, capsysbinary):
    main(["segment", "shop.csv", "--out", "a/b", "--k", "4", "--later", "june.csv"])
    said = capsysbinary.readouterr().out.decode()
    wanted, out = clusterlab.segment("shop.csv", k=4), folder / "a/b"
    assert "4 segments in 120 rows" in said
    assert said.count(wanted.verdict) == 1
    assert pd.read_csv(out / "shop-segments.csv").cluster_name.tolist() == [
        wanted.names[each] for each in wanted.labels
    ]
    assert wanted.names[0] in (out / "shop-segments.html").read_text("utf-8")
    titles = [slide.shapes.title.text for slide in Presentation(out / "shop-segments.pptx").slides]
    assert "What changed: the segments still fit" in titles

    main(["assign", "a/b/shop.segments.json", "june.csv"])
    printed = capsysbinary.readouterr()
    assert (
        pd.read_csv(io.BytesIO(printed.out), sep=";").cluster.tolist()
        == wanted.assign("june.csv").cluster.tolist()
    )
    assert printed.err.startswith(b"Assigned 40 of 40 rows")
    main(["assign", "a/b/shop.segments.json", "june.csv", "--out", "a/b"])
    assert (out / "june-assigned.csv").read_bytes() == printed.out


def test_every_argument_of_the_function_has_a_flag(folder, monkeypatch):
    given = {}

    def segment(table, **options):
        given.update(options)
        raise ValueError

    segment.__signature__ = signature(clusterlab.segment)
    monkeypatch.setattr("clusterlab.pipeline.segment", segment)
    flags = {
        "--columns income,spending card": {"columns": ["income", "spending", "card"]},
        "--k 3-7 --min-share 5%": {"k": (3, 7), "min_share": 0.05},
        "--scaling log --missing skip --seed 3": {"scaling": "log", "missing": "skip", "random_state": 3},
        "--categories card --leave-out A,B C": {"categories": ["card"], "leave_out": ["A,B", "C"]},
        "--outcome card --unguided --ignoring a,b": {
            "outcome": "card",
            "guided": False,
            "ignoring": ["a", "b"],
        },
        "--orders card=no,yes": {"orders": {"card": ["no", "yes"]}},
        "--weights a=b=2 --weights c=0 --curves a=log": {
            "weights": {"a=b": 2, "c": 0},
            "curves": {"a": "log"},
        },
        "--by shopper --amount none --day-first": {"by": By("shopper", amount=None, day_first=True)},
    }
    with pytest.raises(SystemExit):
        main(["segment", "shop.csv", "--out", "out", *" ".join(flags).split()])
    assert given == {name: value for each in flags.values() for name, value in each.items()}
    with pytest.raises(SystemExit):
        main(["segment", "shop.csv", "--out", "out", "--clusterer", "kmeans", "--k", "5"])
    assert given["clusterer"].n_clusters == 5
    assert set(given) == set(list(segment.__signature__.parameters)[1:])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("segment shop.csv", "--out"),
        ("segment nowhere.csv --out out", "nowhere.csv: No such file"),
        ("segment empty.csv --out out", "empty"),
        ("segment shop.csv --out out --k many", "a range such as 3-7"),
        ("segment shop.csv --out out --k 0", "at least 1"),
        ("segment shop.csv --out out --columns wealth", "no column “wealth”"),
        ("segment shop.csv --out out --weights income", "COLUMN=0.5"),
        ("segment shop.csv --out out --as-of 2024-01-01", "needs --by"),
        ("segment shop.csv --out out --clusterer kmeans", "--k 4"),
        ("segment shop.csv --out out --colour red", "--colour"),
        ("segment shop.csv --out june.csv", "june.csv"),
        ("assign shop.csv june.csv", "not a file of saved segments"),
        ("assign saved.json other.csv", "lack the column"),
        ("assign saved.json june.csv --out june.csv", "overwrite"),
    ],
)
def test_bad_input_gets_one_line(folder, capsys, command, cause):
    with pytest.raises(SystemExit) as ending:
        main(command.split())
    printed = capsys.readouterr()
    assert (ending.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert cause in printed.err
    assert not (folder / "out").exists()


def test_a_file_named_as_a_command_is_still_opened(folder, monkeypatch):
    served = []
    monkeypatch.setattr("clusterlab.command._serve", served.append)
    Path("segment").touch()
    main(["segment", "--server.port=8600"])
    assert served == [["segment", "--server.port=8600"]]
