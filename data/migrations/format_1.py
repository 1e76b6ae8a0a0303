"""The encoding that format 1 chose for a file, in which its links and saved files spell the column names."""

import re

_MARKS = {b"\xff\xfe\0\0": "utf-32", b"\0\0\xfe\xff": "utf-32", b"\xef\xbb\xbf": "utf-8"}
_MARKS |= {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


def marked_encoding(content: bytes) -> str | None:
    """The encoding that a byte-order mark declares. Today's reader starts with this too."""
    return next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)


def encoding(content: bytes) -> str:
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
