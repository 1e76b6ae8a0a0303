"""The wheel's build hook.

The checkout is flat, as Streamlit wants it. Installed, names such as `data` would collide with users' own
modules, so the wheel nests every folder inside `clusterlab`, and their imports of each other follow.
"""

import ast
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGES = ("algorithms", "data", "segments", "lab", "ui", "pages")


def nested(source: str) -> str:
    """The source with each `from data… import` or `import data` of our packages moved under `clusterlab`."""
    lines = source.split("\n")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and not node.level and str(node.module).split(".")[0] in PACKAGES:
            lines[node.lineno - 1] = lines[node.lineno - 1].replace("from ", "from clusterlab.", 1)
        elif isinstance(node, ast.Import) and node.names[0].name in PACKAGES:
            lines[node.lineno - 1] = lines[node.lineno - 1].replace("import ", "from clusterlab import ", 1)
    return "\n".join(lines)


class Nest(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, self.copies = Path(self.root), TemporaryDirectory()
        if version == "editable":  # It points at the checkout, so that edits take effect.
            return
        folders = ("clusterlab", ".streamlit", *PACKAGES)
        for path in (root / "app.py", *(path for name in folders for path in (root / name).rglob("*"))):
            if not path.is_file() or "__pycache__" in path.parts or path.name == "_checkout.py":
                continue
            name = f"clusterlab/{path.relative_to(root).as_posix().removeprefix('clusterlab/')}"
            if path.suffix == ".py":
                source, path = path.read_text("utf-8"), Path(self.copies.name, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(nested(source), "utf-8")
            build_data["force_include"][str(path)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.copies.cleanup()
