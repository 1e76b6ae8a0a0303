"""Writing one sheet of xlsx in memory.

The libraries for this either spool rows to a temporary file, which an upload must never reach, or keep
an object for each cell, which a million rows cannot afford.
"""

import io
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from openpyxl.utils import get_column_letter

from algorithms import UserError

from ._writing import Column, concatenated, join, looks_like_formula, spans
from .table import as_text

_LONGEST_CELL = 32_767
_MOST_COLUMNS = 16_384
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_HEADER, _LITERAL, _DATE, _MOMENT = (f' s="{position}"' for position in range(1, 5))
"""The styles of `xl/styles.xml`, in its order."""


def _relations(**targets: str) -> str:
    links = (
        f'<Relationship Id="{kind}" Type="{_RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>'
    ),
    "_rels/.rels": _relations(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _relations(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
        '<sheets><sheet name="Clusters" sheetId="1" r:id="worksheet"/></sheets></workbook>'
    ),
    "xl/styles.xml": (
        f'<styleSheet {_MAIN}><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>'
        '<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>'
        '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
        '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
        '<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="5"><xf numFmtId="0" xfId="0"/>'
        '<xf numFmtId="0" fontId="1" xfId="0" applyFont="1" quotePrefix="1"/>'
        '<xf numFmtId="0" xfId="0" quotePrefix="1"/><xf numFmtId="164" xfId="0" applyNumberFormat="1"/>'
        '<xf numFmtId="165" xfId="0" applyNumberFormat="1"/></cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    ),
}


def write_xlsx(headers: list[str], columns: list[Column], dates: bool) -> bytes:
    """`dates` makes date cells of ISO dates, for sources in which they were dates."""
    if len(headers) > _MOST_COLUMNS:
        raise UserError(f"A sheet holds at most {_MOST_COLUMNS:,} columns. Download the CSV instead.")
    letters = [get_column_letter(position + 1) for position in range(len(headers))]
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, xml in _PARTS.items():
            with archive.open(path, "w") as part:
                part.write((_DECLARATION + xml).encode())
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(_top(headers, letters, len(columns[0].text)).encode())
            for start, stop in spans(columns):
                rows = as_text(pa.array(np.arange(start + 2, stop + 2)))
                cells = [
                    _cells(*column.block(start, stop), join(f'<c r="{letter}', rows, '"'), dates)
                    for letter, column in zip(letters, columns, strict=True)
                ]
                sheet.write(concatenated(join('<row r="', rows, '">', *cells, "</row>")))
            sheet.write(b"</sheetData></worksheet>")
    return file.getvalue()


def _top(headers: list[str], letters: list[str], n_rows: int) -> str:
    widths = "".join(
        f'<col min="{at}" max="{at}" width="{min(max(len(header) + 3, 19), 40)}" customWidth="1"/>'
        for at, header in enumerate(headers, 1)
    )
    openings = pa.array([f'<c r="{letter}1"' for letter in letters])
    names = "".join(_text_cells(pa.array(headers), openings, _HEADER).to_pylist())
    return (
        f'{_DECLARATION}<worksheet {_MAIN}><dimension ref="A1:{letters[-1]}{n_rows + 1}"/>'
        '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" '
        f'state="frozen"/></sheetView></sheetViews><cols>{widths}</cols><sheetData><row r="1">{names}</row>'
    )


def _cells(text: Any, numbers: NDArray[np.float64], openings: Any, dates: bool) -> Any:
    # A number cell would lose a currency sign, leading zeros or digits past the fifteenth.
    bare = pc.match_substring_regex(text, r"^\s*[-+−]?[0-9.,][0-9.,'’\pZ]*([eE][-+]?[0-9]+)?\s*$")
    coded = pc.match_substring_regex(text, r"^\s*[-+]?(0[0-9]+|[0-9]{16,})\s*$")
    is_number = pc.and_(pc.and_not(bare, coded), np.isfinite(numbers))
    cells = join(openings, "><v>", as_text(pa.array(numbers)), "</v></c>")
    if pc.all(is_number).as_py():
        return cells
    others = _text_cells(text, openings, pc.if_else(looks_like_formula(text), _LITERAL, ""))
    if dates:
        for pattern, style in (("%Y-%m-%d", _DATE), ("%Y-%m-%d %H:%M:%S", _MOMENT)):
            others = pc.coalesce(join(openings, f"{style}><v>", _serials(text, pattern), "</v></c>"), others)
    return pc.if_else(is_number, cells, others)


def _serials(text: Any, pattern: str) -> Any:
    """Excel's day count for each date in this form, and null for any other cell."""
    moments = pc.strptime(text, pattern, "s", error_is_null=True)
    days = pc.add(pc.divide(pc.cast(moments, pa.int64()), 86_400.0), 25_569)
    # Parsing forgives 30 February, and Excel miscounts before March 1900.
    exact = pc.greater(days, 61)
    written = pc.utf8_slice_codeunits(pc.cast(moments, pa.string()), 0, 19 if "%H" in pattern else 10)
    return pc.if_else(pc.and_(exact, pc.equal(written, text)), pc.cast(days, pa.string()), None)


def _text_cells(text: Any, openings: Any, style: Any) -> Any:
    if (pc.max(pc.utf8_length(text)).as_py() or 0) > _LONGEST_CELL:
        raise UserError(f"A cell is longer than xlsx allows, {_LONGEST_CELL:,} characters. Download the CSV.")
    escaped = pc.replace_substring_regex(text, "_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1")
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")):
        escaped = pc.replace_substring(escaped, character, entity)
    if pc.any(pc.match_substring_regex(escaped, r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]")).as_py():
        for code in {*range(32), 0xFFFE, 0xFFFF} - {9, 10, 13}:  # XML cannot hold these.
            escaped = pc.replace_substring(escaped, chr(code), f"_x{code:04X}_")
    cells = join(openings, style, ' t="inlineStr"><is><t xml:space="preserve">', escaped, "</t></is></c>")
    return pc.if_else(pc.equal(text, ""), "", cells)
