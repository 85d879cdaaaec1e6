"""Runs a page's examples in order, as a reader would: in one shell, with an empty home folder and its own network.

A `sh` block must succeed. In a `console` block each `$ command` must print what follows it, where `…` stands for
anything and white space does not count. A workflow's one-line `run:` steps must succeed. A block that the sentence
before it names as a file is saved under that name. given.sh has what the pages take for granted.
"""

import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pages import ROOT, Block, Page, read_page

HERE = Path(__file__).resolve().parent
PATIENCE = 240

# Every block runs, unless one of its lines matches one of these.
NOT_RUN = {
    r"^(\./dev|cmake|ctest) |\bbuild/": "It builds or tests Busbar itself.",
    r"^(sudo|tar|pacman|docker) ": "It installs Busbar, which the proofs in packaging/ do.",
    r"^busbar-explorer\b": "It opens a window.",
    r"^dotnet ": "It needs NuGet, so the xUnit recipe has a check of its own.",
    r"\.servicebus\.windows\.net": "It needs Azure.",
}

# Sections of other pages that a page tells its reader to follow first.
FOLLOWS = {"docs/http.md": ("docs/access.md", "tokens")}


@dataclass(frozen=True)
class Step:
    place: str
    script: str
    shown_output: str | None = None


def steps_of(block: Block) -> Iterator[Step]:
    if block.file_name:
        yield Step(block.place, f"printf %s {shlex.quote(block.text)} > {block.file_name}")
    elif block.language in ("sh", "bash", "shell"):
        yield Step(block.place, block.text)
    elif block.language == "yaml":
        yield from (Step(block.place, command) for command in re.findall(r"- run: (.*)", block.text))
    elif block.language == "console" or block.text.startswith("$ "):
        for exchange in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
            command, _, output = exchange.partition("\n")
            yield Step(block.place, command, output)


def runnable_steps(page: Page) -> list[Step]:
    blocks = page.blocks
    if page.name in FOLLOWS:
        other, section = FOLLOWS[page.name]
        blocks = [block for block in read_page(ROOT / other).blocks if block.section == section] + blocks
    return [step for block in blocks for step in steps_of(block)
            if not any(re.search(pattern, step.script, re.MULTILINE) for pattern in NOT_RUN)]


def is_as_shown(output: str, shown: str) -> bool:
    pattern = ".*".join(re.escape("".join(part.split())) for part in shown.split("…"))
    return re.fullmatch(pattern, "".join(output.split())) is not None


def isolated(*command: str) -> list[str]:
    """The command in a network that has only its own loopback: no real broker and no other host is in reach."""
    return ["unshare", "--map-root-user", "--net", sys.executable, "-B", str(HERE / "with_loopback.py"), *command]


def why_not_isolated() -> str | None:
    try:
        trial = subprocess.run(isolated("true"), capture_output=True, text=True)
    except OSError as error:
        return str(error)
    return trial.stderr.strip() if trial.returncode else None


def shell_script(name: str, steps: list[Step]) -> str:
    lines = ["set -eo pipefail", f"source {shlex.quote(str(HERE / 'given.sh'))}", f"given_files {name}"]
    if not steps[0].script.startswith("busbar serve"):
        lines.append(f"given_broker {name}")
    for number, step in enumerate(steps):
        script = re.sub(r"^busbar serve\b", r"in_another_terminal \g<0>", step.script, flags=re.MULTILINE)
        tolerance = "" if step.shown_output is None else " || true"
        lines.append(f'{{ {script}\n}} > "$OUTPUTS/{number}" 2>&1{tolerance}')
    return "\n".join(lines) + "\n"


def run_to_end(command: list[str], folder: Path, environment: dict[str, str], log: Path) -> str | None:
    """Says how it failed, if it did. Whatever it leaves running is ended."""
    with log.open("w") as output, subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                                                   stdout=output, stderr=output, start_new_session=True) as shell:
        try:
            return f"ended with status {shell.returncode}" if shell.wait(PATIENCE) else None
        except subprocess.TimeoutExpired:
            return "did not end"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)


def failures(name: str, steps: list[Step], path: str, node_modules: Path | None = None) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        home, outputs = Path(scratch) / "home", Path(scratch) / "outputs"
        home.mkdir()
        outputs.mkdir()
        if node_modules:
            (home / "node_modules").symlink_to(node_modules)
        script = outputs / "script"
        script.write_text(shell_script(name, steps), encoding="utf-8")
        environment = {"PATH": path, "HOME": str(home), "TMPDIR": scratch, "LANG": "C.UTF-8", "OUTPUTS": str(outputs),
                       "SAMPLE": str(ROOT / "resources" / "sample")}
        environment |= {key: value for key, value in os.environ.items() if key.endswith("SAN_OPTIONS")}
        failure = run_to_end(isolated("bash", str(script)), home, environment, outputs / "setup")

        last, printed = Step(name, "given.sh"), (outputs / "setup").read_text(errors="replace")
        for number, step in enumerate(steps):
            if (outputs / str(number)).exists():
                last, printed = step, (outputs / str(number)).read_text(errors="replace")
                if step.shown_output is not None and not is_as_shown(printed, step.shown_output):
                    yield f"{step.place}: {step.script}\nThe page shows:\n{step.shown_output}It printed:\n{printed}"
        if failure:
            yield f"{last.place}: this {failure}:\n{last.script}\nIt printed:\n{printed}"
