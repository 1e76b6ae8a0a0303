"""Taking a table out of its archive."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

from algorithms import UserError

from ..limits import MAX_BYTES, check_bytes
from ..wording import named, quoted
from .formatting import UNPACKING_ERRORS
from .grid import Reading
from .workbook import workbook_kind

_STREAMS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_NO_TABLE = re.compile(
    r"(^|/)(__MACOSX/|\.[^./]|(index|thumbs\.db|desktop\.ini)$)|(/|\.(md|rst|pdf|docx?|names|html?|png|jpe?g))$",
    re.IGNORECASE,
)
_PAPERS = re.compile(r"(^|/)(read ?me|licen[cs]e)", re.IGNORECASE)
_TABLE = re.compile(r"\.([ct]sv|xls.?|ods|parquet|jsonl?|arff|npy)$", re.IGNORECASE)


def unpacked(content: bytes, reading: Reading) -> bytes:
    """The one file inside a gzip, bzip2, xz or zip. Any other file is returned as it is."""
    opener = next((opener for mark, opener in _STREAMS.items() if re.match(mark, content)), None)
    try:
        if opener:
            content = opener(io.BytesIO(content)).read(MAX_BYTES + 1)
        elif content.startswith((b"PK\x03\x04", b"PK\x05\x06")) and not workbook_kind(content):
            archive = ZipFile(io.BytesIO(content))
            content = archive.open(_only_table(archive.namelist(), reading)).read(MAX_BYTES + 1)
    except UNPACKING_ERRORS:
        raise UserError("This compressed file is damaged or has a password. Use the table inside.") from None
    check_bytes(len(content), "Once unpacked, this file")
    return content


def _only_table(members: list[str], reading: Reading) -> str:
    """A name like a readme's or a licence's counts only where there is no other."""
    files = [name for name in members if not _NO_TABLE.search(name)]
    tables = list(filter(_TABLE.search, files))
    names = [name for name in files if not _PAPERS.search(name)] or tables or files
    if len(names) != 1 or names[0].endswith(".xml"):
        holds = f" It holds {named(names)}." if names else ""
        raise UserError(f"This zip file is not a workbook or one table.{holds} Unpack it and use one table.")
    if others := [name for name in tables if name != names[0]]:
        reading.doubt(
            "other tables",
            f"Only {quoted(names[0])} is used, though the zip file also holds {named(others)}.",
        )
    return names[0]
