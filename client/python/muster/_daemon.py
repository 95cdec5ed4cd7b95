"""A musterd for one `with` block."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO, Literal, TypeAlias

from ._errors import Failed, Invalid, Unavailable, log
from ._platform import Platform, connect

_Path: TypeAlias = str | os.PathLike[str]

_STOP_PATIENCE_S = 10
_EXIT_BAD_USAGE = 2

# Has the kernel kill the daemon when its parent goes (PR_SET_PDEATHSIG), and becomes the daemon.
# A program of its own, because code that runs between fork and exec is not safe among threads.
_TETHER = """
import ctypes, os, sys
if ctypes.CDLL(None).prctl(1, ctypes.c_ulong(9)) == 0 and os.getppid() == int(sys.argv[1]):
    os.execv(sys.argv[2], sys.argv[2:])
"""


def _word(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _find(musterd: _Path | None) -> str:
    if program := shutil.which(os.fspath(musterd or "musterd")):
        return program
    if musterd:
        raise Unavailable(f"{os.fspath(musterd)!r} is not a program")
    raise Unavailable(
        "there is no musterd on PATH, and this package holds none; "
        "install Muster, or name the program with musterd="
    )


def _said(errors: IO[bytes]) -> str:
    """The start of its log, without the lines that only inform."""
    errors.seek(0)
    trouble = b"".join(re.sub(rb"^<\d>", b"", line) for line in errors if line[:3] != b"<6>")
    return trouble[: 1 << 14].decode(errors="replace").strip()


def _how_it_ended(process: "subprocess.Popen[bytes]", errors: IO[bytes]) -> str:
    return f"musterd ended with status {process.returncode}. {_said(errors)}"


def _launch(words: list[str], errors: IO[bytes]) -> "subprocess.Popen[bytes]":
    # Its start and end are not those of a service that runs this script.
    environment = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    file = os.fstat(errors.fileno())
    environment["JOURNAL_STREAM"] = f"{file.st_dev}:{file.st_ino}"  # So lines have priorities.
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _TETHER, str(os.getpid()), *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=errors,
        env=environment,
        start_new_session=True,  # Ctrl-C is for the script, which may still want its results.
    )


def _await_ready(process: "subprocess.Popen[bytes]", errors: IO[bytes]) -> None:
    assert process.stdout
    if not process.stdout.readline().startswith(b"musterd ready on "):
        kind = Invalid if process.wait() == _EXIT_BAD_USAGE else Unavailable
        raise kind(_said(errors) or "musterd ended as it started, without a word")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        try:
            process.terminate()
            process.wait(_STOP_PATIENCE_S)
        except subprocess.TimeoutExpired:
            log.warning("musterd did not end when asked to, and was killed")
        finally:
            process.kill()


@contextmanager
def private_daemon(
    *arguments: _Path,
    musterd: _Path | None = None,
    platform: str | None = None,
    backend: Literal["auto", "cpu", "cuda"] | None = None,
    threads: int | None = None,
    kinds: _Path | None = None,
) -> Iterator[Platform]:
    """Starts a daemon and connects to it. It ends with the block, or if this process is killed.

    `musterd` is the program, by default the one on PATH. The rest are its options, and
    `arguments` any others. Other processes of the same user can connect to `Platform.endpoint`.
    """
    endpoint = f"ipc://@muster-{os.urandom(16).hex()}"  # An abstract socket leaves no file.
    words = [_find(musterd), "--listen", endpoint, *map(_word, arguments)]
    options = {"platform": platform, "backend": backend, "threads": threads, "kinds": kinds}
    for option, value in options.items():
        if value is not None:
            words += [f"--{option}", _word(value)]

    # To the kernel the parent is a thread, so it is one that lasts as long as the block.
    with tempfile.TemporaryFile("a+b") as errors, ThreadPoolExecutor(1, "musterd") as parent:
        process = parent.submit(_launch, words, errors).result()
        try:
            _await_ready(process, errors)
            with connect(endpoint) as connected:
                yield connected
        except Unavailable as error:
            _stop(process)
            if process.returncode and _said(errors) != str(error):
                error.add_note(_how_it_ended(process, errors))
            raise
        finally:
            _stop(process)
        if process.returncode not in (0, -signal.SIGKILL):
            raise Failed(_how_it_ended(process, errors))
        if said := _said(errors):
            log.warning("musterd: %s", said)
