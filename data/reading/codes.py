"""Numbers such as -999 that stand for a missing value."""

import re

import pandas as pd

from ..table import is_number_column

_CODE = re.compile(r"-(1|[789]|66+|77+|88+|9+[789](\.9+|\.25)?)|(9+[789]|888+)(\.9+)?")


def missing_codes(frame: pd.DataFrame) -> list[tuple[str, str]]:
    """Each column and value, such as -999, that is spelt like a code and stands apart from the rest."""
    found = []
    for name, column in frame.items():
        if not is_number_column(column) or column.count() < 5:
            continue
        ends = {end for end in (column.min(), column.max()) if _CODE.fullmatch(f"{end:.7g}")}
        for code in sorted(ends):
            # Surveys use neighbouring codes together, such as 98 and 99.
            is_code = (column == code) if abs(code) < 9 else (column - code).abs() <= 2
            rest = column[~is_code]
            low, high = float(rest.min()), float(rest.max())
            distance, is_alone_below = max(low - code, code - high), code < 0 <= low
            if abs(code) > 9:
                stands_apart = distance > high - low > 0 or (is_alone_below and code <= -99)
            else:
                stands_apart = is_alone_below and distance > 1 and is_code.sum() > 1 and rest.nunique() > 3
            if stands_apart:
                found.append((str(name), f"{code:.7g}"))
    return found
