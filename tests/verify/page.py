"""Writes findings into the docs, between a table's two marks."""

import re
from pathlib import Path

from cases import Case, Finding
from service import ROOT

PAGE = ROOT / "docs/verification.md"
END = "<!-- end -->"


def table(results: list[tuple[Case, list[Finding]]]) -> str:
    lines = ["| Test | Scenario | Criterion | Measured | Result |", "|---|---|---|---|---|"]
    for case, findings in results:
        for number, finding in enumerate(findings):
            cells = (
                *(("", "") if number else (f"`{case.name}`", case.setup)),
                finding.criterion + (" †" if finding.own else ""),
                finding.measured,
                finding.verdict,
            )
            plain = (" ".join(cell.split()).replace("|", r"\|") for cell in cells)
            lines.append(f"| {' | '.join(plain)} |")
    return "\n".join(lines)


def rewrite(page: Path, name: str, content: str) -> None:
    start = f"<!-- table: {name} -->"
    marked = re.compile(f"{re.escape(start)}.*?{END}", re.DOTALL)
    text, count = marked.subn(lambda _: f"{start}\n{content}\n{END}", page.read_text("utf-8"))
    if count != 1:
        raise SystemExit(f"{page} needs one '{start}', and '{END}' after it")
    page.write_text(text, "utf-8")
