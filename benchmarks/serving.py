"""A real server on loopback and a real browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).parent.parent
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    port: int
    pid: int


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until_up(url: str, process: subprocess.Popen[bytes], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        try:
            DIRECT.open(url, timeout=2).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise RuntimeError(f"Nothing answered at {url}.")


@contextmanager
def serve(
    command: Sequence[str] = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")),
    *,
    prefix: str = "",
    environment: Mapping[str, str] | None = None,
    folder: Path = ROOT,
    log: IO[bytes] | None = None,
    port: int = 0,
) -> Iterator[Server]:
    """Run a command that takes Streamlit's flags, on a free port, for the length of the block."""
    port = port or free_port()
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    flags += ["--browser.gatherUsageStats=false", f"--server.baseUrlPath={prefix}"]
    process = subprocess.Popen(
        [*command, *flags],
        cwd=folder,
        env={**os.environ, **(environment or {})},
        stdout=log or subprocess.DEVNULL,
        stderr=log,
    )
    try:
        url = f"http://127.0.0.1:{port}/{prefix}".rstrip("/")
        wait_until_up(f"{url}/_stcore/health", process)
        yield Server(url, port, process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def proxied(folder: Path, *replicas: Server) -> Iterator[str]:
    """deploy/nginx.conf in front of replicas served under /lab. It serves `folder` too, and logs there."""
    port = free_port()
    site = (ROOT / "deploy" / "nginx.conf").read_text().replace("/var/cache/clusterlab", f"{folder}/cache")
    site = site.replace(":8501", f":{replicas[0].port}").replace(":8502", f":{replicas[-1].port}")
    site = site.replace("listen 80;", f"listen 127.0.0.1:{port}; root {folder};")
    site = site.replace("listen [::]:80;", "")
    site += (
        f"server {{ listen 127.0.0.1:{port} default_server; server_name _; return 404; }}"  # As on Debian.
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        "http { types { text/html html; } log_format replica '$upstream_addr $body_bytes_sent $uri';"
        f"access_log {folder}/log replica; {temporary} {site} }}"
    )
    proxy = subprocess.Popen([str(find_nginx()), "-e", "stderr", "-c", folder / "nginx.conf"])
    try:
        wait_until_up(f"http://127.0.0.1:{port}/lab/_stcore/health", proxy)
        yield f"http://127.0.0.1:{port}"
    finally:
        proxy.terminate()
        proxy.wait()


def find_nginx() -> str | None:
    return shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def find_chromium() -> str | None:
    # The headless shell is the same engine without a browser's windows, and much cheaper to run.
    names = (
        os.environ.get("CHROMIUM", ""),
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
    )
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def firefox(path: str, downloads: Path) -> Iterator[Browser]:
    """An ordinary Firefox, driven over WebDriver BiDi."""
    saving: dict[str, str | float | bool] = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
    }
    with (
        sync_playwright() as playwright,
        playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=saving
        ) as browser,
    ):
        yield browser


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-quic", *(flags or ["--disable-gpu"])]
        )
        try:
            yield browser
        finally:
            browser.close()
