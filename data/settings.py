"""Every setting of the app, with its default and range. One table drives the controls, links and lessons.

Links leave out the settings that are at their defaults, so a default must never change.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from algorithms import UserError

PAGES = ("dataset", "kmeans", "softmax", "choose_k", "ercan", "tell", "annealing", "compare")
MAX_K = 200
MAX_MOVES = 60
MAX_ROW = 999_999
MAX_SEED = 2**31 - 1


def _refuse(name: str, wanted: str) -> UserError:
    return UserError(f"{name} must be {wanted}.")


@dataclass(frozen=True)
class Number:
    """A whole number if the default is one."""

    default: float
    low: float
    high: float

    def check(self, name: str, value: Any) -> Any:
        whole = isinstance(self.default, int)
        if type(value) not in ((int,) if whole else (int, float)) or not self.low <= value <= self.high:
            raise _refuse(name, f"a {'whole ' * whole}number from {self.low:,} to {self.high:,}")
        return value if whole else float(value)


@dataclass(frozen=True)
class Choice:
    """The first option is the default."""

    options: Mapping[str, str]

    @property
    def default(self) -> str:
        return next(iter(self.options))

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, str) or value not in self.options:
            raise _refuse(name, f"one of {', '.join(self.options)}")
        return value


@dataclass(frozen=True)
class Switch:
    default: bool

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, bool):
            raise _refuse(name, "true or false")
        return value


@dataclass(frozen=True)
class Text:
    longest: int
    letters: str | None = None
    default: str = ""

    def check(self, name: str, value: Any) -> Any:
        fits = isinstance(value, str) and len(value) <= self.longest
        if not fits or set(value) - set(self.letters or value):
            raise _refuse(name, f"text of at most {self.longest} allowed characters")
        if re.search("[\ud800-\udfff]", value):  # JSON can hold a lone surrogate; a page cannot.
            raise _refuse(name, "whole characters")
        return value


@dataclass(frozen=True)
class Many:
    item: "Number | Text | Many"
    most: int
    default: tuple[Any, ...] = ()

    def check(self, name: str, value: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise _refuse(name, f"a list of at most {self.most} items")
        return tuple(self.item.check(f"Each of {name}", item) for item in value)


def _choice(**options: str) -> Choice:
    return Choice(options)


COORDINATE = Number(0.0, -1e140, 1e140)
POSITION = Number(0.0, -1, 1e300)
"""A step's number (-1 is the last), or τ on the softmax page."""
_STARTS = _choice(
    best="Best of 10 k-means++", plus="k-means++", random="Random points", rows="Chosen rows", hand="By hand"
)
_ROWS = Many(Number(0, 0, MAX_ROW), MAX_K)
_CENTRES = Many(Many(COORDINATE, 1000), MAX_K)
METHODS = {
    "kmeans": "k-means",
    "annealing": "Annealing",
    "tell": "TELL",
    "ercan": "ERCAN",
    "spectral": "Spectral",
    "gmm": "Gaussian mixture",
    "hdbscan": "HDBSCAN",
}

SETTINGS: dict[str, Number | Choice | Switch | Text | Many] = {
    "k": Number(4, 1, MAX_K),
    "seed": Number(0, 0, MAX_SEED),
    "row": Number(0, 0, MAX_ROW),
    "presenting": Switch(False),
    "lesson": Text(40, "abcdefghijklmnopqrstuvwxyz-"),
    "data_view": _choice(examples="Examples", upload="Upload", draw="Draw", table="Table"),
    "kmeans_view": _choice(one="One start", two="Two", many="Many"),
    "start": _STARTS,
    "rows": _ROWS,
    "centres": _CENTRES,
    "start_b": Choice({"random": _STARTS.options["random"], **_STARTS.options}),
    "seed_b": Number(1, 0, MAX_SEED),
    "rows_b": _ROWS,
    "centres_b": _CENTRES,
    "tries": Number(100, 2, 500),
    "tables": Switch(False),
    "taus": Many(Number(1.0, 1e-300, 1e300), 4, (0.1, 0.5, 0.9)),
    "heat": _choice(blend="All clusters blended", one="One cluster", entropy="Entropy"),
    "heat_cluster": Number(0, 0, MAX_K - 1),
    "choose_view": _choice(persistence="Persistence", evidence="All evidence"),
    "k_max": Number(12, 2, MAX_K),
    "clusterer": _choice(
        kmeans="k-means", ward="Ward", gmm="Gaussian mixture", spectral="Spectral", ercan="ERCAN"
    ),
    "form": _choice(scatter="Scatter", per_point="Per point", kernel="Kernel"),
    "bandwidth": Number(0.0, 0, 1e140),
    "ercan_view": _choice(run="Run", why="Why", map="Stability"),
    "neighbours": Number(0, 0, 100),
    "eta": Number(1.0, 1e-6, 1e6),
    "manual": Switch(False),
    "moves": Text(MAX_MOVES, "DH"),
    "tell_view": _choice(layer="Layer", training="Training", autoencoder="Autoencoder"),
    "normalise_weights": Switch(True),
    "normalise_gradient": Switch(True),
    "batch": Number(0, 0, 4096),
    "clustering_weight": Number(0.01, 0, 100),
    "compare_a": Choice(METHODS),
    "compare_b": Choice({"ercan": METHODS["ercan"], **METHODS}),
}
ABOUT_THE_DATA = ("row", "rows", "rows_b", "centres", "centres_b", "bandwidth", "moves")
"""Settings that mean nothing once the points are others."""


def complete(changes: Any) -> dict[str, Any]:
    """All the settings, given those that differ from the defaults. Raises ValueError for a bad one."""
    if not isinstance(changes, Mapping) or set(changes) - set(SETTINGS):
        raise UserError("It has a setting that this app does not know.")
    return {name: spec.check(name, changes.get(name, spec.default)) for name, spec in SETTINGS.items()}


def changed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value != SETTINGS[name].default}


def parse_numbers(text: str, whole: bool) -> tuple[Any, ...]:
    """Numbers typed with commas, semicolons or spaces between them."""
    numbers = []
    for word in text.replace(",", " ").replace(";", " ").split():
        try:
            numbers.append(int(word) if whole else float(word))
        except ValueError:
            numbers.append(math.nan)
        if not abs(numbers[-1]) < math.inf:
            example = "0, 1, 14" if whole else "0.1, 0.5, 0.9"
            raise UserError(f"“{word}” is not a {'whole ' * whole}number. Type a list such as {example}.")
    return tuple(numbers)
