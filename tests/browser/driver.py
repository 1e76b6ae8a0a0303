"""A visitor in a real browser."""

import io
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from lab.catalog import PAGED
from lab.links import from_record, to_link

expect.set_options(timeout=20_000)

FIREFOX = os.environ.get("FIREFOX")
# Playwright does not report Firefox's downloads, so they are looked for in this folder.
DOWNLOADS = TemporaryDirectory()
# Firefox does not show the socket's messages, so there only a longer quiet says that the app is at rest.
PAUSE = 700 if FIREFOX else 60
# Without motion, since animations drawn in software would be much of the tests' time.
DESKTOP = {"viewport": {"width": 1366, "height": 768}, "reduced_motion": "reduce"}
PLOT = (
    "(area) => document.querySelector('.cl-player').widget.panels.find((panel) => panel.spec.area === area)"
)
PAD = "() => document.querySelector('.cl-pad').widget.plot"
# A skeleton stands for a widget whose code is still loading, and whose value no message carries yet.
APP_STATE = """() => document.querySelector("[data-testid=stException]") ? "raised"
    : document.querySelector("[data-testid=stApp][data-test-script-state=notRunning] .cl-shell")
    && !document.querySelector("[data-testid=stSkeleton]")
    && !document.querySelector(".st-key-header").textContent.includes("Opening…") && "ready"
"""
IS_WRITTEN = """() => {
    const { kept } = document.querySelector(".cl-shell")?.widget.page.recovery.news ?? {};
    return kept && ["session", "step"].every((key) => history.state?.clusterlab?.[key] === kept[key]);
}"""
SEGMENTS = """() => {
    const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
    return {
        data: document.querySelector(".st-key-header .cl-remark").textContent,
        names: all(".st-key-cards input", (box) => box.value),
        sizes: all(".cl-size > b", (size) => size.textContent),
        menus: all(".ex-root select", (menu) => menu.selectedOptions[0]?.textContent),
        chips: all(".ex-chip", (chip) => chip.textContent),
    };
}"""
FORGET = """async () => {
    sessionStorage.clear();
    localStorage.clear();
    for (const { name } of await indexedDB.databases()) {
        await new Promise((done) => (indexedDB.deleteDatabase(name).onsuccess = done));
    }
}"""


