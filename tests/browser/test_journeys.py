"""Whole jobs, as people do them."""

import io
import sys

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy.stats import zscore
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from benchmarks.serving import serve
from lab.settings import PAGES
from tests.browser.driver import circle


def test_deep_links_work_on_a_fresh_server(arrive):
    with serve() as fresh:
        visitor = arrive(fresh.url)
        for page in (*PAGES[1:], PAGES[0]):
            # Only the first finds the server fresh. test_views.py opens a link to each of the others.
            visitor.open(page) if page in PAGES[:2] else visitor.jump(page)
            foot = visitor.page.locator("h1" if page == "segments" else ".cl-foot").bounding_box()
            assert foot["y"] + foot["height"] <= 768, page
            assert visitor.page.locator("[role=alert], [role=dialog]").count() == 0, page
            assert visitor.page.url.removeprefix(fresh.url).split("?s=")[0] == f"/{page}".removesuffix(
                "dataset"
            )


def test_drawn_rings_defeat_kmeans_but_not_ercan(visitor):
    visitor.open().view("Draw")
    visitor.drag(circle(8, 5, 1.5), "pad")
    visitor.drag(circle(8, 5, 4.2), "pad")
    count = visitor.drawn
    # No pause: the last stroke is still on its way when the page changes.
    visitor.go("k-means").shows(f"Your drawing: {count} rows")
    visitor.type("Clusters k", 2).key("End").says("Done")
    outer = np.hypot(*(visitor.layer("points", "xy").reshape(-1, 2) - (8, 5)).T) > 2.8
    assert 0.1 < outer.mean() < 0.9
    assert adjusted_rand_score(outer, visitor.layer("points", "labels")) < 0.1

    visitor.go("ERCAN").key("End").says("as wanted")
    assert adjusted_rand_score(outer, visitor.layer("points", "labels")) == 1

    visitor.page.reload()
    visitor.idle().shows(f"Your drawing: {count} rows")


def test_an_upload_plays_in_all_four_views_and_comes_back_labelled(visitor):
    X, groups = make_blobs(150, centers=[(0, 0), (9, 0), (4, 8)], random_state=0)
    table = pd.DataFrame({"id": [f"{i:03}" for i in range(150)], "a": X[:, 0], "b": X[:, 1], "label": groups})
    table.loc[5, "a"] = np.nan
    visitor.open().upload("sales.csv", table.to_csv(index=False).encode())
    visitor.choose("Missing values", "Skip the row").shows("sales.csv: 149 rows, 2 columns")

    visitor.go("Choose k").says("The answer has 3 parts")
    visitor.shows("3 distinct groups.")
    visitor.click_at(5, 0.05, "bars").says("k = 5 persists")
    visitor.click_at(3, 0.05, "bars").press("Go on with these 3")
    for title in ("k-means", "ERCAN"):
        visitor.go(title).page.get_by_label("Speed").select_option("4")
        visitor.press("Play").says("ARI 1.000 against label")
    visitor.go("Softmax").type("Exact τ", 30).says("At τ = 30")

    rows = visitor.rows()
    assert rows["id"].tolist() == table["id"].tolist()
    assert rows.loc[5, "cluster"] == ""
    assert "a" in rows.iloc[5, -1]
    kept = rows.drop(index=5)
    assert adjusted_rand_score(kept["label"], kept["cluster"]) == 1
    memberships = kept.filter(like="membership").astype(float)
    assert np.allclose(memberships.sum(axis=1), 1, atol=1e-5)
    assert 0.5 < memberships.max(axis=1).mean() < 0.95


def test_data_can_be_changed_from_a_method_page_during_playback(visitor):
    visitor.open("annealing").press("Play").press("Change data").choose("Example", "Six points")
    visitor.shows("Six points: 6 rows")
    assert visitor.position == 0
    assert len(visitor.layer("points", "xy")) == 12


