"""A partition's labels as a short text, for links, saved files and scripts."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from algorithms import UserError


def labels_to_text(labels: ArrayLike) -> str:
    """A byte a row, deflated. Labels run from -1, for noise, to 254."""
    content = (np.asarray(labels, dtype=np.intp) + 1).astype(np.uint8).tobytes()
    return base64.b64encode(zlib.compress(content)).decode()


def labels_from_text(text: str, n_rows: int) -> NDArray[np.intp]:
    try:
        content = zlib.decompressobj().decompress(base64.b64decode(text), n_rows + 1)
    except (ValueError, zlib.error):
        content = b""
    if len(content) != n_rows:
        raise UserError("The kept clusters do not fit these rows. Choose a number of segments.")
    return np.frombuffer(content, dtype=np.uint8).astype(np.intp) - 1
