"""Tables in and out: read a file, prepare it for clustering, and hand its rows back with their clusters."""

from .columns.describing import ColumnInfo, describe_columns
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from .preparing.decisions import Decision
from .preparing.guiding import prepare_for_outcome
from .preparing.leaving_out import without_names
from .preparing.missing import MISSING_RULES
from .preparing.prepared import Prepared, prepare
from .preparing.scaling import SCALINGS
from .reading import read_table
from .reading.frames import table_from_frame
from .summarising import By, one_row_each
from .table import DECIMALS, DELIMITERS, ENCODINGS, ReadOptions, Table
from .writing.export import cluster_profiles, frame_csv, frame_latex, labelled_csv, labelled_xlsx
from .writing.packing import labels_from_text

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
