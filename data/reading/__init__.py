"""From the bytes of a file to a `Table`: each format yields cells, which become a table in one place."""

import re
from dataclasses import replace

import pyarrow as pa

from algorithms import UserError

from ..limits import check_bytes
from ..table import ReadOptions, Table
from .decoding import to_utf8
from .delimited import read_delimited
from .grid import Reading
from .records import looks_like_json, read_json
from .typed import read_npy, read_parquet
from .unpacking import unpacked
from .weka import looks_like_arff, read_arff
from .workbook import Workbook, workbook_kind

_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "an image",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar": "an archive that must be unpacked first",
}
_MARKUP = re.compile(rb"\s*(<(\?xml|!doctype|(html|table|svg)[\s>](?![^\r\n<]*[,;\t]))|\{\\rtf)", re.I)
_NOT_A_TABLE = "This is {}, not a table. Save the data as CSV or xlsx."


def read_table(content: bytes, name: str, options: ReadOptions | None = None) -> Table:
    """Read delimited text, a workbook, Parquet, JSON, ARFF or npy, in time and memory linear in the cells.

    The content decides the format, and `options` overrides whatever else is detected. Anything that is
    not a table, or is past the limits, raises ValueError with a message meant for the user.
    """
    if not isinstance(content, bytes | bytearray):
        raise UserError(
            f"content must be the bytes of a file; got {type(content).__name__}. "
            "Pass Path(name).read_bytes() for a path, or text.encode() for text."
        )
    check_bytes(len(content), "The file")
    reading = Reading(name, options)
    try:
        table = _read(unpacked(bytes(content), reading), reading)
    finally:
        # Arrow would keep its working memory, which the clustering that follows cannot use.
        pa.default_memory_pool().release_unused()
    return replace(table, notices=tuple(reading.notices), options=reading.used)


def sheet_names(content: bytes) -> tuple[str, ...]:
    """A workbook's sheets, even if the chosen one holds no table. Any other file has none."""
    try:
        content = unpacked(content, Reading())
        return Workbook(content).sheets if workbook_kind(content) else ()
    except UserError:
        return ()


def _read(content: bytes, reading: Reading) -> Table:
    if workbook_kind(content):
        return Workbook(content).read(reading)
    if content.startswith((b"PAR1\x15", b"PAR1\x00")) or content[:4] == content[-4:] == b"PAR1":
        return read_parquet(content, reading)
    if content.startswith(b"\x93NUMPY"):
        return read_npy(content, reading)
    for signature, what in _OTHER_FORMATS.items():
        if re.match(signature, content, re.DOTALL):
            raise UserError(_NOT_A_TABLE.format(what))
    text = to_utf8(content, reading)
    if not text or text.isspace():
        raise UserError("The file is empty. It needs at least one row of numbers.")
    if _MARKUP.match(text):
        raise UserError(_NOT_A_TABLE.format("a web page, XML or rich text"))
    if looks_like_arff(text) and reading.rules.arff_and_periods:
        return read_arff(text, reading)
    return (read_json if looks_like_json(text, reading.name) else read_delimited)(text, reading)
