"""The `clusterlab` command."""

import argparse
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from .arguments import pipeline_parser

_PIPELINE = ("segment", "assign")


def _run_replicas(app: Path, count: int, flags: Sequence[str]) -> int:
    """On consecutive ports. When one ends, or this command is told to, all do."""
    ports = [flag.partition("=")[2] for flag in flags if flag.startswith("--server.port=")]
    first = int(ports[-1]) if ports and ports[-1].isdigit() else 8501
    os.environ.setdefault("STREAMLIT_SERVER_COOKIE_SECRET", secrets.token_hex(32))
    os.environ["CLUSTERLAB_REPLICAS"] = str(count)
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(app),
        "--server.headless=true",
        "--server.baseUrlPath=lab",
    ]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    replicas = [subprocess.Popen([*command, *flags, f"--server.port={first + i}"]) for i in range(count)]
    try:
        while all(replica.poll() is None for replica in replicas):
            time.sleep(0.5)
    except KeyboardInterrupt:
        return 0
    finally:
        for replica in replicas:
            replica.terminate()
        for replica in replicas:
            replica.wait()
    return 1


def main(arguments: Sequence[str] | None = None) -> None:
    first, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    # A file of that name, with nothing but flags after it, is still opened.
    if first in _PIPELINE and not (Path(first).is_file() and all(each.startswith("-") for each in rest)):
        _run_pipeline([first, *rest])
    else:
        _serve(arguments)


def _run_pipeline(arguments: Sequence[str]) -> None:
    given = vars(pipeline_parser().parse_args(arguments))
    parser = given["parser"]
    try:
        from .pipeline import run  # It takes seconds, which Ctrl-C may interrupt too.

        run(given)
    except ValueError as error:
        parser.error(str(error))
    except OSError as error:
        parser.error(f"{error.filename or 'The output'}: {error.strerror}.")
    except KeyboardInterrupt:
        parser.exit(128 + signal.SIGINT, f"{parser.prog}: stopped.\n")


def _serve(arguments: Sequence[str] | None) -> None:
    parser = argparse.ArgumentParser(
        prog="clusterlab",
        description="Start Cluster Lab in your browser. Without a browser, `clusterlab segment` finds "
        "segments in a table and `clusterlab assign` labels new rows; each has its own --help.",
        epilog="Other flags go to Streamlit, written with an equals sign: --server.port=8600",
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or saved file to open")
    parser.add_argument(
        "--replicas",
        type=int,
        metavar="N",
        help="start N servers under /lab, for deploy/nginx.conf to share out",
    )
    parser.add_argument(
        "--tables", type=Path, metavar="DIR", help="a folder of tables to offer every visitor"
    )
    known, flags = parser.parse_known_args(arguments)
    if known.file:
        if not known.file.is_file():
            parser.error(f"there is no file {known.file}. (Write Streamlit's flags as --name=value.)")
        os.environ["CLUSTERLAB_FILE"] = str(known.file.resolve())
    if known.tables:
        if not known.tables.is_dir():
            parser.error(f"there is no folder {known.tables}.")
        os.environ["CLUSTERLAB_TABLES"] = str(known.tables.resolve())
    # Every visitor is shown FILE, so other machines are let in only when asked for.
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    package = Path(__file__).parent
    app = next(folder / "app.py" for folder in (package, package.parent) if (folder / "app.py").exists())
    if known.replicas is not None:
        if not 1 <= known.replicas <= 64:
            parser.error("--replicas takes a number from 1 to 64.")
        sys.exit(_run_replicas(app, known.replicas, flags))
    from streamlit.web import cli

    cli.main(["run", str(app), *flags], prog_name="clusterlab")
