"""The explorer as one HTML file, which needs no server and no network."""

import base64
from dataclasses import dataclass, field
from functools import cache
from html import escape
from os import PathLike
from pathlib import Path

import msgspec

from algorithms.progress import Progress, no_progress, stage
from data.files import write_files
from data.writing.offline import OFFLINE_HEAD

from .exploration import Exploration
from .view import View

_MOST_DESCRIBED = 24

_PAGE = """{head}
<title>{title}</title>
<style>
:root {{
  color-scheme: light dark; --ex-above: 70px; --ex-key: 300px; --st-font: system-ui, sans-serif;
  --st-text-color: #1f2633; --st-background-color: #fff; --st-primary-color: #2563c8;
}}
@media (prefers-color-scheme: dark) {{
  :root {{ --st-text-color: #e8ebf1; --st-background-color: #11151c; }}
}}
body {{ margin: 12px 16px; color: var(--st-text-color); background: var(--st-background-color); }}
h1 {{ margin: 0 0 10px; font: 650 18px/1.4 var(--st-font); overflow-wrap: anywhere; }}
</style>
</head>
<body>
<main><h1>{title}</h1></main>
<script type="module">{script}
$explorer.showOffline(document.querySelector("main"), {content});
</script>
</body>
</html>
"""


@cache
def script() -> str:
    """Defines `$explorer`. `npm run bundle` builds it from ui/web/explorer/."""
    return Path(__file__).with_name("bundle.js").read_text("utf-8")


@dataclass(frozen=True)
class Explorer:
    """One HTML page, which holds the rows and works offline. A notebook shows it in a frame."""

    html: str = field(repr=False)
    height: int = 720

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Cluster Lab explorer" sandbox="allow-scripts allow-downloads" width="100%" '
            f'height="{int(self.height)}" style="border:0" srcdoc="{escape(self.html)}"></iframe>'
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page to a file.

        Parameters
        ----------
        path
            Such as "customers.html". Whoever has the file has all the rows.
        """
        write_files(Path(path).parent, {Path(path).name: self.html.encode()})


def explore(exploration: Exploration, view: View | None = None, progress: Progress = no_progress) -> Explorer:
    """The segments and the opening selection have the words of the cards. The page words any other itself."""
    view = view or View()
    parts = [exploration.part(slot, stage(progress, 0, 0.7)) for slot in exploration.slots]
    views = [view, *map(exploration.showing_segment, range(min(len(exploration.names), _MOST_DESCRIBED)))]
    words = []
    for at, each in enumerate(views):
        progress(0.7 + 0.3 * at / len(views), "Describing the segments")
        words += exploration.words(each)
    content = {
        "cue": exploration.cue(view, exploration.slots),
        "parts": [base64.b64encode(part).decode() for part in parts],
        "words": words,
    }
    # With no "<", no cell can end the script.
    text = msgspec.json.encode(content).decode().replace("<", "\\u003c")
    title = escape(exploration.analysis.table.name)
    return Explorer(_PAGE.format(head=OFFLINE_HEAD, title=title, script=script(), content=text))
