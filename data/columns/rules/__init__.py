"""The one ordered table of rules, which gives every column its kind and role.

A heading only proposes: each rule that reads one also asks the values. No rule asks where a column stands.
"""

from collections.abc import Callable, Mapping

from ...table import Table
from ..evidence import Column
from . import contents, groups, identifiers, times, whole_table
from .verdict import Judged, Verdict, Verdicts

# The values of `automatic` for which a rule holds. A plain `prepare` clusters only numbers.
ALWAYS, AUTOMATIC, PLAIN = {True, False}, {True}, {False}

COLUMN_RULES: tuple[tuple[Callable[[Column], Verdict | None], set[bool]], ...] = (
    (contents.empty, ALWAYS),
    (contents.earlier_result, ALWAYS),
    (times.duration, AUTOMATIC),
    (times.written_date, ALWAYS),
    (groups.outcome, AUTOMATIC),
    (groups.sensitive, AUTOMATIC),
    (groups.label_that_is_a_category, AUTOMATIC),
    (groups.label, ALWAYS),
    (contents.tick_box, AUTOMATIC),
    (times.compact_time, AUTOMATIC),
    (times.circle, AUTOMATIC),
    (identifiers.code_of_a_few_things, AUTOMATIC),
    (identifiers.id_by_heading, ALWAYS),
    (contents.partly_text, ALWAYS),
    (contents.constant, ALWAYS),
    (times.date_by_heading, ALWAYS),
    (times.short_year, AUTOMATIC),
    (identifiers.row_numbers, ALWAYS),
    (times.compact_date, ALWAYS),
    (contents.sampling_weight, AUTOMATIC),
    (times.period, AUTOMATIC),
    (identifiers.id_by_values, AUTOMATIC),
    (identifiers.code_by_heading, ALWAYS),
    (identifiers.code_by_values, AUTOMATIC),
    (contents.number, ALWAYS),
    (contents.tags, AUTOMATIC),
    (contents.text, ALWAYS),
    (contents.levels, ALWAYS),
)
"""Each sees one column. The first that speaks decides, and the last always speaks."""

TABLE_RULES: tuple[tuple[Callable[[Judged], Verdicts], set[bool]], ...] = (
    (whole_table.label_with_no_heading, ALWAYS),
    (whole_table.mostly_empty, ALWAYS),
    (whole_table.places, AUTOMATIC),
    (whole_table.periods, AUTOMATIC),
    (whole_table.about_the_outcome, AUTOMATIC),
    (whole_table.codes_that_measure, AUTOMATIC),
    (whole_table.numbers_only, PLAIN),
    (whole_table.named_plane, ALWAYS),
    (whole_table.bare_plane, PLAIN),
    (whole_table.last_resort, AUTOMATIC),
    (whole_table.last_resort_of_numbers, PLAIN),
    (whole_table.likely_codes, AUTOMATIC),
    (whole_table.possible_codes, PLAIN),
    (whole_table.several_currencies, ALWAYS),
    (whole_table.made_by_us, ALWAYS),
)
"""Then each of these sees all the verdicts so far, and returns those that it changes."""


def verdicts_on(table: Table, columns: Mapping[str, Column], automatic: bool) -> Verdicts:
    column_rules = [rule for rule, when in COLUMN_RULES if automatic in when]
    verdicts = {
        name: next(filter(None, (rule(column) for rule in column_rules))) for name, column in columns.items()
    }
    for table_rule, when in TABLE_RULES:
        if automatic in when:
            verdicts |= table_rule(Judged(table, columns, verdicts))
    return verdicts
