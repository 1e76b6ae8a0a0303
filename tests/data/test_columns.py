"""Each column's kind and role: headings propose, values confirm, and places never count."""

import numpy as np
import pandas as pd
import pytest

from data import prepare, read_table, table_from_frame
from data.columns import KINDS, ROLES, profile_columns, typed_values
from data.columns.possible import possible_kinds
from data.columns.vocabulary import heading_words

N = 240
RANDOM = np.random.default_rng(0)
MEASURED = {"length": RANDOM.normal(40, 5, N).round(2), "mass": RANDOM.normal(400, 80, N).round(2)}
DAYS = pd.Timestamp("2022-01-01") + pd.to_timedelta(RANDOM.integers(900, size=N), "D")


def pick(*values, p=None):
    return np.array(values, dtype=None if None not in values else object)[RANDOM.choice(len(values), N, p=p)]


def whole(low, high):
    return RANDOM.integers(low, high + 1, N)


def counts(mean):
    return RANDOM.poisson(mean, N)


def tags():
    return [";".join(RANDOM.permutation(["jazz", "folk", "rock", "soul"])[:n]) for n in whole(1, 3)]


def table(**columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode(), "test.csv")


def profile(name, values):
    return profile_columns(table(**MEASURED, **{name: values}))[name]


