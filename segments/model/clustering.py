"""One partition without its rows: a recipe, a classifier, and how they were found."""

from dataclasses import dataclass

import numpy as np

from algorithms.classifiers import Classifier, fit_classifier
from data.preparing.recipe import Floats, Recipe

from ..arrays import Ints
from ..partition import Judgement, Partition, Search, columns_at
from .placing import Exceptions, Placed, Points
from .storage import Tagged, require


@dataclass(frozen=True, eq=False)
class Clustering:
    recipe: Recipe
    tagged: Tagged
    sizes: tuple[int, ...]
    usual_margins: Floats
    """(k,) the median margin of each cluster's rows, in the classifier's units."""
    method: str
    family: str = ""
    search: Search | None = None
    judgement: Judgement | None = None
    """These four are as in `Partition`."""
    agreement: float = 1.0
    """The share of the clustered rows whose labels the classifier predicts."""
    exceptions: Exceptions | None = None

    def __post_init__(self) -> None:
        owners = self.classifier.owners
        require(owners.dtype.kind == "i" and owners.min() >= -1 and self.classifier.k == self.k)
        require(self.usual_margins.shape == (self.k,) and (self.usual_margins > 0).all())
        require(self.judgement is None or self.judgement.stability.shape == (self.k,))

    @classmethod
    def of(cls, points: Points, partition: Partition) -> "Clustering":
        """The labels run from 0, and none is unused."""
        given, k = partition.labels, int(partition.labels.max()) + 1
        classifier = partition.classifier or fit_classifier(points.X, given)
        predicted, _, margins = classifier.margins(points.X, points.known)
        usual = np.array([np.median(margins[given == cluster]) for cluster in range(k)])
        return cls(
            points.recipe,
            Tagged(classifier),
            tuple(np.bincount(given[given >= 0]).tolist()),
            np.where(np.isfinite(usual) & (usual > 0), usual, 1.0),
            partition.method,
            partition.family,
            partition.search,
            partition.judgement,
            float((predicted == given)[given >= 0].mean()),
            Exceptions.between(points, predicted, given),
        )

    @property
    def classifier(self) -> Classifier:
        return self.tagged.classifier

    @property
    def k(self) -> int:
        return len(self.sizes)

    @property
    def goes_by(self) -> tuple[str, ...]:
        """The columns that the search found to tell the clusters apart, if it found them."""
        return columns_at(self.recipe, self.search.goes_by) if self.search else ()

    def partition(self, labels: Ints) -> Partition:
        return Partition(
            labels, self.method, None, self.judgement, self.family, self.classifier, search=self.search
        )

    def place(self, points: Points, keep_noise: bool = True) -> Placed:
        """Without `keep_noise`, a row that was noise takes its nearest cluster, as any new row does."""
        predicted, runner_up, margins = self.classifier.margins(points.X, points.known)
        with np.errstate(over="ignore"):
            depth = margins / self.usual_margins[predicted]
        if self.exceptions is None:
            return Placed(predicted, runner_up, depth)
        labels = self.exceptions.applied(points, predicted)
        if not keep_noise:
            labels = np.where(labels < 0, predicted, labels)
        differs = labels != predicted
        return Placed(labels, np.where(differs, predicted, runner_up), np.where(differs, 0, depth))
