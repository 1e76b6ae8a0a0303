import contextlib
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from benchmarks.serving import ROOT, free_port, wait_until_up
from clusterlab.command import main
from lab.hosted import TABLES_VARIABLE


def test_the_wheel_adds_one_name_and_holds_the_whole_app(installed):
    files = {path.relative_to(installed).as_posix() for path in installed.rglob("*") if path.is_file()}
    assert {name.split("/")[0] for name in files if ".dist-info" not in name} == {"clusterlab"}
    for name in (
        "app.py",
        "pages/ercan.py",
        "ui/web/bundle.js",
        "lab/lessons.toml",
        ".streamlit/config.toml",
    ):
        assert f"clusterlab/{name}" in files
    assert "clusterlab/_checkout.py" not in files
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


def test_the_command_names_the_hosts_tables(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("streamlit.web.cli.main", lambda *arguments, **options: None)
    monkeypatch.setattr("os.environ", environment := {})
    main(["--tables", str(tmp_path)])
    assert environment[TABLES_VARIABLE] == str(tmp_path.resolve())
    with pytest.raises(SystemExit):
        main(["--tables", str(tmp_path / "nowhere")])
    assert "there is no folder" in capsys.readouterr().err


def test_one_command_starts_and_ends_the_replicas():
    port = next(port for port in iter(free_port, None) if is_free(port + 1))
    command = [sys.executable, "-c", "from clusterlab.command import main; main()", "--replicas=2"]
    starter = subprocess.Popen([*command, f"--server.port={port}"], cwd=ROOT, stdout=subprocess.DEVNULL)
    try:
        for each in (port, port + 1):
            wait_until_up(f"http://127.0.0.1:{each}/lab/_stcore/health", starter)
        replicas = psutil.Process(starter.pid).children()
    finally:
        starter.terminate()
    assert starter.wait(60) == 0
    assert [replica.is_running() for replica in replicas] == [False, False]


def is_free(port):
    with socket.socket() as probe, contextlib.suppress(OSError):
        probe.bind(("127.0.0.1", port))
        return True
    return False


NAMES = """
import sys
import clusterlab
assert "numpy" not in sys.modules
assert clusterlab.algorithms.SteppedKMeans and clusterlab.data.prepare
assert clusterlab.segments.segment is clusterlab.segment
from clusterlab.lab.links import from_token
from clusterlab.data.sources import Upload
assert from_token is clusterlab.lab.links.from_token and Upload.__module__.endswith("data.sources")
assert Upload is sys.modules[Upload.__module__].Upload
print(clusterlab.data.__file__)
"""


def test_the_libraries_are_attributes_of_the_installed_package(installed):
    found = subprocess.check_output([sys.executable, "-c", NAMES], cwd=installed, text=True)
    assert found.strip() == str(installed / "clusterlab" / "data" / "__init__.py")


def test_an_editable_install_runs_the_checkout(tmp_path):
    build = f"from hatchling.build import build_editable; build_editable({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=ROOT, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    code = f"import site; site.addsitedir('site'){NAMES}"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert Path(found.strip()).samefile(ROOT / "data" / "__init__.py")
