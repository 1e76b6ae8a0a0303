import re

import pytest

from ui.scene.assets import WEB


@pytest.mark.parametrize("sheet", sorted(WEB.glob("*.css")), ids=lambda sheet: sheet.name)
def test_no_rule_has_the_browser_restyle_the_page_at_every_run(sheet):
    """Streamlit changes each element's class in a run, and its content with it."""
    css = re.sub(r"/\*.*?\*/", "", sheet.read_text("utf-8"), flags=re.DOTALL)
    any_descendant = r"(?:\[class\*=[^\]]*\]|:has\([^)]*\))[ >]+(?:\*|:has\(|:not\()[^{]*"
    assert re.findall(any_descendant, css) == []
