"""What a line of a log is worth: which column is its amount, and what multiplies or lowers that."""

from itertools import takewhile

import numpy as np
import pandas as pd
from scipy.stats import linregress

from ..columns import vocabulary as words
from ..columns.evidence import FEW_VALUES
from ..columns.vocabulary import heading_words, mentions
from ..reading.currencies import currency_of_heading
from .lines import Floats, Positions, numbers_of

_TIERS = (words.TOTAL_WORDS, words.VALUE_WORDS, words.PRICE_WORDS | {"fare"})
"""Surest first."""
_COUNTS = words.QUANTITY_WORDS | words.RATE_WORDS | {"items", "count"}
_OF_A_SALE = frozenset().union(*_TIERS, words.PURCHASE_WORDS, words.WHOLE_LINE_WORDS) - {"cost", "gross"}
_OFTEN = 0.08
_ALIKE = 0.8
"""The rank correlation from which two amounts give much the same segments."""
FEWEST_ORDERS = 5
"""Of several lines, to show how a log writes what belongs to a whole order."""


def named_amount(names: list[str]) -> str | None:
    """The heading that most plainly says what was paid: "Amount" before "Amount due" or "Total cost"."""
    return min(filter(_is_called_amount, names), key=_unlikeliness, default=None)


def rival_amounts(frame: pd.DataFrame, numbers: list[str], amount: str) -> list[str]:
    """Columns that are as plainly headed as the amount, and would rank the lines otherwise."""
    if not _is_called_amount(amount):
        return []
    own = pd.Series(numbers_of(frame[amount]), frame.index).rank()
    equals = [
        name for name in filter(_is_called_amount, numbers) if _unlikeliness(name) == _unlikeliness(amount)
    ]
    return [name for name in equals if own.nunique() > 1 and abs(own.corr(frame[name].rank())) < _ALIKE]


def is_beside_the_sale(name: str) -> bool:
    """As a tax, a tip, a weight or a balance is."""
    return not _subject(name).isdisjoint(words.PART_WORDS | words.SIDE_TOTAL_WORDS)


def _subject(name: str) -> set[str]:
    """The words of "Total incl. VAT" that say what it is."""
    return set(takewhile(lambda word: word not in words.INCLUDING_WORDS, heading_words(name)))


def _is_called_amount(name: str) -> bool:
    subject = _subject(name)
    return any(subject & tier for tier in _TIERS) and subject.isdisjoint(words.PART_WORDS | _COUNTS)


def _unlikeliness(name: str) -> tuple[bool, int, int, bool]:
    """Of equals, one whose heading gives its currency comes first: it has been converted."""
    tier = next(at for at, tier in enumerate(_TIERS) if _subject(name) & tier)
    return is_beside_the_sale(name), tier, len(_qualifiers(name)), not currency_of_heading(name)


def _qualifiers(name: str) -> set[str]:
    """The words that say more than that it is a sale's money."""
    return _subject(name) - _OF_A_SALE - {(currency_of_heading(name) or "").lower()}


def likely_quantity(frame: pd.DataFrame, numbers: list[str], amount: str) -> str | None:
    """What a price of one unit is multiplied by: a quantity, or the nights of a price per night."""
    heading, others = heading_words(amount), [name for name in numbers if name != amount]
    things = {heading[heading.index("per") + 1]} if "per" in heading[:-1] else set()
    things |= {"hour", "night"} if "rate" in heading else set()
    found = [name for name in others if mentions(_plurals(things), name)]
    if _is_price(amount):
        found += [name for name in others if mentions(words.QUANTITY_WORDS, name)]
        found += [name for name in others if _counts_pieces(frame, name, amount)]
    quantity = next(iter(found), None)
    if quantity is None or mentions(words.UNIT_WORDS, amount):
        return quantity
    return None if _grows_with(numbers_of(frame[amount]), numbers_of(frame[quantity])) else quantity


def _plurals(things: set[str]) -> set[str]:
    return {thing + ending for thing in things for ending in ("s", "es")}


