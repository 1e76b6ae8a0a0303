"""`clusterlab segment` and `clusterlab assign`."""

import io
import subprocess
import sys
from dataclasses import fields
from inspect import signature
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from pptx import Presentation

import clusterlab
from benchmarks.serving import ROOT
from clusterlab.command import main
from data import MAX_BYTES, By
from data.files import write_files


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
        "--kinds a=date --roles b=ID --date-orders a=dmy --examples Loyal=7,9": {
            "kinds": {"a": "date"},
            "roles": {"b": "ID"},
            "date_orders": {"a": "dmy"},
            "examples": {"Loyal": ["7", "9"]},
        },
        "--by shopper --amount none --day-first --keep-cancelled --rates EUR=1.1 --rates USD=1": {
            "by": By(
                "shopper", amount=None, day_first=True, keep_cancelled=True, rates={"EUR": 1.1, "USD": 1}
            )
        },
    }
    with pytest.raises(SystemExit):
        main(["segment", "shop.csv", "--out", "out", *" ".join(flags).split()])
    assert given == {name: value for each in flags.values() for name, value in each.items()}
    with pytest.raises(SystemExit):
        main(["segment", "shop.csv", "--out", "out", "--clusterer", "kmeans", "--k", "5"])
    assert given["clusterer"].n_clusters == 5
    assert set(given) == set(list(segment.__signature__.parameters)[1:])


def test_every_choice_about_a_log_has_a_flag(capsys):
    with pytest.raises(SystemExit):
        main(["segment", "--help"])
    flags = capsys.readouterr().out
    assert all(f"--{each.name.replace('_', '-')}" in flags for each in fields(By)[1:])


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


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def earlier(folder):
    (folder / "out").mkdir()
    for name in ("shop.segments.json", "shop-segments-lines.csv", "june-assigned.csv"):
        (folder / "out" / name).write_text("Earlier work")
    return contents(folder / "out")


@pytest.mark.parametrize("command", ["segment shop.csv --out out", "assign saved.json june.csv --out out"])
def test_earlier_results_stay_without_force(folder, earlier, capsys, command):
    with pytest.raises(SystemExit):
        main(command.split())
    assert "--force" in capsys.readouterr().err
    assert contents(folder / "out") == earlier


def test_force_replaces_the_results_and_leaves_no_stale_file(folder, earlier):
    main(["segment", "shop.csv", "--out", "out", "--force"])
    endings = ("-segments.csv", ".segments.json", "-segments.html", "-segments.pptx")
    assert set(contents(folder / "out")) == {"june-assigned.csv", *(f"shop{each}" for each in endings)}
    assert clusterlab.load("out/shop.segments.json").k == clusterlab.segment("shop.csv").k


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing_call", range(3))
def test_files_are_written_all_or_not_at_all(folder, earlier, monkeypatch, method, fault, failing_call):
    calls, real = count(), getattr(Path, method)

    def failing(*arguments):
        if next(calls) == failing_call:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(Path, method, failing)
    files = {"a": b"new", "shop-segments-lines.csv": None, "shop.segments.json": b"new", "b": b"new"}
    with pytest.raises(type(fault)):
        write_files(folder / "out", files)
    assert contents(folder / "out") == earlier


def test_ctrl_c_prints_one_line(folder, monkeypatch, capsys):
    def interrupted(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("clusterlab.pipeline.read_table", interrupted)
    with pytest.raises(SystemExit) as ending:
        main(["segment", "shop.csv", "--out", "out"])
    assert (ending.value.code, capsys.readouterr().err) == (130, "clusterlab segment: stopped.\n")


def test_control_characters_do_not_reach_the_terminal(folder, shoppers, monkeypatch, capsys):
    shoppers(120, 0).rename(columns={"income": "in\x1b]0;x\x07\x9bcome"}).to_csv("odd.csv", index=False)
    main(["segment", "odd.csv", "--out", "out"])
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    main(["assign", "out/odd.segments.json", "odd.csv"])
    with pytest.raises(SystemExit):
        main(["assign", "out/odd.segments.json", "june.csv"])
    printed = "".join(capsys.readouterr())
    assert "come" in printed
    assert not set(printed) & set("\x1b\x07\x9b\r")


def test_an_oversized_file_is_refused_unread(folder, monkeypatch, capsys):
    with Path("huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    monkeypatch.delattr(Path, "open")
    with pytest.raises(SystemExit):
        main(["segment", "huge.csv", "--out", "out"])
    assert "larger than 50 MB" in capsys.readouterr().err


def test_help_loads_no_library():
    code = "import sys, atexit; atexit.register(lambda: print('numpy' in sys.modules))\n"
    code += "from clusterlab.command import main; main(['segment', '--help'])"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "--force" in printed
    assert printed.endswith("False\n")
