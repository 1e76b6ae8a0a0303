"""All that the holder of segments should know about how their table was read and prepared."""

from data import Prepared, Table
from data.automatic.gaps import open_doubts
from data.summarising import Summarised, repeating_id


def warnings_of(table: Table, prepared: Prepared, for_python: bool = True) -> list[str]:
    repeat = repeating_id(table)
    return [
        *(
            [repeat.sentence + f" For one row each, pass by={repeat.column!r}." * for_python]
            if repeat
            else []
        ),
        *((*table.log.warnings, table.notes[0]) if isinstance(table, Summarised) else ()),
        *open_doubts(table, prepared.recipe),
        *prepared.warnings,
        *(decision.sentence for decision in prepared.decisions),
    ]


def warnings_to_save(prepared: Prepared) -> list[str]:
    """Those about columns. The others may name rows, which a saved file does not."""
    return [*prepared.warnings, *(each.sentence for each in prepared.decisions if each.columns)]
