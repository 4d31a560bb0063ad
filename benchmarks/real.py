"""Times brogue beside LLVM 22's tools on what clang makes of inventory.cc, before LLVM has optimised it."""

import argparse
import tempfile
from pathlib import Path

from measure import best_of, heading, row, write

CLANG = ["clang++-22", "-O1", "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-"]


def compare(title: str, runs: int, tool: str, *arguments: str) -> None:
    ours, theirs = best_of(runs, ["brogue", tool, *arguments], [f"mlir-{tool}-22", *arguments])
    costs = [f"{cost.seconds:.2f} s, {cost.mebibytes:.0f} MiB" for cost in (ours, theirs)]
    row(title, *costs, f"{ours.seconds / theirs.seconds:.2f}")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=int, default=5)
runs = parser.parse_args().runs
with tempfile.TemporaryDirectory() as scratch:
    llvm_ir = write(Path(scratch, "inventory.ll"), *CLANG, str(Path(__file__).with_name("inventory.cc")))
    mlir = write(Path(scratch, "inventory.mlir"), "mlir-translate-22", "--import-llvm", llvm_ir)
    print(f"{len(Path(mlir).read_bytes().splitlines()):,} lines of MLIR\n")
    heading("Task", "brogue", "LLVM's tool", "Ratio")
    compare("`opt`", runs, "opt", mlir)
    compare("`opt --mem2reg --canonicalize --cse`", runs, "opt", "--mem2reg", "--canonicalize", "--cse", mlir)
    compare("`translate --import-llvm`", runs, "translate", "--import-llvm", llvm_ir)
    compare("`translate --mlir-to-llvmir`", runs, "translate", "--mlir-to-llvmir", mlir)
