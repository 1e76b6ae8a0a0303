"""Whatever a name, sentence or rule claims holds in the table."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

import clusterlab
from data import prepare, table_from_frame
from data.rating_scales import usual_order
from segments import FoundSegments, Partition, Segments
from segments.language.headings import brief, readable, row_noun
from segments.language.text import cut
from segments.language.trust import stability_text
from segments.partition import Judgement, kmeans

OFTEN = ["no", "Sometimes", "Frequently", "Always"]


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


@pytest.mark.parametrize("seed", range(45))
def test_every_claim_of_a_name_holds(seed):
    frame, found = random_segments(seed)
    assert len(set(found.names)) == found.k
    for cluster, name in enumerate(found.names):
        assert len(name.split()) <= 5
        own = frame[found.labels == cluster]
        if name in ("Near the average", f"Segment {cluster}"):
            assert all(abs(each.contrasts[cluster]) < 0.5 for each in found.summary.measures) or "S" in name
            continue
        for claim in (name[0].lower() + name[1:]).split(", "):
            column = next(column for column in frame if column in claim)
            word = claim.replace(column, "").strip(" :")
            if column == "region":
                how, _, level = word.rpartition(" ")
                assert (own.region == level).mean() >= {"": 0.9, "mostly": 0.5, "often": 0.25}[how]
                continue
            means, overall, near = found.profiles[column], frame[column].mean(), frame[column].std() / 4
            mean = means[cluster]
            if word.startswith("~"):
                assert float(word[1:].replace(",", "")) == pytest.approx(mean, abs=near)
            elif word == "no" or word[0].isdigit():
                assert (own[column] == (0 if word == "no" else float(word))).mean() >= 0.9
            else:
                assert {
                    "highest": mean == means.max(),
                    "lowest": mean == means.min(),
                    "high": mean > overall and mean >= means.max() - max(near, 0.15 * (mean - overall)),
                    "low": mean < overall and mean <= means.min() + max(near, 0.15 * (overall - mean)),
                    "higher": mean > overall and mean >= means.max() - near,
                    "lower": mean < overall and mean <= means.min() + near,
                    "above-average": mean > overall,
                    "below-average": mean < overall,
                    "mid": means.min() < mean < means.max() or abs(mean - overall) < 2 * near,
                    "varied": own[column].std() > 0,
                }[word], (name, means)


def as_query(rule):
    """The rule as a reader would apply it."""
    rule = re.sub(r"(?<=\d),(?=\d)", "", rule)
    rule = re.sub(r"(\w+) from (\S+) to (\S+)", r"\2 <= \1 <= \3", rule)
    rule = re.sub(
        r"region is (not )?((?:[A-Z]\w+(?:, | or )?)+)",
        lambda found: f"region {found[1] or ''}in {re.findall('[A-Z][a-z]+', found[2])}",
        rule,
    )
    return rule.replace(" over ", " > ").replace(" under ", " < ").replace(" is ", " == ")


@pytest.mark.parametrize("seed", range(20))
def test_a_rule_catches_the_rows_that_it_says(seed):
    frame, found = random_segments(seed)
    for cluster, (rule, caught, others) in found.rules.iterrows():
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


def test_low_is_kept_for_the_lowest_and_counts_are_said_as_they_are():
    kind = np.repeat([0, 1, 2], [100, 60, 200])
    mpg = np.random.RandomState(0).normal(np.array([14.7, 19.2, 29])[kind], 1.5)
    assert described(pd.DataFrame({"mpg": mpg}), kind).names == ["Low mpg", "Below-average mpg", "High mpg"]
    assert described(pd.DataFrame({"mpg": mpg}), (mpg > 31) * 1).names == ["Lower mpg", "High mpg"]
    found = described(pd.DataFrame({"passengers": np.array([1, 5, 2])[kind]}), kind)
    assert found.names == ["Passengers: 1", "Passengers: 5", "Passengers: 2"]
    assert found.sentences[2].startswith("Passengers exactly 2 for all")


def test_a_name_keeps_a_far_stronger_trait_that_another_segment_shares():
    kind = np.repeat([0, 1, 2, 3], [20, 20, 200, 200])
    means = np.array([[4.7, 24], [4.5, 36], [1, 20], [1, 40]])[kind]
    frame = pd.DataFrame(
        np.random.RandomState(0).normal(means, [0.1, 1]), columns=["customer service calls", "day charge"]
    )
    assert described(frame, kind).names[:2] == [
        "Many calls, below-average day charge",
        "Many calls, above-average day charge",
    ]


def test_ordered_words_are_given_as_shares_also_after_loading():
    snacks = np.repeat([*OFTEN[1:], "no", "Sometimes"], [54, 37, 9, 95, 5])
    found = described(pd.DataFrame({"snacks": snacks}), np.repeat([0, 1], 100), orders={"snacks": OFTEN})
    loaded = Segments.from_bytes(found.to_bytes())
    assert found.sentences[0] == loaded.sentences[0] == "Snacks: 54% Sometimes, 37% Frequently."
    assert ">54% Sometimes<" in loaded._repr_html_()
    assert found.rules.rule[1] == "snacks is no"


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
    assert found.names == ["Shop online: no", "Shop online: high"]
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


def test_a_steady_cut_of_one_cloud_is_called_tiers_everywhere():
    random = np.random.default_rng(0)
    wealth = random.uniform(-2, 2, (300, 1))
    found = clusterlab.segment(pd.DataFrame(wealth + random.normal(0, 0.2, (300, 3))).add_prefix("x"), k=2)
    assert found.grade == "arbitrary"
    assert found.verdict.startswith("Tiers, not natural groups. The cut is no better than on random data")
    assert stability_text(found.judgement(), 0).startswith("repeatable")
    slides = Presentation(io.BytesIO(found.slides())).slides
    said = " ".join(shape.text for slide in slides for shape in slide.shapes if shape.has_text_frame)
    assert "300 rows, sorted into 2 tiers" in said
    assert "not natural groups" in said
    assert "stable" not in said
