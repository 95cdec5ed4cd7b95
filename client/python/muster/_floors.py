"""A world's floors and stairs."""

from dataclasses import dataclass

from ._exchange import Office
from ._schema import Wire


@dataclass(frozen=True, slots=True)
class StairEnd:
    floor: str
    wkt: str
    """The line on that floor."""
    stair_wkt: str
    """The same line on the unrolled stair, point for point."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Floor:
    """A floor, or a stair unrolled: a rectangle of its width by its length along the slope."""

    name: str
    wkt: str
    """The walkable area."""
    area_m2: float
    level_m: float
    """Of a stair, that of its top."""
    top: StairEnd | None
    bottom: StairEnd | None
    length_m: float | None
    """These three are None for a floor."""


def _floor_from(wire: Wire) -> Floor:
    top = bottom = length_m = None
    if wire.HasField("stair"):
        ends = wire.stair.top, wire.stair.bottom
        top, bottom = (StairEnd(end.floor, end.wkt, end.stair_wkt) for end in ends)
        length_m = wire.stair.length_m
    return Floor(
        name=wire.name,
        wkt=wire.wkt,
        area_m2=wire.area_m2,
        level_m=wire.level_m,
        top=top,
        bottom=bottom,
        length_m=length_m,
    )


def fetch_floors(world: Office) -> tuple[Floor, ...]:
    return tuple(map(_floor_from, world.query(results={}).results.description.floors))
