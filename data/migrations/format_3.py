"""The amount and quantity that formats 1 to 3 chose in a log. They name its summary's columns after those."""

import re

_TOTALS = "amount|revenue|sales|total|spend|spent|turnover|betrag|umsatz|montant|importe|金额"
_VALUES = "value|paid|payment|net|gross|dollars?|euros?|pounds?|usd|eur|gbp|valor"
_PRICES = "price|cost|preis|prix|precio|单价"
_PARTS = "tax|vat|discount|shipping|freight|fee|quantity|qty|items|units|count"
_QUANTITIES = "quantity|qty|units|menge|anzahl|quantité|cantidad|数量"


def amount(names: list[str]) -> str | None:
    fitting = [name for name in names if not _has(_PARTS, name)]
    return next(
        (name for words in (_TOTALS, _VALUES, _PRICES) for name in fitting if _has(words, name)), None
    )


def quantity(numbers: list[str], amount: str) -> str | None:
    if _has(_TOTALS, amount) or not _has(_PRICES, amount):
        return None
    return next((name for name in numbers if _has(_QUANTITIES, name)), None)


def _has(words: str, name: str) -> bool:
    own = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return any(re.fullmatch(words, word) for word in own)
