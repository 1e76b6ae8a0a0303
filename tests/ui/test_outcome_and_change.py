"""An outcome and a comparison, from the Segments page's menus to its links and its script."""

import subprocess
import sys

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from benchmarks.serving import ROOT
from data import By
from data.dataset import FOR_UPLOADS
from data.sources import Upload
from lab.course import Snapshot
from lab.links import from_file, to_file, to_token
from lab.script import reproducing_script
from lab.settings import complete
from segments import segment


def opened(frame, view="overview", **choices):
    source = Upload(frame.to_csv(index=False).encode(), "rows.csv")
    snapshot = Snapshot("segments", source, FOR_UPLOADS.changed(choices), complete({"segments_view": view}))
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params["s"] = to_token(from_file(to_file(snapshot)))
    return app.run().switch_page("pages/segments.py").run()


def said(app):
    assert not app.exception
    return " ".join(html.proto.body for html in app.get("html"))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def subscribers():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(100, size=(300, 3)), columns=["calls", "age", "texts"])
    churn = random.random(300) < np.where(frame["calls"] > 70, 0.8, 0.05)
    return frame.assign(refund=churn * 20 + random.integers(5, size=300), churn=np.where(churn, "yes", "no"))


def test_one_menu_gives_the_segments_of_the_function_and_of_the_script(tmp_path):
    frame = subscribers()
    app = opened(frame)
    labelled(app.selectbox, "Outcome to explain").select("churn").run()
    assert "refund" not in app.session_state.lab.dataset.prepared.chosen
    assert labelled(app.button, "Use it anyway")
    assert "Churn is highest in" in said(app)
    assert "were guided by “churn”" in said(app)

    lab, labels = app.session_state.lab, segment(frame, outcome="churn").labels.tolist()
    result = lab.screen.offered.first()
    assert result.labels.tolist() == labels
    (tmp_path / "rows.csv").write_bytes(lab.dataset.source.content)
    (tmp_path / "again.py").write_text(reproducing_script(lab.dataset, result.code), "utf-8")
    subprocess.run([sys.executable, "again.py"], cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}, check=True)
    assert pd.read_csv(tmp_path / "clustered.csv")["cluster"].tolist() == labels


def test_a_link_keeps_an_outcome_that_only_ranks():
    app = opened(subscribers(), outcome="churn", guided=False, ignoring=("refund",))
    assert "found without “churn”, and are only ranked" in said(app)
    assert app.session_state.lab.dataset.prepared.chosen == ("calls", "age", "texts")


def test_one_click_compares_the_two_halves_of_a_log():
    random = np.random.default_rng(0)
    days = np.datetime64("2024-01-01") + np.arange(366)
    log = pd.DataFrame({"Customer": random.integers(80, size=366), "Date": days})
    app = opened(log.assign(Amount=random.gamma(2, 20, 366).round()), "changes", by=By("Customer"))
    labelled(app.button, "Compare its two halves").click().run()
    assert "Then is this log up to 2024-07-01" in said(app)
    assert list(app.dataframe[0].value) == ["Customer", "then", "now"]
    labelled(app.selectbox, "Now").select("Gone").run()
    assert set(app.dataframe[0].value["Customer"]) == set(log["Customer"][:183]) - set(log["Customer"][183:])
