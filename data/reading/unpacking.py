"""Taking a table out of its archive, and text out of its bytes."""

import bz2
import codecs
import gzip
import io
import lzma
import re
from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

from charset_normalizer import from_bytes

from algorithms import UserError

from .. import format_1
from ..limits import MAX_BYTES, check_bytes
from ..table import ENCODINGS
from ..wording import named, quoted
from .formatting import UNPACKING_ERRORS
from .grid import Reading
from .workbook import workbook_kind

_ASIDE = re.compile(r"(^|/)(__MACOSX/|\.|read ?me|licen[cs]e|index$)|(/|\.(md|pdf|names|html?|png))$", re.I)
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]")
_NOT_TEXT = (
    "This file is not text in a known encoding, or a table that can be read. "
    "Choose its encoding, or save it as CSV (UTF-8) or xlsx."
)
_CODECS = {name: name for name in ENCODINGS if name not in ("gbk", "cp949", "mac-roman", "cp1253", "cp1254")}
_CODECS |= {"gb18030": "gbk", "euc_kr": "cp949", "utf-16": "utf-16-le"}
"""What may be guessed. The encodings left out fit almost any bytes, and would win too often."""


def _only_member(file: io.BytesIO) -> Any:
    archive = ZipFile(file)
    names = [name for name in archive.namelist() if not _ASIDE.search(name)]
    if len(names) != 1 or names[0].endswith(".xml"):
        holds = f" It holds {named(names)}." if names else ""
        raise UserError(f"This zip file is not a workbook or one table.{holds} Unpack it and use one table.")
    return archive.open(names[0])


_OPENERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"PK(\x03\x04|\x05\x06)": _only_member,
}


def unpacked(content: bytes) -> bytes:
    """The one file inside a gzip, bzip2, xz or zip. Any other file is returned as it is."""
    opener = next((opener for mark, opener in _OPENERS.items() if re.match(mark, content)), None)
    try:
        if opener and not workbook_kind(content):
            content = opener(io.BytesIO(content)).read(MAX_BYTES + 1)
    except UNPACKING_ERRORS:
        raise UserError("This compressed file is damaged or has a password. Use the table inside.") from None
    check_bytes(len(content), "Once unpacked, this file")
    return content


def to_utf8(content: bytes, reading: Reading) -> bytes:
    """The text as UTF-8, without a byte-order mark or NUL padding."""
    given = reading.options.encoding or (None if reading.current else format_1.encoding(content))
    encoding = given or _guess(content)
    codec = "gb18030" if encoding == "gbk" else encoding  # GBK plus the characters that it lacks.
    text = content.decode(codec, errors="replace")
    reading.use(encoding=encoding)
    sentence = f"Read as {ENCODINGS[encoding]} text"
    if "\ufffd" in text and text.encode(codec, errors="replace") != content:
        reading.warn(f"{sentence}. Some characters do not fit that encoding and show as �; try another one.")
    elif given or encoding.startswith("utf") or not (spellings := _spellings(content, encoding)):
        reading.add(f"{sentence}.")
    else:
        sample = quoted(spellings.pop(encoding))
        reading.warn(
            f"{sentence}, which is a guess: if {sample} is garbled, choose another encoding.",
            {quoted(word, 24): {"encoding": other} for other, word in spellings.items()},
        )
    utf8 = text.lstrip("\ufeff").rstrip("\x1a\0").encode()
    sample_size = min(len(utf8), 2**16)
    if len(_CONTROLS.findall(utf8, 0, sample_size)) > sample_size / 50 or content.startswith(bytes(16)):
        raise UserError(_NOT_TEXT)
    return utf8.replace(b"\0", b"")


def _guess(content: bytes) -> str:
    """The best fit by charset-normalizer. It breaks ties by name, so the commonest encodings go first."""
    fits = from_bytes(content, threshold=2, cp_isolation=list(_CODECS), preemptive_behaviour=False)
    if not fits:
        raise UserError(_NOT_TEXT)
    # A few symbols such as € count against UTF-8, although nothing else fits it by chance.
    top = fits[0].chaos, -fits[0].coherence
    tied = (fit for fit in fits if (fit.chaos, -fit.coherence) <= top or fit.encoding == "utf_8")
    names = [codecs.lookup(name).name for fit in tied for name in fit.could_be_from_charset]
    best = min(names, key=lambda name: (name != "utf-8", name != "cp1252"))
    return "utf-16-be" if content.startswith(codecs.BOM_UTF16_BE) else _CODECS[best]


def _spellings(content: bytes, guess: str) -> dict[str, str]:
    """The first foreign words in each encoding that gives them differently, for the user to pick from."""
    start = found.start() if (found := re.search(rb"[\x80-\xff]", content)) else 0
    words = re.findall(rb"[A-~]*[\x80-\xff][@-\xff]*", content[max(start - 30, 0) : start + 2000])
    sample, encodings = b" ".join(list(dict.fromkeys(words))[:3]), dict[str, str]()
    for encoding in (guess, *(name for name in ENCODINGS if not name.startswith(("utf-16", "utf-32")))):
        if "\ufffd" not in (spelt := sample.decode(encoding, errors="replace")) or encoding == guess:
            encodings.setdefault(spelt, encoding)
    return {encoding: spelt for spelt, encoding in encodings.items() if spelt}
