"""The saved-segments file, which docs/segments.md describes. It is only ever read as JSON, and checked."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from algorithms import UserError
from data.categories import MAX_LEVELS
from data.checks import Choice, Many, Number, Switch, Text
from data.limits import MAX_COLUMNS, check_bytes
from data.recipe import Floats, Recipe, Rule
from data.summarising import Plan
from data.summarising.stored import plan_from
from data.table import DECIMALS

from ..arrays import Ints
from ..language.naming import distinct
from ..language.trust import GRADES
from ..measures.anchors import MOST_ANCHORS, Anchors
from ..measures.outcomes import Outcomes
from ..measures.summary import Measure, Summary, Within
from ..partition import Judgement

FORMAT, VERSION, SUFFIX = "clusterlab-segments", 2, ".segments.json"
_MEASURED = ("means", "overall", "deviation", "contrasts")
_ESTIMATES = ("means", "lows", "highs")
_TEXT, _COUNT, _SWITCH = Text(10_000), Number(0, 0, 10**12), Switch(False)
_ANY, _POSITIVE = Number(0.0, -1e150, 1e150), Number(1.0, 1e-320, 1e150)
_WEIGHT = Number(1.0, 0, 1e150)


@dataclass(frozen=True, eq=False)
class Contents:
    names: list[str]
    method: dict[str, str]
    recipe: Recipe
    summary: Summary
    judgement: Judgement
    anchors: Anchors
    plan: Plan | None = None
    warnings: Sequence[str] = ()


def to_bytes(saved: Contents) -> bytes:
    summary, anchors = saved.summary, saved.anchors
    record = {
        "format": FORMAT,
        "version": VERSION,
        "names": saved.names,
        "method": saved.method,
        "warnings": [sentence[: _TEXT.longest] for sentence in saved.warnings],
        "grade": saved.judgement.grade,
        "reasons": [saved.judgement.reason],
        "stability": _with_nulls(saved.judgement.stability),
        "sizes": summary.sizes,
        "noise": summary.n_noise,
        "rules": [asdict(rule) for rule in saved.recipe.rules],
        "stand_ins": saved.recipe.stand_ins,
        "decimal": saved.recipe.decimal,
        **{key: _with_nulls([getattr(each, key) for each in summary.measures]) for key in _MEASURED},
        "within": [each.within and asdict(each.within) for each in summary.measures],
        "outcomes": summary.outcomes and _outcomes_record(summary.outcomes),
        "anchors": anchors.points,
        "anchor_labels": anchors.labels,
        "added_anchors": anchors.added,
        "reach": anchors.reach,
        "agreement": anchors.agreement,
        "plan": saved.plan and asdict(saved.plan),
    }
    lines = (
        f'"{key}": {json.dumps(value, allow_nan=False, default=lambda array: array.tolist())}'
        for key, value in record.items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _with_nulls(numbers: Any) -> Any:
    return np.where(np.isnan(numbers), np.array(None), numbers)


def from_bytes(content: bytes) -> Contents:
    if not content.strip():
        raise UserError("This file is empty. Save the segments again.")
    check_bytes(len(content), "The file")
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        record = None
    if FORMAT.encode() not in content[:200] and not (
        isinstance(record, dict) and record.get("format") == FORMAT
    ):
        raise UserError(f"This is not a file of saved segments. Choose one whose name ends in {SUFFIX}.")
    version = record.get("version") if isinstance(record, dict) else None
    if type(version) is int and version > VERSION:
        raise UserError(
            f"These segments were saved by a newer Cluster Lab (format {version}; this one reads {VERSION}). "
            "Open them where they were made, or update this app."
        )
    try:
        _require(type(version) is int and version >= 1)
        return _contents(record)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
        raise UserError("This file of segments is incomplete or has been altered. Save them again.") from None


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _numbers(
    value: Any, *shape: int, least: float = _ANY.low, most: float = _ANY.high, nulls: bool = False
) -> Floats:
    """A null, where it is allowed, is NaN."""
    cells = np.array(value, dtype=object)
    _require(cells.shape == shape and set(map(type, cells.flat)) <= {int, float, *[type(None)] * nulls})
    array = cells.astype(np.float64)
    _require(((least <= array) & (array <= most) | np.equal(cells, np.array(None))).all())
    return array


def _whole(value: Any, count: int, least: int, most: int) -> Ints:
    _require(len(value) == count)
    return np.array(Many(Number(least, least, most), count).check("numbers", value), dtype=np.int64)


def _rule(record: dict[str, Any]) -> Rule:
    rule = Rule(
        _TEXT.check("column", record["column"]),
        record["kind"],
        Many(_TEXT, MAX_LEVELS).check("levels", record["levels"]),
        None if record["fill"] is None else _ANY.check("fill", record["fill"]),
        record["curve"],
        _POSITIVE.check("knee", record["knee"]),
        Many(_ANY, MAX_LEVELS).check("offsets", record["offsets"]),
        _POSITIVE.check("scale", record["scale"]),
        _WEIGHT.check("weight", record.get("weight", 1)),
        Many(_ANY, 2).check("bounds", record.get("bounds", ())),
        Many(_ANY, 2).check("codes", record.get("codes", ())),
        _TEXT.check("unit", record.get("unit", "")),
        Many(_ANY, 3).check("seen", record.get("seen", ())),
    )
    _require(rule.kind in ("number", "ordered", "category") and rule.curve in ("line", "log", "fence"))
    _require(len(rule.offsets) == len(rule.coordinates) and (rule.kind == "number") == (not rule.levels))
    _require(len(rule.seen) in (0, 3))
    _require(not rule.bounds or (len(rule.bounds) == 2 and rule.bounds[0] < rule.bounds[1]))
    return rule


def _recipe(record: dict[str, Any]) -> Recipe:
    _require(0 < len(record["rules"]) <= MAX_COLUMNS)
    rules = tuple(map(_rule, record["rules"]))
    stand_ins = Many(Many(_ANY, MAX_COLUMNS), MOST_ANCHORS).check("stand-ins", record.get("stand_ins", ()))
    for row in (*stand_ins, [rule.fill for rule in rules]):
        for rule, value in zip(rules, row, strict=True):
            _require(not rule.levels or value in (None, *range(1, len(rule.levels) + 1)))
    return Recipe(rules, stand_ins, Choice(DECIMALS).check("decimal", record.get("decimal", ".")))


def _within(record: dict[str, Any], k: int, n_levels: int) -> Within:
    return Within(
        _numbers(record["spreads"], k, least=0),
        _numbers(record["usual"], k),
        _numbers(record["usual_shares"], k, least=0, most=1),
        _numbers(record["level_shares"], k + 1, n_levels, least=0, most=1),
    )


def _outcomes_record(outcomes: Outcomes) -> dict[str, Any]:
    record = asdict(outcomes)
    return record | {key: _with_nulls(record[key]) for key in _ESTIMATES}


def _outcomes(record: dict[str, Any], k: int) -> Outcomes:
    means, lows, highs = (_numbers(record[key], k, nulls=True) for key in _ESTIMATES)
    return Outcomes(
        _TEXT.check("column", record["column"]),
        None if record["event"] is None else _TEXT.check("event", record["event"]),
        _SWITCH.check("guided", record["guided"]),
        _ANY.check("overall", record["overall"]),
        _SWITCH.check("is_amount", record["is_amount"]),
        _whole(record["counts"], k, 0, _COUNT.high),
        means,
        lows,
        highs,
        np.array(Many(_SWITCH, k).check("differs", record["differs"])).reshape(k),
    )


def _anchors(record: dict[str, Any], k: int, m: int) -> Anchors:
    _require(k <= (count := len(record["anchors"])) <= 2 * MOST_ANCHORS)
    labels = _whole(record["anchor_labels"], count, 0, k - 1)
    added = Number(0, 0, count).check("added anchors", record.get("added_anchors", 0))
    _require(len(set(labels[: count - added])) == k)
    return Anchors(
        _numbers(record["anchors"], count, m),
        labels,
        _numbers(record["reach"], k, least=0),
        Number(1.0, 0, 1).check("agreement", record["agreement"]),
        added,
    )


def _contents(record: dict[str, Any]) -> Contents:
    names = distinct(Many(_TEXT, MOST_ANCHORS).check("names", record["names"]))
    recipe = _recipe(record)
    k, m = len(names), len(recipe.coordinates)
    _require(m <= MAX_COLUMNS and record["grade"] in (None, *GRADES))
    places = [(rule, position) for rule in recipe.rules for position in range(len(rule.offsets))]
    measured = [
        _numbers(record[key], *shape, nulls=key == "means")
        for key, shape in zip(_MEASURED, [(m, k), (m,), (m,), (m, k)], strict=True)
    ]
    withins = [
        None if each is None else _within(each, k, len(rule.levels))
        for each, (rule, _) in zip(record.get("within", [None] * m), places, strict=True)
    ]
    measures = tuple(
        Measure(*place, *values) for place, *values in zip(places, *measured, withins, strict=True)
    )
    return Contents(
        names,
        {_TEXT.check("method", key): _TEXT.check("method", text) for key, text in record["method"].items()},
        recipe,
        Summary(
            _whole(record["sizes"], k, 1, _COUNT.high),
            _COUNT.check("noise", record["noise"]),
            measures,
            _outcomes(record["outcomes"], k) if record.get("outcomes") else None,
        ),
        Judgement(
            record["grade"],
            _numbers(record["stability"], k, least=0, most=1, nulls=True),
            " ".join(Many(_TEXT, 5).check("reasons", record.get("reasons", []))),
        ),
        _anchors(record, k, m),
        plan=plan_from(record["plan"]) if record.get("plan") else None,
        warnings=Many(_TEXT, MAX_COLUMNS).check("warnings", record.get("warnings", ())),
    )
