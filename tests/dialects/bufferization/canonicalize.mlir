// RUN: brogue opt %s --emit-bytecode | brogue opt --canonicalize | filecheck %s

// CHECK-LABEL: func @constant_size
// CHECK: bufferization.alloc_tensor() size_hint=%arg0 {memory_space = 1 : i64} : tensor<3xf32>
func.func @constant_size(%hint: index) -> tensor<?xf32> {
  %c3 = arith.constant 3 : index
  %t = bufferization.alloc_tensor(%c3) size_hint = %hint {memory_space = 1} : tensor<?xf32>
  return %t : tensor<?xf32>
}

// CHECK-LABEL: func @round_trip
// CHECK-NEXT: memref.cast %arg0
func.func @round_trip(%m: memref<4xf32>) -> memref<4xf32, strided<[?], offset: ?>> {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  %b = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  return %b : memref<4xf32, strided<[?], offset: ?>>
}

// CHECK-LABEL: func @load_sees_a_store
// CHECK: tensor.extract %arg0
// CHECK: memref.load
func.func @load_sees_a_store(%t: tensor<4xf32>, %i: index) -> f32 {
  %unchanged = bufferization.to_buffer %t read_only : tensor<4xf32> to memref<4xf32>
  %x = memref.load %unchanged[%i] : memref<4xf32>
  %y = arith.negf %x : f32
  %m = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %y, %m[%i] : memref<4xf32>
  %z = memref.load %m[%i] : memref<4xf32>
  return %z : f32
}

// CHECK-LABEL: func @clone_then_free
// CHECK-NEXT: return %arg0
func.func @clone_then_free(%m: memref<4xf32>) -> memref<4xf32> {
  %c = bufferization.clone %m : memref<4xf32> to memref<4xf32>
  memref.dealloc %m : memref<4xf32>
  return %c : memref<4xf32>
}

// CHECK-LABEL: func @repeats
// CHECK-NEXT: %[[EITHER:.*]] = arith.ori %arg2, %arg3
// CHECK-NEXT: %[[OWNED:.*]] = bufferization.dealloc (%arg0 : memref<4xf32>) if (%[[EITHER]]) retain (%arg1 : memref<4xf32>)
// CHECK-NEXT: return %[[OWNED]], %[[OWNED]]
func.func @repeats(%a: memref<4xf32>, %b: memref<4xf32>, %p: i1, %q: i1) -> (i1, i1) {
  %never = arith.constant false
  %r:2 = bufferization.dealloc (%a, %b, %a : memref<4xf32>, memref<4xf32>, memref<4xf32>) if (%p, %never, %q)
      retain (%b, %b : memref<4xf32>, memref<4xf32>)
  return %r#0, %r#1 : i1, i1
}
