"""Arriving by an address."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from algorithms import UserError
from data.files import read_file
from lab.links import from_token

from .lab import Lab

FILE_VARIABLE = "CLUSTERLAB_FILE"


def arrive(page: str, query: Mapping[str, str]) -> Lab:
    lab = Lab(page)
    token, lesson = query.get("s"), query.get("lesson")
    lab.connection.blank = token is None and lesson is None and FILE_VARIABLE not in os.environ
    if token is not None:
        open_link(lab, token, amend=True)
    elif lesson is not None:
        lab.open_lesson(lesson, amend=True)
    elif FILE_VARIABLE in os.environ:
        path = Path(os.environ[FILE_VARIABLE])
        try:
            lab.use_file(read_file(path), path.name)
        except UserError as error:
            lab.tell(str(error))
        except OSError as error:
            lab.tell(f"{path.name} could not be opened: {error.strerror}.")
    return lab


def open_link(lab: Lab, token: str, amend: bool = False) -> None:
    """On the page that its address names."""
    lab.restore(lambda: replace(from_token(token), page=lab.screen.page), amend=amend, resume=True)
