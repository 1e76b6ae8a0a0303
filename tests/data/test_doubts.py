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


def test_flags_that_do_not_apply_and_like_minded_answers_are_no_inattention():
    random = np.random.default_rng(0)
    flags = pd.DataFrame(random.choice(["Yes", "No"], (500, 6), p=[0.2, 0.8]))
    flags[:120] = "No internet service"
    mood = random.normal(3, 0.7, (500, 1))
    ratings = pd.DataFrame(np.clip(np.rint(mood + random.normal(0, 0.7, (500, 6))), 1, 5))
    assert read(flags.add_prefix("q")).warnings == read(ratings.add_prefix("q")).warnings == ()


@pytest.mark.parametrize("title", ["Total Recall", "The Sum of All Fears", "Total Eclipse"])
def test_a_name_alone_makes_no_total(title):
    for seed in range(20):
        random = np.random.default_rng(seed)
        films = pd.DataFrame(random.lognormal(15, 1, (60, 2)).round(), columns=["budget", "gross"])
        films.insert(0, "film", [title if n == 9 else f"Film {n}" for n in range(60)])
        assert read(films.assign(year=random.integers(1980, 2020, 60))).warnings == ()
    films.loc[9, ["budget", "gross"]] = 3 * films[["budget", "gross"]].max()
    assert [each.kind for each in read(films).notices if each.severity == "doubt"] == ["possible total"]


@pytest.mark.parametrize(
    ("columns", "index"),
    [
        (["type"], range(40)),
        (["type", "priority"], range(40)),
        (["type", "priority", "queue"], range(900, 700, -5)),
        (["type", "priority"], pd.MultiIndex.from_product([[0, 1], range(20)])),
    ],
)
def test_words_under_an_index_keep_their_header(columns, index):
    words = pd.DataFrame(np.random.default_rng(0).choice(["low", "high"], (40, len(columns))), index, columns)
    frame = read_table(words.to_csv().encode(), "a.csv").frame
    assert frame[columns].to_numpy().tolist() == words.to_numpy().tolist()


def test_decided_options_replay_with_no_detection(monkeypatch):
    rows = "".join(f"Köln {n};{n * n},5;{90 - n * 7}\n" for n in range(9))
    content = f"Bericht\n\nStadt;Höhe;Tiefe\n{rows}Summe;208,5;558\n".encode("cp1252")
    table = read_table(content, "a.csv")
    detectors = (
        "decoding._guess delimited._detect_delimiter delimited._is_aligned_by_tabs layout._find_start "
        "layout._header_block layout._Body.last_line numbers._detect_decimal assembly.find_totals"
    )
    for detector in detectors.split():
        monkeypatch.delattr(f"data.reading.{detector}")
    again = read_table(content, "a.csv", table.options)
    pd.testing.assert_frame_equal(again.data, table.data)
    assert (len(again.data), again.options) == (9, table.options)


def test_both_warnings_reach_the_segments():
    prices = [f"{'$€'[n % 2]}{n * 7 % 31}" for n in range(80)]
    said = " ".join(segment(read(survey().assign(Price=prices)), k=2).warnings)
    assert "3 respondents gave the same answer" in said
    assert "“Price” mixes the currencies $ and €" in said


def test_a_minus_beside_a_plus_is_a_word_and_a_room_is_no_amount():
    frame = read_table(b"sign,room,x\n+,RM 101,1\n-,RM 102,2\n+,RM 203,4\n-,RM 204,3\n", "t.csv").frame
    assert frame["sign"].tolist() == ["+", "-", "+", "-"]
    assert frame["room"][0] == "RM 101"
