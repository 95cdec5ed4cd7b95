"""The life of one client, in a process of its own."""

import logging
import os
import random
import signal
import time
from contextlib import suppress
from typing import Any

from ledger import Ledger

import muster

WORLD = "crowd"
ACTIONS_A_SECOND = 2
LIFE_S = (5, 40)
STALL_S = (1, 8)
SETTLING_S = 90  # Far more than a stall, a lease and the time to notice a frozen client.
ROOM = """
plan: POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))
exits: {east: 'LINESTRING (9 4, 9 6)'}
groups: [{count: 20}]
"""


class Client:
    def __init__(self, endpoint: str, ledger: Ledger, seat: int) -> None:
        self.ledger, self.seat = ledger, seat
        self.first_message = int(ledger.sent[seat])
        self.name = ledger.name(seat)
        self.dice = random.Random(self.name)
        self.platform = muster.connect(endpoint)
        self.agent = self.platform.agent(self.name)
        self.world = self.platform.world(WORLD)
        self.service = muster.Service(name="soak", type=f"trade-{seat % 20}")
        self.agent.df.register(self.service)
        self.subscription = self.subscribe()

    def subscribe(self) -> muster.Subscription[Any]:
        topic = self.dice.random()
        if topic < 0.03:
            return self.world.frames(fps=1)
        if topic < 0.3:
            west = 10 * self.dice.randrange(8)
            return self.world.frames(fps=1, region=(west, 0, west + 10, 10))
        if topic < 0.6:
            return self.world.subscribe("arrivals", "stalls")
        return self.agent.df.subscribe(self.service)

    def anyone(self) -> str:
        return self.ledger.name(self.dice.randrange(self.ledger.seats))

    def send(self) -> None:
        content = bytes(self.dice.choice((10, 100, 1000, 20000)))
        conversation = self.ledger.enter(self.seat)
        self.agent.send(self.anyone(), "inform", content, conversation_id=conversation)

    def query(self) -> None:
        match self.dice.randrange(5):
            case 0:
                self.world.status()
            case 1:
                self.world.locate(f"{WORLD}.all.{self.dice.randrange(100)}")
            case 2:
                self.world.path((1, 1), (self.dice.uniform(2, 50), 9))
            case 3:
                list(self.agent.df.search(self.service))
            case _:
                with suppress(muster.NotFound):
                    self.platform.describe(self.anyone())
        self.ledger.queries[self.seat] += 1

    def stall(self) -> None:
        time.sleep(self.dice.uniform(*STALL_S))

    def use_a_world(self) -> None:
        with self.platform.create_world(f"room-{self.seat}", text=ROOM) as room:
            room.step(10)

    def take_mail(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        with suppress(muster.Timeout):
            while True:
                message = self.agent.receive(timeout=max(end - time.monotonic(), 0))
                if message.conversation_id:
                    self.ledger.settle(message.conversation_id, failed=bool(message.error))

    def work(self, until: float) -> None:
        actions = (self.send, self.query, self.stall, self.use_a_world)
        until = min(until, time.monotonic() + self.dice.uniform(*LIFE_S))
        while time.monotonic() < until:
            self.dice.choices(actions, (700, 280, 19, 1))[0]()
            self.take_mail(1 / ACTIONS_A_SECOND)
            with suppress(muster.Timeout):
                while True:
                    self.subscription.receive(timeout=0)

    def await_outcomes(self) -> None:
        """Only a sender that is still there is told of a failure."""
        end = time.monotonic() + SETTLING_S
        while self.ledger.unsettled(self.seat, self.first_message) and time.monotonic() < end:
            self.take_mail(0.5)

    def end(self) -> None:
        """Leaves mail behind, both its own and others'."""
        self.agent.send(self.anyone(), "inform", "last words")
        time.sleep(self.dice.random())
        fate = self.dice.choice((None, signal.SIGKILL, signal.SIGSTOP))
        if fate:
            os.kill(os.getpid(), fate)
        self.platform.close()


def live(endpoint: str, ledger: Ledger, seat: int, until: float) -> None:
    os.nice(10)  # They stand for clients on other machines.
    logging.getLogger("muster").setLevel(logging.ERROR)  # Last words may fail unread.
    client = Client(endpoint, ledger, seat)
    client.work(until)
    client.await_outcomes()
    client.end()
