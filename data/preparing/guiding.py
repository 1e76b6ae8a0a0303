"""Preparing a table for an outcome, which picks the columns that matter and weighs them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms import UserError
from algorithms.guiding import LEAST_SPREAD, column_weights, examples, gives_away, importances, shaping_half

from ..columns.profile import MOSTLY_EMPTY, ColumnProfile
from ..notices import Notice, Remedy
from ..reading.frames import table_from_frame
from ..table import Table
from ..wording import named, quoted
from .choosing import as_names, settled_profiles
from .decisions import MOST_NAMED, Decision
from .outcome import Outcome, read_outcome
from .prepared import MOST_WEIGHT, Prepared, prepare
from .recipe import Floats, Recipe
from .unfitted import unfitted_recipe

_NOTHING_ELSE = "Beside the outcome, there is no column of numbers or categories to cluster."
_FEWEST_ROWS, _FEWEST_EVENTS = 60, 10
"""With fewer, neither half of the rows would show anything."""
GIVES_AWAY = "gives the outcome away"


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

    Parameters
    ----------
    outcome
        A column of yes and no, of two words, or of numbers.
    columns
        All of these are kept. By default the outcome picks up to five, and none that gives it away.
    guided
        Whether a random half of the outcomes picks and weighs the columns. If not, they are as usual.
    ignoring
        Columns that play no part.
    options
        As in `prepare`. Any `weights` replace the outcome's.

    Returns
    -------
    A `Prepared` with an `outcome`.

    Examples
    --------
    >>> prepared = prepare_for_outcome(customers, "churn")
    >>> labels = algorithms.guided_clusters(prepared.X, prepared.outcome.guide)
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
    options = _without(barred, {"columns": columns, **options})
    profiles, notices = _candidates(table, options), list(read.notices)
    recipe = unfitted_recipe(table.data, list(profiles.values()), automatic=True)
    values = recipe.read(table.frame)
    if guided and (why := _too_few(read)):
        text = f"{quoted(outcome)} has {why}, too few to guide the segments. It only ranks them."
        notices.append(Notice("few outcomes", "warning", (outcome,), text))
    elif guided:
        read = replace(read, shaping=shaping_half(values, read.values))
    seen = read.guide if read.guides else read.values
    taught = examples(values, seen)
    blocks, y = _blocks(recipe, values[taught], profiles), read.values[taught]

    # The taught rows hold more of a rare answer than the table does, so all rows must confirm a suspect.
    suspects = [name for name, block in blocks.items() if gives_away(block, y)]
    whole = _blocks(recipe, values[~np.isnan(seen)], suspects)
    giveaways = [name for name, block in whole.items() if gives_away(block, seen[~np.isnan(seen)])]
    asked_for = _asked_for(options)
    # Where every column tells the outcome, it is simply what the table is about.
    kept = giveaways if len(giveaways) == len(blocks) else [name for name in giveaways if name in asked_for]
    if left_out := [name for name in giveaways if name not in kept]:
        barred |= dict.fromkeys(left_out, GIVES_AWAY)
        options = _without(left_out, options)
        notices.append(_left_out_notice(left_out, outcome))

    if read.guides:
        # A column that is mostly blank would be mostly what was filled in.
        usable = {
            name: block
            for name, block in blocks.items()
            if name not in left_out and (name in asked_for or np.isnan(block).mean() <= 0.5)
        }
        prepared = _guided(table, outcome, profiles, _spreads(usable, y), options)
    else:
        prepared = prepare(table, **options)

    read = read.of(prepared.rows)
    notices += [_kept_notice(name, outcome, ignoring) for name in kept if name in prepared.chosen]
    profiles = dict(prepared.profiles)
    for name, reason in barred.items():
        role = "outcome" if name == outcome else "unused"
        profiles[name] = replace(profiles[name], role=role, reason=reason)
    notices += [*_missing_notices(read), *prepared.notices]
    return replace(prepared, outcome=read, profiles=profiles, notices=tuple(notices))


def _without(names: Collection[str], options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `prepare` by which these columns play no part."""
    options = options | {"roles": dict(options.get("roles") or {}) | dict.fromkeys(names, "unused")}
    if options["columns"] is not None:
        options["columns"] = [name for name in as_names(options["columns"]) if name not in names]
    return options | {key: None for key in ("truth", "row_names") if options.get(key) in names}


def _asked_for(options: dict[str, Any]) -> list[str]:
    return options["columns"] or [name for name, role in options["roles"].items() if role == "clustered"]


def _candidates(table: Table, options: dict[str, Any]) -> dict[str, ColumnProfile]:
    """By name, so that the order of the columns decides nothing."""
    about_columns = ("columns", "kinds", "roles", "categories", "orders", "date_orders")
    profiles = settled_profiles(
        table, automatic=True, **{n: options[n] for n in about_columns if n in options}
    )
    # A column that is mostly empty is never picked, but may give the outcome away.
    found = {
        name: each
        for name, each in sorted(profiles.items())
        if each.role == "clustered" or (options["columns"] is None and each.reason == MOSTLY_EMPTY)
    }
    if not found:
        raise UserError(_NOTHING_ELSE)
    return found


