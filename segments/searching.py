"""Finding a partition of prepared rows, grading it, and finding the other answers beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from algorithms import Suggestion, count_distinct, grade_partition, suggest_partition
from algorithms.common import own_random
from algorithms.examples import partition_from_examples
from algorithms.guiding import GuidedRefit, guided_classifier
from algorithms.progress import Progress, no_progress, stage
from data import Prepared
from data.view import sample_rows
from data.wording import counted

from .partition import Judgement, Partition, Search, Turn, by_kmeans, stability_of, suggested

Count = int | tuple[int, int] | None
_KMEANS_ROWS = 5000


def find_partition(
    prepared: Prepared,
    k: Count = None,
    min_share: float = 0.0,
    random_state: Any = 0,
    examples: Mapping[str, Sequence[int]] | None = None,
    progress: Progress = no_progress,
) -> Partition:
    """By the examples, which are positions in X; or else by an outcome that guides; or else by the search."""
    # A seed is stored, so that the grade and the other answers can be found later.
    is_seed = isinstance(random_state, Integral)
    seed = int(random_state if is_seed else own_random(random_state).randint(2**31))
    if examples:
        labels, classifier = partition_from_examples(
            prepared.X,
            list(examples.values()),
            variables=prepared.variables,
            random_state=seed,
            progress=progress,
        )
        method = f"likeness to {counted(sum(map(len, examples.values())), 'example')} given by hand"
        return Partition(labels, method, family="examples", classifier=classifier, names=tuple(examples))
    if prepared.outcome and prepared.outcome.guides:
        return _guided(prepared, Search(k, min_share, seed), progress)
    return searched(prepared, k, min_share, seed, progress)


def searched(
    prepared: Prepared, k: Count, min_share: float, seed: int, progress: Progress, consensus: bool = True
) -> Partition:
    answer = _first_answer(prepared, Search(k, min_share, seed, consensus), progress)
    return suggested(answer, replace(_as_stored(k, min_share, seed), consensus=consensus))


def _as_stored(k: Any, min_share: float, seed: int) -> Search:
    """Checked arguments as plain numbers."""
    if isinstance(k, tuple | list):
        return Search((int(k[0]), int(k[1])), float(min_share), seed)
    return Search(None if k is None else int(k), float(min_share), seed)


def _first_answer(prepared: Prepared, search: Search, progress: Progress) -> Suggestion:
    return suggest_partition(
        prepared.X,
        search.k,
        variables=prepared.variables,
        known=prepared.known,
        min_share=search.min_share,
        consensus=search.consensus,
        random_state=search.seed,
        progress=progress,
    )


def _guided(prepared: Prepared, search: Search, progress: Progress) -> Partition:
    assert prepared.outcome
    asked = search.k, search.min_share, search.seed
    classifier = guided_classifier(prepared.X, prepared.outcome.guide, *asked, progress=progress)
    labels, method = classifier.predict(prepared.X), "a search that the outcome guided"
    return Partition(labels, method, family="outcome", classifier=classifier, search=_as_stored(*asked))


def with_suggestions(prepared: Prepared, partition: Partition, progress: Progress) -> Partition:
    """For a stored partition, the search is run again. It may no longer lead to these very labels."""
    if partition.suggestions or partition.search is None or partition.family == "outcome":
        return partition
    answers = [_first_answer(prepared, partition.search, progress)]
    for kind, position in partition.search.path:
        answers += getattr(answers[-1], kind)(progress)[position : position + 1]
    return replace(partition, suggestions=tuple(answers))


def own_suggestion(partition: Partition) -> Suggestion | None:
    """The search's answer that has exactly these labels, if it is at hand."""
    if partition.suggestions and np.array_equal(partition.suggestions[-1].labels, partition.labels):
        return partition.suggestions[-1]
    return None


def judge(prepared: Prepared, partition: Partition, progress: Progress = no_progress) -> Judgement:
    if partition.judgement:
        return partition.judgement
    if answer := own_suggestion(with_suggestions(prepared, partition, progress)):
        judgement = replace(Judgement.of(answer.assess(progress)), runner_up=answer.runner_up)
        if answer.finer_k:
            finer = f"About {answer.finer_k} smaller groups lie within them."
            return replace(judgement, reason=f"{judgement.reason} {finer}")
        return judgement
    X, labels = prepared.X, partition.labels
    if partition.family == "outcome" and prepared.outcome and prepared.outcome.guides:
        refit = GuidedRefit.of(X, prepared.outcome.guide, int(labels.max()) + 1)
        partition = replace(partition, clusterer=refit)
    stability = stability_of(X, partition, progress=stage(progress, 0, 0.8))
    trust = grade_partition(
        X,
        labels,
        stability,
        variables=prepared.variables,
        known=prepared.known,
        random_state=0,
        progress=stage(progress, 0.8, 0.2),
    )
    return Judgement.of(trust)


def alternatives(prepared: Prepared, partition: Partition, progress: Progress) -> list[Partition]:
    """The search's first answer and its alternatives, but for the one that `partition` comes from."""
    search = replace(partition.search or Search(), path=())
    first = partition.suggestions[0] if partition.suggestions else _first_answer(prepared, search, progress)
    offered = [suggested(first, search)]
    offered += _following(offered[0], "alternatives", progress)
    # A rung of the ladder stands for the answer whose ladder it is.
    rungs = sum(kind == "ladder" for kind, _ in partition.search.path) if partition.search else 0
    taken = [partition.labels, *(each.labels for each in partition.suggestions[-1 - rungs :])]
    return [each for each in offered if not any(np.array_equal(each.labels, own) for own in taken)][:2]


def ladder(prepared: Prepared, partition: Partition, progress: Progress) -> list[Partition]:
    """Coarser and finer cuts, by rising k: the search's own, the outcome's, or else those of k-means."""
    if own_suggestion(partition):
        return _following(partition, "ladder", progress)
    X, k, rungs = prepared.X, int(partition.labels.max()) + 1, []
    rows, first = sample_rows(len(X), _KMEANS_ROWS), max(2, k - 2)
    most = count_distinct(X[rows], 2 * (first + 4)) // 2
    counts = [count for count in range(first, most + 1) if count != k]
    for done, count in enumerate(counts):
        progress(done / len(counts), f"Trying k = {count}")
        if partition.search and prepared.outcome and prepared.outcome.guides:
            rungs.append(_guided(prepared, replace(partition.search, k=count), no_progress))
        else:
            rungs.append(by_kmeans(X, count, rows))
    return rungs


def _following(partition: Partition, kind: Any, progress: Progress) -> list[Partition]:
    assert partition.search
    found = []
    for position, answer in enumerate(getattr(partition.suggestions[-1], kind)(progress)):
        turn: Turn = kind, position
        search = replace(partition.search, path=(*partition.search.path, turn))
        found.append(suggested(answer, search, partition.suggestions))
    return found
