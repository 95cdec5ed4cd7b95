"""CURVE keys, from the files that `muster keygen` makes."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import zmq
from zmq.utils import z85

from ._errors import Invalid

KeyFile: TypeAlias = str | os.PathLike[str]

_LARGEST_FILE = 16 << 10
# All that counts is ASCII, so dropping the rest deals with every encoding and byte order mark.
_NOT_ASCII = bytes([0, *range(0x80, 0x100)])
_LINE = re.compile(rb"""[ \t]*([^ \t=#]*)[^=]*=?[ \t"']*([^ \t"']*)""")


@dataclass(frozen=True)
class Keys:
    public: bytes
    secret: bytes = field(repr=False)
    server: bytes

    def options(self) -> dict[int, int | bytes]:
        return {
            zmq.CURVE_PUBLICKEY: self.public,
            zmq.CURVE_SECRETKEY: self.secret,
            zmq.CURVE_SERVERKEY: self.server,
        }


def _is_key(text: bytes) -> bool:
    try:
        return len(text) == 40 and z85.encode(z85.decode(text)) == text
    except Exception:  # Which one depends on the damage, and on pyzmq's release.
        return False


def _read(path: KeyFile) -> tuple[bytes, bytes | None]:
    """The public key and the secret one. No error quotes the file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise Invalid(f"{path}: cannot read the key: {error.strerror}") from None
    if len(content) > _LARGEST_FILE:
        raise Invalid(f"{path}: it is too large to be a key")
    found: dict[bytes, bytes] = {}
    section = b"curve"
    for number, line in enumerate(content.translate(None, _NOT_ASCII).splitlines(), 1):
        name, value = _LINE.findall(line)[0]
        if name in (b"metadata", b"curve"):
            section = name
        elif section == b"curve" and name in (b"public-key", b"secret-key"):
            if name in found:
                raise Invalid(f"{path}:{number}: this is a second key; give each a file of its own")
            if not _is_key(value):
                raise Invalid(f"{path}:{number}: the key is damaged; copy the file again")
            found[name] = value
    if b"public-key" not in found:
        raise Invalid(f"{path}: it has no public-key; 'muster keygen' makes key files")
    return found[b"public-key"], found.get(b"secret-key")


def load_keys(key: KeyFile | None, server_key: KeyFile | None) -> Keys | None:
    key = key or os.environ.get("MUSTER_KEY")
    server_key = server_key or os.environ.get("MUSTER_SERVER_KEY")
    if not key and not server_key:
        return None
    if not key or not server_key:
        raise Invalid("give both key and server_key (MUSTER_KEY, MUSTER_SERVER_KEY), or neither")
    public, secret = _read(key)
    if not secret:
        raise Invalid(f"{key}: it holds only a public key; use the secret file, NAME.key_secret")
    if zmq.curve_public(secret) != public:
        raise Invalid(f"{key}: its two keys are no pair; copy the file again")
    server, servers_secret = _read(server_key)
    if servers_secret:
        raise Invalid(f"{server_key}: it holds a secret key; use the public file, NAME.key")
    return Keys(public, secret, server)
