"""Everything that is said about segments, as typed data. The page and every file only lay it out."""

from .building import findings_of
from .describing import ColumnDifference, Description, describe
from .provenance import provenance_of
from .records import Branch, ColumnUse, Findings, Provenance, RuleOfThumb, SegmentFindings, Trait

__all__ = [
    "Branch",
    "ColumnDifference",
    "ColumnUse",
    "Description",
    "Findings",
    "Provenance",
    "RuleOfThumb",
    "SegmentFindings",
    "Trait",
    "describe",
    "findings_of",
    "provenance_of",
]
