"""Cells that hold lists, such as "drama, crime" or the ticked boxes of one question."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .words import word_key, words_of

SEPARATORS = (";", "|", ",", "/", "+")
_WRAPPING = " []{}'\""
_MOST_TAGS, _LONGEST_TAG = 100, 40


def split_tags(cell: str, separator: str) -> tuple[str, ...]:
    """A list that a program printed, such as ['a', 'b'], loses its brackets and quotes."""
    return tuple(filter(None, (part.strip(_WRAPPING) for part in cell.split(separator))))


def likely_separator(cells: Counter[str]) -> str:
    return max(SEPARATORS, key=lambda mark: sum(count for cell, count in cells.items() if mark in cell))


def are_tags(cells: Counter[str], separator: str) -> bool:
    """Whether the same few short words come in many combinations."""
    mentions, positions, n_lists = Counter[str](), defaultdict[str, set[int]](set), 0
    for cell, count in cells.items():
        tags = split_tags(cell, separator)
        n_lists += count if len(tags) > 1 else 0
        for position, tag in enumerate(tags):
            mentions[tag] += count
            positions[tag].add(position)
    common = [(tag, n) for tag, n in mentions.most_common(_MOST_TAGS) if n > 2 and len(tag) <= _LONGEST_TAG]
    # In "Paris, France" each word keeps its place.
    n_moving = sum(len(positions[tag]) > 1 for tag, _ in common)
    return (
        n_lists >= 0.05 * cells.total()
        and sum(n for _, n in common) >= 0.6 * mentions.total()
        and n_moving >= max(2, 0.3 * len(common))
    )


def tags_of(cells: pd.Series, separator: str) -> tuple[NDArray[np.intp], list[tuple[str, ...]]]:
    """Each cell's position among the different lists, and those lists, with one spelling for each tag.

    The last list is the empty one, of blank cells.
    """
    codes, words = words_of(cells)
    spellings: dict[str, str] = {}
    lists = [
        tuple(dict.fromkeys(spellings.setdefault(word_key(tag), tag) for tag in split_tags(word, separator)))
        for word in words
    ]
    return np.where(codes < 0, len(lists), codes), [*lists, ()]


def tag_counts(cells: pd.Series, separator: str) -> Counter[str]:
    codes, lists = tags_of(cells, separator)
    counts = Counter[str]()
    for tags, count in zip(lists, np.bincount(codes, minlength=len(lists)).tolist(), strict=True):
        counts.update(dict.fromkeys(tags, count))
    return counts


def has_tag(cells: pd.Series, separator: str, tag: str) -> NDArray[np.bool_]:
    codes, found = pd.factorize(cells.astype("string"))
    key = word_key(tag)
    has = [key in cell and key in split_tags(cell, separator) for cell in map(word_key, found.tolist())]
    return np.array([*has, False])[codes]
