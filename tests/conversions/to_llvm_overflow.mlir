// RUN: brogue opt %s --convert-to-llvm | filecheck %s
// RUN: brogue opt %s --finalize-memref-to-llvm=index-bitwidth=32 | filecheck %s --check-prefix=NARROW

// Arithmetic on constant indices wraps, as it would when the program runs.
// CHECK: %[[AT:.*]] = llvm.mlir.constant(8 : i64)
// CHECK: llvm.getelementptr {{.*}}[%[[AT]]]
// NARROW: %[[AT:.*]] = llvm.mlir.constant(8 : i32)
// NARROW: llvm.getelementptr {{.*}}[%[[AT]]]
func.func @far(%m: memref<?x8xf32>) -> f32 {
  %zero = arith.constant 0 : index
  %huge = arith.constant 0x4000000000000001 : index
  %x = memref.load %m[%huge, %zero] : memref<?x8xf32>
  return %x : f32
}
