"""Compiled kernels beside `mlir-runner -O3` on the same IR, and the cost of one call from Python.

Each program times its own kernel with C's `clock`, which counts CPU time, and returns its best round in microseconds.
"""

import subprocess
import sys
import time
import timeit

import numpy as np
from measure import heading, row

import brogue

RUNS = 3
LOWER = ["mlir-opt-22", "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"]
ENTRY = ["-O3", "--entry-point-result=i64"]

PROGRAM = """
!m = memref<SIZExSIZExf32>
func.func private @clock() -> i64
func.func @kernel(%a: !m, %b: !m, %c: !m) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant SIZE : index
  KERNEL
  return
}
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant SIZE : index
  %rounds = arith.constant 10 : index
  %calls = arith.constant CALLS : index
  %x = arith.constant 0.5 : f32
  %a = memref.alloc() {alignment = 4096} : !m
  %b = memref.alloc() {alignment = 4096} : !m
  %c = memref.alloc() {alignment = 4096} : !m
  scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) {
    memref.store %x, %a[%i, %j] : !m
    memref.store %x, %b[%i, %j] : !m
    memref.store %x, %c[%i, %j] : !m
  }
  %never = arith.constant 1000000000 : i64
  %best = scf.for %round = %c0 to %rounds step %c1 iter_args(%least = %never) -> i64 {
    %start = func.call @clock() : () -> i64
    scf.for %call = %c0 to %calls step %c1 {
      func.call @kernel(%a, %b, %c) : (!m, !m, !m) -> ()
    }
    %end = func.call @clock() : () -> i64
    %taken = arith.subi %end, %start : i64
    %less = arith.minsi %least, %taken : i64
    scf.yield %less : i64
  }
  return %best : i64
}
"""
PRODUCT = """
  scf.for %i = %c0 to %n step %c1 { scf.for %k = %c0 to %n step %c1 {
    %x = memref.load %a[%i, %k] : !m
    scf.for %j = %c0 to %n step %c1 {
      %y = memref.load %b[%k, %j] : !m
      %old = memref.load %c[%i, %j] : !m
      %term = arith.mulf %x, %y : f32
      %new = arith.addf %old, %term : f32
      memref.store %new, %c[%i, %j] : !m
    }
  } }"""
STENCIL = """
  %last = arith.subi %n, %c1 : index
  %quarter = arith.constant 0.25 : f32
  scf.for %i = %c1 to %last step %c1 { scf.for %j = %c1 to %last step %c1 {
    %up = arith.subi %i, %c1 : index
    %down = arith.addi %i, %c1 : index
    %left = arith.subi %j, %c1 : index
    %right = arith.addi %j, %c1 : index
    %0 = memref.load %a[%up, %j] : !m
    %1 = memref.load %a[%down, %j] : !m
    %2 = memref.load %a[%i, %left] : !m
    %3 = memref.load %a[%i, %right] : !m
    %4 = arith.addf %0, %1 : f32
    %5 = arith.addf %2, %3 : f32
    %6 = arith.addf %4, %5 : f32
    %mean = arith.mulf %6, %quarter : f32
    memref.store %mean, %c[%i, %j] : !m
  } }"""
REDUCTION = """
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %c1 {
    %total = scf.for %j = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
      %x = memref.load %a[%i, %j] : !m
      %more = arith.addf %sum, %x fastmath<reassoc> : f32
      scf.yield %more : f32
    }
    memref.store %total, %c[%c0, %i] : !m
  }"""
KERNELS = [("Matrix product", PRODUCT, 256, 8), ("Stencil", STENCIL, 256, 800), ("Reduction", REDUCTION, 256, 2000)]

CALLS = """
func.func @scalars(%x: i64, %y: f64) -> i64 { return %x : i64 }
func.func @arrays(%x: memref<?x?xf32>, %y: memref<?x?xf32>, %z: memref<?x?xf32>) { return }
"""


def output_of(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def main() -> None:
    heading("Kernel", "brogue run -O3", "mlir-runner -O3", "Ratio")
    for name, kernel, size, calls in KERNELS:
        text = PROGRAM.replace("KERNEL", kernel).replace("SIZE", str(size)).replace("CALLS", str(calls))
        jobs = [([sys.executable, "-m", "brogue", "run"], text), (["mlir-runner-22"], output_of(LOWER, text))]
        rounds = [[int(output_of(command + ENTRY, given)) for command, given in jobs] for _ in range(RUNS)]
        ours, theirs = (min(times) / calls for times in zip(*rounds, strict=True))
        row(f"{name}, {size} x {size}", f"{ours:.1f} µs", f"{theirs:.1f} µs", f"{ours / theirs:.2f}")
    print()
    heading("One call from Python", "CPU time")
    code, array = brogue.jit(brogue.parse(CALLS)), np.zeros((4, 4), np.float32)
    for name, call in [("Two scalars", "code.scalars(1, 2.0)"), ("Three arrays", "code.arrays(array, array, array)")]:
        times = timeit.repeat(call, timer=time.process_time, number=20_000, globals={"code": code, "array": array})
        row(name, f"{min(times) / 20_000 * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
