"""What was decided about a file automatically, stored so that later rules cannot change stored work."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from algorithms import UserError
from data import ReadOptions
from data.dataset import Dataset, Preparation, open_dataset
from data.sources import Source, Upload


@dataclass(frozen=True)
class Decided:
    """The user's choices, with each that was left automatic spelt out as it fell."""

    options: ReadOptions
    preparation: Preparation


def decisions_of(dataset: Dataset) -> Decided | None:
    """None for an example or a drawing, about which nothing is guessed."""
    if not isinstance(dataset.source, Upload):
        return None
    return Decided(dataset.as_read.options, dataset.decided)


def open_as_decided(
    source: Source,
    preparation: Preparation,
    decided: Decided | None,
    load: Callable[[Source, Preparation], Dataset] = open_dataset,
) -> Dataset:
    """Where today's rules decide the same, the choices stay automatic, and keep their reasons and doubts."""
    if decided is None or not isinstance(source, Upload):
        return load(source, preparation)
    with suppress(UserError):
        dataset = load(source, preparation)
        if decisions_of(dataset) == decided:
            return dataset
        if dataset.as_read.options == decided.options:
            return load(source, decided.preparation)
    return load(replace(source, options=decided.options), decided.preparation)
