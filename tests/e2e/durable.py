"""A musterd that is stopped and started on one state folder, and an evacuation to script on it."""

import ctypes.util
import os
import sqlite3
import struct
from contextlib import closing

from raw_protocol import Daemon, Progress, acl, document, ontology, wait_until

OFFICE = """\
plan: POLYGON ((0 0, 12 0, 12 10, 0 10, 0 0), (5 4, 7 4, 7 6, 5 6, 5 4))
exits: {east: 'LINESTRING (12 4, 12 5)', west: 'LINESTRING (0 4, 0 5)'}
groups:
  - {name: staff, count: 30, premovement: {uniform: [0, 8]}}
  - {name: guests, count: 6}
await_alarm: true
record: {fps: 20}
"""


class Service:
    """For a `with` block. `client` is connected to the daemon that runs now."""

    def __init__(self, folder, *words, state=None, launcher=()):
        self.folder, self.words, self.launcher = folder, words, launcher
        self.state = state or folder / "state"
        self.daemon = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self, *words):
        self.daemon = Daemon(
            self.folder, "--state", self.state, *self.words, *words, launcher=self.launcher
        )
        self.client = self.daemon.client()
        return self

    def stop(self):
        daemon, self.daemon = self.daemon, None
        if daemon:
            daemon.__exit__()

    def kill(self):
        self.daemon.process.kill()
        self.daemon.process.wait()

    def restart(self, *words, kill=True):
        if kill:
            self.kill()
        self.stop()
        return self.start(*words).client

    def file(self, world):
        return self.state / "worlds" / f"{world}.sqlite"


def request(client, to, sender=None, **action):
    """A message with an id, as the libraries send it."""
    message = client.compose(to, sender, **action)
    message.content = ontology.Request(id=os.urandom(16), **action).SerializeToString()
    return message


def script(client, world):
    """Each message's answer comes once it has been obeyed, except that of a `run`."""

    def tell(sender=None, **action):
        return request(client, world, sender, **action)

    def change(target, transition):
        order = {"target": f"{world}.{target}", "transition": transition}
        return request(client, "ams", change_state=order)

    creation = {"name": world, "scenario": document(OFFICE), "record": True, "seed": 7}
    return [
        request(client, "ams", create_world=creation),
        tell(step={"count": 20}),
        tell(event={"event": document("{close: west}")}),
        tell("warden", embody={"position": {"x": 2, "y": 9}}),
        tell("warden", steer={"point": {"x": 10, "y": 9}}),
        client.mail("warden", f"{world}.guests", b"alarm", receipt=True),
        tell(run={"until_s": 3}),
        tell(spawn={"group": document("{count: 5}")}),
        change("staff.3", "SUSPEND"),
        tell(event={"event": document("{alarm: true}")}),
        tell(run={"when": document("{arrived: 12}")}),
        tell(event={"event": document("{at: 17, open: west}")}),
        change("staff.3", "RESUME"),
        change("guests.5", "DESTROY"),
        tell("warden", steer={"goal": "east"}),
        tell(step={"count": 150}),
        tell(run={}),
    ]


def await_rest(client, world):
    wait_until(lambda: client.ask(world, progress={}).status != Progress.RUNNING)


def perform(client, world, message):
    answer = client.receive(client.send(message))
    assert answer.performative in (acl.INFORM, acl.AGREE, acl.CONFIRM), answer
    await_rest(client, world)
    return answer


def outcome(client, world):
    """All of a world's results but the time that they took, as bytes."""
    results = client.ask(world, results={})
    results.summary.setup_wall_s = results.summary.step_wall_s = 0
    chunks = client.ask(world, chunks={}).chunks
    assert len(chunks) == results.chunk_count
    return results.summary.state_hash, results.SerializeToString(), list(chunks)


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, values).fetchall()


def checksum(table, number, body):
    """As docs/state.md has it."""
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    total = struct.pack("<q", number)
    for part in (table.encode(), body):
        key, out = total + bytes(8), ctypes.create_string_buffer(8)
        sodium.crypto_shorthash_siphash24(out, part, ctypes.c_ulonglong(len(part)), key)
        total = out.raw
    return struct.unpack("<q", total)[0]
