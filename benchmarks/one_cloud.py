"""Tables that are one cloud without groups, whose columns go together but are not bell-shaped."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import RandomState
from scipy.special import ndtr

from .generated import Points


def _bells(n: int, m: int, random: RandomState) -> Points:
    """Standard normal columns that share one or two factors."""
    factors = random.randint(1, 3)
    loadings = random.uniform(0.4, 0.95, (factors, m)) * random.choice([-1, 1], (factors, m))
    loadings /= np.sqrt(factors)
    return random.randn(n, factors) @ loadings + random.randn(n, m) * np.sqrt(1 - (loadings**2).sum(axis=0))


def _as_words(bells: Points, random: RandomState) -> pd.DataFrame:
    def levels(bell: Points) -> np.ndarray:
        borders = np.sort(random.uniform(0.15, 0.85, random.randint(1, 4)))
        return random.permutation(["red", "green", "blue", "grey"])[np.searchsorted(borders, ndtr(bell))]

    return pd.DataFrame({f"Choice {chr(ord('A') + at)}": levels(bell) for at, bell in enumerate(bells.T)})


def _words_and_amounts(n: int, m: int, random: RandomState) -> pd.DataFrame:
    words, amounts = np.hsplit(_bells(n, 2 * m, random), 2)
    return _as_words(words, random).join(pd.DataFrame(np.exp(0.4 * amounts)))


def _sizes(n: int, m: int, random: RandomState) -> Points:
    """Lengths, areas and volumes of things of one shape."""
    return random.lognormal(0, 0.5, (n, 1)) ** random.randint(1, 4, m) * random.lognormal(0, 0.15, (n, m))


CLOUD_KINDS: dict[str, Callable[[int, int, RandomState], Points | pd.DataFrame]] = {
    "amounts": lambda n, m, random: np.exp(_bells(n, m, random) * random.uniform(0.2, 1.2, m)),
    "long tails": lambda n, m, random: _bells(n, m, random) / np.sqrt(random.chisquare(4, (n, 1))),
    "slanted box": lambda n, m, random: random.rand(n, m) @ random.randn(m, m),
    "ranks": lambda n, m, random: ndtr(_bells(n, m, random)),
    "ratings": lambda n, m, random: (_bells(n, m, random) + random.uniform(2.5, 4, m)).round().clip(1, 5),
    "shares": lambda n, m, random: random.dirichlet(random.uniform(1, 5, m + 1), n),
    "counts": lambda n, m, random: (
        1.0 * random.poisson(random.gamma(2, 1, (n, 1)) * random.uniform(1, 15, m))
    ),
    "sizes": _sizes,
    "even scale": lambda n, m, random: random.rand(n, 1) + 0.15 * random.randn(n, m),
    "words": lambda n, m, random: _as_words(_bells(n, m + 2, random), random),
    "words and amounts": _words_and_amounts,
}


def one_cloud(kind: str, n: int, random: RandomState) -> pd.DataFrame:
    table = pd.DataFrame(CLOUD_KINDS[kind](n, int(random.choice([2, 3, 5, 8, 14])), random))
    return table.rename(columns=lambda name: f"v{name}" if isinstance(name, int) else name)
