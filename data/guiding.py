"""Preparing a table for an outcome, which picks the columns that matter and weighs them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.guiding import (
    LEAST_SPREAD,
    column_weights,
    examples,
    explained_alone,
    importances,
    shaping_half,
)

from .automatic.columns import measurements
from .categories import can_be_category
from .columns import CODED, LABEL, TEXT, describe_columns
from .decisions import MOST_NAMED, Decision
from .outcome import Outcome, read_outcome
from .preparing import MOST_WEIGHT, Prepared, check_known, prepare, rule_for
from .recipe import Floats, Rule
from .table import Table, is_number_column, table_from_frame
from .wording import named, quoted

_NOTHING_ELSE = "Beside the outcome, there is no column of numbers or categories to cluster."
_FEWEST_ROWS, _FEWEST_EVENTS = 60, 10
"""With fewer, neither half of the rows would show anything."""
_SUSPECTS = 8
_GIVES_AWAY = {True: 0.8, False: 0.9}
"""The share of a yes or no, and of a number, that one column alone is not expected to explain."""


def prepare_for_outcome(
    table: Table | pd.DataFrame,
    outcome: str,
    columns: Sequence[str] | None = None,
    *,
    guided: bool = True,
    ignoring: Sequence[str] = (),
    **options: Any,
) -> Prepared:
    """`prepare`, with a column that is never clustered and that the segments should explain.

    outcome: a column of yes and no, of two words, or of numbers.
    columns: all of these are kept. By default the outcome picks up to five, among words and flags too.
    guided: whether a random half of the outcomes picks and weighs the columns. If not, they are as usual.
    ignoring: columns that may not be picked, such as one that gives the outcome away.
    options: as in `prepare`. Any `weights` replace the outcome's.
    """
    table = table_from_frame(table, "Your table") if isinstance(table, pd.DataFrame) else table
    if not isinstance(outcome, str):
        raise UserError(f"outcome must be the name of a column of the table; got {type(outcome).__name__}.")
    ignoring = [ignoring] if isinstance(ignoring, str) else ignoring
    if lacking := [name for name in (outcome, *ignoring) if name not in table.frame]:
        headers = named(list(table.frame), most=12)
        raise UserError(f"The table has no column {named(lacking)}. It has {headers}.")
    read = read_outcome(table.frame[outcome].mask(~table.is_data))
    barred = dict.fromkeys(ignoring, "ignored") | {outcome: "the outcome"}
    table, options = _without(barred, table, {"columns": columns, **options})
    rules, warnings = _candidates(table, options), []
    values = np.column_stack([rule.read(table.frame[rule.column]) for rule in rules])
    if guided and (why := _too_few(read)):
        warnings.append(f"{quoted(outcome)} has {why}, too few to guide the segments. It only ranks them.")
    elif guided:
        read = replace(read, shaping=shaping_half(values, read.values))
    taught = examples(values, read.guide if read.guides else read.values)
    blocks, y = _blocks(rules, values[taught]), read.values[taught]

    if columns is None and (copies := [name for name, block in blocks.items() if _is_copy(block, y)]):
        warnings.append(f"Left out {named(copies)}, which gives {quoted(outcome)} away: it says the same.")
        barred |= dict.fromkeys(copies, "repeats the outcome")
        table, options = _without(copies, table, options)
        blocks = {name: block for name, block in blocks.items() if name not in copies}
    importance = _importance(blocks, y)
    giveaways = _giveaways(blocks, importance, y, _GIVES_AWAY[read.event is not None])

    if read.guides:
        # A column that is mostly blank, or blank for one answer, would be mostly what was filled in.
        usable = {
            name: block
            for name, block in blocks.items()
            if columns is not None or np.isnan(block).mean() <= (0.01 if name in giveaways else 0.5)
        }
        importance = importance if len(usable) == len(blocks) else _importance(usable, y)
        spreads = column_weights(list(usable.values()), np.array(list(importance.values())))
        prepared = _guided(table, outcome, rules, dict(zip(usable, spreads, strict=True)), options)
    else:
        prepared = prepare(table, **options)

    clustered = tuple(name for name in giveaways if name in prepared.chosen)
    read = replace(read.of(prepared.rows), giveaways=clustered)
    warnings += [*(_giveaway_warning(name, outcome, name in clustered) for name in giveaways), *_gaps(read)]
    return replace(
        prepared,
        outcome=read,
        left_out={**prepared.left_out, **barred},
        notes=(*warnings, *prepared.notes),
        warnings=(*warnings, *prepared.warnings),
    )


def _without(names: Collection[str], table: Table, options: dict[str, Any]) -> tuple[Table, dict[str, Any]]:
    """The table, and the arguments of `prepare`, as if these columns were not there."""

    def pruned(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: each for name, each in value.items() if name not in names}
        return [name for name in ([value] if isinstance(value, str) else value) if name not in names]

    listing = ("columns", "categories", "orders", "weights", "curves")
    options = options | {key: pruned(options[key]) for key in listing if options.get(key) is not None}
    options |= {key: None for key in ("truth", "row_names") if options.get(key) in names}
    frame = table.frame.drop(columns=list(names))
    return replace(table, frame=frame, known_columns=pruned(table.known_columns)), options


def _candidates(table: Table, options: dict[str, Any]) -> list[Rule]:
    """The measurements and the categories, by name, so that the order of the columns decides nothing."""
    data, infos = table.data, measurements(table, describe_columns(table))
    columns, categories, orders = (
        options["columns"],
        options.get("categories", ()),
        options.get("orders") or {},
    )
    words = [
        name
        for name, info in infos.items()
        if columns is None and info.left_out in (TEXT, CODED, LABEL) and can_be_category(data[name])
    ]
    # A column that is mostly empty is never picked, but may give the outcome away.
    usual = [name for name, info in infos.items() if info.left_out in (None, "mostly empty")]
    usual = usual if columns is None else columns
    if not (names := sorted({*usual, *words, *categories, *orders}, key=str)):
        raise UserError(_NOTHING_ELSE)
    for name in names:
        check_known(name, infos)
    return [
        rule_for(name, data[name], infos[name], name in (*categories, *words), orders.get(name), True)
        for name in names
    ]


def _too_few(outcome: Outcome) -> str:
    known = outcome.values[~np.isnan(outcome.values)]
    if len(known) < _FEWEST_ROWS:
        return f"a value in {len(known)} rows"
    unusual = len(known) - int(np.unique(known, return_counts=True)[1].max())
    return f"{unusual} of its values unlike the rest" * (unusual < _FEWEST_EVENTS)


def _blocks(rules: Sequence[Rule], values: Floats) -> dict[str, Floats]:
    """Each column's coordinates in its own units, with NaN for a gap."""
    return {
        rule.column: np.where(np.isnan(cells)[:, None], np.nan, np.column_stack(list(rule.measures(cells))))
        for rule, cells in zip(rules, values.T, strict=True)
    }


