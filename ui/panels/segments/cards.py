"""A card for each segment: its name, which the visitor can change, and who is in it."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape

import streamlit as st

from data.keys import digest
from segments import FoundSegments
from segments.language.naming import LONGEST_NAME
from segments.language.sentences import rule_sentences
from segments.language.text import cut, percent
from segments.language.trust import STABILITY, stability_text
from segments.measures.rules import fit_rules
from segments.outputs.colours import colour
from ui.jobs.cache import size_of
from ui.jobs.job import Lane
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..controls import bound
from .charts import worked_out
from .naming import rename, unplaced_names


def draw_cards(lab: Lab, found: FoundSegments) -> Callable[[], None]:
    """Returns what fills in their stability and rules, which take longer."""
    unplaced_names(lab, found)
    places = []
    with st.container(key="cards", gap="xsmall"):
        for cluster, name in enumerate(found.names):
            with st.container(key=f"card_{cluster}", gap=None):
                st.text_input(
                    f"Name of segment {cluster}",
                    max_chars=LONGEST_NAME,
                    label_visibility="collapsed",
                    icon=":material/edit:",
                    **bound(f"name_{cluster}", name, partial(rename, lab, found, cluster)),
                )
                places.append(st.empty())

    def describe() -> None:
        for place, card in zip(places, _cards(found), strict=True):
            place.html(card)

    def fill_in() -> None:
        # A dialog is drawn after the page, and should not wait for the queue to empty.
        if not was_whole and not lab.screen.dialog:
            analysis, frame = found.analysis, found.table.frame
            work = partial(fit_rules, frame, found.prepared.rows, analysis.clusters, found.summary)
            rules = compute(
                digest("rules", found.identity), "Finding rules", work, size_of(frame), Lane.LATER
            )
            analysis.learn("rules", rules)
            worked_out(found, "Finding borderline rows", lambda progress: analysis.borderline())
            describe()

    was_whole = found.is_judged and found.analysis.knows("rules") and found.analysis.knows("borderline")
    describe()
    return fill_in


def _cards(found: FoundSegments) -> Iterator[str]:
    analysis, summary, row_names = found.analysis, found.summary, found.prepared.row_names
    rules = rule_sentences(analysis) if analysis.knows("rules") else ["being worked out…"] * found.k
    in_words = row_names is not None and row_names.dtype.kind not in "iuf"
    for cluster, (sentence, typical) in enumerate(zip(found.sentences, analysis.typical(3), strict=True)):
        noun = found.noun if summary.sizes[cluster] > 1 else "row"
        size = f"{summary.sizes[cluster]:,} {noun} ({percent(summary.shares[cluster])})"
        stable = stability_text(found.judgement(), cluster) if found.is_judged else "measuring stability…"
        n_borderline = len(analysis.borderline()[cluster]) if analysis.knows("borderline") else 0
        like = f" Such as {'; '.join(cut(each, 30) for each in found.prepared.names_of(typical))}." * in_words
        yield (
            f'<div class="cl-card" style="--ink:{colour(cluster, dark=st.context.theme.type == "dark")}">'
            f'<span class="cl-badge">{cluster}</span><b>{escape(size)}</b> · '
            f'<span title="{escape(STABILITY)}">{stable}</span>'
            f"{f' · {n_borderline:,} borderline' * bool(n_borderline)}<br>"
            f"{escape(sentence + like)}<small><b>Rule</b> {escape(rules[cluster])}</small></div>"
        )
