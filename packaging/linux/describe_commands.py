"""Writes a program's manual page and its completion for bash and zsh, from what its --help prints.

Usage: describe_commands.py PROGRAM VERSION SHARE_FOLDER
"""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

PATH_VALUES = {"FILE", "DIR"}


@dataclass
class Entry:
    """A row of a table in the help: `-p,--property NAME=TEXT ...` and what it does."""

    term: str
    text: str

    @property
    def flags(self) -> list[str]:
        return re.findall(r"(?:^|, ?)(--?\w[\w-]*)", self.term)

    @property
    def value(self) -> str:
        return re.sub(r"^(,? ?--?[\w-]+)+| \.\.\.$", "", self.term).strip(" <>")


@dataclass
class Command:
    path: list[str]
    summary: str = ""
    usage: str = ""
    tables: dict[str, list[Entry]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " ".join(self.path)

    def table(self, title: str) -> list[Entry]:
        return self.tables.get(title, [])


def parse_table(lines: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    for line in lines:
        if line.startswith("   ") and entries:
            entries[-1].text = f"{entries[-1].text} {line.strip()}".strip()
        else:
            term, _, text = line.strip().partition("  ")
            entries.append(Entry(term, text.strip()))
    return entries


def read_commands(program: Path, words: list[str]) -> Iterator[Command]:
    """The command that the words name, then every command below it."""
    no_home = {"HOME": "/nonexistent", "XDG_DATA_HOME": ""}  # A default must not name the packager's folders.
    printed = subprocess.check_output([program, *words, "--help"], text=True, env=os.environ | no_home)
    printed = printed.replace(str(program), program.name).replace(no_home["HOME"], "~")
    heading, *paragraphs = printed.strip().split("\n\n")
    command = Command([program.name, *words])
    summary, _, command.usage = heading.partition("Usage: ")
    if not summary:  # Qt's parser puts the description below the usage.
        summary, _, paragraphs[0] = paragraphs[0].partition(". ")
    command.summary = " ".join(summary.split()).rstrip(".")
    for paragraph in paragraphs:
        title, *rows = paragraph.strip("\n").splitlines()
        if kind := re.fullmatch(r"(?:[\w ]+ )?(arguments|options|commands):", title, re.IGNORECASE):
            command.tables.setdefault(kind[1].capitalize(), []).extend(parse_table(rows))
        else:
            command.notes.append(paragraph)
    if not (command.usage and command.summary and command.table("Options")):
        sys.exit(f"The help of '{command.name}' no longer has the layout that {Path(__file__).name} reads.")
    yield command
    for subcommand in command.table("Commands"):
        yield from read_commands(program, [*words, subcommand.term])


def roff(text: str) -> str:
    for plain, escaped in (("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("`", r"\(ga"), ('"', r"\(dq")):
        text = text.replace(plain, escaped)
    return r"\&" + text


def manual_section(command: Command) -> Iterator[str]:
    yield roff(command.summary + ".")
    for entry in command.table("Arguments") + command.table("Options") + command.table("Commands"):
        if "--help" not in entry.flags or len(command.path) == 1:
            yield from (".TP", ".B " + roff(entry.term), roff(entry.text))
    for note in command.notes:
        yield ".PP"
        for line in note.splitlines():
            yield from (".RS 2", roff(line.strip()), ".RE") if line.startswith(" ") else (roff(line),)


def manual_page(commands: list[Command], version: str) -> Iterator[str]:
    program, *subcommands = commands
    date = time.strftime("%Y-%m-%d", time.gmtime(int(os.environ.get("SOURCE_DATE_EPOCH", time.time()))))
    yield f'.TH {program.name.upper()} 1 {date} "Busbar {version}" "User Commands"'
    yield from (".nh", ".ad l", ".SH NAME", rf"{program.name} \- {program.summary}")
    yield from (".SH SYNOPSIS", ".B " + roff(program.usage), ".SH DESCRIPTION", *manual_section(program))
    if subcommands:
        yield ".SH COMMANDS"
    for command in subcommands:
        yield from (".SS " + roff(command.usage), *manual_section(command))
    other = "busbar-explorer" if program.name == "busbar" else "busbar"
    yield from (".SH SEE ALSO", f".BR {roff(other)} (1),", "and the manual in", ".IR /usr/share/doc/busbar/docs .")


def takes_paths(command: Command) -> bool:
    return any(argument.term.split()[0] in PATH_VALUES for argument in command.table("Arguments"))


def bash_completion(commands: list[Command]) -> Iterator[str]:
    program = commands[0].name
    function = "_" + program.replace("-", "_")
    yield f"{function}() {{"
    yield f"    local command={program} word=$2 previous=$3 each flags commands with_path with_text paths"
    yield '    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do'
    yield '        case "$command $each" in'
    yield from (f"        '{command.name}') command+=\" $each\" ;;" for command in commands[1:])
    yield from ("        esac", "    done", "    case $command in")
    for command in commands:
        options = command.table("Options")
        lists = {
            "flags": [flag for option in options for flag in option.flags],
            "commands": [entry.term for entry in command.table("Commands")],
            "with_path": [flag for option in options if option.value in PATH_VALUES for flag in option.flags],
            "with_text": [flag for option in options if option.value for flag in option.flags],
            "paths": ["yes"] if takes_paths(command) else [],
        }
        assignments = " ".join(f"{name}='{' '.join(words)}'" for name, words in lists.items() if words)
        yield f"    '{command.name}') {assignments} ;;"
    yield """    esac
    COMPREPLY=()
    if [[ " $with_path " == *" $previous "* ]]; then
        compopt -o default
    elif [[ " $with_text " == *" $previous "* ]]; then
        return
    elif [[ $word == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$word")
    elif [[ $paths ]]; then
        compopt -o default
    else
        mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
    fi
}"""
    yield f"complete -F {function} {program}"


def zsh_text(text: str) -> str:
    """Text for inside a single-quoted specification of _arguments."""
    return re.sub(r'([][:\\"$`])', r"\\\1", text).replace("'", r"'\''")


def zsh_function(path: list[str]) -> str:
    return "_" + "__".join(path)


def zsh_completion(commands: list[Command]) -> Iterator[str]:
    yield f"#compdef {commands[0].name}"
    for command in commands:
        yield from ("", zsh_function(command.path) + "_arguments() {", "    local context state state_descr line")
        yield from ("    local -A opt_args", "    _arguments \\")
        for option in command.table("Options"):
            repeats = "*" if option.term.endswith("...") else ""
            action = {"FILE": "_files", "DIR": "_files -/"}.get(option.value, " ")
            value = f":{zsh_text(option.value)}:{action}" if option.value else ""
            yield from (f"        '{repeats}{flag}[{zsh_text(option.text)}]{value}' \\" for flag in option.flags)
        if subcommands := command.table("Commands"):
            choices = " ".join(rf'{entry.term}\:"{zsh_text(entry.text)}"' for entry in subcommands)
            function = zsh_function([*command.path, "${line[1]}"]) + "_arguments"
            yield f"        '1:command:(({choices}))' '*:: :->below' && return"
            yield f"    [[ $state == below ]] && (( $+functions[{function}] )) && {function}"
        else:
            yield "        '*:file:_files'" if takes_paths(command) else "        '*:argument:()'"
        yield "}"
    yield from ("", zsh_function(commands[0].path) + '_arguments "$@"')


def main(program: Path, version: str, share: Path) -> None:
    commands = list(read_commands(program, []))
    for path, lines in {f"man/man1/{program.name}.1": manual_page(commands, version),
                        f"bash-completion/completions/{program.name}": bash_completion(commands),
                        f"zsh/site-functions/_{program.name}": zsh_completion(commands)}.items():
        (share / path).parent.mkdir(parents=True, exist_ok=True)
        (share / path).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
