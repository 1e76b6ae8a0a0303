"""Results out: the original rows with their clusters, cluster profiles, and small tables for homework."""

import codecs
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError

from ..preparing.prepared import Prepared
from ..preparing.recipe import Floats, Recipe
from ..summarising import Summarised
from ..table import Table, as_text, free_name, is_number_column
from .cells import Column, join, write_csv
from .xlsx import write_xlsx

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "\r": " "}
    # pdfLaTeX stops at these in text.
    | {"τ": r"$\tau$", "β": r"$\beta$", "λ": r"$\lambda$", "γ": r"$\gamma$", "η": r"$\eta$", "ω": r"$\omega$"}
    | {"Σ": r"$\Sigma$", "−": "$-$", "‖": r"$\|$", "²": "$^2$", "≥": r"$\geq$", "≤": r"$\leq$"}
)


def labelled_csv(
    table: Table,
    prepared: Prepared,
    labels: ArrayLike,
    memberships: ArrayLike | None = None,
    *,
    names: Sequence[str] = (),
    lines: bool = False,
) -> bytes:
    """Every row and column as typed, then its cluster, memberships, filled values and why it was left out.

    `labels` is (n,) and `memberships` (n, k), for the n rows of `prepared`; `names` has one for each cluster.
    With `lines`, a table from `one_row_each` gives the lines of its log, each with the cluster of its ID.
    """
    added = cluster_columns(table, prepared, labels, memberships, names)
    return extended_csv(*on_lines(table, added)) if lines else extended_csv(table, added)


def on_lines(table: Table, added: Mapping[str, Column]) -> tuple[Table, Mapping[str, Column]]:
    """The log behind a summary, and for each line what is added to its ID. Any other table is its own log."""
    if not isinstance(table, Summarised):
        return table, added
    rows, spread = table.row_of_line, {}
    lines = np.flatnonzero(rows >= 0)
    for name, column in added.items():
        text, numbers = column.block(0, len(table.frame))
        spread[name] = (
            Column(text=text.take(pa.array(rows, mask=rows < 0)))
            if column.numbers is None
            else Column(numbers=numbers[rows[lines]], rows=lines)
        )
    return table.log, spread


def row_sheets(title: str, table: Table, added: Mapping[str, Column]) -> dict[str, Any]:
    """A workbook's sheet of rows and, if they summarise a log, another of its lines."""
    lines = {"Lines": extended(*on_lines(table, added))} if isinstance(table, Summarised) else {}
    return {title: extended(table, added), **lines}


def extended_csv(table: Table, added: Mapping[str, Column]) -> bytes:
    """The table with more columns, keeping its comma or semicolon and its decimal mark.

    The file is UTF-8, marked as such for Excel unless it is plain ASCII.
    """
    decimal = table.options.decimal if table.kind == "text" else None
    delimiter = table.options.delimiter
    if delimiter not in (",", ";"):
        delimiter = ";" if decimal == "," else ","
    return _marked(write_csv(*extended(table, added), delimiter, decimal or "."))


def labelled_xlsx(
    table: Table,
    prepared: Prepared,
    labels: ArrayLike,
    memberships: ArrayLike | None = None,
    *,
    names: Sequence[str] = (),
    progress: Callable[[float, str], None] | None = None,
) -> bytes:
    """The rows of `labelled_csv` as a workbook, in which codes such as 007 are text cells."""
    added = cluster_columns(table, prepared, labels, memberships, names)
    return write_xlsx(row_sheets("Clusters", table, added), progress)


def cluster_profiles(prepared: Prepared, labels: ArrayLike) -> pd.DataFrame:
    """A row per cluster in order, noise (-1) last: its size, its share and its means in original units.

    A value that was filled in does not count.
    """
    clusters, members, sizes = np.unique(_checked(prepared, labels), return_inverse=True, return_counts=True)
    profiles: dict[str, Any] = {"cluster": clusters, "size": sizes, "share": sizes / sizes.sum()}
    originals = prepared.original(prepared.X)
    for name, values, known in zip(prepared.columns, originals.T, prepared.known.T, strict=True):
        header = free_name(name, [*profiles, *prepared.columns]) if name in profiles else name
        counts = np.bincount(members, known)
        profiles[header] = np.bincount(members, values * known) / np.where(counts, counts, np.nan)
    return pd.DataFrame(profiles).iloc[np.argsort(clusters < 0, kind="stable")].reset_index(drop=True)


def frame_csv(frame: pd.DataFrame) -> bytes:
    """A small table as CSV, without its index, with floats to 6 decimals and no live formulas."""
    columns = [Column(text=pa.array(cells, pa.string())) for cells in _shown(frame)]
    return _marked(write_csv(list(map(str, frame.columns)), columns, ",", "."))


def frame_latex(frame: pd.DataFrame) -> str:
    """A small table as a plain `tabular` that needs no package, without its index."""
    numeric = [is_number_column(values) for _, values in frame.items()]
    header = " & ".join(str(name).translate(_LATEX) for name in frame.columns)
    columns = [
        [cell.replace("-", "$-$") if is_number else _latex_text(cell) for cell in cells]
        for cells, is_number in zip(_shown(frame), numeric, strict=True)
    ]
    rows = [rf"{' & '.join(row)} \\" for row in zip(*columns, strict=True)]
    alignment = "".join("r" if is_number else "l" for is_number in numeric)
    top = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", rf"{header} \\", r"\hline"]
    return "\n".join([*top, *rows, r"\hline", r"\end{tabular}", ""])


