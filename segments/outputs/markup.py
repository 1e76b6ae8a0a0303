"""Users' text in HTML."""

import re
from html import escape


def inert(text: str) -> str:
    """JupyterLab ignores the classes that hold MathJax off, but LaTeX never runs across elements."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(text))
