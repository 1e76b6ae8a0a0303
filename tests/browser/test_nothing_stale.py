"""A click acts on what is in the boxes, and acts once."""

from playwright.sync_api import expect

from lab.links import from_token

# The quickest press, which like one on an iPhone leaves the focus in the box.
TAP = "(button) => button.click()"


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name).first


def box(visitor, name):
    return visitor.page.get_by_role("textbox", name=name, exact=True)


def open_tab(visitor, name):
    visitor.press("Lessons").page.get_by_role("tab", name=name).click()
    return visitor.idle()


def test_both_homework_sheets_have_the_seed_that_was_just_typed(visitor):
    open_tab(visitor.open("?lesson=homework"), "Homework")
    for seed in (7, 8, 9):
        visitor.box("Seed of the sheet").fill(str(seed))
        for sheet in ("Question", "Answer"):
            with visitor.page.expect_download() as saved:
                button(visitor, f"{sheet} sheet").evaluate(TAP)
            assert saved.value.suggested_filename == f"homework-{seed}-{sheet.lower()}s.tex"
            assert f"Homework {seed}:" in saved.value.path().read_text()
            visitor.idle()
    open_tab(visitor.close_dialog().idle(), "Homework")
    expect(visitor.box("Seed of the sheet")).to_have_value("9")


def test_results_are_those_of_the_k_that_was_just_typed(visitor):
    visitor.open_state("kmeans", position=-1, start="random").type("Clusters k", 7).press("Undo")
    for k in (7, 3):  # The first is also a value that the box has just been rid of.
        visitor.box("Clusters k").fill(str(k))
        button(visitor, "Results").evaluate(TAP)
        dialog = visitor.page.get_by_role("dialog")
        expect(dialog.locator(".cl-notice")).to_contain_text(f"k-means with k = {k} ends")
        visitor.idle().close_dialog().idle()


def test_a_download_has_the_name_that_was_just_typed_for_a_segment(visitor):
    visitor.open_state("segments")
    box(visitor, "Name of segment 1").fill("Night owls")
    button(visitor, "Results").evaluate(TAP)
    assert b"Night owls" in visitor.download("Rows as CSV", within="[role=dialog]")


def test_a_course_is_written_without_a_doubled_step_or_a_lost_word_and_shared_from_any_page(visitor):
    open_tab(visitor.open("kmeans"), "My course")
    box(visitor, "Question").fill("First?")
    button(visitor, "Add as a step").dblclick(delay=80)
    visitor.shows("1. k-means")
    open_tab(visitor.idle().close_dialog().idle().go("Hierarchy"), "My course").press("Add as a step")
    visitor.press("Add as a step").shows("3. Hierarchy")

    box(visitor, "Question").fill("Half a thou")
    button(visitor, "Delete step 2").dblclick(delay=80)
    expect(button(visitor, "Delete step 3")).to_have_count(0)
    visitor.idle().press("Edit step 2")
    box(visitor, "Key moments").fill("1; 2")
    button(visitor, "Save the step").evaluate(TAP)
    expect(box(visitor, "Question")).to_have_value("Half a thou")

    visitor.idle().page.get_by_text("Share it, as a link").click()
    visitor.idle()
    box(visitor, "Name").fill("Week 3")
    with visitor.page.expect_download() as saved:
        button(visitor, "Save as a file").click(delay=700)  # Slower than the answer would be.
    assert saved.value.suggested_filename == "week-3.clusterlab"
    address, token = visitor.idle().page.locator(".cl-copy code").inner_text().split("?s=")
    course = from_token(token).course
    assert (address, course.title) == (f"{visitor.url}/kmeans", "Week 3")
    assert [step.question for step in course.steps] == ["First?", ""]
    assert course.steps[1].moments == (1, 2)


def test_a_step_taken_straight_after_placing_a_centre_stays(visitor):
    visitor.open_state("kmeans", start="hand", k=2)
    scene = visitor.page.locator(".cl-player").get_attribute("data-scene")
    # In the very event that sends the centre, so that the answer cannot come first.
    visitor.page.evaluate("""() => addEventListener("pointerup", () =>
        document.querySelector("[aria-label='Step forward']").click(), { once: true })""")
    visitor.click_at(*visitor.layer("points", "xy").reshape(-1, 2).mean(axis=0))
    expect(visitor.page.locator(".cl-player")).not_to_have_attribute("data-scene", scene)
    assert (len(visitor.layer("centres", "xy")), visitor.position) == (6, 1)


def test_ctrl_z_takes_back_an_edit_while_the_grid_has_the_focus(visitor):
    visitor.open("?lesson=homework").go("Data").view("Table")
    visitor.edit_first_cell("9.5", x=200).key("Enter").shows("(edited)")
    assert visitor.idle().page.locator(".stDataFrame :focus").count() == 1
    visitor.key("Control+z")
    expect(visitor.page.get_by_text("(edited)")).to_have_count(0)
