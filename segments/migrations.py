"""Saved segments of formats 1 and 2, as records of today's format. Nothing else knows those formats."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from algorithms import nearest_center
from algorithms.classifiers import Prototypes, fit_means
from algorithms.common import Floats
from data.migrations.plans import upgraded_plan
from data.wording import counted

from .arrays import Ints, Mask

_NATURES = {
    "The cut is no better than on random data, but it falls in much the same place": "tiers",
    "They are not natural groups, but their outcomes differ by more than chance.": "outcome",
}
_NEARLY_FLAT = 0.9
_NOTABLE = 0.3
_BLOCK_CELLS = 2**18


@dataclass(frozen=True, eq=False)
class Anchors(Prototypes):
    """The nearest point wins, and the margin is measured as those formats promised."""

    kind = "format 2 anchors"
    added: int = 0
    """How many of the last points are single rows. They lie on the borders, so they measure no margin."""

    def margins(self, X: Floats, known: Mask | None = None) -> tuple[Ints, Ints, Floats]:
        labels, covering = self.owners[nearest_center(X, self.points)], len(self.points) - self.added
        points, owners = self.points[:covering], self.owners[:covering]
        runner_up, depth = _depths(X, labels, points, owners)
        means = fit_means(points, owners)
        # The border between many points is jagged, so a row deep on its side of a flat one is deep too.
        if (means.predict(points) == owners).mean() >= _NEARLY_FLAT:
            depth = np.fmax(depth, _depths(X, labels, means.points, means.owners)[1])
        return labels, runner_up, depth


def _depths(X: Floats, labels: Ints, points: Floats, owners: Ints) -> tuple[Ints, Floats]:
    """The nearest other segment, and how far a row is from their border: 1 is level with its own point."""
    runner_up, depth = np.empty(len(X), dtype=np.intp), np.empty(len(X))
    for rows in np.array_split(np.arange(len(X)), 1 + len(X) * len(points) // _BLOCK_CELLS):
        squares, is_own = cdist(X[rows], points, "sqeuclidean"), labels[rows, None] == owners
        inside, outside = np.where(is_own, squares, np.inf), np.where(is_own, np.inf, squares)
        near, far = inside.argmin(axis=1), outside.argmin(axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            apart = ((points[near] - points[far]) ** 2).sum(axis=1)
            runner_up[rows], depth[rows] = owners[far], (outside.min(axis=1) - inside.min(axis=1)) / apart
    return runner_up, depth


def upgraded(old: dict[str, Any]) -> dict[str, Any]:
    """Nothing is checked here but by failing: the result is checked as any file is."""
    k, reason = len(old["names"]), " ".join(old.get("reasons", []))
    nature = next((nature for start, nature in _NATURES.items() if reason.startswith(start)), "")
    points, owners, added = old["anchors"], old["anchor_labels"], old.get("added_anchors", 0)
    root = {
        "recipe": {key: old[key] for key in ("rules", "stand_ins", "decimal") if key in old},
        "tagged": {"kind": Anchors.kind, "owners": owners, "points": points, "added": added},
        "sizes": old["sizes"],
        "usual_margins": [1.0] * k,
        "method": old["method"].get("Found by", ""),
        "judgement": {
            "grade": old["grade"],
            "stability": old["stability"],
            "reason": reason,
            "nature": nature,
        },
        "agreement": old["agreement"],
    }
    return {
        "names": old["names"],
        "provenance": _provenance(old),
        "model": {"root": root, "names": [""] * k, "plan": old.get("plan") and upgraded_plan(old["plan"])},
        "extent": {"points": points, "owners": owners, "reach": old["reach"]},
        "summary": _summary(old),
    }


def _provenance(old: dict[str, Any]) -> dict[str, Any]:
    """These formats name only the clustered columns, and do not tell a warning from a note."""
    method = {heading: text for heading, text in old["method"].items() if heading != "Columns"}
    notices = [
        {"kind": "", "severity": "note", "columns": [], "text": text} for text in old.get("warnings", [])
    ]
    if added := old.get("added_anchors"):
        text = (
            f"An earlier Cluster Lab saved these segments with {counted(added, 'row')} of their table, and "
            "saving them again keeps those. For a file that holds no row, segment the table again."
        )
        notices.append({"kind": "holds rows", "severity": "warning", "columns": [], "text": text})
    columns = [{"name": rule["column"], "kind": rule["kind"], "role": "clustered"} for rule in old["rules"]]
    return {
        "table": method.get("Table", ""),
        "noun": "rows",
        "method": method,
        "columns": columns,
        "notices": notices,
    }


def _summary(old: dict[str, Any]) -> dict[str, Any]:
    places = [(rule, position) for rule in old["rules"] for position in range(len(rule["offsets"]))]
    keys = ("means", "overall", "deviation", "contrasts")
    measured = zip(places, old.get("within", [None] * len(places)), *(old[key] for key in keys), strict=True)
    measures = [
        {"rule": rule, "position": position, "within": within, **dict(zip(keys, values, strict=True))}
        for (rule, position), within, *values in measured
    ]
    counts = [*old["sizes"], sum(old["sizes"]) + old["noise"]]
    columns = [_column([each for each in measures if each["rule"] is rule], counts) for rule in old["rules"]]
    return {
        "sizes": old["sizes"],
        "n_noise": old["noise"],
        "measures": measures,
        "columns": columns,
        "traits": [_traits(columns, cluster) for cluster in range(len(old["sizes"]))],
        "outcomes": old.get("outcomes"),
    }


def _column(measures: list[dict[str, Any]], counts: list[int]) -> dict[str, Any]:
    """From the means of one column's coordinates."""
    rule, within = measures[0]["rule"], measures[0]["within"]
    means = np.array([[*each["means"], each["overall"]] for each in measures], dtype=np.float64).T
    contrasts = np.array([each["contrasts"] for each in measures], dtype=np.float64).T
    attribute = {"column": rule["column"], "spread": measures[0]["deviation"]}
    column = {
        "attribute": attribute,
        "counts": counts,
        "separation": np.tanh(abs(contrasts).max(axis=1)).tolist(),
    }
    if rule["kind"] == "ordered" and within:
        means = np.array(within["level_shares"], dtype=np.float64)
        contrasts = 2 * (means[:-1] - means[-1])
    elif rule["kind"] != "category":
        no_ties = np.zeros_like(means).tolist()
        return column | {"contrasts": contrasts.tolist(), "shares": no_ties, "means": means[:, 0].tolist()}
    elif len(measures) == 1 and len(rule["levels"]) == 2:
        means, contrasts = np.hstack([1 - means, means]), np.hstack([-contrasts, contrasts])
    attribute |= {"kind": rule["kind"], "levels": rule["levels"]}
    return column | {"contrasts": contrasts.tolist(), "shares": means.tolist()}


def _traits(columns: list[dict[str, Any]], cluster: int) -> list[dict[str, Any]]:
    """The columns in which the segment lies furthest out. The first two make its proposed name."""
    traits: list[dict[str, Any]] = []
    for column in sorted(columns, key=lambda each: -each["separation"][cluster])[:3]:
        attribute, contrasts = column["attribute"], column["contrasts"][cluster]
        if column["separation"][cluster] < _NOTABLE:
            break
        if "means" in column:
            condition = {"attribute": attribute, "word": "high" if contrasts[0] > 0 else "low"}
            middles = {"middle": column["means"][cluster], "baseline_middle": column["means"][-1]}
            trait = {"share": 0, "baseline_share": 0, "is_mean": True, **middles}
        else:
            level = int(np.argmax(contrasts))
            condition = {"attribute": attribute, "levels": [attribute["levels"][level]]}
            trait = {"share": column["shares"][cluster][level], "baseline_share": column["shares"][-1][level]}
        is_claim = len(traits) < 2 and ("means" in column or trait["share"] > 0.5)
        traits.append(trait | {"condition": condition, "in_name": is_claim})
    return traits
