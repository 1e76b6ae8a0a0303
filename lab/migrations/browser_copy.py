"""The browser's copy of format 1, which had one token for the pad and the course, and one for the file."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from algorithms import UserError
from data.sources import Drawing

from ..links import from_token, to_token

_LONGEST = 10_000_000


def upgraded_copy(kept: Mapping[str, Any]) -> Mapping[str, Any]:
    """With those under `aside`. A damaged token is left for the caller to pass over."""
    if "aside" in kept:
        return kept
    state, pad, file = kept.get("state"), kept.get("drawing"), kept.get("file")
    aside = [("drawing", pad), ("course", pad), ("file", file)]
    with suppress(UserError):
        main = from_token(str(state), _LONGEST)
        if isinstance(main.source, Drawing):
            aside.append(("drawing", state))
        elif main.source is None:  # The file was in use.
            state = to_token(replace(main, source=from_token(str(file), _LONGEST).source))
    parts = [{"role": role, "token": token, "content": kept.get("content")} for role, token in aside]
    return {**kept, "state": state, "aside": parts}
