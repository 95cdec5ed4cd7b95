"""A steward closes an exit when its queue grows, and sends the crowd to the other.

The world waits while the script thinks, so every run prints the same.
"""

from pathlib import Path

import muster

SCENARIO = Path(__file__).with_name("scenario.yaml")


def steward(hall: muster.World) -> None:
    now = hall.run(when={"queue": "front", "at_least": 40})
    if now.met:
        hall.event({"close": "front"})
        hall.event({"send": "visitors", "to": "yard"})
        print(f"{now.queues['front']} queue at the front at {now.time_s} s; closing it")


def report(title: str, end: muster.Summary) -> None:
    print(f"{title}: {end.arrived} out by {end.egress_time_s} s, {end.exits}, {end.state_hash}")


if __name__ == "__main__":
    with muster.private_daemon() as platform:
        report("left alone", platform.create_world("alone", SCENARIO).run())
        hall = platform.create_world("hall", SCENARIO)
        steward(hall)
        report("with a steward", hall.run())
