// RUN: brogue opt --convert-linalg-to-loops --mlir-print-local-scope %s | filecheck %s
// RUN: brogue opt --convert-linalg-to-affine-loops %s | filecheck %s --check-prefix=AFFINE
// RUN: brogue opt --convert-linalg-to-parallel-loops %s | filecheck %s --check-prefix=PARALLEL

// CHECK-LABEL: @window
// CHECK: %[[N:.*]] = memref.dim %arg2
// CHECK: scf.for %[[X:.*]] = %c0 to %[[N]] step %c1
// CHECK-NEXT: scf.for %[[K:.*]] = %c0 to %c3 step %c1
// CHECK-NEXT: %[[AT:.*]] = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%[[X]], %[[K]])
// CHECK-NEXT: memref.load %arg0[%[[AT]]]
// CHECK: memref.store %{{.*}}, %arg2[%[[X]]]
// AFFINE-LABEL: @window
// AFFINE: affine.for %{{.*}} = 0 to %dim
// AFFINE-NEXT: affine.for %{{.*}} = 0 to 3
// PARALLEL-LABEL: @window
// PARALLEL: scf.parallel (%{{.*}}) = (%c0) to (%dim)
// PARALLEL-NEXT: scf.for %{{.*}} = %c0 to %c3
func.func @window(%image: memref<?xf32>, %filter: memref<3xf32>, %out: memref<?xf32>) {
  linalg.conv_1d ins(%image, %filter : memref<?xf32>, memref<3xf32>) outs(%out : memref<?xf32>)
  return
}

// CHECK-LABEL: @counters
// CHECK: scf.for %[[I:.*]] = %c0 to %c4
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %[[I]], %arg0
// CHECK-NEXT: memref.store %[[SUM]], %arg1[%[[I]]]
func.func @counters(%start: index, %out: memref<4xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%start : index) outs(%out : memref<4xindex>) {
  ^bb0(%s: index, %o: index):
    %i = linalg.index 0 : index
    %sum = arith.addi %i, %s : index
    linalg.yield %sum : index
  }
  return
}

// The size changes on each trip, so it cannot bound an affine loop.
// AFFINE-LABEL: @changing_size
// AFFINE-NOT: affine.for
// AFFINE: memref.store
func.func @changing_size(%x: f32, %from: index, %to: index) {
  scf.for %n = %from to %to step %to {
    %buffer = memref.alloc(%n) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%buffer : memref<?xf32>)
  }
  return
}
