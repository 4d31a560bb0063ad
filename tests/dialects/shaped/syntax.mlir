// RUN: brogue opt --mlir-print-op-generic %s | brogue opt | filecheck %s

// CHECK: memref.global @declared : memref<2xf32>
memref.global @declared : memref<2xf32>

// CHECK: memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 8 : i64}
memref.global "private" constant @table : memref<2xi8> = dense<[1, 2]> {alignment = 8 : i64}

// CHECK: memref.global @scratch : memref<f32> = uninitialized
memref.global @scratch : memref<f32> = uninitialized

// CHECK: func.func @buffers(%arg0: index, %arg1: f32) {
// CHECK-NEXT: %alloc = memref.alloc(%arg0)[%arg0] : memref<?xf32, strided<[1], offset: ?>>
// CHECK-NEXT: %alloca = memref.alloca() : memref<4x2xf32>
// CHECK-NEXT: %0 = memref.get_global @table : memref<2xi8>
// CHECK-NEXT: %1 = memref.realloc %0(%arg0) : memref<2xi8> to memref<?xi8>
// CHECK-NEXT: %2 = memref.load %alloca[%arg0, %arg0] {nontemporal = true} : memref<4x2xf32>
// CHECK-NEXT: memref.store %2, %alloc[%arg0] {alignment = 4 : i64} : memref<?xf32, strided<[1], offset: ?>>
// CHECK-NEXT: memref.prefetch %0[%arg0], write, locality<0>, instr : memref<2xi8>
// CHECK-NEXT: memref.dma_start %alloca[%arg0, %arg0], %alloca[%arg0, %arg0], %arg0, %0[%arg0], %arg0, %arg0 : memref<4x2xf32>, memref<4x2xf32>, memref<2xi8>
// CHECK-NEXT: memref.dma_wait %0[%arg0], %arg0 : memref<2xi8>
// CHECK-NEXT: %3 = memref.atomic_rmw maxnumf %arg1, %alloca[%arg0, %arg0] : (f32, memref<4x2xf32>) -> f32
// CHECK-NEXT: %4 = memref.generic_atomic_rmw %alloca[%arg0, %arg0] : memref<4x2xf32> {
// CHECK-NEXT: ^bb0(%arg2: f32):
// CHECK-NEXT: memref.atomic_yield %arg2 : f32
// CHECK-NEXT: } {tag}
// CHECK-NEXT: %5 = memref.alloca_scope  -> (f32) {
// CHECK-NEXT: memref.alloca_scope.return %arg1 : f32
// CHECK-NEXT: }
// CHECK-NEXT: %6:2 = memref.distinct_objects %alloca, %0 : memref<4x2xf32>, memref<2xi8>
// CHECK-NEXT: %assume_align = memref.assume_alignment %alloca, 8 : memref<4x2xf32>
// CHECK-NEXT: memref.copy %alloca, %assume_align : memref<4x2xf32> to memref<4x2xf32>
// CHECK-NEXT: memref.dealloc %1 : memref<?xi8>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @buffers(%i: index, %x: f32) {
  %0 = memref.alloc(%i)[%i] : memref<?xf32, strided<[1], offset: ?>>
  %1 = memref.alloca() : memref<4x2xf32>
  %2 = memref.get_global @table : memref<2xi8>
  %3 = memref.realloc %2(%i) : memref<2xi8> to memref<?xi8>
  %4 = memref.load %1[%i, %i] {nontemporal = true} : memref<4x2xf32>
  memref.store %4, %0[%i] {alignment = 4 : i64} : memref<?xf32, strided<[1], offset: ?>>
  memref.prefetch %2[%i], write, locality<0>, instr : memref<2xi8>
  memref.dma_start %1[%i, %i], %1[%i, %i], %i, %2[%i], %i, %i : memref<4x2xf32>, memref<4x2xf32>, memref<2xi8>
  memref.dma_wait %2[%i], %i : memref<2xi8>
  %5 = memref.atomic_rmw maxnumf %x, %1[%i, %i] : (f32, memref<4x2xf32>) -> f32
  %6 = memref.generic_atomic_rmw %1[%i, %i] : memref<4x2xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  } {tag}
  %7 = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  %8:2 = memref.distinct_objects %1, %2 : memref<4x2xf32>, memref<2xi8>
  %9 = memref.assume_alignment %1, 8 : memref<4x2xf32>
  memref.copy %1, %9 : memref<4x2xf32> to memref<4x2xf32>
  memref.dealloc %3 : memref<?xi8>
  return
}

