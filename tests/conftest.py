import os
import subprocess
import sys
import warnings
import zipfile
from collections import Counter
from itertools import chain
from pathlib import Path

import pytest

# As in the app: two test processes share the cores, and threads that spin would only slow both.
for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(pool, "1")

SLOW_LIST = Path(__file__).with_name("slow.txt")
SLOW = set(SLOW_LIST.read_text("utf-8").split())
QUICK_SECONDS = 0.4
"""For all the cases of a test together."""


def pytest_addoption(parser):
    parser.addoption("--list-slow", action="store_true", help="rewrite tests/slow.txt from this run")


def pytest_itemcollected(item):
    """A new test is quick unless it needs a browser, a wheel or a run of the whole app."""
    is_heavy = {"browser", "installed"} & set(item.fixturenames) or hasattr(item.module, "AppTest")
    if is_heavy or item.nodeid.partition("[")[0] in SLOW:
        item.add_marker(pytest.mark.slow)


def pytest_terminal_summary(terminalreporter, config):
    if config.getoption("list_slow"):
        seconds = Counter()
        for report in chain(*(terminalreporter.getreports(outcome) for outcome in ("", "passed", "failed"))):
            seconds[report.nodeid.partition("[")[0]] += report.duration
        slow = (SLOW - seconds.keys()) | {name for name in seconds if seconds[name] > QUICK_SECONDS}
        listed = sorted(name for name in slow if not name.startswith("tests/browser/"))
        SLOW_LIST.write_text("".join(f"{name}\n" for name in listed), "utf-8")


@pytest.fixture(scope="session")
def require():
    """Skip loudly without an outside tool, except in CI, where it must be there."""

    def check(found, tool):
        if not found and os.environ.get("CI"):
            pytest.fail(f"CI needs {tool}.")
        if not found:
            warnings.warn(f"TESTS SKIPPED: {tool} was not found.", stacklevel=2)
            pytest.skip(f"{tool} was not found")
        return found

    return check


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder holding what the wheel puts into site-packages."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=Path(__file__).parent.parent, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"
