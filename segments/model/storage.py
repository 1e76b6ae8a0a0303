"""Records as JSON and back. msgspec checks them against their classes, and nothing in them is run."""

from dataclasses import fields
from typing import Any, TypeVar, get_origin

import msgspec
import numpy as np

from algorithms.classifiers import Classifier

Record = TypeVar("Record")
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
"""What a record that has been altered can raise when it is read or tried. msgspec's errors are among them."""


class Tagged:
    """A classifier that is stored with its kind, as msgspec cannot tell dataclasses apart."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier


def to_json(record: object) -> bytes:
    """NaN becomes null."""
    return msgspec.json.encode(record, enc_hook=_plain)


def converted(plain: object, kind: type[Record]) -> Record:
    return msgspec.convert(plain, kind, dec_hook=_typed)


def require(holds: object) -> None:
    if not holds:
        raise ValueError("The parts of the record do not fit together.")


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Tagged):
        own = value.classifier
        return {"kind": own.kind} | {each.name: getattr(own, each.name) for each in fields(own)}
    raise NotImplementedError(type(value))


def _typed(kind: type, plain: Any) -> Any:
    if kind is Tagged:
        return Tagged(converted(plain, Classifier.kinds[plain["kind"]]))
    if np.ndarray not in (kind, get_origin(kind)):
        raise NotImplementedError(kind)
    cells = np.array(plain, dtype=object)
    types = set(map(type, cells.flat))
    require(cells.ndim and (types == {bool} or types <= {int, float, type(None)}))
    if types == {bool}:
        return cells.astype(bool)
    return cells.astype(np.intp if types == {int} else np.float64)
