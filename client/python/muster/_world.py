"""A world in the daemon, and what can be asked of it."""

from contextlib import suppress
from typing import Self, Unpack

from numpy.typing import ArrayLike

from ._ams import describe
from ._bulletins import Bulletin, Bulletins, Topic
from ._document import Conditions, Document, Words
from ._errors import Closed, Failed, Invalid, NotFound, Unavailable
from ._exchange import News, Office, Subscription
from ._floors import Floor, fetch_floors
from ._frames import Frame, Frames
from ._mailbox import Deadline
from ._message import Who, name_of
from ._paths import Path, PathOptions, Paths, find_path, find_paths, watch_path
from ._post import Post
from ._results import (
    Arrivals,
    Group,
    Status,
    Summary,
    Whereabouts,
    fetch_arrivals,
    fetch_summary,
    seconds,
    status_from,
    whereabouts_from,
)
from ._schema import Watch


def world_name(post: Post, who: Who) -> str:
    """Any other agent would take a world's orders as mail, and might never answer."""
    found = describe(Office(post, "ams"), name_of(who))
    if found.kind != "world":
        raise NotFound(f"{found.name!r} is an agent, but not a world")
    return found.name.local


class World:
    """Comes from `Platform.create_world` or `Platform.world`. A `with` block destroys it."""

    def __init__(self, post: Post, name: str) -> None:
        self._post = post
        self._office = Office(post, name)

    @property
    def name(self) -> str:
        return self._office.name

    def __repr__(self) -> str:
        return f"<World {self.name!r}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Closed, NotFound, Unavailable):
            self.destroy()

    def run(
        self,
        *,
        until_s: float | None = None,
        when: Conditions | None = None,
        speed: float | None = None,
    ) -> Summary:
        """Runs until all have arrived, it stalls, or `until_s`. Ctrl-C pauses it.

        `when` is a condition, such as {"queue": "north", "at_least": 30}, or a list of them.
        The run ends at the first tick at which one holds, and the summary's `met` says which.
        """
        with self._run_ends() as ends:
            try:
                self.start(until_s=until_s, when=when, speed=speed)
                ends.receive()  # Even of a run that is over already, since it may have failed.
                return self._await_rest(ends, Deadline(None))
            except KeyboardInterrupt:
                self.pause()
                raise

    def start(
        self,
        *,
        until_s: float | None = None,
        when: Conditions | None = None,
        speed: float | None = None,
    ) -> None:
        """Like `run`, but returns at once. `speed` is in simulated seconds per wall second."""
        if speed is not None and not speed > 0:
            raise Invalid(f"a speed must be above 0, or None for the fastest; got {speed}")
        words = None if when is None else Document.from_words("<condition>", when).fields()
        self._office.request(run={"until_s": until_s, "when": words, "speed": speed})

    def wait(self, timeout: float | None = None) -> Summary:
        """Waits until it is no longer running. Raises `Failed` if its last run was cut short."""
        with self._run_ends() as ends:
            return self._await_rest(ends, Deadline(timeout))

    def pause(self) -> Status:
        return status_from(self._office.request(pause={}).progress)

    def step(self, count: int = 1) -> Status:
        """Takes so many ticks, in a paused world."""
        if count < 1:  # On the wire, 0 would mean 1.
            raise Invalid("the number of steps must be at least 1")
        return status_from(self._office.request(step={"count": count}).progress)

    def event(self, event: Words) -> float:
        """Takes the words of a scenario's event, and returns the time at which it applies."""
        reply = Document.from_words("<event>", event).send(self._office, "event", "event")
        return seconds(reply.scheduled.time_s)

    def spawn(self, group: Words, *, initiated: bool = False) -> Group:
        """Takes the words of a scenario's group. If `initiated`, they stand until invoked."""
        document = Document.from_words("<group>", group)
        made = document.send(self._office, "spawn", "group", initiated=initiated).group
        ids = range(made.first_id, made.first_id + made.count)
        return Group(f"{self.name}.{made.name}", made.kind, ids, seconds(made.time_s), made.tick)

    def status(self) -> Status:
        """Costs the world nothing."""
        return status_from(self._office.query(progress={}).progress)

    def summary(self) -> Summary:
        """Reads the whole crowd."""
        return fetch_summary(self._office)

    def cautions(self) -> tuple[str, ...]:
        """What the daemon doubts, so far. `muster world results` also judges doors and exits."""
        return tuple(self._office.query(results={}).results.description.cautions)

    def floors(self) -> tuple[Floor, ...]:
        """The floors, and then the stairs. A scenario with a `plan` has one, named "ground"."""
        return fetch_floors(self._office)

    def arrivals(self) -> Arrivals:
        return fetch_arrivals(self._office)

    def locate(self, agent: Who) -> Whereabouts:
        """Finds a batched agent, or an agent's body."""
        return whereabouts_from(self._office.query(locate={"name": name_of(agent)}))

    def frames(
        self,
        *,
        fps: float | None = None,
        region: tuple[float, float, float, float] | None = None,
        floor: str | None = None,
    ) -> Subscription[Frame]:
        """The present frame, and then `fps` for each simulated second. A slow reader skips some.

        `region` is min x, min y, max x, max y. Without `floor`, each moment gives a frame for every
        floor and stair.
        """
        box = region and dict(zip(("min_x", "min_y", "max_x", "max_y"), region, strict=True))
        return Frames(self._post, Watch(world=self.name, fps=fps, region=box, floor=floor))

    def subscribe(self, *topics: Topic) -> Subscription[Bulletin]:
        """News of "arrivals", "congestion" and "stalls" from now on; by default, of all three.

        None is skipped: a reader that falls too far behind gets `Failed` after the last.
        """
        return Bulletins(self._office, topics)

    def path(self, start: ArrayLike, goal: ArrayLike, **options: Unpack[PathOptions]) -> Path:
        """Finds one path, as the doors now are. If there is none, its status says why."""
        return find_path(self._office, start, goal, options)

    def paths(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        points: bool = False,
        **options: Unpack[PathOptions],
    ) -> Paths:
        """Answers any number of rows of x and y. Either side may be one point for all rows."""
        return find_paths(self._office, starts, goals, options, points=points)

    def watch_path(
        self, start: ArrayLike, goal: ArrayLike, **options: Unpack[PathOptions]
    ) -> Subscription[Path]:
        """The path as it is, and again as doors close and open."""
        return watch_path(self._office, start, goal, options)

    def destroy(self) -> None:
        Office(self._post, "ams").request(destroy_world={"name": self.name})

    def _run_ends(self) -> Subscription[None]:
        return News(self._office, {"run_ends": {}}, lambda _: None, gap=lambda _: None)

    def _await_rest(self, ends: Subscription[None], deadline: Deadline) -> Summary:
        while status_from(now := self._office.query(progress={}).progress).status == "running":
            deadline.check("end of the run")
            with suppress(TimeoutError):
                ends.receive(deadline.left())
        with suppress(TimeoutError):  # The world answers in order, so any failure is here by now.
            while True:
                ends.receive(0)
        if now.failure:  # From before the subscription, or from while the link was broken.
            raise Failed(now.failure)
        return self.summary()
