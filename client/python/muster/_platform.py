"""A connection to a daemon."""

import atexit
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from . import _ams, _seats
from ._agent import Agent
from ._ams import Description, Sniffed, State, Transition
from ._dial import dial, patience_from
from ._directory import Directory
from ._document import Document, Words
from ._exchange import Office, Subscription
from ._keys import KeyFile, load_keys
from ._mailbox import Deadline
from ._message import Message, Who, name_of, names_of, texts, unpack
from ._post import Post
from ._world import World, world_name


def connect(
    endpoint: str | None = None,
    *,
    key: KeyFile | None = None,
    server_key: KeyFile | None = None,
    reconnect_s: float | None = None,
) -> "Platform":
    """Connects to the endpoint; by default to $MUSTER_CONNECT, or else where musterd listens.

    A daemon with keys takes, over TCP, your NAME.key_secret and its own server.key; by default
    $MUSTER_KEY and $MUSTER_SERVER_KEY.

    If the link breaks, it tries for `reconnect_s` to get it back; by default $MUSTER_RECONNECT, or
    else 60.
    """
    patience_s = patience_from(reconnect_s)
    return Platform(Post(dial(endpoint, load_keys(key, server_key)), patience_s))


class Platform:
    """Comes from `connect` or `private_daemon`. Any thread may use it. A `with` block closes it."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._ams = Office(post, "ams")
        try:
            daemon = self._ams.query(platform={}).platform
            post.platform = daemon.name
            post.link.message_limit = daemon.message_mib << 20
        except BaseException:
            post.link.close()
            raise
        atexit.register(self.close)

    def __repr__(self) -> str:
        return f"<Platform {self.name!r} at {self.endpoint}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        """What follows the "@" in its agents' names."""
        return self._post.platform

    @property
    def endpoint(self) -> str:
        return self._post.link.endpoint

    @property
    def df(self) -> Directory:
        return Directory(Office(self._post, "df"))

    def close(self) -> None:
        """Sends what is left, deregisters the connection's agents, and ends every wait."""
        atexit.unregister(self.close)
        if self._post.link.inherited:
            return
        self._post.link.begin_leaving()
        try:
            _seats.deregister_all(self._post)
        finally:
            self._post.link.close()

    # This connection's agents

    def agent(
        self,
        name: str,
        *,
        ownership: str = "",
        group: str = "",
        initiated: bool = False,
        lease_s: float | None = None,
    ) -> Agent:
        """Registers an agent. If `initiated`, its mail is held until it is invoked.

        `lease_s` is how long all of the connection's agents outlast a crash.
        """
        return self.agents(
            [name], ownership=ownership, group=group, initiated=initiated, lease_s=lease_s
        )[0]

    def agents(
        self,
        names: Iterable[str],
        *,
        ownership: str = "",
        group: str = "",
        initiated: bool = False,
        lease_s: float | None = None,
    ) -> list[Agent]:
        """Registers many by one request: all of them, or none."""
        state = _ams.state_number("initiated" if initiated else "active")
        like = {"ownership": ownership, "group": group, "state": state}
        seats = _seats.register(self._post, list(texts(names)), like, lease_s)
        return [Agent(seat) for seat in seats]

    def receive(self, timeout: float | None = None) -> tuple[Agent, Message]:
        """The next message for any of the connection's agents, which take turns."""
        post, deadline = self._post, Deadline(timeout)
        with post.lock:
            while True:
                while post.with_mail:
                    seat, _ = post.with_mail.popitem(last=False)
                    if seat.mailbox.letters and not seat.mailbox.end:
                        post.with_mail[seat] = None
                        return Agent(seat), unpack(seat.mailbox.take(deadline, "message"))
                post.link.check()
                deadline.wait(post.mail_came, "message")

    # All agents

    def describe(self, agent: Who) -> Description:
        return _ams.describe(self._ams, name_of(agent))

    def search(
        self,
        *,
        state: State | None = None,
        ownership: str = "",
        group: Who = "",
        container: str = "",
        kind: str = "",
    ) -> Iterator[Description]:
        """Every agent that matches all that is given, fetched a page at a time."""
        like = {
            "state": state and _ams.state_number(state),
            "ownership": ownership,
            "group": name_of(group),
            "container": container,
            "kind": kind,
        }
        return map(_ams.description_from, self._ams.search("search_agents", like, "agents"))

    def change_state(self, target: Who, transition: Transition) -> int:
        """Changes an agent, or all of a group that can make the transition; returns how many."""
        return _ams.change_state(self._ams, name_of(target), transition)

    def sniff(self, *agents: Who) -> Subscription[Sniffed]:
        """Copies of the mail from or to these agents; by default, of all mail."""
        return _ams.sniff(self._ams, names_of(agents))

    # Worlds

    def create_world(
        self,
        name: str,
        scenario: str | os.PathLike[str] | None = None,
        *,
        text: Words | None = None,
        seed: int | None = None,
        record: bool = True,
        transient: bool = False,
    ) -> World:
        """Sets up a world, paused at time 0, from a scenario's path or else from its `text`.

        If the name is empty, the daemon picks one. A `transient` world ends with the connection.
        """
        if scenario is not None and text is None:
            document = Document.from_file(Path(scenario), self._post.link.message_limit)
        elif text is not None and scenario is None:
            document = Document.from_words("<scenario>", text)
        else:
            raise TypeError("give either a scenario's path or its text")
        options = {"name": name, "seed": seed, "record": record, "transient": transient}
        reply = document.send(self._ams, "create_world", "scenario", **options)
        return World(self._post, reply.world.name)

    def world(self, name: str) -> World:
        """A world that exists already."""
        return World(self._post, world_name(self._post, name))

    def worlds(self) -> list[World]:
        return [World(self._post, each.name) for each in self._ams.query(worlds={}).worlds.worlds]
