"""From LLVM IR to an object file and the names that it needs, through the disk cache or not.

The key is the LLVM IR itself, so no change to a module, an option or a lowering can meet code that is out of date.
"""

from __future__ import annotations

import json
from _blake2 import blake2b  # as in `cache`: `hashlib` would slow start-up
from collections.abc import Collection
from typing import Final

from brogue.support import cache
from brogue.support.version import VERSION
from brogue.targets.cpu import machine, names

# Of the code between the key and the entry, which may change in a checkout while the version does not.
_STAMPS: Final = cache.stamps([__file__, machine.__file__, names.__file__])


def built(text: str, level: int, supplied: Collection[str]) -> tuple[bytes, list[str]]:
    optimized = machine.optimize(text, level, supplied)
    needed = machine.declared_names(optimized)
    return machine.to_object(optimized, level), needed


def cached(text: str, level: int, supplied: Collection[str]) -> tuple[bytes, list[str]]:
    around = VERSION, _STAMPS, machine.host(), machine.require("llvmlite").__version__, level, sorted(supplied)
    key = f"object {blake2b(text.encode(errors='surrogatepass')).hexdigest()} {around}"
    if (kept := cache.read(key)) is not None:
        listed, _, code = kept.partition(b"\n")
        return code, json.loads(listed)
    code, needed = built(text, level, supplied)
    cache.write(key, json.dumps(needed).encode() + b"\n" + code)
    return code, needed
