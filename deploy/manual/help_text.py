"""Reads what the programs print for --help, the one source of man pages and completion."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

OPTION = re.compile(r"  (--[\w-]+)(?: (\S+))?(?: +\(\$(\w+)\))?\s+(.*)", re.DOTALL)
COMMAND = re.compile(r"^  muster((?: [a-z]+)+).*?  +(.*)", re.MULTILINE)
PATHS = re.compile(r"DIR|FILE|SCENARIO|DRAWING|PLAN|SHAPE")


@dataclass
class Option:
    name: str
    value: str | None  # What help calls the value; None for a switch.
    variable: str | None
    text: str

    @property
    def choices(self) -> list[str]:
        """The words of a text such as "auto (the default), cpu or cuda"."""
        bare = re.sub(r" \(.*?\)", "", self.text)
        listed = re.fullmatch(r"(?:.*: |only )?(\w+(?:, \w+)+ or \w+)", bare)
        return re.split(", | or ", listed[1]) if listed else []

    @property
    def takes_path(self) -> bool:
        return bool(PATHS.match(self.value or ""))


@dataclass
class Command:
    words: list[str]  # ["world", "run"]
    usage: str
    summary: str
    options: list[Option]

    @property
    def takes_path(self) -> bool:
        return bool(PATHS.search(self.usage.split(" --")[0]))


@dataclass
class Program:
    name: str
    version: str
    commands: list[Command]
    options: list[Option]  # Those of every command.

    def next_words(self) -> dict[str, dict[str, str]]:
        """For "" and for each group, the words that may follow, with their summaries."""
        following: dict[str, dict[str, str]] = {}
        for command in self.commands:
            *group, verb = command.words
            for name in group:
                following.setdefault("", {})[name] = f"The {name} commands"
            following.setdefault("".join(group), {})[verb] = command.summary
        return following


def ask(program: Path, *words: str) -> str:
    return subprocess.check_output([program.resolve(), *words], encoding="utf-8")


def read_options(text: str) -> list[Option]:
    """An option's text goes on over the lines that are indented further."""
    options = []
    for row in re.findall(r"^  --.*(?:\n   .*)*", text, re.MULTILINE):
        parts = OPTION.fullmatch(row)
        if not parts:
            raise SystemExit(f"cannot read this option of --help: {row}")
        options.append(Option(parts[1], parts[2], parts[3], " ".join(parts[4].split())))
    return options


def read_program(program: Path) -> Program:
    name, version = ask(program, "--version").split()
    overview = ask(program, "--help")
    commands, common = [], overview
    for words, summary in COMMAND.findall(overview):
        own, common = ask(program, *words.split(), "--help").split("Options of every command")
        usage = own.splitlines()[0].removeprefix("Usage: ").removesuffix(" [OPTION...]")
        commands.append(Command(words.split(), usage, summary, read_options(own)))
    return Program(name, version, commands, read_options(common))
