"""Private Busbar and RabbitMQ servers on loopback, for the benchmark."""

import base64
import ctypes
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

RABBITMQ_PACKAGE = "rabbitmq-server=4.2.5"


class Timing(NamedTuple):
    rate: float
    median_microseconds: float
    longest_microseconds: float
    broker_microseconds: float  # Of processor time, for each message.


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Broker(ABC):
    user: str
    password: str

    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs = programs
        self.folder = folder
        self.port = free_port()
        self.process: subprocess.Popen[bytes] | None = None
        folder.mkdir()

    @abstractmethod
    def launch(self) -> subprocess.Popen[bytes]:
        """Returns once the server is ready."""

    @abstractmethod
    def server_id(self) -> int:
        """The process that holds the messages."""

    def start(self) -> float:
        """Returns the seconds until it was ready."""
        began = time.monotonic()
        self.process = self.launch()
        return time.monotonic() - began

    def stop(self) -> None:
        if self.process:
            os.kill(self.server_id(), signal.SIGTERM)
            self.process.wait()
            self.process = None

    def statistic(self, file: str, name: str) -> int:
        lines = Path(f"/proc/{self.server_id()}/{file}").read_text().splitlines()
        return int(next(line for line in lines if line.startswith(name + ":")).split()[1])

    def mebibytes(self, peak: bool = False) -> float:
        return self.statistic("status", "VmHWM" if peak else "VmRSS") / 1024

    def processor_seconds(self) -> float:
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.server_id(), ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def load(self, count: int, target: str = "", source: str = "", size: int = 1024, window: int = 1000,
             keys: int = 1, sessions: bool = False, connections: int = 1, idle: int = 0) -> Timing:
        """amqp_load.cpp explains the arguments."""
        arguments = [self.port, self.user, self.password, target, source, count // connections, size, window, keys,
                     int(sessions), connections, idle]
        before = self.processor_seconds()
        output = subprocess.check_output([self.programs / "amqp_load", *map(str, arguments)])
        seconds, median, longest = map(float, output.split())
        return Timing(count / seconds, median, longest, (self.processor_seconds() - before) * 1e6 / count)


class Busbar(Broker):
    user = "RootManageSharedAccessKey"
    password = "SAS_KEY_VALUE"

    def __init__(self, programs: Path, folder: Path, **topology: list[dict[str, Any]]) -> None:
        super().__init__(programs, folder)
        (folder / "topology.json").write_text(json.dumps({"busbarTopology": 1, **topology}))

    @property
    def connection_string(self) -> str:
        return (f"Endpoint=sb://localhost:{self.port};SharedAccessKeyName={self.user};"
                f"SharedAccessKey={self.password};UseDevelopmentEmulator=true")

    def command(self, *arguments: str | Path) -> bytes:
        return subprocess.check_output([self.programs / "busbar", *arguments, "--data", self.folder / "data"],
                                       stderr=subprocess.DEVNULL)

    def pubsub_authorization(self) -> str:
        key = json.loads(self.command("keys", "--json"))["primaryKey"]
        return "Basic " + base64.b64encode(f"Invictus:{key}".encode()).decode()

    def launch(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [self.programs / "busbar", "serve", "--port", str(self.port), "--data", self.folder / "data",
             "--topology", self.folder / "topology.json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        if not process.stdout or not process.stdout.readline().startswith(b"Ready"):
            raise RuntimeError("busbar serve did not start")
        return process

    def server_id(self) -> int:
        assert self.process
        return self.process.pid


class RabbitMq(Broker):
    user = "guest"
    password = "guest"
    queue_types = ("quorum", "classic")

    def __init__(self, programs: Path, folder: Path) -> None:
        super().__init__(programs, folder)
        self.prefix = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "busbar" / "rabbitmq"
        self.mapper: subprocess.Popen[bytes] | None = None
        if not self.prefix.exists():
            if not shutil.which("micromamba"):
                raise SystemExit("The benchmark installs RabbitMQ with micromamba. Install that first.")
            subprocess.run(["micromamba", "create", "-qy", "-p", self.prefix, "-c", "conda-forge", RABBITMQ_PACKAGE],
                           check=True)
        (folder / "definitions.json").write_text(json.dumps({
            "vhosts": [{"name": "/"}],
            "users": [{"name": self.user, "password": self.password, "tags": []}],
            "permissions": [{"user": self.user, "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}],
            "queues": [{"name": kind, "vhost": "/", "durable": True, "auto_delete": False,
                        "arguments": {"x-queue-type": kind}} for kind in self.queue_types]}))
        (folder / "plugins").write_text("[].")
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{self.port}\n"
            "distribution.listener.interface = 127.0.0.1\n"
            f"load_definitions = {folder / 'definitions.json'}\n")

    def launch(self) -> subprocess.Popen[bytes]:
        mapper_port = str(free_port())
        environment = os.environ | {
            "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "ERL_EPMD_PORT": mapper_port,
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_FLAGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
            "RABBITMQ_NODENAME": "bench@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONFIG_FILE": str(self.folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.folder / "plugins"),
            "RABBITMQ_PID_FILE": str(self.folder / "pid"),
            "RABBITMQ_MNESIA_BASE": str(self.folder / "data"),
            "RABBITMQ_LOG_BASE": str(self.folder / "log")}
        self.mapper = subprocess.Popen(["epmd", "-address", "127.0.0.1", "-port", mapper_port], env=environment)
        # It reports a failed boot when it is stopped soon after a start, although it has been serving.
        process = subprocess.Popen([self.prefix / "lib/rabbitmq/sbin/rabbitmq-server"], env=environment,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return process
            time.sleep(0.02)
        raise RuntimeError("RabbitMQ did not start")

    def server_id(self) -> int:
        return int((self.folder / "pid").read_text())

    def stop(self) -> None:
        super().stop()
        if self.mapper:
            self.mapper.terminate()
            self.mapper.wait()
