"""How each stored format read its files.

Formats 1 to 3 stored only the options that the user gave, and named columns and rows as the reader of
their day found them, mistakes included. They open with `ReadOptions(rules=N)`, which turns later rules off.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from . import format_1, format_2, format_3


@dataclass(frozen=True)
class ReadingRules:
    """The defaults are today's."""

    encoding: Callable[[bytes], str | None] | None = None
    """A guess to use in place of today's."""
    sheet_numbers: int | None = None
    """If given, the sheet is the first with this many numbers near its top."""
    last_total: str | None = None
    """If given, only a last row whose name matches this is left out as a total."""
    full_layout: bool = True
    """Finds headers of several rows, repeated headers, footers, merged cells and tabs that only align."""
    marked_cells: bool = True
    """Knows flags after numbers, bounds, lists of ticked boxes, and NA as a name."""
    arff_and_periods: bool = True
    """Reads ARFF as such, and Parquet's periods as dates."""
    whole_arff_text: bool = True
    """Text in ARFF keeps a final ".0"."""
    header_above_index: bool = True
    """Finds the header of a table of words whose only numbers are an unnamed index."""
    strict_total_names: bool = True
    """A name such as "Total Recall" does not make a total of a row that is near a sum by chance."""
    all_currencies: bool = True
    """Reads amounts such as "RM 12.50" or "12 MXN" as numbers."""
    merged_xlsb: bool = True
    """Fills the merged cells of an xlsb, as of other workbooks."""
    minus_beside_plus: bool = True
    """Keeps "-" in a column of words that has "+"."""
    labelled_ends: bool = True
    """Reads 4+ and "10 - Extremely likely" as numbers, in a column of those."""
    fuller_summaries: bool = True
    """A summary gives a series its shape, joins year, month and day into a date, has no "Total Total",
    leaves tenure out where nobody is new, and takes a column of refunds off the amounts."""
    amount: Callable[[list[str]], str | None] | None = None
    quantity: Callable[[list[str], str], str | None] | None = None
    """Choices among a log's headings, to use in place of today's."""


_FORMAT_3 = ReadingRules(
    header_above_index=False,
    strict_total_names=False,
    all_currencies=False,
    merged_xlsb=False,
    minus_beside_plus=False,
    labelled_ends=False,
    fuller_summaries=False,
    amount=format_3.amount,
    quantity=format_3.quantity,
)
_FORMAT_2 = replace(_FORMAT_3, encoding=format_2.encoding, whole_arff_text=False)
_FORMAT_1 = replace(
    _FORMAT_2,
    encoding=format_1.encoding,
    sheet_numbers=6,
    last_total=r"(?i)^\s*((grand )?totals?|sum|average|summe|gesamt|合计|总计):?\s*$",
    full_layout=False,
    marked_cells=False,
    arff_and_periods=False,
)
READING_RULES = {1: _FORMAT_1, 2: _FORMAT_2, 3: _FORMAT_3, 4: ReadingRules()}
