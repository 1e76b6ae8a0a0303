"""The segments and their rows as pandas frames."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from data.table import free_name

from ..arrays import Ints
from ..language.method import merges_and_splits
from ..language.sentences import rule_text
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
    called, covered = np.array([*names, "Noise"], dtype=object), analysis.cover()
    added = {
        "cluster": analysis.clusters[rows],
        "segment": called[analysis.clusters[rows]],
        "borderline": (close := covered.borderline[rows]),
        "runner_up": pd.Series(called[covered.neighbour[rows]], dtype="string").where(close).array,
    }
    ours = pd.DataFrame({free_name(name, columns): values for name, values in added.items()}, shown.index)
    return pd.concat([shown.iloc[:, : len(naming)], ours, shown.iloc[:, len(naming) :]], axis=1)


def rules(analysis: Analysis) -> pd.DataFrame:
    rows = [(rule_text(each.conditions), each.caught, each.others) for each in analysis.rules()]
    return pd.DataFrame(rows, by_cluster(analysis.k), ["rule", "caught", "others"])


def notable(analysis: Analysis, names: Sequence[str], most: int) -> pd.DataFrame:
    covered, names_of = analysis.cover(), analysis.prepared.names_of
    rows = []
    for name, central, near, far in zip(
        names,
        analysis.typical(most),
        analysis.borderline(),
        members.least(analysis.clusters, -covered.own, most),
        strict=True,
    ):
        borders = [
            f"{row} (near {other})"
            for row, other in zip(names_of(near[:most]), covered.neighbour[near], strict=False)
        ] + [f"and {len(near) - most:,} more"] * (len(near) > most)
        lists = names_of(central), borders, names_of(far[~np.isin(far, central)])
        rows.append([name, *map("; ".join, lists)])
    return pd.DataFrame(rows, columns=["name", "typical", "borderline", "outlying"]).rename_axis("cluster")


def other_k(analysis: Analysis) -> pd.DataFrame:
    cuts = analysis.cuts()
    own = cuts[analysis.k].labels
    rows = {
        k: {
            "variance explained": cut.explained,
            "silhouette": cut.silhouette,
            "least stability": cut.stability,
            "smallest share": np.bincount(cut.labels).min() / len(cut.labels),
            "what changes": "" if k == analysis.k else merges_and_splits(*splits.fates(own, cut.labels)),
        }
        for k, cut in cuts.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("k")
