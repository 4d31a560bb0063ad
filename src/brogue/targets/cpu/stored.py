"""The bytes of a compiled module: an object file, then its manifest as JSON, then a trailer.

The trailer is the manifest's length, the CRC-32 of all before it, and a magic word that holds the format's version.
Linkers ignore what follows the object.
"""

from __future__ import annotations

import json
import struct
import zlib
from typing import Any, Final

from brogue.support.diagnostics import Error

_MAGIC: Final = b"brogue\0\1"
_TRAILER: Final = struct.Struct("<II8s")


def join(code: bytes, manifest: dict[str, Any]) -> bytes:
    text = json.dumps(manifest).encode()
    return code + text + _TRAILER.pack(len(text), zlib.crc32(text, zlib.crc32(code)), _MAGIC)


def split(data: bytes) -> tuple[bytes, dict[str, Any]]:
    if len(data) < _TRAILER.size or not data.endswith(_MAGIC):
        raise Error("this is not an object that `compile_object` made, or its end is missing")
    body = data[: -_TRAILER.size]
    length, checksum, _ = _TRAILER.unpack(data[-_TRAILER.size :])
    if zlib.crc32(body) != checksum or not 0 < length < len(body):
        raise Error("the compiled object is damaged")
    return body[:-length], json.loads(body[-length:])
