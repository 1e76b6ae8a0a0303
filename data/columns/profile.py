"""A column's profile: what it holds, what it is used for, and why."""

from dataclasses import dataclass

from ..reading.dates import DateOrder

KINDS = {
    "number": "Number",
    "duration": "Duration",
    "year": "Year",
    "date": "Date",
    "category": "Category",
    "ordered": "Ordered words",
    "yes/no": "Yes or no",
    "tick": "Tick box",
    "tags": "List of tags",
    "hour": "Time of day",
    "weekday": "Weekday",
    "month": "Month",
    "compass": "Compass direction",
    "latitude": "Latitude",
    "longitude": "Longitude",
    "text": "Text",
}
ROLES = {
    "clustered": "Clustered",
    "describing": "Describes only",
    "sensitive": "Sensitive",
    "outcome": "Outcome",
    "known groups": "Known groups",
    "ID": "ID or name",
    "unused": "Not used",
}
"""Each kind and role, with its name in the app."""
MAX_LEVELS = 50

# Reasons that code asks for.
ID, LABEL, DATE, PERIOD, CODED = "looks like an ID", "label", "date", "year or period", "coded category"
TEXT, EMPTY, CONSTANT, MOSTLY_EMPTY = "text", "empty", "constant", "mostly empty"
CURRENCIES, NOT_CHOSEN = "several currencies", "not chosen"
NOT_SELECTED = "not among the selected rows"
"""Why a row is left out while the user works on a selection."""


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    kind: str
    """A key of `KINDS`."""
    role: str
    """A key of `ROLES`."""
    reason: str = ""
    """In a few words, why it has that role. Most clustered columns need none."""
    doubt: str | None = None
    """What its numbers may be instead, if the user should be told: CODED, DATE or ID."""
    numeric: bool = False
    """Whether its cells are stored as numbers, whatever they stand for."""
    can_be_groups: bool = False
    """Whether it has few enough values for each to be a group of rows."""
    order: tuple[str, ...] = ()
    """Ordered words, from least to most."""
    unit: str = ""
    """What a duration is counted in, what stands between tags, or "hhmm" for times of day with no colon."""
    date_order: DateOrder | None = None
    partner: str = ""
    """A latitude's longitude, or the reverse."""
    codes: tuple[float, ...] = ()
    """Numbers such as -999, or days such as that of 1900-01-01, that stand for a missing value."""

    @property
    def describes(self) -> bool:
        """Whether its values say something about a group of rows."""
        return self.role not in ("ID", "unused") and self.kind != "text"
