"""A link on loopback between clients and a test's daemon, which the test can break."""

import socket
import threading
from contextlib import suppress


class _Call:
    def __init__(self, client, daemon):
        self.client, self.daemon = client, daemon
        self.up = self.down = True  # Whether bytes get through.
        self.fatal = False  # The next answer breaks it.


class Relay:
    """The daemon is never told of a break, and so is left with half-open connections."""

    def __init__(self, endpoint):
        self._daemon = ("127.0.0.1", int(endpoint.rpartition(":")[2]))
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.endpoint = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"
        self.calls = []
        self.is_open = True
        self._fatal = None
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in [self._listener, *(s for c in self.calls for s in (c.client, c.daemon))]:
            with each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def silence(self):
        """Neither side is told."""
        for call in self.calls:
            call.up = call.down = False

    def cut(self):
        for call in list(self.calls):
            self._hang_up(call)

    def lose_the_answer_to(self, words):
        """Passes on the next request that holds these bytes, and breaks when its answer comes."""
        self._fatal = words

    @staticmethod
    def _hang_up(call):
        call.up = call.down = False
        with suppress(OSError):
            call.client.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            try:
                if not self.is_open:
                    raise ConnectionRefusedError
                call = _Call(client, socket.create_connection(self._daemon))
            except OSError:
                client.close()
                continue
            self.calls.append(call)
            for each in (call.client, call.daemon):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for pump in (self._pump_up, self._pump_down):
                threading.Thread(target=pump, args=(call,), daemon=True).start()

    def _pump_up(self, call):
        with suppress(OSError):
            while data := call.client.recv(1 << 16):
                if self._fatal and self._fatal in data:
                    self._fatal, call.fatal = None, True
                if call.up:
                    call.daemon.sendall(data)

    def _pump_down(self, call):
        with suppress(OSError):
            while data := call.daemon.recv(1 << 16):
                if call.fatal and b"protobuf" in data:
                    self._hang_up(call)
                if call.down:
                    call.client.sendall(data)
        self._hang_up(call)
