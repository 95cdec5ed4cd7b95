"""Fills a man page's @COMMANDS@, @OPTIONS@ and @VERSION@."""

from help_text import Command, Option, Program


def escape(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-")
    return escaped.replace("'", r"\(aq").replace("`", r"\(ga")


def option_entry(option: Option) -> str:
    value = rf" \fI{escape(option.value)}\fR" if option.value else ""
    variable = rf" (or \fB{option.variable}\fR)" if option.variable else ""
    return f".TP\n\\fB{escape(option.name)}\\fR{value}{variable}\n\\&{escape(option.text)}\n"


def command_entry(command: Command) -> str:
    options = "".join(map(option_entry, command.options))
    return f'.SS "{escape(command.usage)}"\n{escape(command.summary)}.\n{options}'


def fill(template: str, program: Program) -> str:
    return (
        template.replace("@VERSION@", program.version)
        .replace("@COMMANDS@\n", "".join(map(command_entry, program.commands)))
        .replace("@OPTIONS@\n", "".join(map(option_entry, program.options)))
    )
