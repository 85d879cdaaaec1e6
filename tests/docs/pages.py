"""Reads the manual's Markdown: its code blocks, headings and links."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Block:
    place: str  # docs/cli.md:12
    section: str  # The anchor of the heading above it.
    language: str
    text: str
    file_name: str | None  # Set if the sentence before it ends like this: `name.ext`:


@dataclass
class Page:
    path: Path
    anchors: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path.relative_to(ROOT).as_posix()


def anchor_of(heading: str, earlier: Counter[str]) -> str:
    """As GitHub makes it."""
    anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
    earlier[anchor] += 1
    return anchor if earlier[anchor] == 1 else f"{anchor}-{earlier[anchor] - 1}"


def read_page(path: Path) -> Page:
    page = Page(path)
    headings: Counter[str] = Counter()
    line = 1
    parts = re.split(r"^```(\w*)\n(.*?)^```$", path.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    for index in range(0, len(parts), 3):
        prose = parts[index]
        page.anchors += [anchor_of(heading, headings) for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)]
        page.links += re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose))
        line += prose.count("\n")
        if index + 1 < len(parts):
            language, text = parts[index + 1:index + 3]
            named = re.search(r"`([\w.-]+\.\w+)`:\s*$", prose)
            file_name = named[1] if named else None
            page.blocks.append(Block(f"{page.name}:{line}", page.anchors[-1], language, text, file_name))
            line += text.count("\n") + 1
    return page


def manual() -> list[Page]:
    return [read_page(path) for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]]
