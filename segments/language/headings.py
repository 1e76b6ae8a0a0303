"""A table's headings as a reader would say them: in full, in a word or two, and as what its rows are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from data.columns.vocabulary import PEOPLE, PLACES, heading_words, is_plural, thing_named

from .text import cut

_BRIEF_WORDS = 3
_UNITS = "(?-i:mm|cm|g)|km|kg|usd|eur|gbp|pct|[%$€£]"
_IN_A_UNIT = (
    rf"{_UNITS}|[^\W\d]{{1,2}}|(second|minute|hour|day|week|month|year|sec|min|hr|yr|lb|dollar|euro)s?|"
    "(thousand|million|billion)s?|mph|kwh|ppm|per|percent|scale|out|above|usual"
)
_REMARK = r"(?:[^\s)\]]+ ){3,}[^)\]]*"
_UNIT = re.compile(
    rf"\s*([(\[](?:(?:[^\w)\]]|\d|(?:{_IN_A_UNIT})\b)*+|{_REMARK})[)\]]|\bin ({_UNITS})$)", re.IGNORECASE
)
"""A unit or a long remark can go. "(% change)" and "(competitor)" say what is measured."""
_PADDING = re.compile(
    r"^((q\d+[a-z]?|\d+[.)])\W*|(number|num|no\.?|n|#) of|total|annual|average|avg|mean|median|"
    r"(number|num|n)(?= .*s$)|is|has) (?=.*([^\W\d]{4}|(?-i:[A-Z]{2})))|"
    r"(?<=[^\W\d]{3}) (score|index|count|level|flag)$| median(?= )",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(r" (at|by|for|from|in|per|since|to|with) .*", re.IGNORECASE)
_RATE = re.compile(r" (a|an|per) \w+$")
_SMALL = re.compile(
    "a|about|agree|am|an|and|are|as|at|be|been|by|did|do|does|ever|for|from|has|have|how|i|in|is|it|many|much|"
    "my|of|often|on|or|our|please|rate|that|the|this|to|very|was|we|were|what|which|with|would|you|your",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"no|not|non|never|without|cannot|\w+n['’]t", re.IGNORECASE)
_ABBREVIATIONS = {
    re.compile(rf"\b{short}\b"): spelt
    for short, spelt in {
        "qty": "quantity",
        "amt": "amount",
        "gdp ?pc?": "GDP per capita",
        "gdp": "GDP",
        "bmi": "BMI",
        "life exp(ec|ect)?": "life expectancy",
        "(child|infant|adult) mort": r"\1 mortality",
        "total fert?": "fertility",
    }.items()
}
"""Only those that can mean nothing else."""
_ROWS = PEOPLE | PLACES | {"product", "passenger", "car", "film", "loan"}


def is_question(column: str) -> bool:
    """Whether it is a survey's question or statement, which no adjective can stand before."""
    return len(column.split()) > 2 and bool(re.search(r"\?|\b(I|[Mm]y|[Yy]our?)\b .|^Q\d", column))


def in_sentence(column: str, longest: int = 70) -> str:
    return f"“{cut(' '.join(column.split()), longest)}”" if is_question(column) else readable(column, longest)


@lru_cache(maxsize=4096)
def readable(column: str, longest: int = 70) -> str:
    """In lower case and with spaces: "Annual_Income" gives "annual income", and "GDP" stays."""
    spaced = re.sub(r"(?<!\d)_|_(?!\d)|(?<=[A-Za-z][a-z])\.(?=[A-Za-z]{2})", " ", column)
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z]([a-z]{2}|[A-Z]+\b))", " ", spaced).split()
    shouted = column.isupper() and any(len(word) > 4 and word.isalpha() for word in words)
    # Where some words are in lower case, a later capital marks a proper name.
    titled = not any(word.islower() and word.isalpha() and len(word) > 3 for word in spaced.split())

    for place, word in enumerate(words):
        if shouted or (len(word) > 1 and word[0].isalpha() and word.istitle() and (titled or not place)):
            words[place] = word.lower()
    if len(words) > 1 and re.fullmatch(_UNITS, words[-1], re.IGNORECASE) and words[-2] not in ("in", "per"):
        words[-1] = f"({words[-1]})"
    # A log's total of a column that is itself called "Total".
    text = " ".join(word for word, _ in groupby(words))
    for short, spelt in _ABBREVIATIONS.items():
        text = short.sub(spelt, text)
    return cut(text, longest) or column


def brief(columns: Sequence[str]) -> dict[str, str]:
    """For each heading, a form of about three words that no other heading could be taken for."""
    full = {column: readable(column, 1000) for column in columns}
    uses = Counter(word for text in full.values() for word in set(_content(text)))
    forms = {column: list(dict.fromkeys(_forms(text, uses))) for column, text in full.items()}
    owners = Counter(form for each in forms.values() for form in each)
    # Beside "monthly charges", "charges" will not do for "total charges".
    endings = Counter(" ".join(text.split()[at:]) for text in full.values() for at in range(1, 4))

    def is_own(form: str, column: str) -> bool:
        return owners[form] == 1 and (form == full[column] or endings[form] <= full[column].endswith(form))

    return {
        column: cut(next((form for form in each if form and is_own(form, column)), full[column]), 56)
        for column, each in forms.items()
    }


def noun_of(heading: str) -> str:
    """Which is "years" in "years at company", and "visits" in "visits a month"."""
    return _RATE.sub("", _QUALIFIER.sub("", heading)).rpartition(" ")[2]


def is_negated(heading: str) -> bool:
    return any(map(_NEGATION.fullmatch, heading.split()))


def is_rate(heading: str) -> bool:
    return bool(_RATE.search(heading))


def has_plural_noun(heading: str) -> bool:
    noun = noun_of(heading)
    if re.fullmatch("[A-Z]{2,}s", noun):
        return True
    return len(noun) > 3 and is_plural(noun) and not noun.endswith(("species", "series"))


def _forms(text: str, uses: Counter[str]) -> Iterator[str]:
    """The best first."""
    bare = core = _UNIT.sub("", text).strip(" ?:.") or text
    while (shorter := _PADDING.sub("", core)) != core:
        core = shorter
    forms = [core, bare, text]
    if not _SMALL.fullmatch(core.split()[0]) and not is_negated(core) and " since " not in core:
        forms.append(_QUALIFIER.sub("", core))
    # Of a survey's question, the words that the other questions lack.
    for words in (_content(core), _content(text)) if len(core.split()) > _BRIEF_WORDS + 1 else ():
        ranked = sorted(words, key=lambda word: (not _NEGATION.fullmatch(word), uses[word]))
        forms.append(" ".join(sorted(ranked[:_BRIEF_WORDS], key=words.index)))
    yield from (form for form in forms if len(form.split()) <= _BRIEF_WORDS)
    yield core


def _content(text: str) -> list[str]:
    return [word for word in dict.fromkeys(re.findall(r"\w[\w'’-]*", text)) if not _SMALL.fullmatch(word)]


def row_noun(column: object) -> str:
    """What the rows are, in the plural, going by the heading of their names: "CustomerID" gives customers."""
    thing = thing_named(_ROWS, str(column))
    return _plural(thing) if thing else "rows"


def rows_noun(heading: object, file_name: str) -> str:
    """By the heading of their names, or else by a file's name such as "mall_customers.csv"."""
    last = heading_words(file_name.partition(".")[0])[-1]
    return last if row_noun(heading) == "rows" and last in map(_plural, _ROWS) else row_noun(heading)


def _plural(noun: str) -> str:
    return {"person": "people", "branch": "branches"}.get(noun) or f"{re.sub('y$', 'ie', noun)}s"
