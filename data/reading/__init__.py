"""From the bytes of a file to a `Table`: each format yields text cells, which are then typed in one place."""

import re
from dataclasses import replace

import pyarrow as pa

from algorithms import UserError

from ..limits import check_bytes
from ..table import ReadOptions, Table
from ..wording import Notes
from .delimited import read_delimited
from .encoding import to_utf8
from .parquet import read_parquet
from .records import looks_like_json, read_json
from .workbook import read_workbook

_SAVE_AS = "Save the data as CSV or xlsx."
_OTHER_FORMATS = (
    (rb"%PDF-", f"This is a PDF, not a table. {_SAVE_AS}"),
    (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP",
        f"This is an image, not a table. {_SAVE_AS}",
    ),
    (
        rb"\xd0\xcf\x11\xe0",
        "This is an old Excel file (.xls), another old Office file, or a workbook with a password. "
        "Save it as xlsx without a password, or as CSV.",
    ),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "This is a compressed archive. Unpack it and use the table inside.",
    ),
)
_MARKUP = re.compile(rb"\s*(<(\?xml|!doctype|(html|table|svg)[\s>](?![^\r\n<]*[,;\t]))|\{\\rtf)", re.I)


def read_table(content: bytes, name: str, options: ReadOptions | None = None) -> Table:
    """Read delimited text, xlsx, Parquet or JSON, in time and memory linear in the cells.

    The content decides the format, and `options` overrides whatever else is detected. Anything that is
    not a table, or is past the limits, raises ValueError with a message meant for the user.
    """
    check_bytes(len(content), "The file")
    try:
        return _read(content, name, options or ReadOptions())
    finally:
        # Arrow would keep its working memory, which the clustering that follows cannot use.
        pa.default_memory_pool().release_unused()


def _read(content: bytes, name: str, options: ReadOptions) -> Table:
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return read_workbook(content, name, options)
    if content.startswith((b"PAR1\x15", b"PAR1\x00")) or content[:4] == content[-4:] == b"PAR1":
        return read_parquet(content, name, options)
    for signature, message in _OTHER_FORMATS:
        if re.match(signature, content, re.DOTALL):
            raise UserError(message)

    notes = Notes()
    text, encoding = to_utf8(content, options.encoding, notes)
    if not text or text.isspace():
        raise UserError("The file is empty. It needs at least one row of numbers.")
    if _MARKUP.match(text):
        raise UserError(f"This is a web page, XML or rich text, not a table. {_SAVE_AS}")
    read = read_json if looks_like_json(text, name) else read_delimited
    return read(text, name, replace(options, encoding=encoding), notes)
