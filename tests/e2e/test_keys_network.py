"""A daemon and its clients in two network namespaces, which are joined to nothing else."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import BUILD, ROOT
from keyed import make_keys
from raw_protocol import hall, wait_until

SERVER, CLIENT = "192.0.2.1", "192.0.2.2"
PORT, ESTABLISHED = 7700, "01"
IP = shutil.which("ip")

SCRIPT = """if True:
    import json, sys, muster
    endpoint, name, scenario = sys.argv[1:]
    with muster.connect(endpoint, key="ann.key_secret", server_key="allowed/server.key") as there:
        marshal, world = there.agent("marshal"), there.create_world(name, text=scenario)
        news, frames = world.subscribe("arrivals"), world.frames()
        world.run(until_s=2)
        print("under way")
        input()
        world.spawn({"name": "late", "count": 5})
        world.step(10)
        end = world.run()
        assert marshal.state() == "active"
        assert any(not len(frame.ids) for frame in frames)
        gaps = arrivals = 0
        while arrivals < end.arrived:
            bulletin = news.receive()
            gaps, arrivals = gaps + bulletin.follows_gap, arrivals + len(bulletin.arrivals)
        print(json.dumps(
            {"status": end.status, "arrived": end.arrived, "hash": end.state_hash, "gaps": gaps}
        ))
"""

BROWSE = """if True:
    import http.client, sys
    for headers in ({}, {"Authorization": f"Bearer {sys.argv[2]}"}):
        for path in ("/healthz", "/metrics", "/_page/platform"):
            server = http.client.HTTPConnection(sys.argv[1], 8080)
            server.request("GET", path, headers=headers)
            print(server.getresponse().status)
"""


@pytest.fixture
def namespaces():
    """The server's, and the clients'."""
    names = [f"muster-test-{os.urandom(4).hex()}" for _ in range(2)]
    steps = [f"netns add {name}" for name in names]
    steps.append(f"-n {names[0]} link add wire type veth peer name wire netns {names[1]}")
    for name, address in zip(names, (SERVER, CLIENT), strict=True):
        steps += [f"-n {name} address add {address}/24 dev wire", f"-n {name} link set wire up"]
    steps.append(f"netns exec {names[0]} true")
    if not IP:
        pytest.skip("network namespaces need the program ip")
    try:
        for step in steps:
            done = subprocess.run([IP, *step.split()], capture_output=True, text=True, check=False)
            if done.returncode:
                pytest.skip(f"no network namespaces here: ip {step}: {done.stderr.strip()}")
        yield names
    finally:
        for name in names:
            subprocess.run([IP, "netns", "delete", name], capture_output=True, check=False)


def is_linked(process):
    """Whether anything in its namespace has a connection to the bus."""
    rows = [line.split() for line in Path(f"/proc/{process.pid}/net/tcp").read_text().splitlines()]
    return any(row[2].endswith(f":{PORT:04X}") and row[3] == ESTABLISHED for row in rows)


@pytest.mark.slow
def test_an_evacuation_is_scripted_through_a_cut_link(namespaces, muster, start_daemon, scratch):
    allowed = make_keys(muster, muster.folder)
    ip = replace(muster, program=IP)
    musterd = ["netns", "exec", namespaces[0], BUILD / "daemon/musterd", "--backend", "cpu"]
    listen, local = ["--listen", f"tcp://*:{PORT}"], f"ipc://{scratch}/bus"
    assert "--keys DIR" in ip(*musterd, *listen, code=2).stderr
    assert "has no keys" in ip(*musterd, "--keys", allowed, "--mtp", f"{SERVER}:1", code=2).stderr
    start_daemon(*musterd, *listen, "--listen", local, "--keys", allowed, program=IP)
    afar, endpoint = ["netns", "exec", namespaces[1]], f"tcp://{SERVER}:{PORT}"

    def by(name, line):
        keys = ["--key", f"{name}.key_secret", "--server-key", allowed / "server.key"]
        return [
            *afar,
            muster.program,
            *line.split(),
            "--connect",
            endpoint,
            *(keys if name else []),
        ]

    def start_script(world):
        words = [*afar, sys.executable, "-uc", SCRIPT, endpoint, world, hall(30)]
        python = {"PYTHONPATH": str(ROOT / "client/python")}
        script = ip.start(*words, env=python, stdin=subprocess.PIPE)
        assert script.stdout.readline() == "under way\n", script.stderr.read()
        return script

    def go_on(script):
        print(file=script.stdin, flush=True)

    def agents():
        listed = muster("agent", "list", "--kind", "client", "--connect", local).stdout
        return {name for name in ("marshal", "lookout") if name in listed}

    calm = start_script("calm")
    go_on(calm)
    undisturbed = json.loads(ip.finish(calm).stdout)
    assert (undisturbed["status"], undisturbed["arrived"]) == ("complete", 35)

    script = start_script("hall")
    watcher, listener = (
        ip.start(*by("olga", "watch hall")),
        ip.start(*by("ben", "agent listen lookout")),
    )
    assert json.loads(watcher.stdout.readline())["time_s"] == 2
    assert "listening" in listener.stderr.readline()
    assert agents() == {"marshal", "lookout"}
    assert "does not allow your key" in ip(*by("eve", "world run hall"), code=1).stderr
    assert "no key" in ip(*by(None, "world run hall"), code=1).stderr

    assert is_linked(script)
    ip("-n", namespaces[0], "link", "set", "wire", "down")
    go_on(script)
    wait_until(lambda: not is_linked(script))
    wait_until(lambda: not agents())
    ip("-n", namespaces[0], "link", "set", "wire", "up")

    assert json.loads(ip.finish(script).stdout) == undisturbed | {"gaps": 1}
    assert any(not json.loads(line)["agents"] for line in watcher.stdout)
    wait_until(lambda: agents() == {"lookout"})
    for line in ("world run hall", "world destroy hall"):
        assert "belongs to another" in ip(*by("ben", line), code=1).stderr


def test_http_serves_another_machine_only_by_its_token(namespaces, muster, start_daemon, scratch):
    ip = replace(muster, program=IP)
    musterd = ["netns", "exec", namespaces[0], BUILD / "daemon/musterd", "--http", "0.0.0.0:8080"]
    assert "--http-token FILE" in ip(*musterd, code=2).stderr
    start_daemon(*musterd, "--http-token", "token", program=IP)
    token = (scratch / "token").read_text().strip()
    asked = ip("netns", "exec", namespaces[1], sys.executable, "-c", BROWSE, SERVER, token)
    assert asked.stdout.split() == ["200", "401", "401", "200", "200", "200"]
