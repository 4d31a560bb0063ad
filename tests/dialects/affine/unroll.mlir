// RUN: brogue opt %s --affine-loop-unroll=unroll-factor=2 --mlir-print-local-scope | filecheck %s
// RUN: brogue opt %s --affine-loop-unroll=unroll-factor=-1 | filecheck %s --check-prefix=FULL
// RUN: brogue opt %s --affine-loop-unroll=unroll-up-to-factor | filecheck %s --check-prefix=FULL
// RUN: brogue opt %s --affine-loop-unroll="unroll-factor=2 cleanup-unroll" | filecheck %s --check-prefix=FULL
// RUN: not brogue opt %s --affine-loop-unroll=unroll-factor=0 2>&1 | filecheck %s --check-prefix=ZERO

// ZERO: 'unroll-factor' must be positive or -1, but is 0

// FULL-LABEL: func @three
// FULL-NOT: affine.for
// FULL-COUNT-3: arith.addi
// FULL-NEXT: return
func.func @three(%start: index) -> index {
  %0 = affine.for %i = 0 to 3 iter_args(%sum = %start) -> index {
    %1 = arith.addi %sum, %i : index
    affine.yield %1 : index
  }
  return %0 : index
}

// The second loop must not run if the bound is negative.
// CHECK-LABEL: func @symbolic
// CHECK-NEXT: affine.for %arg3 = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg2] step 2 {
// CHECK-COUNT-2: affine.store
// CHECK: affine.for %arg3 = max affine_map<()[s0] -> ((s0 floordiv 2) * 2, 0)>()[%arg2] to %arg2 {
func.func @symbolic(%m: memref<?xf32>, %x: f32, %n: index) {
  affine.for %i = 0 to %n {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @stack
// CHECK-NEXT: memref.alloca_scope
// CHECK-COUNT-2: memref.alloca()
func.func @stack() {
  affine.for %i = 0 to 2 {
    %0 = memref.alloca() : memref<4xf32>
  }
  return
}
