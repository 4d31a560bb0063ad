"""Run an `mlir-opt`-style command over many small inputs and collect each outcome."""

from __future__ import annotations

import bisect
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

MARKER = "// -----\n"
BATCH = 64
TIMEOUT_S = 120
CACHE = Path(tempfile.gettempdir()) / "conformance-oracle-22"
ERROR = re.compile(r"input\.mlir:(\d+):\d+: error: (.*)")


class Outcome(NamedTuple):
    status: str  # "ok", "rejected" (with a diagnostic) or "crashed"
    text: str  # the printed IR, or the first error message
    line: int = 0  # of the first error, counted within the input


@cache
def llvm_root() -> Path:
    found = shutil.which("mlir-opt-22")
    if found is None:
        sys.exit("LLVM 22 is needed: apt-get install mlir-22-tools libmlir-22-dev llvm-22 llvm-22-dev")
    return Path(found).resolve().parent.parent


def llvm_tool(name: str) -> str:
    return str(llvm_root() / "bin" / name)


def run(command: Sequence[str], inputs: Sequence[str]) -> list[Outcome]:
    batches = [inputs[i : i + BATCH] for i in range(0, len(inputs), BATCH)]
    with ThreadPoolExecutor(2) as pool:
        done = pool.map(lambda batch: _run_batch(command, batch), batches)
    return [outcome for batch in done for outcome in batch]


def oracle(flags: Sequence[str], inputs: Sequence[str]) -> list[Outcome]:
    """What `mlir-opt` makes of each input, remembered between runs."""
    key = hashlib.sha256(json.dumps([list(flags), list(inputs)]).encode()).hexdigest()
    saved = CACHE / f"{key}.json"
    if saved.exists():
        return [Outcome(*row) for row in json.loads(saved.read_text())]
    outcomes = run([llvm_tool("mlir-opt"), "--mlir-disable-threading", *flags], inputs)
    CACHE.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=CACHE, delete=False) as scratch:
        json.dump(outcomes, scratch)
    Path(scratch.name).replace(saved)
    return outcomes


def _run_batch(command: Sequence[str], batch: Sequence[str]) -> list[Outcome]:
    batch = [text if text.endswith("\n") else text + "\n" for text in batch]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.mlir")
        path.write_text(MARKER.join(batch), encoding="utf-8")
        try:
            done = subprocess.run(
                [*command, "--split-input-file", str(path)],
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=TIMEOUT_S,
            )
        except subprocess.TimeoutExpired:
            done = subprocess.CompletedProcess(command, -1, "", f"no answer in {TIMEOUT_S} s")

    printed = done.stdout.split(MARKER)
    if done.returncode in (0, 1) and len(printed) == len(batch) and "Traceback (" not in done.stderr:
        errors = _first_errors(done.stderr, batch)
        return [_outcome(text, errors.get(i)) for i, text in enumerate(printed)]
    if len(batch) == 1:
        return [Outcome("crashed", (done.stderr.strip().splitlines() or ["no output"])[-1])]
    half = len(batch) // 2
    return _run_batch(command, batch[:half]) + _run_batch(command, batch[half:])


def _first_errors(stderr: str, batch: Sequence[str]) -> dict[int, tuple[int, str]]:
    starts = [1]
    for text in batch[:-1]:
        starts.append(starts[-1] + text.count("\n") + 1)
    errors: dict[int, tuple[int, str]] = {}
    for found in ERROR.finditer(stderr):
        line = int(found[1])
        index = max(bisect.bisect_right(starts, line) - 1, 0)
        errors.setdefault(index, (line - starts[index] + 1, found[2]))
    return errors


def _outcome(printed: str, error: tuple[int, str] | None) -> Outcome:
    if printed.strip():
        return Outcome("ok", printed.strip() + "\n")
    if error is None:
        return Outcome("crashed", "neither output nor an error with a location")
    return Outcome("rejected", error[1], error[0])
