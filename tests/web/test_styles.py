import re

import pytest

from ui.scene.assets import WEB

ADAPTER = WEB / "shell" / "streamlit.js"
SOURCES = [path for path in WEB.rglob("*.*s") if path.name != "bundle.js" and path != ADAPTER]


@pytest.mark.parametrize("sheet", sorted(WEB.glob("*.css")), ids=lambda sheet: sheet.name)
def test_no_rule_has_the_browser_restyle_the_page_at_every_run(sheet):
    """Streamlit changes each element's class in a run, and its content with it."""
    css = re.sub(r"/\*.*?\*/", "", sheet.read_text("utf-8"), flags=re.DOTALL)
    any_descendant = r"(?:\[class\*=[^\]]*\]|:has\([^)]*\))[ >]+(?:\*|:has\(|:not\()[^{]*"
    assert re.findall(any_descendant, css) == []


def test_only_the_adapter_knows_streamlits_test_ids():
    private = re.compile(r"data-test|dataset\.test|\.st[A-Z]")
    assert [path.name for path in SOURCES if private.search(path.read_text("utf-8"))] == []


def test_only_parts_that_the_adapter_knows_are_named():
    known = re.findall(r'^  "?([a-z-]+)"?: "', ADAPTER.read_text("utf-8"), re.MULTILINE)
    used = {name for path in SOURCES for name in re.findall(r"(?<!`):--([a-z-]+)", path.read_text("utf-8"))}
    assert {"page", "html"} <= used <= set(known)
