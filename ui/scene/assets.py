"""The browser's code and styles, as text to put into a page."""

from functools import cache
from pathlib import Path

WEB = Path(__file__).parent.parent / "web"


@cache
def script() -> str:
    """Defines `$main`, which holds the exports of main.js. `npm run bundle` writes it."""
    return (WEB / "bundle.js").read_text("utf-8")


@cache
def style(name: str) -> str:
    return (WEB / f"{name}.css").read_text("utf-8")
