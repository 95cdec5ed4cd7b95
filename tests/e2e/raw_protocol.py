"""A client written from docs/protocol.md alone, to test musterd without libmuster."""

import ctypes
import importlib
import io
import itertools
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import zmq

ROOT = Path(__file__).resolve().parents[2]
MUSTERD = ROOT / os.environ.get("MUSTER_BUILD", "build-dev") / "daemon" / "musterd"
READY = "musterd ready on "
PATIENCE_S = 120  # Only so that a hang becomes a failure.


def generate_modules():
    schemas = ["acl", "directory", "paths", "ontology"]
    with tempfile.TemporaryDirectory() as folder:
        protoc = ["protoc", f"--python_out={folder}", *(f"{name}.proto" for name in schemas)]
        subprocess.run(protoc, cwd=ROOT / "proto", check=True)
        sys.path.append(folder)
        modules = [importlib.import_module(f"{name}_pb2") for name in schemas]
        sys.path.remove(folder)
    return modules


acl, directory, paths, ontology = generate_modules()
Failure, Progress = ontology.Failure, ontology.Progress
QUERIES = {"platform", "worlds", "progress", "summary", "results", "arrivals", "chunks"}
QUERIES |= {"kinds", "describe_agent", "search_agents", "search_entries", "locate"}
QUERIES |= {"find_paths", "draw_graph"}
SUBSCRIPTIONS = {"run_ends", "sniff", "watch_entries", "watch_path"}


def hall(count=10, side=10, more=""):
    """A square room with an exit in its east wall."""
    groups = f"groups: [{{name: staff, count: {count}}}]\n" if count else ""
    return (
        f"plan: POLYGON ((0 0, {side} 0, {side} {side}, 0 {side}, 0 0))\n"
        f"exits: {{east: 'LINESTRING ({side} 4, {side} 6)'}}\n{groups}{more}"
    )


def document(text, **fields):
    return {"text": text.encode(), **fields}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


class Refusal(Exception):
    def __init__(self, answer):
        self.performative = answer.performative
        self.failure = reply_of(answer).failure
        super().__init__(f"{Failure.Code.Name(self.failure.code)}: {self.failure.message}")


def reply_of(message):
    return ontology.Reply.FromString(message.content)


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.inbox = []
        self.numbers = itertools.count()

    def compose(self, to, sender=None, **action):
        (name,) = action
        usual = acl.QUERY_REF if name in QUERIES else acl.REQUEST
        return acl.Message(
            performative=acl.SUBSCRIBE if name in SUBSCRIPTIONS else usual,
            sender={"name": sender} if sender else None,
            receivers=[{"name": to}],
            language="protobuf",
            ontology="muster",
            conversation_id=str(next(self.numbers)),
            content=ontology.Request(**action).SerializeToString(),
        )

    def send(self, *messages, version=1):
        """Sends one envelope, and returns the last message's conversation."""
        self.socket.send(acl.Envelope(version=version, messages=messages).SerializeToString())
        return messages[-1].conversation_id

    def receive(self, conversation=None):
        """The next message in the conversation, or in any."""
        deadline = time.monotonic() + PATIENCE_S  # The daemon's probes keep the socket's at bay.
        while True:
            for index, message in enumerate(self.inbox):
                if conversation in (None, message.conversation_id):
                    return self.inbox.pop(index)
            assert time.monotonic() < deadline, "the message never came"
            self.inbox += acl.Envelope.FromString(self.socket.recv()).messages

    def expect(self, conversation):
        """The body of the next answer, which must not be an error."""
        answer = self.receive(conversation)
        if answer.performative not in (acl.INFORM, acl.AGREE):
            raise Refusal(answer)
        reply = reply_of(answer)
        body = reply.WhichOneof("body")
        return getattr(reply, body) if body else None

    def ask(self, to, sender=None, **action):
        return self.expect(self.send(self.compose(to, sender, **action)))

    def register(self, *names, lease_s=0, **fields):
        agents = [{"name": name, **fields} for name in names]
        self.ask("ams", register_agents={"agents": agents, "lease_s": lease_s})
        return self

    def change(self, target, transition, sender=None):
        """Returns how many agents changed, and how many were skipped."""
        order = {"target": target, "transition": transition.upper()}
        outcome = self.ask("ams", sender, change_state=order)
        return outcome.changed, outcome.skipped

    def describe(self, name):
        return self.ask("ams", describe_agent={"name": name})

    def search(self, limit=0, **like):
        """The descriptions on all pages."""
        found, page = [], b""
        while True:
            answer = self.ask("ams", search_agents={"like": like, "limit": limit, "page": page})
            found += answer.agents
            if not (page := answer.next_page):
                return found

    def mail(self, sender, to, content=b"", performative=acl.INFORM, **fields):
        """A message for one receiver or a list of them, by default in a new conversation."""
        return acl.Message(
            performative=performative,
            sender={"name": sender} if sender else None,
            receivers=[{"name": name} for name in ([to] if isinstance(to, str) else to)],
            content=content,
            **{"conversation_id": f"{sender} {next(self.numbers)}", **fields},
        )

    def acknowledge(self, *messages):
        serials = [message.serial for message in messages if message.serial]
        self.socket.send(acl.Envelope(version=1, taken=serials).SerializeToString())

    def take(self, conversation=None):
        """Receives a message, and acknowledges it."""
        message = self.receive(conversation)
        self.acknowledge(message)
        return message

    def drain(self):
        """All that the bus had for this client by the time it was asked."""
        self.worlds()
        drained, self.inbox = self.inbox, []
        return drained

    def create(self, name, text, **options):
        return self.ask("ams", create_world={"name": name, "scenario": document(text), **options})

    def worlds(self):
        return {world.name: world.progress for world in self.ask("ams", worlds={}).worlds}

    def subscribe(self, world):
        conversation = self.send(self.compose(world, run_ends={}))
        self.expect(conversation)
        return conversation

    def cancel(self, world, conversation):
        cancel = acl.Message(
            performative=acl.CANCEL, receivers=[{"name": world}], conversation_id=conversation
        )
        self.expect(self.send(cancel))

    def run(self, world, **order):
        """Runs to the end, and returns the progress."""
        subscription = self.subscribe(world)
        self.ask(world, run=order)
        progress = self.expect(subscription)
        self.cancel(world, subscription)
        return progress

    def recording(self, world):
        """The results, and the frames as {number: {id: (x, y)}}."""
        results = self.ask(world, results={})
        chunks = []
        while len(chunks) < results.chunk_count:
            chunks += self.ask(world, chunks={"first": len(chunks)}).chunks
        chunks[results.chunk_count :] = results.last_chunks
        return results, dict(frame for chunk in chunks for frame in read_chunk(chunk))


