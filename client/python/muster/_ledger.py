"""What a connection has in its daemon, and would put there again after a broken link."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ._schema import Reply, Wire, words

_AGENTS_A_REQUEST = 4096
_STATES = {word: number for number, word in words("LifeState").items()}
_STATES_AFTER = {
    number: _STATES[{"suspend": "suspended", "wait": "waiting"}.get(word, "active")]
    for number, word in words("Transition").items()
}


@dataclass(slots=True)
class HeldBody:
    embody: Wire  # With the position that the world last told of.
    order: bytes = b""  # The id of its latest steer.
    may_have_left: bool = False  # Then it must not be put back.


@dataclass(slots=True)
class _HeldAgent:
    ownership: str
    group: str
    state: int
    entry: Wire | None = None
    entry_ends: float = math.inf
    bodies: dict[str, HeldBody] = field(default_factory=dict)


def _local(name: str) -> str:
    return name.partition("@")[0]


class Ledger:
    """Its users hold the link's lock."""

    def __init__(self) -> None:
        self.transient_worlds: set[str] = set()
        self._agents: dict[str, _HeldAgent] = {}
        self._lease_s = 0.0

    def body(self, agent: str, world: str) -> HeldBody | None:
        held = self._agents.get(_local(agent))
        return held.bodies.get(_local(world)) if held else None

    def forget(self, agent: str) -> None:
        self._agents.pop(_local(agent), None)

    def note_state(self, agent: str, state: int) -> None:
        if held := self._agents.get(_local(agent)):
            held.state = state

    def note_asked(self, sender: str, to: str, request: Wire) -> None:
        """A goal may be an exit, and nobody need hear of the arrival."""
        if sender and (body := self.body(sender, to)):
            if request.HasField("steer"):
                body.order = request.id
            body.may_have_left |= request.HasField("disembody") or request.steer.HasField("goal")

    def note_granted(self, sender: str, to: str, request: Wire, content: bytes) -> None:
        action, held = request.WhichOneof("action"), self._agents.get(_local(sender))
        asked = getattr(request, action)
        if action == "register_agents":
            self._lease_s = asked.lease_s or self._lease_s
            for one in asked.agents:
                self._agents[_local(one.name)] = _HeldAgent(one.ownership, one.group, one.state)
        elif action == "deregister_agents":
            for name in list(self._agents) if asked.all else asked.names:
                self.forget(name)
        elif action == "create_world" and asked.transient:
            self.transient_worlds.add(Reply.FromString(content).world.name)
        elif action == "destroy_world":
            self.transient_worlds.discard(asked.name)
            for each in self._agents.values():
                each.bodies.pop(asked.name, None)
        elif action in ("locate", "steer"):
            self._note_whereabouts(sender, to, request, content)
        elif held:
            self._note_own(held, _local(to), action, asked)

    def _note_whereabouts(self, sender: str, world: str, request: Wire, content: bytes) -> None:
        if body := self.body(request.locate.name or sender, world):
            seen = Reply.FromString(content).whereabouts
            body.embody.position.CopyFrom(seen.position)
            body.embody.floor = body.embody.floor and seen.floor
            if request.HasField("steer") and request.id == body.order:
                body.may_have_left = request.steer.HasField("goal")

    @staticmethod
    def _note_own(held: _HeldAgent, to: str, action: str, asked: Wire) -> None:
        if action == "modify_agent":
            held.ownership, held.group = asked.ownership, asked.group
        elif action == "change_state":  # Of its own wish, an agent gets no notice.
            held.state = _STATES_AFTER[asked.transition]
        elif action in ("register_entry", "modify_entry"):
            held.entry, held.entry_ends = asked, time.monotonic() + (asked.lease_s or math.inf)
        elif action == "deregister_entry":
            held.entry = None
        elif action == "embody":
            held.bodies[to] = HeldBody(asked)
        elif action == "disembody":
            held.bodies.pop(to, None)

    def requests(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Sender, receiver and action of each. They change nothing that the daemon still has."""
        agents = [
            {"name": name, "ownership": held.ownership, "group": held.group, "state": held.state}
            for name, held in self._agents.items()
        ]
        for first in range(0, len(agents), _AGENTS_A_REQUEST):
            some = {"agents": agents[first : first + _AGENTS_A_REQUEST], "lease_s": self._lease_s}
            yield "", "ams", {"register_agents": {**some, "again": True}}
        for name, held in self._agents.items():
            if held.entry is not None and (left := held.entry_ends - time.monotonic()) > 0:
                held.entry.lease_s = left if math.isfinite(left) else 0
                yield name, "df", {"register_entry": held.entry}
            for world, body in held.bodies.items():  # Any word keeps a body that is still there.
                yield name, world, {"locate": {}} if body.may_have_left else {"embody": body.embody}
