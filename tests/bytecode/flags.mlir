// RUN: brogue opt %s --verify-roundtrip --emit-bytecode -o %t && brogue opt %t --canonicalize | filecheck %s
// RUN: brogue opt %t --emit-bytecode --elide-resource-data-from-bytecode | brogue opt | filecheck %s --check-prefix=ELIDED
// RUN: head -c 60 %t | not brogue opt 2>&1 | filecheck %s --check-prefix=CUT
// RUN: not brogue opt %s --emit-bytecode --emit-bytecode-version=7 2>&1 | filecheck %s --check-prefix=NEWER
// RUN: not brogue opt %s --emit-bytecode-version=3 2>&1 | filecheck %s --check-prefix=ALONE

// CHECK: arith.constant 4 : i32
// CHECK: weights: "0x0400000007000000"
// ELIDED: dense_resource<weights>
// ELIDED-NOT: dialect_resources
// CUT: <stdin>: error: the bytecode ends too early
// NEWER: error: unsupported version requested 7, must be in range [0, 6]
// ALONE: error: bytecode version while not emitting bytecode
func.func @f() -> (i32, tensor<1xi32>) {
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  %weights = arith.constant dense_resource<weights> : tensor<1xi32>
  return %four, %weights : i32, tensor<1xi32>
}

{-# dialect_resources: {builtin: {weights: "0x0400000007000000"}} #-}
