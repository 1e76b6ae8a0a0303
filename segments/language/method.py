"""How the segments were made, and what another k would do to them."""

from data.scaling import EXPLAINED
from data.summarising import Summarised
from data.wording import counted, listed

from ..arrays import Ints
from ..measures.analysis import Analysis
from .outcome import outcome_method
from .trust import STABILITY, verdict


def method_of(analysis: Analysis) -> dict[str, str]:
    prepared, n_noise = analysis.prepared, analysis.summary.n_noise
    words = [
        f"{rule.column} ({(' < ' if rule.kind == 'ordered' else ', ').join(rule.levels)})"
        for rule in prepared.recipe.rules
        if rule.levels
    ]
    facts = {
        "Table": analysis.table.name,
        "Summary": " ".join(analysis.table.notes) * isinstance(analysis.table, Summarised),
        "Rows": f"{len(prepared.rows):,} of {len(analysis.table.frame):,} clustered"
        + f", {n_noise:,} of them as noise" * bool(n_noise),
        "Columns": ", ".join(prepared.chosen),
        "Words, each counting as one column": "; ".join(words),
        "Scaling": EXPLAINED[prepared.scaling],
        "Gaps": f"{counted(prepared.n_imputed, 'cell')} filled in" * bool(prepared.n_imputed)
        or f"{counted(prepared.n_skipped, 'row')} left out" * bool(prepared.n_skipped),
        "Decided automatically": " ".join(each.sentence for each in prepared.decisions if each.columns),
        "Weights": ", ".join(
            f"{rule.column} {rule.weight:g}" for rule in prepared.recipe.rules if rule.weight != 1
        ),
        "Outcome": outcome_method(analysis.summary.outcomes) if analysis.summary.outcomes else "",
        "Found by": analysis.partition.method,
        "Warnings": " ".join(prepared.warnings),
    }
    return {heading: text[:10_000] for heading, text in facts.items() if text}


def method_and_trust(analysis: Analysis) -> dict[str, str]:
    facts = method_of(analysis) | {"Grade": verdict(analysis.judgement()), "Stability": STABILITY}
    return {heading: text for heading, text in facts.items() if text}


def merges_and_splits(merged: list[Ints], parted: Ints) -> str:
    parts = [f"segments {listed(list(map(str, each)), 6)} merge" for each in merged]
    if len(parted):
        which = listed(list(map(str, parted)), 6)
        parts.append(f"segment {which} splits" if len(parted) == 1 else f"segments {which} split")
    return "; ".join(parts) or "a few rows break away"
