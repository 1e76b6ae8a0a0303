"""Tables in and out: read a file, prepare it for clustering, and hand its rows back with their clusters."""

import clusterlab  # noqa: F401  # Its aliases keep released paths such as `data.links`.

from .columns import ColumnInfo, describe_columns
from .decisions import Decision
from .export import cluster_profiles, frame_csv, frame_latex, labelled_csv, labelled_xlsx
from .gaps import MISSING_RULES
from .guiding import prepare_for_outcome
from .leaving_out import without_names
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from .packing import labels_from_text
from .preparing import Prepared, prepare
from .reading import read_table
from .scaling import SCALINGS
from .summarising import By, one_row_each
from .table import DECIMALS, DELIMITERS, ENCODINGS, ReadOptions, Table, table_from_frame

__all__ = [
    "DECIMALS",
    "DELIMITERS",
    "ENCODINGS",
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MISSING_RULES",
    "SCALINGS",
    "By",
    "ColumnInfo",
    "Decision",
    "Prepared",
    "ReadOptions",
    "Table",
    "cluster_profiles",
    "describe_columns",
    "frame_csv",
    "frame_latex",
    "labelled_csv",
    "labelled_xlsx",
    "labels_from_text",
    "one_row_each",
    "prepare",
    "prepare_for_outcome",
    "read_table",
    "table_from_frame",
    "without_names",
]
