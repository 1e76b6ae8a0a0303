"""Whatever a name, sentence or rule claims holds in the table."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris, load_wine

import clusterlab
from benchmarks.decks import fits
from data import prepare, table_from_frame
from data.columns.rating_scales import usual_order
from segments import FoundSegments, Partition, Segments
from segments.language import phrases
from segments.language.headings import brief, readable, row_noun
from segments.language.text import cut
from segments.measures.attributes import Attribute, Condition
from segments.partition import Judgement, kmeans

OFTEN = ["no", "Sometimes", "Frequently", "Always"]
GRADED = {
    word: (column, meaning)
    for column, words in {
        "weight": "lightest light heavy heaviest",
        "height": "shortest short tall tallest",
    }.items()
    for word, meaning in zip(words.split(), ("very low", "low", "high", "very high"), strict=True)
}


def described(frame, labels=None, k=2, scaling="z-score", **options):
    table = table_from_frame(frame, "t")
    prepared = prepare(table, list(frame), scaling=scaling, truth=None, **options)
    labels = kmeans(k).set_params(n_init=1).fit(prepared.X).labels_ if labels is None else np.asarray(labels)
    judgement = Judgement("arbitrary", np.ones(labels.max() + 1))
    return FoundSegments(table, prepared, Partition(labels, "", judgement=judgement))


def random_segments(seed):
    random = np.random.RandomState(seed)
    n, kind = 240, random.randint(4, size=240)
    makers = {
        "income": lambda: random.lognormal(random.normal(8, 1, 4)[kind], 0.6).round(),
        "weight": lambda: random.normal(random.normal(0, 2, 4)[kind]) * 10.0 ** random.randint(-2, 4),
        "height": lambda: random.uniform(140, 200, n),
        "seats": lambda: random.choice([1, 2, 5], 4)[kind] + (random.rand(n) < 0.03),
        "refunds": lambda: (kind == 0) * random.poisson(4, n),
        "region": lambda: np.array(["North", "South", "East", "West"])[(kind + (random.rand(n) < 0.2)) % 4],
    }
    frame = pd.DataFrame({name: makers[name]() for name in random.permutation(list(makers))[: 2 + seed % 5]})
    return frame, described(frame, k=2 + seed % 9, scaling=("z-score", "log", "robust")[seed % 3])


def rows_that_fit(claim, frame):
    """As a reader would take the words: in the narrowest way, and in the widest."""
    if "region" in claim:
        fits = frame.region.isin(re.findall("North|South|East|West", claim.title())) != (
            "other than" in claim
        )
        return fits, fits
    column = next((each for each in frame if each.removesuffix("s") in claim), None)
    if column is None:
        column, claim = GRADED[claim]
    values = frame[column]
    words = (
        re.sub(rf"{column.removesuffix('s')}s?|,", "", claim).replace("many", "high").replace("few", "low")
    )
    words = words.replace("mid-range", "mid")
    lower, upper = sorted((values.mean(), values.median()))
    q = values.quantile
    readings = {
        "high": (values > upper, values > lower),
        "low": (values < lower, values < upper),
        "very high": (values >= q(0.85), values > max(q(0.75), upper)),
        "very low": (values <= q(0.15), values < min(q(0.25), lower)),
        "mid": (values.between(q(0.25), q(0.75)), values.between(q(0.2), q(0.8))),
        "no": (values == 0,) * 2,
        "with": (values > 0,) * 2,
    }
    if words.strip() in readings:
        return readings[words.strip()]
    numbers = list(map(float, re.findall(r"-?[\d.]+(?:e-\d+)?", words)))
    fits = values.between(numbers[0], np.inf if "or more" in words else numbers[-1])
    fits = values > numbers[0] if "over" in words else values < numbers[0] if "under" in words else fits
    return fits, fits


@pytest.mark.parametrize("seed", range(45))
def test_a_name_read_alone_fits_most_of_its_rows_and_few_others(seed):
    frame, found = random_segments(seed)
    assert len(set(found.names)) == found.k
    claims = {
        at: name for at, name in enumerate(found.names) if name not in ("The rest", f"Segment {at + 1}")
    }
    assert len(claims) >= found.k / 2
    for cluster, name in claims.items():
        narrow, wide = np.all([rows_that_fit(each, frame) for each in name.lower().split(", ")], axis=0)
        is_own = found.clusters == cluster
        assert narrow[is_own].mean() > 0.5, name
        assert wide[~is_own].mean() < 1 / 3, name


@pytest.mark.parametrize("load", [load_iris, load_wine, load_diabetes, load_breast_cancer])
@pytest.mark.parametrize("k", [2, 5])
def test_so_it_does_in_real_tables(load, k):
    named = list(fits(described(load(as_frame=True).data, k=k)))
    assert len(named) >= k - 1
    assert all(own > 0.5 and others < 1 / 3 for _, own, others in named), named


def test_the_names_of_the_manual():
    kinds = np.tile([[20, 20], [20, 80], [90, 50]], (40, 1))
    shoppers = pd.DataFrame(np.random.default_rng(0).normal(kinds, 5), columns=["income", "spending"])
    assert clusterlab.segment(shoppers).names == [
        "Low income, low spending",
        "Low income, high spending",
        "High income, mid spending",
    ]


def test_what_nearly_all_rows_share_is_no_part_of_a_name():
    kind = np.repeat([0, 1, 2], [200, 200, 20])
    age = np.random.RandomState(0).normal(np.array([30, 60, 30])[kind], 4)
    found = described(pd.DataFrame({"age": age, "gains": (kind == 2) * np.arange(420)}), kind)
    assert [name.lower().count("gains") for name in found.names] == [0, 0, 1]


DAYS = pd.date_range("2021-01-01", "2024-12-31")
HOURS = np.arange(len(DAYS)) % 24
HALF = np.arange(len(DAYS)) % 2 == 1
WINDS = np.array(["N", "NE", "E", "SE", "S", "SW", "W", "NW"])[HOURS % 8]
GENRES = np.array(["drama; crime", "crime", "comedy; drama", "drama", "crime; comedy", "comedy"])
RANDOM = np.random.RandomState(0)


@pytest.mark.parametrize(
    ("columns", "is_own", "name", "rule"),
    [
        ({"joined": DAYS}, DAYS.year > 2022, "Joined since 2023", "joined since 2023"),
        ({"Date": DAYS}, DAYS.day_of_week > 4, "Weekends", "weekday from Saturday to Sunday"),
        ({"Date": DAYS}, DAYS.month % 11 < 2, "November to January", "month from November to January"),
        ({"hour": HOURS}, (HOURS > 21) | (HOURS < 3), "22:00 to 2:59", "hour from 22:00 to 2:59"),
        ({"year": 1990 + HOURS}, HOURS > 19, "Year after 2009", "year after 2009"),
        ({"wind direction": WINDS}, HOURS % 8 < 2, "Wind direction N and NE", "wind direction from N to NE"),
        ({"pclass": 1 + HOURS % 3}, HOURS % 3 > 0, "Second or third class", "pclass over 1"),
        ({"tip": HOURS * 0.75}, HOURS > 0, "With tip", "tip over 0"),
        ({"CDs": 1 + HOURS % 6}, HOURS % 6 > 0, "2 or more CDs", "CDs over 1"),
        ({"No show": np.where(HALF, "Yes", "No")}, ~HALF, "No show: no", "no show = no"),
        ({"is_not_verified": HALF}, ~HALF, "Verified", "is not verified = no"),
        (
            {"Which genres do you like?": GENRES[HOURS % 6]},
            np.isin(HOURS % 6, [0, 2, 3]),
            "Drama",
            "“Which genres do you like?” with drama",
        ),
        ({"Newsletter": np.where(HALF, "x", None)}, ~HALF, "No newsletter", "newsletter = no"),
        ({"genres": GENRES[HOURS % 6]}, np.isin(HOURS % 6, [0, 2, 3]), "Drama", "genres with drama"),
        (
            {"lat": RANDOM.normal(40 + 8 * HALF), "lon": RANDOM.normal(-100, 1, len(DAYS))},
            HALF,
            "North",
            "lat over 44",
        ),
    ],
)  # fmt: skip
def test_each_kind_of_column_is_said_in_peoples_words(columns, is_own, name, rule):
    frame = pd.DataFrame(columns).assign(noise=np.random.RandomState(1).normal(size=len(DAYS)))
    found = described(frame, np.asarray(is_own, dtype=int), scaling="auto")
    assert (found.names[1], found.rules.rule[1]) == (name, rule)


def test_a_column_that_was_not_clustered_gives_way_to_a_range_that_fits_as_well():
    tenure = np.arange(1000) % 50
    charges = np.where(tenure < 20, 100.0, 900.0) + tenure
    charges[20:35] = 110
    table = table_from_frame(pd.DataFrame({"tenure": tenure, "charges": charges}), "t")
    prepared = prepare(table, ["tenure"], scaling="auto")
    found = FoundSegments(table, prepared, Partition((tenure < 20).astype(int), ""))
    assert found.names[1] == "Tenure under 20"


def test_sensitive_columns_and_codes_of_known_groups_describe_but_never_name():
    kind = np.arange(200) % 2
    spend = np.random.RandomState(0).normal(50 + 20 * kind, 6)
    sex = np.where(np.arange(200) % 10 > 7, "male", np.array(["male", "female"])[kind])
    frame = pd.DataFrame({"spend": spend, "sex": sex, "label": kind})
    found = clusterlab.segment(frame, k=2)
    said = dict(zip(found.names, found.sentences, strict=True))
    assert set(said) == {"Low spend", "High spend"}
    assert "female" in said["High spend"]
    assert "label 1" in said["High spend"]


def test_a_share_is_given_with_its_bounds_and_not_with_a_vague_word():
    sales = np.random.default_rng(0).uniform(0, 900, 600).round()
    found = described(pd.DataFrame({"sales": sales}), np.digitize(sales, [300, 600]))
    low, high, share = map(int, re.match(r"Sales (\d+) to (\d+) \(>?(\d+)%", found.sentences[1]).groups())
    own = sales[found.clusters == 1]
    assert 100 * np.mean((own >= low) & (own <= high)) == pytest.approx(share, abs=2)


def as_query(rule):
    """The rule as a reader would apply it."""
    rule = re.sub(r"(?<=\d),(?=\d)", "", rule)
    rule = re.sub(r"(\w+) from (\S+) to (\S+)", r"\2 <= \1 <= \3", rule)
    rule = re.sub(
        r"region is (not )?((?:[A-Z]\w+(?:, | or )?)+)",
        lambda found: f"region {found[1] or ''}in {re.findall('[A-Z][a-z]+', found[2])}",
        rule,
    )
    rule = re.sub(r"exactly (\d+) (seat|refund)s?", r"\2s == \1", rule).replace("no refunds", "refunds == 0")
    return rule.replace(" over ", " > ").replace(" under ", " < ").replace(" is ", " == ")


@pytest.mark.parametrize("seed", range(20))
def test_a_rule_catches_the_rows_that_it_says(seed):
    frame, found = random_segments(seed)
    for cluster, (rule, caught, others) in found.rules.iterrows():
        if not rule:
            continue
        own = found.labels[frame.query(as_query(rule)).index] == cluster
        assert (own.sum(), (~own).sum()) == (caught, others), rule
        assert rule.count(" and ") <= 2
        assert 2 * caught / (found.summary.sizes[cluster] + caught + others) > 0.6, rule


def test_rules_have_round_numbers_and_count_on_all_rows():
    frame = pd.DataFrame(
        np.random.RandomState(0).uniform(0, 100, (9000, 3)), columns=["Annual_Income", "fun", "z"]
    )
    labels = ((frame.Annual_Income > 70) & (frame.fun < 40)).astype(int)
    rule = described(frame, labels).rules.loc[1]
    assert rule.tolist() == ["annual income over 70 and fun under 40", labels.sum(), 0]


def test_a_word_that_would_fit_two_segments_gives_way_to_numbers():
    kind = np.repeat([0, 1, 2], [100, 60, 200])
    mpg = np.random.RandomState(0).normal(np.array([14.7, 19.2, 29])[kind], 1.5)
    assert described(pd.DataFrame({"mpg": mpg}), kind).names[::2] == ["Mpg under 18", "High mpg"]
    found = described(pd.DataFrame({"passengers": np.array([1, 5, 2])[kind]}), kind)
    assert found.names == ["1 passenger", "5 passengers", "2 passengers"]


def test_there_is_no_rule_where_no_short_one_is_good():
    frame = pd.DataFrame(np.random.RandomState(0).normal(size=(400, 3)), columns=list("abc"))
    found = described(frame, (np.arange(400) % 4 == 0) * 1)
    assert found.rules.rule.tolist() == ["", ""]
    assert found.names == ["Segment 1", "Segment 2"]


def test_ordered_words_are_given_as_shares_also_after_loading():
    snacks = np.repeat([*OFTEN[1:], "no", "Sometimes"], [54, 37, 9, 95, 5])
    found = described(pd.DataFrame({"snacks": snacks}), np.repeat([0, 1], 100), orders={"snacks": OFTEN})
    loaded = Segments.from_bytes(found.to_bytes())
    assert (
        found.sentences[0] == loaded.sentences[0] == "Snacks: Sometimes or above (100%, against 52% overall)."
    )
    assert found.rules.rule[1] == "snacks = no"


@pytest.mark.parametrize(
    "order",
    [
        OFTEN,
        ["Strongly_disagree", "Tend to disagree", "Neither agree nor disagree", "agree", "Totally agree"],
        ["1 - Never", "2 - Once a month", "3 - Weekly", "4 - Every day"],
        ["Tiny", "Small", "Large", "X-Large"],
    ],
)
def test_the_usual_scales_are_put_in_order(order):
    assert usual_order(sorted(order)) == tuple(order)
    assert usual_order([*order, "Paris"]) is usual_order(["no", "yes"]) is None


def test_a_surveys_questions_are_quoted_and_shortened():
    question, kind = "Q1. How often do you shop online?", np.repeat([0, 1], 60)
    answers = np.where(kind, np.tile(OFTEN[1:], 40), np.tile(["no"] * 3, 40))
    found = described(pd.DataFrame({question: answers}), kind, orders={question: OFTEN})
    assert found.names == ["Shop online: no", "Shop online: Sometimes or above"]
    assert found.rules.rule[1] == f"“{question}” is Sometimes or above"


def test_a_segment_of_zeros_has_none_whatever_the_rounding():
    for seed in range(10):
        messages = np.append(np.random.RandomState(seed).randint(10, 50, 31), np.zeros(70))
        assert described(pd.DataFrame({"messages": messages}), (messages == 0) * 1).names[1] == "No messages"


def test_a_count_has_whole_bounds():
    calls = np.random.RandomState(0).poisson(1.5, 400)
    assert described(pd.DataFrame({"calls": calls}), (calls > 2) * 1).rules.rule.tolist() == [
        "calls under 3",
        "calls over 2",
    ]


@pytest.mark.parametrize(
    ("heading", "is_whole", "bounds", "said"),
    [
        ("minutes a visit", True, {"low": 60, "word": "high"}, "many minutes a visit"),
        ("minutes a visit", True, {"low": 40, "high": 60, "word": "mid"}, "mid-range minutes a visit"),
        ("classes a month", False, {"low": 8, "word": "very high"}, "very many classes a month"),
        ("classes a month", False, {"low": 2}, "classes a month over 2"),
        ("charges per month", True, {"low": 60, "word": "high"}, "high charges per month"),
        ("emissions per head", False, {"high": 2, "word": "low"}, "low emissions per head"),
        ("classes a month", True, {"low": 1, "high": 1}, "1 class a month"),
        ("business trips", True, {"low": 1, "high": 1}, "1 business trip"),
        ("companies", True, {"low": 1, "high": 1}, "1 company"),
    ],
)
def test_counts_and_rates_go_by_their_noun(heading, is_whole, bounds, said):
    assert phrases.claim(Condition(Attribute(heading, is_whole=is_whole), **bounds), heading) == said


@pytest.mark.parametrize("heading", ["column 1", "Unnamed: 0"])
def test_numbers_without_a_heading_name_their_rows_as_rows(heading):
    frame = pd.DataFrame({heading: np.arange(60), "x": np.random.RandomState(0).normal(size=60)})
    assert prepare(frame, row_names=heading).names_of([38]) == ["Row 38"]


def test_headings_are_made_readable_and_brief():
    wanted = {
        "Annual Income (k$)": "income",
        "Spending_Score": "spending",
        "body_mass_g": "body mass",
        "CASH_ADVANCE": "cash advance",
        "UrbanPop": "urban pop",
        "Total CDs": "total CDs",
        "Mean CDs": "mean CDs",
        "Number of visits": "visits",
        "Healthy life expectancy at birth": "healthy life expectancy",
        "Q1. How satisfied are you with the price?": "satisfied price",
        "I would not recommend this shop to my friends": "not recommend shop",
    }
    assert brief(list(wanted)) == wanted
    assert [readable(each) for each in ("GDP", "pH", "Sales near London", "_")] == [
        "GDP",
        "pH",
        "sales near London",
        "_",
    ]
    assert [row_noun(each) for each in ("CustomerID", "Country name", "Store manager", None)] == [
        "customers",
        "countries",
        "rows",
        "rows",
    ]
    assert cut("customer service calls", 20) == "customer service…"


def test_every_borderline_row_is_marked_with_its_runner_up():
    x = np.concatenate([np.linspace(-1, 1, 60), np.linspace(5.1, 5.4, 7), np.linspace(10, 12, 60)])
    found = described(pd.DataFrame({"x": x}), (x > 6).astype(int))
    members = found.members().sort_index()
    assert members.borderline.tolist() == ((x > 4) & (x < 6)).tolist()
    assert members.runner_up.dropna().tolist() == ["High x"] * 7
    assert len(found.members(borderline=True)) == 7
    assert found.notable().borderline[0].endswith("; and 4 more")
    assert "Row 66; Row 65; Row 64; Row 63; Row 62; Row 61; Row 60</p>" in found.report()
    sheet = pd.read_excel(io.BytesIO(found.workbook()), engine="openpyxl")
    assert (
        (sheet.borderline == "yes").tolist()
        == sheet.runner_up.notna().tolist()
        == members.borderline.tolist()
    )


@pytest.mark.parametrize("strays", [0, 5])
def test_columns_that_run_along_a_border_make_no_row_borderline(strays):
    random = np.random.default_rng(0)
    labels = np.arange(600) % 2
    frame = pd.DataFrame(random.normal(size=(600, 15))).add_prefix("x")
    frame["x0"] = labels + random.normal(0, 0.03, 600)
    frame.loc[:strays, "x0"] = 0.5  # With several, the means no longer give back the labels.
    found = described(frame, labels)
    assert set(found.members(borderline=True).index) <= set(range(strays + 1))
    assert found.assign(frame).borderline.sum() <= strays + 1


@pytest.mark.parametrize(
    "bands",
    [
        ("Under $30k", "$30k-$50k", "$50k-$100k", "$100k+"),
        ("<18", "18-24", "25 to 34", "35 or older"),
        ("Less than 6 months", "6-12 months", "1-2 years", "More than 2 years"),
        ("0", "1-10 employees", "11-1,000 employees"),
    ],
)
def test_bands_of_numbers_are_ordered(bands):
    assert usual_order(sorted(bands, reverse=True)) == bands


@pytest.mark.parametrize(
    "words", [("2-1", "2-0", "0-3"), ("1a", "2b", "3c"), ("1-5", "2-6", "3-7"), ("1-5", "6-9", "n")]
)
def test_scores_and_codes_are_no_bands(words):
    assert usual_order(words) is None


@pytest.mark.parametrize(
    ("heading", "short"),
    [
        ("Sales (% change)", "sales (% change)"),
        ("Price (competitor)", "price (competitor)"),
        ("PriceMM", "price MM"),
        ("Days since last purchase", "days since last purchase"),
        ("Income (k$)", "income"),
        ("Channels (select all that apply)", "channels"),
    ],
)
def test_a_short_heading_keeps_what_is_measured(heading, short):
    assert brief([heading])[heading] == short


@pytest.mark.parametrize(("negated", "name"), [(False, "rural"), (True, "not rural")])
def test_a_setting_needs_no_heading(negated, name):
    attribute = Attribute("Location code", "category", "clustered", levels=("RURAL", "URBAN", "PORT"))
    assert phrases.claim(Condition(attribute, levels=("RURAL",), negated=negated), "location code") == name
