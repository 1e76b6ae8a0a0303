"""Arriving by an address."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lab.links import from_token

from .lab import Lab

FILE_VARIABLE = "CLUSTERLAB_FILE"


def arrive(page: str, query: Mapping[str, str]) -> Lab:
    lab = Lab(page)
    token, lesson = query.get("s"), query.get("lesson")
    lab.connection.blank = token is None and lesson is None and FILE_VARIABLE not in os.environ
    if token is not None:
        lab.restore(partial(from_token, token), stay=True, amend=True)
    elif lesson is not None:
        lab.open_lesson(lesson, amend=True)
    elif FILE_VARIABLE in os.environ:
        path = Path(os.environ[FILE_VARIABLE])
        try:
            lab.use_file(path.read_bytes(), path.name)
        except OSError as error:
            lab.tell(f"{path.name} could not be opened: {error.strerror}.")
    return lab
