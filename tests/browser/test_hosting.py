"""The app as a room meets it: behind a proxy, in a frame, on plain http, and on a connection that fails."""

import base64
import io

import numpy as np
import segno
from PIL import Image
from playwright.sync_api import expect

from benchmarks.serving import find_nginx, proxied, serve
from data.dataset import FOR_UPLOADS
from data.sources import Upload
from lab.links import Snapshot, to_link
from tests.browser.driver import circle, shops

ROWS = b"a,b,c\n1.5,2,0.3\n1.7,2.2,0.1\n8.5,9,0.4\n8.7,9.5,0.1\n4.4,4,0.5\n"
# Speaks Streamlit's host messages as Community Cloud does: its own address follows them, and opens the frame.
HOST = """<link rel="icon" href="data:,"><body style="margin:0">
<iframe style="border:0;width:1366px;height:760px"></iframe><script>
document.querySelector("iframe").src = `/lab/${location.hash.slice(1)}${location.search}`;
addEventListener("message", ({ data }) => {
  if (data.stCommVersion !== 1) return;
  const query = data.type === "SET_QUERY_PARAM" ? data.queryParams : location.search;
  const name = data.type === "SET_CURRENT_PAGE_NAME" ? data.currentPageName : location.hash.slice(1);
  history.replaceState(null, "", `/${query}#${name.replace("-", "")}`);
});
</script>"""
# Its frame is of the same origin, and is not given what follows "#".
CLOUD = """<link rel="icon" href="data:,"><body style="margin:0">
<iframe style="border:0;width:1366px;height:760px"></iframe><script>
document.querySelector("iframe").src = `/~/+${location.pathname}${location.search}`;
addEventListener("message", ({ data }) => {
  if (data.type !== "SET_QUERY_PARAM") return;
  history.replaceState(null, "", location.pathname + data.queryParams + location.hash);
});
</script>"""


def framed(visitor, address):
    visitor.page.goto(address)
    visitor.frame = visitor.page.frames[1]
    return visitor.idle()


def test_two_replicas_behind_nginx_in_an_iframe(arrive, require, tmp_path):
    require(find_nginx(), "nginx")
    (tmp_path / "index.html").write_text(HOST)
    shared = {"STREAMLIT_SERVER_COOKIE_SECRET": "the same on every replica"}
    with (
        serve(prefix="lab", environment=shared) as one,
        serve(prefix="lab", environment=shared) as two,
        proxied(tmp_path, one, two) as public,
    ):

        def log():
            return [line.split() for line in (tmp_path / "log").read_text().splitlines()]

        host, guest = framed(arrive(public), public), arrive(public)
        assert sum(int(size) for _, size, _ in log()) < 1_400_000
        host.drop("mine.csv", ROWS).shows("mine.csv: 5 rows")
        host.go("Data").view("Draw").drag(circle(8, 5, 3, 12), "pad")
        host.go("k-means").choose("Start", "By hand").click_at(8, 5).key("ArrowRight", "ArrowRight")
        link, outer = host.share(), host.page.url
        assert link.startswith(f"{public}/lab/kmeans?s=")

        # Pin the guest to the replica that the host is not on.
        hosts_replica = next(replica for replica, _, path in log() if "upload_file" in path)
        for attempt in range(40):
            guest.page.context.add_cookies(
                [{"name": "clusterlab_replica", "value": str(attempt), "url": public}]
            )
            guest.page.request.get(f"{public}/lab/_stcore/health")
            if log()[-1][0] != hosts_replica:
                break
        else:
            raise AssertionError("Every visitor went to one replica.")
        guest.open(link.replace("/kmeans", "/hierarchy/kmeans")).says(host.caption)
        assert guest.page.url.startswith(f"{public}/lab/kmeans?s=")
        assert guest.position == 2
        assert guest.layer("points", "xy").tolist() == host.layer("points", "xy").tolist()
        assert guest.layer("points", "labels").tolist() == host.layer("points", "labels").tolist()

        # The host page's address holds the state, and the keys work without a click.
        framed(guest, outer).key("ArrowRight", "ArrowRight").says(host.caption)
        for each in (host, guest):
            each.page.close()


def test_rows_in_the_fragment_reach_the_frame_of_community_cloud(arrive):
    with serve(prefix="~/+") as server:
        root = f"http://127.0.0.1:{server.port}"
        visitor = arrive(server.url)
        visitor.page.route(
            f"{root}/segments*", lambda route: route.fulfill(body=CLOUD, content_type="text/html")
        )
        link = to_link(Snapshot("segments", Upload(shops(), "mine.csv"), FOR_UPLOADS), root)
        framed(visitor, link).shows("mine.csv: 240 rows")
        seen = visitor.select("town", "Ayr").press("Make a segment").colour_by("staff").segments()
        assert visitor.page.url == f"{root}/segments"
        visitor.page.reload()
        visitor.frame = visitor.page.frames[1]
        assert visitor.segments() == seen

        link = visitor.share(with_rows=True)
        assert link.startswith(f"{root}/segments#s=")
        assert framed(visitor.forget(), link).segments() == seen
        visitor.page.close()


