"""A daemon and its clients in two network namespaces, which are joined to nothing else."""

import json
import os
import shutil
import subprocess
from dataclasses import replace

import pytest
from conftest import BUILD
from keyed import make_keys
from raw_protocol import hall

SERVER, CLIENT = "192.0.2.1", "192.0.2.2"
IP = shutil.which("ip")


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


def test_an_evacuation_is_scripted_from_another_machine(namespaces, muster, start_daemon):
    allowed = make_keys(muster, muster.folder)
    ip = replace(muster, program=IP)
    musterd = ["netns", "exec", namespaces[0], BUILD / "daemon/musterd", "--backend", "cpu"]
    assert "--keys DIR" in ip(*musterd, "--listen", "tcp://*:7700", code=2).stderr
    assert "without a key" in ip(*musterd, "--keys", allowed, "--mtp", f"{SERVER}:1", code=2).stderr
    start_daemon(*musterd, "--listen", "tcp://*:7700", "--keys", allowed, program=IP)

    def by(name, line):
        words = ["netns", "exec", namespaces[1], muster.program, *line.split()]
        keys = ["--key", f"{name}.key_secret", "--server-key", allowed / "server.key"]
        return [*words, "--connect", f"tcp://{SERVER}:7700", *(keys if name else [])]

    muster.write("hall.yaml", hall(10))
    ip(*by("ann", "world create hall hall.yaml"))
    watcher = ip.start(*by("olga", "watch hall"))
    assert json.loads(watcher.stdout.readline())["time_s"] == 0

    assert "does not allow your key" in ip(*by("eve", "world run hall"), code=1).stderr
    assert "no key" in ip(*by(None, "world run hall"), code=1).stderr
    for line in ("world run hall", "world destroy hall"):
        assert "belongs to another" in ip(*by("ben", line), code=1).stderr

    ip(*by("ann", "agent spawn hall"), "{name: late, count: 5}")
    summary = ip.json(*by("ann", "world run hall"))
    assert (summary["status"], summary["arrived"]) == ("complete", 15)
    assert any(json.loads(line)["time_s"] > 0 for line in watcher.stdout)
