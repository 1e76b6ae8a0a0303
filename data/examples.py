"""The example datasets. A link names one by key and seed, so a recipe here must never change its numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn import datasets

Recipe = Callable[[int, float, RandomState], pd.DataFrame]
"""(size, noise, random) to rows. RandomState, unlike Generator, keeps its stream in every NumPy."""

TRUTH = "label"
SIX_POINTS = ((0.2, 0.3), (0.1, 0.4), (0.5, 0.6), (0.6, 0.8), (0.7, 0.2), (0.9, 0.3))
TWENTY_POINTS = (
    (1.9, 0.4), (1.5, 0.2), (1.3, 0.2), (1.2, 0.2), (1.5, 0.2), (1.5, 0.1), (1.7, 0.5),
    (4.3, 1.5), (3.3, 1.0), (3.6, 1.3), (4.6, 1.3), (4.1, 1.4), (3.8, 1.3), (4.5, 1.5),
    (6.6, 2.1), (5.5, 2.1), (4.9, 2.0), (4.8, 1.8), (5.6, 2.2), (5.8, 1.8),
)  # fmt: skip


def _plane(xy: ArrayLike, groups: ArrayLike | None = None) -> pd.DataFrame:
    # Rounding hides last-digit differences between platforms' sines and keeps exports short.
    frame = pd.DataFrame(np.asarray(xy).round(5), columns=["x", "y"])
    return frame if groups is None else frame.assign(**{TRUTH: groups})


def _on_circle(angle: ArrayLike) -> NDArray[np.float64]:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _groups(size: int, count: int) -> NDArray[np.int64]:
    return np.arange(size, dtype=np.int64) * count // size


def _along(groups: NDArray[np.int64], random: RandomState) -> NDArray[np.float64]:
    """Where each point lies along its curve, from 0 to 1: evenly, so that chance leaves no gaps."""
    sizes = np.bincount(groups)
    rank = np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]
    return (rank + random.uniform(size=len(groups))) / sizes[groups]


def _scatter(xy: ArrayLike, groups: NDArray[np.int64], sigma: float, random: RandomState) -> pd.DataFrame:
    return _plane(np.asarray(xy) + sigma * random.standard_normal((len(groups), 2)), groups)


def _blobs(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = _groups(size, 4)
    centres = np.array([(-4.2, 1.6), (-1.2, -2.2), (1.4, 2.2), (4.6, -1.2)])
    return _scatter(centres[groups], groups, 0.8 * noise, random)


def _nested(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = _groups(size, 9)
    corners = _on_circle(np.pi / 2 + np.arange(3) * 2 * np.pi / 3)
    return _scatter(10 * corners[groups // 3] + 2.2 * corners[groups % 3], groups, 0.3 * noise, random)


def _unequal(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = np.searchsorted([0.7, 0.9], np.arange(size) / size, side="right")
    centres, spread = np.array([(-3.0, 0.0), (3.5, 2.0), (3.8, -1.8)]), np.array([1.5, 0.55, 0.3])
    return _plane(centres[groups] + noise * spread[groups, None] * random.standard_normal((size, 2)), groups)


def _stretched(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = _groups(size, 3)
    along = random.uniform(-3.5, 3.5, (size, 1)) * (0.85, 0.5)
    return _scatter(along + np.outer(groups - 1, (1.2, -1.7)), groups, 0.22 * noise, random)


def _moons(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = _groups(size, 2)
    arc = _on_circle(np.pi * _along(groups, random))
    return _scatter(np.where(groups[:, None] == 0, arc, (1, 0.5) - arc), groups, 0.07 * noise, random)


def _rings(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = (np.arange(size) >= size // 3).astype(np.int64)
    ring = _on_circle(2 * np.pi * _along(groups, random)) * np.where(groups, 2.5, 1.0)[:, None]
    return _scatter(ring, groups, 0.1 * noise, random)


def _spirals(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = _groups(size, 3)
    radius = np.sqrt(0.6**2 + _along(groups, random) * (4.0**2 - 0.6**2))
    arm = radius[:, None] * _on_circle(1.8 * radius + groups * 2 * np.pi / 3)
    return _scatter(arm, groups, 0.05 * noise, random)


def _scattered(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    groups = _groups(size, 3)
    centres, reach = np.array([(2.5, 2), (7, 4), (5, 3)]), np.array([[0.4 * noise] * 2] * 2 + [[5, 3]])
    return _plane(centres[groups] + reach[groups] * random.uniform(-1, 1, (size, 2)), groups)


def _uniform(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    return _plane(random.uniform((0, 0), (10, 6), (size, 2)))


def _homes(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    """Which town a home is in says nothing of what kind it is."""
    towns, kinds = _groups(size, 3), np.arange(size) % 2
    places = np.array([(-5.0, -2.0), (0.0, 4.0), (5.0, -1.5)])[towns] + 0.9 * noise * random.standard_normal(
        (size, 2)
    )
    sizes = np.array([(55, 180), (150, 420)])[kinds] + noise * random.standard_normal((size, 2)) * (12, 35)
    columns = ["km east", "km north", "floor area", "price"]
    return pd.DataFrame(np.hstack([places, sizes]).round(2), columns=columns).assign(**{TRUTH: towns})


_ANSWERS = {
    "Travels by": ("bicycle", "car", "train"),
    "Home": ("room", "house", "flat"),
    "Shops": ("online", "weekly", "daily"),
    "Evenings": ("out", "at home", "at work"),
    "Holiday": ("camping", "beach", "city"),
}
"""The usual answer of a student, a parent and a commuter."""


def _survey(size: int, noise: float, random: RandomState) -> pd.DataFrame:
    kinds, frame = _groups(size, 3), pd.DataFrame()
    for question, answers in _ANSWERS.items():
        is_usual = random.uniform(size=size) >= 0.25 * noise
        frame[question] = np.array(answers)[np.where(is_usual, kinds, random.randint(3, size=size))]
    frame["Likes"] = random.choice(["blue", "green", "red"], size)
    return frame.assign(**{TRUTH: np.array(["student", "parent", "commuter"])[kinds]})


def _typed(points: ArrayLike) -> Recipe:
    return lambda size, noise, random: _plane(points)


def _bundled(load: Callable[..., Any]) -> Recipe:
    def recipe(size: int, noise: float, random: RandomState) -> pd.DataFrame:
        bunch = load(as_frame=True)
        return bunch.data.assign(**{TRUTH: bunch.target_names[bunch.target]})

    return recipe


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    recipe: Recipe
    k: int
    size: int | None = None
    """The usual number of points; None where the rows are fixed and size, noise and seed do nothing."""
    scaling: str = "none"

    def rows(self, size: int | None = None, noise: float = 1.0, seed: int = 0) -> pd.DataFrame:
        return self.recipe(size or self.size or 0, noise, RandomState(seed))


EXAMPLES = {
    "blobs": Example("Blobs", "Four round groups: the easy case.", _blobs, 4, 400),
    "nested": Example("Nested 3×3", "Three groups of three. Is it 3 clusters or 9?", _nested, 9, 900),
    "unequal": Example("Unequal", "One wide, crowded group and two small ones.", _unequal, 3, 500),
    "stretched": Example("Stretched", "Three long groups side by side.", _stretched, 3, 450),
    "moons": Example("Moons", "Two arcs that no straight line separates.", _moons, 2, 400),
    "rings": Example("Rings", "One ring inside another.", _rings, 2, 450),
    "spirals": Example("Spirals", "Three arms wound together.", _spirals, 3, 600),
    "scattered": Example("Scattered", "Two dense patches amid scattered points.", _scattered, 3, 450),
    "uniform": Example("Uniform", "No clusters at all. What do the methods say?", _uniform, 3, 500),
    "homes": Example("Homes", "Three towns, and two kinds of home in each.", _homes, 3, 360, "z-score"),
    "survey": Example("Survey", "Six questions answered in words, and no number.", _survey, 3, 300),
    "six": Example("Six points", "A worked example to follow by hand.", _typed(SIX_POINTS), 3),
    "twenty": Example("Twenty points", "The homework example.", _typed(TWENTY_POINTS), 3),
    "iris": Example("Iris", "150 flowers, 4 measurements (Fisher).", _bundled(datasets.load_iris), 3),
    "wine": Example(
        "Wine", "178 wines, 13 measurements (Forina).", _bundled(datasets.load_wine), 3, scaling="z-score"
    ),
    "digits": Example(
        "Digits",
        "1,797 handwritten digits, 8×8 pixels (Alpaydin and Kaynak).",
        _bundled(datasets.load_digits),
        10,
    ),
}
