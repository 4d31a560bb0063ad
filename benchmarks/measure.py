"""Times whole processes side by side: runs are interleaved, and the best of each command counts."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# This folder goes last, or its vulkan.py would be imported in place of the package of that name.
sys.path.sort(key=lambda each: each == str(Path(__file__).parent))


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def run_once(command: list[str], error: str = "") -> Cost:
    """Given an `error`, the command must fail and say that."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if bool(status) != bool(error) or error not in said:
        raise SystemExit(f"{said}failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best_of(runs: int, *commands: list[str]) -> list[Cost]:
    rounds = [[run_once(command) for command in commands] for _ in range(runs)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def write(path: Path, *command: str) -> str:
    """Save what a command prints, and return the path."""
    with path.open("wb") as file:
        subprocess.run(command, stdout=file, check=True)
    return str(path)


def row(*cells: object) -> None:
    """One row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))
