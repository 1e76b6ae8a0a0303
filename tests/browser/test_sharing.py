import numpy as np
import pandas as pd

from benchmarks.serving import serve
from data.sources import Upload
from lab.course import Course, Snapshot
from lab.hosted import TABLES_VARIABLE
from lab.lessons import BUILT_IN
from lab.links import from_link, to_link

ROWS = b"secret,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n4.4,4\n"


def test_uploaded_rows_travel_only_by_consent_or_in_a_saved_file(visitor):
    visitor.open().upload("mine.csv", ROWS).go("k-means").key("End")
    ending = visitor.caption
    assert "s=" not in visitor.page.url
    visitor.press("Share")
    dialog = visitor.page.get_by_role("dialog")
    saved = visitor.download("Save as a file")
    assert dialog.locator("code").count() == 0
    dialog.get_by_text("Put my rows in the link").click()

    link = dialog.locator("code").inner_text()
    visitor.forget().open().shows("Blobs: 400 rows")
    visitor.upload("kmeans.clusterlab", saved).says(ending)
    visitor.forget().open(link).says(ending)
    token = link.split("#s=")[1]
    assert not any(token in url.partition("#")[0] for url in visitor.requests)
    assert visitor.settled().page.url == f"{visitor.url}/kmeans"
    visitor.page.reload()
    visitor.settled().says(ending)


def test_a_long_link_opens_on_a_fresh_server_and_over_another(arrive):
    rows = np.random.default_rng(0).normal(size=(3000, 3)).round(4)
    content = pd.DataFrame(rows, columns=list("abc")).to_csv(index=False).encode()
    with serve() as server:
        long, short = (
            to_link(Snapshot("kmeans", Upload(each, "mine.csv")), server.url) for each in (content, ROWS)
        )
        assert len(long) > 30_000
        visitor = arrive(server.url).open(long)
        visitor.shows("mine.csv: 3,000 rows")
        visitor.settled().open(short).shows("mine.csv: 5 rows")
        visitor.settled().open(long[:8000]).shows("incomplete or has been altered")
        visitor.page.close()


def test_the_hosts_table_is_named_by_a_short_link_until_it_changes(arrive, tmp_path):
    (tmp_path / "class *1*.csv").write_bytes(ROWS)
    with serve(environment={TABLES_VARIABLE: str(tmp_path)}) as server:
        visitor = arrive(server.url).open().press("class *1*.csv")
        visitor.shows("class *1*.csv: 5 rows")
        link = visitor.go("k-means").share()
        visitor.forget().open(link).shows("class *1*.csv: 5 rows")
        visitor.settled().page.reload()
        visitor.settled().shows("class *1*.csv: 5 rows")
        (tmp_path / "class *1*.csv").write_bytes(ROWS + b"5,5\n")
        visitor.forget().open(link).shows("has changed on this server")
        visitor.press("class *1*.csv").shows("class *1*.csv: 6 rows")
        visitor.page.close()


def test_an_address_copied_during_a_course_has_no_question_or_answer(visitor):
    course = Course("Week 1").adding(BUILT_IN.steps[:2])
    visitor.open(to_link(course.opening(), visitor.url)).settled().shows(course.steps[0].question)
    address = visitor.page.url
    copied = from_link(address)
    assert (copied.course, copied.settings["lesson"], copied.settings["kmeans_view"]) == (Course(), "", "two")
    visitor.page.reload()
    visitor.settled().shows(course.steps[0].question)


def test_a_broken_link_gets_a_message_and_a_working_app(visitor):
    link = visitor.open_state("softmax", "moons", 0.25, k=2).share()
    visitor.open(link).says("At τ = 0.25")
    visitor.open(link[:-9]).shows("incomplete or has been altered")
    visitor.says("At τ =")
