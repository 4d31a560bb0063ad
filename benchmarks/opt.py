"""Times `brogue opt` beside mlir-opt 22, the library, and xDSL if `xdsl-opt` is on PATH. Takes a few minutes."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import best_of, heading, row, write

MLIR_OPT = "mlir-opt-22"
LIBRARY = "import sys, brogue; sys.stdout.write(brogue.to_text(brogue.read(sys.argv[1])))"
AT_ONCE = "; sys.stdout.flush(); import os; os._exit(0)"  # as the command does, so that Python frees nothing


def compare(title: str, runs: int, *arguments: str) -> None:
    commands = ["brogue", "opt", *arguments], [MLIR_OPT, *arguments]
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [write(Path(scratch, str(side)), *command) for side, command in enumerate(commands)]
        same = subprocess.run(["cmp", "-s", *outputs]).returncode == 0
    ours, theirs = best_of(runs, *commands)
    costs = [f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (ours, theirs)]
    row(title, *costs, f"{ours.seconds / theirs.seconds:.2f}", "yes" if same else "no")


def compare_library(title: str, runs: int, path: str, program: str) -> None:
    """The library in a fresh process, beside the command."""
    library, command = best_of(runs, [sys.executable, "-c", program, path], ["brogue", "opt", path])
    costs = [f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (library, command)]
    row(title, *costs, f"{library.seconds / command.seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    workload = [sys.executable, str(Path(__file__).with_name("workload.py"))]
    subprocess.run(["brogue", "--version"], check=True)
    heading("Input", "brogue", "mlir-opt", "Time over mlir-opt's", "Same output")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        compare("100 ops", runs, write(folder / "small.mlir", *workload, "100"))
        for ops, repeats in ((100_000, runs), (1_000_000, min(runs, 2))):
            text = write(folder / f"{ops}.mlir", *workload, str(ops))
            compare(f"{ops:,} ops", repeats, text)
            compare(f"{ops:,} ops, bytecode", repeats, write(folder / "bytecode", MLIR_OPT, "--emit-bytecode", text))
        text = str(folder / "100000.mlir")
        compare("100,000 ops, generic form", runs, write(folder / "generic", MLIR_OPT, "--mlir-print-op-generic", text))
        compare("100,000 ops, `--canonicalize --cse`", runs, "--canonicalize", "--cse", text)
        compare("100,000 ops, lowered to `llvm`", runs, "--convert-scf-to-cf", "--convert-to-llvm", text)
        print()
        heading("Input", "`brogue.read`, then `to_text`", "`brogue opt`", "Time over the command's")
        compare_library("100,000 ops, until the last call returns", runs, text, LIBRARY + AT_ONCE)
        compare_library("100,000 ops, with Python's exit", runs, text, LIBRARY)
        if shutil.which("xdsl-opt"):
            xdsl, mlir = best_of(1, ["xdsl-opt", text], [MLIR_OPT, text])
            cost = f"{xdsl.seconds:.1f} s, {xdsl.mebibytes:.0f} MiB"
            print(f"\nxDSL on 100,000 ops: {cost}, {xdsl.seconds / mlir.seconds:.0f} times mlir-opt's time")


if __name__ == "__main__":
    main()