// CHECK: func.func @views(%arg0: memref<4x6xf32>, %arg1: memref<?xi8>, %arg2: memref<1xindex>, %arg3: index) {
// CHECK-NEXT: %subview = memref.subview %arg0[%arg3, 1] [1, 2] [1, 2] : memref<4x6xf32> to memref<2xf32, strided<[2], offset: ?>>
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4x6xf32> to memref<*xf32>
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %cast : memref<*xf32> to memref<*xf32, 3>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %cast to offset: [%arg3], sizes: [3], strides: [-1] : memref<*xf32> to memref<3xf32, strided<[-1], offset: ?>>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x6xf32> to memref<6x4xf32, #map>
// CHECK-NEXT: %view = memref.view %arg1[%arg3][%arg3] : memref<?xi8> to memref<?xf32>
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg2) : (memref<4x6xf32>, memref<1xindex>) -> memref<?xf32>
// CHECK-NEXT{LITERAL}: %expand_shape = memref.expand_shape %reshape [[0, 1]] output_shape [%arg3, 2] : memref<?xf32> into memref<?x2xf32>
// CHECK-NEXT{LITERAL}: %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<4x6xf32> into memref<24xf32>
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x6xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %cast : memref<*xf32> -> index
// CHECK-NEXT: %dim = memref.dim %cast, %arg3 : memref<*xf32>
// CHECK-NEXT: %0 = memref.rank %cast : memref<*xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @views(%m: memref<4x6xf32>, %bytes: memref<?xi8>, %sizes: memref<1xindex>, %i: index) {
  %0 = memref.subview %m[%i, 1] [1, 2] [1, 2] : memref<4x6xf32> to memref<2xf32, strided<[2], offset: ?>>
  %1 = memref.cast %m : memref<4x6xf32> to memref<*xf32>
  %2 = memref.memory_space_cast %1 : memref<*xf32> to memref<*xf32, 3>
  %3 = memref.reinterpret_cast %1 to offset: [%i], sizes: [3], strides: [-1] : memref<*xf32> to memref<3xf32, strided<[-1], offset: ?>>
  %4 = memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32, affine_map<(i, j) -> (i + j * 6)>>
  %5 = memref.view %bytes[%i][%i] : memref<?xi8> to memref<?xf32>
  %6 = memref.reshape %m(%sizes) : (memref<4x6xf32>, memref<1xindex>) -> memref<?xf32>
  %7 = memref.expand_shape %6 [[0, 1]] output_shape [%i, 2] : memref<?xf32> into memref<?x2xf32>
  %8 = memref.collapse_shape %m [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %9:6 = memref.extract_strided_metadata %m : memref<4x6xf32> -> memref<f32>, index, index, index, index, index
  %10 = memref.extract_aligned_pointer_as_index %1 : memref<*xf32> -> index
  %11 = memref.dim %1, %i : memref<*xf32>
  %12 = memref.rank %1 : memref<*xf32>
  return
}

// CHECK: func.func @tensors(%arg0: tensor<4x6xf32>, %arg1: tensor<3x1xindex>, %arg2: f32, %arg3: index) {
// CHECK-NEXT: %0 = tensor.empty(%arg3) : tensor<?xf32>
// CHECK-NEXT: %splat = tensor.splat %arg2[%arg3] : tensor<?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg3 : tensor<1xindex>
// CHECK-NEXT: %generated = tensor.generate %arg3 {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg2 : f32
// CHECK-NEXT: } : tensor<?xf32>
// CHECK-NEXT: %padded = tensor.pad %0 nofold low[1] high[%arg3] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg2 : f32
// CHECK-NEXT: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %0, %splat : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %extracted = tensor.extract %0[%arg3] : tensor<?xf32>
// CHECK-NEXT: %inserted = tensor.insert %extracted into %0[%arg3] : tensor<?xf32>
// CHECK-NEXT: %gather = tensor.gather %arg0[%arg1] gather_dims([0]) : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x6xf32>
// CHECK-NEXT: %scatter = tensor.scatter %gather into %arg0[%arg1] scatter_dims([0]) unique : (tensor<3x6xf32>, tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<4x6xf32>
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%arg3, 0] [1, %arg3] [1, 2] : tensor<4x6xf32> to tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, 0] [%arg3, 1] [1, 1] : tensor<?xf32> into tensor<4x6xf32>
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4x6xf32> to tensor<*xf32>
// CHECK-NEXT: %1 = tensor.bitcast %0 : tensor<?xf32> to tensor<?xui32>
// CHECK-NEXT: %reshape = tensor.reshape %cast(%from_elements) : (tensor<*xf32>, tensor<1xindex>) -> tensor<?xf32>
// CHECK-NEXT{LITERAL}: %expanded = tensor.expand_shape %reshape [[0, 1]] output_shape [2, %arg3] : tensor<?xf32> into tensor<2x?xf32>
// CHECK-NEXT{LITERAL}: %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
// CHECK-NEXT: %dim = tensor.dim %cast, %arg3 : tensor<*xf32>
// CHECK-NEXT: %rank = tensor.rank %cast : tensor<*xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @tensors(%t: tensor<4x6xf32>, %at: tensor<3x1xindex>, %x: f32, %i: index) {
  %0 = tensor.empty(%i) : tensor<?xf32>
  %1 = tensor.splat %x[%i] : tensor<?xf32>
  %2 = tensor.from_elements %i : tensor<1xindex>
  %3 = tensor.generate %i {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<?xf32>
  %4 = tensor.pad %0 nofold low[1] high[%i] {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %5 = tensor.concat dim(0) %0, %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %6 = tensor.extract %0[%i] : tensor<?xf32>
  %7 = tensor.insert %6 into %0[%i] : tensor<?xf32>
  %8 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x6xf32>
  %9 = tensor.scatter %8 into %t[%at] scatter_dims([0]) unique : (tensor<3x6xf32>, tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<4x6xf32>
  %10 = tensor.extract_slice %t[%i, 0] [1, %i] [1, 2] : tensor<4x6xf32> to tensor<?xf32>
  %11 = tensor.insert_slice %10 into %t[0, 0] [%i, 1] [1, 1] : tensor<?xf32> into tensor<4x6xf32>
  %12 = tensor.cast %t : tensor<4x6xf32> to tensor<*xf32>
  %13 = tensor.bitcast %0 : tensor<?xf32> to tensor<?xui32>
  %14 = tensor.reshape %12(%2) : (tensor<*xf32>, tensor<1xindex>) -> tensor<?xf32>
  %15 = tensor.expand_shape %14 [[0, 1]] output_shape [2, %i] : tensor<?xf32> into tensor<2x?xf32>
  %16 = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %17 = tensor.dim %12, %i : tensor<*xf32>
  %18 = tensor.rank %12 : tensor<*xf32>
  return
}
