"""A class of 60 on one server, on loopback: `python -m benchmarks.load`.

Visitors speak Streamlit's websocket protocol: 60 browsers on the same cores would measure the browsers.
"""

import asyncio
import random
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from data.examples import EXAMPLES
from data.lessons import LESSONS
from data.links import Snapshot, from_record, to_token

from .common import peak_megabytes, print_table
from .serving import Server, serve

VISITORS, ROUNDS, CHANGES, ARRIVAL_SECONDS = 60, 10, 5, 10
THINKING_SECONDS = (1.0, 4.0)
LESSON = LESSONS["rings"].opening
_LOGGING_SERVER = """
import logging
from streamlit.web import cli
logging.getLogger("clusterlab").setLevel("DEBUG")
logging.getLogger("clusterlab").addHandler(logging.StreamHandler())
cli.main()
"""


@dataclass
class Visitor:
    socket: ClientConnection
    request: BackMsg = field(default_factory=BackMsg)
    seed_box: str = ""
    waited: bool = False

    async def run(self) -> float:
        """Ask for a run; give the seconds until it has ended with a picture and no error."""
        began, pictured = time.perf_counter(), False
        await self.socket.send(self.request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 300))
            element = message.delta.new_element
            if message.metadata.cacheable:
                self.request.rerun_script.cached_message_hashes.append(message.hash)
            if element.HasField("exception") or "cl-error" in element.html.body:
                raise RuntimeError(f"A visitor got an error: {element}")
            pictured |= element.bidi_component.component_name == "clusterlab_player"
            self.waited |= "Waiting" in element.progress.text
            self.seed_box = element.number_input.id if element.number_input.label == "Seed" else self.seed_box
            if (
                message.HasField("script_finished")
                and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            ):
                if not pictured:
                    raise RuntimeError("A visitor got no picture.")
                return time.perf_counter() - began

    async def change_seed(self, seed: int) -> float:
        widgets = self.request.rerun_script.widget_states.widgets
        del widgets[:]
        widgets.add(id=self.seed_box, double_value=seed)
        return await self.run()


async def visit(
    server: Server, snapshot: Snapshot, changes: int, delay: float = 0
) -> tuple[list[float], bool]:
    """Seconds to open the link and then for each change, and whether the visitor was told to wait."""
    await asyncio.sleep(delay)
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None) as socket:
        visitor = Visitor(socket)
        visitor.request.rerun_script.page_name = snapshot.page
        visitor.request.rerun_script.query_string = f"s={to_token(snapshot)}"
        times = [await visitor.run()]
        for _ in range(changes):
            await asyncio.sleep(random.uniform(*THINKING_SECONDS))
            # A seed of their own each time, so that no change is answered from the cache.
            times.append(await visitor.change_seed(random.randrange(1, 2**31)))
        return times, visitor.waited


async def lecture(server: Server) -> np.ndarray:
    arrivals = [visit(server, LESSON, CHANGES, random.uniform(0, ARRIVAL_SECONDS)) for _ in range(VISITORS)]
    return np.array([times for times, _ in await asyncio.gather(*arrivals)])


def heavy_job(seed: int) -> Snapshot:
    source = {"kind": "example", "name": "uniform", "size": 100_000, "seed": seed}
    return from_record({"page": "kmeans", "source": source, "settings": {"k": 30}})


async def measure(server: Server, log: Path) -> None:
    await visit(server, Snapshot("kmeans"), 0)  # Imports, without computing the lesson.
    rounds, memory = [], []
    for _ in range(ROUNDS):
        rounds.append(await lecture(server))
        memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        if len(rounds) == 1:
            fits = log.read_text().count(f"SteppedKMeans on {EXAMPLES['rings'].size} rows")
    alone = np.array([(await visit(server, LESSON, CHANGES))[0] for _ in range(4)])
    jobs = asyncio.gather(*(visit(server, heavy_job(seed), 0) for seed in range(3)))
    beside = await lecture(server)
    heavy = await jobs

    rows = []
    for crowd, times in (("", np.concatenate(rounds)), (", beside three heavy jobs", beside)):
        for action, columns in (("Opening the link", slice(1)), ("Changing a setting", slice(1, None))):
            single = np.median(alone[:, columns])
            figures = [
                f"{1000 * each:.0f} ms ({each / single:.1f}×)"
                for each in np.percentile(times[:, columns], [50, 95])
            ]
            rows.append((action + crowd, f"{1000 * single:.0f} ms", *figures))
    print_table(("", "One visitor alone", "p50", "p95"), rows)
    print(f"\nNo errors. Fits for one round's {VISITORS} arrivals and {VISITORS * CHANGES} changes: {fits}.")
    print(f"MB after each round: {[round(each) for each in memory]}; peak {peak_megabytes(server.pid):.0f}.")
    print(f"Heavy jobs (seconds, told to wait): {[(round(times[0]), told) for times, told in heavy]}.")


def main() -> None:
    random.seed(0)
    with (
        tempfile.NamedTemporaryFile() as log,
        serve([sys.executable, "-c", _LOGGING_SERVER, "run", "app.py"], log=log) as server,
    ):
        asyncio.run(measure(server, Path(log.name)))


if __name__ == "__main__":
    main()
