"""Checks the README and docs/ against the built programs.

    run.py BUILD_FOLDER links | help | xunit
    run.py BUILD_FOLDER examples [PAGE]...

It needs tests/interop on PYTHONPATH. The exit status is 77 when the system or an SDK does not allow a check.
"""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import examples
import references
import sdks
from pages import ROOT, manual, read_page


class Checks:
    """Each public method is a check, and yields what is wrong."""

    def __init__(self, build: Path, pages: list[str]) -> None:
        self._busbar = build / "bin" / "busbar"
        self._path = f"{self._busbar.parent}{os.pathsep}{os.environ['PATH']}"
        self._work = build / "interop"
        self._work.mkdir(exist_ok=True)
        self._pages = pages

    def links(self) -> Iterator[str]:
        return references.broken_links()

    def help(self) -> Iterator[str]:
        yield from references.undocumented_commands(self._busbar)
        require_isolation()
        # They lack their files and entities, and may fail for that; but none may be bad usage, which is status 2.
        steps = [examples.Step(f"busbar {command} --help", f"{example} || (($? != 2))")
                 for command, text in references.helps(self._busbar) for example in references.examples_in(text)
                 if example.startswith("busbar ") and not example.startswith("busbar serve")]
        yield from examples.failures("help", steps, self._path)

    def examples(self) -> Iterator[str]:
        require_isolation()
        with_node = []
        for page in manual():
            steps = examples.runnable_steps(page)
            if not steps or (self._pages and page.name not in self._pages):
                continue
            print(f"{page.name}: {len(steps)} steps", flush=True)
            if any(step.script.startswith("node ") for step in steps):
                with_node.append((page, steps))
            else:
                yield from examples.failures(page.name, steps, self._path)
        for page, steps in with_node:  # Last, so that the others are checked even where Node is missing.
            sdks.tool("node")
            yield from examples.failures(page.name, steps, self._path,
                                         sdks.install_node_packages(self._work) / "node_modules")

    def xunit(self) -> Iterator[str]:
        """The recipe's files, in the project that the .NET SDK's own tests have."""
        project = self._work / "from-the-manual" / "xunit-recipe"
        project.mkdir(parents=True, exist_ok=True)
        blocks = read_page(ROOT / "docs" / "recipes.md").blocks
        items = "".join(block.text for block in blocks if block.language == "xml")
        files = {block.file_name: block.text for block in blocks if block.file_name}
        files["Directory.Build.props"] = (sdks.SOURCES / "Directory.Build.props").read_text()
        files["Interop.csproj"] = (sdks.SOURCES / "dotnet" / "Interop.csproj").read_text().replace(
            "</Project>", items + "</Project>")
        for stale in project.iterdir():
            stale.unlink()
        for name, text in files.items():
            (project / name).write_text(text, encoding="utf-8")
        command = sdks.build_dotnet(project, self._work)
        run = subprocess.run(command, env=os.environ | {"PATH": self._path}, text=True, stdout=subprocess.PIPE)
        facts = sum(text.count("[Fact]") for text in files.values())
        if run.returncode or not facts or f"Total: {facts}, Errors: 0, Failed: 0, Skipped: 0" not in run.stdout:
            yield f"{shlex.join(command)} did not pass {facts} tests:\n{run.stdout}"


def require_isolation() -> None:
    if reason := examples.why_not_isolated():
        raise sdks.Unavailable(f"The examples use the default ports, so they need a network namespace. {reason}",
                               is_excused=True)


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    status = 0
    try:
        for problem in getattr(Checks(Path(sys.argv[1]).resolve(), sys.argv[3:]), sys.argv[2])():
            print(problem, flush=True)
            status = 1
    except sdks.Unavailable as missing:
        return status or missing.report()
    return status


if __name__ == "__main__":
    sys.exit(main())