CASES = [
    # Measurements that sound like something else.
    ("votes no", counts(40), "number", "clustered"),
    ("minutes on phone", counts(200), "number", "clustered"),
    ("lines of code", counts(900), "number", "clustered"),
    ("price index", whole(90, 130), "number", "clustered"),
    ("class size", counts(25), "number", "clustered"),
    ("household", 1 + counts(2), "number", "clustered"),
    ("hours per week", whole(1, 24), "number", "clustered"),
    ("sales to date", whole(40_000, 46_000), "number", "clustered"),
    ("birth wght", counts(3400), "number", "clustered"),
    ("weight", pick(60.5, 71.25, 83), "number", "clustered"),
    ("price", pick(199, 299, 499), "number", "clustered"),
    ("verbal", np.append(pick(*range(400, 600, 10))[2:], [473, 518]), "number", "clustered"),
    ("income percentile", np.resize(range(1, 21), N), "number", "clustered"),
    ("uric acid", np.resize(range(7, 700, 7), N), "number", "clustered"),
    ("latitude", RANDOM.normal(500, 50, N), "number", "clustered"),
    ("sex", RANDOM.normal(size=N), "number", "clustered"),
    ("churn risk", RANDOM.uniform(size=N), "number", "clustered"),
    ("date", RANDOM.normal(5, 1, N), "number", "clustered"),
    ("month", whole(1, 60), "number", "clustered"),
    # IDs and codes.
    ("customer id", whole(1, 90), "number", "ID"),
    ("order no", whole(1000, 9000), "number", "ID"),
    ("donor", whole(100, 160), "number", "ID"),
    ("subject", np.resize(range(3, 87, 7), N), "number", "ID"),
    ("firm", np.resize(range(1, 21), N), "number", "ID"),
    ("thing", RANDOM.permutation(3 * N)[:N], "number", "ID"),
    ("user name", [f"user {n}" for n in range(N)], "text", "ID"),
    ("plan id", whole(1, 4), "category", "clustered"),
    ("area code", pick(408, 415, 510), "category", "clustered"),
    ("area", pick(408, 415, 510), "category", "describing"),
    ("sales region", whole(1, 4), "category", "clustered"),
    ("store", whole(31, 45), "category", "clustered"),
    ("survey weight", pick(0.5, 1.25, 30), "number", "unused"),
    ("weight", pick(0.5, 1.25, 1.25), "number", "unused"),
    # Words.
    ("colour", pick("red", "green", "blue"), "category", "clustered"),
    ("room type", pick("single", "double", "suite"), "category", "clustered"),
    ("class", pick("First", "Second", "Third"), "category", "clustered"),
    ("race", pick("Boston", "Berlin", "London"), "category", "clustered"),
    ("region", pick("North", "South", "East", "West"), "category", "clustered"),
    ("service", pick("Poor", "Fair", "Good"), "ordered", "clustered"),
    ("has garden", pick("Yes", "no", "YES"), "yes/no", "clustered"),
    ("garage", whole(0, 1), "yes/no", "clustered"),
    ("man trans", whole(0, 1), "yes/no", "clustered"),
    ("newsletter", pick("x", None), "tick", "clustered"),
    ("music", tags(), "tags", "clustered"),
    ("town", [f"Town {n}" for n in whole(1, 90)], "category", "describing"),
    ("comment", pick("It came late, and it was broken", "Lovely, and just as described"), "text", "unused"),
    ("payment type", ["card"] * N, "text", "unused"),
    # Time.
    ("last order", DAYS.strftime("%d/%m/%Y"), "date", "clustered"),
    ("order date", (DAYS - pd.Timestamp("1899-12-30")).days, "date", "clustered"),
    ("created at", (DAYS - pd.Timestamp(0)).days * 86_400, "date", "clustered"),
    ("seen", DAYS.strftime("%Y%m%d").astype(int), "date", "clustered"),
    ("year", whole(1950, 2020), "year", "clustered"),
    ("birth year", whole(1980, 1987), "year", "clustered"),
    ("model year", whole(70, 82), "year", "clustered"),
    ("year", whole(2007, 2009), "year", "describing"),
    ("quarter", whole(1, 4), "number", "describing"),
    ("p", pick(202411, 202412, 202501), "category", "describing"),
    ("call duration", [f"{n // 60}:{n % 60:02}" for n in whole(5, 3000)], "duration", "clustered"),
    ("start hour", whole(0, 23), "hour", "clustered"),
    ("opens", [f"{n // 60:02}:{n % 60:02}" for n in whole(0, 1439)], "hour", "clustered"),
    ("when", DAYS.strftime("%a"), "weekday", "clustered"),
    ("month", whole(1, 12), "month", "clustered"),
    ("wind direction", RANDOM.uniform(0, 360, N), "compass", "clustered"),
    # Groups that are not clustered.
    ("gender", whole(1, 2), "category", "sensitive"),
    ("q1", pick("Male", "Female"), "category", "sensitive"),
    ("is female", whole(0, 1), "yes/no", "sensitive"),
    ("black", whole(0, 1), "yes/no", "sensitive"),
    ("race", pick("White", "Black", "Other"), "category", "sensitive"),
    ("background", pick("Asian", "Hispanic", "White"), "category", "sensitive"),
    ("belief", pick("Catholic", "Muslim", "Hindu"), "category", "sensitive"),
    ("churn", pick("Yes", "No"), "yes/no", "outcome"),
    ("has churned", pick("x", None), "tick", "outcome"),
    ("status", pick("Active", "Churned"), "category", "outcome"),
    ("outcome", pick("live", "dead"), "category", "outcome"),
    ("true class", whole(0, 2), "category", "known groups"),
    ("group", pick("a", "b", "c"), "category", "known groups"),
    ("label", pick("x", None), "tick", "known groups"),
    ("religious affiliation", pick("None", "Church of England", "Other"), "category", "sensitive"),
    # Headings that mislead.
    ("handle time", [f"{n // 60}:{n % 60:02}" for n in whole(5, 1400)], "duration", "clustered"),
    ("held", [f"00:{n // 60:02}:{n % 60:02}" for n in whole(5, 3000)], "duration", "clustered"),
    ("finish", [f"{n // 60}:{n % 60:02}" for n in whole(1000, 3000)], "duration", "clustered"),
    ("reports to", whole(10_000, 10_040), "number", "ID"),
    ("cost center", pick(4100, 4200, 4310, 5100), "category", "clustered"),
    ("distance to center", whole(0, 12), "number", "clustered"),
    ("dep time", np.resize([n for n in range(5, 2400, 7) if n % 100 < 60], N), "hour", "clustered"),
    ("time occ", [f"{n // 4 % 24:02}{n % 4 * 15:02}" for n in range(N)], "hour", "clustered"),
    ("air time", np.resize(range(20, 700, 7), N), "number", "clustered"),
    ("reaction time", np.resize(range(200, 2000, 50), N), "number", "clustered"),
    ("finish time", np.append(np.resize(range(125, 158), N - 50), [140] * 50), "number", "clustered"),
    ("arrival year", np.resize([*range(2000, 2024), 2023], N), "year", "clustered"),
    ("lapse month", np.resize([*range(1, 13), 1], N), "month", "clustered"),
    ("region east", np.resize([0, 1, 0], N), "yes/no", "clustered"),
    ("tenure month", np.resize(range(1, 13), N), "number", "clustered"),
    ("time to", [f"{n // 60:02}:{n % 60:02}" for n in whole(600, 1200)], "hour", "clustered"),
    ("hybrid", whole(0, 90), "number", "clustered"),
    ("fiscal year revenue", whole(1900, 2100), "number", "clustered"),
]
SPELLINGS = [
    str.upper,
    str.title,
    lambda name: name.replace(" ", "_"),
    lambda name: name.upper().replace(" ", "-"),
    lambda name: name.title().replace(" ", ""),
    lambda name: name.title().replace(" ", "."),
]


