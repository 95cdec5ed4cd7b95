"""Times mail between two client processes against a bare ZeroMQ relay."""

import json
import subprocess
from statistics import median

import targets
from figures import show
from service import BUILD, start_daemon

ROUNDS = 5


def against_relay(_: str) -> None:
    print(f"64-byte messages between two processes over ipc, the median of {ROUNDS} rounds")
    with start_daemon() as daemon:
        line = [str(BUILD / "tests/bench/messages/bench-messages"), daemon.endpoint]
        rounds = [json.loads(subprocess.check_output(line)) for _ in range(ROUNDS)]
    found = {key: median(each[key] for each in rounds) for key in rounds[0]}
    show("bare relay", found["relay_per_s"], "a second")
    for what, key in (("in batches", "muster_per_s"), ("one by one", "muster_unbatched_per_s")):
        show(f"Muster, sent {what}", found[key], "a second")
        show("  ratio", found[key] / found["relay_per_s"], "times")
    targets.MAIL.reached = found["muster_per_s"] / found["relay_per_s"]
    show("round trip through the relay", found["relay_round_trip_us"], "µs")
    show("round trip through Muster", found["muster_round_trip_us"], "µs")
