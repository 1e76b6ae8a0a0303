"""The host's own tables: files in one folder, which links name in place of holding their rows."""

import os
from contextlib import suppress
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached

from algorithms import UserError
from data import MAX_BYTES
from data.files import read_file
from data.keys import digest
from data.sources import Upload

TABLES_VARIABLE = "CLUSTERLAB_TABLES"
_BESIDE_THE_APP = Path(__file__).parents[1] / "tables"
_TEXT = {".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".json", ".jsonl", ".ndjson", ".arff"}
_BINARY = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".npy", ".gz", ".bz2", ".xz", ".zip"}


def hosted_files() -> dict[str, Path]:
    """The tables directly in the folder, by name, less hidden files and symbolic links that lead out."""
    folder = Path(os.environ.get(TABLES_VARIABLE) or _BESIDE_THE_APP).resolve()
    if not folder.is_dir():
        return {}
    return {
        path.name: path
        for path in sorted(folder.iterdir(), key=lambda path: path.name.casefold())
        if path.suffix.lower() in _TEXT | _BINARY
        and not path.name.startswith((".", "~$"))
        and path.name.isprintable()
        and path.is_file()
        and path.resolve().is_relative_to(folder)
    }


def hosted_table(name: str) -> Upload:
    """The file as it is now. A name is only ever looked up in the listing, and never made into a path."""
    if (path := hosted_files().get(name)) is None:
        raise UserError(f"This server no longer has {name}. Ask its host for the file.")
    try:
        status = path.stat()
        content, content_id = _read(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
    except OSError as error:
        raise UserError(f"This server cannot read {name}: {error.strerror}. Tell its host.") from None
    return Upload(content, name, private=False, hosted=content_id)


def hosted_content(name: str, content_id: str) -> bytes:
    """The content that a link names, or nothing if the file has changed or gone."""
    with suppress(UserError):
        if (table := hosted_table(name)).hosted == content_id:
            return table.content
    return b""


def why_missing(name: str) -> str:
    if name in hosted_files():
        return (
            f"{name} has changed on this server since this was made, so the result would not be the same. "
            "Ask for a new link, or open today's table from the first screen."
        )
    return f"This server does not have {name} among its tables. Ask for the file, or for a saved file."


@cached(LRUCache(MAX_BYTES, getsizeof=lambda read: len(read[0])), lock=Lock())
def _read(path: Path, version: tuple[int, ...]) -> tuple[bytes, str]:
    """Cached, so that all visitors hold the same bytes."""
    content = read_file(path)
    return content, digest(content)
