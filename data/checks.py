"""What a setting may hold: its default, its widget's range, and the type that msgspec checks."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import GenericAlias
from typing import Annotated, Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Meta

from algorithms import UserError

Value = TypeVar("Value")
Amount = TypeVar("Amount", int, float)


class Spec(ABC, Generic[Value]):
    default: Value

    @property
    @abstractmethod
    def annotation(self) -> Any: ...

    @property
    @abstractmethod
    def wanted(self) -> str:
        """What is allowed, in words."""

    def check(self, name: str, value: Any) -> Value:
        """The value in its stored form, or a `UserError` that calls it `name`."""
        try:
            checked: Value = msgspec.convert(value, self.annotation)
        except (msgspec.ValidationError, UnicodeError):
            raise UserError(f"{name} must be {self.wanted}.") from None
        return checked


@dataclass(frozen=True)
class Number(Spec[Amount]):
    """A whole number if the default is one."""

    default: Amount
    low: Amount
    high: Amount

    @cached_property
    def annotation(self) -> Any:
        return Annotated[type(self.default), Meta(ge=self.low, le=self.high)]

    @property
    def wanted(self) -> str:
        noun = "whole number" if isinstance(self.default, int) else "number"
        return f"a {noun} from {self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class Choice(Spec[str]):
    options: Mapping[str, str]
    """Each with its label. The first is the default."""
    default: str = field(init=False)

    def __post_init__(self) -> None:
        vars(self)["default"] = next(iter(self.options))

    @cached_property
    def annotation(self) -> Any:
        return Literal[tuple(self.options)]

    @property
    def wanted(self) -> str:
        return f"one of {', '.join(self.options)}"

    def starting_at(self, default: str) -> "Choice":
        return Choice({default: self.options[default], **self.options})


def one_of(**options: str) -> Choice:
    return Choice(options)


@dataclass(frozen=True)
class Switch(Spec[bool]):
    default: bool
    annotation = bool
    wanted = "true or false"


@dataclass(frozen=True)
class Text(Spec[str]):
    longest: int
    letters: str | None = None
    default: str = ""

    @cached_property
    def annotation(self) -> Any:
        # A browser's event can hold a lone surrogate; a page cannot.
        letters = re.escape(self.letters) if self.letters else r"^\ud800-\udfff"
        return Annotated[str, Meta(max_length=self.longest, pattern=rf"\A[{letters}]*\Z")]

    @property
    def wanted(self) -> str:
        return f"text of at most {self.longest:,} allowed characters"


@dataclass(frozen=True)
class Many(Spec[tuple[Value, ...]]):
    item: Spec[Value]
    most: int
    default: tuple[Value, ...] = ()

    @cached_property
    def annotation(self) -> Any:
        return Annotated[GenericAlias(tuple, (self.item.annotation, ...)), Meta(max_length=self.most)]

    @property
    def wanted(self) -> str:
        return f"a list of at most {self.most} items, each {self.item.wanted}"
