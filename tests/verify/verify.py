"""Runs the verification tests, judges them from positions, and rewrites docs/verification.md.

It exits with 1 unless every case ran and passed.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

import experiments
import guidelines
import page
from cases import Case, Finding
from runner import Failed, Runner, Skipped

TABLES: dict[str, list[Case]] = {
    "rimea": guidelines.RIMEA,
    "imo": guidelines.IMO,
    "experiments": experiments.CASES,
}


def examine(case: Case, runner: Runner) -> list[Finding]:
    try:
        return list(case.judge(runner))
    except Failed as failure:
        return [Finding("Runs to its end", str(failure), passed=False)]


def examine_aloud(cases: list[Case], runner: Runner) -> dict[Case, list[Finding]]:
    """Leaves out the cases that were skipped."""
    results = {}
    for case in cases:
        print(f"{case.name}: {case.setup}", flush=True)
        began = time.monotonic()
        try:
            results[case] = examine(case, runner)
        except Skipped as reason:
            print(f"  SKIPPED: {reason}")
            continue
        for finding in results[case]:
            print(f"  {finding.verdict}  {finding.criterion}: {finding.measured}")
        print(f"  ({time.monotonic() - began:.0f} s)", flush=True)
    return results


def publish(results: dict[Case, list[Finding]], figures: Path) -> None:
    for name, cases in TABLES.items():
        page.rewrite(page.PAGE, name, page.table([(case, results[case]) for case in cases]))
    for figure in figures.glob("*.svg"):
        shutil.copy(figure, page.PAGE.parent)
    print(f"Rewrote {page.PAGE}")


def main(words: list[str]) -> int:
    parts = TABLES | {case.name: [case] for cases in TABLES.values() for case in cases}
    parser = argparse.ArgumentParser(prog="./dev verify", description=__doc__)
    parser.add_argument(
        "--only",
        nargs="+",
        choices=parts,
        metavar="NAME",
        help="run just these, and leave the docs as they are: %(choices)s",
    )
    only = parser.parse_args(words).only
    cases = list(dict.fromkeys(case for name in only or TABLES for case in parts[name]))
    with tempfile.TemporaryDirectory() as folder:
        results = examine_aloud(cases, Runner(Path(folder)))
        skipped = len(cases) - len(results)
        if not only and not skipped:
            publish(results, Path(folder))
    missed = [case.name for case, found in results.items() if any(f.fails for f in found)]
    print(f"{len(results) - len(missed)} passed, {skipped} skipped, {len(missed)} missed", *missed)
    return 1 if missed or skipped else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
