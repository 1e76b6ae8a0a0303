import subprocess
import sys

import pytest

from benchmarks.serving import ROOT
from clusterlab.command import main


def test_the_wheel_adds_one_name_and_holds_the_whole_app(installed):
    files = {path.relative_to(installed).as_posix() for path in installed.rglob("*") if path.is_file()}
    assert {name.split("/")[0] for name in files if ".dist-info" not in name} == {"clusterlab"}
    for name in (
        "app.py",
        "pages/ercan.py",
        "ui/web/bundle.js",
        "data/lessons.toml",
        ".streamlit/config.toml",
    ):
        assert f"clusterlab/{name}" in files
    metadata = next(installed.glob("*.dist-info/METADATA")).read_text("utf-8")
    assert metadata.count("Requires-Dist") == len((ROOT / "requirements.txt").read_text().split())


def test_the_installed_libraries_stand_alone(installed):
    code = """
import sys
from clusterlab.algorithms import SteppedKMeans
from clusterlab.data import prepare, read_table
X = prepare(read_table(b"x,y\\n0,0\\n0,2\\n9,0\\n9,2", "a.csv")).X
model = SteppedKMeans(2, n_init=5, random_state=0).fit(X)
print(model.inertia_, {"streamlit", "data", "algorithms"} & set(sys.modules))
"""
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=installed, text=True).strip() == "4.0 set()"
    )


def test_the_command_explains_a_missing_file(capsys):
    with pytest.raises(SystemExit):
        main(["nowhere.csv"])
    assert "there is no file nowhere.csv" in capsys.readouterr().err