class Watcher:
    def __init__(self, socket, **watch):
        packed = ontology.Watch(**watch).SerializeToString()
        self.topic = bytes([len(packed)]) + packed
        self.socket = socket
        self.serial = 0
        socket.subscribe(self.topic)

    def next(self):
        while True:
            topic, packed = self.socket.recv_multipart()
            assert topic == self.topic
            frame = ontology.Frame.FromString(packed)
            if frame.serial > self.serial:
                self.serial = frame.serial
                return frame


def people_in(frame):
    rows = zip(frame.id, frame.x, frame.y, strict=True)
    return {id_: (frame.origin_x + x, frame.origin_y + y) for id_, x, y in rows}


def decompress(packed):
    zstd = ctypes.CDLL("libzstd.so.1")
    pieces = []
    while packed:
        size = zstd.ZSTD_findFrameCompressedSize(packed, ctypes.c_size_t(len(packed)))
        source, packed = (packed, ctypes.c_size_t(size)), packed[size:]
        out = ctypes.create_string_buffer(zstd.ZSTD_getFrameContentSize(*source))
        assert zstd.ZSTD_decompress(out, ctypes.c_size_t(len(out)), *source) == len(out)
        pieces.append(out.raw)
    return b"".join(pieces)


def read_list(data):
    length, width = struct.unpack("<IB", data.read(5))
    planes = [data.read(length) for _ in range(width)]
    return [sum(plane[i] << 8 * n for n, plane in enumerate(planes)) for i in range(length)]


def read_rising(data):
    return [total - 1 for total in itertools.accumulate(gap + 1 for gap in read_list(data))]


def read_axis(data, count):
    small, large = data.read(count), iter(read_list(data))
    codes = [next(large) if code == 255 else code for code in small]
    return [(code >> 1) ^ -(code & 1) for code in codes]


def read_chunk(chunk):
    assert chunk[:4] == b"MUC\x01"
    contents = decompress(chunk[4:])
    data = io.BytesIO(contents)
    number, *origin = struct.unpack("<Qdd", data.read(24))
    before = {}
    while data.tell() < len(contents):
        left, came = read_rising(data), read_rising(data)
        ids = sorted([id_ for row, id_ in enumerate(before) if row not in left] + came)
        surprises = np.transpose([read_axis(data, len(ids)), read_axis(data, len(ids))])
        now = {}
        for id_, surprise in zip(ids, surprises, strict=True):
            position, move = before.get(id_, (0, 0))
            now[id_] = (position + move + surprise, move + surprise if id_ in before else 0)
        yield number, {id_: tuple(origin + units / 1e4) for id_, (units, _) in now.items()}
        number, before = number + 1, now


def environment(folder):
    """Keeps the daemon's defaults inside the test's own folder."""
    return os.environ | {"XDG_RUNTIME_DIR": str(folder), "TMPDIR": str(folder)}


class Daemon:
    """A musterd for a `with` block, at whose end it must exit cleanly."""

    def __init__(self, folder, *arguments, launcher=()):
        self.context = zmq.Context()
        self.sockets = []
        self.process = subprocess.Popen(
            [*launcher, MUSTERD, "--backend", "cpu", "--threads", "2", *arguments],
            cwd=folder,
            env=environment(folder),
            stdout=subprocess.PIPE,
            text=True,
        )
        line = self.process.stdout.readline()
        assert line.startswith(READY)
        self.endpoint = line.removeprefix(READY).removesuffix("\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.destroy(linger=0)
        expected = self.process.returncode or 0  # Unless the test has judged an exit itself.
        self.process.terminate()
        try:
            rest, _ = self.process.communicate(timeout=PATIENCE_S)
        finally:
            self.process.kill()
        assert (self.process.returncode, rest) == (expected, "")

    def connect(self, kind, endpoint, **options):
        socket = self.context.socket(kind)
        self.sockets.append(socket)
        for name, value in {"rcvtimeo": PATIENCE_S * 1000, "linger": 0, **options}.items():
            setattr(socket, name, value)
        socket.connect(endpoint)
        return socket

    def client(self, endpoint=None, **options):
        return Client(self.connect(zmq.DEALER, endpoint or self.endpoint, **options))

    def watch(self, rcvhwm=1000, **watch):
        stream = self.client().ask("ams", platform={}).stream_endpoint
        return Watcher(self.connect(zmq.SUB, stream, rcvhwm=rcvhwm), **watch)
