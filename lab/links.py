"""A visitor's whole state as a link or a saved file. docs/formats.md describes both.

What arrives here is untrusted: unpacking is capped, it is only ever read as JSON, and every value is checked.
"""

import base64
import json
import re
import zlib

import msgspec

from algorithms import UserError
from data import MAX_BYTES
from data.migrations.records import upgrade
from data.sources import Upload

from .course import Snapshot
from .records import from_record, to_record
from .segment_settings import EXPLORER, SEGMENT_LABELS, SEGMENT_MODEL, SEGMENTS_OF_ALL_ROWS
from .settings import PAGES

__all__ = [
    "Snapshot",
    "from_file",
    "from_link",
    "from_record",
    "from_token",
    "to_file",
    "to_link",
    "to_token",
]

VERSION = 4
MAX_QUERY = 8000
"""Characters in an address that is sent to the server; proxies commonly refuse more."""
MAX_LINK = 64_000
"""Characters in a link whose token follows `#`, which stays in the browser."""
MAX_LINK_UNPACKED = 2_000_000
_MAX_JSON = 10_000_000
MAX_FILE_UNPACKED = MAX_BYTES + _MAX_JSON
FILE_MARK = b"CLUSTERLAB "
FILE_SUFFIX = ".clusterlab"
_BULKY = SEGMENT_LABELS, SEGMENT_MODEL, SEGMENTS_OF_ALL_ROWS, EXPLORER


def to_token(snapshot: Snapshot) -> str:
    """A snapshot as the text that follows `s=` in a link.

    Parameters
    ----------
    snapshot : Snapshot

    Returns
    -------
    str
        Of any length: `to_link` applies the limits.

    Examples
    --------
    >>> from_token(to_token(Snapshot("kmeans"))).page
    'kmeans'
    """
    return _token(_pack(snapshot))


def _token(payload: bytes) -> str:
    return f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(payload, 9)).decode().rstrip('=')}"


def to_link(snapshot: Snapshot, address: str) -> str | None:
    """The link to a snapshot. What is private or long follows `#`, which browsers send to no server.

    Parameters
    ----------
    snapshot : Snapshot
    address : str
        The root of the app.

    Returns
    -------
    str or None
        None if it does not fit in a link.

    Examples
    --------
    >>> to_link(Snapshot("kmeans"), "https://example.org/lab")[:35]
    'https://example.org/lab/kmeans?s=4.'
    """
    carried = (each for each in snapshot.sources if isinstance(each, Upload) and not each.hosted)
    if any(len(each.content) > MAX_LINK_UNPACKED // 2 for each in carried):
        return None
    if snapshot.page == "segments":
        return _link(snapshot, address)
    # On another page the segments must not crowd out the link, nor make an example's QR code dense.
    whole = _link(snapshot, address) if isinstance(snapshot.source, Upload) else None
    return whole or _link(snapshot.resetting(_BULKY), address)


def _link(snapshot: Snapshot, address: str) -> str | None:
    payload = _pack(snapshot)
    if len(payload) > MAX_LINK_UNPACKED:
        return None
    page = f"{address.rstrip('/')}/{'' if snapshot.page == PAGES[0] else snapshot.page}"
    parameter = f"s={_token(payload)}"
    length = len(page) + 1 + len(parameter)
    if length > MAX_LINK:
        return None
    return f"{page}{'#' if snapshot.private or length >= MAX_QUERY else '?'}{parameter}"


def to_file(snapshot: Snapshot) -> bytes:
    payload = _pack(snapshot, hosted_rows=True)
    if len(payload) > MAX_FILE_UNPACKED:  # The host's tables need not travel.
        payload = _pack(snapshot)
    if len(payload) > MAX_FILE_UNPACKED:
        raise UserError(
            f"A saved file holds at most {MAX_BYTES // 2**20} MB of uploads, and those of the course come to "
            "more. Delete a step that has a large file."
        )
    return FILE_MARK + b"%d\n" % VERSION + zlib.compress(payload, 3)


def from_link(link: str) -> Snapshot:
    """The snapshot in a whole link, whether its token follows `?` or `#`."""
    if not (found := re.search(r"[?&#]s=([^&#]*)", link)):
        raise _damaged("link")
    return from_token(found[1])


def from_token(token: str, longest: int = MAX_LINK) -> Snapshot:
    """Open a token of any format so far.

    Parameters
    ----------
    token : str
        The text that follows `s=` in a link.
    longest : int
        A longer token is refused unread.

    Returns
    -------
    Snapshot
        Raises ValueError, with the cause, for a token that is damaged or of a later format.

    Examples
    --------
    >>> from_token(to_token(Snapshot())).source.name
    'blobs'
    """
    if len(token) > longest:
        raise UserError(
            f"This link is longer than the limit of {longest:,} characters. Ask for a saved file."
        )
    number, _, body = token.partition(".")
    version = _version(number, "link")
    if not re.fullmatch(r"[\w-]+", body, re.ASCII) or len(body) % 4 == 1:
        raise _damaged("link")
    return _unpack(base64.urlsafe_b64decode(body + "=="), max(MAX_LINK_UNPACKED, longest), "link", version)


def from_file(content: bytes) -> Snapshot:
    first_line, _, body = content.partition(b"\n")
    version = _version(first_line[:40].removeprefix(FILE_MARK).decode("latin-1"), "saved file")
    return _unpack(body, MAX_FILE_UNPACKED, "saved file", version)


def _damaged(what: str) -> UserError:
    return UserError(f"This {what} is incomplete or has been altered. Ask for it to be sent again, whole.")


def _version(version: str, what: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", version):
        raise _damaged(what)
    if int(version) > VERSION:
        raise UserError(
            f"This {what} was made by a newer Cluster Lab (format {version}; this one reads {VERSION}). "
            "Open it where it was made, or update this app."
        )
    return int(version)


def _pack(snapshot: Snapshot, hosted_rows: bool = False) -> bytes:
    record, rows = to_record(snapshot, hosted_rows)
    return b"".join([json.dumps(record, separators=(",", ":"), allow_nan=False).encode(), b"\0", rows])


def _unpack(packed: bytes, limit: int, what: str, version: int) -> Snapshot:
    inflater = zlib.decompressobj()
    try:
        payload = inflater.decompress(packed, limit + 1)
    except zlib.error:
        raise _damaged(what) from None
    if len(payload) > limit:
        raise UserError(f"This {what} unpacks to more than {limit / 1e6:.0f} MB, so it was not opened.")
    text, _, rows = payload.partition(b"\0")
    if not inflater.eof or inflater.unused_data or len(text) > _MAX_JSON:
        raise _damaged(what)
    try:
        record = msgspec.json.decode(text)
        upgrade(record, version)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise _damaged(what) from None
    try:
        return from_record(record, rows)
    except ValueError as error:
        raise UserError(f"This {what} cannot be opened. {error} Ask for a new one.") from None
