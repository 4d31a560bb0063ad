"""From bitcode to text. LLVM's reader trusts its input, so it runs in a process of its own, within limits."""

from __future__ import annotations

import os
import sys
from typing import Final

from brogue.support.diagnostics import Error, Position, emit
from brogue.support.extras import import_extra

MAGIC: Final = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_SCRIPT: Final = os.path.join(os.path.dirname(__file__), "disassembler.py")


def disassemble(data: bytes, name: str) -> str:
    import subprocess  # slow to import

    llvmlite = import_extra("llvmlite", "jit", "reading bitcode needs")
    folder = os.path.dirname(llvmlite.__path__[0])
    command = [sys.executable, "-I", _SCRIPT, folder, str(os.getpid())]
    done = subprocess.run(command, input=data, capture_output=True, check=False)
    said = [line.strip() for line in done.stderr.decode(errors="replace").splitlines() if line.strip()]
    if done.returncode != 0:
        reason = (
            said[-1]
            if said and done.returncode > 0
            else "LLVM's reader crashed on it, or passed its limit of time or memory"
        )
        raise Error(f"invalid bitcode: {reason}", Position(name))
    if said:
        emit("warning", said[-1].removeprefix("warning: "), Position(name))
    return done.stdout.decode("utf-8", "surrogateescape")
