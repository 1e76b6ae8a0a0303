"""New rows of dates, times, ticks, tags and places, and segments made by hand on such columns."""

import numpy as np
import pandas as pd
import pytest

import clusterlab
from algorithms import UserError
from data import read_table
from data.conditions import Levels, Range
from segments import FoundSegments, Model, Segments
from segments.model.words import edit_sentences

HOBBIES = np.array([["golf", "chess", "wine"], ["rap", "skating", "chess"]])
CLUSTERED = ["Joined", "Time", "Newsletter", "Hobbies", "Latitude", "Longitude", "Plan", "Spend"]


def members(count, seed):
    random, kind = np.random.default_rng(seed), np.arange(count) % 2
    joined = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(300, size=count) + 700 * kind, "D")
    return pd.DataFrame(
        {
            "Joined": joined.strftime("%Y-%m-%d"),
            "Time": [f"{hour:02}:30" for hour in (random.integers(4, size=count) + 10 + 12 * kind) % 24],
            "Newsletter": np.where(random.random(count) < 0.1 + 0.8 * kind, "x", None),
            "Hobbies": ["; ".join(random.choice(HOBBIES[each], 2, replace=False)) for each in kind],
            "Latitude": random.normal(48 + 4 * kind, 0.3).round(3),
            "Longitude": random.normal(-3 - 2 * kind, 0.3).round(3),
            "Plan": np.array(["Basic", "Plus", "Max"])[kind + random.integers(2, size=count)],
            "Spend": random.normal(50 + 40 * kind, 6).round(2),
            "Town": random.choice(["Ayr", "Bath", "Cork"], count),
            "Age": random.integers(18, 90, count),
        }
    )


@pytest.fixture(scope="module")
def frame():
    return members(240, 0)


@pytest.fixture(scope="module")
def found(frame):
    return clusterlab.segment(frame, CLUSTERED, k=2)


@pytest.fixture(scope="module")
def saved(found):
    return Segments.from_bytes(found.split(0, k=2).to_bytes())


def dated(form):
    return lambda cells: pd.to_datetime(cells).dt.strftime(form)


@pytest.mark.parametrize(
    ("column", "spell"),
    [
        ("Joined", pd.to_datetime),
        ("Joined", dated("%d/%m/%Y")),
        ("Joined", dated("%m/%d/%y")),
        ("Joined", dated("%a %d %b %Y")),
        ("Joined", lambda cells: (pd.to_datetime(cells) - pd.Timestamp("1899-12-30")).dt.days),
        ("Time", lambda cells: pd.to_datetime(cells, format="%H:%M").dt.strftime("%I:%M %p")),
        ("Newsletter", pd.Series.notna),
        ("Newsletter", lambda cells: np.where(cells.notna(), "Yes", "No")),
        ("Hobbies", lambda cells: cells.str.replace("; ", "|").str.upper()),
        ("Hobbies", lambda cells: cells.str.split("; ")),
        ("Longitude", lambda cells: cells + 360),
        ("Plan", lambda cells: " " + cells.str.lower()),
    ],
)
def test_cells_spelt_otherwise_are_assigned_alike(saved, column, spell):
    later = members(60, 1)
    wanted = saved.assign(later)
    assert wanted.unlike.mean() < 0.05
    respelt = later.assign(**{column: spell(later[column])}).iloc[:, ::-1].rename(columns=str.upper)
    for rows in (respelt, read_table(respelt.to_csv(index=False).encode(), "later.csv")):
        pd.testing.assert_frame_equal(saved.assign(rows).drop(columns="why"), wanted.drop(columns="why"))


@pytest.mark.parametrize(
    ("column", "cell", "words"),
    [
        ("Joined", "2022-02-31", "“2022-02-31”, which is not a date"),
        ("Joined", "2042-02-03", "“Joined” is 2042-02-03, far from the range seen, 202"),
        ("Time", "25:61", "“25:61”, which is not a time of day"),
        ("Latitude", 148.0, "“Latitude” is 148, far from"),
        ("Longitude", 120.0, "“Longitude” is 120, far from"),
        ("Plan", "Gold", "“Gold”, which is none of"),
    ],
)
def test_a_faulty_cell_is_named_and_its_row_still_placed(saved, column, cell, words):
    later = members(30, 1)
    later.loc[4, column] = cell
    assigned = saved.assign(later)
    assert words in assigned.why[4]
    assert (assigned.unlike[4], assigned.cluster.isna().any()) == (True, False)


