"""The workbook: every row with its segment, the profiles, and the method."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms import Progress
from data._writing import Column
from data._xlsx import frame_sheet, write_xlsx
from data.export import cluster_columns, extended_csv, on_lines, row_sheets
from data.table import free_name

from ..language.method import method_and_trust
from ..language.sentences import sentences
from ..measures.analysis import Analysis
from .outcome import outcome_frame
from .tables import rules

_RULE_HEADINGS = {"caught": "its rows that the rule catches", "others": "other rows that the rule catches"}


def workbook(analysis: Analysis, names: Sequence[str], progress: Progress) -> bytes:
    analysis.judgement(progress)
    outcomes = outcome_frame(analysis.summary, names)
    sheets = {
        **row_sheets("Rows", analysis.table, _added(analysis, names)),
        "Profiles": frame_sheet(_profiles(analysis, names)),
        **({} if outcomes is None else {"Outcome": frame_sheet(outcomes.reset_index())}),
        "Method": frame_sheet(pd.DataFrame(method_and_trust(analysis).items(), columns=["Item", "Detail"])),
    }
    return write_xlsx(sheets, progress)


def rows_csv(analysis: Analysis, names: Sequence[str], lines: bool = False) -> bytes:
    """The sheet Rows, or the sheet Lines of a log, as CSV."""
    table, added = analysis.table, _added(analysis, names)
    return extended_csv(*on_lines(table, added)) if lines else extended_csv(table, added)


def _added(analysis: Analysis, names: Sequence[str]) -> dict[str, Column]:
    covered, rows = analysis.cover(), analysis.prepared.rows
    marks, runners_up = np.full((2, len(analysis.table.frame)), -1)
    marks[rows], runners_up[rows] = covered.borderline, np.where(covered.borderline, covered.neighbour, -1)
    return {
        **cluster_columns(analysis.table, analysis.prepared, analysis.clusters, names=names),
        "borderline": Column(text=pa.array(["", "no", "yes"]).take(marks + 1)),
        "runner_up": Column(text=pa.array(["", *names]).take(runners_up + 1)),
    }


def _profiles(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    """A row for each segment, and a last one for all rows."""
    summary = analysis.summary
    columns: dict[str, list[object]] = {
        "cluster": [*range(analysis.k), None],
        "name": [*names, "All rows"],
        "size": [*summary.sizes, len(analysis.clusters)],
        "share": [*summary.shares.round(4), 1],
        "stability": [*analysis.judgement().stability.round(2), None],
    }
    for measures, remark in ((summary.telling(), ""), (analysis.others().telling(), " (not clustered)")):
        for measure in measures:
            values = [float(f"{value:.12g}") for value in (*measure.means, measure.overall)]
            columns[free_name(measure.name + remark, columns)] = list(values)
    columns[free_name("description", columns)] = [*sentences(summary), ""]
    for heading, values in rules(analysis).rename(columns=_RULE_HEADINGS).items():
        columns[free_name(str(heading), columns)] = [*values, None]
    return pd.DataFrame(columns)
