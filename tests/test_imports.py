"""What the import check cannot say: no package imports another's underscore modules or names."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = ("algorithms", "data", "segments", "lab", "ui", "pages", "clusterlab")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{each.name}" for each in node.names)


@pytest.mark.parametrize("package", PACKAGES)
def test_no_package_imports_what_is_private_to_another(package):
    others = tuple(f"{other}." for other in PACKAGES if other != package)
    private = [
        (path.name, name)
        for path in (ROOT / package).rglob("*.py")
        for name in imported(path)
        if name.startswith(others) and "._" in name.replace(".__", ".")
    ]
    assert private == []
