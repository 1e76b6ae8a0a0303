"""The host's own tables."""

from dataclasses import replace

import numpy as np
import pytest

from algorithms import UserError
from data.sources import Upload
from lab.course import Course, Snapshot, Step
from lab.hosted import TABLES_VARIABLE, hosted_files, hosted_table
from lab.links import from_file, from_link, to_file, to_link
from ui.session.lab import Lab
from ui.session.tokens import tokens_of

ROWS = b"a,b\n1.5,2\n1.7,2.2\n8.5,9\n8.7,9.5\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tables := tmp_path / "tables").mkdir()
    (tables / "class.csv").write_bytes(ROWS)
    monkeypatch.setenv(TABLES_VARIABLE, str(tables))
    return tables


def test_a_link_is_short_at_any_size_and_all_visitors_share_the_bytes(folder):
    (folder / "large.csv").write_bytes(np.random.default_rng(0).bytes(3_000_000))
    snapshot = Snapshot("kmeans", hosted_table("large.csv"))
    link = to_link(snapshot, "http://host")
    assert link.startswith("http://host/kmeans?s=")
    assert len(link) < 250
    assert from_link(link) == snapshot
    assert from_link(link).source.content is snapshot.source.content


def test_a_link_reaches_only_the_tables_in_the_folder(folder):
    outside = folder.parent / "outside.csv"
    (folder / "inner").mkdir()
    for path in (outside, folder / ".hidden.csv", folder / "inner" / "deep.csv", folder / "notes.toml"):
        path.write_bytes(ROWS)
    (folder / "leads out.csv").symlink_to(outside)
    assert list(hosted_files()) == ["class.csv"]
    table = hosted_table("class.csv")
    for name in (
        "../outside.csv",
        str(outside),
        ".hidden.csv",
        "inner/deep.csv",
        "notes.toml",
        "leads out.csv",
    ):
        link = to_link(Snapshot(source=replace(table, name=name)), "http://host")
        assert from_link(link).source.content == b""


@pytest.mark.parametrize(("now", "message"), [(ROWS + b"4,4\n", "has changed"), (None, "does not have")])
def test_a_table_that_has_changed_or_gone_is_named_and_a_saved_file_still_opens(folder, now, message):
    snapshot = Snapshot("kmeans", hosted_table("class.csv"))
    link, saved = to_link(snapshot, "http://host"), to_file(snapshot)
    assert from_file(saved) == snapshot
    (folder / "class.csv").unlink()
    if now:
        (folder / "class.csv").write_bytes(now)
    lab = Lab("kmeans")
    lab.restore(lambda: from_link(link))
    lab.commit()
    assert message in lab.notices[0][0]
    assert lab.state.page == "dataset"
    with pytest.raises(UserError, match=message):
        from_link(link).dataset()
    assert from_file(saved).source == Upload(ROWS, "class.csv", private=False)


def test_a_course_skips_a_changed_table_until_its_rows_are_uploaded(folder):
    course = Course().adding(
        [Step("", Snapshot("kmeans", hosted_table("class.csv"))), Step("", Snapshot("tell"))]
    )
    link = to_link(course.opening(), "http://host")
    (folder / "class.csv").write_bytes(ROWS + b"4,4\n")
    lab = Lab("kmeans")
    lab.restore(lambda: from_link(link))
    opened = lab.state.course
    assert [step.snapshot.page for step in opened.ready] == ["tell"]
    assert "changed or gone" in opened.shortfall
    assert opened.supplied(hosted_table("class.csv")) == opened
    assert opened.supplied(Upload(ROWS, "old.csv")).sources[0] == Upload(ROWS, "class.csv")


def test_the_address_names_it_and_the_browser_keeps_no_copy(folder):
    lab = Lab("dataset")
    lab.use_hosted("class.csv")
    lab.commit()
    tokens = tokens_of(lab.state)
    assert from_link(f"?s={tokens.link}").source.content == ROWS
    assert (lab.state.page, lab.state.uploads, tokens.kept["content"], tokens.withheld) == (
        "segments",
        [],
        "",
        {},
    )
