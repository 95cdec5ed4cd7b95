"""Subscriptions to arrivals, congestion and stalls."""

import json
from contextlib import suppress

import numpy as np
import pytest
from halls import HALL, box, hall, staff
from python_package import endpoint, platform  # noqa: F401

import muster
from muster import _bulletins


def taken(subscription):
    """A world tells its subscribers before it answers, so after a run nothing is on its way."""
    bulletins = []
    with suppress(TimeoutError):
        while True:
            bulletins.append(subscription.receive(0))
    return bulletins


def arrivals_in(bulletins):
    return [arrival for bulletin in bulletins for arrival in bulletin.arrivals]


def test_each_arrival_is_told_once_and_listening_changes_nothing(platform):
    world = hall(platform, groups=staff(goal="east"))
    everything, early = world.subscribe(), world.subscribe("arrivals")
    before = world.run(when={"arrived": 10})
    told_early = arrivals_in(taken(early))
    assert len(told_early) == before.arrived
    late = world.subscribe("arrivals")
    end = world.run()

    bulletins, table = taken(everything), world.arrivals()
    told = [(arrival.time_s, arrival.id, arrival.site) for arrival in arrivals_in(bulletins)]
    assert told == sorted(zip(table.time_s, range(30), table.site, strict=True))
    assert all(b.time_s % 1 == 0 or b.tick in (before.steps, end.steps) for b in bulletins)
    assert told_early + arrivals_in(taken(late)) == arrivals_in(bulletins)
    assert not any(bulletin.congestion for bulletin in taken(early))
    assert end.state_hash == hall(platform, "deaf", groups=staff(goal="east")).run().state_hash


def test_congestion_is_told_each_second_until_it_has_cleared(platform):
    world = hall(platform)
    news = world.subscribe("congestion")
    at_ten = world.run(until_s=10)
    world.run()
    bulletins = taken(news)
    by_time = {bulletin.time_s: bulletin.congestion for bulletin in bulletins}
    assert by_time.keys() >= set(range(3, 25))
    assert by_time[10].queues == at_ten.queues
    assert bulletins[-1].congestion == muster.Congestion({}, ())
    assert not arrivals_in(bulletins)


def test_an_area_is_dense_after_three_seconds_above_four_a_square_metre(platform, tmp_path):
    x, y = 500_000, 6_000_000

    def standing(left, apart_m):
        rows = [f"{x + left + apart_m * i},{y + 3 + apart_m * j}" for i, j in np.ndindex(12, 12)]
        table = tmp_path / f"{left}.csv"
        table.write_text("\n".join(["x,y", *rows]))
        return {"positions": table, "premovement": 100}

    scenario = {
        "plan": box(x, y, x + 30, y + 12),
        "exits": {"out": box(x, y, x + 1, y + 1)},
        "groups": [standing(3, 0.52), standing(20, 0.4)],
    }
    world = platform.create_world("square", text=scenario)
    news = world.subscribe("congestion")
    world.run(until_s=4)
    third, fourth = taken(news)
    assert (third.time_s, fourth.time_s, third.congestion.queues) == (3, 4, {})
    (area,) = third.congestion.dense_areas
    assert (area.floor, 20 < area.x - x < 24.4, 3 < area.y - y < 7.4) == ("ground", True, True)
    assert area.per_m2 == pytest.approx(1 / 0.4**2, rel=0.02)
    assert 3.6**2 < area.area_m2 < 4.8**2


def test_each_stall_is_told_once_also_while_stepping(platform):
    shut = [{"at": 0, "close": site} for site in ("west", "middle")]
    world = hall(platform, groups=staff(count=2), events=shut, dt=0.25)
    news = world.subscribe("stalls")
    first = world.run()
    world.step(300)
    one, other = taken(news)
    assert (one.tick, one.stall.stuck) == (first.steps, first.stuck)
    assert len(first.stuck) == 2
    assert (other.stall.status, round(other.time_s - one.time_s)) == ("stalled", 60)


def test_the_worlds_end_comes_after_its_last_news(platform):
    world = hall(platform)
    news = world.subscribe("arrivals")
    world.run(when={"arrived": 1})
    world.destroy()
    assert len(news.receive().arrivals) == 1
    with pytest.raises(muster.NotFound):
        news.receive()
    with pytest.raises(muster.Invalid, match="no topic 'queues'"):
        world.subscribe("queues")


def test_a_reader_that_falls_behind_gets_what_was_kept_and_then_a_failure(platform, monkeypatch):
    monkeypatch.setattr(_bulletins, "_MAX_KEPT_BYTES", 4000)
    world = hall(platform)
    news = world.subscribe("arrivals")
    world.run()
    kept = arrivals_in(news.receive(0) for _ in range(4))
    assert [arrival.time_s for arrival in kept] == sorted(world.arrivals().time_s)[: len(kept)]
    for _ in range(2):
        with pytest.raises(muster.Failed, match="lost news"):
            news.receive(0)


def test_the_command_prints_bulletins_until_the_world_ends(daemon, muster):
    muster("world", "create", "hall", muster.write("hall.json", json.dumps(HALL)))
    assert "no topic 'x'" in muster("world", "subscribe", "hall", "x", code=2).stderr
    muster("world", "subscribe", "nowhere", code=1)
    listener = muster.start("world", "subscribe", "hall", "arrivals", "congestion")
    assert listener.stderr.readline() == "muster: subscribed to hall\n"
    end = muster.json("world", "run", "hall", "--until", 10)
    muster("world", "destroy", "hall")
    lines = [json.loads(line) for line in muster.finish(listener).stdout.splitlines()]
    told = [arrival for line in lines for arrival in line["arrivals"]]
    assert [arrival["site"] for arrival in told] == ["west"] * end["arrived"]
    assert (lines[-1]["tick"], lines[-1]["stall"]) == (200, None)
    assert lines[-1]["congestion"]["queues"] == end["queues"]
