"""Jobs done through the official SDKs, to be timed at two sizes."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from brokers import Busbar
from growth import Times
from sdks import js_programs, tool

ENTITIES: dict[str, list[dict[str, Any]]] = {
    "queues": [{"name": "plain"}, {"name": "unique", "requiresDuplicateDetection": True},
               {"name": "chats", "requiresSession": True}],
    "topics": [{"name": "likes", "subscriptions": [
        {"name": f"s{key}", "rules": [{"name": "r", "filter": f"sys.Label LIKE '%-{key}-%'"}]} for key in range(200)]}],
}


@contextmanager
def sdk_programs(build: Path) -> Iterator[dict[str, list[str | Path]]]:
    """Each SDK's command, which takes a connection string and a count."""
    work = build / "interop"
    work.mkdir(exist_ok=True)
    subprocess.run([tool("dotnet"), "build", "-c", "Release", "-v:quiet", "--artifacts-path", work / "timing",
                    "--disable-build-servers", Path(__file__).parent / "dotnet"], check=True, stdout=subprocess.DEVNULL)
    with js_programs(work) as folder:
        yield {".NET": [tool("dotnet"), work / "timing/bin/Timing/release/Timing.dll"],
               "JS": [tool("node"), folder / "timing.js"]}


def time_sdk(command: list[str | Path], broker: Busbar, count: int) -> Times:
    lines = subprocess.check_output([*command, broker.connection_string, str(count)], text=True).splitlines()
    return {job: float(seconds) for job, seconds in (line.split("\t") for line in lines)}
