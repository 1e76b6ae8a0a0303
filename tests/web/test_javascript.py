import shutil
import subprocess
from pathlib import Path


def test_the_unit_tests_of_the_browser_code_pass(require):
    node = require(shutil.which("node"), "Node.js")
    files = sorted(Path(__file__).parent.glob("*.test.js"))
    run = subprocess.run([node, "--test", *files], capture_output=True, text=True, timeout=120)
    assert files
    assert run.returncode == 0, run.stdout + run.stderr
