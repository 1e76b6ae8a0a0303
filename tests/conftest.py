import os
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path

import pytest

# As in the app: two test processes share the cores, and threads that spin would only slow both.
for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(pool, "1")


def pytest_itemcollected(item):
    if {"browser", "installed"} & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)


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