def test_a_frame_on_another_site_opens_a_link_and_takes_uploads(arrive):
    """To a browser, localhost and 127.0.0.1 are two sites, and both are as safe as HTTPS."""
    recipe = {
        "STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE": "none",
        "STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED": "true",
    }
    with serve(environment=recipe) as server:
        visitor = arrive(server.url).open(to_link(Snapshot("kmeans", Upload(ROWS, "mine.csv")), server.url))
        visitor.press("Share").app.get_by_text("Put my rows in the link").click()
        visitor.app.get_by_text("Embed it in a web page").click()
        body = visitor.app.locator("code").filter(has_text="<iframe").inner_text()

        # A real answer of the server, since a page that a test makes up may not frame a local one.
        visitor.forget().page.goto(f"http://localhost:{server.port}/_stcore/health")
        with visitor.page.expect_event("framenavigated"):
            visitor.page.evaluate("(body) => { document.body.innerHTML = body; }", body)
        visitor.frame = visitor.page.frames[1]
        visitor.idle().shows("mine.csv: 5 rows")
        visitor.press("Change data").drop("yours.csv", ROWS + b"5,5,0.2\n").shows("yours.csv: 6 rows")
        visitor.page.close()
    visitor.requests = [url for url in visitor.requests if not url.startswith("http://localhost:")]


def test_after_a_restart_the_page_says_so_and_comes_back_as_it_was(arrive):
    with serve() as first:
        visitor = arrive(first.url).open().upload("mine.csv", ROWS).leave_out("c")
        visitor.go("k-means").type("Clusters k", 3).key("ArrowRight")
        caption, picture = visitor.caption, visitor.layer("centres", "xy")
    visitor.shows("The connection is lost")
    visitor.page.get_by_role("button", name="Results").click()
    with serve(port=first.port):
        expect(visitor.page.get_by_text("The connection is lost")).to_be_hidden(timeout=70_000)
        expect(visitor.page.get_by_role("dialog")).to_contain_text("with k = 3", timeout=70_000)
        visitor.close_dialog().idle().shows("mine.csv: 5 rows, 2 columns")
        assert (visitor.caption, visitor.position) == (caption, 1)
        assert np.array_equal(visitor.layer("centres", "xy"), picture)
        visitor.page.close()
    visitor.errors.clear()  # The browser reports each failed attempt to reconnect.


def test_a_link_is_copied_without_the_clipboard_api_and_shown_as_a_qr_code(arrive):
    visitor = arrive()
    visitor.page.add_init_script("delete Navigator.prototype.clipboard")  # As on plain http.
    visitor.open_state("softmax", "moons", k=2).press("Share")
    dialog = visitor.page.get_by_role("dialog")
    link = dialog.locator("code").first.inner_text()
    dialog.get_by_role("button", name="Copy").first.click()
    dialog.get_by_text("QR code").click()
    shown = dialog.get_by_alt_text("A QR code").get_attribute("src").split(",")[1]
    dark = np.array(Image.open(io.BytesIO(base64.b64decode(shown))).convert("L"))[4:-4, 4:-4] == 0
    assert np.array_equal(dark, segno.make(link, error="l", micro=False).matrix)
    visitor.close_dialog().page.get_by_label("Exact τ").fill("")
    assert visitor.key("Control+v").page.get_by_label("Exact τ").input_value() == link


def test_long_work_can_be_stopped_and_a_refused_download_says_why(visitor):
    visitor.open_state("dataset", "uniform", size=100_000, k=200).page.get_by_role(
        "link", name="k-means"
    ).click()
    visitor.page.get_by_test_id("stStatusWidget").wait_for()
    visitor.page.get_by_role("button", name="Stop").click()  # Fails if Streamlit shows its own too.
    visitor.shows("You stopped this")
    expect(visitor.page.get_by_role("button", name="Run it again")).to_be_visible()

    rows = "".join(f"{i}.5,{i % 3}.1,{'x' * (40_000 if i == 2 else 1)}\n" for i in range(6))
    visitor.idle().go("Data").upload("long.csv", f"a,b,note\n{rows}".encode()).go("k-means").press("Results")
    visitor.press("Rows as xlsx")
    expect(visitor.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("32,767")
