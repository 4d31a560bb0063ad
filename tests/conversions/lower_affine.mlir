// RUN: brogue opt %s --lower-affine --split-input-file --verify-diagnostics | filecheck %s

// CHECK-LABEL: func @loop
// CHECK: %[[END:.*]] = arith.minsi %arg1, %c8
// CHECK: scf.for %[[I:.*]] = %c0 to %[[END]] step %c2 {
// CHECK:   %[[HOLDS:.*]] = arith.cmpi sge
// CHECK:   scf.if %[[HOLDS]] {
// CHECK:     %[[AT:.*]] = arith.muli %[[I]], %c3 overflow<nsw>
// CHECK:     vector.load %arg0[%[[AT]]] : memref<?xf32>, vector<2xf32>
// CHECK:     memref.prefetch %arg0[%[[I]]], read, locality<1>, data
func.func @loop(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to min affine_map<()[s] -> (s, 8)>()[%n] step 2 {
    affine.if affine_set<(d) : (d >= 1)>(%i) {
      %0 = affine.vector_load %m[%i * 3] : memref<?xf32>, vector<2xf32>
      affine.prefetch %m[%i], read, locality<1>, data : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: func @transfer
// CHECK: memref.dma_start %arg0[%c1], %arg0[%arg2], %arg2, %arg1[%c0]
// CHECK: memref.dma_wait %arg1[%{{.*}}], %arg2
func.func @transfer(%m: memref<8xf32>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %m[1], %m[%n], %tag[0], %n : memref<8xf32>, memref<8xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// -----

func.func @negative_modulus(%n: index) -> index {
  // expected-error @below {{modulo by non-positive value is not supported}}
  %0 = affine.apply affine_map<(d) -> (d mod -2)>(%n)
  return %0 : index
}
