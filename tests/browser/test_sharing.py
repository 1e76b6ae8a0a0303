import shutil
import subprocess

from playwright.sync_api import expect

from benchmarks.serving import ROOT, free_port, serve, wait_until_up
from data.lessons import LESSONS
from tests.browser.driver import circle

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


def test_two_replicas_behind_nginx_in_an_iframe(arrive, require, tmp_path):
    nginx = require(shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    shared = {"STREAMLIT_SERVER_COOKIE_SECRET": "the same on every replica"}
    with serve(prefix="lab", environment=shared) as one, serve(prefix="lab", environment=shared) as two:
        port = free_port()
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        site = site.replace(":8501", f":{one.port}").replace(":8502", f":{two.port}")
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port}; root {tmp_path};")
        folders = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}"
            "http { types { text/html html; } log_format replica '$upstream_addr $uri';"
            f"access_log {tmp_path}/log replica; {folders} {site} }}"
        )
        (tmp_path / "index.html").write_text(
            '<link rel="icon" href="data:,"><body style="margin:0">'
            '<iframe src="/lab/" style="border:0;width:1366px;height:760px"></iframe>'
        )
        proxy = subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"])
        try:
            public = f"http://127.0.0.1:{port}"
            wait_until_up(public, proxy)
            host, guest = arrive(public), arrive(public)
            host.page.goto(public)
            host.frame = host.page.frames[1]
            host.idle().upload("mine.csv", ROWS).shows("mine.csv: 5 rows")
            host.view("Draw").drag(circle(8, 5, 3, 12), "pad")
            host.go("k-means").choose("Start", "By hand").click_at(8, 5).key("ArrowRight", "ArrowRight")
            link = host.share()
            assert link.startswith(f"{public}/lab/kmeans?s=")

            # Pin the guest to the replica that the host is not on.
            uploads = [line for line in (tmp_path / "log").read_text().splitlines() if "upload_file" in line]
            for attempt in range(40):
                guest.page.context.add_cookies(
                    [{"name": "clusterlab_replica", "value": str(attempt), "url": public}]
                )
                guest.page.request.get(f"{public}/lab/_stcore/health")
                if (tmp_path / "log").read_text().splitlines()[-1].split()[0] != uploads[0].split()[0]:
                    break
            else:
                raise AssertionError("Every visitor went to one replica.")
            guest.open(link).says(host.caption)
            assert guest.position == 2
            assert guest.layer("points", "xy").tolist() == host.layer("points", "xy").tolist()
            assert guest.layer("points", "labels").tolist() == host.layer("points", "labels").tolist()
            for each in (host, guest):
                each.page.close()
        finally:
            proxy.terminate()
            proxy.wait()


def test_space_plays_after_a_click_and_back_returns_to_the_last_lesson(visitor):
    visitor.open("?lesson=soft").press("Next lesson").key(" ")
    expect(visitor.page.get_by_role("button", name="Pause")).to_be_visible()
    visitor.shows(LESSONS["nested"].question)
    visitor.page.go_back()
    visitor.shows(LESSONS["soft"].question)
    visitor.shows("Twenty points: 20 rows")
