import contextlib
import socket
import subprocess
import sys

import psutil
import pytest

from benchmarks.serving import ROOT, free_port, wait_until_up
from clusterlab.command import main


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
