"""Printing users' text, which must not be able to steer the terminal."""

import re
from typing import TextIO

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""All but the tab and the line feed, and the marks that reverse the direction of writing."""


def say(text: str, stream: TextIO) -> None:
    shown = _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))
    # A console may lack the letters of a name.
    print(shown.encode(stream.encoding, "replace").decode(stream.encoding), file=stream)
