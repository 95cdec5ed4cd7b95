"""Finds the daemon, by the rules of the `muster` command."""

import math
import os
import re
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import zmq
from zmq.utils.monitor import recv_monitor_message

from ._errors import Invalid, Refused, Unavailable
from ._keys import Keys

Socket: TypeAlias = "zmq.Socket[bytes]"

_HANDSHAKE_MS = 4000
_LONGEST_PATH = 107
_USUAL_RECONNECT_S = 60.0
_FIRST_PAUSE_S, _LONGEST_PAUSE_S = 0.02, 0.5
_HANDSHAKE_FAILURES = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)
_BUS_OPTIONS: dict[int, int | bytes] = {
    zmq.RCVHWM: 0,  # To the daemon, a client that does not read is frozen.
    zmq.SNDHWM: 64,
}


@dataclass(frozen=True)
class Line:
    endpoint: str
    keys: Keys | None
    socket: Socket
    monitor: Socket  # After the handshake, any news on it is bad news.

    def close(self) -> None:
        if not self.socket.closed:
            self.socket.disable_monitor()
            self.monitor.close(linger=0)
            self.socket.close()


class _UnknownKey(Refused):
    """Any other hanging up may be that of a daemon, or a relay, that is not ready."""


def _not_an_endpoint(endpoint: str) -> Invalid:
    return Invalid(f"{endpoint!r} is not an endpoint; write ipc://PATH or tcp://HOST:PORT")


def _check(endpoint: str) -> None:
    if tcp := re.fullmatch(r"tcp://[^\0]+:([0-9]{1,5})", endpoint):
        if not 0 < int(tcp[1]) < 1 << 16:
            raise _not_an_endpoint(endpoint)
    elif not (ipc := re.fullmatch(r"ipc://([^\0]+)", endpoint)):
        raise _not_an_endpoint(endpoint)
    elif len(os.fsencode(ipc[1])) > _LONGEST_PATH:
        raise Invalid(
            f"{endpoint!r} is too long for a socket; choose a path of at most {_LONGEST_PATH} bytes"
        )


def _turned_away(line: Line, news: int) -> Refused:
    """A daemon names only an unknown key as its reason. For the rest, it just hangs up."""
    if not line.keys:
        return Refused(
            f"{line.endpoint} hung up on a client with no key; if it is a musterd with --keys, "
            "give your key and the server's"
        )
    if news == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
        return _UnknownKey(
            f"the daemon at {line.endpoint} does not allow your key; its operator must put your "
            "NAME.key in the folder of --keys, and send it SIGHUP"
        )
    return Refused(
        f"{line.endpoint} hung up: either the server key is not this daemon's server.key, or it "
        "runs without --keys"
    )


def _shake_hands(line: Line) -> None:
    try:
        line.socket.connect(line.endpoint)
    except zmq.ZMQError:
        raise _not_an_endpoint(line.endpoint) from None
    news = line.monitor.poll(_HANDSHAKE_MS) and recv_monitor_message(line.monitor)["event"]
    if news & _HANDSHAKE_FAILURES and line.endpoint.startswith("tcp://"):
        raise _turned_away(line, news)
    if news != zmq.EVENT_HANDSHAKE_SUCCEEDED:
        raise Unavailable(f"no daemon answers at {line.endpoint}")


def open_line(kind: int, endpoint: str, keys: Keys | None, options: dict[int, int | bytes]) -> Line:
    _check(endpoint)
    keys = keys if endpoint.startswith("tcp://") else None
    socket: Socket = zmq.Context.instance().socket(kind)
    socket.linger = 0
    socket.ipv6 = "[" in endpoint
    socket.reconnect_ivl = -1  # ZeroMQ would come back unnoticed, to a daemon that knows nothing.
    for option, value in (options | (keys.options() if keys else {})).items():
        socket.set(option, value)
    events = zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED | zmq.EVENT_CLOSED
    events |= _HANDSHAKE_FAILURES
    address = f"inproc://muster-monitor-{os.urandom(8).hex()}"
    line = Line(endpoint, keys, socket, socket.get_monitor_socket(events, address))
    try:
        _shake_hands(line)
    except BaseException:
        line.close()
        raise
    return line


def locate_stream(bus: str, told: str) -> str:
    """A daemon does not know by which address it is reached, so only its port is taken."""
    if bus.startswith("tcp://"):
        return f"{bus.rpartition(':')[0]}:{told.rpartition(':')[2]}"
    return told


def _is_forbidden(endpoint: str) -> bool:
    path = endpoint.removeprefix("ipc://")
    try:
        Path(path).stat()
    except OSError as error:
        return isinstance(error, PermissionError)
    return not os.access(path, os.W_OK)


def dial(endpoint: str | None, keys: Keys | None) -> Line:
    if endpoint is None:
        endpoint = os.environ.get("MUSTER_CONNECT") or None
    folders = [os.environ.get("XDG_RUNTIME_DIR", ""), "/run"]
    usual = [f"ipc://{folder}/muster/bus" for folder in folders if folder.startswith("/")]
    places = usual if endpoint is None else [endpoint]
    for place in places:
        try:
            return open_line(zmq.DEALER, place, keys, _BUS_OPTIONS)
        except Unavailable:
            continue
        except Invalid:
            if endpoint is not None:
                raise
    if _is_forbidden(places[-1]):
        raise Unavailable(f"you may not use the socket {places[-1]}; join the group that owns it")
    raise Unavailable(
        f"no daemon answers at {' or '.join(places)}; start musterd there, or use private_daemon()"
    )


def patience_from(given: float | None) -> float:
    """How long to try when the link breaks."""
    chosen = os.environ.get("MUSTER_RECONNECT") or _USUAL_RECONNECT_S if given is None else given
    try:
        seconds = float(chosen)
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        name = "MUSTER_RECONNECT" if given is None else "reconnect_s"
        raise Invalid(f"{name} must be a number of seconds, from 0, not {chosen!r}")
    return seconds


def redial(old: Line, patience_s: float, given_up: threading.Event) -> Line:
    end, pause_s = time.monotonic() + patience_s, _FIRST_PAUSE_S
    while not given_up.wait(max(0, min(pause_s, end - time.monotonic()))):
        is_last = time.monotonic() >= end
        try:
            return open_line(zmq.DEALER, old.endpoint, old.keys, _BUS_OPTIONS)
        except _UnknownKey as error:
            raise Refused(str(error)) from None
        except (Unavailable, Refused):
            if is_last:
                raise Unavailable(
                    f"lost the daemon at {old.endpoint}, and could not reach it again within "
                    f"{patience_s:g} s"
                ) from None
        pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
    raise Unavailable(f"lost the daemon at {old.endpoint}, and was closed before it was back")