class Visitor:
    def __init__(self, context, url, page=None):
        self.page, self.url, self.frame = page or context.new_page(), url, None
        self.errors, self.sent, self.requests, self.running = [], [], [], False
        self.received = 0
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._console)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", self._listen)

    def _listen(self, socket):
        socket.on("framesent", self._on_sent)
        socket.on("framereceived", self._on_received)

    def _on_sent(self, message):
        self.sent.append(message)
        self.running |= BackMsg.FromString(message).HasField("rerun_script")

    def _on_received(self, content):
        self.received += 1
        message = ForwardMsg.FromString(content)
        if message.HasField("script_finished"):
            self.running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN

    def _console(self, message):
        # On a deep link, Streamlit's own client first looks for its server beneath the page's path.
        if message.type == "error" and "/_stcore/" not in message.location["url"]:
            self.errors.append(message.text)

    @property
    def mishaps(self):
        """Errors, and requests to any other host."""
        local = ("http://127.0.0.1:", "blob:", "data:", "file:")
        return self.errors + [url for url in self.requests if not url.startswith(local)]

    def forget(self):
        """Become a stranger: leave the app, and clear what it stored in the browser."""
        self.page.goto(f"{self.url}/_stcore/health")
        self.page.evaluate(FORGET)
        self.frame, self.running = None, False
        return self

    def forget_it(self):
        self.press("Forget it").shows("This tab keeps no copy")
        return self.settled()

    def duplicate(self):
        """A tab that is opened by another starts with a copy of its sessionStorage, as a duplicate does."""
        entry = self.page.evaluate("history.state")
        with self.page.expect_popup() as opened:
            self.page.evaluate("(address) => void open(address)", f"{self.url}/_stcore/health")
        twin = Visitor(self.page.context, self.url, opened.value)
        twin.page.wait_for_load_state()
        twin.page.evaluate("([entry, url]) => history.replaceState(entry, '', url)", [entry, self.page.url])
        twin.page.reload()
        return twin.settled()

    @property
    def app(self):
        return self.frame or self.page

    def idle(self):
        """Wait until the server has finished, and the browser has shown it and asked for nothing more."""
        paused = f"new Promise((done) => setTimeout(() => requestAnimationFrame(done), {PAUSE}))"
        for _ in range(1500):
            self.app.wait_for_function(APP_STATE, polling=20, timeout=90_000)
            traffic = len(self.sent), self.received
            state = self.app.evaluate(f"{paused}.then({APP_STATE})")
            assert state != "raised", "The app raised; see the server's output."
            if state and not self.running and traffic == (len(self.sent), self.received):
                return self
        raise TimeoutError("The app never came to rest.")

    def settled(self):
        """Idle, with every file handed back to the server and copied to the browser."""
        expect(self.idle().app.get_by_text("Bringing back")).to_have_count(0)
        self.app.wait_for_function(IS_WRITTEN, polling=20)
        return self.idle()

    def reconnected(self):
        expect(self.app.get_by_text("The connection is lost")).to_be_hidden(timeout=70_000)
        self.page.wait_for_timeout(300)  # The request for a run.
        return self.settled()

    def open(self, address=""):
        self.page.goto(address if "://" in address else f"{self.url}/{address}")
        return self.idle()

    def open_state(self, page, example="blobs", position=None, size=None, **settings):
        source = {"kind": "example", "name": example, "size": size}
        record = {"page": page, "source": source, "settings": settings, "position": position}
        return self.open(to_link(from_record(record), self.url))

    def go(self, title):
        page = next(page for entry, page in PAGED.values() if entry.name == title)
        if page.group:
            self.app.get_by_test_id("stTopNavSection").filter(has_text=page.group).last.click()
        self.app.get_by_role("menuitem" if page.group else "link", name=title, exact=True).click()
        expect(self.app.locator("h1")).to_have_text(page.title)
        return self.idle()

    def jump(self, name):
        """To a page, without the menus."""
        script = (
            "(path) => { history.pushState(null, '', path); dispatchEvent(new PopStateEvent('popstate')); }"
        )
        self.page.evaluate(script, f"/{name}".removesuffix("dataset"))
        expect(self.app.locator("h1")).to_have_text(PAGED[name][1].title)
        return self.idle()

    def press(self, name):
        self.app.get_by_role("button", name=name).first.click()
        return self.idle()

    def view(self, name):
        button, sent = self.app.get_by_role("radio", name=name, exact=True), len(self.sent)
        button.click()
        return self.answered(sent)

    def answered(self, sent):
        """Some widgets hold a change back for a moment, so first wait for it to leave."""
        for _ in range(20):
            if len(self.sent) == sent:
                self.page.wait_for_timeout(50)
        return self.idle()

    def box(self, label):
        return self.app.get_by_label(label, exact=True).and_(self.app.locator("input"))

    def type(self, label, value):
        box = self.box(label)
        box.fill(str(value))
        box.press("Enter")
        box.blur()
        return self.idle()

    def choose(self, label, option):
        self.app.get_by_role("combobox", name=label).first.click()
        sent = len(self.sent)
        self.app.get_by_role("option", name=option, exact=True).click()
        self.app.evaluate("document.activeElement.blur()")
        return self.answered(sent)

    def upload(self, name, content):
        """A table from the first screen leads to its answer, so this goes back to how it was read."""
        was_first = self.app.locator(".st-key-doors").count() and not name.endswith(".clusterlab")
        self.drop(name, content)
        return self.jump("dataset") if was_first and not self.app.locator(".st-key-doors").count() else self

    def drop(self, name, content):
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            self.app.locator("input[type=file]").set_input_files(
                {"name": name, "mimeType": "text/plain", "buffer": content}
            )
        self.page.wait_for_timeout(200)
        return self.idle()

    def give(self, label, name, content):
        """A second file, such as new rows."""
        box = self.app.get_by_test_id("stFileUploader").filter(has_text=label).locator("input")
        box.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        # Once a view has its file, it may fold the box away.
        expect(self.app.get_by_text(f"In use: {name}")).to_be_attached()
        return self.idle()

    def edit_first_cell(self, text, x=120):
        self.page.wait_for_selector("[data-testid=glide-cell-1-0]", state="attached")
        grid = self.page.get_by_test_id("stDataFrame")
        grid.click(position={"x": x, "y": 50})
        # Only in its next frame does the grid take the focus, on the cell or on its canvas.
        expect(grid.locator("canvas:focus, td:focus")).to_be_attached()
        self.key("Enter").page.locator("#portal textarea").fill(text)
        return self

    def set_first_cell(self, text):
        sent = len(self.edit_first_cell(text).sent)
        return self.key("Enter").answered(sent)

    def key(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def shows(self, text):
        expect(self.app.get_by_text(text).first).to_be_visible()

    def says(self, text):
        expect(self.app.locator(".cl-caption")).to_contain_text(text)

    @property
    def caption(self):
        return self.app.locator(".cl-caption").inner_text()

    @property
    def position(self):
        return json.loads(self.app.locator(".cl-player").get_attribute("data-position"))

    def layer(self, kind, name, area="main"):
        """A property of the last visible layer of its kind, as now drawn."""
        found = f"({PLOT})(area).layers.findLast((layer) => layer.type === kind && !layer.hidden)"
        return np.array(
            self.app.evaluate(f"([kind, name, area]) => Array.from({found}[name])", [kind, name, area])
        )

    def pixel(self, x, y, area="main"):
        """Where a place in the data lies in the window."""
        self.app.wait_for_selector(".cl-pad" if area == "pad" else ".cl-player")
        script = f"""([x, y, area]) => {{
            const {{ view, canvas }} = ({PAD if area == "pad" else PLOT})(area);
            const box = canvas.getBoundingClientRect();
            return [box.left + view.px(x), box.top + view.py(y)];
        }}"""
        return self.app.evaluate(script, [float(x), float(y), area])

    def click_at(self, x, y, area="main"):
        self.page.mouse.click(*self.pixel(x, y, area))
        return self.idle()

    def drag(self, places, area="main", release=True):
        origin, unit = np.array(self.pixel(0, 0, area)), np.array(self.pixel(1, 1, area))
        first, *rest = (origin + np.array(places) * (unit - origin)).tolist()
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for pixel in rest:
            self.page.mouse.move(*pixel)
        if release:
            self.page.mouse.up()

    def touch(self, pixels):
        session = self.page.context.new_cdp_session(self.page)
        for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * len(pixels), pixels, strict=False):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    @property
    def drawn(self):
        return int(self.app.locator(".cl-pad").get_attribute("data-count"))

    def download(self, name, within=":root"):
        button = self.app.locator(within).get_by_role("button", name=name).first
        if FIREFOX:
            button.click()
            file = self._next_saved()
        else:
            with self.page.expect_download(timeout=90_000) as pending:
                button.click()
            file = Path(pending.value.path())
        if self.app.locator(".cl-shell").count():
            self.idle()
        content = file.read_bytes()
        file.unlink()
        return content

    def _next_saved(self):
        for _ in range(450):
            self.page.wait_for_timeout(200)
            for file in Path(DOWNLOADS.name).iterdir():
                if file.suffix != ".part" and file.stat().st_size:
                    return file
        raise TimeoutError("Firefox saved no file.")

    def save(self, name):
        self.app.locator(".cl-menu summary").click()
        return self.download(name)

    def close_dialog(self):
        self.app.get_by_role("dialog").get_by_role("button", name="Close").click()
        expect(self.app.get_by_role("dialog")).to_have_count(0)
        return self

    def leave_out(self, column):
        self.app.get_by_label(f"Role of {column}", exact=True).select_option("Not used")
        return self.idle()

    def select(self, column, level):
        """By a bar of the explorer."""
        self.app.get_by_role("group", name=column).get_by_role("button", name=level).click()
        return self.idle()

    def colour_by(self, column):
        self.app.get_by_label("Colour", exact=True).select_option(column)
        return self.idle()

    def segments(self):
        """The rows in use, each segment's name and size, and the explorer's state."""
        self.settled().app.wait_for_selector(".ex-root:not(.ex-waiting)")
        seen = self.app.evaluate(SEGMENTS)
        assert len(seen["names"]) == len(seen["sizes"]) > 0
        return seen

    def rows(self):
        """The Results download, as text."""
        self.press("Results")
        rows = pd.read_csv(io.BytesIO(self.download("Rows as CSV")), dtype=str, keep_default_na=False)
        self.close_dialog()
        return rows

    def share(self, with_rows=False):
        self.press("Share")
        if with_rows:
            self.app.get_by_text("Put my rows in the link").click()
        link = self.app.get_by_role("dialog").locator("code").inner_text()
        self.close_dialog()
        return link


def shops(count=240):
    """A CSV file of four kinds of shop, in two pairs."""
    random, kind = np.random.default_rng(0), np.arange(count) % 4
    columns = {
        "salary": random.normal(np.array([20, 30, 80, 90])[kind], 1.5).round(1),
        "staff": random.normal(np.array([10, 20, 70, 60])[kind], 1.5).round(1),
        "floor": random.normal(np.array([5, 15, 50, 60])[kind], 1.5).round(1),
        "town": random.choice(["Ayr", "Bath", "Cork"], count),
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


def circle(x, y, radius, corners=48):
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])
