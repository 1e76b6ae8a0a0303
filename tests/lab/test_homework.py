import re
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.cluster import KMeans

from algorithms import UserError
from data import frame_latex
from data.dataset import Preparation, open_dataset
from data.sources import ExampleSource
from lab.homework import (
    answer_sheet,
    drawn_exercise,
    given_exercise,
    question_sheet,
    read_seed,
    steps_table,
    upright,
)

TAUS = (0.1, 0.5, 0.9)


def prepared(name):
    return open_dataset(ExampleSource(name), Preparation()).prepared


@pytest.mark.parametrize(("name", "k", "count"), [("twenty", 3, 20), ("six", 2, 6), ("iris", 3, 20)])
def test_the_answers_follow_from_what_the_question_sheet_prints(name, k, count):
    exercise = drawn_exercise(prepared(name), k, 7, TAUS)
    questions, answers = question_sheet(exercise), answer_sheet(exercise)
    printed = np.array([cell.split(", ") for cell in re.findall(r"& \((.*?)\)", questions)], dtype=float)
    X, starts = printed[:count], np.split(printed[count:], 2)
    first, second = (KMeans(k, init=start, n_init=1, tol=0).fit(X).inertia_ for start in starts)
    assert f"A ends at SSE {first:.6f} and B at {second:.6f}" in answers
    assert first != pytest.approx(second)
    assert f"{first:.6f}" not in questions
    assert all(answers.count(f"{start}: memberships") == len(TAUS) for start in "AB")


def test_a_seed_decides_the_sheet():
    one, again, other = (
        question_sheet(drawn_exercise(prepared("blobs"), 3, seed, TAUS)) for seed in (1, 1, 2)
    )
    assert one == again
    assert re.findall(r"& \(.*", one) != re.findall(r"& \(.*", other)


def test_what_cannot_be_worked_by_hand_is_refused():
    for name, k, reason in (
        ("wine", 3, "at most 4 columns"),
        ("blobs", 9, "8 clusters"),
        ("six", 7, "Lower k"),
    ):
        with pytest.raises(UserError, match=reason):
            drawn_exercise(prepared(name), k, 0, TAUS)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed.")
def test_the_latex_compiles_and_fits_the_page(tmp_path):
    twenty = prepared("twenty")
    usual = given_exercise(twenty, [twenty.X[[0, 1, 14]], twenty.X[[0, 1, 6]]], TAUS)
    widest = drawn_exercise(prepared("iris"), 8, 1, TAUS)
    table = frame_latex(upright(steps_table(usual.rows, usual.runs()[1], np.arange(3))))
    pasted = rf"\documentclass{{article}}\begin{{document}}\noindent {table}\end{{document}}"
    for text in (question_sheet(widest), answer_sheet(widest), answer_sheet(usual), pasted):
        (tmp_path / "sheet.tex").write_text(text, "utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "sheet.tex"]
        assert (
            b"Overfull" not in subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        )


def test_student_numbers_give_sheets_of_their_own():
    seeds = [read_seed(typed) for typed in ("20260112345", " 20260112346 ", str(20260112345 % 2**32))]
    sheets = [question_sheet(drawn_exercise(prepared("blobs"), 3, seed, TAUS)) for seed in seeds]
    assert len({tuple(re.findall(r"& \(.*", sheet)) for sheet in sheets}) == 3


@pytest.mark.parametrize("typed", ["", "-1", "1.5", "s123", "9" * 31])
def test_a_seed_that_is_no_whole_number_is_refused(typed):
    with pytest.raises(UserError, match="whole number"):
        read_seed(typed)