@pytest.mark.parametrize(("name", "values", "kind", "role"), CASES, ids=[case[0] for case in CASES])
def test_kind_and_role_in_any_spelling_of_the_heading(name, values, kind, role):
    spellings = sorted({name, *(spell(name) for spell in SPELLINGS)})
    cells = table(**MEASURED, **{name: values}).frame
    for spelling in spellings:
        found = profile_columns(table_from_frame(cells.rename(columns={name: spelling}), "test"))[spelling]
        assert (spelling, found.kind, found.role) == (spelling, kind, role)
        assert found.reason or role == "clustered"


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        ("CUSTOMERID", "customer id"),
        ("orderdate", "order date"),
        ("IDNumber (2)", "id number"),
        ("CDs", "cds"),
        ("GrößeInCm", "größe in cm"),
        ("Invoice #", "invoice #"),
        ("paid", "paid"),
        ("%", "%"),
    ],
)
def test_the_words_of_a_heading(heading, words):
    assert heading_words(heading) == words.split()


@pytest.fixture(scope="module")
def every_case():
    return table(**MEASURED, **{case[0]: case[1] for case in CASES}).frame


@pytest.mark.parametrize("automatic", [True, False])
def test_a_columns_place_never_decides(every_case, automatic):
    shuffled = every_case[np.random.default_rng(1).permutation(every_case.columns)]
    options = {"scaling": "auto", "missing": "auto"} if automatic else {}
    first, second = prepare(every_case, **options), prepare(shuffled, **options)
    assert first.profiles == second.profiles
    assert (first.truth_column, first.row_names.name) == (second.truth_column, second.row_names.name)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("classes", [whole(1, 3), pick("a", "b")], ids=["numbers", "words"])
def test_without_a_header_the_one_column_of_classes_is_known_wherever_it_stands(place, classes):
    frame = pd.DataFrame(MEASURED)
    frame.insert(place, "classes", classes)
    read = read_table(frame.to_csv(index=False, header=False).encode(), "bare.csv")
    assert prepare(read).truth_column == prepare(read, scaling="auto").truth_column == f"column {place + 1}"


def test_every_column_is_accounted_for(every_case):
    prepared = prepare(every_case, scaling="auto", missing="auto")
    assert sorted([*prepared.chosen, *prepared.left_out]) == sorted(every_case)
    assert all(prepared.left_out.values())
    assert all(each.kind in KINDS and each.role in ROLES for each in prepared.profiles.values())
    (told,) = (notice for notice in prepared.notices if notice.kind == "not clustered")
    assert told.columns == tuple(prepared.left_out)


def test_every_kind_that_is_offered_can_be_read_and_clustered(every_case):
    for name in every_case:
        source = table_from_frame(every_case[list(dict.fromkeys(["length", name]))], "test")
        for kind in possible_kinds(source.frame[name]):
            assert len(typed_values(source.frame, profile_columns(source, {name: kind})[name])) == N
            if kind not in ("text", "tags"):
                prepared = prepare(source, scaling="auto", kinds={name: kind}, roles={name: "clustered"})
                assert name in prepared.chosen
                assert np.isfinite(prepared.X).all()


@pytest.mark.parametrize(
    "headings",
    [("lat", "lon"), ("LATITUDE", "LONGITUDE"), ("Lat1", "Long1"), ("pickuplatitude", "pickuplongitude")],
)
def test_a_latitude_and_its_longitude_are_partners(headings):
    north, east = headings
    found = profile_columns(table(**{east: RANDOM.normal(13, 1, N), north: RANDOM.normal(52, 1, N)}))
    assert (found[north].kind, found[north].partner, found[east].kind) == ("latitude", east, "longitude")


