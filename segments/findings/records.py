"""The findings. All their strings are plain text, which may hold a user's own words."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Self

from data.notices import Notice
from data.wording import counted, listed

from ..language.phrases import rule_text
from ..language.text import opening, percent
from ..measures.rules import SegmentRule
from ..measures.summary import Summary
from ..partition import Judgement

EDIT = "Edit {}"
RESTATED = "restated column"
"""The kind of the notice that the segments only repeat one category."""
_CLUSTERED, _DESCRIBING, _UNUSED = "Columns clustered", "Columns that only describe", "Columns not used"
_ABOUT_ROLES = ("left out", "words", "sensitive")
_MOST_LISTED = 100


@dataclass(frozen=True)
class Trait:
    """Something that sets rows apart, with the numbers that bear it out."""

    column: str
    text: str


def sentence_of(traits: Iterable[Trait]) -> str:
    return f"{opening('; '.join(trait.text for trait in traits) or 'much like all rows in every column')}."


def size_text(size: int, share: float, noun: str) -> str:
    return f"{size:,} {noun if size != 1 else 'row'} ({percent(share)})"


@dataclass(frozen=True)
class RuleOfThumb:
    text: str
    """Such as "income over 70 and spending under 40"."""
    record: str
    """Such as "catches 38 of the 40, and 2 others"."""
    caught: int
    others: int
    columns: tuple[str, ...]

    @classmethod
    def of(cls, rule: SegmentRule, size: int) -> Self:
        own = f"all {size:,}" if rule.caught == size > 1 else f"{rule.caught:,} of the {size:,}"
        record = f"catches {own}, and {counted(rule.others, 'other') if rule.others else 'no others'}"
        columns = tuple(each.column for each in rule.conditions)
        return cls(rule_text(rule.conditions), record, rule.caught, rule.others, columns)

    @property
    def sentence(self) -> str:
        return f"{opening(self.text)}: {self.record}."


@dataclass(frozen=True)
class ColumnUse:
    name: str
    kind: str
    role: str
    """These two are keys of `KINDS` and `ROLES` in `data.columns`."""
    reason: str = ""


@dataclass(frozen=True)
class Branch:
    """A line of the tree that shows how the segments came about."""

    depth: int
    caption: str
    colour: int | None
    """None for a segment that is gone."""
    note: str


@dataclass(frozen=True)
class Provenance:
    """What the findings need to know of the table, which saved segments keep in its place."""

    table: str
    noun: str
    """What the rows are, such as "customers"."""
    method: dict[str, str]
    columns: tuple[ColumnUse, ...]
    notices: tuple[Notice, ...]


@dataclass(frozen=True)
class SegmentFindings:
    cluster: int
    """Its label in the data, from 0."""
    name: str
    colour: int
    """A position in the palette."""
    size: int
    share: float
    size_text: str
    traits: tuple[Trait, ...]
    stability_text: str
    """Empty until the segments are judged."""
    by_hand: bool
    caveat: str
    """That it is "made by hand", "doubtful", "unstable" or, after a split, "no natural group"."""
    outcome: str
    """A sentence, or nothing without an outcome."""
    stake: str
    """Such as "9% of customers, 31% of the churn"."""
    rule: RuleOfThumb | None
    n_borderline: int | None

    @property
    def number(self) -> int:
        """From 1, as readers see it."""
        return self.cluster + 1

    @property
    def caption(self) -> str:
        return self.name if self.name == f"Segment {self.number}" else f"{self.number} · {self.name}"

    @property
    def marked_caption(self) -> str:
        """For a list that does not show its stability."""
        return f"{self.caption} ({self.caveat})" if self.caveat else self.caption

    @property
    def sentence(self) -> str:
        return sentence_of(self.traits)


@dataclass(frozen=True, eq=False)
class Findings:
    """Everything that is said about some segments.

    Attributes
    ----------
    title : str
        The main finding, in a sentence without its full stop.
    grade_text, grounds : str
        The grade in a few words and its reason, which make up the `verdict`. Empty until they are judged.
    aside : str
        How the segments differ in a column that looks like an outcome, but was not chosen as one. Or nothing.
    theme : str
        What the segments differ in most, such as "place". `goes_by` has it as a title: "by place".
    segments : tuple of SegmentFindings
        Each one's name, size, traits, rule and stability, by cluster.
    notices : tuple of Notice
        Every doubt, warning and automatic decision, the gravest first.
    columns : tuple of ColumnUse
        Every column of the table, with its kind and its role.
    method : dict
        How the segments were made, under a few headings. Each edit has one.
    tree : tuple of Branch
        After edits, each segment with those that it came from.

    Examples
    --------
    >>> findings = found.findings()
    >>> [notice.text for notice in findings.notices if notice.severity == "doubt"]
    """

    title: str
    headline: str
    grade_text: str
    grounds: str
    aside: str
    theme: str
    table: str
    noun: str
    segments: tuple[SegmentFindings, ...]
    notices: tuple[Notice, ...]
    columns: tuple[ColumnUse, ...]
    method: dict[str, str]
    tree: tuple[Branch, ...]
    summary: Summary
    judgement: Judgement | None

    @property
    def names(self) -> list[str]:
        return [segment.name for segment in self.segments]

    @property
    def colours(self) -> list[int]:
        return [segment.colour for segment in self.segments]

    @property
    def goes_by(self) -> str:
        return f"by {self.theme}"

    @property
    def verdict(self) -> str:
        return f"{self.grade_text}. {self.grounds}" if self.grade_text else ""

    @property
    def edits(self) -> dict[str, str]:
        """The part of the `method` that lists them."""
        headings = takewhile(self.method.__contains__, map(EDIT.format, count(1)))
        return {heading: self.method[heading] for heading in headings}

    @property
    def warnings(self) -> list[Notice]:
        return [each for each in self.notices if each.severity != "note"]

    @property
    def gravest(self) -> list[Notice]:
        """The warnings that belong beside the title: those that could change the answer, or that undo it."""
        return [each for each in self.warnings if each.severity == "doubt" or each.kind == RESTATED]

    @property
    def notes(self) -> list[Notice]:
        """Less those that only repeat the `columns`."""
        return [each for each in self.notices if each.severity == "note" and each.kind not in _ABOUT_ROLES]

    @property
    def column_lines(self) -> dict[str, str]:
        """Every column, under one of up to three headings, and with those that share its reason."""
        lines: dict[str, dict[str, list[str]]] = {_CLUSTERED: {}, _DESCRIBING: {}, _UNUSED: {}}
        for column in self.columns:
            if column.role == "clustered":
                lines[_CLUSTERED].setdefault("", []).append(column.name)
            else:
                heading = _UNUSED if column.role in ("ID", "unused") else _DESCRIBING
                lines[heading].setdefault(column.reason, []).append(column.name)
        return {
            heading: "; ".join(
                listed(names, _MOST_LISTED) + (f" ({reason})" if reason else "")
                for reason, names in reasons.items()
            )
            for heading, reasons in lines.items()
            if reasons
        }
