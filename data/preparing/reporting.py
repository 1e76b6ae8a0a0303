"""The notices about which columns are clustered, and as what."""

from collections.abc import Iterator, Mapping, Sequence

from ..columns.profile import CODED, CONSTANT, CURRENCIES, DATE, EMPTY, ID, ColumnProfile
from ..columns.vocabulary import NO_HEADING
from ..notices import Notice, Remedy
from ..reading.dates import ORDERS, iso_date, read_dates
from ..table import Table
from ..wording import listed, named, quoted
from .decisions import AUTO, MOST_NAMED, Decision
from .recipe import Floats, Recipe
from .scaling import EXPLAINED, dominance

_Profiles = Mapping[str, ColumnProfile]
_DOUBTS = {
    CODED: "may hold codes for categories, which have no distances",
    DATE: "may hold dates written as numbers",
    ID: "may only number the rows",
}


def _roles(names: Sequence[str], role: str) -> dict[str, dict[str, str]]:
    return {"roles": dict.fromkeys(names, role)}


def _clustered_as(names: Sequence[str], kind: str) -> dict[str, dict[str, str]]:
    return {"kinds": dict.fromkeys(names, kind)} | _roles(names, "clustered")


def column_notices(profiles: _Profiles) -> Iterator[Notice]:
    """Every column that is not clustered, and the numbers that may be no measurements."""
    if unused := [each for each in profiles.values() if each.role != "clustered"]:
        reasons = listed([f"{quoted(each.name)} ({each.reason})" for each in unused], MOST_NAMED)
        yield Notice(
            "not clustered", "note", tuple(each.name for each in unused), f"Columns left out: {reasons}."
        )
    if mixed := tuple(each.name for each in unused if each.reason == CURRENCIES):
        text = f"Not clustered, as the amounts are in several currencies: {named(mixed, MOST_NAMED)}."
        remedy = Remedy("Cluster them as they are", _roles(mixed, "clustered"))
        yield Notice("currencies left out", "warning", mixed, text, (remedy,))
    doubted: dict[tuple[str, bool], list[str]] = {}
    for each in profiles.values():
        if each.doubt and each.kind == "number":
            doubted.setdefault((each.doubt, each.role == "clustered"), []).append(each.name)
    for (doubt, is_used), names in doubted.items():
        verb = "is" if len(names) == 1 else "are"
        outcome = f"but {verb} clustered" if is_used else f"and {verb} left out"
        remedies = [Remedy("Use as categories", _clustered_as(names, "category"))] if doubt == CODED else []
        remedies.append(Remedy("Use as numbers", _clustered_as(names, "number")))
        if is_used:
            remedies.append(Remedy("Leave out", _roles(names, "describing")))
        text = f"{named(names, MOST_NAMED)} {_DOUBTS[doubt]}, {outcome}."
        yield Notice("doubtful numbers", "warning", tuple(names), text, tuple(remedies))


def date_doubts(table: Table, profiles: _Profiles, settled: Mapping[str, str]) -> Iterator[Notice]:
    for name, each in profiles.items():
        if each.role != "clustered" or not each.date_order or name in settled:
            continue
        if (dates := read_dates(table.data[name])).rivals:
            remedies = tuple(
                Remedy(f"The {ORDERS[order]} is first", {"date_orders": {name: order}})
                for order in (each.date_order, *dates.rivals)
            )
            yield Notice("date order", "doubt", (name,), dates.doubt(name), remedies)


