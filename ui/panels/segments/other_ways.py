"""Other ways to see it: really different answers as small maps, and a ladder of coarser and finer cuts."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from data.keys import digest
from data.view import sample_rows
from data.wording import counted
from segments import FoundSegments, Partition
from segments.findings import Findings
from segments.language.text import opening
from segments.outputs.colours import digits
from segments.outputs.plane import Axes, plainest_axes, plane_of
from ui.jobs.work import compute
from ui.session.lab import Lab

from ..text import literal, remark
from . import later
from .answer import described, held
from .steering import take_answer

_DOTS, _WIDTH, _HEIGHT = 500, 110, 110
_MOST_RUNGS = 2
"""On each side."""


@dataclass(frozen=True)
class Offers:
    alternatives: list[FoundSegments]
    ladder: list[Partition]


def offers_for(lab: Lab, found: FoundSegments) -> Offers | None:
    """None until they have been looked for. An edit leaves them as they are."""
    key, offers = held(lab).get("offers", ("", None))
    return offers if key == later.first_cut_key(lab, found) else None


def look_for(lab: Lab, found: FoundSegments) -> None:
    alternatives, ladder = later.other_answers(lab, found)
    offers = Offers([described(lab, each) for each in alternatives], ladder)
    held(lab)["offers"] = later.first_cut_key(lab, found), offers


def draw_other_ways(lab: Lab, found: FoundSegments) -> None:
    offers = offers_for(lab, found)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="ladder"):
        st.html('<h2 class="cl-heading">Other ways to see it</h2>')
        if offers:
            _ladder(lab, found, offers.ladder)
    if offers is None:
        remark("You stopped the search for them." if lab.watcher.halted else "Looking for them…")
    elif not offers.alternatives:
        remark("No really different answer was found.")
    else:
        with st.container(horizontal=True, wrap=False, gap="xsmall", key="offers"):
            for at, other in enumerate(offers.alternatives):
                _offer(lab, found, other, f"offer_{at}")


def _offer(lab: Lab, found: FoundSegments, other: FoundSegments, key: str) -> None:
    dark = st.context.theme.type == "dark"
    picture = compute(digest("small map", other.identity, dark), "Drawing", lambda _: _small_map(other, dark))
    st.html(f"<style>.st-key-{key} button {{ background-image: url({picture}) }}</style>")
    findings = other.findings_so_far()
    st.button(
        f"**{literal(opening(findings.goes_by))}** {literal(_graded(findings))}",
        key=key,
        width="stretch",
        on_click=take_answer,
        args=(lab, found, other, False),
    )


def _graded(findings: Findings) -> str:
    k, judgement = len(findings.segments), findings.judgement
    if judgement and judgement.grade == "arbitrary" and not judgement.nature:
        return counted(k, "arbitrary segment")
    return f"{k} {findings.grade_text.lower()}"


def _flat_axes(other: FoundSegments) -> Axes:
    """The plainest, but for the neighbour map, which takes seconds."""
    axes = plainest_axes(other.analysis)
    return "pca" if axes == "neighbours" else axes


def _small_map(other: FoundSegments, dark: bool) -> str:
    """As a data URL. It holds numbers and colours alone."""
    plane = plane_of(other.analysis, _flat_axes(other))
    drawn = sample_rows(len(plane.rows), _DOTS)
    xy, clusters = plane.as_drawn[drawn], other.clusters[plane.rows[drawn]]
    low, high = np.nanquantile(xy, [0.005, 0.995], axis=0)
    shares = np.nan_to_num((xy - low) / np.where(high > low, high - low, 1), nan=-1)
    pixels = np.round(4 + np.column_stack([shares[:, 0], 1 - shares[:, 1]]) * (_WIDTH - 8, _HEIGHT - 8))
    paths = [
        f'<path stroke="#{digits(int(cluster), dark)}" d="'
        + "".join(f"M{x:.0f} {y:.0f}h0" for x, y in pixels[clusters == cluster])
        + '"/>'
        for cluster in np.unique(clusters)
    ]
    picture = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" stroke-width="5" '
        f'stroke-linecap="round" stroke-opacity=".8">{"".join(paths)}</svg>'
    )
    return f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"


def _ladder(lab: Lab, found: FoundSegments, ladder: Sequence[Partition]) -> None:
    rungs, own = {int(rung.labels.max()) + 1: rung for rung in ladder}, found.model.root.k

    def take(k: int) -> None:
        take_answer(lab, found, described(lab, rungs[k]), is_rung=True)

    coarser, finer = [k for k in rungs if k < own], [k for k in rungs if k > own]
    if rungs:
        remark("Cut into")
    for k in [*coarser[-_MOST_RUNGS:], *finer[:_MOST_RUNGS]]:
        hint = f"A {'coarser' if k < own else 'finer'} cut, into {k} segments"
        st.button(str(k), key=f"rung_{k}", size="small", help=hint, on_click=take, args=(k,))
