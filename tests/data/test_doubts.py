"""Respondents who give one answer throughout, and amounts in several currencies."""

import numpy as np
import pandas as pd
import pytest

from data import ReadOptions, read_table, table_from_frame
from segments import segment

WORDS = dict(enumerate(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], 1))


def survey():
    answers = np.random.default_rng(0).integers(1, 6, (80, 8)).astype(float)
    answers[[3, 40, 41]] = [[5], [3], [3]]
    answers[40, 0] = answers[50, 1:] = np.nan
    return pd.DataFrame(answers, columns=[f"Q{n}" for n in range(1, 9)]).assign(age=np.arange(80) % 50 + 18)


def read(frame, **options):
    return read_table(frame.to_csv(index=False).encode(), "a.csv", ReadOptions(**options))


@pytest.mark.parametrize("frame", [survey(), survey().replace(WORDS)], ids=["numbers", "words"])
def test_one_answer_throughout_is_warned_of_and_one_click_leaves_it_out(frame):
    table = read(frame)
    (warning,) = table.warnings
    assert warning.startswith("3 respondents gave the same answer to all 8 questions")
    assert table_from_frame(frame, "frame").warnings == (warning,)
    mended = read(frame, **table.remedies[warning]["Leave them out"])
    assert (list(mended.left_out_rows), mended.warnings) == ([3, 40, 41], ())


def test_counts_flags_and_a_few_questions_are_no_survey():
    random = np.random.default_rng(0)
    for values in (
        random.poisson(0.3, (300, 6)),
        random.integers(0, 2, (300, 6)),
        random.integers(1, 4, (300, 4)),
    ):
        assert table_from_frame(pd.DataFrame(values), "frame").warnings == ()


@pytest.mark.parametrize(
    ("cells", "mixed"),
    [
        (["$5", "€7.50", "£2"], "$, £ and €"),
        (["5 SEK", "6 NOK", "7"], "NOK and SEK"),
        (["$5"] * 9000 + ["R$ 6"], "$ and R$"),
        (["EUR", "USD", "EUR"], "EUR and USD"),
        (["$5", "6 USD", "US$7", "8"], None),
        (["5 kr", "6 SEK", "7 kr."], None),
        (["EUR", "EUR", "EUR"], None),
    ],
    ids=range(7),
)
def test_mixed_currencies_are_warned_of(cells, mixed):
    warnings = read(pd.DataFrame({"Price": cells, "n": np.arange(len(cells)) * 7 % 13})).warnings
    assert [each.partition(". ")[0] for each in warnings] == [f"“Price” mixes the currencies {mixed}"] * bool(
        mixed
    )


def test_both_warnings_reach_the_segments():
    prices = [f"{'$€'[n % 2]}{n * 7 % 31}" for n in range(80)]
    said = " ".join(segment(read(survey().assign(Price=prices)), k=2).warnings)
    assert "3 respondents gave the same answer" in said
    assert "“Price” mixes the currencies $ and €" in said
