"""Installs and builds the SDK programs under the build folder."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SOURCES = Path(__file__).resolve().parent
SKIPPED = 77


class Unavailable(Exception):
    """Something that a test needs cannot be had. In CI that fails it, unless it is excused, as a silent registry is."""

    def __init__(self, reason: str, *, is_excused: bool = False) -> None:
        super().__init__(reason)
        self._is_excused = is_excused

    def report(self) -> int:
        """Says why, and returns the exit status."""
        print(f"The test cannot run: {self}", file=sys.stderr)
        return 1 if os.environ.get("CI") == "true" and not self._is_excused else SKIPPED


def tool(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise Unavailable(f"{name} is not installed.")
    return path


def capture(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def require_python_module(module: str, debian_package: str) -> None:
    if not importlib.util.find_spec(module):
        raise Unavailable(f"Python has no module {module}; on Debian, install {debian_package}.")


def build_dotnet(project: Path, work: Path) -> list[str]:
    """Returns the command that runs the project's tests."""
    dotnet = tool("dotnet")
    artifacts = work / project.name
    options = ["--artifacts-path", str(artifacts), "--disable-build-servers"]
    restore = capture([dotnet, "restore", *options], project)
    if restore.returncode:
        raise Unavailable(restore.stdout, is_excused="NU1301" in restore.stdout)
    subprocess.run([dotnet, "build", "--no-restore", "-v:quiet", *options], cwd=project, check=True)
    return [dotnet, str(artifacts / "bin" / "Interop" / "debug" / "Interop.dll"), "-noLogo", "-noColor"]


def install_node_packages(work: Path) -> Path:
    """Returns the folder that holds node_modules. It appears all at once, so that tests can race for it."""
    installed = work / ("js-" + hashlib.sha256((SOURCES / "js" / "package-lock.json").read_bytes()).hexdigest()[:12])
    if installed.exists():
        return installed
    npm = tool("npm")
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        staged = Path(shutil.copytree(SOURCES / "js", Path(scratch) / "js", ignore=shutil.ignore_patterns("*.js")))
        install = capture([npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=1"], staged)
        if install.returncode:
            answer = capture([npm, "view", "@azure/service-bus", "name", "--prefer-online", "--fetch-retries=0",
                              "--cache", str(Path(scratch) / "cache")], staged)
            raise Unavailable(install.stdout, is_excused=answer.returncode != 0)
        try:
            staged.rename(installed)
        except OSError:
            if not installed.exists():
                raise
    return installed


@contextmanager
def js_programs(work: Path) -> Iterator[Path]:
    """A copy of the JavaScript programs, placed where they find their packages."""
    tool("node")
    with tempfile.TemporaryDirectory(dir=install_node_packages(work)) as folder:
        yield Path(shutil.copytree(SOURCES / "js", folder, dirs_exist_ok=True))
