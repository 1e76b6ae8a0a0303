"""Which encoding a text file is in."""

import codecs
import re

from algorithms import UserError

from ..table import ENCODINGS
from ..wording import Notes

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE = 2**16
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]")


def to_utf8(content: bytes, encoding: str | None, notes: Notes) -> tuple[bytes, str]:
    """The text as UTF-8 without a byte-order mark or NUL padding, and the encoding it was in."""
    detected = encoding is None
    encoding = encoding or _detect(content)
    # GB18030 is GBK plus the characters that GBK lacks.
    codec = "gb18030" if encoding == "gbk" else encoding
    text = content.decode(codec, errors="replace")
    sentence = f"Read as {ENCODINGS[encoding]} text."
    if "\ufffd" in text and text.encode(codec, errors="replace") != content:
        notes.warn(f"{sentence} Some characters do not fit that encoding and show as �; try another one.")
    elif detected and encoding == "cp1252" and re.search(rb"[\x80-\xff]{4}", _foreign_sample(content)):
        notes.warn(f"{sentence} That is a guess: if words look garbled, choose another encoding.")
    else:
        notes.add(sentence)
    utf8 = text.lstrip("\ufeff").rstrip("\x1a\0").encode()
    sample = utf8[:_SAMPLE]
    if len(_CONTROLS.findall(sample)) > len(sample) / 50 or (content and not content[:_SAMPLE].strip(b"\0")):
        raise UserError("This file is not text or a table that can be read. Use CSV, xlsx, Parquet or JSON.")
    return utf8.replace(b"\0", b""), encoding


def _detect(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    sample = content[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if content.isascii():
        return "utf-8"
    sample = _foreign_sample(content)
    as_utf8 = sample.decode(errors="replace")
    broken = as_utf8.count("\ufffd") - sample.count("\ufffd".encode())
    # A few broken bytes among many sound characters are damage, not another encoding.
    if len(re.findall(r"[^\0-\x7f]", as_utf8)) > 4 * broken:
        return "utf-8"
    return "gbk" if _reads_as_chinese(sample) else "cp1252"


def _foreign_sample(content: bytes) -> bytes:
    """Whole lines from the first that is not plain ASCII, which may be far down the file."""
    first = re.search(rb"[\x80-\xff]", content)
    start = max(first.start() - 1, 0) if first else 0
    sample = content[start : start + _SAMPLE]
    return sample if len(sample) < _SAMPLE else sample.rpartition(b"\n")[0] or sample


def _reads_as_chinese(sample: bytes) -> bool:
    """Whether GBK gives mostly everyday characters. Accents give rare ones, alone inside Latin words."""
    text = sample.decode("gb18030", errors="replace")
    foreign = re.findall(r"[^\0-\x7f]", text)
    # Up to 0xD7, GB2312 holds punctuation and the 3,755 most used characters.
    everyday = sum(b"\xa1" <= character.encode("gb2312", errors="ignore") < b"\xd8" for character in foreign)
    inside_words = len(re.findall(r"(?<=[A-Za-z])[^\0-\x7f](?=[A-Za-z])", text))
    return text.count("\ufffd") <= len(foreign) / 100 and everyday - inside_words >= len(foreign) / 2
