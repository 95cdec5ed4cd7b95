"""Times Muster against its peers, and against itself at larger sizes.

The two sides of a ratio take turns, so that a busy spell on the machine hits both alike.
"""

import argparse
import sys
from pathlib import Path

import avoidance
import closing
import continuum
import crowds
import directories
import growth
import kinds
import mail
import momentum
import planners
import plot
import santos
import targets
import whole_run
from service import SCENARIOS

BENCHMARKS = {
    "jupedsim": crowds.against_jupedsim,
    "rvo2": avoidance.against_rvo2,
    "swaps": avoidance.on_ten_seeds,
    "kinds": kinds.cost_of_each,
    "scale": crowds.at_scale,
    "threads": crowds.on_two_threads,
    "whole": whole_run.against_jupedsim,
    "recording": whole_run.against_neither,
    "growth": growth.measure,
    "closing": closing.against_set_up,
    "streets": crowds.on_streets,
    "seekers": santos.on_open_map,
    "mail": mail.against_relay,
    "batched": directories.batched_million,
    "clients": directories.client_memory,
    "directory": directories.directory_search,
    "paths": planners.against_astar,
    "lengths": planners.every_length,
    "momentum": momentum.thesis_experiment,
    "continuum": continuum.against_the_clock,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--only", choices=BENCHMARKS, nargs="+", default=[], help="run just these")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw what was measured")
    parser.add_argument("--backend", default="cpu", help="as for musterd")
    arguments = parser.parse_args()
    chosen = arguments.only or list(BENCHMARKS)
    if arguments.plot and "growth" not in chosen:
        parser.error("--plot needs the benchmark 'growth'")
    if set(chosen) - {"momentum", "continuum", "swaps", "growth"} and not SCENARIOS.is_dir():
        sys.exit(f"skipped: no scenarios in {SCENARIOS}; set MUSTER_TEST_DATA")
    for name in chosen:
        BENCHMARKS[name](arguments.backend)
    targets.print_table()
    if arguments.plot:
        plot.save(arguments.plot, growth.SAMPLES)


if __name__ == "__main__":
    main()
