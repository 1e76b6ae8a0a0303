"""The evidence for a choice of k, as one HTML file."""

from html import escape

import pandas as pd

from algorithms import Recommendation, renumber
from data import cluster_profiles
from data.dataset import Dataset
from ui.scene import offline
from ui.scene.choose_k import evidence, headline, papers_answer
from ui.scene.fits import Fit
from ui.scene.parts import short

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


def report(dataset: Dataset, fitted: Fit[Recommendation]) -> bytes:
    verdict, prepared = fitted.value, dataset.prepared
    title = f"How many clusters are in {dataset.table.name}?"
    settings = {
        "Rows": f"{len(prepared.X):,} of {len(dataset.table.frame):,} used",
        "Cells filled in": f"{prepared.n_imputed:,}",
        "Columns": ", ".join(prepared.columns),
        "Left out": "; ".join(f"{name} ({reason})" for name, reason in prepared.left_out.items()) or "none",
        "Scaling": prepared.scaling,
        "Computed by": fitted.code,
        "Notes": " ".join((*dataset.table.warnings, *prepared.warnings, *verdict.notes)) or "none",
    }
    choices = [(each.name, str(each.best_k or "none"), each.about) for each in verdict.evidence]
    values = pd.DataFrame({each.name: dict(each.values) for each in verdict.evidence}).sort_index()
    sentences = f"<strong>{escape(headline(verdict))}</strong> {escape(verdict.reason)}"
    before = f"<h1>{escape(title)}</h1><p>{sentences}</p>"
    before += f"<p>{escape(papers_answer(verdict.persistence))} The paper is {_PAPER}.</p>"
    profiles = cluster_profiles(prepared, renumber(verdict.labels))
    profiles.isetitem(2, profiles.iloc[:, 2].map("{:.1%}".format))
    after = (
        _section("Cluster profiles: means in original units", profiles)
        + _section("Criteria", pd.DataFrame(choices, columns=["Criterion", "Its k", "How to read it"]))
        + _section("Values", values.rename_axis("k").reset_index())
        + _section("Settings", pd.DataFrame(settings.items()), header=False)
    )
    scene = player.with_cue(player.packed(evidence, dataset.view, fitted), "evidence", start=verdict.k - 1)
    return offline.offline_page(title, scene, before, after)
