"""How an agent's messages leave."""

from datetime import UTC, datetime, timedelta

from ._errors import Error, Invalid
from ._mailbox import Deadline, Mailbox
from ._message import (
    Content,
    Given,
    Message,
    answering,
    pack,
    platform_error,
    platform_reply,
)
from ._post import Claim, Seat
from ._schema import Wire

_FAR_S = 1e9  # As good as never, and within what a date can hold.


def reply_by(timeout: float | None) -> datetime | None:
    if timeout is None or not timeout < _FAR_S:
        return None
    return datetime.now(UTC) + timedelta(seconds=max(timeout, 0))


def answer(seat: Seat, asked: Message, act: str, content: Content, parameters: Given) -> Wire:
    if asked.error:  # The platform would not understand, and two answerers would never stop.
        raise Invalid(f"that is no message to answer, but the platform's report: {asked.error}")
    to = asked.reply_to or asked.sender
    return pack(seat.name, to, act, content, {**answering(asked), **parameters})


def say(seat: Seat, message: Wire) -> None:
    """Waits while the daemon is behind, so the link's own thread must not call it."""
    link = seat.post.link
    link.await_room()
    with link.lock:
        seat.mailbox.check()
        seat.mail_at_stake = True
        link.send(message)


def last_word(seat: Seat, message: Wire) -> None:
    """Never waits, and says nothing for an agent that the daemon no longer knows."""
    if seat.registered:
        seat.mail_at_stake = True
        seat.post.link.send(message)


def say_with_receipt(seat: Seat, message: Wire) -> None:
    """The platform answers once for each receiver, or once for all if it refuses the message."""
    message.receipt = True
    token = message.reply_with = message.reply_with or seat.post.new_id()
    reports = Mailbox(seat.post.link)

    def is_report(other: Wire) -> bool:
        reply = platform_reply(other) if other.in_reply_to == token else None
        return reply is not None and reply.WhichOneof("body") in ("receipt", "failure")

    claim = Claim(message.conversation_id, is_report, reports.put, reports.close, reports)
    errors: list[Error] = []
    seat.post.link.await_room()  # Or the link's return would end the claim.
    try:
        with seat.post.lock:
            seat.claim(claim)
        say(seat, message)
        for _ in {seat.post.full_name(receiver.name) for receiver in message.receivers}:
            if error := platform_error(reports.take(Deadline(None), "receipt")):
                errors.append(error)
                if not error.agent:
                    break
    finally:
        with seat.post.lock:
            seat.release(claim)
    for other in errors[1:]:
        errors[0].add_note(str(other))
    if errors:
        raise errors[0]