def _too_few(outcome: Outcome) -> str:
    known = outcome.values[~np.isnan(outcome.values)]
    if len(known) < _FEWEST_ROWS:
        return f"a value in {len(known)} rows"
    unusual = len(known) - int(np.unique(known, return_counts=True)[1].max())
    return f"{unusual} of its values unlike the rest" if unusual < _FEWEST_EVENTS else ""


def _blocks(recipe: Recipe, values: Floats, columns: Collection[str]) -> dict[str, Floats]:
    """Each column's coordinates in its own units, with NaN for a missing value."""
    measures: dict[str, list[Floats]] = {}
    for rule, cells in zip(recipe.rules, values.T, strict=True):
        if rule.column in columns:
            own = (np.where(np.isnan(cells), np.nan, each) for each in rule.measures(cells))
            measures.setdefault(rule.column, []).extend(own)
    return {name: np.column_stack(each) for name, each in measures.items()}


def _spreads(blocks: Mapping[str, Floats], y: Floats) -> dict[str, float]:
    if not blocks:
        raise UserError(_NOTHING_ELSE)
    columns = list(blocks.values())
    return dict(zip(blocks, column_weights(columns, importances(columns, y)), strict=True))


def _guided(
    table: Table,
    outcome: str,
    profiles: Mapping[str, ColumnProfile],
    spreads: Mapping[str, float],
    options: dict[str, Any],
) -> Prepared:
    """With each column scaled as usual, and then to the spread that the outcome gave it."""
    own = options.get("weights") or {}
    asked = {*_asked_for(options), *options.get("categories", ()), *(options.get("orders") or ()), *own}
    kept = options["columns"] or [name for name in table.frame if spreads.get(name) or name in asked]
    kept = [name for name in kept if name in profiles]
    options = options | {
        "columns": kept,
        "scaling": options.get("scaling") or "z-score",
        "kinds": dict(options.get("kinds") or {}) | {name: profiles[name].kind for name in kept},
    }
    options.pop("weights", None)
    even = prepare(table, weights=dict.fromkeys(kept, 1.0), **options)
    # Those that were asked for and do not matter count, all together, as little as any column can.
    least = LEAST_SPREAD / np.sqrt(sum(not spreads.get(name) for name in kept) or 1)
    variances = dict.fromkeys(even.chosen, 0.0)
    for rule, span in even.recipe.spans():
        variances[rule.column] += even.X[:, span].var(axis=0).sum()
    weights = {name: (spreads.get(name) or least) / (np.sqrt(each) or 1) for name, each in variances.items()}
    excess = max(1, max(weights.values()) / MOST_WEIGHT)
    rounded = {name: float(f"{weight / excess:.3g}") for name, weight in weights.items()}
    prepared = prepare(table, weights=rounded | own, **options)
    ranked = sorted((name for name in spreads if spreads[name]), key=spreads.__getitem__, reverse=True)
    sentence = f"Guided by {quoted(outcome)}: what counts is {named(ranked, MOST_NAMED)}, in that order."
    decision = Decision("outcome", tuple(ranked), sentence, "Only rank by it", {"guided": False})
    return replace(prepared, notices=(decision.notice, *prepared.notices))


def _missing_notices(outcome: Outcome) -> list[Notice]:
    """For the clustered rows that lack the outcome. Raises if it can then tell nothing."""
    column, is_known = quoted(outcome.column), ~np.isnan(outcome.values)
    if not (is_known & ~outcome.shaping).any() or not np.ptp(outcome.values[is_known]):
        raise UserError(
            f"{column} does not vary in the rows that are clustered, as the others lack values. "
            "Fill those in, or leave out the columns that lack them."
        )
    if is_known.all():
        return []
    text = (
        f"{column} is missing in {np.sum(~is_known):,} of {len(is_known):,} rows. "
        "They have a segment, and no part in its outcome."
    )
    return [Notice("missing outcomes", "warning", (outcome.column,), text)]


def _left_out_notice(columns: Sequence[str], outcome: str) -> Notice:
    one = len(columns) == 1
    text = (
        f"Left out {named(columns, MOST_NAMED)}, which {'gives' if one else 'give'} {quoted(outcome)} away, "
        "as a column does that is filled in only afterwards."
    )
    remedy = Remedy(f"Use {'it' if one else 'them'} anyway", {"roles": dict.fromkeys(columns, "clustered")})
    return Notice("giveaway", "warning", tuple(columns), text, (remedy,))


def _kept_notice(column: str, outcome: str, ignoring: Sequence[str]) -> Notice:
    text = (
        f"{quoted(column)} is clustered, and alone it gives {quoted(outcome)} away. "
        "If it is known only afterwards, these segments predict nothing."
    )
    return Notice(
        "giveaway", "doubt", (column,), text, (Remedy("Leave it out", {"ignoring": (*ignoring, column)}),)
    )
