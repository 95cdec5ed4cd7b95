"""What an operator sees of a daemon: its log, its notes to systemd, /healthz and /metrics."""

import fcntl
import hashlib
import os
import re
import resource
import signal
import socket
import stat
import subprocess
import time

import pytest
import zmq
from conftest import BUILD, HANG_S, ROOT
from raw_protocol import Client, hall, wait_until
from test_backends import STAND_IN
from viewers import Viewer, view_daemon

SAMPLE = re.compile(r'([a-z_]+)(\{(?:[a-z]+="(?:[^"\\\n]|\\["\\])*",?)+\})? ([-+.e\d]+)')
TOKEN = "an-operators_own-0123456789-0123456789"


@pytest.fixture
def connect():
    context = zmq.Context()

    def client(endpoint):
        dealer = context.socket(zmq.DEALER)
        dealer.rcvtimeo = HANG_S * 1000
        dealer.connect(endpoint)
        return Client(dealer)

    yield client
    context.destroy(linger=0)


def metrics(viewer):
    answer = viewer.request("GET", "/metrics", {"Authorization": f"Bearer {viewer.token}"})
    assert answer.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    found, typed = {}, None
    for line in answer.body.decode().split("\n")[:-1]:
        if line.startswith("# TYPE "):
            typed = line.split()[2]
        elif not line.startswith("# HELP "):
            name, labels, value = SAMPLE.fullmatch(line).groups("")
            assert name == typed and name + labels not in found
            found[name + labels] = float(value)
    return found


def health(viewer):
    answer = viewer.request("GET", "/healthz")
    return answer.code, answer.body.decode()


def log_to_the_end(process):
    process.terminate()
    _, log = process.communicate(timeout=HANG_S)
    assert process.returncode == 0
    return log.splitlines()


def refusal(environment, *words):
    line = [BUILD / "daemon/musterd", *words]
    ended = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=HANG_S)
    assert ended.returncode != 0 and ended.stdout == ""
    return ended


# ---- The log ----


def test_the_log_tells_of_lasting_worlds_and_of_the_daemons_life(start_daemon, connect):
    daemon = start_daemon(stderr=subprocess.PIPE)
    client = connect(daemon.endpoint)
    for name, transient in (("Küche", False), ("fleeting", True)):
        client.create(name, hall(3), transient=transient)
        client.ask("ams", destroy_world={"name": name})
    started, *rest = log_to_the_end(daemon.process)
    assert started.startswith(f"musterd: started on {daemon.endpoint}: version ")
    assert rest == [
        "musterd: world 'Küche' was created; agents: 3",
        "musterd: world 'Küche' was destroyed",
        "musterd: stopping on SIGTERM",
    ]


def test_no_text_ends_a_line_or_drives_a_terminal(environment):
    name = "a\n<0>b\r\x1b[2J\x85c\u2028d\u202eé".encode() + b"\xff"
    (line,) = refusal(environment, "--backend", name).stderr.splitlines()
    assert "'a?<0>b??[2J??c   d???é?'" in line


@pytest.mark.parametrize(("is_ours", "start"), [(True, "<3>unknown"), (False, "musterd: unknown")])
def test_only_the_journal_gets_priorities(environment, tmp_path, is_ours, start):
    with (tmp_path / "log").open("w+") as log:
        file = os.fstat(log.fileno())
        environment["JOURNAL_STREAM"] = f"{file.st_dev}:{file.st_ino + (not is_ours)}"
        line = [BUILD / "daemon/musterd", "--backend", "none"]
        assert subprocess.run(line, env=environment, stderr=log, timeout=HANG_S).returncode == 2
        log.seek(0)
        assert log.read().startswith(start)


