"""The catalog's pages, as Streamlit's navigation."""

from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from lab.catalog import PAGED
from lab.settings import PAGES

_FOLDER = Path(__file__).parents[3] / "pages"


@cache
def _page(name: str) -> StreamlitPage:
    """Made once, since that asks the disk. Each run takes a copy, which Streamlit marks as its own."""
    home, title = name == PAGES[0], PAGED[name][0].name
    return st.Page(_FOLDER / f"{name}.py", title=title, url_path="home" if home else name, default=home)


def navigate() -> tuple[StreamlitPage, dict[str, StreamlitPage]]:
    """The page that was asked for, and all pages by name."""
    pages = {name: copy(_page(name)) for name in PAGED}
    # The default page answers only at the root, so its own name needs a page that leads there.
    groups = {"": [st.Page(lambda: None, url_path=PAGES[0], title="Data", visibility="hidden")]}
    for name, (_, page) in PAGED.items():
        groups.setdefault(page.group, []).append(pages[name])
    return st.navigation(groups, position="top"), pages
