// RUN: brogue opt %s --verify-roundtrip --mlir-print-local-scope | filecheck %s
// RUN: brogue opt %s --emit-bytecode | brogue opt --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func @indices
func.func @indices(%i: index, %n: index) {
  // CHECK: affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%arg0)[%arg1] {kept}
  %0 = affine.apply affine_map<(a)[b] -> (a + b)>(%i)[%n] {kept}
  // CHECK: affine.min affine_map<()[s0] -> (s0, 4)>()[%arg1]
  %1 = affine.min affine_map<()[b] -> (b, 4)>()[%n]
  // CHECK: affine.delinearize_index %arg0 into (%arg1, 4) : index, index, index
  %2:3 = affine.delinearize_index %i into (%n, 4) : index, index, index
  // CHECK: affine.linearize_index disjoint [%2#0, %2#1] by (4) : index
  %3 = affine.linearize_index disjoint [%2#0, %2#1] by (4) : index
  // CHECK: affine.linearize_index [%arg0, %arg0] by (2, 4) : index
  %4 = affine.linearize_index [%i, %i] by (2, 4) : index
  return
}

// CHECK-LABEL: func @control
func.func @control(%n: index, %x: f32) {
  // CHECK: affine.for %arg2 = max affine_map<()[s0] -> (s0, 0)>()[%arg0] to %arg0 step 2 iter_args(%arg3 = %arg1) -> (f32) {
  %0 = affine.for %i = max affine_map<()[s] -> (s, 0)>()[%n] to %n step 2 iter_args(%sum = %x) -> f32 {
    // CHECK: affine.if affine_set<(d0) : (d0 - 3 >= 0)>(%arg2) -> f32 {
    // CHECK: } else {
    %1 = affine.if affine_set<(d) : (d >= 3)>(%i) -> f32 {
      affine.yield %sum : f32
    } else {
      affine.yield %x : f32
    }
    affine.yield %1 : f32
  }
  // CHECK: affine.parallel (%arg2, %arg3) = (0, max(1, symbol(%arg0))) to (min(9, %arg0 * 2), 4) step (2, 1) reduce ("addf") -> (f32) {
  %2 = affine.parallel (%i, %j) = (0, max(1, symbol(%n))) to (min(9, 2 * %n), 4) step (2, 1) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  return
}

// CHECK-LABEL: func @memory
func.func @memory(%m: memref<8x8xf32>, %tag: memref<1xi32>, %i: index, %n: index) {
  // CHECK: affine.load %arg0[%arg2 + symbol(%arg3), %arg2 floordiv 2] : memref<8x8xf32>
  %0 = affine.load %m[%i + symbol(%n), %i floordiv 2] : memref<8x8xf32>
  // CHECK: affine.store %0, %arg0[0, %arg2] : memref<8x8xf32>
  affine.store %0, %m[0, %i] : memref<8x8xf32>
  // CHECK: affine.vector_load %arg0[%arg2, 0] : memref<8x8xf32>, vector<4xf32>
  %1 = affine.vector_load %m[%i, 0] : memref<8x8xf32>, vector<4xf32>
  // CHECK: affine.vector_store %1, %arg0[%arg2, 4] : memref<8x8xf32>, vector<4xf32>
  affine.vector_store %1, %m[%i, 4] : memref<8x8xf32>, vector<4xf32>
  // CHECK: affine.prefetch %arg0[%arg2 + 1, 0], write, locality<2>, data : memref<8x8xf32>
  affine.prefetch %m[%i + 1, 0], write, locality<2>, data : memref<8x8xf32>
  // CHECK: affine.dma_start %arg0[0, 0], %arg0[%arg2, 0], %arg1[0], %arg3, %arg2, %arg3 {kept} :
  affine.dma_start %m[0, 0], %m[%i, 0], %tag[0], %n, %i, %n {kept} : memref<8x8xf32>, memref<8x8xf32>, memref<1xi32>
  // CHECK: affine.dma_wait %arg1[0], %arg3 : memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
