// RUN: brogue opt %s --affine-loop-tile=tile-size=4 --verify-diagnostics --mlir-print-local-scope | filecheck %s
// RUN: brogue opt %s --affine-loop-tile="tile-size=4 separate assume-independent" --mlir-print-local-scope | filecheck %s --check-prefix=TRUST
// RUN: brogue opt %s --affine-loop-tile=cache-size=1 | filecheck %s --check-prefix=CACHE

// CHECK-LABEL: func @marked
// CHECK-NEXT: affine.for %arg3 = 0 to 64 step 4 {
// CHECK-NEXT:   affine.for %arg4 = 0 to %arg2 step 4 {
// CHECK-NEXT:     affine.for %arg5 = affine_map<(d0) -> (d0)>(%arg3) to affine_map<(d0) -> (d0 + 4)>(%arg3) {
// CHECK-NEXT:       affine.for %arg6 = {{.*}} to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%arg4)[%arg2] {
// TRUST-LABEL: func @marked
// TRUST: affine.if affine_set<(d0)[s0] : (-d0 + s0 - 4 >= 0)>(%arg4)[%arg2] {
// TRUST-NOT: min
// TRUST: } else {
// TRUST: min
// CACHE-LABEL: func @marked
// CACHE-NEXT: affine.for %arg3 = 0 to 64 step 4 {
// CACHE-NEXT:   affine.for %arg4 = 0 to %arg2 step 6 {
func.func @marked(%a: memref<64x64xf32>, %b: memref<64x64xf32> {llvm.noalias}, %n: index) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to %n {
      %0 = affine.load %a[%j, %i] : memref<64x64xf32>
      affine.store %0, %b[%i, %j] : memref<64x64xf32>
    }
  }
  return
}

// CHECK-LABEL: func @arguments
// CHECK: scf.if
// CHECK-NEXT: step 4
// CHECK: } else {
// CHECK-NOT: step
// TRUST-LABEL: func @arguments
// TRUST-NEXT: step 4
func.func @arguments(%a: memref<8x8xf32>, %b: memref<8x8xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %0 = affine.load %a[%j, %i] : memref<8x8xf32>
      affine.store %0, %b[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// Addresses in different memory spaces cannot be compared.
// CHECK-LABEL: func @spaces
// CHECK-NOT: step
func.func @spaces(%a: memref<8x8xf32, 1>, %b: memref<8x8xf32>) {
  // expected-remark @below {{cannot be tiled: two memrefs may overlap}}
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %0 = affine.load %a[%j, %i] : memref<8x8xf32, 1>
      affine.store %0, %b[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// CHECK-LABEL: func @distinct
// CHECK: step 4
func.func @distinct(%x: memref<8x8xf32>, %y: memref<8x8xf32>) {
  %a, %b = memref.distinct_objects %x, %y : memref<8x8xf32>, memref<8x8xf32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %0 = affine.load %a[%j, %i] : memref<8x8xf32>
      affine.store %0, %b[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

func.func private @observe(index, index)

// CHECK-LABEL: func @refused
// CHECK-NOT: step
func.func @refused(%a: memref<9x9xf32>, %rows: memref<8x8xf32, strided<[1, 1]>>) {
  // expected-remark @below {{it would reverse a dependence with the directions (<, >)}}
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 8 {
      %0 = affine.load %a[%i - 1, %j + 1] : memref<9x9xf32>
      affine.store %0, %a[%i, %j] : memref<9x9xf32>
    }
  }
  // expected-remark @below {{it would reverse a dependence with the directions (<, >)}}
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %0 = affine.load %rows[%i, %j] : memref<8x8xf32, strided<[1, 1]>>
      affine.store %0, %rows[%i, %j] : memref<8x8xf32, strided<[1, 1]>>
    }
  }
  // expected-remark @below {{'func.call' may have any effect}}
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      func.call @observe(%i, %j) : (index, index) -> ()
    }
  }
  // expected-remark @below {{a bound depends on the counter of another of the loops}}
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
    }
  }
  return
}

// All iterations are alike, so their order cannot matter, whatever the call does.
// CHECK-LABEL: func @alike
// CHECK: step
// CHECK-NEXT: step
func.func private @unknown()
func.func @alike() {
  affine.for %i = 0 to 100 {
    affine.for %j = 0 to 100 {
      func.call @unknown() : () -> ()
    }
  }
  return
}

// Only the number of calls can be seen, and that stays.
// CHECK-LABEL: func @same_call
// CHECK-NEXT: step 4
// CHECK-NEXT: step 4
func.func @same_call() {
  affine.for %i = 0 to 100 {
    affine.for %j = 0 to 100 {
      affine.if affine_set<(i, j) : (i - j >= 0)>(%i, %j) {
        func.call @unknown() : () -> ()
      }
    }
  }
  return
}
