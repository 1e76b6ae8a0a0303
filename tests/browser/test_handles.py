"""Dragging the dendrogram's cut and DBSCAN's ε."""

from playwright.sync_api import expect
from sklearn.cluster import DBSCAN

from data.examples import TWENTY_POINTS


def test_the_cut_follows_the_pointer_and_what_is_seen_is_downloaded(visitor):
    visitor.open_state("hierarchy", "six", k=2, linkage="single")
    visitor.drag([(2, 0.43), (2, 0.3)], "tree", release=False)
    visitor.says("3 clusters remain")
    visitor.page.mouse.up()
    expect(visitor.app.get_by_role("spinbutton", name="Clusters k")).to_have_value("3")
    visitor.idle().key("ArrowLeft").says("4 clusters remain")
    assert visitor.rows()["cluster"].astype(int).tolist() == visitor.layer("points", "labels").tolist()


def test_dragging_the_radius_runs_it(visitor):
    visitor.open_state("dbscan", "twenty", eps=0.3, min_samples=4)
    visitor.drag([(50, 0.3), (50, 0.56)], "curve", release=False)
    visitor.says("of the points are core points")
    visitor.page.mouse.up()
    visitor.says("Done:")
    eps = float(visitor.idle().app.get_by_role("spinbutton", name="Radius ε").input_value())
    assert abs(eps - 0.56) < 0.02
    expected = DBSCAN(eps, min_samples=4).fit_predict(TWENTY_POINTS)
    assert visitor.layer("points", "labels").tolist() == expected.tolist()
