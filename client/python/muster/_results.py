"""What a world says of itself. The names are those of summary.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._exchange import Office
from ._schema import Wire, words

_STATUSES = words("Progress.Status")
_SITE_TYPES = words("SiteType")


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    status: Literal["stopped", "running", "complete", "stalled"]
    time_s: float
    steps: int
    agents: int
    arrived: int
    removed: int
    """Who left the world without having arrived."""
    roaming: int
    """Who is bound nowhere, and so is not waited for."""
    met: int
    """Which condition ended the last run, counting from 1; or 0."""
    notice: str
    """Usually "". Or that it is being restored, cannot be, or comes from another release."""


@dataclass(frozen=True, slots=True)
class Stuck:
    id: int
    x: float
    y: float
    reason: str
    floor: str
    """Or the stair."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary(Status):
    egress_time_s: float | None
    """None unless the status is "complete": a time limit is never an egress time."""
    alarm_s: float | None
    exits: Mapping[str, int]
    places: Mapping[str, int]
    doors: Mapping[str, int]
    stairs: Mapping[str, int]
    queues: Mapping[str, int]
    """Of the sites that have one."""
    collisions: int
    routed: int
    """Who has asked the path service for a route."""
    stuck: tuple[Stuck, ...]
    state_hash: str
    backend: str
    setup_wall_s: float
    step_wall_s: float


@dataclass(frozen=True, slots=True, eq=False)
class Arrivals:
    """Both arrays are indexed by id."""

    time_s: NDArray[np.float64]
    """NaN for someone who has not arrived."""
    site: NDArray[np.object_]
    """The name of the exit or place; "" for someone who has not arrived, or did so at a point."""


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    """WORLD.group; its agents are WORLD.group.0, WORLD.group.1, ..."""
    kind: str
    ids: range
    time_s: float
    """From when its people come in."""
    tick: int
    """The same, in steps."""


@dataclass(frozen=True, slots=True)
class Whereabouts:
    id: int
    """As in frames and arrivals."""
    position: tuple[float, float]
    velocity: tuple[float, float]
    time_s: float
    site: str
    """The exit or place that it has arrived at, or ""."""
    floor: str
    """Or the stair."""


def seconds(time_s: float) -> float:
    """As the command prints it: three steps of 0.05 s make 0.15 s."""
    return round(time_s, 6)


def _progress(wire: Wire) -> dict[str, Any]:
    counts = {
        key: getattr(wire, key)
        for key in ("steps", "agents", "arrived", "removed", "roaming", "met", "notice")
    }
    status = _STATUSES.get(wire.status, "stopped")
    return {"status": status, "time_s": seconds(wire.time_s), **counts}


def status_from(progress: Wire) -> Status:
    return Status(**_progress(progress))


def whereabouts_from(reply: Wire) -> Whereabouts:
    wire = reply.whereabouts
    position, velocity = ((vector.x, vector.y) for vector in (wire.position, wire.velocity))
    return Whereabouts(wire.id, position, velocity, seconds(wire.time_s), wire.site, wire.floor)


def fetch_summary(world: Office) -> Summary:
    wire = world.query(summary={}).summary
    while len(wire.stuck) < wire.stuck_count and (
        page := world.query(summary={"first_stuck": len(wire.stuck)}).summary.stuck
    ):
        wire.stuck.extend(page)
    return summary_from(wire)


def summary_from(wire: Wire) -> Summary:
    def time_of(field: str) -> float | None:
        return seconds(getattr(wire, field)) if wire.HasField(field) else None

    def counts(kind: str) -> dict[str, int]:
        return {site.name: site.count for site in wire.sites if _SITE_TYPES.get(site.type) == kind}

    return Summary(
        **_progress(wire.progress),
        egress_time_s=time_of("egress_time_s"),
        alarm_s=time_of("alarm_s"),
        exits=counts("exit"),
        places=counts("place"),
        doors=counts("door"),
        stairs=counts("stair"),
        queues={site.name: site.queue for site in wire.sites if site.queue},
        collisions=wire.collisions,
        routed=wire.routed,
        stuck=tuple(Stuck(each.id, each.x, each.y, each.reason, each.floor) for each in wire.stuck),
        state_hash=f"{wire.state_hash:016x}",
        backend=wire.backend,
        setup_wall_s=wire.setup_wall_s,
        step_wall_s=wire.step_wall_s,
    )


def fetch_arrivals(world: Office) -> Arrivals:
    times, sites = bytearray(), bytearray()
    while (page := world.query(arrivals={"first_id": len(times) // 8}).arrivals).time_s:
        times += page.time_s
        sites += page.site
    names = [site.name for site in world.query(summary={}).summary.sites]
    by_index = np.array([*names, ""], dtype=object)  # An index of -1 picks the last.
    return Arrivals(np.frombuffer(times, "<f8").round(6), by_index[np.frombuffer(sites, "<i4")])