def test_markup_in_a_table_stays_text(visitor):
    names = ["<img src=x onerror=alert(1)>", "**bold** $x$ :smile:", "[a](b) <b>c</b>"]
    rows = "".join(f"{i % 7}.5,{i * 1000.5},<i>{'ab'[i % 2]}</i>\n" for i in range(30))
    visitor.open().upload("<u>*name*.csv", (",".join(names) + "\n" + rows).encode())
    for text in ("<u>*name*.csv", *names):
        visitor.shows(text)
    visitor.page.get_by_label(f"Role of {names[2]}", exact=True).select_option("Known groups")
    visitor.idle().go("k-means").key("End").says(names[2])
    visitor.press("Results").shows(f"against {names[2]}")
    assert visitor.page.locator("img[src=x], u, a[href=b], .katex").count() == 0
    visitor.close_dialog().go("Choose k")
    report = visitor.download("Report").decode()
    assert "&lt;img src=x" in report
    assert "<img src=x" not in report
    assert "<u>" not in report


def test_the_homework_takes_a_few_clicks(visitor):
    visitor.open("kmeans").press("Open the homework").key("End").says(
        "A ends at SSE 4.307619 and B at 12.74685"
    )
    visitor.page.get_by_text("Tables: every step").click()
    row = pd.read_csv(io.BytesIO(visitor.download("CSV", within=".st-key-tau-0-5-csv"))).iloc[17]
    assert row.tolist() == [17, 0, 0.382456, 0.617544]
    assert "(4.028571, 1.328571)" in visitor.download("LaTeX").decode()


def test_the_installed_command_opens_a_file_from_any_folder(arrive, installed, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n4.4,4\n")
    command = [sys.executable, "-c", "from clusterlab.command import main; main()", "mine.csv"]
    with serve(command, folder=tmp_path, environment={"PYTHONPATH": str(installed)}) as running:
        visitor = arrive(running.url).open("kmeans")
        visitor.shows("mine.csv: 5 rows")
        visitor.key("End").says("Done")
        assert (
            visitor.page.get_by_role("button", name="Deploy").count() == 0
        )  # The theme and settings came too.
        visitor.page.close()


def test_a_workbook_offers_its_sheets_to_everyone_who_uploads_it(visitor):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name, rows in (("Spring", 8), ("Autumn", 12)):
            pd.DataFrame(np.random.default_rng(0).random((rows, 2)), columns=["a", "b"]).to_excel(
                writer, sheet_name=name, index=False
            )
    for _ in range(2):
        visitor.forget().open().upload("year.xlsx", book.getvalue()).choose("Sheet", "Autumn")
        visitor.shows("year.xlsx: 12 rows")


def test_pasted_rows_can_be_edited_and_survive_a_reload_until_they_are_forgotten(visitor):
    visitor.open().view("Upload")
    visitor.page.get_by_role("textbox", name="Rows").fill("0,2\t0,3\n0,1\t0,4\n0,5\t0,6")
    visitor.press("Use these rows").go("Data").shows("Pasted text: 3 rows")
    visitor.shows("This browser keeps a copy")
    visitor.view("Table").set_first_cell("9,5").shows("Pasted text (edited): 3 rows")
    shown = visitor.view("Examples").layer("points", "xy").reshape(-1, 2)
    assert np.allclose(zscore(shown), zscore([[9.5, 0.3], [0.1, 0.4], [0.5, 0.6]]))

    visitor.press("Moons").settled().page.reload()
    visitor.settled().shows("Moons: 400 rows")
    visitor.view("Upload").press("Back to my file").settled().page.reload()
    visitor.settled().shows("Pasted text (edited): 3 rows")
    visitor.press("Forget it").shows("keeps no copy")
    visitor.page.reload()
    visitor.shows("This browser no longer has Pasted text")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets one process limit the files of another.")
def test_an_upload_is_not_written_to_disk(visitor, server):
    process = psutil.Process(server.pid)
    soft, hard = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (500_000, hard))  # Writing the 3 MB to any file would now fail.
    try:
        visitor.open().upload("big.csv", b"a,b\n" + b"1.2345678,2.3456789\n8.7654321,9.8765432\n" * 75_000)
        visitor.shows("big.csv: 150,000 rows")
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, (soft, hard))
