"""Paths through a world's plan, round its closed doors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Invalid, Refused
from ._exchange import Exchange, News, Office, Subscription
from ._schema import Wire, words

Floats = NDArray[np.float64]

_STATUSES = np.array([words("Paths.Status").get(code, "unknown") for code in range(256)], object)
_MOST_ROWS_IN_PART = 1 << 20
_FIRST_ROWS_WITH_POINTS = 256
_POINTS_IN_PART = 500_000  # Half of what an answer may hold.


class PathOptions(TypedDict, total=False):
    """The keywords that say what to search, and how."""

    graph: Literal["grid", "quadtree", "navmesh"]
    planner: Literal["shortest", "astar", "theta", "phi", "cone"]
    radius: float
    cell_size: float
    budget: int
    """How many nodes one search may visit."""
    smooth: bool
    top_speed: float
    acceleration: float
    nearest: bool
    """Whether to find the nearest that one gets to a goal that is out of reach."""
    floor: str
    """Where paths start. Needed if the world has several floors."""
    to_floor: str
    """Where they end; by default, on the floor where they start."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Path:
    status: Literal["found", "unreachable", "blocked", "budget", "invalid"]
    length: float | None
    """None unless found."""
    points: Floats
    """A row of x and y for both ends, and for the corners between."""
    floors: NDArray[np.object_]
    """The floor or stair of each point. Where a path changes floor, it has a point on each side."""
    speeds: Floats | None
    """With `smooth`, one for each point."""
    nearest: tuple[float, float] | None
    too_coarse: bool
    """It is unreachable only because the cells are too large for a passage."""
    visited: int


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Paths:
    """The same in columns, with a row for each query. What was not asked for is None."""

    status: NDArray[np.object_]
    length: Floats
    """NaN unless found."""
    points: list[Floats] | None
    floors: list[NDArray[np.object_]] | None
    speeds: list[Floats] | None
    nearest: Floats | None
    """NaN, but for goals that are out of reach."""
    too_coarse: NDArray[np.bool_]
    visited: int

    def __len__(self) -> int:
        return len(self.status)


def _number_of(keyword: str, word: object) -> int:
    names = words(f"PathMethod.{keyword.title()}")
    numbers = {name: number for number, name in names.items() if "default" not in name}
    if word not in numbers:
        raise Invalid(f"a {keyword} is one of {', '.join(numbers)}; got {word!r}")
    return numbers[word]


def _query(options: PathOptions, *, points: bool) -> dict[str, Any]:
    if unknown := options.keys() - PathOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    method: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    for keyword in method.keys() & {"graph", "planner"}:
        method[keyword] = _number_of(keyword, method[keyword])
    smoothing = {key: method.pop(key) for key in method.keys() & {"top_speed", "acceleration"}}
    if method.pop("smooth", False):
        method["smoothing"] = smoothing
    elif smoothing:
        raise Invalid(f"{min(smoothing)} counts only with smooth=True")
    nearest = bool(method.pop("nearest", False))
    to_floor = method.pop("to_floor", None)
    return {
        "method": method,
        "wants_points": bool(points),
        "wants_nearest": nearest,
        "to_floor": to_floor,
    }


def _trips(starts: ArrayLike, goals: ArrayLike) -> Floats:
    ends = [np.asarray(points, "<f8") for points in (starts, goals)]
    ends = [points.reshape(0, 2) if points.shape == (0,) else points for points in ends]
    counts = {len(points) for points in ends if points.ndim == 2}
    if len(counts) > 1 or any(points.ndim > 2 or points.shape[-1:] != (2,) for points in ends):
        raise Invalid(
            "starts and goals need a row of x and y for each query, or one point for all; "
            f"got the shapes {ends[0].shape} and {ends[1].shape}"
        )
    return np.column_stack(np.broadcast_arrays(*np.atleast_2d(*ends)))


def _query_for_one(start: ArrayLike, goal: ArrayLike, options: PathOptions) -> dict[str, Any]:
    if np.shape(start) != (2,) or np.shape(goal) != (2,):
        raise Invalid("a start and a goal are each an x and a y; for many, use `paths`")
    return _query(options, points=True) | {"trips": _trips(start, goal).tobytes()}


