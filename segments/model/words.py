"""What must be said of a model: its edits, the grade that they leave, and its limits."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from algorithms.classifiers import FEWEST_ROWS
from data.columns.circles import position_in_words
from data.conditions import Condition, Levels, Outline, Range
from data.notices import Notice
from data.reading.dates import iso_date
from data.wording import counted, listed, quoted, shown

from ..arrays import Ints
from ..partition import Grade, Judgement
from .edits import Edit, HandMade, Merge, Split
from .model import Model


def edit_sentences(edits: Sequence[Edit]) -> list[str]:
    """One for each edit, in their order."""
    return [_sentence(edit) for edit in edits]


def _names(names: Sequence[str]) -> str:
    """In full, as two segments' names may differ only at their ends."""
    return listed([quoted(name, 120) for name in names], 12)


def _sentence(edit: Edit) -> str:
    if isinstance(edit, Merge):
        return f"Merged {_names(edit.names)}."
    if isinstance(edit, Split):
        return f"Split {_names([edit.name])} into {edit.clustering.k}, by {edit.clustering.method}."
    made = f"Made {_names([edit.name])} by hand, from {counted(edit.size, 'row')}"
    if edit.match < 1 or edit.membership.tagged:
        return f"{made}. {_match(edit)}"
    kinds = {each.name: each.kind for each in edit.membership.profiles}
    picked = "; or ".join(
        " and ".join(condition_in_words(each, kinds) for each in own) for own in edit.any_of
    )
    if not edit.membership.within:
        return f"{made}: {picked}."
    return (
        f"{made} of {_names(edit.source_names) if edit.sources else 'noise'}{': ' if picked else ''}{picked}."
    )


def _match(edit: HandMade) -> str:
    return (
        f"New rows join it by a fitted rule, which takes {edit.caught:,} of its {counted(edit.size, 'row')} "
        f"and {counted(edit.others, 'other')}."
    )


def _bound(value: float, kind: str) -> str:
    if kind == "date":
        return iso_date(value)
    if kind == "hour":
        return position_in_words(kind, value)
    return f"{value:g}" if kind == "year" else shown(value)


def condition_in_words(
    condition: Condition, kinds: Mapping[str, str], heading: Callable[[str], str] = str
) -> str:
    if isinstance(condition, Range):
        ends = [("from", condition.low), ("up to" if condition.low is None else "to", condition.high)]
        kind = kinds[condition.column]
        span = " ".join(f"{word} {_bound(end, kind)}" for word, end in ends if end is not None)
        subject, said = f"{heading(condition.column)} ", span or "known"
    elif isinstance(condition, Levels):
        levels = [level or "missing" for level in condition.levels]
        verb = "has" if kinds[condition.column] == "tags" else "is"
        subject, said = f"{heading(condition.column)} {verb} ", listed(levels, 8, "or")
    elif isinstance(condition, Outline):
        subject, said = "", f"inside an outline drawn on {condition.x} and {condition.y}"
    else:
        subject, said = "", f"found by searching for {quoted(condition.text)}"
    return f"{subject}not {said}" if condition.negated else subject + said


def judgement_of(model: Model, sizes: Ints) -> Judgement:
    """The grade of the present segments. None gains by an edit, and one made by hand counts as arbitrary."""
    first = model.root.judgement
    assert first, "The model has not been judged."
    if not model.edits:
        return first
    nodes = model.nodes()
    is_arbitrary = np.array([node.by_hand or node.grade == "arbitrary" for node in nodes])
    grade: Grade = "stable segments"
    if len(nodes) == 1 or first.grade == "arbitrary" or sizes @ is_arbitrary > sizes.sum() / 2:
        grade = "arbitrary"
    elif {first.grade, *(node.grade for node in nodes)} == {"distinct groups"} and not is_arbitrary.any():
        grade = "distinct groups"
    said = [f"Before the edits, the grade was “{first.grade}”."] if first.grade not in (None, grade) else []
    said += [first.reason] if first.grade == grade == "arbitrary" else []
    if any(node.origin == "split" and node.grade == "arbitrary" for node in nodes):
        said.append("A split found no natural groups.")
    if drawn := sum(node.by_hand for node in nodes):
        said.append(f"Made by hand, and so not tested against chance: {counted(drawn, 'segment')}.")
    stability = np.array([node.stability for node in nodes])
    return Judgement(grade, stability, " ".join(said), nature=first.nature if grade == "arbitrary" else "")


def _nothing_inside(split: Split, judgement: Judgement) -> str:
    parts = "slices of one scale" if judgement.nature == "tiers" else "an arbitrary cut"
    return f"No natural groups were found inside {_names([split.name])}: its parts are {parts}."


def notices_of(model: Model, sizes: Ints, names: Sequence[str]) -> list[Notice]:
    notices = []
    if (agreement := model.root.agreement) < 1:
        wrong, total = round((1 - agreement) * sum(model.root.sizes)), sum(model.root.sizes)
        text = (
            f"New rows are placed by a model that was fitted to these segments. It gives back the segment of "
            f"{total - wrong:,} of their {total:,} rows."
        )
        notices.append(Notice("fitted model", "warning" if agreement < 0.95 else "note", (), text))
    for edit in model.edits_named(names):
        if isinstance(edit, HandMade) and edit.match < 1:
            text = f"{_names([edit.name])} was made by hand. {_match(edit)}"
            notices.append(Notice("fitted rule", "warning" if edit.match < 0.9 else "note", (), text))
        if isinstance(edit, Split) and (inside := edit.clustering.judgement) and inside.grade == "arbitrary":
            notices.append(Notice("nothing inside", "warning", (), _nothing_inside(edit, inside)))
    if small := _small_segments(model, sizes, names):
        text = (
            f"Fewer than five rows are in {_names(small)}. Saved segments, links and scripts hold such a "
            "segment's means, which come close to its rows' own values."
        )
        notices.append(Notice("small segment", "warning", (), text))
    return notices


def _small_segments(model: Model, sizes: Ints, names: Sequence[str]) -> list[str]:
    """Those of now, and those that a later edit has hidden but whose means the classifiers still hold."""
    tree, found = model.tree(names), list(model.root.sizes)
    for edit in model.edits:
        if isinstance(edit, Split):
            found += sorted(edit.clustering.sizes, reverse=True)
        else:
            found.append(edit.size if isinstance(edit, HandMade) else FEWEST_ROWS)
    return [
        node.name or f"Segment {(node.cluster or 0) + 1}"
        for node, size in zip(tree, found, strict=True)
        if (size if node.cluster is None else sizes[node.cluster]) < FEWEST_ROWS
    ]