def test_dates_that_could_be_read_in_two_ways_are_flagged(saved):
    assigned = saved.assign(members(2, 1).assign(Joined=["03/04/2021", "05/05/2023"]))
    assert "two ways" in assigned.why[0]
    assert "two ways" not in assigned.why[1]


def test_a_column_that_holds_no_date_is_refused(saved):
    with pytest.raises(UserError, match="“Joined” should hold a date"):
        saved.assign(members(9, 1).assign(Joined="soon"))


@pytest.mark.parametrize("column", CLUSTERED)
def test_a_wholly_blank_column_of_any_kind_marks_every_row(saved, column):
    assigned = saved.assign(members(40, 1).assign(**{column: None}))
    assert assigned.filled.all()
    assert assigned.unlike.all()
    assert assigned.why.str.contains(column).all()


def test_an_unknown_place_is_a_missing_value(saved):
    later = members(20, 1)
    later.loc[3, ["Latitude", "Longitude"]] = 0
    assert saved.assign(later).filled.tolist() == (later.index == 3).tolist()


@pytest.mark.parametrize(
    ("choose", "conditions", "said"),
    [
        (lambda rows: rows.Joined <= "2021-03-01", [Range("Joined", high=18_687)], "up to 2021-03-01"),
        (
            lambda rows: rows.Hobbies.str.contains("chess"),
            [Levels("Hobbies", ("chess",))],
            "Hobbies has chess",
        ),
        (lambda rows: rows.Hobbies.str.contains("chess"), [], "Hobbies has chess"),
        (lambda rows: rows.Newsletter.notna(), [Levels("Newsletter", ("yes",))], "Newsletter is yes"),
        (lambda rows: (rows.Town == "Bath") & (rows.Age >= 40), [], "Age from 40"),
    ],
)
def test_a_segment_made_by_hand_takes_new_rows_however_they_are_spelt(found, frame, choose, conditions, said):
    made = found.with_segment("Chosen", choose(frame), conditions)
    assert made.edits[0].is_fitted == (not conditions)
    assert said in edit_sentences(made.edits)[0]
    later = members(90, 1)
    respelt = later.assign(Joined=dated("%d %B %Y")(later.Joined), Town=later.Town.str.upper())
    assigned = Segments.from_bytes(made.to_bytes()).assign(respelt.rename(columns=str.lower))
    assert ((assigned["name"] == "Chosen") == choose(later)).all()


def test_a_row_that_lacks_what_a_segment_made_by_hand_goes_by_is_marked(found, frame):
    later = members(20, 1).astype({"Age": float})
    later.loc[2, "Age"] = np.nan
    assigned = found.with_segment("Old", frame.Age >= 66).assign(later)
    assert assigned.index[assigned.filled].tolist() == [2]


def test_a_stored_model_labels_by_its_own_recipe(found, frame):
    edited = found.split(1, k=2)
    model, otherwise = Model.from_text(edited.model.to_text()), clusterlab.segment(found.table, ["Age"], k=2)
    assert FoundSegments.from_model(frame, model).labels.equals(edited.labels)
    for prepared in (None, otherwise.prepared):
        assert FoundSegments.from_model(found.table, model, prepared).labels.equals(edited.labels)


def test_times_with_no_colon_give_the_segments_of_times_with_one(tmp_path):
    random, kind = np.random.default_rng(0), np.arange(300) % 2
    hours, minutes = np.divmod((random.normal(720 * kind, 50) % 1440).astype(int), 60)
    flights = pd.DataFrame({"Miles": random.normal(900, 80, 300).round(), "Dep time": 100 * hours + minutes})
    written = flights.assign(**{"Dep time": [f"{n // 100:02}:{n % 100:02}" for n in flights["Dep time"]]})
    found = clusterlab.segment(flights)
    assert found.labels.equals(clusterlab.segment(written).labels)
    assert pd.crosstab(kind, found.labels).max(axis=1).sum() == 300
    found.save(tmp_path / "flights.json")
    saved = clusterlab.load(tmp_path / "flights.json")
    # Alone, 12 could be noon. Among these times it is just after midnight.
    for time in (12, "0012", "00:12"):
        later = pd.DataFrame({"Miles": [900], "Dep time": [time]})
        assert saved.assign(later)["cluster"].tolist() == [found.labels[0]]
