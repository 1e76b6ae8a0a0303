"""A short name for each segment: the one or two true traits that best tell it from the others."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from data.table import free_name

from ..measures.series import series_of
from ..measures.summary import Summary
from .headings import brief, counted_things, is_question
from .series import series_names
from .text import cut, opening
from .traits import ALIKE, NOTABLE, Trait, traits_of

LONGEST_NAME = 80
MOST_WORDS = 5
_TRAITS_TRIED = 8
_COSTS = {
    "rival": 2.0,
    "silence": 2.0,
    "bare noun": 0.5,
    "fifth word": 1.2,
    "further word": 10,
    "second trait": 0.3,
    "superlative": 1.5,
    "number": 2.5,
}
"""What a name loses by each, against the strength of its traits. Silence is about a far stronger trait."""
_AMOUNTS = {"high": "many", "low": "few"}
_OWN_WORDS = {"age": {"low": "younger", "lower": "younger", "high": "older", "higher": "older"}}
_LOG_WORDS = {
    "recency (days)": {
        "low": "recent",
        "below-average": "fairly recent",
        "higher": "less recent",
        "lower": "more recent",
        "high": "lapsed",
    },
    "frequency": {
        ": 1": "one-time",
        "low": "occasional",
        "above-average": "fairly frequent",
        "high": "frequent",
    },
    "tenure (days)": {"low": "newer", "high": "long-standing"},
}
"""For the columns that sum up a log of purchases, since "low recency" can be read both ways."""


@dataclass(frozen=True)
class Name:
    text: str
    traits: Sequence[Trait] = ()
    score: float = 0


@dataclass(frozen=True)
class _Option:
    trait: Trait
    worth: float
    rivals: frozenset[int]
    """The other segments that it describes as well."""


def proposed_names(summary: Summary) -> list[str]:
    return [name.text for name in names_from(summary, traits_of(summary))]


def names_from(summary: Summary, traits: Sequence[Sequence[Trait]]) -> list[Name]:
    """Each segment gets its best name that is still free, and those with the best names choose first."""
    if len(traits) == 1 and not summary.n_noise:
        return [Name("All rows")]
    if series := series_of(summary):
        return [Name(text) for text in distinct(series_names(series))]
    wording = _Wording(summary)
    holders: dict[tuple[str, ...], set[int]] = {}
    for cluster, own in enumerate(traits):
        for trait in own:
            holders.setdefault(_claim(trait), set()).add(cluster)
    wishes = [
        sorted(
            _candidates(list(_options(summary, cluster, own, holders, wording.things)), wording),
            key=lambda name: -name.score,
        )
        if own
        else [Name("Near the average")]
        for cluster, own in enumerate(traits)
    ]
    names, taken = [Name(f"Segment {cluster}") for cluster in range(len(traits))], set()
    for cluster in sorted(range(len(names)), key=lambda at: -(wishes[at] or names)[0].score):
        names[cluster] = next((name for name in wishes[cluster] if name.text not in taken), names[cluster])
        taken.add(names[cluster].text)
    return names


def distinct(names: Iterable[str]) -> list[str]:
    """Each on one line, of a length that a legend can hold, and unlike the others."""
    found: list[str] = []
    for name in names:
        found.append(free_name(cut(" ".join(name.split()), LONGEST_NAME), found))
    return found


def _claim(trait: Trait) -> tuple[str, ...]:
    return trait.column, trait.before, trait.after


def _options(
    summary: Summary,
    cluster: int,
    traits: Sequence[Trait],
    holders: Mapping[tuple[str, ...], set[int]],
    things: Mapping[str, str],
) -> Iterator[_Option]:
    """Each trait, and where other segments have it too, the sharper ways to say it."""
    for trait in traits[:_TRAITS_TRIED]:
        measure, rivals = trait.measure, frozenset(holders[_claim(trait)] - {cluster})
        # A trait of most rows says little. Telling columns come first, so that the names run in parallel.
        worth = min(trait.strength, 2) * (1 - summary.shares[list(rivals)].sum()) + summary.explained(measure)
        yield _Option(trait, worth, rivals)
        if not rivals or trait.before not in ("high", "low", "above-average", "below-average", "mid"):
            continue
        if trait is traits[0] and trait.column in things and trait.before in _AMOUNTS:
            # "Many calls" leaves room for a second trait.
            bare = replace(trait, before=_AMOUNTS[trait.before], heading=things[trait.column])
            yield _Option(bare, worth - _COSTS["bare noun"], rivals)
        mean, others = measure.means[cluster], np.delete(measure.means, cluster)
        lead = {"high": mean - np.nanmax(others), "low": np.nanmin(others) - mean}.get(trait.before, 0)
        if lead > ALIKE / 5 * measure.deviation:
            yield _Option(
                replace(trait, before=f"{trait.before}est"), worth - _COSTS["superlative"], frozenset()
            )
        if not measure.rule.levels:
            near = frozenset(
                np.flatnonzero(np.abs(measure.means - mean) <= ALIKE * measure.deviation).tolist()
            )
            about = replace(trait, before="", after=f" ~{measure.shown(mean, digits=2)}")
            yield _Option(about, worth - _COSTS["number"], near - {cluster})


class _Wording:
    def __init__(self, summary: Summary) -> None:
        columns = list(dict.fromkeys(measure.rule.column for measure in summary.measures))
        self.headings, self.places = brief(columns), {column: place for place, column in enumerate(columns)}
        self.things = counted_things(self.headings)
        self.own_words = _OWN_WORDS | (_LOG_WORDS if "Recency (days)" in columns else {})

    def of(self, unordered: Iterable[Trait]) -> str:
        """In the table's order. A word that two headings share is said once: "high day and night minutes"."""
        traits = sorted(unordered, key=lambda trait: self.places[trait.column])
        headings = [trait.heading or self.headings[trait.column] for trait in traits]
        if len(traits) == 2 and all(trait.before and not is_question(trait.column) for trait in traits):
            first, second = (heading.split() for heading in headings)
            if min(len(first), len(second)) > 1 and (first[-1] == second[-1] or first[0] == second[0]):
                parts = (first[:-1], second) if first[-1] == second[-1] else (first, second[1:])
                headings = [" ".join(part) for part in parts]
                if traits[0].before == traits[1].before:
                    return traits[0].said(" and ".join(headings))
        return ", ".join(
            self.own_words.get(trait.column.lower(), {}).get(trait.before or trait.after)
            or trait.said(heading)
            for trait, heading in zip(traits, headings, strict=True)
        )


def _candidates(options: Sequence[_Option], wording: _Wording) -> Iterator[Name]:
    """The names of one or two of these. Only one long heading with a long answer may run over."""
    strongest = max(each.trait.strength for each in options)
    for chosen in (*combinations(options, 1), *combinations(options, 2)):
        traits = [each.trait for each in chosen]
        text = opening(wording.of(traits))
        n_words, n_rivals = len(text.split()), len(frozenset.intersection(*(each.rivals for each in chosen)))
        if len(traits) == 1 or (n_words <= MOST_WORDS and traits[0].column != traits[1].column):
            cost = (
                _COSTS["rival"] * math.log2(1 + n_rivals) * len(chosen)
                + _COSTS["silence"] * max(strongest - max(trait.strength for trait in traits) - NOTABLE, 0)
                + _COSTS["fifth word"] * (n_words > 4)
                + _COSTS["further word"] * max(n_words - MOST_WORDS, 0)
                + _COSTS["second trait"] * (len(chosen) > 1)
            )
            yield Name(cut(text, LONGEST_NAME), traits, round(sum(each.worth for each in chosen) - cost, 9))
