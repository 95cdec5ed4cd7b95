"""Fails if a tick takes so many instructions that one of its loops must have lost its vectors.

Callgrind counts them, so the result does not depend on how busy the machine is.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77

# For each agent-step: an eighth over what gcc 12 makes. Callgrind cannot run AVX-512.
BUDGETS = {
    ("walker", "cpu-baseline"): 2260,
    ("walker", "cpu-avx2"): 1140,
    ("orca", "cpu-avx2"): 2380,
}


def instructions(program: str, kind: str, backend: str) -> float | None:
    """For each agent-step; None if this machine lacks the back end."""
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts")
        line = ["valgrind", "--quiet", "--tool=callgrind", "--toggle-collect=counted_ticks*"]
        line += [f"--callgrind-out-file={counts}", program, kind, backend]
        run = subprocess.run(line, stdout=subprocess.PIPE, check=False)
        if run.returncode == SKIPPED:
            return None
        run.check_returncode()
        (total,) = re.findall(r"^totals: ([1-9]\d*)$", counts.read_text(), re.MULTILINE)
    return int(total) / int(run.stdout)


def main() -> int:
    program, build = sys.argv[1:]
    if build != "usual" or not shutil.which("valgrind"):
        print("skipped: needs valgrind, and gcc at -O3 on x86-64 without a sanitizer")
        return SKIPPED
    over = False
    for (kind, backend), budget in BUDGETS.items():
        count = instructions(program, kind, backend)
        if count is None:
            print(f"{kind} on {backend}: skipped")
            continue
        print(f"{kind} on {backend}: {count:.0f} instructions an agent-step, of {budget} allowed")
        over |= count > budget
    if over:
        print("Too many. Build with -fopt-info-vec-missed to see which loop is now scalar.")
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
