"""The encoding that format 2 chose for a file, in which its links and saved files spell the column names."""

import codecs

from charset_normalizer import from_bytes

_CODECS = {name: name for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251")}
_CODECS |= {"cp950": "cp950", "cp932": "cp932", "gb18030": "gbk", "euc_kr": "cp949", "utf-16": "utf-16-le"}


def encoding(content: bytes) -> str | None:
    fits = from_bytes(content, threshold=2, cp_isolation=list(_CODECS), preemptive_behaviour=False)
    if not fits:
        return None
    top = fits[0].chaos, -fits[0].coherence
    tied = (fit for fit in fits if (fit.chaos, -fit.coherence) <= top or fit.encoding == "utf_8")
    names = [codecs.lookup(name).name for fit in tied for name in fit.could_be_from_charset]
    best = min(names, key=lambda name: (name != "utf-8", name != "cp1252"))
    return "utf-16-be" if content.startswith(codecs.BOM_UTF16_BE) else _CODECS[best]
