"""What a visitor has chosen in the explorer, as it is stored."""

from collections.abc import Container
from typing import Annotated, Any, Self, TypeAlias

import msgspec

from algorithms import UserError
from data.conditions import Condition, columns_of

Conditions: TypeAlias = Annotated[tuple[Condition, ...], msgspec.Meta(max_length=100)]


class View(msgspec.Struct, frozen=True, omit_defaults=True):
    """None leaves the axes to the answer, and colours by segment."""

    x: str | None = None
    y: str | None = None
    colour: str | None = None
    selection: Conditions = ()
    held: Conditions = ()
    """A selection to compare the present one with."""
    row: int | None = None
    """The position in the table of the row that is marked."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        """A view that cannot be read is the opening one, since no answer depends on it."""
        try:
            return msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError:
            return cls()

    @classmethod
    def from_browser(cls, record: Any) -> Self:
        try:
            return msgspec.convert(record, cls)
        except msgspec.ValidationError:
            raise UserError("That selection is too intricate to keep. Remove a part of it.") from None

    def to_text(self) -> str:
        return "" if self == View() else msgspec.json.encode(self).decode()

    def to_browser(self) -> dict[str, Any]:
        return {"selection": [], "held": [], **msgspec.to_builtins(self)}

    def having(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def within(self, columns: Container[str]) -> Self:
        """Without what names any other column, such as the segments before an edit."""

        def holding(conditions: Conditions) -> Conditions:
            return tuple(each for each in conditions if all(name in columns for name in columns_of([each])))

        has_axes = self.x in columns and self.y in columns
        return self.having(
            x=self.x if has_axes else None,
            y=self.y if has_axes else None,
            colour=self.colour if self.colour in columns else None,
            selection=holding(self.selection),
            held=holding(self.held),
        )
