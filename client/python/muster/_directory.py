"""The DF, where agents advertise their services."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from ._exchange import News, Office, Subscription
from ._message import pack_id, texts, time_from, unpack_id
from ._schema import Wire

Value: TypeAlias = str | int | float

_LISTS = ("protocols", "ontologies", "languages")


@dataclass(frozen=True, slots=True, kw_only=True)
class Service:
    """As a template, it matches every service that has all that it gives."""

    name: str = ""
    type: str = ""
    ownership: str = ""
    protocols: Iterable[str] = ()
    ontologies: Iterable[str] = ()
    languages: Iterable[str] = ()
    properties: Mapping[str, Value | tuple[Value, ...]] = field(default_factory=dict)
    """A tuple stands for several properties of one name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """An agent's page in the DF, or a template for such pages."""

    name: str = ""
    """The agent's. In what the DF answers, it is an `AgentId`."""
    services: tuple[Service, ...] | list[Service] = ()
    protocols: Iterable[str] = ()
    ontologies: Iterable[str] = ()
    languages: Iterable[str] = ()
    expires: datetime | None = field(default=None, compare=False)
    """Set by the DF, if the entry has a lease."""


@dataclass(frozen=True, slots=True)
class Changes:
    matching: tuple[Entry, ...]
    """New or modified. At first, all that match already."""
    gone: tuple[Entry, ...]
    """Deregistered, expired or no longer matching."""
    afresh: bool = field(default=False, compare=False)
    """No others match: so at first, and again after a broken link."""


def _lists(owner: Any) -> dict[str, Any]:
    return {key: texts(getattr(owner, key)) for key in _LISTS}


def _pack_service(service: Service) -> dict[str, Any]:
    properties = [
        {"name": name, "value": str(value), "term": not isinstance(value, str)}
        for name, values in service.properties.items()
        for value in (values if isinstance(values, tuple | list) else [values])
    ]
    words = {"name": service.name, "type": service.type, "ownership": service.ownership}
    return {**words, **_lists(service), "properties": properties}


def _pack(given: Entry | Service | None) -> dict[str, Any]:
    entry = Entry(services=[given]) if isinstance(given, Service) else given or Entry()
    return {
        "agent": pack_id(entry.name) if entry.name else None,
        "services": [_pack_service(service) for service in entry.services],
        **_lists(entry),
    }


def _value_of(wire: Wire) -> Value:
    for number in (int, float) if wire.term else ():
        with suppress(ValueError):
            return number(wire.value)
    return str(wire.value)


def _unpack_service(wire: Wire) -> Service:
    values: dict[str, list[Value]] = {}
    for each in wire.properties:
        values.setdefault(each.name, []).append(_value_of(each))
    return Service(
        name=wire.name,
        type=wire.type,
        ownership=wire.ownership,
        properties={key: tuple(found) if found[1:] else found[0] for key, found in values.items()},
        **_lists(wire),
    )


def _unpack(wire: Wire) -> Entry:
    return Entry(
        name=unpack_id(wire.agent),
        services=tuple(map(_unpack_service, wire.services)),
        expires=time_from(wire.expires_ms) if wire.expires_ms else None,
        **_lists(wire),
    )


def _changes_from(reply: Wire) -> Changes:
    wire = reply.entry_changes
    return Changes(tuple(map(_unpack, wire.matching)), tuple(map(_unpack, wire.gone)), wire.afresh)


class Directory:
    """`agent.df` acts for that agent, and `platform.df` for the operator.

    Wherever an `Entry` is taken, a `Service` stands for an entry with that one service.
    """

    def __init__(self, office: Office) -> None:
        self._office = office

    def register(self, entry: Entry | Service, *, lease_s: float | None = None) -> Entry:
        """An agent's entry ends with the agent, or sooner with its lease."""
        return _unpack(self._office.request(register_entry=self._leased(entry, lease_s)).entry)

    def modify(self, entry: Entry | Service, *, lease_s: float | None = None) -> Entry:
        """Replaces the entry whole, and starts its lease anew."""
        return _unpack(self._office.request(modify_entry=self._leased(entry, lease_s)).entry)

    def deregister(self, name: str = "") -> None:
        """By default, the agent's own entry."""
        self._office.request(deregister_entry={"name": name})

    def search(self, like: Entry | Service | None = None) -> Iterator[Entry]:
        """All that match, fetched a page at a time."""
        return map(_unpack, self._office.search("search_entries", _pack(like), "entries"))

    def subscribe(self, like: Entry | Service | None = None) -> Subscription[Changes]:
        """What matches now, and then every change to that."""
        # As the operator: an agent's subscription would end unannounced with the agent.
        return News(Office(self._office.post, "df"), {"watch_entries": _pack(like)}, _changes_from)

    @staticmethod
    def _leased(entry: Entry | Service, lease_s: float | None) -> dict[str, Any]:
        return {**_pack(entry), "lease_s": lease_s}
