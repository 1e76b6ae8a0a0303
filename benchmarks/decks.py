"""Make a deck for each table in a folder, and check its names and where LibreOffice draws its words.

Run `python -m benchmarks.decks FOLDER [OUT]`. It needs `soffice` and `pdftotext`, and keeps the decks and
their PDFs in OUT. A fault is a word that lies over another, leaves its shape or the slide, or is broken.

Names are read in the way that is hardest on them: "high" must be above both the mean and the median to fit a
segment's own row, and above either to fit another's.
"""

import html
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pptx import Presentation

from algorithms import UserError
from data.absurd import is_absurd
from segments import FoundSegments, segment
from segments.measures.attributes import Condition

from .common import print_table

_WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')
_SLACK = 3
"""In points. A word's box is a little taller than its letters."""


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str = ""

    def overlaps(self, other: "Area") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across > _SLACK and down > max(_SLACK, (self.bottom - self.top) / 5)

    def holds(self, other: "Area") -> bool:
        beyond = (
            self.left - other.left,
            self.top - other.top,
            other.right - self.right,
            other.bottom - self.bottom,
        )
        return max(beyond) <= _SLACK


def drawn_words(pdf: Path) -> list[list[Area]]:
    """For each page."""
    boxes = subprocess.run(
        ["pdftotext", "-bbox", pdf, "-"], capture_output=True, text=True, check=True
    ).stdout
    return [
        [
            Area(float(a), float(b), float(c), float(d), html.unescape(text))
            for a, b, c, d, text in _WORD.findall(page)
        ]
        for page in boxes.split("<page ")[1:]
    ]


def _typed_words(slide: Any) -> set[str]:
    elements = [slide.element, *(shape.chart.element for shape in slide.shapes if shape.has_chart)]
    texts = [node.text or "" for each in elements for node in each.iter("{*}t", "{*}v")]
    return set(re.findall(r"[^\W\d_]+", " ".join(texts)))


def faults(slide: Any, words: list[Area], page: Area) -> Iterator[str]:
    numbers = [each for each in slide.slide_layout.slide_master.shapes if not each.is_placeholder]
    shapes = [
        Area(each.left.pt, each.top.pt, each.left.pt + each.width.pt, each.top.pt + each.height.pt)
        for each in (*slide.shapes, *numbers)
    ]
    typed = _typed_words(slide)
    for word in words:
        if not page.holds(word) or not any(shape.holds(word) for shape in shapes):
            yield f"“{word.text}” overflows"
        if not typed.issuperset(re.findall(r"[^\W\d_]{2,}", word.text)):
            yield f"“{word.text}” is broken or cut"
    for first, second in combinations(words, 2):
        if first.overlaps(second):
            yield f"“{first.text}” lies over “{second.text}”"


def check(decks: list[Path], out: Path) -> Iterator[tuple[str, int, list[str]]]:
    """For each deck its name, its number of slides and its faults."""
    profile = f"-env:UserInstallation={(out / 'office').resolve().as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "pdf",
        "--outdir",
        str(out),
        *map(str, decks),
    ]
    subprocess.run(command, capture_output=True, check=True)
    for path in decks:
        deck: Any = Presentation(str(path))
        page = Area(0, 0, deck.slide_width.pt, deck.slide_height.pt)
        pages = enumerate(zip(deck.slides, drawn_words(out / f"{path.stem}.pdf"), strict=True), 1)
        found = [
            f"slide {at}: {fault}" for at, (slide, words) in pages for fault in faults(slide, words, page)
        ]
        yield path.stem, len(deck.slides), found


def _readings(condition: Condition, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that fit the narrowest reading, and those that fit the widest."""
    if not condition.word:
        return condition.holds(numbers), condition.holds(numbers)
    known = numbers[~np.isnan(numbers)]
    lower, upper = sorted((np.median(known), known[~is_absurd(known)].mean()))
    q = dict(zip(range(101), np.percentile(known, range(101)), strict=True))
    return {
        "high": (numbers > upper, numbers > lower),
        "low": (numbers < lower, numbers < upper),
        "very high": (numbers > q[85], numbers > max(q[75], upper)),
        "very low": (numbers < q[15], numbers < min(q[25], lower)),
        "mid": ((q[25] <= numbers) & (numbers <= q[75]), (q[20] <= numbers) & (numbers <= q[80])),
    }[condition.word]


def fits(found: FoundSegments) -> Iterator[tuple[str, float, float]]:
    """Each name that claims something, with the shares of its own rows and of the others that it fits."""
    numbers = {each.attribute: each.numbers[found.prepared.rows] for each in found.analysis.values()}
    for cluster, (name, traits) in enumerate(zip(found.names, found.summary.traits, strict=True)):
        if conditions := [each.condition for each in traits if each.in_name]:
            narrow, wide = np.all([_readings(each, numbers[each.attribute]) for each in conditions], axis=0)
            is_own = found.clusters == cluster
            yield name, float(narrow[is_own].mean()), float(wide[~is_own].mean())


def _report(folder: Path, out: Path) -> Iterator[tuple[str, ...]]:
    names = {}
    for table in sorted(folder.iterdir()):
        try:
            found = segment(table)
        except UserError as error:
            print(f"{table.name} is refused: {error}")
            continue
        (path := out / f"{table.name.partition('.')[0]}.pptx").write_bytes(found.slides())
        shares = np.array([each[1:] for each in fits(found)]).reshape(-1, 2)
        worst = (f"{shares[:, 0].min():.0%}", f"{shares[:, 1].max():.0%}") if len(shares) else ("", "")
        names[path] = f"{len(shares)} of {found.k}", *worst
    for named, (name, count, found_faults) in zip(names.values(), check(list(names), out), strict=True):
        yield name, *named, str(count), str(len(found_faults)), "; ".join(found_faults[:4])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(sys.argv[2] if sys.argv[2:] else scratch)
        out.mkdir(parents=True, exist_ok=True)
        rows = list(_report(Path(sys.argv[1]), out))
    print_table(("Deck", "Named", "Least of its own", "Most others", "Slides", "Faults", "The first"), rows)
    sys.exit(any(row[-1] for row in rows))