def _is_copy(block: Floats, y: Floats) -> bool:
    """Such as 0 and 1 beside no and yes, or the same amount in another unit."""
    with np.errstate(all="ignore"):
        return block.shape[1] == 1 and len(y) > 20 and bool(abs(np.corrcoef(block[:, 0], y)[0, 1]) > 0.9999)


def _importance(blocks: Mapping[str, Floats], y: Floats) -> dict[str, float]:
    if not blocks:
        raise UserError(_NOTHING_ELSE)
    return dict(zip(blocks, importances(list(blocks.values()), y), strict=True))


def _giveaways(
    blocks: Mapping[str, Floats], importance: Mapping[str, float], y: Floats, limit: float
) -> list[str]:
    ranked = sorted(importance, key=importance.__getitem__, reverse=True)
    # One giveaway hides the next from the forest, so those that are blank for one answer are sought too.
    blank = [name for name in ranked[_SUSPECTS:] if _is_copy(np.isnan(blocks[name][:, :1]), y)]
    return [name for name in (*ranked[:_SUSPECTS], *blank) if explained_alone(blocks[name], y) >= limit]


def _guided(
    table: Table, outcome: str, rules: Sequence[Rule], spreads: Mapping[str, float], options: dict[str, Any]
) -> Prepared:
    """With each column scaled as usual, and then to the spread that the outcome gave it."""
    own = options.get("weights") or {}
    asked = {*options.get("categories", ()), *(options.get("orders") or ()), *own}
    kept = options["columns"] or [name for name in table.frame if spreads.get(name) or name in asked]
    categories = {rule.column for rule in rules if rule.kind == "category"}
    options = options | {
        "columns": kept,
        "scaling": options.get("scaling") or "z-score",
        "categories": [name for name in kept if name in categories and is_number_column(table.frame[name])],
    }
    options.pop("weights", None)
    even = prepare(table, weights=dict.fromkeys(kept, 1.0), **options)
    # Those that were asked for and do not matter count, all together, as little as any column can.
    least = LEAST_SPREAD / np.sqrt(sum(not spreads.get(name) for name in kept) or 1)
    weights = {
        rule.column: (spreads.get(rule.column) or least) / (np.sqrt(even.X[:, span].var(axis=0).sum()) or 1)
        for rule, span in even.recipe.spans()
    }
    excess = max(1, max(weights.values()) / MOST_WEIGHT)
    rounded = {name: float(f"{weight / excess:.3g}") for name, weight in weights.items()}
    prepared = prepare(table, weights=rounded | own, **options)
    ranked = sorted((name for name in spreads if spreads[name]), key=spreads.__getitem__, reverse=True)
    sentence = f"Guided by {quoted(outcome)}: what counts is {named(ranked, MOST_NAMED)}, in that order."
    decision = Decision("outcome", tuple(ranked), sentence, "Only rank by it", {"guided": False})
    return replace(prepared, decisions=(decision, *prepared.decisions))


def _gaps(outcome: Outcome) -> list[str]:
    """A warning for the clustered rows that lack the outcome, and an error if it can then tell nothing."""
    column, is_known = quoted(outcome.column), ~np.isnan(outcome.values)
    if not (is_known & ~outcome.shaping).any() or not np.ptp(outcome.values[is_known]):
        raise UserError(
            f"{column} does not vary in the rows that are clustered, as the others have gaps. "
            "Fill in the gaps, or leave out the columns that have them."
        )
    lacking = f"{column} is missing in {np.sum(~is_known):,} of {len(is_known):,} rows."
    return [] if is_known.all() else [f"{lacking} They have a segment, and no part in its outcome."]


def _giveaway_warning(column: str, outcome: str, is_clustered: bool) -> str:
    then = "If it is known only afterwards, leave it out." if is_clustered else "It is not clustered."
    return f"{quoted(column)} may give {quoted(outcome)} away: alone, it tells nearly all of it. {then}"
