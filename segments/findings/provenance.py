"""How the segments came about: the method, the use of each column, and every notice along the way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from data.notices import Notice
from data.preparing.scaling import EXPLAINED
from data.summarising import Summarised
from data.wording import counted, named

from ..language.headings import rows_noun
from ..language.outcome import outcome_method
from ..language.text import opening, percent
from ..measures.analysis import Analysis
from ..model.words import edit_sentences
from ..partition import columns_at
from .records import EDIT, RESTATED, ColumnUse, Provenance

_LONGEST = 10_000
_GUIDED_SCALING = "Each column gets the scale that suits it, and a weight by what it tells of the outcome."
_SAID_ELSEWHERE = ("not clustered", "scaling", "offer")
"""Kinds of notice that the columns and the method repeat, or that are only a button."""
_QUOTING = {"bounded": "Far values were drawn in:", "absurd outcomes": "Absurd values were set aside in"}
"""Kinds of notice that quote cells, with what is saved in their place."""


def provenance_of(analysis: Analysis, names: Sequence[str], to_save: bool = False) -> Provenance:
    """With `to_save`, no notice names a row or quotes its values."""
    of_table = list(_table_notices(analysis))
    notices = [each for each in analysis.prepared.notices if each.kind not in _SAID_ELSEWHERE]
    notices = list(_without_rows(of_table, notices)) if to_save else [*of_table, *notices]
    notices += [*_search_notices(analysis), *analysis.model_notices(names)]
    profiles = analysis.prepared.profiles.values()
    columns = tuple(ColumnUse(each.name, each.kind, each.role, each.reason) for each in profiles)
    table = analysis.table
    source = f"{table.name}, {table.narrowing.label}" if table.narrowing else table.name
    return Provenance(source, noun_of(analysis), _method(analysis, names), columns, tuple(notices))


def _without_rows(of_table: Sequence[Notice], of_preparation: Sequence[Notice]) -> Iterator[Notice]:
    """Any notice of reading a file may quote a cell, so of those only the columns are kept."""
    if doubts := [each for each in of_table if each.severity != "note"]:
        columns = tuple(dict.fromkeys(name for each in doubts for name in each.columns))
        about = f" about {named(columns)}" if columns else ""
        text = f"The table had {counted(len(doubts), 'warning')}{about}, not saved since warnings quote rows."
        yield Notice("not saved", "warning", columns, text)
    for each in of_preparation:
        if each.kind in _QUOTING:
            yield replace(each, text=f"{_QUOTING[each.kind]} {named(each.columns)}.", remedies=())
        elif each.columns:
            yield replace(each, remedies=())


def noun_of(analysis: Analysis) -> str:
    names = analysis.prepared.row_names
    return rows_noun(None if names is None else names.name, analysis.table.name)


def _table_notices(analysis: Analysis) -> Iterator[Notice]:
    table = analysis.table
    if repeat := analysis.repeating_id():
        yield Notice("repeated ID", "doubt", (repeat.column,), repeat.sentence)
    coded = {rule.column for rule in analysis.prepared.recipe.rules if rule.codes}
    of_file = table.log.notices if isinstance(table, Summarised) else table.notices
    for notice in of_file:
        is_settled = notice.kind == "missing code" and coded.issuperset(notice.columns)
        if notice.severity != "note" and not is_settled:
            yield notice
    if isinstance(table, Summarised):
        yield from table.notices


def _search_notices(analysis: Analysis) -> Iterator[Notice]:
    if (search := analysis.partition.search) is None:
        return
    recipe = analysis.prepared.recipe
    if search.repeats is not None and not analysis.edits:
        columns = columns_at(recipe, [search.repeats])
        text = (
            f"These segments can be read off {named(columns)} alone, and tell little more. "
            f"Leave {'it' if len(columns) == 1 else 'those'} out to look for other groups."
        )
        yield Notice(RESTATED, "warning", columns, text)
    for cut in search.passed_over:
        columns = columns_at(recipe, cut.variables)
        if cut.reason == "one category":
            text = f"The best cut only repeated {named(columns)}, so the search looked beyond it."
        else:
            where = f" in {named(columns)}" if columns else ""
            text = (
                f"About {percent(cut.share)} of the rows are unusual{where}. They are too few to be the "
                "finding, so the segments were sought in the rest."
            )
        yield Notice(cut.reason, "note", columns, text)


def _method(analysis: Analysis, names: Sequence[str]) -> dict[str, str]:
    edits = analysis.model.edits_named(names) if analysis.edits else ()
    prepared, table, summary = analysis.prepared, analysis.table, analysis.summary
    rules = prepared.recipe.rules
    rows = f"{len(prepared.rows):,} of {len(table.frame):,} clustered"
    weights, missing = {rule.column: rule.weight for rule in rules if not rule.part}, ""
    if prepared.n_imputed:
        missing = (
            f"{counted(prepared.n_imputed, 'cell')}. Medians, means and shares are of measured values only."
        )
    elif prepared.n_skipped:
        missing = f"{counted(prepared.n_skipped, 'row')} left out"
    is_guided = summary.outcomes and summary.outcomes.guided and prepared.scaling == "auto"
    facts = {
        "Table": table.name,
        "Part of it": opening(table.narrowing.label) if table.narrowing else "",
        "Found by": analysis.partition.method,
        "Rows": f"{rows}, {summary.n_noise:,} of them as noise" if summary.n_noise else rows,
        "Orders": "; ".join(
            f"{each.column} ({' < '.join(each.levels)})" for each in rules if each.kind == "ordered"
        ),
        "Scaling": _GUIDED_SCALING if is_guided else EXPLAINED[prepared.scaling],
        "Missing values": missing,
        "Weights": ", ".join(f"{column} {weight:.2g}" for column, weight in weights.items() if weight != 1),
        "Outcome": outcome_method(summary.outcomes) if summary.outcomes else "",
        **{EDIT.format(at): text for at, text in enumerate(edit_sentences(edits), 1)},
    }
    return {heading: text[:_LONGEST] for heading, text in facts.items() if text}
