"""Hierarchical clustering: watch the merges, and cut the tree."""

import streamlit as st

from algorithms import SteppedAgglomerative
from lab.catalog import LINKAGE
from lab.settings import K
from lab.specs import MAX_K
from ui.jobs.work import fit
from ui.panels import controls, player
from ui.panels.shell import frame, results
from ui.panels.teaching import worked
from ui.scene.fits import Result
from ui.scene.hierarchy import MEANINGS, Tree, merging
from ui.session.events import Event, item_at

lab = frame.begin()
picture, side = frame.layout()

with side:
    k = controls.cluster_count()
    linkage = controls.choice(LINKAGE, "Linkage", "How the distance between two clusters is measured.")
    st.caption(f"The closest two clusters merge next, as measured by {MEANINGS[linkage]}.")

# The tree does not depend on k, so one fit serves every cut.
fitted = fit(lab.dataset, SteppedAgglomerative, n_clusters=1, linkage=linkage)
tree = Tree(fitted, min(k, len(fitted.value.history_)))
at_k = tree.counts.index(tree.k)


def cut(event: Event) -> None:
    if (count := item_at(tree.counts, event.details.get("value"))) <= MAX_K:
        lab.set(K.to(count))


def result(position: float | None) -> Result:
    return tree.result(tree.k if position is None else item_at(tree.counts, position))


with picture:
    on = {"cut": cut, "replay": lambda event: lab.go(position=0, play=True)}
    player.show(merging, tree, start=at_k, follow=False, partitions=True, on=on)
with frame.details():
    worked.offer("every merge, and the distance matrices", worked.hierarchy, tree)
results.offer_frames(result, position=at_k, run=tree.key)
