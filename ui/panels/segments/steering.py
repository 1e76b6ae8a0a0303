"""What the visitor can do to the segments. Each action is one change of the state, and one Undo."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from algorithms import Progress, UserError
from data.keys import digest
from lab.names import entry_for, name_in
from lab.segment_settings import MIN_PERCENT, SEGMENT_COUNTS, SEGMENT_EXAMPLES, SEGMENT_NAMES
from segments import FoundSegments
from segments.explorer import Selection
from segments.language.naming import LONGEST_NAME, distinct
from ui.jobs.work import compute, working_bytes
from ui.session.lab import Lab, explain

from .answer import held, storing, tell_of_lost_edits, with_hand_made
from .naming import names_after_edit
from .partition import ask_for

_ORDERED = "edit"
_Edit = Callable[[FoundSegments, Progress], FoundSegments]


def _order(lab: Lab, found: FoundSegments, doing: str, asked: object, work: _Edit) -> None:
    """A callback can show no progress, so the page's next run does the work."""
    held(lab)[_ORDERED] = found.clusters, doing, asked, work


def carry_out(lab: Lab, shown: FoundSegments) -> bool:
    """Make the edit that was ordered, if there is one. A run that is interrupted leaves it to the next.

    It is made on `shown`, which also has any name that was typed since the order.
    """
    if _ORDERED not in held(lab):
        return False
    clusters, doing, asked, work = held(lab)[_ORDERED]
    if np.array_equal(clusters, shown.clusters):  # Or else the visitor has moved on.
        key, needs = digest(doing, shown.identity, shown.names, asked), working_bytes(shown.prepared.X)
        try:
            _take_edit(lab, shown, compute(key, doing, partial(work, shown), needs))
        except Exception as error:  # An order that stayed would fail again at every run.
            lab.tell(explain(error), "warning")
    held(lab).pop(_ORDERED, None)
    return True


def _take_edit(lab: Lab, before: FoundSegments, after: FoundSegments) -> None:
    lab.set(*storing(lab, after), names_after_edit(lab, before, after))


def split(lab: Lab, found: FoundSegments, cluster: int) -> None:
    def work(shown: FoundSegments, progress: Progress) -> FoundSegments:
        return shown.split(cluster, progress=progress)

    _order(lab, found, "Looking inside the segment", cluster, work)


def merge(lab: Lab, found: FoundSegments, clusters: Sequence[int]) -> None:
    _order(lab, found, "Merging the segments", clusters, lambda shown, progress: shown.merge(clusters))


def make_segment(lab: Lab, found: FoundSegments, selection: Selection) -> None:
    name, rows, conditions = _free_name(selection.label, found.names), selection.mask, selection.conditions
    key = digest("made by hand", found.identity, found.names, name, rows, repr(conditions))
    made = compute(key, "Making the segment", lambda progress: found.with_segment(name, rows, conditions))
    _take_edit(lab, found, made)
    held(lab)["just made"] = made.identity


def more_like(lab: Lab, found: FoundSegments, selection: Selection) -> None:
    """The rows join the examples given so far, and the search starts from them all."""
    chosen, examples = selection.mask[found.prepared.rows], lab[SEGMENT_EXAMPLES]
    if not chosen.any():
        raise UserError("None of these rows is clustered, so they cannot serve as examples. Choose others.")
    names = list(map(name_in, examples))
    # What describes the examples need not be true of their whole segment, so it is no name for that.
    entry = entry_for(_free_name(f"Like selection {len(names) + 1}", names), found.prepared.rows, chosen)
    typed = tuple(each for each in lab[SEGMENT_NAMES] if name_in(each) not in names)
    ask_for(lab, SEGMENT_EXAMPLES.to((*examples, entry)), SEGMENT_NAMES.to(typed))
    lab.set(SEGMENT_COUNTS.reset(), MIN_PERCENT.reset())


def _free_name(name: str, taken: Sequence[str]) -> str:
    return distinct([*taken, name[: LONGEST_NAME - 5]])[-1]


def take_answer(lab: Lab, found: FoundSegments, other: FoundSegments, is_rung: bool) -> None:
    """Exactly the answer that was on offer, with any segments that were made by hand.

    A rung's number then shows in Number of segments.
    """
    ask_for(lab, SEGMENT_EXAMPLES.reset())
    if is_rung:
        lab.set(SEGMENT_COUNTS.to((other.k,)), MIN_PERCENT.reset())
    other = with_hand_made(lab, other, found.model)
    lab.set(*storing(lab, other))
    tell_of_lost_edits(lab, found.model, other)
