"""Sends a scenario, group or event, with the files that the daemon finds named in it."""

import json
import os
import re
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from ._errors import Invalid, printable
from ._exchange import Exchange, Office, checked
from ._link import USUAL_MESSAGE_LIMIT, limit_named
from ._schema import Wire

Words: TypeAlias = str | Mapping[str, Any]  # YAML, or what it would mean.
Conditions: TypeAlias = Words | Sequence[Mapping[str, Any]]

_MAX_FILES = 1024
_DELIMITER = r"""[\0- "',:\[\]{}]"""
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))|'(')")


def _unescape(match: re.Match[str]) -> str:
    digits = match[1] or match[2] or match[3]
    return chr(min(int(digits, 16), 0x10FFFF)) if digits else match[4] or match[5]


def mentions(text: bytes, name: str) -> bool:
    """Whether the name stands whole in the YAML: a daemon gets no file just by asking."""
    whole = re.compile(rf"{_DELIMITER}{re.escape(name)}(?:{_DELIMITER}|\Z)")
    for encoding in ("utf-8", "cp1252", "utf-16-le", "utf-16-be") if name else ():
        plain = text.decode(encoding, errors="replace")
        if whole.search(plain):
            return True
        halves = _ESCAPE.sub(_unescape, plain).encode("utf-16", errors="surrogatepass")
        if whole.search(halves.decode("utf-16", errors="replace")):
            return True
    return False


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise OSError(0, f"a scenario and its files together must keep within {limit_named(limit)}")


def _read(path: Path, used: int, limit: int) -> bytes:
    """Reads to the end, since pipes have no size."""
    content = bytearray()
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            content += piece
            _check_size(used + len(content), limit)
    return bytes(content)


def _shown(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def _plain(value: Any) -> Any:
    """For what JSON lacks: paths, and numpy's numbers and arrays."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a scenario cannot hold {value!r}")


class Document:
    def __init__(self, shown_name: str, text: bytes, folder: Path) -> None:
        self._files: list[dict[str, Any]] = []
        self._shown_name, self._text, self._folder = shown_name, text, folder
        self._bytes, self._limit = len(text), USUAL_MESSAGE_LIMIT

    @classmethod
    def from_file(cls, path: Path, limit: int) -> "Document":
        try:
            return cls(_shown(path), _read(path, 0, limit), path.parent)
        except OSError as error:
            raise Invalid(
                f"{printable(_shown(path))}: cannot read it: {error.strerror}; "
                "name a scenario's YAML file, or pass its words as text="
            ) from None

    @classmethod
    def from_words(cls, shown_name: str, words: Conditions) -> "Document":
        if not isinstance(words, str):
            words = json.dumps(words, ensure_ascii=False, default=_plain)
        return cls(shown_name, words.encode(), Path())

    def fields(self) -> dict[str, Any]:
        return {"shown_name": self._shown_name, "text": self._text, "files": self._files}

    def send(self, office: Office, action: str, field: str, **others: Any) -> Wire:
        self._limit = office.post.link.message_limit
        while True:
            exchange = Exchange(office, "request", {action: {field: self.fields(), **others}})
            reply = exchange.next_or_failure()
            if not reply.failure.wanted_file:
                return checked(reply)
            self._add(reply.failure.wanted_file)

    def _add(self, name: str) -> None:
        if len(self._files) == _MAX_FILES:
            raise Invalid(
                f"{self._shown_name}: it names over {_MAX_FILES} files; "
                "write small shapes as WKT text"
            )
        path = self._folder / name
        file: dict[str, Any] = {"name": name, "shown_name": _shown(path)}
        try:
            file["content"] = self._read_named(name, path)
            self._bytes += len(file["content"])
        except OSError as error:
            file["unreadable"] = error.strerror
        self._files.append(file)

    def _read_named(self, name: str, path: Path) -> bytes:
        if "\0" in name or not mentions(self._text, name):
            raise OSError(0, "the name does not stand in the text that was sent, on one line")
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise OSError(0, "it is not a regular file")
        _check_size(self._bytes + status.st_size, self._limit)
        return _read(path, self._bytes, self._limit)
