"""Fixtures for tests that use the built programs as a user would."""

import gc
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = (ROOT / os.environ.get("MUSTER_BUILD", "build-dev")).resolve()
HANG_S = 300  # Only so that a hang ends; no test depends on speed.
SANITIZER_EXIT = 99  # By default it is 1, which tests expect of honest failures.

# A background job or nohup passes these on as ignored, to the tests and to all that they start.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

# At the usual 700, a third of the time for a table of tracks goes into looking for cycles.
gc.set_threshold(20_000)


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Spares each worker of the few threaded tests the libraries of all the others."""
    if config.option.markexpr == "threaded" and collection_path.match("test_*.py"):
        return "threaded" not in collection_path.read_text(encoding="utf-8") or None
    return None


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items.sort(key=lambda item: item.get_closest_marker("first") is None)


@dataclass
class Muster:
    """Runs the command in the test's own folder, with none of the user's MUSTER_ variables."""

    folder: Path
    environment: dict[str, str]
    program: Path = BUILD / "client/muster"
    started: list[subprocess.Popen[str]] = field(default_factory=list)

    def start(
        self, *words: object, env: dict[str, str] | None = None, **options: Any
    ) -> subprocess.Popen[str]:
        """Start it as a shell starts a job: in a process group of its own."""
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [self.program, *map(str, words)],
            env=self.environment | (env or {}),
            encoding="utf-8",
            process_group=0,
            **(defaults | options),
        )
        self.started.append(process)
        return process

    def finish(
        self, process: subprocess.Popen[str], code: int | None = 0
    ) -> subprocess.CompletedProcess[str]:
        """Wait for it, and insist on the exit code unless that is None."""
        out, err = process.communicate(timeout=HANG_S)
        assert process.returncode != SANITIZER_EXIT, err
        assert "Sanitizer" not in (err or ""), err  # A private daemon's report is passed on.
        assert code in (None, process.returncode), f"exit {process.returncode}: {err}{out}"
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def __call__(
        self, *words: object, code: int | None = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        return self.finish(self.start(*words, **options), code)

    def json(self, *words: object, code: int | None = 0, **options: Any) -> Any:
        return json.loads(self(*words, "--json", code=code, **options).stdout)

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path


@dataclass
class Daemon:
    process: subprocess.Popen[str]
    endpoint: str


class Terminal:
    def __init__(self) -> None:
        self.screen, self.device = pty.openpty()
        self.text = ""

    def start(self, muster: Muster, *words: object) -> subprocess.Popen[str]:
        process = muster.start(*words, stderr=self.device)
        os.close(self.device)
        return process

    def read_until(self, pattern: str) -> None:
        while not re.search(pattern, self.text):
            self.text += os.read(self.screen, 4096).decode()

    def read_rest(self) -> str:
        with suppress(OSError):
            self.read_until("(?!)")
        return self.text


@pytest.fixture
def terminal() -> Iterator[Terminal]:
    terminal = Terminal()
    yield terminal
    os.close(terminal.screen)


@pytest.fixture
def scratch() -> Iterator[Path]:
    """The programs' folder for temporary files. Its path is short enough for sockets."""
    folder = Path(tempfile.mkdtemp(prefix="muster-test-", dir="/tmp"))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def environment(scratch: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_")}
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
        kept[name] = f"{kept.get(name, '')}:exitcode={SANITIZER_EXIT}"
    return kept | {"TMPDIR": str(scratch), "XDG_RUNTIME_DIR": str(scratch)}


@pytest.fixture
def muster(tmp_path: Path, environment: dict[str, str]) -> Iterator[Muster]:
    """`muster("run", path, code=3)` runs the command, and `muster.json(...)` reads its result."""
    command = Muster(tmp_path, dict(environment))
    yield command
    for process in command.started:
        with process:
            process.kill()


@pytest.fixture
def start_daemon(scratch: Path, environment: dict[str, str]) -> Iterator[Callable[..., Daemon]]:
    """Starts a musterd with these words; unless the test has waited for it, it must end well."""
    processes: list[subprocess.Popen[str]] = []

    def start(*words: object, program: Path = BUILD / "daemon/musterd", **options: Any) -> Daemon:
        process = subprocess.Popen(
            [program, *map(str, words)],
            env=environment,
            cwd=scratch,
            stdout=subprocess.PIPE,
            text=True,
            **options,
        )
        processes.append(process)
        assert process.stdout
        ready, _, endpoint = process.stdout.readline().strip().partition(" on ")
        assert ready == "musterd ready"
        return Daemon(process, endpoint)

    yield start
    ends = []
    for process in processes:
        with process:
            if process.returncode is None:
                # In this order: a later SIGCONT can undo LeakSanitizer's stop at exit, and hang it.
                process.send_signal(signal.SIGCONT)
                process.terminate()
                try:
                    ends.append(process.wait(HANG_S))
                finally:
                    process.kill()
    assert not any(ends)


@pytest.fixture
def daemon(start_daemon: Callable[..., Daemon], scratch: Path, muster: Muster) -> Daemon:
    """A musterd on a private endpoint, to which the `muster` fixture then connects."""
    started = start_daemon("--listen", f"ipc://{scratch}/bus")
    muster.environment["MUSTER_CONNECT"] = started.endpoint
    return started


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of real plans and experiments, which is not part of the repository."""
    folder = (ROOT / os.environ.get("MUSTER_TEST_DATA", "../shared")).resolve()
    if not (folder / "scenarios").is_dir():
        pytest.skip(f"no test data in {folder}; set MUSTER_TEST_DATA")
    return folder
