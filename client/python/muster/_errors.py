"""What goes wrong, by what a caller can do about it."""

from __future__ import annotations

import difflib
import logging
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ._schema import Wire, words

if TYPE_CHECKING:
    from ._message import Message

log = logging.getLogger("muster")

LINK_BROKEN = "link-broken"  # The `exception` of what a connection says once it is back.


class Error(Exception):
    """The base of all that this package raises."""

    agent: str = ""
    """If mail was not delivered: its receiver."""
    exception: str = ""
    """FIPA's word for it, such as "already-registered", if there is one."""
    reply: Message | None = None
    """The answer of the agent that refused, failed or did not understand."""


class Invalid(Error, ValueError):
    """Bad input, or a message that was not understood."""


class NotFound(Error):
    """No such world, agent or entry."""


class Refused(Error):
    """Understood, but not allowed now; or a proposal was rejected."""


class Failed(Error):
    """It was tried, and did not work."""


class Unavailable(Error, ConnectionError):
    """There is no daemon, it has ended, or something was lost while the link to it was broken."""


class Timeout(Error, TimeoutError):
    """A deadline passed."""


class Closed(Error):
    """The connection was closed, the agent removed, or the conversation is over."""


_CODES = words("Failure.Code")
_BY_CODE: dict[str, type[Error]] = {
    "invalid": Invalid,
    "not-found": NotFound,
    "refused": Refused,
    "unavailable": Unavailable,
    "timeout": Timeout,
}


def printable(text: str) -> str:
    """Errors end up on terminals, and may quote anyone."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def error_from(failure: Wire) -> Error:
    error = _BY_CODE.get(_CODES.get(failure.code, ""), Failed)(printable(failure.message))
    error.agent, error.exception = failure.agent, failure.exception
    return error


def number_of(word: str, numbers: Mapping[str, int], what: str) -> int:
    if word in numbers:
        return numbers[word]
    hints = difflib.get_close_matches(str(word).lower(), numbers, n=1) or numbers
    raise Invalid(f"{word!r} is not {what}; write {' or '.join(map(repr, hints))}")
