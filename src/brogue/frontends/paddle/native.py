"""Machine code for a planned model, from the cache if it is there.

The cache holds code only, under a digest of all that the code depends on. So a model that was trained further needs no
new code, and no stale weight can be read.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from brogue.conversions import pd_to_vector
from brogue.conversions.pd_to_vector.kernels.base import Machine
from brogue.conversions.pd_to_vector.program import Program
from brogue.support import cache
from brogue.support.diagnostics import Error
from brogue.support.version import VERSION
from brogue.targets.cpu import Executable, compile_object, load_object
from brogue.targets.cpu.machine import host

# By the first of these features that the CPU has.
_MACHINES = {"+avx512f": Machine(16, 32), "+avx": Machine(8, 16), "+neon": Machine(4, 32)}
_OPT_LEVEL = 2


def this_machine() -> Machine:
    features = host()[2].split(",")
    return next((machine for feature, machine in _MACHINES.items() if feature in features), Machine(4, 16))


@functools.cache
def _generator() -> bytes:
    """What tells one build of the kernels' writer from another."""
    sources = sorted(Path(pd_to_vector.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + repr((VERSION, host())).encode()).digest()


def executable_for(program: Program, announce: Callable[[str], None]) -> Executable:
    key = f"model {hashlib.sha256(_generator() + program.describe().encode()).hexdigest()}"
    stored = cache.read(key)
    if stored is not None:
        with suppress(Error):  # another version of llvmlite may have made it
            return load_object(stored)
    announce(f"writing {len({step.form for step in program.steps})} kernels")
    module = program.to_module()
    announce("making machine code")
    stored = compile_object(module, opt_level=_OPT_LEVEL)
    cache.write(key, stored)
    return load_object(stored)