def role_decisions(profiles: _Profiles, expected: Sequence[str | None]) -> Iterator[Decision]:
    """About the default columns. Nobody would cluster the words in `expected`, such as the rows' names."""
    unused: dict[str, list[str]] = {}
    for name, each in profiles.items():
        is_told = each.role in ("clustered", "sensitive") or each.reason == CURRENCIES
        if not is_told and (each.numeric or name not in expected):
            unused.setdefault(each.reason, []).append(name)
    if unused:
        reasons = "; ".join(f"{named(names, MOST_NAMED // 2)} ({reason})" for reason, names in unused.items())
        columns = tuple(name for names in unused.values() for name in names)
        numbers = [name for name in columns if _could_be_measured(profiles[name])]
        undo = ("Cluster the numbers too", _roles(numbers, "clustered")) if numbers else ()
        yield Decision("left out", columns, f"Not clustered: {reasons}.", *undo)
    if names := tuple(name for name, each in profiles.items() if each.role == "sensitive"):
        sentence = (
            f"Sensitive, so used to describe the segments and not to find them: {named(names, MOST_NAMED)}."
        )
        yield Decision("sensitive", names, sentence, "Cluster them too", _roles(names, "clustered"))
    used = [each for each in profiles.values() if each.role == "clustered"]
    levelled = ("category", "ordered", "yes/no", "tick", "tags")
    if words := tuple(each.name for each in used if each.kind in levelled and not each.numeric):
        undo = ("Leave the words out", _roles(words, "describing")) if len(words) < len(used) else ()
        yield Decision("words", words, f"Words are clustered too: {named(words, MOST_NAMED)}.", *undo)
    for kind, what in (("category", "codes for categories"), ("date", "dates")):
        if names := tuple(each.name for each in used if each.numeric and each.kind == kind and each.reason):
            sentence = f"Numbers read as {what}: {named(names, MOST_NAMED)}."
            yield Decision("read as", names, sentence, "Use as numbers", _clustered_as(names, "number"))


def _could_be_measured(profile: ColumnProfile) -> bool:
    is_index = profile.role == "ID" and NO_HEADING.fullmatch(profile.name)
    return profile.numeric and profile.reason not in (CONSTANT, EMPTY) and not is_index


def kind_decisions(recipe: Recipe, profiles: _Profiles) -> Iterator[Decision]:
    """How dates, circles, places and long lists of levels are measured."""
    if dates := [rule for rule in recipe.rules if rule.holds == "date" and not rule.part]:
        ages = listed(
            [f"{quoted(rule.column)} up to {iso_date(rule.reference)}" for rule in dates], MOST_NAMED
        )
        sentence = f"Dates count by their age in days: {ages}."
        for rule in (rule for rule in recipe.rules if rule.holds == "date" and rule.part):
            part = {"month": "season", "hour": "time of day"}.get(rule.part, rule.part)
            sentence += f" The {part} of {quoted(rule.column)} counts too, as other columns go with it."
        names = tuple(rule.column for rule in dates)
        yield Decision("dates", names, sentence, "Leave the dates out", _roles(names, "describing"))
    if names := tuple(rule.column for rule in recipe.rules if rule.kind == "circle" and not rule.part):
        sentence = f"Measured round a circle, so that the last value lies beside the first: {named(names)}."
        numbers = [name for name in names if profiles[name].numeric]
        undo = ("Use as plain numbers", _clustered_as(numbers, "number")) if numbers else ()
        yield Decision("circles", names, sentence, *undo)
    for place in recipe.places:
        names = tuple(recipe.rules[at].column for at in place.rules[:2])
        sentence = f"{named(names)} count as one place on the globe, and 0, 0 as unknown."
        yield Decision("places", names, sentence, "Use as plain numbers", _clustered_as(names, "number"))
    if names := tuple(rule.column for rule in recipe.rules if rule.pooled):
        sentence = f"There are many levels, so the rarer ones count as one: {named(names, MOST_NAMED)}."
        yield Decision("pooled", names, sentence, "Leave them out", _roles(names, "describing"))


def scaling_notices(recipe: Recipe, X: Floats, scaling: str, curves: Mapping[str, str]) -> Iterator[Notice]:
    if scaling != AUTO and (ignored := tuple(name for name, curve in curves.items() if curve != "line")):
        text = f"The scale chosen for {named(ignored)} applies only under automatic scaling."
        yield Notice("curve ignored", "warning", ignored, text)
    varies = (X[0] != X).any(axis=0)
    varied = {rule.column for rule, span in recipe.spans() if varies[span].any()}
    if len(X) > 1 and (same := tuple(name for name in recipe.columns if name not in varied)):
        yield Notice("constant", "note", same, f"The same in every row used: {named(same)}.")
    words = tuple(dict.fromkeys(rule.column for rule in recipe.rules if rule.levels))
    if scaling not in ("none", AUTO) and len(words) < len(recipe.columns):
        yield Notice("scaling", "note", (), EXPLAINED[scaling])
    if words and scaling != AUTO:
        each = " each" if len(words) > 1 else ""
        yield Notice("scaling", "note", words, f"Weighted to count as one column{each}: {named(words)}.")
    if warning := dominance(X, recipe.coordinates, scaling):
        yield Notice("dominance", "warning", (), warning, (Remedy("Use z-scores", {"scaling": "z-score"}),))
