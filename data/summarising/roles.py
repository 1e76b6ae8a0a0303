"""Which columns of a log are its ID, its date and its amount, judged by their names and first rows."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ..recipe import Floats
from ..table import Table, is_number_column
from ..wording import counted, quoted
from .dates import are_years, read_dates
from .lines import Positions, ids_of
from .plan import Summarised

_SAMPLE = 2000
_FEWEST_IDS = 5
"""Fewer are a category, even under a heading such as "Member"."""
_NUMBERED = r"( ?(id|no|nr|num|number|nummer|code|key|ref|name|#))?"
_PERSON = (
    "customer|cust|client|user|member|patient|buyer|shopper|account|subscriber|donor|guest|visitor|student|"
    "employee|player|subject|participant|respondent|household|person|e ?mail|kunden?|cliente|klant|客户|用户"
)
_PLACE = "country|entity|state|city|county|region|store|shop|branch|company|firm|school|station|team|land"
_ORDER = "order|invoice|receipt|basket|transaction|txn|booking|bill|bestell(ung)?|rechnungs?|commande"
_DATE = r"\b(date|day|time|timestamp|datetime|year|yr|month|quarter|period|datum|jahr|fecha|año|日期)\b"
_AMOUNTS = (
    "amount|revenue|sales|total|spend|spent|turnover|betrag|umsatz|montant|importe|金额",
    "value|paid|payment|net|gross|dollars?|euros?|pounds?|usd|eur|gbp|valor",
    "price|cost|preis|prix|precio|单价",
)
"""Surest first. The last are of one unit, if a quantity stands beside them."""
_NO_AMOUNT = "tax|vat|discount|shipping|freight|fee|quantity|qty|items|units|count"
_QUANTITY = r"\b(quantity|qty|units|menge|anzahl|quantité|cantidad|数量)\b"
REFUND = r"refunds?|returns?|credit note|chargeback"


@dataclass(frozen=True)
class Repeat:
    column: str
    sentence: str


def repeating_id(table: Table) -> Repeat | None:
    """The column whose IDs or names each have several rows, if the table is a log or goes by year."""
    frame = table.data
    if isinstance(table, Summarised):
        return None
    date = likely_date(frame)
    days = cache(lambda: read_dates(frame[date]).days)
    for name in _candidates(frame, date):
        owners, ids = ids_of(frame[name])
        n_lines = int(np.sum(owners >= 0))
        if len(ids) > 0.9 * n_lines:
            if _is(_PERSON, name):  # The rows are people already.
                return None
        elif len(ids) >= _FEWEST_IDS and (_is(_PERSON, name) or _is_followed(name, owners, days())):
            return Repeat(
                name,
                f"{quoted(name)} repeats: {len(ids):,} different ones fill {counted(n_lines, 'row')}, so "
                "each can land in several segments.",
            )
    return None


def _candidates(frame: pd.DataFrame, date: str | None) -> list[str]:
    """People first, then places and anything else with a name or a number."""
    first = frame.iloc[:_SAMPLE]
    names = [name for name in frame if not is_number_column(first[name]) or not (first[name] % 1 > 0).any()]
    people = [name for name in names if _is(_PERSON, name)]
    others = [name for name in names if date and name not in (date, *people) and not _is(_ORDER, name)]
    called = [name for name in others if _is(f"{_PLACE}|id|name|.* id", name)]
    words = [name for name in others if name not in called and not is_number_column(frame[name])]
    return [*people, *called, *words[:5]]


def _is_followed(name: str, owners: Positions, days: Floats) -> bool:
    """Whether an ID returns on other dates, or any other column has one row for each period."""
    if _is("id|name|.* id", name):
        return _count_pairs(owners, days) > 1.1 * (owners.max() + 1) > 0.02 * len(owners)
    return is_by_period(owners, days)


def is_by_period(owners: Positions, days: Floats) -> bool:
    """Whether each ID has one line a year, or one for nearly every date, rather than one an event."""
    n_dates, n_ids = len(pd.unique(days)), owners.max() + 1
    if not 0 < len(owners) <= 1.02 * n_dates * n_ids or _count_pairs(owners, days) < 0.98 * len(owners):
        return False
    return are_years(days) or (n_ids > 2 and len(owners) >= 0.8 * n_dates * n_ids)


def _count_pairs(owners: Positions, days: Floats) -> int:
    return len(pd.DataFrame({"owner": owners, "day": days}).drop_duplicates())


def likely_date(frame: pd.DataFrame) -> str | None:
    """Of the columns that read as dates, the one that changes most often: not the date of birth."""
    changes = {}
    for name, values in frame.iloc[:_SAMPLE].items():
        present, words = values.dropna(), _words(name)
        if is_number_column(values) and not re.search(_DATE, words):
            continue
        if len(present) and np.isfinite(read_dates(present.iloc[:20]).days).mean() > 0.7:
            is_aside = bool(re.search(r"birth|dob|sign|join|regist|ship|deliver|due|since", words))
            is_code = bool(re.search(r"\b(id|no|code|sku|zip|number)\b", words))
            if not is_code and (present.nunique() > 1 or frame[name].nunique() > 1):
                changes[name] = (not is_aside, bool(re.search(_DATE, words)), present.nunique())
    return max(changes, key=changes.__getitem__, default=None)


def likely_order(names: list[str]) -> str | None:
    return next((name for name in names if _is(_ORDER, name)), None)


def named_amount(numbers: list[str]) -> str | None:
    fitting = [name for name in numbers if not re.search(rf"\b({_NO_AMOUNT})\b", _words(name))]
    found = (name for words in _AMOUNTS for name in fitting if re.search(rf"\b({words})\b", _words(name)))
    return next(found, None)


def likely_quantity(numbers: list[str], amount: str) -> str | None:
    """What a price of one unit is multiplied by."""
    words = _words(amount)
    if re.search(rf"\b({_AMOUNTS[0]})\b", words) or not re.search(rf"\b({_AMOUNTS[-1]})\b", words):
        return None
    return next((name for name in numbers if re.search(_QUANTITY, _words(name))), None)


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _is(kinds: str, name: str) -> bool:
    """Whether a heading names one of these things, or its number: "CustomerID", but not "Customer age"."""
    return bool(re.fullmatch(f"(id )?({kinds}){_NUMBERED}", _words(name)))
