"""Text and tables on a slide, at a size that fits. Lengths are in inches, and type in points.

template.pptx holds the theme and the layouts, and can be edited in PowerPoint.
"""

import io
import re
import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Inches, Pt

from ..colours import digits

_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's "No Style, No Grid"."""
_THEMED = range(6)
"""The segments whose colours are the theme's accents, so that a new theme restyles them."""
_LEAST_SIZE, _LEADING = 9, 1.2
_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def emu(self) -> list[Inches]:
        return list(map(Inches, self))


GREY = "C3C9D3"
BODY = Box(0.6, 1.8, 12.13, 5.15)


@dataclass(frozen=True)
class Line:
    """A paragraph."""

    text: str
    bold: bool = False
    muted: bool = False
    bullet: str = ""
    ink: int | None = None
    """The segment whose colour the bullet has."""
    scale: float = 1
    gap: float = 0.35
    """Above it, in lines."""


def heading(text: str, gap: float = 1.2) -> Line:
    return Line(text.upper(), bold=True, muted=True, scale=0.75, gap=gap)


def writable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _UNWRITABLE.sub(" ", text)


def width_of(text: str, size: float) -> float:
    """A little over its width in Arial. The fonts that will draw it are not at hand."""

    def ems(letter: str) -> float:
        if letter in "mwMW%@…" or unicodedata.east_asian_width(letter) in "WF":
            return 1 if letter > "z" else 0.9
        return 0.3 if letter in " ijlftrI.,:;'()-·/" else 0.72 if letter.isupper() else 0.57

    return sum(map(ems, text)) * size / 72


def height_of(text: str, size: float, width: float) -> float:
    room = max(1, int(len(text) * width / (width_of(text, size) or 1)))
    return max(1, len(textwrap.wrap(text, room))) * size * _LEADING / 72


def paint(colour: Any, ink: int | str) -> None:
    """With a segment's colour, or with six digits of RGB."""
    if isinstance(ink, int) and ink in _THEMED:
        colour.theme_color = getattr(MSO_THEME_COLOR, f"ACCENT_{ink + 1}")
    else:
        colour.rgb = RGBColor.from_string(ink if isinstance(ink, str) else digits(ink))


def fill(shape: Any, ink: int | str) -> None:
    shape.fill.solid()
    paint(shape.fill.fore_color, ink)


def add_element(parent: Any, tag: str, **attributes: object) -> Any:
    """For what python-pptx has no property for."""
    parent.append(child := OxmlElement(tag))
    child.attrib.update({name: str(value) for name, value in attributes.items()})
    return child


class Deck:
    def __init__(self) -> None:
        self._file: Any = Presentation(str(Path(__file__).with_name("template.pptx")))

    def open_with(self, finding: str, lines: Sequence[Line]) -> Any:
        about = self._file.core_properties
        about.title, about.created, about.modified = writable(finding)[:255], *[datetime.now(UTC)] * 2
        return self._slide("Finding", Line(finding, bold=True), 40, lines, 20)

    def add(self, title: str, note: str = "") -> Any:
        return self._slide("Title and note", Line(title, bold=True), 28, [Line(note)] * bool(note), 16)

    def _slide(self, layout: str, title: Line, title_size: int, lines: Sequence[Line], size: int) -> Any:
        slide = self._file.slides.add_slide(self._file.slide_layouts.get_by_name(layout))
        above, below = slide.placeholders
        _write(above, [title], title_size)
        if lines:
            _write(below, lines, size)
        else:
            below.element.getparent().remove(below.element)
        return slide

    def to_bytes(self) -> bytes:
        self._file.save(file := io.BytesIO())
        return file.getvalue()


def add_text(slide: Any, box: Box, lines: Sequence[Line], size: int = 16, centred: bool = False) -> None:
    shape = slide.shapes.add_textbox(*box.emu)
    shape.text_frame.word_wrap, shape.text_frame.margin_left = True, 0
    shape.text_frame.vertical_anchor = MSO_ANCHOR.MIDDLE if centred else MSO_ANCHOR.TOP
    _write(shape, lines, size)