def _latex_text(cell: str) -> str:
    """A long cell is wrapped, to keep its table on the page."""
    text = cell.translate(_LATEX)
    return rf"\parbox[t]{{5cm}}{{\raggedright {text}\strut}}" if len(cell) > 30 else text


def _shown(frame: pd.DataFrame) -> Iterator[list[str]]:
    def show(value: Any) -> str:
        if value is None or value is pd.NA or value != value:
            return ""
        return f"{value:z.6f}" if isinstance(value, float | np.floating) else str(value)

    return (list(map(show, values)) for _, values in frame.items())


def _marked(text: bytes) -> bytes:
    return text if text.isascii() else codecs.BOM_UTF8 + text


def _checked(prepared: Prepared, labels: ArrayLike) -> NDArray[np.int64]:
    labels = np.asarray(labels)
    if labels.shape != (len(prepared.rows),) or labels.dtype.kind not in "iu":
        raise UserError(
            f"labels must be {len(prepared.rows):,} whole numbers, one for each row that was used."
        )
    return labels.astype(np.int64)


def cluster_columns(
    table: Table,
    prepared: Prepared,
    labels: ArrayLike,
    memberships: ArrayLike | None = None,
    names: Sequence[str] = (),
) -> dict[str, Column]:
    """What an export adds to the table's own columns."""
    n_rows = len(table.frame)
    if len(prepared.rows) + prepared.n_skipped != n_rows or not set(prepared.chosen) <= set(table.frame):
        raise UserError("The prepared data comes from another table.")
    labels = _checked(prepared, labels)
    added = {"cluster": Column(numbers=labels, rows=prepared.rows)}
    if len(names):
        if labels.max() >= len(names):
            raise UserError(f"names must have an entry for each of the {labels.max() + 1} clusters.")
        places = np.full(n_rows, len(names))
        places[prepared.rows[labels >= 0]] = labels[labels >= 0]
        added["cluster_name"] = Column(text=pa.array([*names, ""], pa.string()).take(places))
    if memberships is not None:
        shares = np.asarray(memberships)
        if shares.ndim != 2 or len(shares) != len(prepared.rows) or shares.dtype.kind not in "biuf":
            raise UserError(f"memberships must have {len(prepared.rows):,} rows, and a column per cluster.")
        added |= {
            f"membership_{j}": Column(numbers=each, rows=prepared.rows) for j, each in enumerate(shares.T)
        }
    if prepared.imputed:
        values = np.zeros((n_rows, len(prepared.recipe.rules)))
        values[prepared.rows] = prepared.recipe.read(table.frame)[prepared.rows]
        added["imputed"] = filled_cells(prepared.recipe, values)
    if prepared.n_skipped:
        added["left_out_reason"] = Column(text=_reasons(table, prepared))
    return added


def extended(table: Table, added: Mapping[str, Column]) -> tuple[list[str], list[Column]]:
    """The headers and cells of the table as typed, and then the added columns."""
    headers = table.text.column_names
    taken = [*headers, *table.frame.columns]
    columns = [
        Column(text, values.to_numpy(np.float64, na_value=np.nan) if is_number_column(values) else None)
        for text, (_, values) in zip(table.text.columns, table.frame.items(), strict=True)
    ]
    if isinstance(table, Summarised):  # Nobody typed its numbers, so they take the log's decimal mark.
        rows = np.arange(len(table.frame))
        columns[1:] = [
            each if each.numbers is None else Column(None, each.numbers, rows) for each in columns[1:]
        ]
    return headers + [free_name(name, taken) for name in added], columns + list(added.values())


def filled_cells(recipe: Recipe, values: Floats) -> Column:
    """For each row, its missing values and what they were taken to be, such as "Age = 36; Region = North"."""
    marks, filled = np.full(len(values), "", dtype=object), recipe.filled(values)
    for rule, before, after in zip(recipe.rules, values.T, filled.T, strict=True):
        if rule.part == "depth":  # It follows from the latitude and longitude.
            continue
        rows = np.flatnonzero(np.isnan(before) & ~np.isnan(after))
        fills, which = np.unique(after[rows], return_inverse=True)
        words = [f"{fill:.15g}" if rule.reads_numbers else rule.in_words(fill) for fill in fills]
        name = (rule.name if rule.part else rule.column)[:100]
        marks[rows] += np.array([f"; {name} = {word[:100]}" for word in words], object)[which]
    return Column(text=pc.utf8_slice_codeunits(pa.array(marks, pa.string()), 2, 10_000))


def _reasons(table: Table, prepared: Prepared) -> Any:
    skipped = np.ones(len(table.frame), dtype=bool)
    skipped[prepared.rows] = False
    # Naming the first column and counting the rest keeps the cell short in a wide table.
    recipe, n_lacking = prepared.recipe, np.zeros(prepared.n_skipped, dtype=np.int64)
    first = n_lacking.copy()
    for position, name in reversed(list(enumerate(recipe.columns))):
        rule = next(each for each in recipe.rules if each.column == name)
        lacks = np.isnan(rule.read(table.frame[name][skipped]))
        first[lacks] = position
        n_lacking += lacks
    openings = pa.array([f"missing or not a number: {name[:100]}" for name in recipe.columns]).take(first)
    more = pc.if_else(n_lacking > 1, join(" and ", as_text(pa.array(n_lacking - 1)), " more"), "")
    given = pa.array(map(table.left_out_rows.get, np.flatnonzero(skipped).tolist()), pa.string())
    reasons = pc.coalesce(given, join(openings, more))
    return pc.replace_with_mask(pa.repeat(pa.scalar(""), len(skipped)), pa.array(skipped), reasons)
