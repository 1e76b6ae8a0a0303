"""How people write numbers, missing values and comments. The patterns suit both Python and Arrow."""

import re
import unicodedata
from collections.abc import Sequence

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "n/d", "n.d.", "nd", "k.a.", "nan", "-nan", "nat", "<na>", "null"}
    | {"(null)", "none", "nil", "missing", "unknown", "undefined", "(blank)", "\\n", "?", ".", "..", "..."}
    | {"-", "--", "---", "–", "—", "#n/a", "#na", "#n/a n/a", "#nv", "#div/0!", "#value!", "#ref!"}
    | {"#num!", "#name?", "#null!"}
)
"""In lower case and without padding."""

SPACES = " \u00a0\u2009\u202f"
CURRENCY_SIGNS = "¢£¤¥฿￥￡元円" + "".join(map(chr, range(0x20A0, 0x20C0)))
CURRENCY = (
    f"(?:[A-Z]{{0,2}}[$]|[{CURRENCY_SIGNS}]|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL"
    r"|kr\.?|zł|Kč|Rs\.?)"
)
UNIT = "[kcmµμn]?(?:m|g|s|l|Hz|Pa)|[km][VAW]|m?L|kWh|km/h|m/s|m²|°[CF]?|℃|h|min|lbs?|oz|ft|mi|mph|[KMGT]B"
_GAP = f"[{SPACES}]*"
_EXPONENT = "(?:[eE][-+−]?[0-9]+)?"
PLAIN = rf"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}"
"""A number as a program writes it."""


def _number(decimal: str, thousands: str) -> str:
    grouped = f"[1-9][0-9]{{0,2}}(?:(?:[{thousands}][0-9]{{3}})+|(?:['’{SPACES}][0-9]{{3}})+)"
    if thousands == ",":
        grouped += "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # As in India: 12,34,567.
    digits = f"(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]+)?|[{decimal}][0-9]+){_EXPONENT}"
    before, after, sign = f"(?:{CURRENCY}{_GAP})?", f"(?:{_GAP}(?:{CURRENCY}|%))?", "[-+−–]"
    forms = (
        f"{sign}?{before}{digits}{after}",
        f"{CURRENCY}{_GAP}{sign}{digits}",
        rf"{before}\({before}{digits}{after}\){after}",  # Accountants' negatives.
        f"{before}{digits}-",
    )
    return "|".join(forms)


WITH_POINT = f"{PLAIN}|{_number('.', ',')}"
WITH_COMMA = _number(",", ".")
_NUMBER = re.compile(f"{WITH_POINT}|{WITH_COMMA}")

BOUND = r"^\s*[<>≤≥]=?\s*([-+−]?[0-9.,]+)\s*$"
"""A value beyond what an instrument measures, such as <0.1."""
_LABEL = r" ?\+| (?:or|and) (?:more|over|above)| ?[-–=:] ?[A-Za-z][^0-9]{2,}| \([A-Za-z ]{3,}\)"
LABELLED = rf"^\s*([0-9]{{1,2}})(?:{_LABEL})\s*$"
"""An end of a count or of a scale, such as 4+ or "10 - Extremely likely"."""
NO_ANSWER = r"(?i)know|unsure|not sure|applicable|n/a|refus|prefer not|no answer|no opinion|missing"
"""With such a label, the number is a code and no point of the scale."""
SYMBOLS = r"[*†‡§#ᵃᵇᶜᵈᵉ]+|[(\[][a-zA-Z0-9]{1,2}[)\]]"
_FLAG = f"{_GAP}(?:{SYMBOLS})| +[a-fnp-su-z]{{1,3}}| +[AEPR]|[acepr]"
FLAGGED = rf"^([-+−]?[0-9](?:[0-9.,{SPACES}]*[0-9])?)(?:{_FLAG})$"
"""A number with a footnote or a statistician's flag. Letters that scale a number, such as k, are no flags."""
NO_FLAG = "[0-9]+[a-z]|.* (?:bn|ns|us)"
UNPUBLISHED = r"^:( [a-z]{1,3})?$"

COMMENT_START = r"^\s*(#|//|%|```|:?--|===)"
"""Only a row whose first cell matches this can be a comment."""
_COMMENT_START = re.compile(COMMENT_START)
_SPACED_COMMENT = re.compile(r"\s*(#+|//) +(?!of )[^\d ]")
_RULE = re.compile(r"[-=:+| ]*(---|===)[-=:+| ]*")


def without_accents(text: str) -> str:
    bare = (each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
    return unicodedata.normalize("NFC", "".join(bare))


def is_number(cell: str) -> bool:
    is_plain = cell.isascii() and cell.removeprefix("-").replace(".", "", 1).isdigit()
    return len(cell) < 400 and (is_plain or _NUMBER.fullmatch(cell.strip()) is not None)


def is_word(cell: str) -> bool:
    return cell.strip().lower() not in MISSING and not is_number(cell)


def as_judged(cell: str) -> str:
    """A cell as it counts in telling data from headers. <18 may be either, so it counts as neither."""
    cell = cell.strip()
    if is_number(cell) or re.fullmatch(NO_FLAG, cell):
        return cell
    is_unmeasured = re.fullmatch(f"(?i)[<>≤≥][^>]{{1,12}}|bdl|b?lo[dq]|{UNPUBLISHED}", cell)
    return "NA" if is_unmeasured else re.sub(FLAGGED, r"\1", cell)


def is_comment(row: Sequence[str]) -> bool:
    """Whether a row is a remark, a code fence or a ruled line, unlike data such as #12 or #N/A."""
    filled = [cell for cell in row if cell.strip()]
    if not filled or not _COMMENT_START.match(filled[0]):
        return False
    if all(_RULE.fullmatch(cell[:200]) for cell in filled):
        return any(is_word(cell) for cell in filled) or not row[0].strip()
    first = row[0]
    return bool(_COMMENT_START.match(first) and is_word(first)) and (
        len(filled) == 1 or _SPACED_COMMENT.match(first) is not None
    )
