// RUN: brogue opt %s --affine-loop-invariant-code-motion | filecheck %s
// RUN: brogue opt %s --affine-loop-invariant-code-motion=assume-independent | filecheck %s --check-prefix=TRUST

// CHECK-LABEL: func @overlap
// CHECK: affine.load %alloc[0]
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.load %arg0[0]
// TRUST-LABEL: func @overlap
// TRUST: arith.addf
// TRUST-NEXT: affine.for
func.func @overlap(%a: memref<4xf32>, %b: memref<4xf32>) {
  %own = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 4 {
    %0 = affine.load %a[0] : memref<4xf32>
    %1 = affine.load %own[0] : memref<4xf32>
    %2 = arith.addf %0, %1 : f32
    affine.store %2, %b[%i] : memref<4xf32>
  }
  return
}

// CHECK-LABEL: func @may_not_run
// CHECK-NEXT: arith.muli
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.apply
// CHECK-NEXT: affine.store
func.func @may_not_run(%m: memref<?xindex>, %n: index) {
  affine.for %i = 0 to %n {
    %0 = affine.apply affine_map<()[s] -> (100 floordiv s)>()[%n]
    %1 = arith.muli %n, %n : index
    affine.store %1, %m[0] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: func @guarded
// CHECK-NEXT: affine.for
// CHECK-NEXT: cf.assert
// CHECK-NEXT: arith.divsi
func.func @guarded(%ok: i1, %n: index) {
  affine.for %i = 0 to 4 {
    cf.assert %ok, "the divisor is 0"
    %0 = arith.divsi %n, %n : index
  }
  return
}
