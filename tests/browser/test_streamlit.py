"""What ui/web/shell/streamlit.js assumes of Streamlit's markup. Run it before raising the requirement."""

import re

from playwright.sync_api import expect

NOTE_PARTS = """async () => {
    const { PARTS } = (await clusterLab).streamlit;
    window.unseen = new Set(Object.keys(PARTS));
    const look = () => unseen.forEach((name) => document.querySelector(PARTS[name]) && unseen.delete(name));
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
}"""
HIDE_PARTS = """const { setAttribute } = Element.prototype;
Element.prototype.setAttribute = function (name, value) {
    if (!name.startsWith("data-test")) setAttribute.call(this, name, value);
};"""


def test_every_part_is_found(arrive):
    visitor = arrive(viewport={"width": 420, "height": 900}).open_state("dataset", data_view="upload")
    page = visitor.page
    page.evaluate(NOTE_PARTS)
    assert page.get_by_test_id("stApp").get_attribute("data-test-connection-state") == "CONNECTED"
    visitor.press("Share").close_dialog().view("Examples")
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Segments").click()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    visitor.idle().page.get_by_role("textbox").first.press_sequentially("Mine")
    assert visitor.idle().page.evaluate("[...unseen]") in ([], ["status"])
    # A run shows the status only if it is slow, but a lost connection always does.
    page.evaluate("() => { WebSocket.prototype.send = function () { this.close(); }; }")
    visitor.key("Enter").page.wait_for_function("unseen.size === 0")


def test_the_app_works_without_any_of_them(arrive):
    visitor = arrive()
    page = visitor.page
    page.add_init_script(HIDE_PARTS)
    page.goto(f"{visitor.url}/kmeans")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("This link opens"))
    assert page.locator("[data-testid=stApp], .cl-offline").count() == 0