def test_a_column_that_only_repeats_another_describes():
    age, town, start = whole(18, 80), pick("Cork", "Derry", "Ennis"), DAYS
    frame = {"age": age, "band": np.where(age < 40, "young", "old"), "town": town}
    frame |= {"initial": [name[0] for name in town], "start": start, "end": start + pd.Timedelta(days=1)}
    frame |= {"weekday": start.day_of_week, "month": start.strftime("%B")}
    found = profile_columns(table(**frame))
    assert {name: each.reason for name, each in found.items() if each.role != "clustered"} == {
        "band": "follows from “age”",
        "town": "repeats “initial”",
        "end": "repeats “start”",
        "weekday": "follows from “start”",
        "month": "follows from “start”",
    }


def test_the_years_of_a_table_by_year_describe():
    rows = {"country": np.repeat(list("ABCDEFGH"), 30), "year": np.resize(range(1990, 2020), N)}
    assert profile_columns(table(**MEASURED, **rows))["year"].role == "describing"


def test_sizes_that_repeat_far_apart_are_no_codes_if_they_go_with_a_measurement():
    engine = pick(1197, 1248, 1498, 1598, 1968, 2143, 2993)
    assert profile("engine", engine).role == "describing"
    power = RANDOM.normal(engine / 12, 15).round(1)
    assert profile_columns(table(engine=engine, power=power))["engine"].role == "clustered"


def test_whole_numbers_are_doubted_only_on_evidence_in_their_values():
    assert not profile("q7", pick(1, 2, 3, 4, 5, p=[0.1, 0.2, 0.4, 0.2, 0.1])).doubt
    assert not profile("schooling", pick(12, 13, 14, 16, p=[0.5, 0.05, 0.05, 0.4])).doubt
    assert profile("q7", pick(1, 2, 3, 4, 5, p=[0.4, 0.02, 0.3, 0.03, 0.25])).doubt


@pytest.mark.parametrize("heading", ["price", "invoiced"])
def test_amounts_in_several_currencies_are_not_clustered_until_the_user_says_so(heading):
    currency = pick("USD", "JPY")
    amounts = (RANDOM.normal(80, 9, N) * np.where(currency == "JPY", 150, 1)).round(2)
    source = table(
        **MEASURED, currency=currency, total_items=counts(4), price_usd=counts(80), **{heading: amounts}
    )
    prepared = prepare(source, scaling="auto")
    assert prepared.left_out == {heading: "several currencies"}
    (notice,) = (each for each in prepared.notices if each.kind == "currencies left out")
    assert heading in prepare(source, scaling="auto", **notice.remedies[0].preparing).chosen


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kinds": {"mass": "colour"}}, "In kinds, the entry for “mass”"),
        ({"roles": {"gone": "ID"}}, "no column “gone”"),
        ({"roles": ["mass"]}, "roles must map"),
        ({"kinds": {"mass": "month"}}, "“mass” does not hold"),
        ({"roles": dict.fromkeys(MEASURED, "unused")}, "at least one column"),
    ],
)
def test_a_kind_or_role_that_cannot_be_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(table(**MEASURED), scaling="auto", **arguments)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name\n" + "".join(f"{n},Person {n}\n" for n in range(30)), "only IDs or names"),
        ("customer_id,order_id\n" + "".join(f"{n % 20},{7 * n}\n" for n in range(30)), "only IDs or names"),
        ("id,x\n" + "".join(f"{n},5\n" for n in range(30)), "other columns are the same"),
        ("height,plan,weight\n170,A,65.5\n", "only one row"),
        ("x,y\n1,2\n", "only one row"),
        ("height,plan,weight\n" + "170,A,65.5\n" * 30, "All 30 rows are the same"),
        ("x,y\n" + "1,2\n" * 30, "All 30 rows are the same"),
        ("height,plan,weight\n" + "170,A,65.5\n" * 2, "All 2 rows are the same"),
    ],
)
def test_a_table_with_nothing_to_cluster_is_told_why(text, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(read_table(text.encode(), "test.csv"), scaling="auto", missing="auto")


def test_what_the_calendar_says_of_a_date_is_not_clustered_beside_it():
    calendar = {
        "Quarter": [f"Q{quarter}" for quarter in DAYS.quarter],
        "Weekend": (DAYS.day_of_week > 4).astype(int),
        "Day": DAYS.day_name(),
    }
    rows = table(**MEASURED, Ordered=DAYS, Shop=np.resize(["Ayr", "Bath"], N), **calendar)
    left_out = prepare(rows, scaling="auto").left_out
    assert left_out == dict.fromkeys(calendar, "follows from “Ordered”")
