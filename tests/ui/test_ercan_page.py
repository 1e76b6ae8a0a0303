"""Which method ERCAN's page and Compare run, and what they call it."""

import numpy as np
import pytest

from algorithms import ERCAN, CutSearch
from data.dataset import Preparation, open_dataset
from data.sources import ExampleSource
from lab.catalog import CUT_DECIDES, methods
from lab.lessons import LESSONS, OPENING
from tests.ui.test_pages import offered, run
from ui.scene.ercan import play
from ui.scene.fits import Fit


def result(app):
    return offered(app, None)[0]


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_a_fresh_visit_and_every_lesson_have_the_papers_method():
    snapshots = [OPENING, *(step.snapshot for step in LESSONS.values())]
    assert not any(each.settings[CUT_DECIDES.name] for each in snapshots)
    X = open_dataset(OPENING.source, OPENING.preparation).prepared.X
    model = ERCAN(**methods(False)["ercan"].arguments(4, 0, len(X))).fit(X)
    assert not model.started_from_cut_
    assert {step.action for step in model.history_} == {"double", "halve", "stop"}


def test_a_link_that_does_not_say_keeps_auto_under_its_own_name():
    app = run("ercan", ExampleSource("scattered"), Preparation(), k=3)
    auto = result(app)
    assert "n_neighbors='auto'" in auto.code
    assert auto.summary.startswith("ERCAN (auto: the cut search)")
    assert methods(True)["ercan"].name == "ERCAN (auto)"
    assert "n_neighbors='best'" in result(press(app, "Run the paper's method")).code
    np.testing.assert_array_equal(result(press(app, "Use the cut search")).labels, auto.labels)
    assert (
        "n_neighbors=8" in result(app.select_slider(key="ercan_control_neighbours").set_value(8).run()).code
    )


@pytest.mark.parametrize(
    ("example", "k", "neighbours", "reason"),
    [
        ("blobs", 4, 10, None),
        ("scattered", 3, "best", "scatter ties the groups together"),
        ("scattered", 3, 8, "spent a component on"),
        ("nested", 3, 10, "The graph has 9 components, not 3"),
    ],
)
def test_a_failure_is_explained_with_the_cut_search_beside_it(example, k, neighbours, reason):
    view = open_dataset(ExampleSource(example), Preparation()).view
    models = ERCAN(k, n_neighbors=neighbours), CutSearch(k)
    scene = play(view, *(Fit("", "", model.fit(view.prepared.X)) for model in models))
    assert ("search" in [panel.area for panel in scene.panels]) == bool(reason)
    assert (reason or "λ is the penalty") in scene.note
