"""The Share dialog."""

import os
from html import escape

import segno
import streamlit as st

from data.sources import Upload
from data.wording import listed
from lab.course import Snapshot
from lab.links import FILE_SUFFIX, MAX_LINK, MAX_QUERY, to_file, to_link
from ui.session.events import Event

from . import components
from .downloads import download_button
from .text import notice, remark

ADDRESS_VARIABLE = "CLUSTERLAB_PUBLIC_URL"
MOST_QR_CHARACTERS = 2953
"""What the largest QR code holds."""


def public_address(event: Event) -> str:
    """As the host set it, or else from the address that the browser sees, which is right behind a proxy."""
    seen, page = str(event.details.get("address")), event.details.get("page")
    # Streamlit Community Cloud runs the app in a frame beneath /~/+.
    root = seen.rstrip("/").removesuffix(f"/{page}").removesuffix("/~/+")
    return os.environ.get(ADDRESS_VARIABLE) or root


def copyable(name: str, text: str) -> None:
    components.mount("copyable", {"text": text}, key=f"copy_{name}")


def _qr_code(link: str) -> None:
    if len(link) <= MOST_QR_CHARACTERS:
        picture = segno.make(link, error="l", micro=False).png_data_uri(scale=1)
        with st.expander("Show a QR code for the room"):
            st.html(f'<img class="cl-qr" src="{picture}" alt="A QR code of the link">')


def _embedding(link: str) -> str:
    frame = 'title="Cluster Lab" width="100%" height="720" style="border: 0"'
    address = link.replace("#", "?embed=true#") if "#" in link else f"{link}&embed=true"
    return f'<iframe src="{escape(address)}" {frame}></iframe>'


def _what_it_holds(snapshot: Snapshot, link: str) -> None:
    hosted = dict.fromkeys(each.name for each in snapshot.sources if isinstance(each, Upload) and each.hosted)
    sentences = []
    if hosted:
        sentences.append(f"It names {listed(list(hosted))} on this server, and holds none of those rows.")
    if snapshot.private:
        sentences.append("Your rows follow the # in it, a part that browsers keep out of servers' logs.")
    if len(link) >= MAX_QUERY:
        sentences.append(f"It has {len(link):,} characters. If a chat or mail cuts it short, send the file.")
    remark(*sentences)


def share(snapshot: Snapshot, event: Event, name: str, saved: Snapshot | None = None) -> None:
    """`event` opened the dialog. The file, `name`, holds `saved` if that is more than the link does."""
    link = to_link(snapshot, public_address(event))
    if link is None:
        notice(
            f"This data does not fit in a link of {MAX_LINK:,} characters. Send the saved file instead, "
            "or ask the host to add the table to those on this server."
        )
    elif not snapshot.private or st.checkbox(
        "Put my rows in the link. Anyone who gets it has the whole file: every column and sheet."
    ):
        whole = bool(snapshot.course.steps)
        st.markdown(f"This link opens the {'course' if whole else 'same page, data, settings and step'}.")
        copyable("link", link)
        _what_it_holds(snapshot, link)
        _qr_code(link)
        if st.toggle("Embed it in a web page"):
            copyable("embedding", _embedding(link))
    if shortfall := (saved or snapshot).course.shortfall:
        notice(f"{shortfall} Whoever you send it to will lack them too.", "warning")
    download_button("Save as a file", f"{name}{FILE_SUFFIX}", lambda progress: to_file(saved or snapshot))
    held = "everything else" if shortfall else "everything, including all that you uploaded"
    st.caption(f"The file holds {held}. Upload it to get it all back.")
