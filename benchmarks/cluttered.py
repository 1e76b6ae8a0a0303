"""Generated, labelled shapes, some amid scattered background. Label 0 is noise, left out of a score."""

from collections.abc import Iterator

import numpy as np
from numpy.random import RandomState

from .common import BatterySet
from .generated import Points, spaced_centres


def cluttered(seed: int) -> Iterator[BatterySet]:
    random = RandomState(seed)

    def size(low: int, high: int) -> int:
        return random.randint(low, high)

    def blobs(k: int, gap: float, low: int, high: int, m: int = 2, skew: float = 0) -> list[Points]:
        return [
            centre + random.randn(size(low, high), m) @ (np.eye(m) + skew * random.randn(m, m))
            for centre in spaced_centres(k, m, gap, random)
        ]

    def band(n: int, inner: float, outer: float, turn: float = 1) -> Points:
        radius = np.sqrt(random.uniform(inner**2, outer**2, (n, 1)))
        angle = random.uniform(0, 2 * np.pi * turn, n)
        return radius * np.c_[np.cos(angle), np.sin(angle)]

    def box(n: int, x: float, y: float, width: float, height: float) -> Points:
        return random.uniform((x, y), (x + width, y + height), (n, 2))

    def wave(n: int, height: float, noise: float) -> Points:
        x = random.uniform(0, 10, n)
        return np.c_[x, np.sin(x) + height] + noise * random.randn(n, 2)

    def spirals(arms: int, n: int, turns: float, noise: float) -> list[Points]:
        radius = np.linspace(0.2, 1, n)
        angles = (2 * np.pi * (turns * radius + arm / arms) for arm in range(arms))
        return [radius[:, None] * np.c_[np.cos(a), np.sin(a)] + noise * random.randn(n, 2) for a in angles]

    def moons(n: int, noise: float) -> list[Points]:
        arcs = band(n, 1, 1, 0.5), (1, 0.5) - band(n, 1, 1, 0.5)
        return [arc + noise * random.randn(n, 2) for arc in arcs]

    def case(name: str, parts: list[Points], litter: float = 0) -> BatterySet:
        X = np.vstack(parts)
        strays = random.uniform(X.min(axis=0), X.max(axis=0), (int(litter * len(X)), X.shape[1]))
        labels = np.repeat([*range(1, len(parts) + 1), 0], [*map(len, parts), len(strays)])
        order, k = random.permutation(len(labels)), len(parts)
        return BatterySet(name, np.vstack([X, strays])[order], labels[order], k, frozenset([k]))

    yield case("touching blobs", blobs(size(2, 6), 3.8, 150, 400))
    yield case("many blobs", blobs(size(10, 25), 4.2, 40, 150))
    yield case("small blobs", blobs(size(3, 7), 4.5, 25, 60))
    yield case("skewed blobs", blobs(size(4, 10), 6, 60, 400, skew=0.4))
    yield case(
        "unequal blobs", [p[: size(30, 90)] if i else p for i, p in enumerate(blobs(4, 5.5, 700, 900))]
    )
    yield case("blobs in 10 columns", blobs(size(3, 7), 5, 60, 200, m=10))
    yield case("blobs in litter", blobs(size(3, 8), 7, 80, 400, skew=0.3), random.uniform(0.1, 0.5))
    yield case("tight blobs in litter", blobs(size(3, 6), 16, 80, 150), random.uniform(0.1, 0.4))
    yield case("noisy moons", moons(size(150, 600), 0.12))
    yield case("moons in litter", moons(size(300, 1200), 0.07), 0.2)
    yield case("rings in litter", [band(300 * r, r - 0.15, r + 0.15) for r in (1, 2, 3)], 0.1)
    yield case("waves in litter", [wave(size(500, 1400), 1.6 * y, 0.12) for y in range(4)], 0.1)
    yield case("bars in litter", [box(size(200, 900), 0, 1.6 * y, 9, 1) for y in range(size(3, 6))], 0.08)
    yield case("spirals", spirals(size(2, 4), size(100, 300), 1.2, 0.006))
    yield case(
        "spirals beside blobs", [*spirals(2, 400, 2, 0.008), *(p / 6 + 2.5 for p in blobs(2, 5, 200, 300))]
    )
    yield case(
        "bridged discs",
        [band(400, 0, 1), np.vstack([np.add(band(400, 0, 1), (3, 0)), box(15, 1, 0, 1, 0.05)])],
    )
    yield case("dense beside sparse", [0.3 * random.randn(200, 2), 1.5 * random.randn(200, 2) + (4, 0)])
    yield case("blob in a broken ring", [0.3 * random.randn(200, 2), band(size(100, 200), 1.3, 1.7, 0.85)])
    yield case("disc in a haze", [band(size(600, 2000), 0, 1), band(size(200, 400), 1, 2)])
    patches = [box(size(60, 150), x, random.uniform(1, 8), 0.7, 0.7) for x in (1, 4.5, 8)[: size(2, 4)]]
    yield case("patches in a haze", [*patches, box(size(80, 200), 0, 0, 10, 10)])