def _counts_pieces(frame: pd.DataFrame, name: str, price: str) -> bool:
    """As "No. of items" does, and "Tickets" beside "Ticket price", if it is whole and often 1.

    A plain "Cost" beside such a count is more likely that of the whole order.
    """
    subject = set(heading_words(name))
    things = words.PIECE_WORDS | _plurals(_qualifiers(price))
    says_no_more = subject <= things | words.COUNTING_WORDS | _qualifiers(price)
    is_unit_price = mentions(words.UNIT_WORDS | {"per"} | (words.PRICE_WORDS - {"cost"}), price)
    if subject.isdisjoint(things) or not says_no_more or not is_unit_price:
        return False
    counts = np.abs(numbers_of(frame[name]))
    return bool(np.mean(counts == 1) >= _OFTEN and np.any(counts > 1) and not np.any(counts % 1 > 0))


def without_quantities(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """Beside a price and no other quantity, an "Amount" of a few whole pieces is no money."""
    price = next(filter(_is_price, names), None)
    if price is None or any(mentions(words.QUANTITY_WORDS, name) for name in frame):
        return names
    prices = numbers_of(frame[price])
    return [
        name
        for name in names
        if not _counts_pieces(frame, name, price) or _grows_with(numbers_of(frame[name]), prices)
    ]


def _is_price(name: str) -> bool:
    """As "Sales price" is, and "Total price" is not."""
    is_whole = mentions(words.TOTAL_WORDS - {"sales"} | {"extended", "ext"}, name)
    return mentions(words.UNIT_WORDS, name) or (mentions(_TIERS[-1] | {"rate"}, name) and not is_whole)


def _grows_with(amounts: Floats, factors: Floats) -> bool:
    """Nearly in proportion, as a whole line's worth does with its quantity and with its price."""
    sales = (amounts > 0) & (factors > 0)
    if sales.sum() < 3 or not np.ptp(factors[sales]):
        return False
    fit = linregress(np.log(factors[sales]), np.log(amounts[sales]))
    return bool(fit.slope > max(0.5, 3 * fit.stderr))


def likely_refunded(numbers: pd.DataFrame, amount: str, worth: Floats) -> str | None:
    """A column of what was paid back on each line, unless the amounts allow for that already."""
    for name in numbers:
        if name == amount or not set() < _qualifiers(name) <= words.REFUND_WORDS:
            continue
        refunds = np.nan_to_num(np.abs(numbers_of(numbers[name])))
        if not refunds.any():  # There may be some in a later log.
            return name if any(mentions(tier, name) for tier in _TIERS) else None
        has_own_lines = -worth[worth < 0].sum() > refunds.sum() / 2
        if _is_money(refunds, worth) and not has_own_lines and not _is_net(numbers, amount, worth, refunds):
            return name
    return None


def _is_money(refunds: Floats, worth: Floats) -> bool:
    """Unlike a tick or a count, it has cents or is often a line's whole worth."""
    some = refunds > 0
    return bool(np.any(refunds % 1) or np.mean(np.isclose(refunds[some], worth[some])) > 0.2)


def _is_net(numbers: pd.DataFrame, amount: str, worth: Floats, refunds: Floats) -> bool:
    """By its heading, or as it is another column less the refund wherever there is one."""
    some = refunds > 0
    before = (worth + refunds)[some]
    grosses = (numbers_of(numbers[name])[some] for name in numbers)
    return mentions({"net"}, amount) or any(np.mean(abs(each - before) < 0.011) > 0.9 for each in grosses)


def is_order_total(amount: str, worth: Floats, orders: Positions) -> bool:
    """Whether each line repeats its whole order's amount. Tickets do that too, but have a few prices."""
    is_sale = (orders >= 0) & (worth > 0)
    by_order = pd.Series(worth[is_sale]).groupby(orders[is_sale]).agg(["size", "min", "max"])
    several = by_order[by_order["size"] > 1]
    if _is_price(amount) or len(several) < FEWEST_ORDERS:
        return False
    is_varied = several["min"].nunique() > min(2 * FEW_VALUES, len(several) / 2)
    return bool(is_varied and np.mean(several["min"] == several["max"]) > 0.95)
