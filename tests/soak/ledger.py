"""What became of each message, in memory that all clients share and that outlasts them."""

import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray


def shared(rows: int, columns: int, kind: type[np.integer[Any]]) -> NDArray[Any]:
    memory = mmap.mmap(-1, rows * columns * np.dtype(kind).itemsize)
    return np.frombuffer(memory, kind).reshape(rows, columns)


class Ledger:
    """A seat has one client at a time. Each cell has one writer at a time, so none needs a lock."""

    def __init__(self, seats: int, most_messages: int) -> None:
        self.seats = seats
        self.lives, self.sent, self.queries = shared(3, seats, np.int64)
        self.taken = shared(seats, most_messages, np.uint8)
        self.failed = shared(seats, most_messages, np.uint8)

    def name(self, seat: int) -> str:
        return f"client-{seat}-{self.lives[seat]}"

    def enter(self, seat: int) -> str:
        """The conversation of a new message."""
        self.sent[seat] += 1
        return f"{seat} {self.sent[seat] - 1}"

    def settle(self, conversation: str, *, failed: bool) -> None:
        seat, number = map(int, conversation.split())
        (self.failed if failed else self.taken)[seat, number] += 1

    def unsettled(self, seat: int, first: int = 0) -> int:
        own = np.s_[seat, first : self.sent[seat]]
        return int(np.count_nonzero((self.taken[own] | self.failed[own]) == 0))
