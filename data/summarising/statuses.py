"""Columns that mark a line as a cancelled order, which never happened, or as a refund."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..columns import vocabulary
from ..columns.values import yes_or_no
from ..columns.vocabulary import heading_words, mentions
from ..columns.words import words_of
from ..reading.dates import holds_dates
from ..reading.spelling import without_accents

_MOST_WORDS = 30
_YES = tuple(sorted({*vocabulary.YES, "x"}))
_BEFORE = (
    r"((is|was|wc|order|payment|transaction|charge|card|customer|buyer|seller|user|admin|system|sales?|item|"
    r"product|purchase|full|fully|auto|\d+) )*"
)
_AFTER = r"( (by|at|on|to|due|before|after)\b.*| (order|payment|transaction|item|issued|flag|date|reason))?"

# Patterns for words in lower case and without accents.
_CANCELLED = (
    r"(shipping|shipment|delivery|booking|reservation|ride|trip) cancell?ed|"
    r"cancel(l?ed|l?ation)?|fail(ed|ure)?|void(ed)?|declined|rejected|denied|aborted|abandoned|unsuccessful|"
    r"storniert|storno|abgebrochen|fehlgeschlagen|annulee?|echouee?|(cancel|anul|rechaz|recus)ad[oa]|"
    r"falli[dt][oa]|annullat[oa]|geannuleerd|mislukt|anulowane|avbruten|iptal|отменен[ао]?|已?取消|失败|"
    r"キャンセル|취소"
)
_CANCELLED_STATUS = (
    r"error|time ?out|timed out|expired|deleted|revoked|bounced|fraud(ulent)?|incomplete|not completed?|"
    r"closed lost|cxl|交易关闭"
)
"""Only as a status: elsewhere these are the names of things."""
_REFUND = (
    r"(partial )?(refund|return)s?|credit (note|memo)|charge ?back|reversal|reimbursement|money back|"
    r"(ruck)?erstattung|gutschrift|retoure?|ruckgabe|remboursement|avoir|reembolso|devolucion|devolucao|"
    r"estorno|rimborso|reso|zwrot|iade|возврат|退款|退货|返品|返金|환불"
)
_REFUND_BESIDE_SALES = r"credit|cn"
_UNDONE = r"refunded|returned|reversed|charged back|(ruck)?erstattet|remboursee?|reembolsad[oa]|devuelt[oa]"
"""An order's last state, or else the kind of a line of its own."""
_SALE = r"sales?|sold|purchased?|order|payment|charge|invoice"
_STANDING = (
    r".*(complete|deliver|ship|paid|success|succeed|settle|fulfil|confirm|approv|captur|process|pending|"
    r"partial|transit|dispatch|accept|receiv|invoic).*|ok|done|open|new|closed|active|placed|created|sent|"
    r"(closed )?won"
)
"""Statuses of an order that counts."""
_NO_DATE = r"0+\W0+\W0+\b.*|.*\b(0001|1753|1899|1900|9999)\b.*|1970-01-01.*"
"""What databases write where there is none."""
_OTHER_SENSE = {
    r"single|one ?way|outbound|new|first( time)?": r"return|retour",
    r"pass(ed)?": r"fail(ed)?",
    r"active": r"expired",
}
"""Beside the first words, the second are a ticket or a returning customer, an exam, and a subscription."""


@dataclass(frozen=True)
class Status:
    """A column, and its words for each kind of line. The word "" stands for any value."""

    column: str
    cancelled: tuple[str, ...] = ()
    refunds: tuple[str, ...] = ()
    is_blank_for_sales: bool = False

    @property
    def is_on_every_line(self) -> bool:
        """Whether sales have a word too. A column of ticks or dates is blank where nothing was cancelled."""
        return not self.is_blank_for_sales and {"", "x"}.isdisjoint((*self.cancelled, *self.refunds))

    def marks(self, values: pd.Series) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which lines are cancelled and which are refunds. A later log may bring new words for either."""
        codes, words = words_of(_without_placeholders(values) if "" in self.cancelled else values)
        new = status_of(self.column, values) or self

        def lines_with(known: tuple[str, ...], found: Iterable[str]) -> NDArray[np.bool_]:
            wanted = set(map(_plain, {*known, *set(found) - {*self.cancelled, *self.refunds}}))
            return np.array([*("" in wanted or _plain(word) in wanted for word in words), False])[codes]

        return lines_with(self.cancelled, new.cancelled), lines_with(self.refunds, new.refunds)

    def unknown_words(self, values: pd.Series) -> list[str]:
        """The statuses that may or may not be orders. The commonest is taken to be one."""
        codes, words = words_of(values)
        if not mentions(vocabulary.STATUS_WORDS, self.column) or not 1 < len(words) <= _MOST_WORDS:
            return []
        known = {*self.cancelled, *self.refunds, _plain(words[np.bincount(codes[codes >= 0]).argmax()])}
        others = [word for word in words if "" not in known and _plain(word) not in known]
        return [word for word in others if not _is_standing(word)]


def status_of(
    column: str, values: pd.Series, cancelled: Collection[str] = (), refunds: Collection[str] = ()
) -> Status | None:
    """What a column says of its lines, if it can say so. `cancelled` and `refunds` are the user's words."""
    if undoing := _undoing(column, values):
        return undoing
    if values.iloc[:2000].nunique() > _MOST_WORDS:
        return None
    words = words_of(values)[1]
    if _are_answers(words) and (ticks := _ticks(column)):
        return ticks
    found = None if _is_of_something_else(column) else _by_meaning(column, words)
    own = [set(map(_plain, given)) & set(map(_plain, words)) for given in (cancelled, refunds)]
    if not any(own):
        return found
    found = found or Status(column)
    return Status(
        column,
        tuple(sorted({*found.cancelled, *own[0]} - own[1])),
        tuple(sorted({*found.refunds, *own[1]} - own[0])),
    )


