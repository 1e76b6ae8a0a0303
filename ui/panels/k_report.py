"""The evidence for a choice of k, as one HTML file."""

from collections.abc import Callable
from html import escape

import pandas as pd

from data import cluster_profiles
from data.dataset import Dataset
from data.table import free_name
from ui.scene import offline
from ui.scene.parts import short
from ui.scene.stage import Scene
from ui.scene.verdict import GRADES, Choice

from . import player

_PAPER = (
    "Srivastava, Baranwal and Salapaka, <cite>On the Persistence of Clustering Solutions and True Number of "
    "Clusters in a Dataset</cite> (AAAI 2019)"
)


def _section(title: str, frame: pd.DataFrame, header: bool = True) -> str:
    table = frame.to_html(
        index=False, header=header, border=0, na_rep="", float_format=lambda value: short(value, 6)
    )
    return f'<h2>{title}</h2><div class="report-table" tabindex="0">{table}</div>'


def values(choice: Choice) -> pd.DataFrame:
    """A row for each k: the bars on screen, and the other criteria, which score the k-means partitions."""
    bars = choice.bars.value
    others = {
        each.name: dict(each.values) for each in choice.judged.value.evidence if each.name != "Persistence"
    }
    columns = {"log β": dict(bars.log_beta), "Persistence v(k)": dict(bars.values), **others}
    return pd.DataFrame(columns).sort_index().rename_axis("k").reset_index()


def report(dataset: Dataset, choice: Choice, build: Callable[..., Scene]) -> bytes:
    """With the scene that `build` makes, which is the one on screen."""
    verdict, prepared = choice.judged.value, dataset.prepared
    title = f"How many clusters are in {dataset.table.name}?"
    settings = {
        "Rows": f"{len(prepared.X):,} of {len(dataset.table.frame):,} used",
        "Cells filled in": f"{prepared.n_imputed:,}",
        "Columns": ", ".join(prepared.columns),
        "Left out": "; ".join(f"{name} ({reason})" for name, reason in prepared.left_out.items()) or "none",
        "Scaling": prepared.scaling,
        "The answer": choice.judged.code,
        "The bars": choice.bars.code,
        "Notes": " ".join((*dataset.table.warnings, *prepared.warnings, *verdict.notes)) or "none",
    }
    choices = [(each.name, str(each.best_k or "none"), each.about) for each in verdict.evidence]
    paragraphs = (
        f"<strong>{escape(choice.headline)}</strong> {escape(verdict.reason)} {escape(choice.disagreement)}",
        escape(f"{GRADES[verdict.grade]} {choice.steadiness}"),
        f"The bars are from {_PAPER}.",
    )
    before = f"<h1>{escape(title)}</h1>" + "".join(f"<p>{each}</p>" for each in paragraphs)
    profiles = cluster_profiles(prepared, verdict.suggested_labels)
    profiles.isetitem(2, profiles.iloc[:, 2].map("{:.1%}".format))
    profiles.insert(3, free_name("stability", profiles), verdict.stability.round(2))
    after = (
        _section("Cluster profiles: means in original units", profiles)
        + _section(
            "Criteria, on the k-means partitions",
            pd.DataFrame(choices, columns=["Criterion", "Its k", "How to read it"]),
        )
        + _section("Values", values(choice))
        + _section("Settings", pd.DataFrame(settings.items()), header=False)
    )
    scene = player.with_cue(player.packed(build, dataset.view, choice), "evidence", start=len(choice.ks))
    return offline.offline_page(title, scene, before, after)
