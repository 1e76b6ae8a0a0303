from playwright.sync_api import expect

from data.lessons import LESSONS

ROWS = b"secret,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n4.4,4\n"


def test_uploaded_rows_travel_only_by_consent_or_in_a_saved_file(visitor, arrive):
    visitor.open().upload("mine.csv", ROWS).go("k-means").key("End")
    ending = visitor.caption
    assert "s=" not in visitor.page.url
    visitor.press("Share")
    dialog = visitor.page.get_by_role("dialog")
    saved = visitor.download("Save as a file")
    assert dialog.locator("code").count() == 0
    dialog.get_by_text("Put my rows in the link").click()

    other = arrive().open()
    other.shows("Blobs: 400 rows")
    other.upload("kmeans.clusterlab", saved).says(ending)
    arrive().open(dialog.locator("code").inner_text()).says(ending)


def test_a_broken_link_gets_a_message_and_a_working_app(visitor):
    link = visitor.open_state("softmax", "moons", 0.25, k=2).share()
    visitor.open(link).says("At τ = 0.25")
    visitor.open(link[:-9]).shows("incomplete or has been altered")
    visitor.says("At τ =")


def test_the_lessons_can_be_presented_with_a_clicker(visitor):
    visitor.open("?lesson=start").press("Present")
    expect(visitor.page.locator(".st-key-controls")).to_be_hidden()
    visitor.open(visitor.page.url)
    lesson = LESSONS["start"]
    while True:
        visitor.shows(lesson.question)
        expect(visitor.page.locator(".cl-large")).to_be_visible()
        before = visitor.position
        assert visitor.key("PageDown", "PageDown", "PageUp").position > before
        foot = visitor.page.locator(".cl-foot").bounding_box()
        assert foot["y"] + foot["height"] <= 768
        if lesson.then:
            scene = visitor.page.locator(".cl-player").get_attribute("data-scene")
            visitor.press(lesson.then["label"])
            expect(visitor.page.locator(".cl-player")).not_to_have_attribute("data-scene", scene)
        if not lesson.next:
            break
        visitor.press("Next lesson")
        lesson = LESSONS[lesson.next]
    visitor.key("Escape")
    expect(visitor.page.locator(".st-key-controls")).to_be_visible()


def test_space_plays_after_a_click_and_back_returns_to_the_last_lesson(visitor):
    visitor.open("?lesson=soft").press("Next lesson").key(" ")
    expect(visitor.page.get_by_role("button", name="Pause")).to_be_visible()
    visitor.shows(LESSONS["nested"].question)
    visitor.page.go_back()
    visitor.shows(LESSONS["soft"].question)
    visitor.shows("Twenty points: 20 rows")
