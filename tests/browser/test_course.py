"""Writing a course, and giving one with a clicker."""

import pytest
from playwright.sync_api import expect

from data.sources import ExampleSource
from lab.course import Course, Snapshot, Step
from lab.lessons import BUILT_IN, LESSONS
from lab.links import to_link
from tests.browser.driver import circle

ROWS = b"secret,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n4.4,4\n"
MARKUP = "</script><img src=x onerror=alert(1)> **bold** $x$"
SEEN = """() => {
    const player = document.querySelector('.cl-player');
    const text = (selector) => player.querySelector(selector).textContent;
    return [...['.cl-lesson strong', '.cl-lesson span', '.cl-revealed'].map(text), player.widget.destination];
}"""


def give(visitor, key):
    """Press one key until nothing changes. Returns each title, question, answer and position."""
    seen = [visitor.page.evaluate(SEEN)]
    while (now := visitor.key(key).page.evaluate(SEEN)) != seen[-1]:
        seen.append(now)
    return seen


def give_offline(arrive, path, page):
    path.write_bytes(page)
    hall = arrive(offline=True, viewport={"width": 1280, "height": 720})
    hall.page.goto(path.as_uri())
    forward = give(hall, "PageDown")
    assert give(hall, "PageUp") == forward[::-1]
    assert hall.page.locator("img").count() == 0
    return forward


def told(seen):
    """Each lesson's words, given that its answer came last and only then."""
    lessons = {}
    for title, question, answer, _ in seen:
        assert not lessons.get(title, ("", ""))[1]
        lessons[title] = question, answer
    return [(title, *words) for title, words in lessons.items()]


def add_step(visitor, title, question, answer):
    visitor.press("Lessons").page.get_by_role("tab", name="My course").click()
    visitor.shows("Add what is on the screen")
    for label, text in (("Title", title), ("Question", question), ("Answer", answer)):
        visitor.page.get_by_role("textbox", name=label, exact=True).fill(text)
    visitor.press("Add as a step").shows(f". {title}")
    return visitor.close_dialog().idle()


def test_the_built_in_course_is_given_offline_by_clicker(visitor, arrive, tmp_path):
    page = visitor.open().press("Teach").download("Offline page")
    seen = give_offline(arrive, tmp_path / "course.html", page)
    assert told(seen) == [(step.title, step.question, step.answer) for step in BUILT_IN.steps]
    assert len(seen) <= 6 * len(BUILT_IN.steps)


def test_homework_sheets_come_one_after_the_other(visitor):
    visitor.open("?lesson=homework").press("Lessons").page.get_by_role("tab", name="Homework").click()
    assert b"Homework 1: $k$-means by hand" in visitor.download("Question sheet")
    visitor.page.get_by_text("Use starts A and B").click()
    assert b"A ends at SSE 4.307619 and B at 12.7468" in visitor.idle().download("Answer sheet")


def test_a_course_of_five_steps_is_written_kept_shared_and_given_offline(visitor, arrive, tmp_path):
    words = [(f"Step {letter}", f"Why {letter}?", f"Because {letter}.") for letter in "ABCDE"]
    words[1] = (MARKUP, f"{MARKUP}?", f"{MARKUP}!")
    add_step(visitor.open("kmeans"), *words[0])
    add_step(visitor.go("Softmax").type("Exact τ", 3), *words[1])
    visitor.go("Data").view("Draw").drag(circle(8, 5, 3, 12), "pad")
    add_step(visitor.go("k-means").type("Clusters k", 2), "Draft", *words[3][1:])
    add_step(visitor.go("Compare"), *words[2])
    add_step(visitor.go("Data").upload("mine.csv", ROWS).go("k-means"), *words[4])

    visitor.press("Lessons").press("Edit step 3")
    visitor.page.get_by_role("textbox", name="Title").fill("Step D")
    visitor.press("Save the step").press("Lower step 3").press("Delete step 1").close_dialog().press("Undo")
    visitor.page.reload()
    visitor.shows("mine.csv: 5 rows")
    visitor.idle().press("Lessons")
    seen = give_offline(arrive, tmp_path / "course.html", visitor.download("Offline page"))
    assert told(seen) == words
    assert [position for title, *_, position in seen if title == MARKUP] == [3, 3]

    dialog = visitor.page.get_by_role("dialog")
    dialog.get_by_text("Share it, as a link").click()
    saved = visitor.idle().download("Save as a file")
    assert dialog.locator("code").count() == 0
    dialog.get_by_text("Put my rows in the link").click()
    link = dialog.locator("code").inner_text()
    for bring in (lambda guest: guest.open(link), lambda guest: guest.open().upload("c.clusterlab", saved)):
        bring(visitor.forget()).shows("Why A?")
        visitor.page.get_by_label("Go to a lesson").select_option(label="5. Step E")
        visitor.shows("mine.csv: 5 rows")


