"""Which currency each amount is in, from its own sign or from a column of currencies beside it."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..table import Table
from ..wording import listed, quoted
from .grid import Reading
from .spelling import CURRENCY, SPACES, WITH_COMMA, WITH_POINT

CURRENCY_DOUBTS = ("currencies", "currency column")
"""The kinds of notice about mixed signs, and about a column of several codes."""
IN_THOUSANDTHS = frozenset({"BHD", "IQD", "JOD", "KWD", "OMR", "TND"})
_SPELLINGS = {
    "$": "USD US$",
    "€": "EUR Euro Euros",
    "£": "GBP ￡",
    "¥": "JPY CNY RMB ￥ 元 円",
    "kr": "SEK NOK DKK ISK kr.",
    "₹": "INR Rs Rs.",
    "C$": "CAD CA$",
    "A$": "AUD AU$",
    "₽": "RUB руб руб.",
    "₺": "TRY TL",
    "Fr.": "CHF",
    "zł": "PLN",
}
_SPELLINGS |= {"R$": "BRL", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD", "MX$": "MXN", "NT$": "TWD", "Kč": "CZK"}
_SPELLINGS |= {"₩": "KRW", "₪": "ILS", "฿": "THB", "₱": "PHP", "₫": "VND", "₦": "NGN", "₴": "UAH"}
_SPELLINGS |= {"R": "ZAR", "RM": "MYR", "Rp": "IDR", "Ft": "HUF", "lei": "RON", "S/": "PEN", "KSh": "KES"}
_OTHER_CODES = (
    "AED AMD ARS AZN BAM BDT BGN BHD BWP BYN CLP COP CRC DOP DZD EGP ETB FJD GHS GTQ HNL HRK IQD IRR JMD JOD "
    "KHR KWD KZT LBP LKR MAD MDL MKD MMK MNT MUR MZN NPR OMR PKR PYG QAR RSD RWF SAR TND TTD TZS UGX UYU UZS "
    "XAF XCD XOF ZMW"
)
_SIGN_OF = {
    spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in (sign, *spellings.split())
} | {code: code for code in _OTHER_CODES.split()}
_ANY_CASE = {spelling.upper(): spelling for spelling in _SIGN_OF}
_BY_NUMBER = {36: "AUD", 124: "CAD", 156: "CNY", 208: "DKK", 356: "INR", 392: "JPY", 484: "MXN", 578: "NOK"}
_BY_NUMBER |= {752: "SEK", 756: "CHF", 826: "GBP", 840: "USD", 978: "EUR", 985: "PLN", 986: "BRL"}
"""ISO 4217, as card payments give it."""
_ANY_CASE |= {spelt: code for number, code in _BY_NUMBER.items() for spelt in (f"{number}", f"{number}.0")}
_CODE = "|".join(each for each in _SIGN_OF if re.fullmatch("[A-Z]{3}", each))
_ANY = "|".join(map(re.escape, sorted(_SIGN_OF, key=len, reverse=True)))
_GAP = f"[{SPACES}]*"
_BEFORE, _AFTER = rf"^([-−(]?)(?:{_ANY}){_GAP}([-−(]?\d)", rf"(\d){_GAP}(?:{_ANY})(\)?)$"
_PLAINLY_MONEY = rf"^[-(]?(?i:{_ANY}) ?-?\d+[.,]\d|\d[.,]\d+ ?(?i:{_CODE})$|^(?:{_CODE}) -?\d|\d (?:{_ANY})$"
"""Unlike R12 or RM 101, which are a respondent and a room."""
_NAME = r"(?i)(\w+ ){0,2}(dollar|pound|sterling|yen|yuan|renminbi|franc|franken|rupee|peso|kron[ae]r?)s?"
_HEADING = re.compile("(?i)curr|ccy")
_SAMPLE = 500


def has_rarer_currency(cells: Any) -> bool:
    """Whether some of these Arrow strings are amounts with a currency that a plain number cannot have."""
    others = cells.filter(
        pc.invert(pc.match_substring_regex(cells, rf"^(?:{WITH_POINT}|{WITH_COMMA})$|\d R$"))
    )
    return bool(pc.any(pc.match_substring_regex(others, _PLAINLY_MONEY)).as_py())


def without_currencies(cells: Any) -> Any:
    for pattern in (_BEFORE, _AFTER):
        cells = pc.replace_substring_regex(cells, f"(?i){pattern}", r"\1\2")
    return cells


def currencies_in(cells: Any) -> Any:
    """The currency that stands beside each amount, or null. In "$5 CAD" that is the code."""
    patterns = rf"\d{_GAP}(?P<sign>{_ANY})\)?\s*$", rf"^\s*[-−(]?(?P<sign>{_ANY}|{CURRENCY}){_GAP}[-−(]?\d"
    return pc.coalesce(
        *(pc.struct_field(pc.extract_regex(cells, f"(?i){each}"), "sign") for each in patterns)
    )


def currency_of_heading(heading: str) -> str | None:
    """As in "Amount (EUR)", whatever the currency was in which each line was paid."""
    found = re.search(rf"(?i)(?<![a-z])(?:{_CODE})(?![a-z])|[$€£¥]", heading)
    return found[0].upper() if found else None


def currency_names(spellings: Iterable[str]) -> dict[str, str]:
    """One name for each currency, by spelling: "$" and "USD" are one, but "SEK" and "NOK" are two."""
    usual = {each: _ANY_CASE.get(each.strip().upper(), each.strip()) for each in spellings}
    codes = {each for each in usual.values() if re.fullmatch("[A-Z]{3}", each)} - {"RMB"}
    names = {}
    for spelling, name in usual.items():
        sign = _SIGN_OF.get(name, name)
        fitting = [code for code in codes if _SIGN_OF.get(code, code) == sign]
        names[spelling] = name if name in codes else fitting[0] if len(fitting) == 1 else sign
    return names


def currencies_of(table: Table, column: str) -> pd.Series:
    """The currency of each row's amount in `column`, as a categorical that is missing where nothing says."""
    spelt = pd.Series(currency_of_heading(column), table.frame.index, object)
    beside = currency_column(table.frame)
    if beside and not currency_of_heading(column):
        spelt = table.frame[beside]
    if table.source is not None or table.frame[column].dtype.kind == "O":
        cells = table.text.column(list(table.frame).index(column))
        if not pc.all(pc.match_substring_regex(cells, r"^[-0-9.,]*$")).as_py():
            own = pd.Series(currencies_in(cells).to_numpy(), table.frame.index, object)
            # "$5" beside "CAD" is Canadian.
            first, second = (spelt.astype(object), own) if beside else (own, spelt)
            spelt = first.where(first.notna(), second)
    codes, spellings = pd.factorize(spelt)
    names = pd.Series(currency_names(map(str, spellings)).values(), dtype=object).replace("", None)
    places, currencies = pd.factorize(names, sort=True)
    return pd.Series(pd.Categorical.from_codes(np.append(places, -1)[codes], currencies), table.frame.index)


