"""A table's headings as a reader would say them: in full, in a word or two, and as what its rows are."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from .text import cut

_BRIEF_WORDS = 3
_UNITS = "mm|cm|km|kg|(?-i:g)|usd|eur|gbp|pct|[%$€£]"
_UNIT = re.compile(rf"\s*([(\[].*?[)\]]|\bin ({_UNITS})$)", re.IGNORECASE)
_PADDING = re.compile(
    r"^((q\d+[a-z]?|\d+[.)])\W*|(number|num|no\.?|n|#) of|total|annual|average|avg|mean|number|num|is|has) "
    r"(?=.*([^\W\d]{4}|(?-i:[A-Z]{2})))|(?<=[^\W\d]{3}) (score|index|count|level|flag)$",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(r" (at|by|for|from|in|per|since|to|with) .*", re.IGNORECASE)
_SMALL = re.compile(
    "a|about|agree|am|an|and|are|at|be|by|did|do|does|for|from|has|have|how|i|in|is|it|many|much|my|of|often|"
    "on|or|our|please|rate|that|the|this|to|very|was|we|were|what|which|with|would|you|your",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"no|not|non|never|without|cannot|\w+n['’]t", re.IGNORECASE)
_ROWS = (
    "account applicant borrower buyer city client company country county customer donor employee household "
    "member participant patient player product respondent school shopper state store student subscriber "
    "supplier user visitor"
)


def is_question(column: str) -> bool:
    """Whether it is a survey's question or statement, which no adjective can stand before."""
    return len(column.split()) > 2 and bool(re.search(r"\?|\b(I|[Mm]y|[Yy]our?)\b .|^Q\d", column))


def in_sentence(column: str, longest: int = 70) -> str:
    return f"“{cut(' '.join(column.split()), longest)}”" if is_question(column) else readable(column, longest)


def readable(column: str, longest: int = 70) -> str:
    """In lower case and with spaces: "Annual_Income" gives "annual income", and "GDP" stays."""
    words = re.sub(
        r"(?<!\d)_|_(?!\d)|(?<=[a-z]{2})(\.(?=[A-Za-z]{2})|(?=[A-Z]([a-z]{2}|D\b)))", " ", column
    ).split()
    shouted = column.isupper() and any(len(word) > 4 and word.isalpha() for word in words)
    # Where some words are in lower case, a later capital marks a proper name.
    titled = not any(word.islower() and word.isalpha() and len(word) > 3 for word in words)

    for place, word in enumerate(words):
        if shouted or (len(word) > 1 and word[0].isalpha() and word.istitle() and (titled or not place)):
            words[place] = word.lower()
    if len(words) > 1 and re.fullmatch(_UNITS, words[-1], re.IGNORECASE) and words[-2] not in ("in", "per"):
        words[-1] = f"({words[-1]})"
    return cut(" ".join(words), longest) or column


def brief(columns: Sequence[str]) -> dict[str, str]:
    """For each heading, its shortest form of up to three words that no other heading could be taken for."""
    full = {column: readable(column, 1000) for column in columns}
    uses = Counter(word for text in full.values() for word in set(_content(text)))
    forms = {column: list(dict.fromkeys(_forms(text, uses))) for column, text in full.items()}
    owners = Counter(form for each in forms.values() for form in each)
    return {
        column: cut(next((form for form in each if form and owners[form] == 1), full[column]), 56)
        for column, each in forms.items()
    }


def counted_things(headings: Mapping[str, str]) -> dict[str, str]:
    """For the long headings that end in a plural which no other has, that word: "calls", "visits"."""
    uses = Counter(word for text in headings.values() for word in text.split())
    things = {}
    for column, text in headings.items():
        *rest, last = text.split() or [""]
        is_plain = not is_question(column) and not any(map(_NEGATION.fullmatch, rest))
        if is_plain and len(rest) > 1 and uses[last] == 1 and re.search("[^siu]s$", last):
            things[column] = last
    return things


def _forms(text: str, uses: Counter[str]) -> Iterator[str]:
    """The best first."""
    bare = core = _UNIT.sub("", text).strip(" ?:.") or text
    while (shorter := _PADDING.sub("", core)) != core:
        core = shorter
    forms = [core, bare, text]
    if not _SMALL.fullmatch(core.split()[0]) and not any(map(_NEGATION.fullmatch, core.split())):
        forms.append(_QUALIFIER.sub("", core))
    # Of a survey's question, the words that the other questions lack.
    for words in (_content(core), _content(text)):
        ranked = sorted(words, key=lambda word: (not _NEGATION.fullmatch(word), uses[word]))
        forms.append(" ".join(sorted(ranked[:_BRIEF_WORDS], key=words.index)))
    return (form for form in forms if len(form.split()) <= _BRIEF_WORDS)


def _content(text: str) -> list[str]:
    return [word for word in dict.fromkeys(re.findall(r"\w[\w'’-]*", text)) if not _SMALL.fullmatch(word)]


def row_noun(column: object) -> str:
    """What the rows are, in the plural, going by the heading of their names: "CustomerID" gives customers."""
    first, *rest = readable(str(column)).lower().split() or [""]
    if first not in _ROWS.split() or not set(rest) <= {"id", "name", "code", "no", "number"}:
        return "rows"
    return f"{first[:-1]}ies" if first.endswith("y") else f"{first}s"
