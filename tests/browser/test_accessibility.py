import pytest
from playwright.sync_api import expect

from benchmarks.serving import ROOT

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
OURS = ".cl-root, .cl-notice, .cl-remark, .cl-about, .st-key-gallery"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


@pytest.mark.parametrize(
    "device", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"]
)
def test_our_markup_has_no_serious_finding_and_fits_the_width(arrive, require, device):
    require(AXE.exists(), "axe-core (npm ci)")
    visitor = arrive(**device)
    for page, settings in (
        ("dataset", {}),
        ("dataset", {"data_view": "draw"}),
        ("softmax", {"lesson": "soft"}),
        ("choose_k", {}),
    ):
        visitor.open_state(page, **settings).page.evaluate(AXE.read_text())
        found = visitor.page.evaluate("(ours) => axe.run(ours)", OURS)["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], page
        if page != "dataset":
            expect(visitor.page.get_by_role("button", name="Play")).to_be_in_viewport()
        main = visitor.page.get_by_test_id("stMain")
        assert main.evaluate("(main) => main.scrollWidth <= main.clientWidth"), page