def currency_column(frame: pd.DataFrame) -> str | None:
    worded = (name for name, kind in frame.dtypes.items() if kind.kind == "O" or _HEADING.search(str(name)))
    return next((name for name in worded if holds_currencies(frame[name])), None)


def holds_currencies(values: pd.Series) -> bool:
    """Whether a column gives the currency of the amounts beside it."""
    some = values.iloc[:: 1 + len(values) // _SAMPLE].dropna()
    if values.dtype.kind != "O":
        return bool(_HEADING.search(str(values.name)) and some.isin(_BY_NUMBER).mean() > 0.7)
    some = some.astype(str).str.strip()
    is_currency = some.str.upper().isin(_ANY_CASE.keys() - {"R"}) | some.str.fullmatch(_NAME)
    return len(some) > 0 and bool(is_currency.mean() > 0.7)


def doubt_currencies(kind: str, column: str, spellings: Iterable[str], reading: Reading) -> None:
    """Raise a doubt if these are the signs or codes of several currencies."""
    if len(names := sorted(set(currency_names(spellings).values()) - {""})) > 1:
        reading.doubt(
            kind,
            f"{quoted(column)} mixes the currencies {listed(names)}. "
            "Amounts in different currencies cannot be compared until they are converted to one.",
            [column],
        )


def doubt_currency_columns(frame: pd.DataFrame, reading: Reading) -> None:
    for name, values in frame.items():
        if holds_currencies(values):
            doubt_currencies("currency column", str(name), map(str, values.dropna().unique()), reading)
