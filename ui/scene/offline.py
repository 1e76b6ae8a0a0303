"""A run or a course as a page that plays offline, and a run as a GIF."""

import base64
import io
import json
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from PIL import Image

from algorithms import UserError
from data.writing.offline import OFFLINE_HEAD

from . import assets

MAX_FRAMES = 80
MAX_PIXELS = 1_500_000

_PAGE = """{head}
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>{before}<div id="player"></div>{after}</main>
<script type="module">{script}
$main.playOffline(document.getElementById("player"), {runs});
</script>
</body>
</html>
"""


def offline_page(title: str, scene: bytes, before: str = "", after: str = "") -> bytes:
    """`before` and `after` are HTML to put around the player."""
    return course_page(title, {"run": scene}, before, after)


def course_page(title: str, scenes: Mapping[str, bytes], before: str = "", after: str = "") -> bytes:
    """The scenes by the names of their steps. An author's words travel only in their cues, never as HTML."""
    return _PAGE.format(
        head=OFFLINE_HEAD,
        title=escape(title),
        style=assets.style("player") + assets.style("offline"),
        script=assets.script(),
        runs=json.dumps([(name, base64.b64encode(scene).decode()) for name, scene in scenes.items()]),
        before=before,
        after=after,
    ).encode()


def gif(pictures: Iterable[Image.Image], milliseconds: list[int]) -> bytes:
    # Dithering would make the flat regions crawl from frame to frame.
    first, *rest = (picture.convert("RGB").quantize(255, dither=Image.Dither.NONE) for picture in pictures)
    out = io.BytesIO()
    first.save(out, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)
    return out.getvalue()


def animation(frames: Any) -> bytes:
    """A looping GIF from the browser's frames, each a base64 `png` and its `milliseconds`."""
    try:
        times = [min(max(int(frame["milliseconds"]), 20), 5000) for frame in frames[:MAX_FRAMES]]
        return gif((_picture(frame["png"]) for frame in frames[:MAX_FRAMES]), times)
    except (OSError, ValueError, TypeError, LookupError, Image.DecompressionBombError):
        raise UserError("The GIF could not be made from this window. Try again in a smaller one.") from None


def _picture(encoded: str) -> Image.Image:
    picture = Image.open(io.BytesIO(base64.b64decode(encoded)), formats=["PNG"])
    if picture.width * picture.height > MAX_PIXELS:
        raise ValueError("too large")
    return picture
