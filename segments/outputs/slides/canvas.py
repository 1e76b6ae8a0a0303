"""Text and tables on a slide, at a size that fits. Lengths are in inches, and type in points.

template.pptx holds the theme and the layouts, and can be edited in PowerPoint.
"""

import io
import re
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
from .fitting import height_of, widest_word

_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's "No Style, No Grid"."""
_THEMED = range(6)
"""The colours of the palette that are the theme's accents, so that a new theme restyles them."""
_ON_DARK = "E9ECF1"
_LEAST_SIZE = 9
_CELL_MARGINS, _INDENT = 0.16, 0.22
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
    on_dark: bool = False
    depth: int = 0
    bullet: str = ""
    ink: int | None = None
    """The bullet's position in the palette."""
    scale: float = 1
    gap: float = 0.35
    """Above it, in lines."""

    @property
    def indent(self) -> float:
        return _INDENT * (1 + 2 * self.depth) if self.bullet else 0


def heading(text: str, gap: float = 1.2) -> Line:
    return Line(text.upper(), bold=True, muted=True, scale=0.75, gap=gap)


def writable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _UNWRITABLE.sub(" ", text)


def paint(colour: Any, ink: int | str) -> None:
    """With a position in the palette, or with six digits of RGB."""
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
        return self._slide("Finding", Line(finding, bold=True), 36, lines, 20)

    def add(self, title: str, note: str = "") -> Any:
        return self._slide("Title and note", Line(title, bold=True), 28, [Line(note)] if note else [], 16)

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
    texts = (height_of(line.text, round(size * line.scale), width - line.indent, line.bold) for line in lines)
    return sum(texts) + sum(line.gap for line in lines[1:]) * size / 72


def _write(shape: Any, lines: Sequence[Line], size: int) -> None:
    width, height = shape.width.inches - 0.2, shape.height.inches - 0.1
    while size > _LEAST_SIZE and height_of_lines(lines, size, width) > height:
        size -= 1
    for place, line in enumerate(lines):
        paragraph = shape.text_frame.add_paragraph() if place else shape.text_frame.paragraphs[0]
        paragraph.space_before = Pt(line.gap * size if place else 0)
        if line.bullet:
            properties = paragraph._p.get_or_add_pPr()
            properties.attrib.update({"marL": str(Inches(line.indent)), "indent": str(-Inches(_INDENT))})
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
        elif line.on_dark:
            paint(run.font.color, _ON_DARK)


def _run(paragraph: Any, text: str, size: float, bold: bool = False) -> Any:
    run = paragraph.add_run()
    run.text, run.font.size, run.font.bold = writable(text) or " ", Pt(round(size)), bold
    return run


def add_block(slide: Any, box: Box, ink: int | str) -> None:
    block = slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *box.emu)
    fill(block, ink)
    block.line.fill.background()


def row_heights(
    rows: Sequence[Sequence[str]],
    widths: Sequence[float],
    size: float,
    headed: bool = True,
    bold_column: int = 0,
) -> list[float]:
    def of_cell(text: str, width: float, bold: bool) -> float:
        return sum(height_of(line, size, max(width - _CELL_MARGINS, 0.1), bold) for line in text.split("\n"))

    return [
        0.08
        + max(
            of_cell(text, width, _is_bold(down, across, headed, bold_column))
            for across, (text, width) in enumerate(zip(row, widths, strict=True))
        )
        for down, row in enumerate(rows)
    ]


def _is_bold(down: int, across: int, headed: bool, bold_column: int) -> bool:
    return (headed and not down) or (across == bold_column and (bold_column > 0 or not headed))


def add_table(
    slide: Any,
    box: Box,
    rows: Sequence[Sequence[str]],
    shares: Sequence[float],
    *,
    size: int = 14,
    texts: int = 1,
    headed: bool = True,
    bold_column: int = 0,
    most_spare: float = 0.45,
    inks: Mapping[tuple[int, int], int | str] | None = None,
) -> None:
    """The columns part the width by their `shares`. The first `texts` are words, and the others numbers.

    The first row is in bold, or else the first column. `inks` fill cells, by row and column. The type shrinks
    until the rows fit and no word is broken.
    """
    widths = [box.width * share / sum(shares) for share in shares]

    def fits(size: int) -> bool:
        return sum(row_heights(rows, widths, size, headed, bold_column)) <= box.height and all(
            widest_word(text, size, _is_bold(down, across, headed, bold_column)) <= width - _CELL_MARGINS
            for down, row in enumerate(rows)
            for across, (text, width) in enumerate(zip(row, widths, strict=True))
            if text
        )

    size = next(filter(fits, range(size, _LEAST_SIZE, -1)), _LEAST_SIZE)
    heights = row_heights(rows, widths, size, headed, bold_column)
    spare = min(max(box.height - sum(heights), 0) / len(rows), most_spare)
    table = slide.shapes.add_table(len(rows), len(widths), *box.emu).table
    table._tbl.tblPr[0].text, table.first_row, table.horz_banding = _PLAIN_TABLE, headed, False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Inches(width)
    for down, (row, cells, height) in enumerate(zip(table.rows, rows, heights, strict=True)):
        row.height = Inches(height + spare)
        for across, (cell, text) in enumerate(zip(row.cells, cells, strict=True)):
            _write_cell(
                cell, text, size, _is_bold(down, across, headed, bold_column), centred=across >= texts
            )
            if inks and (down, across) in inks:
                fill(cell, inks[down, across])


def _write_cell(cell: Any, text: str, size: int, bold: bool, centred: bool) -> None:
    cell.vertical_anchor = MSO_ANCHOR.MIDDLE
    cell.margin_top = cell.margin_bottom = Inches(0.03)
    cell.margin_left = cell.margin_right = Inches(_CELL_MARGINS / 2 - 0.005)
    for place, line in enumerate(text.split("\n")):
        paragraph = cell.text_frame.add_paragraph() if place else cell.text_frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.CENTER if centred else PP_ALIGN.LEFT
        _run(paragraph, line, size, bold)
    rule = add_element(cell._tc.get_or_add_tcPr(), "a:lnB", w=Pt(0.75))
    add_element(add_element(rule, "a:solidFill"), "a:srgbClr", val="D5DAE3")
