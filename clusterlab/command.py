"""The `clusterlab` command."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from streamlit.web import cli


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="clusterlab",
        description="Start Cluster Lab in your browser.",
        epilog="Other flags go to Streamlit, written with an equals sign: --server.port=8600",
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or saved file to open")
    known, flags = parser.parse_known_args(arguments)
    if known.file:
        if not known.file.is_file():
            parser.error(f"there is no file {known.file}. (Write Streamlit's flags as --name=value.)")
        os.environ["CLUSTERLAB_FILE"] = str(known.file.resolve())
    # Every visitor is shown FILE, so other machines are let in only when asked for.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    package = Path(__file__).parent
    app = next(folder / "app.py" for folder in (package, package.parent) if (folder / "app.py").exists())
    cli.main(["run", str(app), *flags], prog_name="clusterlab")
