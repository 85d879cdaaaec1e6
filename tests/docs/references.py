"""Holds the manual's links to their targets, and its page on the command line to what --help says."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, manual, read_page


def broken_links() -> Iterator[str]:
    pages = manual()
    linked = set()
    for page in pages + [read_page(path) for path in ROOT.glob("*.md") if path.name != "README.md"]:
        for link in page.links:
            if link.startswith(("https://", "http://")):
                continue
            name, _, anchor = link.partition("#")
            target = (page.path.parent / name).resolve() if name else page.path
            linked.add(target)
            if not target.exists():
                yield f"{page.name}: {link} does not exist."
            elif anchor and anchor not in read_page(target).anchors:
                yield f"{page.name}: {link} names no heading."
    for image in (ROOT / "docs" / "images").iterdir():
        if image not in linked:
            yield f"No page shows docs/images/{image.name}."
    readme, *others = pages
    yield from (f"The README does not list {page.name}." for page in others if page.name not in readme.links)


def helps(busbar: Path, words: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each command's name, such as `topology export`, and its help."""
    text = subprocess.check_output([busbar, *words, "--help"], text=True)
    yield " ".join(words), text
    for table in re.findall(r"^[\w ]*[Cc]ommands:\n((?:  .*\n)+)", text, re.MULTILINE):
        for row in table.splitlines():
            yield from helps(busbar, (*words, row.split()[0]))


def examples_in(help_text: str) -> list[str]:
    _, *examples = re.split(r"^Examples?:\n", help_text, flags=re.MULTILINE)
    return [line.strip() for line in "".join(examples).splitlines()]


def undocumented_commands(busbar: Path) -> Iterator[str]:
    page = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"--[a-z][a-z-]*", page))
    offered = set()
    for command, text in helps(busbar):
        options = set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)) - {"--help"}
        offered |= options
        if not re.search(rf"(`|busbar ){command}\b", page):
            yield f"docs/cli.md lacks the command '{command}'."
        yield from (f"docs/cli.md lacks {option} of '{command}'." for option in sorted(options - documented))
        if not any(f"busbar {command}" in example for example in examples_in(text)):
            yield f"The help of '{command}' has no example."
    yield from (f"docs/cli.md has {option}, which no command takes." for option in sorted(documented - offered))
