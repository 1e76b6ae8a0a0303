"""Some IDs of a log, on which its columns are judged."""

import pandas as pd

from algorithms import UserError

from ..columns import ColumnProfile, profile_columns
from ..columns.words import words_of
from ..migrations.reading_rules import READING_RULES
from ..table import Table, is_number_column
from ..wording import quoted
from .lines import Positions, ids_of, joined_dates
from .plan import Plan

_JUDGED_LINES = 5000
_LEVELLED = ("category", "ordered", "yes/no", "tick", "weekday", "month")


class Sample:
    """All the lines of enough IDs to judge the columns by, and what each column can give an ID."""

    def __init__(self, log: Table, column: str) -> None:
        self.frame = _some_ids(log.data, column)
        self.owners = ids_of(self.frame[column])[0]
        self.rules = READING_RULES[log.options.rules]
        self.profiles = profile_columns(Table(self.frame, log.name))
        del self.profiles[column]
        self.varying = {
            name: each
            for name, each in self.profiles.items()
            if not _is_steady(self.frame[name], self.owners)
        }
        self.carried = [
            name for name, each in self.profiles.items() if name not in self.varying or _is_state(each)
        ]
        rest = [each for name, each in self.varying.items() if name not in self.carried and each.role != "ID"]
        self.numbers = [
            each.name for each in rest if each.numeric and each.kind in ("number", "yes/no", "tick")
        ]
        self.words = [each.name for each in rest if each.kind in _LEVELLED and each.can_be_groups]

    def dates(self, plan: Plan) -> pd.Series:
        return joined_dates(*(self.frame[name] for name in (str(plan.by.date), *plan.date_parts)))


def _some_ids(frame: pd.DataFrame, column: str) -> pd.DataFrame:
    """All the lines of enough IDs to judge the columns by."""
    values = frame[column]
    if len(frame) > _JUDGED_LINES:
        step = len(frame) // (_JUDGED_LINES // 20)
        frame = frame[values.isin(values.iloc[::step])]
        frame = frame.iloc[:: 1 + len(frame) // (10 * _JUDGED_LINES)]
    frame = frame[ids_of(frame[column])[0] >= 0]
    if frame.empty:
        raise UserError(f"{quoted(column)} is empty. Choose the column of IDs or names.")
    return frame


def _is_steady(values: pd.Series, owners: Positions) -> bool:
    """Whether no ID has two different values, and some have one value twice."""
    codes = words_of(values)[0] if not is_number_column(values) else pd.factorize(values)[0]
    pairs = pd.DataFrame({"owner": owners, "code": codes})[codes >= 0]
    return len(pairs.drop_duplicates()) == pairs["owner"].nunique() and owners.max() + 1 < len(owners)


def _is_state(profile: ColumnProfile) -> bool:
    """Whether an ID's latest value stands for it. As a share or a mean, the column would lose its role."""
    return profile.role in ("outcome", "sensitive") or profile.kind in ("latitude", "longitude")
