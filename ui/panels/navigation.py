"""The catalog's pages, as Streamlit's navigation."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from data.catalog import PAGED
from data.settings import PAGES

_FOLDER = Path(__file__).parents[2] / "pages"


def navigate() -> tuple[StreamlitPage, dict[str, StreamlitPage]]:
    """The page that was asked for, and all pages by name."""
    pages: dict[str, StreamlitPage] = {}
    # The default page answers only at the root, so its own name needs a page that leads there.
    groups = {"": [st.Page(lambda: None, url_path=PAGES[0], title="Data", visibility="hidden")]}
    for name, (entry, page) in PAGED.items():
        home = name == PAGES[0]
        pages[name] = st.Page(
            _FOLDER / f"{name}.py", title=entry.name, url_path="home" if home else name, default=home
        )
        groups.setdefault(page.group, []).append(pages[name])
    return st.navigation(groups, position="top"), pages
