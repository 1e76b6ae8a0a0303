"""How much room text takes on a slide. Lengths are in inches, and type in points."""

import re
import unicodedata
from functools import lru_cache

LEADING = 1.2
_WIDTHS = {
    letter: width
    for width, letters in {
        0.23: "ijl'|‘’",
        0.28: " !,./:;I[]\\ft·",
        0.34: "()-r`{}“”",
        0.39: '"*°',
        0.5: "Jcksvxyz^",
        0.56: "#$0123456789?L_abdeghnopqu–",
        0.62: "+<=>FTZ~≠",
        0.67: "&ABEKPSVXY",
        0.73: "CDHNRUw",
        0.78: "GOQ",
        0.84: "Mm",
        0.95: "%W",
        1.02: "@…—→",
    }.items()
    for letter in letters
}
"""In ems of Arial, the template's font, rounded up."""
_BOLD, _SAFETY = 1.09, 1.02


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    def of(letter: str) -> float:
        if letter in _WIDTHS:
            return _WIDTHS[letter]
        return 1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.78 if letter.isupper() else 0.62

    return sum(map(of, text))


def width_of(text: str, size: float, bold: bool = False) -> float:
    return _ems(text) * size / 72 * (_BOLD if bold else 1) * _SAFETY


def widest_word(text: str, size: float, bold: bool = False) -> float:
    return max(width_of(word, size, bold) for word in _words(text))


def _words(text: str) -> list[str]:
    """Chinese and Japanese may break after any letter."""
    return re.findall(r"[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+", text) or [""]


def height_of(text: str, size: float, width: float, bold: bool = False) -> float:
    lines, used, space = 1, 0.0, width_of(" ", size, bold)
    for word in _words(text):
        length = width_of(word, size, bold)
        if used and used + length > width:
            lines, used = lines + 1, 0.0
        lines += int(length // width)
        used += length % width + space
    return lines * size * LEADING / 72
