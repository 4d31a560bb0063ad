// RUN: brogue opt --allow-unregistered-dialect --canonicalize %s | filecheck %s

// CHECK: func.func @constant_sizes(%arg0: index) -> (memref<?x?xf32>, memref<?xf32>, memref<?xf32>) {
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %alloc = memref.alloc(%arg0) {alignment = 16 : i64} : memref<4x?xf32>
// CHECK-NEXT: %cast = memref.cast %alloc : memref<4x?xf32> to memref<?x?xf32>
// CHECK-NEXT: %alloca = memref.alloca() : memref<4xf32>
// CHECK-NEXT: %cast_0 = memref.cast %alloca : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: %alloc_1 = memref.alloc(%c-1) : memref<?xf32>
// CHECK-NEXT: return %cast, %cast_0, %alloc_1 : memref<?x?xf32>, memref<?xf32>, memref<?xf32>
// CHECK-NEXT: }
func.func @constant_sizes(%n: index) -> (memref<?x?xf32>, memref<?xf32>, memref<?xf32>) {
  %c4 = arith.constant 4 : index
  %minus = arith.constant -1 : index
  %0 = memref.alloc(%c4, %n) {alignment = 16} : memref<?x?xf32>
  %1 = memref.alloca(%c4) : memref<?xf32>
  %2 = memref.alloc(%minus) : memref<?xf32>
  return %0, %1, %2 : memref<?x?xf32>, memref<?xf32>, memref<?xf32>
}

// CHECK: func.func @unread_buffers(%arg0: f32, %arg1: index, %arg2: memref<memref<4xf32>>, %arg3: memref<4xf32>) {
// CHECK-NEXT: %alloc = memref.alloc() : memref<4xf32>
// CHECK-NEXT: memref.store %alloc, %arg2[] : memref<memref<4xf32>>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @unread_buffers(%x: f32, %i: index, %shelf: memref<memref<4xf32>>, %old: memref<4xf32>) {
  %0 = memref.alloc() : memref<4xf32>
  memref.store %x, %0[%i] : memref<4xf32>
  memref.dealloc %0 : memref<4xf32>
  %escapes = memref.alloc() : memref<4xf32>
  memref.store %escapes, %shelf[] : memref<memref<4xf32>>
  %1 = memref.realloc %old : memref<4xf32> to memref<8xf32>
  memref.dealloc %1 : memref<8xf32>
  return
}

// CHECK: func.func @accesses_skip_casts(%arg0: memref<4xf32>, %arg1: memref<*xf32>, %arg2: memref<memref<?xf32>>, %arg3: index) -> f32 {
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: %cast_0 = memref.cast %arg1 : memref<*xf32> to memref<?xf32>
// CHECK-NEXT: %0 = memref.load %cast_0[%arg3] : memref<?xf32>
// CHECK-NEXT: memref.store %0, %arg0[%arg3] : memref<4xf32>
// CHECK-NEXT: memref.store %cast, %arg2[] : memref<memref<?xf32>>
// CHECK-NEXT: memref.prefetch %arg0[%arg3], read, locality<3>, data : memref<4xf32>
// CHECK-NEXT: memref.dma_start %arg0[%arg3], %cast_0[%arg3], %arg3, %arg0[%arg3] : memref<4xf32>, memref<?xf32>, memref<4xf32>
// CHECK-NEXT: memref.dma_wait %arg0[%arg3], %arg3 : memref<4xf32>
// CHECK-NEXT: %1 = memref.atomic_rmw addf %0, %arg0[%arg3] : (f32, memref<4xf32>) -> f32
// CHECK-NEXT: %cast_1 = memref.cast %arg0 : memref<4xf32> to memref<*xf32>
// CHECK-NEXT: memref.copy %cast_1, %arg1 : memref<*xf32> to memref<*xf32>
// CHECK-NEXT: memref.dealloc %arg0 : memref<4xf32>
// CHECK-NEXT: return %1 : f32
// CHECK-NEXT: }
func.func @accesses_skip_casts(%m: memref<4xf32>, %u: memref<*xf32>, %shelf: memref<memref<?xf32>>, %i: index) -> f32 {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %u : memref<*xf32> to memref<?xf32>
  %x = memref.load %1[%i] : memref<?xf32>
  memref.store %x, %0[%i] : memref<?xf32>
  memref.store %0, %shelf[] : memref<memref<?xf32>>
  memref.prefetch %0[%i], read, locality<3>, data : memref<?xf32>
  memref.dma_start %0[%i], %1[%i], %i, %0[%i] : memref<?xf32>, memref<?xf32>, memref<?xf32>
  memref.dma_wait %0[%i], %i : memref<?xf32>
  %y = memref.atomic_rmw addf %x, %0[%i] : (f32, memref<?xf32>) -> f32
  %2 = memref.cast %m : memref<4xf32> to memref<*xf32>
  memref.copy %2, %u : memref<*xf32> to memref<*xf32>
  memref.dealloc %2 : memref<*xf32>
  return %y : f32
}

