"""At 1280×720, all that Present shows can be read: see legibility.js."""

from dataclasses import replace
from pathlib import Path

import pytest

from lab.course import TITLE, WORDS, Course, Snapshot, Step
from lab.lessons import BUILT_IN, LESSONS
from lab.links import to_link

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text("utf-8")
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
# For each number on the main plot, the share of the points that lie under its badge.
HIDDEN = """() => {
    const player = document.querySelector(".cl-player").widget, plot = player.panels[0], badges = [];
    plot.context.fillText = (text, x, y) => plot.context.font.startsWith("bold") && badges.push([x, y]);
    player.redraw();
    delete plot.context.fillText;
    const { xy } = plot.layer("points"), pixels = Array.from({ length: xy.length / 2 },
        (_, i) => [plot.view.px(xy[2 * i]), plot.view.py(xy[2 * i + 1])]);
    const isUnder = ([x, y]) => ([across, down]) => Math.hypot(across - x, down - y) < 15;
    return badges.map((badge) => pixels.filter(isUnder(badge)).length / pixels.length);
}"""


def faults_of(visitor, steps):
    """Give these steps by clicker, from the first, which is open."""
    faults = {}
    for step in steps:
        visitor.shows(step.question)
        visitor.idle()
        for press in range(len(step.moments) + 1):
            faults[step.title, press] = visitor.page.evaluate(LEGIBILITY)
            visitor.key("PageDown")
    return {screen: found for screen, found in faults.items() if found}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_screen_of_every_lesson_can_be_read(arrive, theme):
    hall = arrive(**PROJECTOR, color_scheme=theme).open(f"?lesson={BUILT_IN.steps[0].name}").press("Present")
    assert faults_of(hall, BUILT_IN.steps) == {}


def test_the_longest_words_and_a_step_on_compare_can_be_read(arrive):
    title, question, answer = (
        (f"{word} " * spec.longest)[: spec.longest - 1] + "."
        for word, spec in (("Many", TITLE), ("Whom would we move", WORDS), ("Somewhere among", WORDS))
    )
    steps = [
        replace(LESSONS["rings"], title=title, question=question, answer=answer),
        replace(LESSONS["tree"], answer="\n".join(["A line of its own."] * 20)),
        Step("", Snapshot("compare"), "Compare", "Which will agree?", "Most."),
    ]
    hall = arrive(**PROJECTOR)
    hall.open(to_link(Course().adding(steps).opening(), hall.url)).press("Present")
    assert faults_of(hall, steps) == {}
    hall.key("PageUp").shows("What do you expect?")
    assert [each.get_attribute("aria-label") for each in hall.page.locator("canvas:visible").all()] == [
        "The data"
    ]


def test_badges_leave_small_clusters_in_sight_and_the_matrix_keeps_its_numbers(arrive):
    hall = arrive(**PROJECTOR).open("?lesson=nested").press("Present")
    hidden = hall.key("PageDown", "PageDown", "PageDown").page.evaluate(HIDDEN)
    assert len(hidden) == 9
    assert sum(hidden) < 0.05

    hall.page.get_by_label("Go to a lesson").select_option("soft")
    hall.shows(LESSONS["soft"].question)
    hall.idle().key(*["PageDown"] * 4).shows(LESSONS["soft"].answer)
    written = hall.page.evaluate("""() => {
        const player = document.querySelector(".cl-player").widget, texts = [];
        player.panels[1].context.fillText = (text) => texts.push(text);
        player.redraw();
        return texts;
    }""")
    assert sum(text.startswith("0.3") for text in written) == 60


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_views_of_ercan_and_tell_that_no_lesson_opens_can_be_read(arrive, theme):
    hall = arrive(**PROJECTOR, color_scheme=theme)
    for page, view in [("ercan", "why"), ("ercan", "map"), ("tell", "autoencoder")]:
        hall.open_state(page, size=100, presenting=True, cut_decides=False, **{f"{page}_view": view})
        assert hall.key("End").page.evaluate(LEGIBILITY) == []
