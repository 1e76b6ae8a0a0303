"""The segments on the page. Their model is made once, stored as a setting, and replayed from then on."""

from contextlib import suppress
from typing import Any

import numpy as np

from algorithms import UserError
from data.dataset import Dataset
from data.keys import digest
from data.wording import named
from lab.segment_settings import MODEL_FITS, MODEL_REQUEST, SEGMENT_LABELS, SEGMENT_MODEL, SEGMENTS_BY
from lab.specs import Change
from segments import FoundSegments, Model, Partition
from segments.model.edits import HandMade
from segments.model.placing import Points
from ui.jobs.work import compute
from ui.session.lab import Lab

from . import partition
from .later import other_answers


def held(lab: Lab) -> dict[str, Any]:
    """What the visit holds while the page is open, so that what is learnt of it outlasts the cache."""
    kept: dict[str, Any] = lab.screen.unfinished.setdefault("segments", {})
    return kept


def stored(lab: Lab) -> FoundSegments | None:
    """Under their proposed names. None if the state has no model for its rows and its request."""
    text, dataset = lab[SEGMENT_MODEL], lab.dataset
    if not text or lab[SEGMENT_LABELS] or lab[MODEL_REQUEST] != partition.request(lab):
        return None
    key = partition.data_key(lab, "segments", text)
    held_key, found = held(lab).get("found", ("", None))
    if key != held_key:
        model = _model(text)
        if not (lab[MODEL_FITS] or _is_made_from(model, dataset)):
            return None
        found = compute(
            key,
            "Describing the segments",
            lambda progress: FoundSegments.from_model(dataset.table, model, dataset.prepared),
        )
        held(lab)["found"] = key, found
    return found


def _is_made_from(model: Model, dataset: Dataset) -> bool:
    if model.recipe != dataset.prepared.recipe:
        return False
    # The sizes do not count noise, so they need not add up to the number of rows.
    labels = model.root.place(Points.of(dataset.table, dataset.prepared)).labels
    return np.count_nonzero(labels >= 0) == sum(model.root.sizes)


def _model(text: str) -> Model:
    return compute(digest("model", text), "Opening the segments", lambda progress: Model.from_text(text))


def storing(lab: Lab, found: FoundSegments) -> list[Change]:
    """The changes that put these segments on the page, as the answer to what is now asked for."""
    text, found = found.model.to_text(), found.rename(found.proposed_names)
    key = partition.data_key(lab, "segments", text)
    held(lab)["found"] = key, compute(key, "Keeping the segments", lambda progress: found)
    return [
        SEGMENT_MODEL.to(text),
        MODEL_REQUEST.to(partition.request(lab)),
        MODEL_FITS.to(True),
        SEGMENT_LABELS.reset(),
    ]


def make(lab: Lab) -> None:
    """Find the segments and store them. That is no step of its own, but the end of the one that asked."""
    asking, is_taken = lab.state, bool(lab[SEGMENT_LABELS])
    earlier = None
    with suppress(UserError):
        earlier = _model(lab[SEGMENT_MODEL]) if lab[SEGMENT_MODEL] else None
    found = described(lab, partition.asked_for(lab))
    if earlier and not is_taken:
        found = with_hand_made(lab, _same_way(lab, found, earlier), earlier)
    if lab.state is not asking:  # The next run's callbacks can begin before this run has been ended.
        return
    if not partition.is_from_a_page(lab):
        lab.amend(lab.state.having(SEGMENTS_BY.reset()))
    lab.amend(lab.state.having(*storing(lab, found)))
    if earlier:
        tell_of_lost_edits(lab, earlier, found)
    lab.commit()


def described(lab: Lab, chosen: Partition) -> FoundSegments:
    dataset = lab.dataset
    return compute(
        partition.data_key(lab, "described", chosen.labels, chosen.method, chosen.names, chosen.search),
        "Describing the segments",
        lambda progress: FoundSegments(dataset.table, dataset.prepared, chosen),
    )


def _same_way(lab: Lab, found: FoundSegments, earlier: Model) -> FoundSegments:
    """If the visitor had chosen another way to see the table, the new answer that goes by its columns."""
    search = earlier.root.search
    if not (search and found.partition.search and any(kind == "alternatives" for kind, _ in search.path)):
        return found
    wanted = set(earlier.root.goes_by)

    def likeness(other: FoundSegments) -> float:
        return len(wanted & set(other.goes_by)) / len(wanted | set(other.goes_by))

    others = [described(lab, each) for each in other_answers(lab, found).alternatives]
    return max([found, *others], key=likeness)


def with_hand_made(lab: Lab, found: FoundSegments, earlier: Model) -> FoundSegments:
    """A segment made by hand does not depend on the search, so it is made again in the new segments."""
    made = {edit.name: edit for edit in earlier.edits if isinstance(edit, HandMade)}
    if not made:
        return found
    table = lab.dataset.table

    def remade(found: FoundSegments) -> FoundSegments:
        try:
            points = Points.of(table, earlier.prepare(table))
            labels = earlier.place(points).labels
        except UserError:  # The table no longer has their columns.
            return found
        for cluster, node in enumerate(earlier.nodes()):
            if node.origin == "by hand":
                rows = np.isin(np.arange(len(table.frame)), points.rows[labels == cluster])
                any_of = made[node.name].any_of if node.name in made else ()
                with suppress(UserError):  # Its rows may have been left out.
                    found = found.with_segment(node.name, rows, any_of[0] if len(any_of) == 1 else ())
        return found

    key = digest("remade", found.identity, lab[SEGMENT_MODEL])
    return compute(key, "Making your segments again", lambda progress: remade(found))


def keep_grade(lab: Lab, found: FoundSegments) -> None:
    """Store the model again, now that it holds its grade."""
    shown = stored(lab)
    if shown and shown.identity == found.identity and not lab.has_draft:
        lab.amend(lab.state.having(*storing(lab, found)))
        lab.commit()


def tell_of_lost_edits(lab: Lab, earlier: Model, found: FoundSegments) -> None:
    kept = {edit.name for edit in found.edits if isinstance(edit, HandMade)}
    drawn = [edit.name for edit in earlier.edits if isinstance(edit, HandMade) and edit.name not in kept]
    lost = [f"the {'segments' if drawn[1:] else 'segment'} {named(drawn)} that you made"] if drawn else []
    if not all(isinstance(edit, HandMade) for edit in earlier.edits):
        lost.insert(0, "your splits and merges")
    if lost:
        lab.tell(
            f"These are new segments, without {' or '.join(lost)}. Undo brings the earlier ones back.", "info"
        )
