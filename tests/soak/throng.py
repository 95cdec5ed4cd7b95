"""Keeps each seat filled with a client, and decides what becomes of those who freeze."""

import os
import random
import signal
import sys
import time
import traceback
from collections import Counter

import visitor
from ledger import Ledger

FROZEN_S = (1, 12)  # Some wake within their lease, and some after it.
BIRTHS_A_TURN = 10


class Throng:
    def __init__(self, endpoint: str, ledger: Ledger, until: float) -> None:
        self.endpoint, self.ledger, self.until = endpoint, ledger, until
        self.dice = random.Random(0)
        self.seats: dict[int, int] = {}  # By process.
        self.thaws: dict[int, float] = {}
        self.ends: Counter[str] = Counter()

    def start(self, seat: int) -> None:
        self.ledger.lives[seat] += 1
        if process := os.fork():
            self.seats[process] = seat
            return
        code = 1
        try:
            visitor.live(self.endpoint, self.ledger, seat, self.until)
            code = 0
        except Exception:
            print(f"{self.ledger.name(seat)}: {traceback.format_exc()}", file=sys.stderr)
        finally:
            os._exit(code)

    def look_after(self, process: int) -> None:
        changed, status = os.waitpid(process, os.WNOHANG | os.WUNTRACED)
        if not changed:
            if time.monotonic() > self.thaws.get(process, float("inf")):
                del self.thaws[process]
                os.kill(process, self.dice.choice((signal.SIGCONT, signal.SIGKILL)))
        elif os.WIFSTOPPED(status):
            self.thaws[process] = time.monotonic() + self.dice.uniform(*FROZEN_S)
            self.ends["frozen"] += 1
        else:
            name = self.ledger.name(self.seats.pop(process))
            self.thaws.pop(process, None)
            code = os.waitstatus_to_exitcode(status)
            end = {0: "left", -signal.SIGKILL: "killed"}.get(code, "failed")
            if end == "failed":
                print(f"{name} ended with {code}", file=sys.stderr)
            self.ends[end] += 1

    def attend(self) -> None:
        for process in list(self.seats):
            self.look_after(process)
        if time.monotonic() < self.until:
            empty = set(range(self.ledger.seats)) - set(self.seats.values())
            for seat in sorted(empty)[:BIRTHS_A_TURN]:
                self.start(seat)

    def disperse(self) -> None:
        for process in self.seats:
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
