"""Clients come, work, stall and die beside a walking crowd. Fails unless the daemon bears it."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ledger import Ledger
from service import start_daemon
from throng import Throng
from visitor import ACTIONS_A_SECOND, SETTLING_S
from watch import PATIENCE_S, Watch

TURN_S = 0.25
MOST_GROWTH = 0.03
SLOWEST_M_S = 0.3
TIDYING_S = 30  # For the last leases to run out.
ENDING_S = SETTLING_S + 30
LEFTOVERS = ("muster_connections", "muster_registered_agents", "muster_mail_waiting_messages")

Verdicts = Iterator[tuple[bool, str]]


def soak(watch: Watch, throng: Throng) -> None:
    try:
        throng.attend()
        while throng.seats and time.monotonic() < throng.until + ENDING_S:
            watch.time_status()
            if time.monotonic() < throng.until:
                watch.samples.append(watch.metrics())
            time.sleep(TURN_S)
            throng.attend()
    finally:
        throng.disperse()


def judge_clients(throng: Throng) -> Verdicts:
    ends, ledger = throng.ends, throng.ledger
    failed = ends["failed"] + len(throng.seats)
    yield (
        failed == 0 and ledger.queries.sum() > 0,
        f"clients: {ledger.lives.sum()} came and made {ledger.queries.sum()} queries; "
        f"{ends['frozen']} froze, {ends['killed']} were killed, {failed} met an error or hung",
    )
    lost = sum(ledger.unsettled(seat) for seat in range(ledger.seats))
    doubled = np.count_nonzero((ledger.taken > 1) | (ledger.failed > 1))
    yield (
        bool(lost == doubled == 0 and ledger.taken.any()),
        f"messages: {ledger.sent.sum()} sent, {np.count_nonzero(ledger.taken)} taken, "
        f"{np.count_nonzero(ledger.failed)} failed "
        f"({np.count_nonzero(ledger.taken & ledger.failed)} both), {lost} lost, {doubled} doubled",
    )


def judge_answers(watch: Watch) -> Verdicts:
    latencies_ms = 1000 * np.array(watch.latencies_s)
    median, p99, worst = np.percentile(latencies_ms, (50, 99, 100), method="higher")
    missed = np.count_nonzero(np.isinf(latencies_ms))
    yield (
        missed == 0,
        f"muster status: {len(latencies_ms)} calls, {missed} not answered in {PATIENCE_S} s; "
        f"median {median:.0f} ms, 99th percentile {p99:.0f} ms, worst {worst:.0f} ms",
    )
    ill = sum(
        any(value != 1 for name, value in sample.items() if name.startswith("muster_healthy"))
        for sample in watch.samples
    )
    yield ill == 0, f"health: trouble in {ill} of {len(watch.samples)} samples"


def judge_memory(watch: Watch) -> Verdicts:
    megabytes = [sample["process_resident_memory_bytes"] / 1e6 for sample in watch.samples]
    quarters = [float(np.median(part)) for part in np.array_split(megabytes, 4)]
    growth = quarters[3] / quarters[1] - 1  # The first is for warming up.
    yield (
        growth <= MOST_GROWTH,
        f"memory: medians of {', '.join(f'{one:.1f}' for one in quarters)} MB by quarter, "
        f"{growth:+.1%} from the second to the last; peak {watch.daemon.peak_megabytes():.0f} MB",
    )


def judge_crowd(watch: Watch, start: dict[int, float]) -> Verdicts:
    end, summary = watch.eastings(), watch.metrics()
    time_s = summary["muster_world_time_seconds"]
    walking = sum(end.get(one, x) - x > SLOWEST_M_S * time_s for one, x in start.items())
    steps = [sample.get("muster_world_steps_total", 0) for sample in watch.samples]
    went_on = all(part[-1] > part[0] for part in np.array_split(steps, 1 + len(steps) // 40))
    running = all(sample.get("muster_world_running") for sample in (*watch.samples, summary))
    yield (
        walking == len(start) and went_on and running,
        f"crowd: {walking} of {len(start)} kept walking for {time_s:.0f} simulated seconds; "
        f"the world {'never halted' if went_on and running else 'halted'}",
    )


def judge_leftovers(watch: Watch, before: dict[str, float]) -> Verdicts:
    end = time.monotonic() + TIDYING_S
    while True:
        now = watch.metrics()
        left = {name: now[name] for name in LEFTOVERS if now[name] > 0}
        for name in ("muster_worlds", "process_open_fds"):
            if now[name] > before[name]:
                left[name] = now[name] - before[name]
        if not left or time.monotonic() > end:
            break
        time.sleep(TURN_S)
    yield not left, f"left behind: {left or 'nothing'}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev soak", description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="default: %(default)s")
    parser.add_argument("--clients", type=int, default=200, help="default: %(default)s")
    parser.add_argument("--walkers", type=int, default=100_000, help="default: %(default)s")
    given = parser.parse_args()
    if given.seconds < 20 or given.clients < 2 or given.walkers < 100:
        parser.error("it takes at least 20 seconds, 2 clients and 100 walkers")
    print(f"{given.clients} clients, {given.walkers} walkers, {given.seconds} s", flush=True)

    with (
        tempfile.TemporaryDirectory() as folder,
        start_daemon("--state", f"{folder}/state", "--http", "127.0.0.1:*") as daemon,
    ):
        watch = Watch(daemon, Path(folder))
        watch.start_crowd(given.walkers, given.seconds + ENDING_S)
        watch.open_directory()
        start, before = watch.eastings(), watch.metrics()
        ledger = Ledger(given.clients, 2 * ACTIONS_A_SECOND * given.seconds)
        throng = Throng(daemon.endpoint, ledger, time.monotonic() + given.seconds)
        soak(watch, throng)
        verdicts = [
            *judge_crowd(watch, start),
            *judge_clients(throng),
            *judge_answers(watch),
            *judge_memory(watch),
            *judge_leftovers(watch, before),
        ]
    for passed, finding in verdicts:
        print("ok    " if passed else "FAILED", finding)
    sys.exit(not all(passed for passed, _ in verdicts))


if __name__ == "__main__":
    main()
