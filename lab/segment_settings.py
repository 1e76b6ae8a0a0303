"""The settings of the Segments page."""

import json
from collections.abc import Mapping
from string import ascii_letters, digits
from typing import Any

from data.checks import Choice, Many, Number, Switch, Text, one_of

from .specs import MAX_K, Change, Setting

SEGMENTS_VIEW = Setting(
    "segments_view",
    Choice(
        {
            "overview": "Who they are",
            "differences": "How they differ",
            "columns": "Columns",
            "new": "New rows",
            "changes": "What changed",
            "watch": "Watch",
        }
    ),
)

SEGMENTS_BY = Setting("segments_by", Text(40))
"""The key of the method that made them, if they come from another page."""
SEGMENT_LABELS = Setting("segment_labels", Text(1_500_000, f"{ascii_letters}{digits}+/="), about_data=True)
"""That page's partition, as `labels_to_text` gives it, until a model has been made of it."""
SEGMENT_COUNTS = Setting("segment_counts", Many(Number(2, 2, MAX_K), 2))
"""How many segments to look for, or the least and the most. With none, the search chooses."""
MIN_PERCENT = Setting("min_percent", Number(0, 0, 50))
SEGMENT_EXAMPLES = Setting("segment_examples", Many(Text(500), MAX_K))
"""The rows given to More like these, as entries of `lab/names.py`."""
SEGMENT_NAMES = Setting("segment_names", Many(Text(500), MAX_K))
"""The typed names, as entries of `lab/names.py`."""

SEGMENT_MODEL = Setting("segment_model", Text(5_000_000))
"""The model on the page, as `Model.to_text` gives it. It is made once and then replayed."""
MODEL_REQUEST = Setting("model_request", Text(40))
"""A checksum of what the search was asked for. Once something else is asked for, the model is made anew."""
MODEL_FITS = Setting("model_fits", Switch(False), about_data=True)
"""Whether the prepared rows are still those that the model was made from."""
SEGMENTS_OF_ALL_ROWS = Setting("segments_of_all_rows", Text(6_000_000))
"""While only a part of the rows is in use, the settings that made the segments of all of them, as JSON."""

EXPLORER = Setting("explorer", Text(100_000))
"""The explorer's axes, colour and selection. It names columns, so it outlasts a change of the preparation."""
SEGMENTS_MAP = Setting(
    "segments_map", one_of(map="Whichever shows more", pca="PCA", neighbours="Neighbour map"), about_data=True
)
"""The axes of a link that has no state of the explorer."""

_OF_AN_ANSWER: tuple[Setting[Any], ...] = (
    *(SEGMENTS_BY, SEGMENT_COUNTS, MIN_PERCENT, SEGMENT_EXAMPLES, SEGMENT_NAMES),
    *(SEGMENT_MODEL, MODEL_REQUEST),
)
SEGMENT_SETTINGS = (*_OF_AN_ANSWER, SEGMENT_LABELS, MODEL_FITS, SEGMENTS_OF_ALL_ROWS, EXPLORER, SEGMENTS_MAP)


def set_aside(settings: Mapping[str, Any]) -> Change:
    return SEGMENTS_OF_ALL_ROWS.to(json.dumps({each.name: settings[each.name] for each in _OF_AN_ANSWER}))


def taken_back(text: str) -> list[Change]:
    """What was set aside. Nothing if the text is not whole, and the segments are then found anew."""
    try:
        values = json.loads(text)
        return [each.to(values[each.name]) for each in _OF_AN_ANSWER]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
