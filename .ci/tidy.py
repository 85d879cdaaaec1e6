"""Runs clang-tidy on the C++ sources, and remembers which passed.

Usage: tidy.py BUILD_FOLDER [SOURCE_FOLDER...]

Most of clang-tidy's time goes into reading Qt's and the standard library's headers, so each folder is checked as one
translation unit. Names in anonymous namespaces must therefore be unique within a folder.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "busbar" / "tidy"
TIDY = "clang-tidy-22"  # The first that does not also check those headers, which takes three times as long.


@dataclass
class Unit:
    folder: Path
    sources: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def flags_of(command: str, build: Path) -> list[str]:
    """The definitions and library include paths. Precompiled headers and generated folders are left out."""
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return [word for word in words if word.startswith(("-D", "-I", "-isystem")) and str(build) not in word]


def find_units(build: Path) -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(os.path.normpath(entry["file"]))
        target = re.search(r" -o \S*CMakeFiles/([^/]+)\.dir/", entry["command"])
        if target and not source.is_relative_to(build):
            name = f"{source.parent.relative_to(ROOT)}/{target[1]}"
            unit = units.setdefault(name, Unit(source.parent))
            unit.sources.append(source)
            unit.flags += [flag for flag in flags_of(entry["command"], build) if flag not in unit.flags]
    return units


def fingerprint(source: Path, flags: list[str]) -> str:
    """Covers the project's files that the unit reads, the flags, the checks and the tool, but not where they are."""
    rule = subprocess.run(["g++", "-MM", *flags, source], capture_output=True, text=True).stdout
    digest = hashlib.sha256(subprocess.check_output([TIDY, "--version"]))
    digest.update(" ".join(flags).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", source, *map(Path, shlex.split(rule.replace("\\\n", ""))[2:])]:
        digest.update(path.read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def check(name: str, unit: Unit, work: Path) -> bool:
    source = work / (name.replace("/", "-") + ".cpp")
    files = sorted(unit.folder.glob("*.h")) + sorted(unit.sources)
    source.write_text("".join(f'#include "{file}"\n' for file in files))
    for file in unit.sources:  # What moc generates is not ours to check.
        (work / f"{file.stem}.moc").touch()
    flags = ["-std=c++20", "-fPIC", "-UNDEBUG", f"-I{ROOT / 'broker'}", f"-I{work}", *unit.flags]

    passed = CACHE / fingerprint(source, flags)
    if passed.exists():
        return True
    result = subprocess.run(
        [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
         f"--header-filter=^{re.escape(str(unit.folder))}/[^/]*$", source, "--", *flags],
        capture_output=True, text=True)
    if result.returncode == 0:
        passed.touch()
    print(f"clang-tidy {name}: " + ("ok" if result.returncode == 0 else "FAILED\n" + (result.stdout or result.stderr)),
          flush=True)
    return result.returncode == 0


def main() -> int:
    build = (ROOT / sys.argv[1]).resolve()
    wanted = [ROOT / folder for folder in sys.argv[2:]] or [ROOT]
    units = {name: unit for name, unit in find_units(build).items() if any(map(unit.folder.is_relative_to, wanted))}
    work = build / "tidy"
    for folder in (work, CACHE):
        folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda name: check(name, units[name], work), units))
    print(f"clang-tidy: {results.count(True)} of {len(results)} units are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
