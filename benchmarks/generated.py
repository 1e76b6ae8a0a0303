"""Generated data, with and without clusters, in the styles of the public clustering benchmarks."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.datasets import make_moons

from .common import BatterySet

Points = NDArray[np.float64]
Maker = Callable[[int, RandomState], Points]


def spaced_centres(k: int, m: int, gap: float, random: RandomState) -> Points:
    """k random centres, packed fairly tightly but at least `gap` apart."""
    centres, side = [np.zeros(m)], 0.5 * gap / np.sqrt(m)
    while len(centres) < k:
        centre = random.uniform(-side, side, m)
        if np.linalg.norm(centres - centre, axis=1).min() >= gap:
            centres.append(centre)
        side *= 1.002
    return np.array(centres)


class Shapes:
    """Random points in the shapes that the sets are made of."""

    def __init__(self, seed: int) -> None:
        self.random = RandomState(seed)

    def blobs(self, at: ArrayLike, sizes: ArrayLike, spreads: ArrayLike = 1, skew: float = 0) -> list[Points]:
        centres, normal = np.asarray(at, dtype=float), self.random.randn
        k, m = centres.shape
        parts = zip(centres, np.broadcast_to(sizes, k), np.broadcast_to(spreads, k), strict=True)
        return [c + spread * normal(n, m) @ (np.eye(m) + skew * normal(m, m)) for c, n, spread in parts]

    def mixture(
        self, k: int, m: int, gap: float, sizes: ArrayLike, spreads: ArrayLike = 1, skew: float = 0
    ) -> list[Points]:
        return self.blobs(spaced_centres(k, m, gap, self.random), sizes, spreads, skew)

    def arc(self, n: int, radius: ArrayLike, noise: float = 0, at: ArrayLike = 0, turn: float = 1) -> Points:
        angle = self.random.uniform(0, 2 * np.pi * turn, n)
        circle = np.multiply(radius, [np.cos(angle), np.sin(angle)]).T
        return circle + noise * self.random.randn(n, 2) + np.asarray(at, dtype=float)

    def disc(self, n: int, radius: float, at: ArrayLike = 0, hole: float = 0, turn: float = 1) -> Points:
        return self.arc(n, np.sqrt(self.random.uniform(hole**2, radius**2, n)), 0, at, turn)

    def boxes(self, density: float, *corners: tuple[float, float, float, float]) -> Points:
        """Evenly filled rectangles, each as (left, bottom, right, top)."""
        uniform = self.random.uniform
        return np.vstack(
            [uniform((a, b), (c, d), (int(density * (c - a) * (d - b)), 2)) for a, b, c, d in corners]
        )

    def spirals(self, arms: int, n: int, turns: float, noise: float, even: bool = True) -> list[Points]:
        radius = np.linspace(0.2, 1, n) if even else self.random.uniform(0.2, 1, n)
        angles = (2 * np.pi * (turns * radius + arm / arms) for arm in range(arms))
        return [(radius * [np.cos(a), np.sin(a)]).T + noise * self.random.randn(n, 2) for a in angles]

    def wave(self, n: int, height: float, noise: float = 0.07) -> Points:
        x = self.random.uniform(0, 10, n)
        return np.c_[x, np.sin(x) + height] + noise * self.random.randn(n, 2)

    def moons(self, n: int, noise: float) -> list[Points]:
        X, side = make_moons(n, noise=noise, random_state=self.random)
        return [X[side == 0], X[side == 1]]

    def labelled(self, name: str, groups: list[Points], clutter: float = 0) -> BatterySet:
        """The groups as a set, with evenly spread rows added as a share of their number."""
        X = np.vstack(groups)
        background = self.random.uniform(X.min(axis=0), X.max(axis=0), (int(clutter * len(X)), X.shape[1]))
        parts = [background, *groups]
        labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return BatterySet(name, np.vstack(parts), labels, len(groups), frozenset([len(groups)]))


def _compact(draw: Shapes) -> Iterator[tuple[str, list[Points]]]:
    for k, m, gap, size in (
        (2, 1, 4, 200), (3, 1, 6, 60), (2, 2, 3.2, 500), (3, 2, 8, 15), (3, 2, 4, 100), (4, 2, 3.5, 250),
        (5, 2, 4.2, 50), (9, 2, 3.7, 100), (10, 2, 4, 200), (15, 2, 8, 300), (15, 2, 3.3, 300),
        (30, 2, 4, 100), (40, 2, 8, 25), (50, 2, 5, 150), (3, 3, 4, 200), (7, 3, 10, 30), (4, 5, 4.5, 100),
        (3, 13, 4.5, 60), (6, 10, 6, 100), (2, 30, 5, 200), (8, 50, 10, 60), (4, 200, 12, 40),
    ):  # fmt: skip
        yield f"{k} Gaussians in {m}-D, {gap}σ apart", draw.mixture(k, m, gap, size)
    yield "6 skewed Gaussians", draw.mixture(6, 2, 7, 150, skew=0.4)
    yield "12 skewed, unequal Gaussians", draw.mixture(12, 2, 7, draw.random.randint(25, 400, 12), skew=0.4)
    yield "4 skewed Gaussians in 6-D", draw.mixture(4, 6, 8, 150, skew=0.3)
    yield "5 unequal Gaussians", draw.mixture(5, 2, 7, [800, 400, 100, 50, 30])
    yield "one large, three small", draw.mixture(4, 2, 5, [730, 90, 90, 90])
    yield "a giant and two specks", draw.mixture(3, 2, 10, [4000, 40, 20])
    yield "dense beside sparse", draw.blobs([(0, 0), (6, 0)], 100, [0.3, 1.5])
    yield "5 spreads", draw.mixture(5, 2, 7, 200, [0.3, 0.6, 1, 1.3, 1.6])
    yield "long splashes", [part * (8, 1) for part in draw.blobs([(0, 0), (0, 5), (0, 10)], 200)]
    yield "heavy tails", [c + draw.random.standard_t(3, (300, 2)) for c in [(0, 0), (8, 0), (4, 7)]]
    yield "rounded Gaussians", [np.round(part) for part in draw.mixture(4, 2, 9, 300, 1.5)]
    yield "repeated rows", [np.repeat(part, 5, axis=0) for part in draw.mixture(3, 2, 7, 60)]
    yield "5 discs nearly touching", [draw.disc(70, 1, c) for c in spaced_centres(5, 2, 2.2, draw.random)]
    yield "large and small discs", [draw.disc(1200, 3), draw.disc(150, 0.5, (4, 1)), draw.disc(150, 0.5, 4)]


def _shaped(draw: Shapes) -> Iterator[tuple[str, list[Points]]]:
    boxes, blobs, arc, disc = draw.boxes, draw.blobs, draw.arc, draw.disc
    yield "line and blob", [boxes(100, (0, 0, 10, 0.2)), *blobs([(5, 2)], 50, 0.3)]
    yield "two stripes", [boxes(150, (0, y, 10, y + 1)) for y in (0, 1.3)]
    yield "five bars", [boxes(60, (0, y, 8, y + 0.4)) for y in range(5)]
    yield "four thin lines", [boxes(500, (0, y, 8, y + 0.03)) for y in range(4)]
    yield "squares touching at a corner", [boxes(400, (0, 0, 1, 1)), boxes(400, (1, 1, 2, 2))]
    yield "bridged discs", [np.vstack([disc(400, 1), boxes(130, (1, -0.08, 2, 0.08))]), disc(400, 1, (3, 0))]
    letters = [(0, 0, 1, 6), (1, 0, 3, 1), (3, 0, 4, 6)], [(5, 0, 6, 6), (6, 2.5, 8, 3.5), (8, 0, 9, 6)]
    yield "letters U, H and I", [*(boxes(60, *bars) for bars in letters), boxes(60, (10, 0, 11, 6))]
    yield "four waves", [draw.wave(600, height) for height in range(4)]
    yield "moons", draw.moons(300, 0.06)
    yield "noisy moons", draw.moons(1000, 0.13)
    yield "dense and sparse arcs", [disc(300, 2, 0, 1.4, 0.5), -disc(90, 2, (-1.7, -0.6), 1.3, 0.5)]
    yield "three rings", [arc(500, radius, 0.1) for radius in (1, 2, 3)]
    yield "small thin rings", [arc(n, radius, 0.03) for n, radius in ((60, 0.3), (100, 2), (140, 4))]
    yield "four rings in a row", [arc(500, 1, 0.04, (2.6 * x, 0)) for x in range(4)]
    yield "thick ring round a disc", [disc(400, 1), disc(900, 2.5, 0, 1.5)]
    yield "ring round two blobs", [arc(150, 5, 0.25), *blobs([(-1.8, 0), (1.8, 0)], 100, 0.6)]
    yield "face", [arc(400, 3, 0.03), arc(200, -1.8, 0.08, 0, 0.5), *blobs([(-1, 1), (1, 1)], 100, 0.12)]
    links = [np.c_[arc(500, 1, 0.06, (x, 0)), 0.06 * draw.random.randn(500)] for x in (0, 1)]
    yield "chain links", [links[0], links[1][:, [0, 2, 1]]]
    core, shell = blobs(np.zeros((2, 3)), 400)
    yield "core in a shell", [core, 9 * shell / np.linalg.norm(shell, axis=1, keepdims=True)]
    yield "three sparse spirals", draw.spirals(3, 104, 1, 0.004)
    yield "two long spirals", draw.spirals(2, 500, 2.5, 0.008)
    yield "two random spirals", draw.spirals(2, 500, 1.5, 0.015, even=False)
    yield "spirals and touching blobs", draw.spirals(2, 400, 1.5, 0.01) + blobs([(2, 0), (2, 0.8)], 250, 0.2)
    mixed = [arc(400, 2, 0.1), boxes(75, (3, -2, 4, 2)), *blobs([(0, 0), (6, 1), (6, -1)], 80, 0.25)]
    yield "mixed shapes", mixed


def clustered(seed: int) -> Iterator[BatterySet]:
    """Compact groups, shapes, and both amid clutter."""
    draw = Shapes(seed)
    for name, groups in (*_compact(draw), *_shaped(draw)):
        yield draw.labelled(name, groups)
    yield draw.labelled("6 Gaussians in clutter", draw.mixture(6, 2, 8, 200), 0.15)
    yield draw.labelled("3 Gaussians in thick clutter", draw.mixture(3, 2, 12, 150), 1)
    yield draw.labelled("4 Gaussians in 5-D clutter", draw.mixture(4, 5, 9, 150), 0.3)
    yield draw.labelled("waves in clutter", [draw.wave(1500, 1.5 * y, 0.12) for y in range(4)], 0.1)
    yield draw.labelled("target with strays", [draw.arc(400, 3, 0.15), draw.disc(400, 0.8)], 0.02)
    hooks = [[(x, 0, x + 1, 6), (x + 1, 0, x + 3, 1), (x + 3, 0, x + 4, 4)] for x in (0, 4.6, 9.2)]
    bars = [draw.boxes(100, (x + 1.6, 1.6, x + 2.4, 6)) for x in (0, 4.6, 9.2)]
    yield draw.labelled("hooks and bars in clutter", [draw.boxes(100, *hook) for hook in hooks] + bars, 0.1)


def _whole_numbers(n: int, random: RandomState) -> Points:
    draws = (
        lambda: random.poisson(random.uniform(0.5, 6), n),
        lambda: random.choice(5, n, p=random.dirichlet([3] * 5)) + 1,
        lambda: random.rand(n) < random.uniform(0.1, 0.6),
        lambda: random.randint(0, random.choice([3, 10, 100]), n),
    )
    return draws[random.randint(len(draws))]().astype(float)


def _skewed(n: int, random: RandomState) -> Points:
    draws = (
        lambda: random.lognormal(3, random.uniform(0.5, 1.5), n),
        lambda: random.exponential(size=n),
        lambda: (random.rand(n) < random.uniform(0.2, 0.8)) * random.lognormal(4, 1, n).round(),
    )
    return draws[random.randint(len(draws))]()


def _continuous(n: int, random: RandomState) -> Points:
    return random.uniform(0, 50, n) if random.rand() < 0.5 else random.normal(100, 15, n)


def _heaped(n: int, random: RandomState) -> Points:
    """As people state an age or a price: each rounds to a step of their own."""
    steps = random.choice([0.1, 1, 5, 10], n, p=random.dirichlet([0.5, 2, 1, 1]))
    bell, spread = random.randn(n), random.choice([5, 10, 15, 30])
    exact = spread * (5 + bell if random.rand() < 0.5 else 3 * np.exp(bell / 2))
    return (np.rint(exact / steps) * steps).round(1)


def _bounded(n: int, random: RandomState) -> Points:
    """Marks that pile up at a ceiling, or shares of a few cases."""
    if random.rand() < 0.5:
        return random.normal(random.uniform(70, 95), 15, n).clip(0, 100).round(random.randint(2))
    cases = 1 + random.poisson(random.uniform(2, 8), n)
    return random.binomial(cases, random.uniform(0.2, 0.8)) / cases


COLUMN_KINDS: dict[str, tuple[Maker, ...]] = {
    "continuous": (_continuous,),
    "skewed": (_skewed,),
    "whole numbers": (_whole_numbers,),
    "mixed": (_continuous, _skewed, _whole_numbers),
    "heaped": (_heaped,),
    "bounded": (_bounded,),
}


def table_without_groups(kind: str, n: int, random: RandomState) -> Points:
    """1 to 12 columns of one kind. In a third of the tables they rise and fall together."""
    makers, m = (COLUMN_KINDS | WORD_KINDS)[kind], int(random.choice([1, 2, 2, 3, 3, 5, 8, 12]))
    table = np.column_stack([makers[place % len(makers)](n, random) for place in range(max(m, len(makers)))])
    if random.rand() < 1 / 3:
        shared = random.uniform(0.5, 1.5) * random.randn(n, 1) + random.randn(*table.shape)
        table = np.take_along_axis(np.sort(table, axis=0), shared.argsort(axis=0).argsort(axis=0), axis=0)
    return table


def _levels(n: int, random: RandomState) -> Points:
    count = random.choice([2, 3, 4, 6, 12])
    return random.choice(count, n, p=random.dirichlet([4] * count)).astype(float)


def _ticks(n: int, random: RandomState) -> Points:
    return (random.rand(n) < random.uniform(0.1, 0.6)).astype(float)


def _days(n: int, random: RandomState) -> Points:
    span = random.choice([90, 365, 1500])
    return (random.uniform(0, span, n) if random.rand() < 0.5 else random.exponential(span / 3, n)).round()


_SPELLINGS: dict[Maker, tuple[str, Callable[[Points], ArrayLike]]] = {
    _levels: ("Choice", lambda values: np.array([f"Kind {c}" for c in "ABCDEFGHIJKL"])[values.astype(int)]),
    _ticks: ("Likes", lambda values: np.where(values > 0, "x", None)),  # type: ignore[call-overload]
    _days: ("Date", lambda values: pd.Timestamp("2020-01-01") + pd.to_timedelta(values, unit="D")),
}
WORD_KINDS: dict[str, tuple[Maker, ...]] = {
    "categories": (_levels,),
    "ticks": (_ticks,),
    "dates": (_days, _continuous),
    "all kinds": (_levels, _skewed, _ticks, _days, _whole_numbers),
}


def frame_without_groups(kind: str, n: int, random: RandomState) -> pd.DataFrame:
    """As `table_without_groups`, for any of `COLUMN_KINDS` and `WORD_KINDS`."""
    makers, columns = (COLUMN_KINDS | WORD_KINDS)[kind], {}
    for place, values in enumerate(table_without_groups(kind, n, random).T):
        heading, spelt = _SPELLINGS.get(makers[place % len(makers)], ("Measure", np.asarray))
        columns[f"{heading} {chr(ord('A') + place)}"] = spelt(values)
    return pd.DataFrame(columns)