def _column(parts: Sequence[Wire], name: str, dtype: str = "<f8") -> NDArray[Any]:
    return np.concatenate([np.frombuffer(getattr(part, name), dtype) for part in parts])


def _paths_from(parts: Sequence[Wire], query: dict[str, Any]) -> Paths:
    points = floors = speeds = None
    if query["wants_points"]:
        ends = np.cumsum(_column(parts, "point_counts", "<u4"), dtype=np.int64)
        points = np.split(_column(parts, "points").reshape(-1, 2), ends)[:-1]
        names = np.array(parts[0].floors, object)
        floors = np.split(names[_column(parts, "point_floors", "<u4")], ends)[:-1]
        if "smoothing" in query["method"]:
            speeds = np.split(_column(parts, "speeds"), ends)[:-1]
    too_coarse = [np.zeros(len(part.statuses), bool) for part in parts]
    for marks, part in zip(too_coarse, parts, strict=True):
        marks[np.frombuffer(part.too_coarse, "<u4")] = True
    return Paths(
        status=_STATUSES[_column(parts, "statuses", "u1")],
        length=_column(parts, "lengths"),
        points=points,
        floors=floors,
        speeds=speeds,
        nearest=_column(parts, "nearest").reshape(-1, 2) if query["wants_nearest"] else None,
        too_coarse=np.concatenate(too_coarse),
        visited=sum(part.visited for part in parts),
    )


def _path_from(reply: Wire, query: dict[str, Any]) -> Path:
    one = _paths_from([reply.paths], query)
    x, y = (np.nan, np.nan) if one.nearest is None else one.nearest[0].tolist()
    return Path(
        status=one.status[0],
        length=None if np.isnan(one.length[0]) else float(one.length[0]),
        points=one.points[0] if one.points else np.empty((0, 2)),
        floors=one.floors[0] if one.floors else np.empty(0, object),
        speeds=one.speeds[0] if one.speeds else None,
        nearest=None if np.isnan(x) else (x, y),
        too_coarse=bool(one.too_coarse[0]),
        visited=one.visited,
    )


def _ask(world: Office, query: dict[str, Any]) -> Wire:
    exchange = Exchange(world, "query-ref", {"find_paths": query})
    try:
        return exchange.next()
    except KeyboardInterrupt:  # A query that nobody awaits would hold up all later ones.
        exchange.cancel()
        raise


def _ask_in_parts(world: Office, query: dict[str, Any], trips: Floats) -> Iterator[Wire]:
    """Even an empty batch is sent, so that a wrong option is noticed."""
    rows = _FIRST_ROWS_WITH_POINTS if query["wants_points"] else _MOST_ROWS_IN_PART
    while True:
        rows = min(rows, len(trips), _MOST_ROWS_IN_PART)
        try:
            part = _ask(world, query | {"trips": trips[:rows].tobytes()}).paths
        except Refused:  # They may have too many points.
            if not query["wants_points"] or rows <= 1:
                raise
            rows //= 2
            continue
        yield part
        if not len(trips := trips[rows:]):
            return
        rows = rows * _POINTS_IN_PART // (len(part.points) // 16 + 1) + 1


def find_path(world: Office, start: ArrayLike, goal: ArrayLike, options: PathOptions) -> Path:
    query = _query_for_one(start, goal, options)
    return _path_from(_ask(world, query), query)


def find_paths(
    world: Office, starts: ArrayLike, goals: ArrayLike, options: PathOptions, *, points: bool
) -> Paths:
    query = _query(options, points=points)
    return _paths_from(list(_ask_in_parts(world, query, _trips(starts, goals))), query)


def watch_path(
    world: Office, start: ArrayLike, goal: ArrayLike, options: PathOptions
) -> Subscription[Path]:
    query = _query_for_one(start, goal, options)
    return News(world, {"watch_path": query}, lambda reply: _path_from(reply, query))
