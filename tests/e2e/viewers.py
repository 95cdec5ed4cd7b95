"""Starts the viewer in each of its three ways, and asks it what its page would."""

import http.client
import json
import re
import struct
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import numpy as np

PATIENCE_S = 120  # Only so that a hang becomes a failure.
NO_BROWSER = {"BROWSER": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}
EVERYWHERE = "-1000,-1000,1000,1000"
FLOATS = ("x", "y", "heading_x", "heading_y", "speed", "radius")
PORTRAIT = np.dtype(
    [("id", "<u4")]
    + [(name, "<f4") for name in FLOATS]
    + [("group", "<u4"), ("floor", "<u2"), ("state", "<u2")]
)
STANDING, WALKING, QUEUING, ARRIVED, NO_WAY, INACTIVE = range(6)


@dataclass
class Answer:
    code: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


class Frame:
    def __init__(self, body):
        (size,) = struct.unpack_from("<I", body)
        self.size = len(body)
        self.header = json.loads(body[4 : 4 + size])
        self.people = np.frombuffer(body, PORTRAIT, self["count"], 4 + size)
        self.density = np.frombuffer(body, "<f4", offset=4 + size + self.people.nbytes)
        if grid := self["density"]:
            self.density = self.density.reshape(len(grid["floors"]), grid["rows"], grid["columns"])

    def __getitem__(self, name):
        return self.header[name]

    @property
    def points(self):
        """In the plan's coordinates."""
        return np.column_stack([self.people["x"], self.people["y"]]) + np.array(self["origin"])


class Viewer:
    def __init__(self, url, process=None):
        self.url = url
        self.process = process
        parts = urlsplit(url)
        self.address = (parts.hostname, parts.port)
        self.token = parts.fragment.removeprefix("token=")

    def request(self, method, path, headers=None, body=None):
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE_S)
        try:
            connection.request(method, path, body, headers or {})
            answer = connection.getresponse()
            return Answer(answer.status, answer.headers, answer.read())
        finally:
            connection.close()

    def ask(self, method, route, code, query):
        headers = {"Authorization": f"Bearer {self.token}"}
        answer = self.request(method, f"/_page/{route}?{urlencode(query)}", headers)
        assert answer.code == code, answer.body[:1000]
        return answer

    def get(self, route, code=200, **query):
        return self.ask("GET", route, code, query).json()

    def post(self, route, code=200, **query):
        return self.ask("POST", route, code, query).json()

    def frame(self, region=EVERYWHERE, **query):
        return Frame(self.ask("GET", "frame", 200, {"region": region, **query}).body)


def view_command(muster, *words, env=None, **options):
    """`muster run ... --view` or `muster view DIR`."""
    process = muster.start(*words, env=NO_BROWSER | (env or {}), **options)
    line = process.stderr.readline()
    found = re.fullmatch(r"muster: the viewer is at (\S+)\n", line)
    assert found, line
    return Viewer(found[1], process)


def view_daemon(start_daemon, scratch, muster, *words, **options):
    """A musterd --http, to which `muster` then connects."""
    listen = ("--listen", f"ipc://{scratch}/bus")
    daemon = start_daemon(*listen, "--http", "127.0.0.1:*", *words, **options)
    muster.environment["MUSTER_CONNECT"] = daemon.endpoint
    (file,) = scratch.glob("viewer-*.url")
    return Viewer(file.read_text().strip(), daemon.process)
