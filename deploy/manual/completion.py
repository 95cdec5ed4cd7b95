"""Completion for bash, fish and zsh."""

import re
from shlex import quote

from help_text import Command, Option, Program

BASH = """\
_@NAME@() {
    local current=$2 previous=$3 command=${COMP_WORDS[*]:1:COMP_CWORD-1} words=
    # Bash splits --format=csv into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current == = ]] && current=
    case "$command " in
@CASES@
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -F _@NAME@ @NAME@
"""
BASH_PATHS = "compopt -o default"

FISH = """\
function __@NAME@_after
    set -l typed (commandline -opc)
    set -e typed[1]
    string match -q -- $argv[1] "$typed "
end
complete -c @NAME@ -f
"""


def whole_commands(program: Program) -> list[Command]:
    """Each with all its options. A program without commands has one, of no words."""
    return [
        Command(command.words, command.usage, command.summary, command.options + program.options)
        for command in program.commands or [Command([], program.name, "", [])]
    ]


def pattern(command: Command) -> str:
    """Matches the words typed so far, with a space after each."""
    return f"{quote(' '.join([*command.words, '']))}*"


def bash_case(command: Command) -> list[str]:
    lines = [f"    {pattern(command)})", "        case $previous in"]
    for option in (option for option in command.options if option.value):
        offer = BASH_PATHS if option.takes_path else f"words={quote(' '.join(option.choices))}"
        lines.append(f"        {option.name}) {offer} ;;")
    offer = f"words={quote(' '.join(option.name for option in command.options))}"
    if command.takes_path:
        offer = f"if [[ $current == -* ]]; then {offer}; else {BASH_PATHS}; fi"
    return [*lines, f"        *) {offer} ;;", "        esac", "        ;;"]


def bash(program: Program) -> str:
    lines = [
        f"    '{group} ') words={quote(' '.join(words))} ;;"
        for group, words in program.next_words().items()
    ]
    lines += (line for command in whole_commands(program) for line in bash_case(command))
    return BASH.replace("@NAME@", program.name).replace("@CASES@", "\n".join(lines))


def fish_option(option: Option) -> str:
    words = f"-l {option.name.removeprefix('--')} -d {quote(option.text)}"
    if option.takes_path:
        return f"{words} -r -F"
    return f"{words} -x -a {quote(' '.join(option.choices))}" if option.value else words


def fish(program: Program) -> str:
    def rule(typed: str, offer: str) -> str:
        return f"complete -c {program.name} -n \"__{program.name}_after '{typed}'\" {offer}\n"

    text = FISH.replace("@NAME@", program.name)
    for group, words in program.next_words().items():
        text += "".join(rule(f"{group} ", f"-a {word} -d {quote(words[word])}") for word in words)
    for command in whole_commands(program):
        offers = [*map(fish_option, command.options), *(["-F"] if command.takes_path else [])]
        text += "".join(rule(" ".join([*command.words, "*"]), offer) for offer in offers)
    return text


def zsh_option(option: Option) -> str:
    text, value = (re.sub(r"[][:\\]", r"\\\g<0>", it) for it in (option.text, option.value or ""))
    if not value:
        return quote(f"{option.name}[{text}]")
    offer = "_files" if option.takes_path else f"({' '.join(option.choices)})"
    return quote(f"*{option.name}=[{text}]:{value}:{offer}")


def zsh(program: Program) -> str:
    lines = [f"#compdef {program.name}", "local -a next", 'case "${words[2,CURRENT-1]} " in']
    for group, words in program.next_words().items():
        described = " ".join(quote(f"{word}:{summary}") for word, summary in words.items())
        lines.append(f"'{group} ') next=({described}); _describe command next ;;")
    for command in whole_commands(program):
        specs = [*map(zsh_option, command.options), f"'*: :{'_files' * command.takes_path}'"]
        lines.append(f"{pattern(command)}) _arguments {' '.join(specs)} ;;")
    return "\n".join([*lines, "esac", ""])
