"""Whom the viewer's server turns away, and how it bounds what a crowd or a browser can cost."""

import re
import socket
import stat
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, ROOT
from raw_protocol import hall, wait_until
from viewers import PATIENCE_S, view_daemon

MOST_CONNECTIONS = 48


@pytest.fixture
def viewer(start_daemon, scratch, muster):
    return view_daemon(start_daemon, scratch, muster)


def create(muster, scenario):
    muster("world", "create", "w", muster.write("s.yaml", scenario), "--no-record")


def test_every_file_of_the_page_is_served_under_a_strict_policy(viewer):
    page = ROOT / "viewer/page"
    files = [file for file in page.rglob("*") if file.suffix in (".html", ".css", ".js", ".svg")]
    assert files
    for file in files:
        assert viewer.request("GET", f"/{file.relative_to(page)}").body == file.read_bytes(), file
    index = viewer.request("GET", "/")
    assert index.headers["Content-Type"] == "text/html; charset=utf-8"
    for answer in (index, viewer.request("GET", "/none")):
        policy = answer.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
    for path in ("/meson.build", "/../meson.build", "/_page/", "/_page/pause"):
        assert viewer.request("GET", path).code == 404


def test_only_its_own_page_under_a_loopback_name_is_answered(viewer):
    def code(**headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return viewer.request("GET", "/_page/platform", named).code

    for host in ("localhost", "LocalHost:8080", "127.0.0.2:1", "[::1]:9"):
        assert code(Host=host) == code(Host=host, Origin=f"http://{host}") == 200
    rebound = ("example.test", "localhost.example.test", "127.0.0.1.example.test", "localhost:1@x")
    for host in (*rebound, "127.100.100.1000", "10.0.0.1", ""):
        assert code(Host=host) == code(Host=host, Origin=f"http://{host}") == 403, host
    for origin in ("null", "http://example.test", "http://localhost:2", "https://localhost:1"):
        assert code(Host="localhost:1", Origin=origin) == 403
    assert code(Sec_Fetch_Site="same-origin") == 200
    assert code(Sec_Fetch_Site="same-site") == code(Sec_Fetch_Site="cross-site") == 403
    assert viewer.request("GET", "/", {"Host": "example.test"}).code == 403
    assert viewer.request("OPTIONS", "/_page/pause").code == 501


def test_commands_need_the_token_which_only_its_owner_can_read(start_daemon, scratch, muster):
    log = muster.folder / "log"
    with log.open("w") as errors:
        viewer = view_daemon(start_daemon, scratch, muster, stderr=errors)
    (file,) = scratch.glob("viewer-*.url")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert re.fullmatch("[0-9a-f]{48}", viewer.token)
    create(muster, hall())

    good = {"Authorization": f"Bearer {viewer.token}"}
    wrong = [viewer.token[:-1], viewer.token + "0", viewer.token[:-1] + "x", ""]
    for command in ("run", "pause", "step", "alarm", "close", "open"):
        path = f"/_page/{command}?world=w&site=0&token={viewer.token}"
        for headers in ({}, *({"Authorization": f"Bearer {token}"} for token in wrong)):
            assert viewer.request("POST", path, headers).code == 401
        assert viewer.request("GET", path, good).code == 404
        assert viewer.request("POST", path, good | {"Origin": "http://example.test"}).code == 403
        assert viewer.request("POST", path, good | {"Content-Length": str(1 << 40)}).code == 413
    frame = viewer.frame(world="w")
    assert (frame["steps"], frame["status"], frame["closed"]) == (0, "stopped", [])
    assert not viewer.request("GET", "/_page/session").json()["may_command"]

    viewer.process.terminate()
    assert viewer.process.wait(PATIENCE_S) == 0
    assert not file.exists()
    assert str(file) in log.read_text()
    assert viewer.token not in log.read_text() + viewer.process.stdout.read()
    assert view_daemon(start_daemon, scratch, muster).token != viewer.token


@pytest.mark.parametrize(
    ("address", "reason"),
    [("0.0.0.0:*", "other machines"), ("[::]:*", "other machines"), ("8080", "--http needs")],
)
def test_an_address_beyond_loopback_is_refused(environment, address, reason):
    words = [BUILD / "daemon/musterd", "--http", address]
    ended = subprocess.run(
        words, env=environment, capture_output=True, text=True, timeout=PATIENCE_S, check=False
    )
    assert (ended.returncode, ended.stdout) == (2, "")
    assert reason in ended.stderr


def test_musterd_defines_no_name_that_its_viewer_wants_from_libmuster():
    def defined(*words):
        listing = subprocess.check_output(["nm", "--defined-only", *words], text=True)
        return set(re.findall(r" [Tt] (muster_\w+)$", listing, re.MULTILINE))

    library = defined("--dynamic", BUILD / "client/lib/libmuster.so")
    assert "muster_connect" in library
    assert not library & defined(BUILD / "daemon/musterd")


def check_thinning(viewer, count, side, limit):
    whole = f"-1,-1,{side + 1},{side + 1}"
    frame = viewer.frame(whole, world="w", limit=limit, cell=1)
    assert frame["within"] == count
    assert limit * 0.45 < frame["count"] <= limit
    assert frame["count"] * frame["stride"] == pytest.approx(count, rel=0.02)
    assert frame.size < 36 * limit + (4 << 18) + 1000
    cell = frame["density"]["cell"]
    assert frame.density.sum(dtype=float) * cell**2 == pytest.approx(count, rel=2e-3)
    assert np.median(frame.density) == pytest.approx(count / side**2, rel=0.15)

    near = viewer.frame("10,10,20,20", world="w", limit=limit)
    assert (near["stride"], near["count"]) == (1, near["within"])
    assert near["count"] == pytest.approx(100 * count / side**2, rel=0.25)
    assert viewer.frame(whole, world="w", limit=0)["count"] == 0
    viewer.post("step", world="w")
    shown = viewer.frame(whole, world="w", limit=limit).people["id"]
    assert np.isin(shown, frame.people["id"]).all()
    assert len(shown) > 0.99 * frame["count"]


def test_a_crowd_beyond_the_limit_is_thinned_steadily_and_its_density_is_whole(viewer, muster):
    create(muster, hall(5000, side=50))
    check_thinning(viewer, 5000, 50, limit=1000)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "count", "side"), [("100k", 10**5, 224), ("1m", 10**6, 707)])
