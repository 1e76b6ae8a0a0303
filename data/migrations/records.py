"""The JSON part of a link or saved file of formats 1 to 3, made into that of format 4."""

from typing import Any


def upgrade(state: Any, version: int) -> None:
    """In place, before it is checked: what is malformed is left for the check to refuse."""
    if version >= 4 or not isinstance(state, dict):
        return
    source = state.get("source")
    if isinstance(source, dict) and source.get("kind") == "file":
        # Format 1 names columns as the first reading rules did. Formats 2 and 3 leave the second unsaid.
        if isinstance(options := source.setdefault("options", {}), dict):
            options.setdefault("rules", min(version, 2))
        _keep_rows_and_columns(state)
    elif source is None:  # The browser kept the file apart.
        _keep_rows_and_columns(state)
    match state:
        case {"settings": {"clusterer": "ercan"} as settings}:
            settings["clusterer"] = "cut"  # Choose k ran the cut search under ERCAN's name.
    match state:
        case {"settings": {"segments_view": "members" | "k"} as settings}:
            del settings["segments_view"]  # What those views showed is now in the first.
    match state:
        case {"course": {"steps": list(steps)}}:
            for step in steps:
                if isinstance(step, dict):
                    upgrade(step.get("state"), version)


def _keep_rows_and_columns(state: dict[str, Any]) -> None:
    if isinstance(preparation := state.setdefault("preparation", {}), dict):
        preparation["earlier_columns"] = True
        if isinstance(by := preparation.get("by"), dict):
            by |= dict.fromkeys(
                ("keep_cancelled", "keep_far_dates", "keep_stand_in_ids", "sum_every_line"), True
            )
