"""What every package must do, however it was installed. A program is given as the command that starts it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PACKAGES = REPOSITORY / "build" / "packages"
WORK = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "busbar" / "proofs"
SAMPLE = "resources/sample/topology.json"

sys.path.append(str(REPOSITORY / "tests" / "interop"))
import sdks  # noqa: E402 (found through the line above)

Command = Sequence[str | Path]


class Failure(Exception):
    def __str__(self) -> str:
        return f"FAILED: {self.args[0]}"


def run(*command: str | Path, **environment: str) -> str:
    result = subprocess.run(command, env=os.environ | environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            text=True, errors="replace")
    if result.returncode:
        raise Failure(f"status {result.returncode} from {' '.join(map(str, command))}\n{result.stdout[-8000:]}")
    return result.stdout


def expect(condition: object, claim: str) -> None:
    if not condition:
        raise Failure(claim)
    print(f"ok: {claim}", flush=True)


def package(pattern: str) -> Path:
    found = list(PACKAGES.glob(pattern))
    if len(found) != 1:
        raise Failure(f"{PACKAGES} should hold one {pattern}, and holds {len(found)}. ./dev package makes it.")
    return found[0]


def empty_folder(name: str) -> Path:
    folder = WORK / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


@contextmanager
def started(*command: str | Path) -> Iterator[subprocess.Popen[str]]:
    """Ends by killing the program, as a power cut would."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
            process.communicate()  # Its output ends when the program behind any wrapper has gone too.


def first_line(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    return process.stdout.readline().strip()


@contextmanager
def serving(*command: str | Path) -> Iterator[str]:
    """Yields the broker's connection string."""
    with started(*command) as broker:
        line = first_line(broker)
        expect(line.startswith("Ready: "), "the broker starts")
        yield line.removeprefix("Ready: ")


def sdk(connection: str, *arguments: str, **environment: str) -> str:
    """Runs tests/interop/js/client.js, a program on Azure's SDK for JavaScript."""
    with sdks.js_programs(WORK) as programs:
        return run("node", programs / "client.js", connection, *arguments, **environment)


def send_order(connection: str, body: str, **environment: str) -> None:
    """The sample topology routes it to the subscription that receive_orders() reads."""
    order = {"body": body, "applicationProperties": {"supplierCode": 4100}}
    sdk(connection, "send", "purchase-orders", json.dumps([order]), **environment)


def receive_orders(connection: str, count: int) -> list[str]:
    lines = sdk(connection, "receive", "purchase-orders/subscriptions/harbour-foods", str(count)).splitlines()
    return [json.loads(line)["body"] for line in lines]


def check_version(busbar: Command, packed: Path) -> None:
    version = run(*busbar, "--version").split()[-1]
    expect(version in packed.name, f"the program and {packed.name} have the version {version}")


def check_licences(folder: Path, *sources: str) -> None:
    """`folder` is a package's licenses/. Besides the header-only libraries, it must cover the sources given."""
    listed = re.findall(r"^(\S+)=\S+$", (folder / "SOURCES.txt").read_text(), re.MULTILINE)
    notices = "".join((folder / f"{source}.txt").read_text() for source in listed)
    texts = {Path(name).name.rstrip(".") for name in re.findall(r"/usr/share/common-licenses/[\w.-]+", notices)}
    missing = {"boost1.81", "cli11", "nlohmann-json3", *sources} - set(listed)
    missing |= {name for name in texts if not (folder / "common-licenses" / name).exists()}
    expect(not missing, f"it has the notices and licence texts of {len(listed)} sources {' '.join(missing)}".strip())


def check_portable_licences(folder: Path) -> None:
    """For a package that holds its libraries."""
    check_licences(folder / "licenses", "openssl", "qscintilla2", "qt6-base", "qtkeychain", "sqlite3", "zlib")
    documents = ["TERMS.txt", "THIRD-PARTY-NOTICES.md", "share/doc/busbar-explorer/LICENSE.lucide",
                 "licenses/common-licenses/GPL-3", "licenses/common-licenses/LGPL-3"]
    expect(all((folder / name).exists() for name in documents), "it states its terms")


def check_main_job(busbar: Command, documents: str, data: str) -> None:
    """`documents` is share/doc/busbar and `data` the default data folder, both as the program sees them."""
    with serving(*busbar, "serve", "--port", "0", "--topology", f"{documents}/{SAMPLE}") as plain:
        send_order(plain, "plain")
        certificate = WORK / "localhost.pem"
        certificate.write_text(run(*busbar, "keys", "--pem", "--data", data))
        # The SDK's switch for the emulator is what turns TLS off.
        send_order(plain.replace("UseDevelopmentEmulator=true;", ""), "över TLS", NODE_EXTRA_CA_CERTS=str(certificate))
        expect("över TLS" in run(*busbar, "peek", "purchase-orders/subscriptions/harbour-foods", "--data", data),
               "the SDK sends with and without TLS, and the command line shows it")
    with serving(*busbar, "serve", "--port", "0") as plain:
        expect(receive_orders(plain, 2) == ["plain", "över TLS"], "the SDK receives both after the broker was killed")


@contextmanager
def display() -> Iterator[None]:
    with started("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1366x768x24") as server:
        os.environ["DISPLAY"] = ":" + first_line(server)
        yield
        server.terminate()  # So that it removes its socket.
        server.wait()


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=120).returncode == 0


def check_window(name: str, explorer: Command, busbar: Command, data: str, patience: int = 180) -> str:
    """Needs display(). `data` is the default data folder, as the programs see it. Returns the window's properties."""
    screenshot = WORK / f"{name}.png"

    def has_content() -> bool:
        run("import", "-window", "root", screenshot)
        # Within the connection string's field, with or without a title bar. It is blank until the broker has answered.
        colours = run("convert", screenshot, "-crop", "150x10+345+219", "-format", "%k", "info:")
        return int(colours) > 5

    find_window = ["xdotool", "search", "--onlyvisible", "--name", "Busbar"]
    with started(*explorer) as process:
        def eventually(condition: Callable[[], bool]) -> bool:
            deadline = time.monotonic() + patience
            while process.poll() is None and time.monotonic() < deadline:
                if condition():
                    return True
                time.sleep(1)
            return False

        expect(eventually(lambda: succeeds(*find_window)), "the explorer opens its window")
        expect(eventually(lambda: succeeds(*busbar, "list", "--data", data)), "its broker answers")
        expect(eventually(has_content), f"the window shows its connection string; see {screenshot}")
        window = run(*find_window).split()[0]
        properties = run("xprop", "-id", window)
        run("xdotool", "windowfocus", "--sync", window, "key", "ctrl+q")
        expect(process.wait(60) == 0, "Ctrl+Q ends it cleanly")
        return properties