def test_the_large_halls_come_thinned(viewer, muster, shared, name, count, side):
    muster("world", "create", "w", shared / f"scenarios/hall-{name}.yaml", "--no-record")
    check_thinning(viewer, count, side, limit=50_000)
    found = viewer.get("agents", q=f"w.crowd.{count - 1}")["agents"]
    assert [agent["name"] for agent in found] == [f"w.crowd.{count - 1}@muster"]


def stall(viewer, stack, route):
    """Asks for more than any buffer holds, and reads one byte of it."""
    line = stack.enter_context(socket.socket())
    line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.settimeout(PATIENCE_S)
    line.connect(viewer.address)
    line.sendall(f"GET /_page/{route} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 200)
    assert line.recv(1) == b"H"
    return line


def resident_mb(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


@pytest.mark.slow  # Since sanitizers hold on to memory that was freed.
def test_stalled_browsers_hold_up_no_step_and_grow_no_memory(viewer, muster):
    create(muster, hall(200, side=500))
    with ExitStack() as stack:
        # Each answer is a megabyte, and there are more of these than lines to the daemon.
        for _ in range(8):
            stall(viewer, stack, "frame?world=w&region=0,0,500,500&cell=1")
        viewer.post("step", world="w", count=200)
        before = resident_mb(viewer.process)
        for _ in range(3):
            viewer.post("step", world="w", count=1000)
        assert viewer.frame(world="w")["steps"] == 3200
        assert resident_mb(viewer.process) - before < 40  # They have asked for 1,600 MB.


@pytest.mark.threaded
def test_connections_are_bounded_and_do_not_keep_the_daemon_from_ending(viewer, muster):
    create(muster, hall())
    viewer.get("messages")
    with ExitStack() as stack:

        def is_served():
            with suppress(ConnectionError, AssertionError):
                return stall(viewer, stack, "session")
            return None

        lines = []
        wait_until(
            lambda: lines.append(is_served()) or len([*filter(None, lines)]) == MOST_CONNECTIONS
        )
        assert not is_served()
        next(filter(None, lines)).close()
        wait_until(is_served)
        viewer.process.terminate()
        assert viewer.process.wait(PATIENCE_S) == 0
