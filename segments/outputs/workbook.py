"""The workbook: every row with its segment, the profiles, the columns and the method."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms import Progress
from data.table import free_name
from data.writing.cells import Column
from data.writing.export import cluster_columns, extended_csv, on_lines, row_sheets
from data.writing.xlsx import frame_sheet, write_xlsx

from ..findings import Findings
from ..language.profile import Statistic, statistics_of
from ..measures.analysis import Analysis
from .outcome import outcome_frame
from .tables import column_uses

_MOST_LEVELS = 50
_NUMBERING = (
    "The column cluster counts from 0, as in Python. Slides and the report number the segments from 1."
)


def workbook(analysis: Analysis, findings: Findings, progress: Progress) -> bytes:
    outcomes = outcome_frame(findings.summary, findings.names)
    sheets = {
        **row_sheets("Rows", analysis.table, _added(analysis, findings.names)),
        "Profiles": frame_sheet(_profiles(findings)),
        **({} if outcomes is None else {"Outcome": frame_sheet(outcomes.reset_index())}),
        "Method": frame_sheet(pd.DataFrame(_method(findings), columns=["Item", "Detail"])),
        "Columns": frame_sheet(column_uses(findings)),
    }
    return write_xlsx(sheets, progress)


def rows_csv(analysis: Analysis, names: Sequence[str], lines: bool = False) -> bytes:
    """The sheet Rows, or the sheet Lines of a log, as CSV."""
    table, added = analysis.table, _added(analysis, names)
    return extended_csv(*on_lines(table, added)) if lines else extended_csv(table, added)


def _added(analysis: Analysis, names: Sequence[str]) -> dict[str, Column]:
    placed, prepared = analysis.placed(), analysis.prepared

    def words(choices: Sequence[str], positions: np.ndarray) -> Column:
        """Blank for -1, and for a row that was left out."""
        of_all = np.zeros(len(analysis.table.frame), dtype=np.intp)
        of_all[prepared.rows] = positions + 1
        return Column(text=pa.array(["", *choices]).take(of_all))

    added = {
        **cluster_columns(analysis.table, prepared, analysis.clusters, names=names),
        "borderline": words(["no", "yes"], placed.borderline),
        "runner_up": words(names, np.where(placed.borderline, placed.runner_up, -1)),
    }
    if prepared.outcome and prepared.outcome.guides:
        added["held_out"] = words(
            ["no", "yes"], ~prepared.outcome.shaping & ~np.isnan(prepared.outcome.values)
        )
    return added


def _method(findings: Findings) -> list[tuple[str, str]]:
    rows = [("Finding", f"{findings.title}. {findings.aside}".strip()), ("Grade", findings.verdict)]
    rows += [("Warning", each.text) for each in findings.warnings]
    rows += [*findings.method.items(), ("Numbering", _NUMBERING)]
    rows += [("Note", each.text) for each in findings.notes]
    return [(item, text[:30_000]) for item, text in rows if text]


def _profiles(findings: Findings) -> pd.DataFrame:
    """A row for each segment, and a last one for all rows."""
    summary, segments, judgement = findings.summary, findings.segments, findings.judgement
    columns: dict[str, list[object]] = {
        "cluster": [*range(len(segments)), None],
        "name": [*findings.names, "All rows"],
        "size": [*summary.sizes, summary.sizes.sum() + summary.n_noise],
        "share": [*summary.shares.round(4), 1],
        "stability": [*judgement.stability.round(2), None] if judgement else [None] * (len(segments) + 1),
    }
    if any(each.by_hand for each in segments):
        columns["made by hand"] = [*("yes" if each.by_hand else "no" for each in segments), None]
    rules = [each.rule for each in segments]
    columns |= {
        "description": [*(each.sentence for each in segments), None],
        "rule": [*(each and each.text for each in rules), None],
        "its rows that the rule catches": [*(each and each.caught for each in rules), None],
        "other rows that the rule catches": [*(each and each.others for each in rules), None],
    }
    ordered = [*summary.telling(clustered=True), *summary.telling(clustered=False)]
    for statistic in statistics_of(ordered, _MOST_LEVELS):
        remark = "" if statistic.attribute.role == "clustered" else " (not clustered)"
        for heading, cells in _cells(statistic).items():
            columns[free_name(heading + remark, columns)] = cells
    return pd.DataFrame(columns)


def _cells(statistic: Statistic) -> dict[str, list[object]]:
    """A share, or a mean under the column's own name and then a median."""

    def rounded(values: np.ndarray) -> list[object]:
        return [float(f"{value:.12g}") for value in values]

    name, means = statistic.name, statistic.column.means
    if means is None:
        return {name: rounded(statistic.values)}
    if statistic.attribute.kind == "date":
        return {f"{name}, median": [statistic.cell(at) for at in (*range(len(means) - 1), None)]}
    return {name: rounded(means), f"{name}, median": rounded(statistic.values)}
