"""The segments and their rows as pandas frames."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from data.columns import KINDS, ROLES
from data.table import free_name
from data.wording import listed

from ..arrays import Ints
from ..findings import Findings
from ..language.phrases import rule_text
from ..measures import members, splits
from ..measures.analysis import Analysis
from ..measures.summary import Summary


def by_cluster(k: int) -> pd.Index:
    return pd.RangeIndex(k, name="cluster")


def profiles(summary: Summary, names: Sequence[str]) -> pd.DataFrame:
    means = {measure.name: measure.means for measure in summary.measures}
    about = {"name": names, "size": summary.sizes, "share": summary.shares}
    return pd.DataFrame(
        {free_name(key, means): each for key, each in about.items()} | means, by_cluster(len(names))
    )


def listing(analysis: Analysis, names: Sequence[str], rows: Ints) -> pd.DataFrame:
    """Some rows of the table: the name, the segment, what was clustered, and then the other columns."""
    prepared, frame = analysis.prepared, analysis.table.frame
    naming = (
        []
        if prepared.row_names is None or prepared.row_names.name not in frame
        else [prepared.row_names.name]
    )
    columns = list(dict.fromkeys([*naming, *prepared.chosen, *frame.columns]))
    shown = frame.iloc[prepared.rows[rows]][columns].set_axis(analysis.index[prepared.rows[rows]])
    called, placed = np.array([*names, "Noise"], dtype=object), analysis.placed()
    added = {
        "cluster": analysis.clusters[rows],
        "segment": called[analysis.clusters[rows]],
        "borderline": (close := placed.borderline[rows]),
        "runner_up": pd.Series(called[placed.runner_up[rows]], dtype="string").where(close).array,
    }
    ours = pd.DataFrame({free_name(name, columns): values for name, values in added.items()}, shown.index)
    return pd.concat([shown.iloc[:, : len(naming)], ours, shown.iloc[:, len(naming) :]], axis=1)


def rules(analysis: Analysis) -> pd.DataFrame:
    """Where no short rule is good, the rule is blank and catches nothing."""
    rows = [
        (rule_text(each.conditions), each.caught, each.others) if each else ("", 0, 0)
        for each in analysis.rules()
    ]
    return pd.DataFrame(rows, by_cluster(analysis.k), ["rule", "caught", "others"])


def notable(analysis: Analysis, names: Sequence[str], most: int) -> pd.DataFrame:
    placed, names_of = analysis.placed(), analysis.prepared.names_of
    rows = []
    for name, central, near, far in zip(
        names,
        analysis.typical(most),
        analysis.borderline(),
        members.least(analysis.clusters, -analysis.from_mean(), most),
        strict=True,
    ):
        borders = [
            f"{row} (near {names[other]})"
            for row, other in zip(names_of(near[:most]), placed.runner_up[near], strict=False)
        ]
        if len(near) > most:
            borders.append(f"and {len(near) - most:,} more")
        lists = names_of(central), borders, names_of(far[~np.isin(far, central)])
        rows.append([name, *map("; ".join, lists)])
    return pd.DataFrame(rows, columns=["name", "typical", "borderline", "outlying"]).rename_axis("cluster")


def column_uses(findings: Findings) -> pd.DataFrame:
    rows = [
        (each.name, KINDS.get(each.kind, each.kind), ROLES[each.role], each.reason)
        for each in findings.columns
    ]
    return pd.DataFrame(rows, columns=["Column", "Kind", "Role", "Reason"])


def other_k(analysis: Analysis) -> pd.DataFrame:
    cuts = analysis.cuts()
    own = cuts[analysis.k].labels
    rows = {
        k: {
            "variance explained": cut.explained,
            "silhouette": cut.silhouette,
            "least stability": cut.stability,
            "smallest share": np.bincount(cut.labels).min() / len(cut.labels),
            "what changes": "" if k == analysis.k else _changes(*splits.fates(own, cut.labels)),
        }
        for k, cut in cuts.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("k")


def _changes(merged: list[Ints], parted: Ints) -> str:
    parts = [f"segments {listed(list(map(str, each)), 6)} merge" for each in merged]
    if len(parted):
        which = listed(list(map(str, parted)), 6)
        parts.append(f"segment {which} splits" if len(parted) == 1 else f"segments {which} split")
    return "; ".join(parts) or "a few rows break away"