def _undoing(column: str, values: pd.Series) -> Status | None:
    """Ticks, dates or reasons under a heading such as "Cancelled" or "Returned on".

    If nearly every line has one, it is a deadline, or a loan that came back as it should.
    """
    is_deleted = re.fullmatch("(is |order )?deleted( at| on)?", _plain(column))
    if not is_deleted and not _means(f"{_CANCELLED}|{_UNDONE}", column):
        return None
    values = _without_placeholders(values)
    words, is_reason = words_of(values)[1], heading_words(column)[-1] == "reason"
    if _are_answers(words):
        status, share = Status(column, _YES), np.mean(yes_or_no(values) == 1)
    elif is_reason or holds_dates(values):
        status, share = Status(column, ("",)), values.notna().mean()
    else:
        return None
    return status if share < (0.5 if is_reason else 0.8) else None


def _without_placeholders(values: pd.Series) -> pd.Series:
    codes, words = words_of(values)
    return values.mask(np.array([*(bool(re.fullmatch(_NO_DATE, word)) for word in words), False])[codes])


def _are_answers(words: tuple[str, ...]) -> bool:
    """As "Yes" beside "Not returned" is, and "Cancelled" beside "Not cancelled" is not."""
    return not words or (len(words) <= 2 and not {*_YES, *vocabulary.NO}.isdisjoint(map(_plain, words)))


def _is_of_something_else(column: str) -> bool:
    """As "Email status" is, and "Export order status" is not."""
    subject = [word for word in heading_words(column) if word not in vocabulary.STATUS_WORDS][-1:]
    is_of_the_order = not (vocabulary.ORDER_WORDS | {"claim"}).isdisjoint(subject)
    return mentions(vocabulary.SIDE_STATUS_WORDS, column) and not is_of_the_order


def _ticks(column: str) -> Status | None:
    """A column of yes and no, whose heading says what they mean."""
    if _means(_REFUND, column):
        return Status(column, refunds=_YES)
    if _means("|".join(vocabulary.SUCCESS_WORDS), column):
        return Status(column, cancelled=tuple(sorted(vocabulary.NO)))
    return None


def _by_meaning(column: str, words: tuple[str, ...]) -> Status | None:
    def meaning(pattern: str) -> set[str]:
        return {_plain(word) for word in words if _means(pattern, word)}

    is_status, sales = mentions(vocabulary.STATUS_WORDS, column), meaning(_SALE)
    cancelled = meaning(f"{_CANCELLED}|{_CANCELLED_STATUS}" if is_status else _CANCELLED)
    refunds = meaning(f"{_REFUND}|{_REFUND_BESIDE_SALES}" if sales else _REFUND)
    is_kind_of_line = bool(sales) or heading_words(column)[-1] in vocabulary.KIND_WORDS
    if (is_kind_of_line and not is_status) or (sales and refunds):
        refunds |= meaning(_UNDONE) - cancelled
    else:
        cancelled |= meaning(_UNDONE)
    if is_status:
        cancelled |= set(map(_plain, filter(_ended_undone, words)))
    for beside, doubtful in _OTHER_SENSE.items():
        if meaning(beside) and not sales:
            cancelled, refunds = cancelled - meaning(doubtful), refunds - meaning(doubtful)
    is_order_status = "status" in heading_words(column) or (is_status and meaning(_STANDING))
    if cancelled or refunds or sales or is_order_status:
        has_only_marks = bool(words) and set(map(_plain, words)) <= cancelled | refunds
        return Status(column, tuple(sorted(cancelled)), tuple(sorted(refunds - cancelled)), has_only_marks)
    return None


def _is_standing(status: str) -> bool:
    """As "Shipped" is. "Shipped, returning to seller" may not be."""
    has_doubt = re.search(rf"\b({_CANCELLED}|{_REFUND}|{_UNDONE}|returning|lost)\b", _plain(status))
    return _means(f"(?!un|not ){_STANDING}|{_SALE}", status) and not has_doubt


def _plain(text: str) -> str:
    return " ".join(heading_words(without_accents(text)))


def _parts(text: str) -> list[str]:
    return list(map(_plain, re.split(r"(?<=[^\W\d])\s*(?:[(:,/]|\s[-–]\s)", text)))


def _means(meaning: str, text: str) -> bool:
    """Whether it says so before any remark, as "Cancelled - out of stock" and "Return (faulty)" do."""
    return re.fullmatch(f"{_BEFORE}({meaning}){_AFTER}", _parts(text)[0]) is not None


def _ended_undone(status: str) -> bool:
    """As "Shipped - Returned to seller" did."""
    start, *rest = _parts(status)
    return bool(rest and re.fullmatch(_STANDING, start)) and _means(f"{_CANCELLED}|{_UNDONE}", rest[-1])
