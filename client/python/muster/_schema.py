"""The messages of proto/*.proto, in a pool of their own so that no other copy collides."""

import subprocess
from importlib import resources
from pathlib import Path
from typing import Any, TypeAlias

from google.protobuf import descriptor_pb2, message_factory

Wire: TypeAlias = Any  # A protobuf message. Its class is made at run time.

# On the wire a packed array is a string of bytes. Read as one, numpy takes it without a loop.
_ARRAYS = {
    "Frame": ("id", "x", "y"),
    "Arrivals": ("time_s", "site"),
    "PathQuery": ("trips",),
    "Paths": (
        "lengths",
        "point_counts",
        "points",
        "speeds",
        "nearest",
        "too_coarse",
        "point_floors",
    ),
}


def _compiled() -> bytes:
    """A wheel holds the compiled schema. A source tree has the schema itself."""
    packaged = resources.files(__package__) / "schema.bin"
    if packaged.is_file():
        return packaged.read_bytes()
    protoc = ["protoc", "--include_imports", "--descriptor_set_out=/dev/stdout", "ontology.proto"]
    try:
        return subprocess.check_output(protoc, cwd=Path(__file__).resolve().parents[3] / "proto")
    except (OSError, subprocess.CalledProcessError) as error:
        raise ImportError("in a source tree muster needs protoc; or pip install it") from error


def _classes() -> dict[str, Any]:
    files = descriptor_pb2.FileDescriptorSet.FromString(_compiled()).file
    for message in (message for file in files for message in file.message_type):
        for field in message.field:
            if field.name in _ARRAYS.get(message.name, ()):
                field.label, field.type = field.LABEL_OPTIONAL, field.TYPE_BYTES
    return dict(message_factory.GetMessages(list(files)))


_CLASSES = _classes()
Envelope = _CLASSES["muster.Envelope"]
Message = _CLASSES["muster.Message"]
Request = _CLASSES["muster.Request"]
Reply = _CLASSES["muster.Reply"]
Watch = _CLASSES["muster.Watch"]
Frame = _CLASSES["muster.Frame"]


def words(enum: str) -> dict[int, Any]:
    """An enum's values by number, spelt as in ACL: QUERY_REF is "query-ref"."""
    values = Envelope.DESCRIPTOR.file.pool.FindEnumTypeByName(f"muster.{enum}").values
    return {
        value.number: value.name.lower().replace("_", "-")
        for value in values
        if not value.name.endswith("_UNSPECIFIED")
    }
