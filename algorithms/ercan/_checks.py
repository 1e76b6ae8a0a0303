"""Argument checks that the estimator and the sensitivity map share."""

from typing import Any

from ..common import UserError, check_count, check_positive
from ._run import MAX_MOVES


def check_neighbors(value: Any) -> int | str:
    if not isinstance(value, str):
        return check_count("n_neighbors", value)
    if value not in ("best", "auto"):
        raise UserError(f"n_neighbors must be 'best', 'auto' or a whole number of at least 1; got {value!r}.")
    return value


def check_eta(value: Any) -> float:
    eta = check_positive("eta", value)
    if not 1e-12 <= eta <= 1e12:
        raise UserError(f"eta must be between 1e-12 and 1e12; got {value!r}.")
    return eta


def check_moves(value: Any) -> str | None:
    if value is not None and (not isinstance(value, str) or set(value) - {"D", "H"}):
        raise UserError(f"moves must be None or a string of D (double λ) and H (halve λ); got {value!r}.")
    if value is not None and len(value) > MAX_MOVES:
        raise UserError(f"moves can hold at most {MAX_MOVES} moves; got {len(value)}.")
    return value