def test_a_clicker_crosses_pages_in_the_app_and_the_banner_leaves_with_the_lesson(arrive):
    visitor = arrive(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    first, second = LESSONS["rings"], LESSONS["rings-ercan"]
    visitor.open("?lesson=rings").press("Present").shows(first.question)
    expect(visitor.page.locator("[data-area=sse] canvas")).to_be_hidden()
    visitor.key(*["PageDown"] * (len(first.moments) - 1)).says("Done")
    assert visitor.page.get_by_text(first.answer).count() == 0
    visitor.key("PageDown").shows(first.answer)
    foot = visitor.page.locator(".cl-foot").bounding_box()
    assert foot["y"] + foot["height"] <= 720

    visitor.key("PageDown").shows(second.question)
    visitor.idle().key("PageUp").shows(first.answer)
    visitor.says("Done")
    visitor.idle().page.go_back()
    visitor.shows(second.question)
    visitor.idle().key("Escape").idle().go("Softmax")
    expect(visitor.page.locator(".cl-lesson")).to_be_hidden()


def test_the_first_screen_moves_and_a_state_at_the_defaults_keeps_its_address(arrive):
    visitor = arrive(reduced_motion="no-preference").open()
    expect(visitor.page.locator(".cl-player")).to_have_attribute("data-position", "2")
    visitor.shows("Segment your own table")
    visitor.press("Watch k-means").shows("k-means, step by step")
    assert "s=" in visitor.open_state("kmeans").page.url


def test_menus_close_after_use_and_leave_the_keys_to_the_player(visitor, arrive):
    visitor.open("kmeans").page.get_by_role("combobox", name="Start").click()
    visitor.page.get_by_role("option", name="Random points").click()
    assert visitor.idle().key("ArrowRight").position == 1
    visitor.save("PNG")
    assert visitor.key("ArrowRight").position == 2
    visitor.page.locator(".cl-menu summary").click()
    visitor.page.locator("h1").click()
    expect(visitor.page.get_by_role("button", name="PNG")).to_be_hidden()

    phone = arrive(viewport={"width": 390, "height": 800}, has_touch=True).open()
    phone.page.get_by_test_id("stExpandSidebarButton").click()
    phone.page.get_by_role("link", name="Softmax").click()
    phone.says("At τ")
    expect(phone.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


@pytest.mark.parametrize("page", ["choose_k", "kmeans"])
def test_a_question_is_put_over_the_bare_data_where_its_frame_is_an_answer(visitor, page):
    step = Step("", Snapshot(page, ExampleSource()), "How many?", "How many are there?", "Four.", (-1,))
    visitor.open(to_link(Course().adding([step]).opening(), visitor.url))
    pictures = visitor.page.locator(".cl-stage canvas:visible")
    expect(pictures).to_have_count(1)
    expect(pictures).to_have_attribute("aria-label", "The data")
    expect(visitor.key("PageDown").page.locator(".cl-bare")).to_be_hidden()


def test_a_question_hides_another_methods_result(visitor):
    second_opinion = visitor.open("?lesson=scatter").page.locator("[data-area=search] canvas")
    expect(second_opinion).to_be_hidden()
    visitor.key("PageDown")
    expect(second_opinion).to_be_visible()