// CHECK: func.func @idle_copies(%arg0: memref<0xf32>, %arg1: memref<?xf32>) {
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @idle_copies(%a: memref<0xf32>, %b: memref<?xf32>) {
  memref.copy %a, %b : memref<0xf32> to memref<?xf32>
  memref.copy %b, %b : memref<?xf32> to memref<?xf32>
  return
}

// CHECK: func.func @dims(%arg0: index, %arg1: memref<?xi8>, %arg2: memref<*xf32>, %arg3: memref<?xi32>) -> (index, index, index, index, index) {
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %view = memref.view %arg1[%c9][%arg0] : memref<?xi8> to memref<2x?xf32>
// CHECK-NEXT: %dim = memref.dim %view, %c9 : memref<2x?xf32>
// CHECK-NEXT: %reshape = memref.reshape %arg2(%arg3) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
// CHECK-NEXT: %0 = memref.load %arg3[%arg0] : memref<?xi32>
// CHECK-NEXT: %1 = arith.index_cast %0 : i32 to index
// CHECK-NEXT: "test.overwrite"(%arg3) : (memref<?xi32>) -> ()
// CHECK-NEXT: %2 = "test.index"() : () -> index
// CHECK-NEXT: %dim_0 = memref.dim %reshape, %2 : memref<*xf32>
// CHECK-NEXT: return %arg0, %dim, %c2, %1, %dim_0 : index, index, index, index, index
// CHECK-NEXT: }
func.func @dims(%n: index, %bytes: memref<?xi8>, %u: memref<*xf32>, %sizes: memref<?xi32>) -> (index, index, index, index, index) {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %0 = memref.view %bytes[%c9][%n] : memref<?xi8> to memref<2x?xf32>
  %1 = memref.dim %0, %c1 : memref<2x?xf32>
  %2 = memref.dim %0, %c9 : memref<2x?xf32>
  %3 = memref.rank %0 : memref<2x?xf32>
  %4 = memref.reshape %u(%sizes) : (memref<*xf32>, memref<?xi32>) -> memref<*xf32>
  "test.overwrite"(%sizes) : (memref<?xi32>) -> ()
  %5 = memref.dim %4, %n : memref<*xf32>
  %late = "test.index"() : () -> index
  %6 = memref.dim %4, %late : memref<*xf32>
  return %1, %2, %3, %5, %6 : index, index, index, index, index
}

// CHECK: func.func @views(%arg0: index, %arg1: memref<8xi8>) -> (memref<?x?xf32>, memref<8xi8>) {
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %alloc = memref.alloc() : memref<512xi8>
// CHECK-NEXT: %view = memref.view %alloc[%c4][%arg0] : memref<512xi8> to memref<?x4xf32>
// CHECK-NEXT: %cast = memref.cast %view : memref<?x4xf32> to memref<?x?xf32>
// CHECK-NEXT: return %cast, %arg1 : memref<?x?xf32>, memref<8xi8>
// CHECK-NEXT: }
func.func @views(%n: index, %fixed: memref<8xi8>) -> (memref<?x?xf32>, memref<8xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = memref.alloc() : memref<512xi8>
  %1 = memref.cast %0 : memref<512xi8> to memref<?xi8>
  %2 = memref.view %1[%c4][%n, %c4] : memref<?xi8> to memref<?x?xf32>
  %3 = memref.view %fixed[%c0][] : memref<8xi8> to memref<8xi8>
  return %2, %3 : memref<?x?xf32>, memref<8xi8>
}

// CHECK: func.func @repeated_ops(%arg0: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32, 2>) {
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 16 : memref<4xf32>
// CHECK-NEXT: %assume_align_0 = memref.assume_alignment %assume_align, 32 : memref<4xf32>
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<4xf32> to memref<4xf32, 2>
// CHECK-NEXT: return %assume_align_0, %arg0, %memspacecast : memref<4xf32>, memref<4xf32>, memref<4xf32, 2>
// CHECK-NEXT: }
func.func @repeated_ops(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32, 2>) {
  %0 = memref.assume_alignment %m, 16 : memref<4xf32>
  %1 = memref.assume_alignment %0, 16 : memref<4xf32>
  %2 = memref.assume_alignment %1, 32 : memref<4xf32>
  %3 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 1>
  %4 = memref.memory_space_cast %3 : memref<4xf32, 1> to memref<4xf32>
  %5 = memref.memory_space_cast %3 : memref<4xf32, 1> to memref<4xf32, 2>
  return %2, %4, %5 : memref<4xf32>, memref<4xf32>, memref<4xf32, 2>
}

// CHECK: func.func @known_metadata(%arg0: memref<4x?xf32>) -> (index, index, index, index, index) {
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: return %c0, %c4, %sizes#1, %strides#0, %c1 : index, index, index, index, index
// CHECK-NEXT: }
func.func @known_metadata(%m: memref<4x?xf32>) -> (index, index, index, index, index) {
  %0 = memref.cast %m : memref<4x?xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %1:6 = memref.extract_strided_metadata %0 : memref<?x?xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
  return %1#1, %1#2, %1#3, %1#4, %1#5 : index, index, index, index, index
}

