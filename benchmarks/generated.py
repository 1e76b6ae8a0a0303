"""Generated data with a known number of clusters, in the styles of the public clustering benchmarks."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.datasets import make_circles, make_moons

Points = NDArray[np.float64]


def spaced_centres(k: int, m: int, gap: float, random: RandomState) -> Points:
    """k random centres, packed fairly tightly but at least `gap` apart."""
    centres, side = [np.zeros(m)], 0.5 * gap
    while len(centres) < k:
        centre = random.uniform(-side, side, m)
        if np.linalg.norm(centres - centre, axis=1).min() >= gap:
            centres.append(centre)
        side *= 1.001
    return np.array(centres)


def structureless(count: int, seed: int) -> Iterator[tuple[str, Points]]:
    """Uniform boxes and single Gaussians in 2 to 10 dimensions; half are stretched, and some turned."""
    random = RandomState(seed)
    for i in range(count):
        n, m = int(random.choice([200, 300, 500, 1000, 2000])), int(random.choice([2, 2, 2, 3, 5, 10]))
        X = random.standard_normal((n, m)) if i % 2 else random.uniform(size=(n, m))
        stretch = random.uniform(2, 10) if i % 4 > 1 else 1
        X[:, 0] *= stretch
        if i % 3 == 0:
            X = X @ np.linalg.qr(random.standard_normal((m, m)))[0]
        yield f"{'Gaussian' if i % 2 else 'box'} {n}×{m}, {stretch:.0f}:1", X


def clustered(seed: int) -> Iterator[tuple[str, Points, int]]:
    """(name, points, true k)."""
    random = RandomState(seed)

    def blobs(centres: ArrayLike, sizes: ArrayLike, spreads: ArrayLike = 1, skew: float = 0) -> Points:
        middles = np.asarray(centres, dtype=float)
        k, m = middles.shape
        parts = zip(middles, np.broadcast_to(sizes, k), np.broadcast_to(spreads, k), strict=True)
        return np.vstack(
            [
                middle + spread * random.randn(size, m) @ (np.eye(m) + skew * random.randn(m, m))
                for middle, size, spread in parts
            ]
        )

    def mixture(k: int, m: int, gap: float, sizes: ArrayLike, skew: float = 0) -> Points:
        return blobs(spaced_centres(k, m, gap, random), sizes, skew=skew)

    def ring(n: int, radius: float, noise: float, x: float = 0) -> Points:
        angle = random.uniform(0, 2 * np.pi, n)
        return radius * np.c_[np.cos(angle), np.sin(angle)] + noise * random.randn(n, 2) + (x, 0)

    def box(n: int, low: Sequence[float], high: Sequence[float]) -> Points:
        return random.uniform(low, high, (n, len(low)))

    def spirals(arms: int, n: int, turns: float, noise: float) -> Points:
        radius = np.tile(np.linspace(0.2, 1, n), arms)
        angle = 2 * np.pi * (turns * radius + np.repeat(np.arange(arms), n) / arms)
        return radius[:, None] * np.c_[np.cos(angle), np.sin(angle)] + noise * random.randn(arms * n, 2)

    def wave(n: int, height: float) -> Points:
        x = random.uniform(0, 10, n)
        return np.c_[x, np.sin(x) + height] + 0.07 * random.randn(n, 2)

    def littered(X: Points, n: int) -> Points:
        return np.vstack([X, random.uniform(X.min(axis=0), X.max(axis=0), (n, X.shape[1]))])

    for k, m, gap, size in (
        (2, 2, 3.5, 300), (3, 2, 8, 40), (3, 2, 4, 150), (5, 2, 4.5, 150), (10, 2, 4, 200), (15, 2, 8, 300),
        (15, 2, 3.5, 300), (20, 2, 5, 150), (50, 2, 5, 150), (3, 3, 4, 200), (7, 3, 10, 30), (4, 5, 4.5, 100),
        (3, 13, 4.5, 60), (6, 10, 6, 100), (2, 30, 5, 200), (8, 50, 10, 60),
    ):  # fmt: skip
        yield f"{k} Gaussians in {m}-D, {gap}σ apart", mixture(k, m, gap, size), k
    yield "6 skewed Gaussians", mixture(6, 2, 7, 150, skew=0.4), 6
    yield "4 skewed Gaussians in 6-D", mixture(4, 6, 8, 150, skew=0.3), 4
    yield "5 unequal Gaussians", mixture(5, 2, 7, [800, 400, 100, 50, 30]), 5
    yield "dense beside sparse", blobs([(0, 0), (6, 0)], 100, [0.3, 1.5]), 2
    yield "5 spreads", blobs(spaced_centres(5, 2, 7, random), 200, [0.3, 0.6, 1, 1.3, 1.6]), 5
    yield "6 Gaussians in litter", littered(mixture(6, 2, 8, 200), 150), 6
    yield "two long splashes", blobs([(0, 0), (0, 6)], 200) * (6, 1), 2
    yield "line and blob", np.vstack([box(200, (0, 0), (10, 0.2)), blobs([(5, 2)], 50, 0.3)]), 2
    yield "two stripes", np.vstack([box(1500, (0, y), (10, y + 1)) for y in (0, 1.5)]), 2
    yield "five bars", np.vstack([box(200, (0, y), (8, y + 0.4)) for y in range(5)]), 5
    corners = np.vstack([box(400, (0, 0), (1, 1)), box(400, (1, 1), (2, 2))])
    yield "squares touching at a corner", corners, 2
    yield "four waves", np.vstack([wave(600, height) for height in range(4)]), 4
    yield "waves in litter", littered(np.vstack([wave(700, 1.5 * y) for y in range(3)]), 150), 3
    yield "moons", make_moons(500, noise=0.06, random_state=random)[0], 2
    yield "noisy moons", make_moons(1000, noise=0.12, random_state=random)[0], 2
    yield "two rings", make_circles(600, factor=0.5, noise=0.05, random_state=random)[0], 2
    yield "three rings", np.vstack([ring(500, radius, 0.1) for radius in (1, 2, 3)]), 3
    yield "four rings in a row", np.vstack([ring(500, 1, 0.04, 2.6 * x) for x in range(4)]), 4
    yield "target with strays", littered(np.vstack([ring(400, 3, 0.15), blobs([(0, 0)], 400, 0.4)]), 15), 2
    links = [np.c_[ring(500, 1, 0.06, x), 0.06 * random.randn(500)] for x in (0, 1)]
    yield "chain links", np.vstack([links[0], links[1][:, [0, 2, 1]]]), 2
    yield "three sparse spirals", spirals(3, 104, 1, 0.004), 3
    yield "two long spirals", spirals(2, 500, 2.5, 0.008), 2
    shapes = [ring(400, 2, 0.1), box(300, (3, -2), (4, 2)), blobs([(0, 0), (6, 1), (6, -1)], 80, 0.25)]
    yield "mixed shapes", np.vstack(shapes), 5
