"""The workbook: every row with its segment, the profiles, and the method."""

import pandas as pd

from algorithms import Progress
from data._xlsx import frame_sheet, write_xlsx
from data.export import cluster_columns, extended
from data.table import free_name

from .found import FoundSegments
from .wording import STABILITY


def workbook(found: FoundSegments, progress: Progress) -> bytes:
    found.judgement(progress)
    added = cluster_columns(found.table, found.prepared, found.clusters, names=found.names)
    sheets = {
        "Rows": extended(found.table, added),
        "Profiles": frame_sheet(_profiles(found)),
        "Method": frame_sheet(pd.DataFrame(method_facts(found).items(), columns=["Item", "Detail"])),
    }
    return write_xlsx(sheets, progress)


def method_facts(found: FoundSegments) -> dict[str, str]:
    facts = found.method() | {"Grade": found.verdict, "Stability": STABILITY}
    return {heading: text for heading, text in facts.items() if text}


def _profiles(found: FoundSegments) -> pd.DataFrame:
    """A row for each segment, and a last one for all rows."""
    summary = found.summary
    columns: dict[str, list[object]] = {
        "cluster": [*range(found.k), None],
        "name": [*found.names, "All rows"],
        "size": [*summary.sizes, len(found.clusters)],
        "share": [*summary.shares.round(4), 1],
        "stability": [*found.stability.round(2), None],
    }
    for measures, remark in ((summary.telling(), ""), (found.others().telling(), " (not clustered)")):
        for measure in measures:
            values = [float(f"{value:.12g}") for value in (*measure.means, measure.overall)]
            columns[free_name(measure.name + remark, columns)] = list(values)
    columns[free_name("description", columns)] = [*found.sentences, ""]
    return pd.DataFrame(columns)
