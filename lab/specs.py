"""The typed name of a setting, and the ranges that several settings share."""

from dataclasses import dataclass
from typing import Any, Generic

from data.checks import Amount, Choice, Many, Number, Spec, Switch, Text, Value, one_of  # noqa: F401

Change = tuple[str, Any]


@dataclass(frozen=True)
class Setting(Generic[Value]):
    """Links leave out a setting that is at its default, so a default must never change."""

    name: str
    spec: Spec[Value]
    about_data: bool = False
    """Whether it means nothing once the points are others."""

    def to(self, value: Value) -> Change:
        return self.name, self.spec.check(self.name, value)

    def reset(self) -> Change:
        return self.name, self.spec.default


MAX_K = 200
MAX_SEED = 2**31 - 1
ROW_NUMBER = Number(0, 0, 999_999)
COORDINATE = Number(0.0, -1e140, 1e140)
POSITION = Number(0.0, -1, 1e300)
"""A step's number (-1 is the last), or τ on the softmax page."""
