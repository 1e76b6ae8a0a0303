"""Which column names the rows, and which holds their known groups."""

from collections.abc import Collection, Mapping

import pandas as pd

from . import vocabulary as words
from .profile import ID, LABEL, TEXT, ColumnProfile

_SAMPLE = 2000


def naming_column(
    frame: pd.DataFrame, profiles: Mapping[str, ColumnProfile], clustered: Collection[str] = ()
) -> str | None:
    """The column that best tells rows apart for a reader: short text before an ID, and "name" before both."""
    ranks = {}
    for name, profile in profiles.items():
        is_words = not profile.numeric and profile.kind in ("text", "category")
        if name in clustered or not (is_words or profile.role == "ID"):
            continue
        first = frame[name].iloc[:_SAMPLE]
        cells = first.dropna().astype(str)
        is_name, n_different = words.is_called_name(name), cells.nunique()
        if n_different >= (0.5 if is_name else 0.8) * len(first) and cells.str.len().mean() <= 60:
            is_unnamed = bool(words.NO_HEADING.fullmatch(name))
            ranks[name] = (profile.reason == ID, not is_name, is_unnamed, -n_different, name)
    return min(ranks, key=ranks.__getitem__, default=None)


def known_groups_column(profiles: Mapping[str, ColumnProfile], clustered: Collection[str] = ()) -> str | None:
    """The column that is called a label, or else the only one of words, if it is not used."""
    free = [each for each in profiles.values() if each.can_be_groups and each.name not in clustered]
    labels = [each.name for each in free if each.role == "known groups" or each.reason == LABEL]
    labels += [each.name for each in free if each.role == "outcome" and words.label_rank(each.name)]
    if labels:
        return min(labels, key=lambda name: (words.label_rank(name) or len(words.LABEL_WORDS) + 1, name))
    texts = [each for each in profiles.values() if each.can_be_groups and not each.numeric]
    has_label = any(map(words.label_rank, clustered))
    if len(texts) == 1 and not has_label and texts[0] in free and texts[0].reason == TEXT:
        return texts[0].name
    return None
