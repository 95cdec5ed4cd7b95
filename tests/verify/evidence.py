"""What several judges look for: who left where and when, and whether there was a jam."""

import numpy as np
import shapely
from numpy.typing import NDArray
from positions import Box, Floats, Tracks
from runner import Failed

SEEDS = range(5)
FEW_SEEDS = range(3)
LAST_STRIDE_M = 1.5  # The farthest from an exit that someone is last seen, at two frames a second.
JAM_DENSITY = 2.0
JAM_SPEED = 0.67
JAM_S = 10.0


def count_heads(tracks: Tracks, people: int) -> None:
    if (seen := len(np.unique(tracks.id))) != people:
        raise Failed(f"{seen} people were seen, not {people}")


def exits_taken(tracks: Tracks, people: int) -> NDArray[np.str_]:
    """By id: the exit at which each was last seen."""
    count_heads(tracks, people)
    ends = shapely.points(tracks.xy[tracks.last_rows()])
    distances = np.array([shapely.distance(shape, ends) for shape in tracks.exits.values()])
    if lost := np.count_nonzero(distances.min(axis=0) > LAST_STRIDE_M):
        raise Failed(f"{lost} of {people} were last seen away from any exit")
    names: NDArray[np.str_] = np.array(list(tracks.exits))[distances.argmin(axis=0)]
    return names


def egress_time(tracks: Tracks, people: int) -> float:
    """When the last person was last seen, at an exit."""
    exits_taken(tracks, people)
    return float(tracks.time[-1])


def passages(tracks: Tracks, x: float, people: int) -> Floats:
    """When each is first seen east of x, in order of time."""
    times = tracks.entries(tracks.x >= x)
    if len(times) != people:
        raise Failed(f"{len(times)} people passed x = {x:g}, not {people}")
    return times


def mean_speeds(tracks: Tracks, box: Box) -> Floats:
    """Of those in the box, for each frame; NaN where it is empty."""
    times, frames = np.unique(tracks.time, return_inverse=True)
    speeds = tracks.speeds()
    rows = tracks.inside(box) & ~np.isnan(speeds)
    heads = np.bincount(frames[rows], minlength=len(times))
    return np.bincount(frames[rows], speeds[rows], len(times)) / np.where(heads, heads, np.nan)


def jammed_seconds(tracks: Tracks, x: float, y: float) -> float:
    """For how long the 2 x 2 m west of an opening's middle were both dense and slow."""
    box = (x - 2, y - 1, x, y + 1)
    times, densities = tracks.densities(box)
    jammed = (densities > JAM_DENSITY) & (mean_speeds(tracks, box) < JAM_SPEED)
    return float(np.count_nonzero(jammed) * (times[1] - times[0]))
