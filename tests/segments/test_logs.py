import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from data import By, labelled_csv, read_table
from data.dataset import Preparation, open_dataset
from data.sources import Upload
from lab.script import reproducing_script
from segments import Segments, segment


def purchases(seed=0, start="2023-01-01"):
    """Even customers buy often and to the end; odd ones bought little, early on."""
    random = np.random.default_rng(seed)
    customers = np.repeat(np.arange(60), [12, 2] * 30)
    days = np.where(customers % 2, random.integers(60, size=420), random.integers(360, size=420))
    log = pd.DataFrame(
        {
            "Customer": [f"C{each:02}" for each in customers],
            "Date": (pd.Timestamp(start) + pd.to_timedelta(days, "D")).strftime("%d.%m.%Y"),
            "Amount": (random.uniform(20, 30, 420) * np.where(customers % 2, 1, 3)).round(2),
        }
    )
    return log.set_axis([f"line {each}" for each in range(420)]).sample(frac=1, random_state=seed)


@pytest.fixture(scope="module")
def found():
    return segment(purchases(), k=2, by="Customer")


def test_each_line_has_its_customers_segment_and_members_are_customers(found):
    log, members = purchases(), found.members()
    assert found.labels.index.equals(log.index)
    assert len(members) == 60
    assert any("count from 2023-12" in warning for warning in found.warnings)
    assert list(found.labels) == list(members.set_index("Customer").cluster[log.Customer])
    assert adjusted_rand_score(log.Customer.str[1:].astype(int) % 2, found.labels) == 1


def test_kinds_of_customer_are_not_cut_up_by_their_number_of_orders():
    random = np.random.default_rng(0)
    customers = np.repeat(np.arange(600), 1 + random.poisson(1.5, 600))
    kinds = customers % 2
    days = pd.to_timedelta(random.integers(200, size=len(kinds)) + 500 * kinds, "D")
    amounts = ((20 + 130 * kinds) * random.lognormal(0, 0.25, len(kinds))).round(2)
    log = pd.DataFrame({"Customer": customers, "Date": pd.Timestamp("2023-01-01") + days, "Amount": amounts})
    assert adjusted_rand_score(kinds, segment(log, by="Customer").labels) == 1


def test_saved_segments_take_a_new_log_and_hold_no_ids(found):
    content = found.to_bytes()
    assert b"C01" not in content
    saved, later = Segments.from_bytes(content), purchases(1, "2025-01-01")
    later.iloc[0, 0] = None
    assigned = saved.assign(later)
    assert assigned.index.equals(later.index)
    assert assigned.unlike.dtype == bool
    assert pd.isna(assigned.cluster.iloc[0])
    by_parity = found.labels.groupby(purchases().Customer.str[1:].astype(int) % 2).first()
    assert list(assigned.cluster[1:]) == list(by_parity[later.Customer[1:].str[1:].astype(int) % 2])
    assert len(saved.assign(saved.rows_of(later))) == 60
    assert list(saved.assign(found.members()).cluster) == list(found.members().cluster)
    written = pd.read_csv(io.BytesIO(saved.assigned_csv(read_table(later.to_csv().encode(), "later.csv"))))
    assert list(written.cluster[1:]) == list(assigned.cluster[1:])


def test_an_altered_plan_is_refused(found):
    record = json.loads(found.to_bytes())
    record["model"]["plan"]["measures"][0]["statistic"] = "__init__"
    with pytest.raises(ValueError, match="altered"):
        Segments.from_bytes(json.dumps(record).encode())


def test_exports_offer_customers_and_lines(found):
    arguments = found.table, found.prepared, found.clusters
    assert len(pd.read_csv(io.BytesIO(labelled_csv(*arguments)))) == 60
    assert list(pd.read_csv(io.BytesIO(labelled_csv(*arguments, lines=True))).cluster) == list(found.labels)
    sheets = pd.read_excel(io.BytesIO(found.workbook()), None, engine="openpyxl")
    assert len(sheets["Rows"]) == 60
    assert list(sheets["Lines"].cluster_name) == [found.names[each] for each in found.labels]


def test_the_script_summarises_and_leaves_out_as_the_page_did(tmp_path, monkeypatch):
    content = purchases().to_csv(index=False, sep=";", decimal=",").encode()
    preparation = Preparation(by=By("Customer", as_of="2024-01-31"), leave_out=("C07",))
    dataset = open_dataset(Upload(content, "log.csv", typed=True), preparation)
    monkeypatch.chdir(tmp_path)
    script = {}
    exec(reproducing_script(dataset, "labels = (X[:, 0] > 0).astype(int)"), script)
    assert np.array_equal(script["X"], dataset.prepared.X)
    customers = pd.read_csv("clustered.csv", sep=";", decimal=",")
    assert np.allclose(customers["Mean Amount"], dataset.table.frame["Mean Amount"])
    lines = pd.read_csv("clustered-lines.csv", sep=";")
    assert list(lines.cluster.isna()) == list(lines.Customer == "C07")


@pytest.mark.parametrize(
    "lose", [lambda log: log.assign(Status=None), lambda log: log.drop(columns="Status")]
)
def test_a_later_log_without_its_statuses_gives_only_guesses(lose):
    log = purchases().assign(Status=np.where(np.arange(420) % 9, "Paid", "Cancelled"))
    found = segment(log, k=2, by="Customer")
    assert not found.assign(log)["filled"].any()
    assert found.assign(lose(log))["filled"].all()
    changes = found.compare(lose(log))
    assert changes.fits is None
    assert [each.kind for each in changes.notices if each.severity == "doubt"] == ["no status"]
