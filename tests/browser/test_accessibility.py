import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT
from lab.catalog import PAGED

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
OURS = ".cl-root, .cl-notice, .cl-remark, .cl-about, .st-key-gallery"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def assert_accessible(visitor, name):
    found = visitor.page.evaluate("(ours) => axe.run(ours, { resultTypes: ['violations'] })", OURS)[
        "violations"
    ]
    serious = [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]
    assert serious == [], name
    if name != "dataset" and visitor.page.locator(".cl-transport:visible").count():
        expect(visitor.page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport()
    main = visitor.page.get_by_test_id("stMain")
    assert main.evaluate("(main) => main.scrollWidth <= main.clientWidth"), name


@pytest.mark.parametrize(
    "device", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"]
)
def test_our_markup_has_no_serious_finding_and_fits_the_width(arrive, require, device):
    require(AXE.exists(), "axe-core (npm ci)")
    visitor = arrive(**device).open_state("softmax", "twenty", k=3, lesson="soft")
    visitor.page.evaluate(AXE.read_text())
    assert_accessible(visitor, "a lesson")
    for name in reversed(PAGED):
        assert_accessible(visitor.jump(name), name)
    assert_accessible(visitor.upload("mine.csv", b"Shops\na,b\n1.5,2\n2.5,3\n4.5,1\n"), "dataset")
    assert_accessible(visitor.view("Draw"), "dataset")
