// RUN: brogue opt %s --eliminate-empty-tensors --one-shot-bufferize=bufferize-function-boundaries | filecheck %s --check-prefix=ELIMINATED
// RUN: brogue opt %s --empty-tensor-to-alloc-tensor | filecheck %s --check-prefix=ALLOCATED
// RUN: brogue opt %s --drop-equivalent-buffer-results | filecheck %s --check-prefix=DROPPED
// RUN: brogue opt %s --buffer-results-to-out-params=hoist-static-allocs | filecheck %s --check-prefix=OUT
// RUN: brogue opt %s --buffer-deallocation-simplification | filecheck %s --check-prefix=SPLIT

// ELIMINATED-LABEL: func @computed_in_place
// ELIMINATED-NOT: memref.alloc
// ELIMINATED: linalg.fill {{.*}} outs(%subview
// ELIMINATED-NOT: memref.alloc
// ELIMINATED: linalg.fill {{.*}} outs(%arg3
// ALLOCATED-COUNT-2: bufferization.alloc_tensor() : tensor<2xf32>
func.func @computed_in_place(%t: tensor<8xf32>, %x: f32, %i: index, %m: memref<2xf32>) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<2xf32>
  %a = linalg.fill ins(%x : f32) outs(%e : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %f = tensor.empty() : tensor<2xf32>
  %b = linalg.fill ins(%x : f32) outs(%f : tensor<2xf32>) -> tensor<2xf32>
  bufferization.materialize_in_destination %b in restrict writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return %r : tensor<8xf32>
}

// DROPPED: func private @pair(%arg0: memref<4xf32>) -> memref<4xf32>
// OUT: func private @pair(%arg0: memref<4xf32>, %arg1: memref<4xf32>, %arg2: memref<4xf32>) {
// OUT-NEXT: memref.copy %arg0, %arg1
// OUT-NEXT: return
func.func private @pair(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %new = memref.alloc() : memref<4xf32>
  return %m, %new : memref<4xf32>, memref<4xf32>
}

// DROPPED: %[[NEW:.*]] = call @pair(%arg0)
// DROPPED-NEXT: return %arg0, %[[NEW]]
// OUT: call @pair(%arg0, %alloc, %alloc_0)
// OUT-NEXT: return %alloc, %alloc_0
func.func @caller(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %a, %b = call @pair(%m) : (memref<4xf32>) -> (memref<4xf32>, memref<4xf32>)
  return %a, %b : memref<4xf32>, memref<4xf32>
}

// SPLIT-LABEL: func @split
// SPLIT: bufferization.dealloc (%alloc : memref<4xf32>) if (%arg2){{$}}
// SPLIT: %[[OWNED:.*]] = bufferization.dealloc (%arg0 : memref<4xf32>) if (%arg2) retain (%arg1 : memref<4xf32>)
// SPLIT: return %arg2, %[[OWNED]]
func.func @split(%m: memref<4xf32>, %other: memref<4xf32>, %c: i1) -> (i1, i1) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %r:2 = bufferization.dealloc (%a, %b, %m : memref<4xf32>, memref<4xf32>, memref<4xf32>) if (%c, %c, %c)
      retain (%b, %other : memref<4xf32>, memref<4xf32>)
  return %r#0, %r#1 : i1, i1
}
