"""Runs one SDK's tests against a `busbar serve` of their own.

    run.py BUILD_FOLDER SUITE [ARGUMENT]...

Further arguments go to the SDK's test runner. The exit status is 77 when the SDK cannot be had.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sdks import SOURCES, Unavailable, build_dotnet, js_programs, require_python_module, tool


class Suites:
    """Each public method is a suite."""

    def __init__(self, build: Path, arguments: list[str]) -> None:
        self._busbar = str(build / "bin" / "busbar")
        self._work = build / "interop"
        self._work.mkdir(parents=True, exist_ok=True)
        self._arguments = arguments

    def dotnet(self) -> None:
        self._test(build_dotnet(SOURCES / "dotnet", self._work) + self._arguments)

    def dotnet_old(self) -> None:
        self._test(build_dotnet(SOURCES / "dotnet-old", self._work) + self._arguments)

    def js(self) -> None:
        with js_programs(self._work) as folder:
            self._test([tool("node"), "--test-reporter=spec", *self._arguments, str(folder / "suite.js")])

    def python(self) -> None:
        for module in ("azure", "azure.servicebus", "uamqp"):
            require_python_module(module, "python3-azure")
        self._test(python_tests("azure_test") + self._arguments)

    def proton(self) -> None:
        require_python_module("proton", "python3-qpid-proton")
        self._test(python_tests("proton_test") + self._arguments)

    def crossing(self) -> None:
        """One message goes from .NET to JS to REST."""
        with js_programs(self._work) as folder:
            self._test([*build_dotnet(SOURCES / "dotnet", self._work), "-explicit", "only"],
                       [tool("node"), str(folder / "crossing.js")],
                       python_tests("crossing_test"))

    def client(self) -> None:
        """The program that other tests send and receive with: see js/client.js."""
        with js_programs(self._work) as folder:
            subprocess.run([tool("node"), str(folder / "client.js"), *self._arguments], check=True)

    def lint_js(self) -> None:
        with js_programs(self._work) as folder:
            for program in ("eslint/bin/eslint.js", "typescript/bin/tsc"):
                subprocess.run([tool("node"), str(folder.parent / "node_modules" / program)], cwd=folder, check=True)

    def _test(self, *commands: list[str]) -> None:
        with self._serve() as environment:
            for command in commands:
                subprocess.run(command, cwd=SOURCES / "python", env=environment, check=True)

    @contextmanager
    def _serve(self) -> Iterator[dict[str, str]]:
        """Yields the environment from which tests learn about the broker, and in which they trust its certificate."""
        reference = Path(os.environ.get("BUSBAR_REFERENCE", SOURCES.parents[2] / "shared" / "reference"))
        topology = reference / "topologies" / "emulator-microsoft-default.json"
        with tempfile.TemporaryDirectory() as data:
            command = [self._busbar, "serve", "--port", "0", "--data", data]
            if topology.exists():
                command += ["--topology", str(topology)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as broker:
                try:
                    assert broker.stdout
                    ready = broker.stdout.readline()
                    if not ready.startswith("Ready: "):
                        sys.exit("busbar serve did not get ready.")
                    keys = json.loads(subprocess.check_output([self._busbar, "keys", "--json", "--data", data]))
                    yield os.environ | {
                        "BUSBAR_PROGRAM": self._busbar,
                        "BUSBAR_CONNECTION": ready.removeprefix("Ready: ").strip(),
                        "BUSBAR_TLS_CONNECTION": keys["tlsConnectionString"],
                        "BUSBAR_EMULATOR_TOPOLOGY": str(topology) if topology.exists() else "",
                        "SSL_CERT_FILE": keys["certificatePath"],
                        "REQUESTS_CA_BUNDLE": keys["certificatePath"],
                        "NODE_EXTRA_CA_CERTS": keys["certificatePath"],
                        "no_proxy": "*",
                        "NO_PROXY": "localhost",
                    }
                    if broker.poll() is not None:
                        sys.exit(f"busbar serve ended by itself, with status {broker.returncode}.")
                finally:
                    broker.terminate()


def python_tests(module: str) -> list[str]:
    return [sys.executable, "-B", "-m", "unittest", "--verbose", module]


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        getattr(Suites(Path(sys.argv[1]).resolve(), sys.argv[3:]), sys.argv[2].replace("-", "_"))()
    except subprocess.CalledProcessError as failure:
        sys.exit(str(failure))
    except Unavailable as missing:
        return missing.report()
    return 0


if __name__ == "__main__":
    sys.exit(main())
