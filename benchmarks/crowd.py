"""Visitors who speak Streamlit's protocol on loopback: a crowd of browsers would measure the browsers."""

import asyncio
import json
import re
import time
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from lab.course import Snapshot
from lab.links import to_token

from .serving import DIRECT, Server


def _put(server: Server, path: str, name: str, content: bytes) -> None:
    with DIRECT.open(f"{server.url}/_stcore/health") as answer:
        cookie = answer.headers["Set-Cookie"].split(";")[0]
    headers = {"Content-Type": "multipart/form-data; boundary=cut", "Cookie": cookie}
    headers["X-Xsrftoken"] = cookie.partition("=")[2]
    head = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
    body = head.encode() + content + b"\r\n--cut--\r\n"
    DIRECT.open(urllib.request.Request(server.url + path, body, headers, method="PUT"), timeout=120).close()


class Visitor:
    def __init__(self, server: Server, socket: ClientConnection) -> None:
        self.server, self.socket, self.request = server, socket, BackMsg()
        self.widgets: dict[str, str] = {}
        """The id of each widget seen, by its label or its component's name."""
        self.errors: list[str] = []
        self.session = self.shell = ""
        self.events = 0
        self.file = b""
        self.progress: list[float] = []
        """When each report of progress came."""
        self.places: list[int] = []
        """Each place in the queue that was shown."""
        self.answered, self.graded = asyncio.Event(), asyncio.Event()
        """Set once Segments has shown its answer, and then its grade."""

    async def _next(self) -> ForwardMsg:
        message = ForwardMsg.FromString(await self.socket.recv(decode=False))
        if message.metadata.cacheable:
            self.request.rerun_script.cached_message_hashes.append(message.hash)
        self.session = message.new_session.initialize.session_id or self.session
        element = message.delta.new_element
        kind = element.WhichOneof("type")
        if kind in ("number_input", "button", "file_uploader"):
            self.widgets[getattr(element, kind).label] = getattr(element, kind).id
        elif (menu := message.delta.add_block.popover).id:
            self.widgets[menu.label] = menu.id
        elif kind == "bidi_component":
            component = element.bidi_component
            name = component.component_name.removeprefix("clusterlab_")
            self.widgets[name] = component.id
            self.shell = json.loads(component.json)["session"] if name == "shell" else self.shell
            self.file = component.bytes if name == "delivery" else self.file
        elif kind == "progress":
            self.progress.append(time.perf_counter())
            self.places += map(int, re.findall(r"number (\d+) in the queue", element.progress.text))
        elif "cl-answer" in element.html.body:
            self.answered.set()
            if "Checking" not in element.html.body:
                self.graded.set()
        elif kind == "exception" or "cl-error" in element.html.body:
            self.errors.append(element.html.body or "exception")
        return message

    async def run(self, label: str | None = None, **value: Any) -> float:
        """Ask for a run, with a widget set to a value; give the seconds until it has ended."""
        began, widgets = time.perf_counter(), self.request.rerun_script.widget_states.widgets
        del widgets[:]
        if label:
            widgets.add(id=self.widgets[label], **value)
        await self.socket.send(self.request.SerializeToString())
        while True:
            message = await self._next()
            if (
                message.HasField("script_finished")
                and message.script_finished == message.FINISHED_SUCCESSFULLY
            ):
                return time.perf_counter() - began

    async def tell(self, kind: str, **details: Any) -> float:
        """Press one of the shell's buttons."""
        self.events += 1
        event = {"id": self.events, "from": "shell", "type": kind, "address": self.server.url, **details}
        outbox = {"session": self.shell, "events": [event]}
        return await self.run("shell", json_value=json.dumps({"outbox": outbox}))

    def delivery(self) -> tuple[dict[str, str], bytes]:
        """The heading and content of the file last sent."""
        end = 4 + int.from_bytes(self.file[:4], "little")
        return json.loads(self.file[4:end]), self.file[end:]

    async def upload(self, name: str, content: bytes) -> float:
        if "Change data" in self.widgets:  # On a method's page, the uploader is in this menu.
            await self.run("Change data", bool_value=True)
        began, ask = time.perf_counter(), BackMsg()
        ask.file_urls_request.request_id, ask.file_urls_request.session_id = name, self.session
        ask.file_urls_request.file_names.append(name)
        await self.socket.send(ask.SerializeToString())
        while not (urls := (await self._next()).file_urls_response.file_urls):
            pass
        await asyncio.to_thread(_put, self.server, urls[0].upload_url, name, content)
        file = {"name": name, "size": len(content), "file_id": urls[0].file_id, "file_urls": urls[0]}
        label = next(label for label, widget in self.widgets.items() if "upload_" in widget)
        await self.run(label, file_uploader_state_value={"uploaded_file_info": [file]})
        return time.perf_counter() - began


@asynccontextmanager
async def visiting(server: Server, snapshot: Snapshot) -> AsyncIterator[Visitor]:
    """A visitor whose first `run` opens the link to a snapshot."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options: dict[str, Any] = {"max_size": None, "proxy": None, "open_timeout": 120, "ping_interval": None}
    async with connect(address, subprotocols=[Subprotocol("streamlit")], **options) as socket:
        visitor = Visitor(server, socket)
        visitor.request.rerun_script.page_name = "" if snapshot.page == "dataset" else snapshot.page
        visitor.request.rerun_script.query_string = f"s={to_token(snapshot)}"
        yield visitor