// CHECK: func.func @reinterpretations(%arg0: memref<4xf32>, %arg1: memref<*xf32>) -> (memref<4xf32>, memref<?xf32, strided<[?], offset: ?>>, memref<2xf32>) {
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [3], sizes: [4], strides: [-1] : memref<4xf32> to memref<4xf32, strided<[-1], offset: 3>>
// CHECK-NEXT: %cast = memref.cast %reinterpret_cast : memref<4xf32, strided<[-1], offset: 3>> to memref<?xf32, strided<[?], offset: ?>>
// CHECK-NEXT: %reinterpret_cast_0 = memref.reinterpret_cast %arg1 to offset: [0], sizes: [2], strides: [1] : memref<*xf32> to memref<2xf32>
// CHECK-NEXT: return %arg0, %cast, %reinterpret_cast_0 : memref<4xf32>, memref<?xf32, strided<[?], offset: ?>>, memref<2xf32>
// CHECK-NEXT: }
func.func @reinterpretations(%m: memref<4xf32>, %u: memref<*xf32>) -> (memref<4xf32>, memref<?xf32, strided<[?], offset: ?>>, memref<2xf32>) {
  %minus = arith.constant -1 : index
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : memref<4xf32> to memref<4xf32>
  %1 = memref.reinterpret_cast %m to offset: [3], sizes: [4], strides: [%minus] : memref<4xf32> to memref<?xf32, strided<[?], offset: ?>>
  %2 = memref.cast %u : memref<*xf32> to memref<4xf32>
  %3 = memref.reinterpret_cast %2 to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return %0, %1, %3 : memref<4xf32>, memref<?xf32, strided<[?], offset: ?>>, memref<2xf32>
}

// CHECK: func.func @scopes(%arg0: f32) -> f32 {
// CHECK-NEXT: %0 = arith.negf %arg0 : f32
// CHECK-NEXT: memref.alloca_scope  {
// CHECK-NEXT: %alloca_0 = memref.alloca() : memref<f32>
// CHECK-NEXT: "test.use"(%alloca_0) : (memref<f32>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: %alloca = memref.alloca() : memref<i32>
// CHECK-NEXT: "test.use"(%alloca) : (memref<i32>) -> ()
// CHECK-NEXT: return %0 : f32
// CHECK-NEXT: }
func.func @scopes(%x: f32) -> f32 {
  %0 = memref.alloca_scope -> f32 {
    %1 = arith.negf %x : f32
    memref.alloca_scope.return %1 : f32
  }
  memref.alloca_scope {
    %1 = memref.alloca() : memref<f32>
    "test.use"(%1) : (memref<f32>) -> ()
  }
  memref.alloca_scope {
    %1 = memref.alloca() : memref<i32>
    "test.use"(%1) : (memref<i32>) -> ()
  }
  return %0 : f32
}

// CHECK: func.func @hoisted_from_scope(%arg0: index) {
// CHECK-NEXT: %alloca = memref.alloca(%arg0) : memref<?xf32>
// CHECK-NEXT: "test.outer"() ({
// CHECK-NEXT: "test.inner"() ({
// CHECK-NEXT: ^bb0(%arg1: index):
// CHECK-NEXT: memref.alloca_scope  {
// CHECK-NEXT: %alloca_0 = memref.alloca(%arg1) : memref<?xf32>
// CHECK-NEXT: "test.use"(%alloca, %alloca_0) : (memref<?xf32>, memref<?xf32>) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: "test.end"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: "test.end"() : () -> ()
// CHECK-NEXT: }) : () -> ()
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @hoisted_from_scope(%n: index) {
  "test.outer"() ({
    "test.inner"() ({
    ^bb0(%i: index):
      memref.alloca_scope {
        %0 = memref.alloca(%n) : memref<?xf32>
        %1 = memref.alloca(%i) : memref<?xf32>
        "test.use"(%0, %1) : (memref<?xf32>, memref<?xf32>) -> ()
      }
      "test.end"() : () -> ()
    }) : () -> ()
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK: memref.global "private" constant @ones : memref<4xf32> = dense<1.000000e+00>
memref.global "private" constant @ones : memref<4xf32> = dense<1.0>

// CHECK: func.func @load_of_global(%arg0: index) -> f32 {
// CHECK-NEXT: %0 = memref.get_global @ones : memref<4xf32>
// CHECK-NEXT: %1 = memref.load %0[%arg0] : memref<4xf32>
// CHECK-NEXT: return %1 : f32
// CHECK-NEXT: }
func.func @load_of_global(%i: index) -> f32 {
  %0 = memref.get_global @ones : memref<4xf32>
  %1 = memref.load %0[%i] : memref<4xf32>
  return %1 : f32
}
