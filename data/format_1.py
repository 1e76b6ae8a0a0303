"""What format-1 links, saved files and scripts leave unsaid about how their table was read.

They name columns as the first reading rules did, mistakes included. They open with `rules=1`, which turns
off each later rule and takes these choices from here.
"""

import re
from functools import wraps
from typing import Any, TypeVar

from .byte_order import marked_encoding

_Options = TypeVar("_Options")
ENOUGH_NUMBERS = 6
"""The sheet is the first with this many numbers near its top."""
TOTAL = r"(?i)^\s*((grand )?totals?|sum|average|summe|gesamt|合计|总计):?\s*$"
"""Only a last row that is called this can be a total."""


def serving_scripts(options: type[_Options]) -> type[_Options]:
    """Add `rules=1` to the one call of `ReadOptions` that stands in every format-1 script.

    Nothing else tells such a script, whose sheet, column names and row numbers hold under those rules alone.
    """
    make, spelt_out = options.__init__, {"encoding", "delimiter", "decimal", "header", "skip_rows", "sheet"}

    @wraps(make)
    def with_rules(*arguments: Any, **named: Any) -> None:
        make(*arguments, **named | ({"rules": 1} if named.keys() == spelt_out else {}))

    options.__init__ = with_rules  # type: ignore[method-assign]
    return options


def encoding(content: bytes) -> str:
    """The encoding in which the saved column names are spelt."""
    if marked := marked_encoding(content):
        return marked
    even, odd = content[: 2**16 : 2].count(0), content[1 : 2**16 : 2].count(0)
    if max(even, odd) > max(min(len(content), 2**16) / 8, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    start = max(first.start() - 1, 0) if (first := re.search(rb"[\x80-\xff]", content)) else len(content)
    utf8, gbk = (content[start : start + 2**16].decode(codec, "replace") for codec in ("utf-8", "gb18030"))
    broken = utf8.count("\ufffd") - content.count("\ufffd".encode(), start, start + 2**16)
    if not broken or len(re.findall(r"[^\0-\x7f]", utf8)) > 4 * broken:
        return "utf-8"
    foreign = re.findall(r"[^\0-\x7f]", gbk)
    everyday = sum(b"\xa1" <= character.encode("gb2312", "ignore") < b"\xd8" for character in foreign)
    everyday -= len(re.findall(r"(?<=[A-Za-z])[^\0-\x7f](?=[A-Za-z])", gbk))
    return "gbk" if gbk.count("\ufffd") <= len(foreign) / 100 and 2 * everyday >= len(foreign) else "cp1252"
