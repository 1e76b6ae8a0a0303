"""Text out of bytes."""

import re
from itertools import islice

import chardet

from algorithms import UserError

from ..migrations.format_1 import marked_encoding
from ..table import ENCODINGS
from ..wording import quoted
from .grid import Reading

_GUESSED = {name: name for name in ENCODINGS if name not in ("utf-32", "gbk", "cp950", "mac-roman")}
_GUESSED |= {"gb18030": "gbk", "big5hkscs": "cp950"}
"""What chardet may answer, and our name for each. Mac Roman fits any bytes, and would win too often."""
_FOREIGN = re.compile(rb"[\x80-\xff][@-\xff]*")
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]")
_NOT_TEXT = (
    "This file is not text in a known encoding, or a table that can be read. "
    "Choose its encoding, or save it as CSV (UTF-8) or xlsx."
)


def to_utf8(content: bytes, reading: Reading) -> bytes:
    """The text as UTF-8, without a byte-order mark or NUL padding."""
    encoding = reading.options.encoding or (reading.rules.encoding or _guess)(content)
    if not encoding:
        raise UserError(_NOT_TEXT)
    codec = "gb18030" if encoding == "gbk" else encoding  # GBK plus the characters that it lacks.
    text = content.decode(codec, errors="replace")
    reading.use(encoding=encoding)
    is_sure = reading.options.encoding or encoding.startswith("utf")
    spellings = {} if is_sure else _spellings(content, encoding)
    sentence, sample = f"Read as {ENCODINGS[encoding]} text", spellings.pop(encoding, None)
    others = {quoted(word, 24): {"encoding": other} for other, word in spellings.items()}
    if "\ufffd" in text and text.encode(codec, errors="replace") != content:
        misfit = "Some characters do not fit that encoding and show as �; try another encoding."
        reading.warn("encoding", f"{sentence}. {misfit}", remedies=others)
    elif sample:
        doubt = f"which is a guess: if {quoted(sample)} is garbled, choose another encoding."
        reading.warn("encoding", f"{sentence}, {doubt}", remedies=others)
    else:
        reading.add(f"{sentence}.")
    utf8 = text.lstrip("\ufeff").rstrip("\x1a\0").encode()
    sample_size = min(len(utf8), 2**16)
    if len(_CONTROLS.findall(utf8, 0, sample_size)) > sample_size / 50 or content.startswith(bytes(16)):
        raise UserError(_NOT_TEXT)
    # A file that was UTF-8 already is not held twice.
    return (content if utf8 == content else utf8).replace(b"\0", b"")


def _guess(content: bytes) -> str | None:
    if marked := marked_encoding(content):
        return marked
    # chardet's models are of prose, and a table's numbers mislead them. UTF-16 shows in its NULs instead.
    is_wide = b"\0" in content[:64].rstrip(b"\0")
    if content.isascii() and not is_wide:
        return "utf-8"
    shown = content[:4096] if is_wide else b", ".join(_foreign_words(content)) + b"\r\n"
    return _GUESSED.get(
        chardet.detect(shown, include_encodings=_GUESSED, compat_names=False)["encoding"] or ""
    )


def _foreign_words(content: bytes) -> list[bytes]:
    """The first words that are not ASCII, each once."""
    words = (
        re.split(rb"[^A-~]", content[max(end.start() - 30, 0) : end.start()])[-1] + end[0]
        for end in islice(_FOREIGN.finditer(content), 0 if content.isascii() else 1000)
    )
    return list(dict.fromkeys(words))


def _spellings(content: bytes, guess: str) -> dict[str, str]:
    """A few words in each encoding that gives them differently, for the user to pick from."""
    sample, encodings = b" ".join(_foreign_words(content)[:3])[:2000], dict[str, str]()
    for encoding in (guess, *(name for name in ENCODINGS if not name.startswith(("utf-16", "utf-32")))):
        if "\ufffd" not in (spelt := sample.decode(encoding, errors="replace")) or encoding == guess:
            encodings.setdefault(spelt, encoding)
    return {encoding: spelt for spelt, encoding in encodings.items() if spelt}
