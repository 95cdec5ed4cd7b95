"""What can be measured from people's positions on one floor or stair."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Choice = NDArray[np.bool_]
Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def area_of(box: Box) -> float:
    left, bottom, right, top = box
    return (right - left) * (top - bottom)


@dataclass
class Tracks:
    """A row for each person and frame, in order of time."""

    summary: dict[str, Any]
    plan: shapely.Geometry
    id: Ints
    time: Floats
    xy: Floats
    exits: dict[str, shapely.Geometry] = field(default_factory=dict)

    @property
    def x(self) -> Floats:
        return self.xy[:, 0]

    @property
    def y(self) -> Floats:
        return self.xy[:, 1]

    def where(self, chosen: Choice) -> Self:
        return replace(self, id=self.id[chosen], time=self.time[chosen], xy=self.xy[chosen])

    def of(self, agent: int) -> Floats:
        chosen: Choice = self.id == agent
        return self.xy[chosen]

    def frames(self) -> list[Floats]:
        return [self.xy[self.time == time] for time in np.unique(self.time)]

    def gaps(self) -> list[float]:
        """The least distance between two centres, frame by frame."""
        return [cKDTree(xy).query(xy, k=2)[0][:, 1].min() for xy in self.frames() if len(xy) > 1]

    def wall_clearance(self) -> float:
        """The least distance from a centre to a wall; negative if one left the plan."""
        if not shapely.contains_xy(self.plan, *self.xy.T).all():
            return -1.0
        return float(shapely.distance(self.plan.boundary, shapely.multipoints(self.xy)))

    def inside(self, box: Box) -> Choice:
        left, bottom, right, top = box
        return (left <= self.x) & (self.x < right) & (bottom <= self.y) & (self.y < top)

    def first_rows(self, chosen: Choice) -> Ints:
        """Each agent's first row among the chosen, in order of id."""
        rows = np.flatnonzero(chosen)
        return rows[np.unique(self.id[rows], return_index=True)[1]]

    def last_rows(self) -> Ints:
        """Each agent's last row, in order of id."""
        return len(self.id) - 1 - np.unique(self.id[::-1], return_index=True)[1]

    def strides(self) -> tuple[Ints, Ints]:
        """Every row that has a later one of the same person, and the next such row."""
        order = np.argsort(self.id, kind="stable")
        same = self.id[order[:-1]] == self.id[order[1:]]
        return order[:-1][same], order[1:][same]

    def velocities(self) -> Floats:
        """For each row, up to the person's next; NaN in their last."""
        now, then = self.strides()
        velocities = np.full_like(self.xy, np.nan)
        velocities[now] = (self.xy[then] - self.xy[now]) / (self.time[then] - self.time[now])[
            :, None
        ]
        return velocities

    def speeds(self) -> Floats:
        speeds: Floats = np.linalg.norm(self.velocities(), axis=1)
        return speeds

    def entries(self, beyond: Choice) -> Floats:
        """When people are first in the rows `beyond`, in order of time."""
        return np.sort(self.time[self.first_rows(beyond)])

    def flow(self, beyond: Choice) -> float:
        """Persons a second into the rows `beyond`, without the first and the last tenth."""
        times = self.entries(beyond)
        steady = times[len(times) // 10 : len(times) - len(times) // 10]
        return float((len(steady) - 1) / (steady[-1] - steady[0]))

    def densities(self, box: Box) -> tuple[Floats, Floats]:
        """The time of each frame, and the persons per square metre in the box then."""
        times, frames = np.unique(self.time, return_inverse=True)
        return times, np.bincount(frames[self.inside(box)], minlength=len(times)) / area_of(box)
