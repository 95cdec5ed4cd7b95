"""What a connection sends on a link that has come back, and what it tells the program."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._errors import LINK_BROKEN, Error, Unavailable
from ._message import pack, platform_error, platform_reply
from ._schema import Reply, Request, Wire

if TYPE_CHECKING:
    from ._post import Post, Seat

RENEWAL = "again"  # The kind of its conversations.

_STALE = (1 << 64) - 1  # A serial that no daemon is waiting for.
_BROKE = "the link to the daemon broke, and "


def broken_off() -> Error:
    error = Unavailable(f"{_BROKE}this conversation's messages may have been lost")
    error.exception = LINK_BROKEN
    return error


def _warn(seat: Seat, what: str) -> None:
    """As if the AMS had sent it."""
    failure = {"code": "UNAVAILABLE", "exception": LINK_BROKEN, "message": _BROKE + what}
    parameters = {"language": "protobuf", "ontology": "muster", "protocol": "muster-link"}
    content = Reply(failure=failure).SerializeToString()
    warning = pack(seat.post.full_name("ams"), seat.name, "failure", content, parameters)
    warning.delivered_to = seat.name
    seat.deliver(warning)


def note_break(post: Post) -> None:
    """The senders of untaken mail are told that it may be lost, and may send it again."""
    for seat in post.seats.values():
        if seat.mailbox.letters and seat.mailbox.remove(lambda letter: bool(letter.serial)):
            seat.mail_at_stake = True
        for claim in (claim for claims in seat.claims.values() for claim in claims):
            for letter in claim.mailbox.letters if claim.mailbox else ():
                letter.serial = letter.serial and _STALE


def send_ledger(post: Post) -> None:
    for sender, to, action in post.ledger.requests():
        act = "query-ref" if "locate" in action else "request"
        parameters = post.new_exchange(act)
        if act == "request":
            parameters["conversation_id"] = post.new_id(RENEWAL)
        post.link.send(pack(sender, to, act, Request(**action).SerializeToString(), parameters))


def renew(post: Post) -> None:
    send_ledger(post)
    for exchange in list(post.exchanges.values()):
        exchange.renew()
    for seat in list(post.seats.values()):
        if seat.mail_at_stake:
            seat.mail_at_stake = False
            _warn(seat, "mail that was on its way, in either direction, may have been lost")
        for claim in [claim for claims in seat.claims.values() for claim in claims]:
            if claim.mailbox:  # Somebody waits there for what may never come.
                claim.wind_up(broken_off())
                seat.release(claim)
        seat.note_change()  # A notice of one may be among what was lost.


def hear(post: Post, answer: Wire) -> None:
    """Takes an answer to what `send_ledger` has sent."""
    error, reply = platform_error(answer), platform_reply(answer)
    if error and not answer.delivered_to:  # None of its agents may come back.
        raise error
    if not (seat := post.seats.get(answer.delivered_to)):
        return
    if reply is not None and reply.HasField("whereabouts"):
        _warn(seat, f"the agent has a new body, where its last was seen, in {answer.sender.name}")
    elif error and error.exception not in ("already-registered", "already-embodied"):
        if body := post.ledger.body(seat.name, error.agent or answer.sender.name):
            body.may_have_left = True
        _warn(seat, f"the agent's {'body' if body else 'entry'} is lost: {error}")
