"""The saved-segments file, which docs/segments.md describes. It is only ever read as JSON, and checked."""

import json
from dataclasses import dataclass, fields

import numpy as np

from algorithms import UserError
from data.limits import check_bytes

from . import migrations
from .findings import Provenance
from .measures.summary import Summary
from .model.extent import Extent
from .model.model import VERSION, Model
from .model.storage import DAMAGE, converted, require, to_json

FORMAT, SUFFIX = "clusterlab-segments", ".segments.json"
ALTERED = "This file of segments is incomplete or has been altered. Save them again."


@dataclass(frozen=True, eq=False)
class Contents:
    names: list[str]
    provenance: Provenance
    model: Model
    extent: Extent
    summary: Summary


def to_bytes(saved: Contents) -> bytes:
    """A line for each key."""
    record = {"format": FORMAT, "version": VERSION} | {
        key.name: getattr(saved, key.name) for key in fields(saved)
    }
    lines = (b'"%s": %s' % (key.encode(), to_json(value)) for key, value in record.items())
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def from_bytes(content: bytes) -> Contents:
    if not content.strip():
        raise UserError("This file is empty. Save the segments again.")
    check_bytes(len(content), "The file")
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        if FORMAT.encode() in content[:200]:
            raise UserError(ALTERED)
        raise UserError(f"This is not a file of saved segments. Choose one whose name ends in {SUFFIX}.")
    version = record.get("version")
    if type(version) is int and version > VERSION:
        raise UserError(
            f"These segments were saved by a newer Cluster Lab (format {version}; this one reads {VERSION}). "
            "Open them where they were made, or update this app."
        )
    try:
        require(type(version) is int and version >= 1)
        saved = converted(record if version == VERSION else migrations.upgraded(record), Contents)
        _check(saved)
    except DAMAGE:
        raise UserError(ALTERED) from None
    return saved


def _check(saved: Contents) -> None:
    model, sizes = saved.model, saved.summary.sizes
    model.check()
    require(model.is_judged and len(saved.names) == model.k)
    require(sizes.shape == (model.k,) and sizes.dtype.kind == "i" and np.all(sizes > 0))
    require(saved.extent.points.shape[1] == len(model.recipe.coordinates))
