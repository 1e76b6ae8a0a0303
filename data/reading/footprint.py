"""How much memory a file will take to read, for a server that has to find the room first."""

import io
from contextlib import suppress
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq

from ..limits import MAX_CELLS
from .grid import Reading
from .records import looks_like_json
from .unpacking import unpacked
from .workbook import workbook_kind

_FOR_A_CELL = 27
_WORKBOOK_PROCESS = 20_000_000


def bytes_to_read(content: bytes) -> int:
    """About the peak of `read_table`, with the process that reads a workbook. The factors are measured."""
    size = len(content := unpacked(content, Reading()))
    if kind := workbook_kind(content):
        if kind != "xls":
            size = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
        return _WORKBOOK_PROCESS + size * (3 if kind in ("xlsx", "ods") else 8)
    if looks_like_json(content[:4096].removeprefix(b"\xef\xbb\xbf"), ""):
        return 5 * size + 400 * content.count(b"{") + 40 * content.count(b",")
    if content.startswith(b"\x93NUMPY"):
        return 6 * size
    cells = max(map(content.count, b",;\t| ")) + content.count(b"\n")
    if content.startswith(b"PAR1"):
        with suppress(pa.ArrowException, OSError):  # The reader says what is wrong with it.
            shape = pq.read_metadata(pa.BufferReader(content))
            cells = shape.num_rows * shape.num_columns
    return 2 * size + _FOR_A_CELL * min(cells, MAX_CELLS)