def height_of_lines(lines: Sequence[Line], size: float, width: float) -> float:
    texts = (
        height_of(line.text, size * line.scale * (1.07 if line.bold else 1), width - 0.25 * bool(line.bullet))
        for line in lines
    )
    return sum(texts) + sum(line.gap for line in lines[1:]) * size / 72


def _write(shape: Any, lines: Sequence[Line], size: int) -> None:
    while size > _LEAST_SIZE and height_of_lines(lines, size, shape.width.inches) > shape.height.inches - 0.1:
        size -= 1
    for place, line in enumerate(lines):
        paragraph = shape.text_frame.add_paragraph() if place else shape.text_frame.paragraphs[0]
        paragraph.space_before = Pt(line.gap * size * bool(place))
        if line.bullet:
            properties = paragraph._p.get_or_add_pPr()
            properties.attrib.update({"marL": str(Inches(0.22)), "indent": str(-Inches(0.22))})
            if line.ink is not None:
                tag, value = (
                    ("schemeClr", f"accent{line.ink + 1}")
                    if line.ink in _THEMED
                    else ("srgbClr", digits(line.ink))
                )
                add_element(add_element(properties, "a:buClr"), f"a:{tag}", val=value)
            add_element(properties, "a:buChar", char=line.bullet)
        run = _run(paragraph, line.text, size * line.scale, line.bold)
        if line.muted:
            run.font.color.theme_color = MSO_THEME_COLOR.TEXT_2


def _run(paragraph: Any, text: str, size: float, bold: bool = False) -> Any:
    run = paragraph.add_run()
    run.text, run.font.size, run.font.bold = writable(text) or " ", Pt(round(size)), bold
    return run


def add_block(slide: Any, box: Box, ink: int | str) -> None:
    block = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.emu)
    fill(block, ink)
    block.line.fill.background()


def row_heights(rows: Sequence[Sequence[str]], widths: Sequence[float], size: float) -> list[float]:
    return [
        0.08
        + max(
            height_of(text, size * (1.02 if place else 1.08), width - 0.2)
            for text, width in zip(row, widths, strict=True)
        )
        for place, row in enumerate(rows)
    ]


def add_table(
    slide: Any,
    box: Box,
    rows: Sequence[Sequence[str]],
    shares: Sequence[float],
    *,
    size: int = 14,
    texts: int = 1,
    headed: bool = True,
    inks: Mapping[tuple[int, int], int | str] | None = None,
) -> None:
    """The columns part the width by their `shares`. The first `texts` are words, and the others numbers.

    The first row is in bold, or else the first column. `inks` fill cells, by row and column.
    """
    widths = [box.width * share / sum(shares) for share in shares]
    while size > _LEAST_SIZE and sum(row_heights(rows, widths, size)) > box.height:
        size -= 1
    heights = row_heights(rows, widths, size)
    spare = min(max(box.height - sum(heights), 0) / len(rows), 0.45)
    table = slide.shapes.add_table(len(rows), len(widths), *box.emu).table
    table._tbl.tblPr[0].text, table.first_row, table.horz_banding = _PLAIN_TABLE, headed, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Inches(width)
    for down, (row, cells, height) in enumerate(zip(table.rows, rows, heights, strict=True)):
        row.height = Inches(height + spare)
        for across, (cell, text) in enumerate(zip(row.cells, cells, strict=True)):
            cell.vertical_anchor, cell.margin_top, cell.margin_bottom = MSO_ANCHOR.MIDDLE, *[Inches(0.03)] * 2
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.LEFT if across < texts else PP_ALIGN.CENTER
            _run(paragraph, text, size, bold=not (down if headed else across))
            rule = add_element(cell._tc.get_or_add_tcPr(), "a:lnB", w=Pt(0.75))
            add_element(add_element(rule, "a:solidFill"), "a:srgbClr", val="D5DAE3")
            if inks and (down, across) in inks:
                fill(cell, inks[down, across])