def test_a_flood_of_lines_that_nobody_reads_stalls_nothing(start_daemon, scratch, muster, connect):
    unread, log = os.pipe()
    fcntl.fcntl(log, fcntl.F_SETPIPE_SZ, 4096)
    muster("keygen", "server", "--out", "keys")
    viewer = view_daemon(
        start_daemon, scratch, muster, "--keys", muster.folder / "keys", stderr=log
    )
    for number in range(400):
        muster.write(f"keys/{number}.key", "damaged")
    viewer.process.send_signal(signal.SIGHUP)
    wait_until(lambda: metrics(viewer)["muster_log_dropped_lines_total"] > 0)
    assert connect(muster.environment["MUSTER_CONNECT"]).worlds() == {}
    assert 250 < metrics(viewer)["muster_log_dropped_lines_total"] <= 300
    viewer.process.terminate()
    assert viewer.process.wait(HANG_S) == 0
    assert os.read(unread, 8192).count(b"\n") < 100  # So the pipe did fill.
    os.close(unread)
    os.close(log)


# ---- systemd ----


@pytest.fixture(params=["/", "@"], ids=["path", "abstract"])
def manager(request, scratch, environment):
    address = f"{scratch}/notify" if request.param == "/" else f"@{scratch.name}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address.replace("@", "\0"))
        listener.settimeout(HANG_S)
        environment |= {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "400000"}
        yield listener


def test_systemd_hears_of_each_phase(manager, start_daemon):
    def next_phase():
        while (note := manager.recv(4096).decode()).startswith(("WATCHDOG=", "STATUS=")):
            pass
        return note

    daemon = start_daemon()
    assert manager.recv(4096) == b"READY=1"
    notes = [manager.recv(4096) for _ in range(3)]
    assert notes == [b"STATUS=Worlds: 0, registered agents: 0", b"WATCHDOG=1", b"WATCHDOG=1"]
    before_s = time.monotonic()
    daemon.process.send_signal(signal.SIGHUP)
    phase, _, when = next_phase().partition("\nMONOTONIC_USEC=")
    assert phase == "RELOADING=1" and before_s <= int(when) / 1e6 <= time.monotonic()
    assert next_phase() == "READY=1"
    daemon.process.terminate()
    assert next_phase().startswith("STOPPING=1\n")
    assert daemon.process.wait(HANG_S) == 0


def test_a_private_daemon_does_not_speak_for_the_service_that_runs_it(manager, muster):
    assert "NOTIFY_SOCKET" in muster.environment
    muster("check", muster.write("hall.yaml", hall()))
    manager.setblocking(False)
    with pytest.raises(BlockingIOError):
        manager.recv(4096)


# ---- /healthz and /metrics ----


def test_metrics_count_worlds_and_mail(start_daemon, scratch, muster, connect):
    viewer = view_daemon(start_daemon, scratch, muster)
    client = connect(muster.environment["MUSTER_CONNECT"]).register("ann", "bob", "cy")
    client.create('a"b\\é', hall(7, side=30))
    client.create("fleeting", hall(), transient=True)
    client.run('a"b\\é', until_s=0.1)
    client.send(*(client.mail("ann", to) for to in ("bob", "bob", "bob", "bob", "cy", "cy")))
    client.take()
    client.change("cy", "destroy")

    assert health(viewer) == (200, "ok\n")
    found = metrics(viewer)
    world = '{world="a\\"b\\\\é"}'
    expected = {
        "muster_connections": 1,
        "muster_registered_agents": 2,
        "muster_mail_taken_messages_total": 1,
        "muster_mail_returned_messages_total": 2,
        "muster_mail_waiting_messages": 3,
        "muster_worlds": 2,
        f"muster_world_agents{world}": 7,
        f"muster_world_steps_total{world}": 2,
        f"muster_world_running{world}": 0,
        'muster_healthy{part="bus"}': 1,
    }
    assert {name: found[name] for name in expected} == expected
    assert found[f"muster_world_time_seconds{world}"] == pytest.approx(0.1)
    assert not any("fleeting" in name for name in found)
    assert found["process_resident_memory_bytes"] > 1e6 and found["process_open_fds"] > 3
    manual = (ROOT / "docs/monitoring.md").read_text()
    assert [name for name in found if f"`{name.partition('{')[0]}" not in manual] == []


