"""The kinds of value that a link or a saved file may hold. Each checks a value that comes from outside."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from algorithms import UserError

Value = TypeVar("Value")
Checked = TypeVar("Checked", covariant=True)
Amount = TypeVar("Amount", int, float)


class Spec(Protocol[Checked]):
    @property
    def default(self) -> Checked: ...

    def check(self, name: str, value: Any) -> Checked:
        """The value in its stored form, or a `UserError` that calls it `name`."""


def _refuse(name: str, wanted: str) -> UserError:
    return UserError(f"{name} must be {wanted}.")


@dataclass(frozen=True)
class Number(Generic[Amount]):
    """A whole number if the default is one."""

    default: Amount
    low: Amount
    high: Amount

    def check(self, name: str, value: Any) -> Amount:
        whole = isinstance(self.default, int)
        if type(value) not in ((int,) if whole else (int, float)) or not self.low <= value <= self.high:
            raise _refuse(name, f"a {'whole ' * whole}number from {self.low:,} to {self.high:,}")
        return type(self.default)(value)


@dataclass(frozen=True)
class Choice:
    """Each option with its label. The first is the default."""

    options: Mapping[str, str]

    @property
    def default(self) -> str:
        return next(iter(self.options))

    def check(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise _refuse(name, f"one of {', '.join(self.options)}")
        return value

    def starting_at(self, default: str) -> "Choice":
        return Choice({default: self.options[default], **self.options})


def one_of(**options: str) -> Choice:
    return Choice(options)


@dataclass(frozen=True)
class Switch:
    default: bool

    def check(self, name: str, value: Any) -> bool:
        if not isinstance(value, bool):
            raise _refuse(name, "true or false")
        return value


@dataclass(frozen=True)
class Text:
    longest: int
    letters: str | None = None
    default: str = ""

    def check(self, name: str, value: Any) -> str:
        fits = isinstance(value, str) and len(value) <= self.longest
        if not fits or set(value) - set(self.letters or value):
            raise _refuse(name, f"text of at most {self.longest} allowed characters")
        if re.search("[\ud800-\udfff]", value):  # JSON can hold a lone surrogate; a page cannot.
            raise _refuse(name, "whole characters")
        return str(value)


@dataclass(frozen=True)
class Many(Generic[Value]):
    item: Spec[Value]
    most: int
    default: tuple[Value, ...] = ()

    def check(self, name: str, value: Any) -> tuple[Value, ...]:
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise _refuse(name, f"a list of at most {self.most} items")
        return tuple(self.item.check(f"Each of {name}", item) for item in value)


@dataclass(frozen=True)
class Pair:
    first: Spec[Any]
    second: Spec[Any]
    default: tuple[Any, ...] = ()

    def check(self, name: str, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise _refuse(name, "a pair")
        return self.first.check(name, value[0]), self.second.check(name, value[1])
