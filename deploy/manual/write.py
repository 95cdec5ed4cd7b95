"""Write a program's man page and completions, from its --help."""

import argparse
from pathlib import Path

import completion
import man_page
from help_text import read_program


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("program", "template", "page", "bash", "fish", "zsh"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()

    program = read_program(given.program)
    for path, text in {
        given.page: man_page.fill(given.template.read_text(encoding="utf-8"), program),
        given.bash: completion.bash(program),
        given.fish: completion.fish(program),
        given.zsh: completion.zsh(program),
    }.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