def test_a_full_disk_is_unhealthy_until_a_write_succeeds(start_daemon, scratch, muster):
    viewer = view_daemon(start_daemon, scratch, muster, "--state", scratch, stderr=subprocess.PIPE)
    muster("world", "create", "hall", muster.write("hall.yaml", hall()))
    size = resource.prlimit(viewer.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(viewer.process.pid, resource.RLIMIT_FSIZE, (1, size[1]))
    muster("world", "step", "hall", code=1)
    code, trouble = health(viewer)
    assert code == 503 and trouble.startswith("state: ") and "hall" not in trouble
    resource.prlimit(viewer.process.pid, resource.RLIMIT_FSIZE, size)
    muster("world", "step", "hall")
    wait_until(lambda: health(viewer) == (200, "ok\n"))


def test_a_refused_key_is_logged_and_counted(start_daemon, scratch, muster):
    muster("keygen", "server", "--out", scratch / "keys")
    muster("keygen", "eve", "--out", ".")
    words = ("--listen", "tcp://127.0.0.1:*", "--keys", "keys", "--http", "127.0.0.1:*")
    daemon = start_daemon(*words, stderr=subprocess.PIPE)
    keys = ("--key", "eve.key_secret", "--server-key", scratch / "keys/server.key")
    muster("status", "--connect", daemon.endpoint, *keys, code=1)
    (file,) = scratch.glob("viewer-*.url")
    count = metrics(Viewer(file.read_text().strip()))["muster_refused_keys_total"]
    refusals = [line for line in log_to_the_end(daemon.process) if "refused the key" in line]
    assert len(refusals) == count > 0 and refusals[0].endswith(" from 127.0.0.1")


@pytest.mark.slow
def test_a_bus_that_hangs_is_unhealthy(start_daemon, scratch, muster):
    """The bus hangs in printing that it is ready, since the pipe for that is full."""
    out, full = os.pipe()
    os.write(full, b"x" * fcntl.fcntl(full, fcntl.F_SETPIPE_SZ, 4096))
    muster.program = BUILD / "daemon/musterd"
    process = muster.start("--http", "127.0.0.1:*", stdout=full)
    viewer = Viewer(re.search(r"http://\S+/", process.stderr.readline())[0])
    assert health(viewer) == (503, "bus: the bus does not answer\n")
    os.read(out, 1 << 20)
    assert health(viewer) == (200, "ok\n")
    log_to_the_end(process)
    os.close(out)
    os.close(full)


# ---- The token ----


def start_with_token(start_daemon, file):
    words = ("--http", "127.0.0.1:*", "--http-token", file)
    process = start_daemon(*words, stderr=subprocess.PIPE).process
    return Viewer(re.search(r"http://\S+/", process.stderr.readline())[0], process)


def test_with_a_token_file_only_the_page_and_the_health_are_free(start_daemon, scratch):
    file = scratch / "token"
    viewer = start_with_token(start_daemon, file)
    token = file.read_text().strip()
    assert len(token) == 48 and stat.S_IMODE(file.stat().st_mode) == 0o600
    proxy = {"Host": "a.test", "Origin": "https://b.test", "X-Forwarded-For": "192.0.2.1"}
    routes = "session description frame curves agent field path platform agents directory messages"
    for path in ("/metrics", *(f"/_page/{route}" for route in routes.split())):
        for wrong in ("", f"Bearer {token[:-1]}", f"Bearer {token}0"):
            assert viewer.request("GET", path, {"Authorization": wrong}).code == 401, path
    assert viewer.request("POST", "/_page/pause").code == 401
    assert [viewer.request("GET", path, proxy).code for path in ("/", "/healthz")] == [200, 200]
    assert token not in "".join(log_to_the_end(viewer.process))

    viewer = start_with_token(start_daemon, file)
    for path in ("/metrics", "/_page/platform"):
        assert viewer.request("GET", path, proxy | {"Authorization": f"Bearer {token}"}).code == 200


def test_a_scrapers_token_opens_only_the_metrics(start_daemon, scratch):
    viewer = start_with_token(start_daemon, scratch / "token")
    viewer.token = hashlib.sha256((scratch / "token").read_bytes().strip()).hexdigest()
    assert metrics(viewer)["muster_worlds"] == 0
    viewer.get("messages", code=401)
    viewer.post("pause", code=401)


def test_without_one_nothing_goes_through_a_proxy(start_daemon, scratch, muster):
    viewer = view_daemon(start_daemon, scratch, muster)
    for header in ("Forwarded", "X-Forwarded-For"):
        answer = viewer.request("GET", "/metrics", {header: "192.0.2.1"})
        assert answer.code == 403 and "--http-token" in answer.json()["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_as_editors_save_it(start_daemon, muster, encoding):
    file = muster.write("token", f"\r\n {TOKEN} \r\n\r\n".encode(encoding))
    file.chmod(0o640)
    viewer = start_with_token(start_daemon, file)
    viewer.token = TOKEN
    assert viewer.get("session")["may_command"]


@pytest.mark.parametrize(
    ("content", "mode", "cause"),
    [
        *((bad, 0o600, "holds no token") for bad in ("", "short", TOKEN * 4, f"{TOKEN}\n{TOKEN}")),
        (TOKEN, 0o644, "chmod 600"),
    ],
)
def test_a_bad_token_file_is_refused_and_kept(environment, muster, content, mode, cause):
    file = muster.write("token", content)
    file.chmod(mode)
    ended = refusal(environment, "--http", "127.0.0.1:*", "--http-token", file)
    assert ended.returncode == 2 and cause in ended.stderr and TOKEN not in ended.stderr
    assert file.read_text() == content


# ---- Faults of the GPU, on the driver's stand-in ----


def test_a_passing_fault_stops_one_world(start_daemon, scratch, muster, environment):
    environment |= STAND_IN | {"STAND_IN_FAILING_CALL": "1000"}
    viewer = view_daemon(start_daemon, scratch, muster, "--backend", "cuda", stderr=subprocess.PIPE)
    for name in ("first", "second"):
        muster("world", "create", name, muster.write("hall.yaml", hall(3)))
    for command in ("run", "status", "step"):
        assert '"out of memory"' in muster("world", command, "first", code=1).stderr
    assert muster.json("world", "run", "second")["status"] == "complete"
    assert health(viewer) == (200, "ok\n") and metrics(viewer)["muster_world_faults_total"] == 1
    muster("world", "destroy", "first")
    (line,) = (line for line in log_to_the_end(viewer.process) if "has stopped" in line)
    assert "'first'" in line and "out of memory" in line


def test_a_lasting_fault_stops_all_work_on_the_gpu_and_nothing_else(
    start_daemon, scratch, muster, environment, connect
):
    environment |= STAND_IN | {"STAND_IN_CRASHING_CALL": "1000"}
    viewer = view_daemon(start_daemon, scratch, muster, "--backend", "cuda")
    scenario = muster.write("hall.yaml", hall(3))
    for name in ("first", "second"):
        muster("world", "create", name, scenario)
    for words in (("run", "first"), ("run", "second"), ("create", "third", scenario)):
        said = muster("world", *words, code=1).stderr
        assert "until musterd is restarted" in said and "illegal memory access" in said
    code, trouble = health(viewer)
    assert code == 503 and trouble.startswith("gpu: ")
    found = metrics(viewer)
    assert (found['muster_healthy{part="gpu"}'], found["muster_world_faults_total"]) == (0, 2)

    client = connect(muster.environment["MUSTER_CONNECT"]).register("ann", "bob")
    client.send(client.mail("ann", "bob", b"still here"))
    assert client.take().content == b"still here"
    muster("world", "destroy", "first")
    assert list(client.worlds()) == ["second"]


def test_a_stored_world_outlasts_a_fault(start_daemon, scratch, muster, environment):
    environment |= STAND_IN | {"STAND_IN_CRASHING_CALL": "1000"}
    words = ("--listen", muster.environment.setdefault("MUSTER_CONNECT", f"ipc://{scratch}/bus"))
    daemon = start_daemon(*words, "--state", "state", "--backend", "cuda")
    scenario = muster.write("hall.yaml", hall(3))
    muster("world", "create", "hall", scenario)
    assert "illegal memory access" in muster("world", "run", "hall", code=1).stderr
    daemon.process.terminate()
    assert daemon.process.wait(HANG_S) == 0

    start_daemon(*words, "--state", "state", "--backend", "cpu")
    muster("world", "create", "undisturbed", scenario)
    ends = [muster.json("world", "run", name) for name in ("hall", "undisturbed")]
    assert ends[0]["status"] == "complete" and ends[0]["state_hash"] == ends[1]["state_hash"]
