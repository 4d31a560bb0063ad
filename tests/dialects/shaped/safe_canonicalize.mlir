// RUN: brogue opt --canonicalize %s | filecheck %s

// Here mlir-opt 22 changes what the program means, or makes invalid IR.

// CHECK-LABEL: @slice_keeps_its_dimensions
// CHECK: tensor.extract_slice %arg0[0, 0, 0] [1, 4, 1] [1, 1, 1] : tensor<2x4x3xi32> to tensor<1x4xi32>
func.func @slice_keeps_its_dimensions(%t: tensor<2x4x3xi32>) -> tensor<?x?xi32> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = tensor.extract_slice %t[0, 0, 0] [%c1, %c4, 1] [1, 1, 1] : tensor<2x4x3xi32> to tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// CHECK-LABEL: @same_type_with_another_stride
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast
// CHECK: return %[[VIEW]]
func.func @same_type_with_another_stride(%m: memref<4xf32, strided<[?]>>, %s: index) -> memref<4xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%s] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %0 : memref<4xf32, strided<[?]>>
}

// CHECK-LABEL: @element_read_before_a_store
// CHECK: tensor.generate
// CHECK: memref.store
// CHECK-NEXT: tensor.extract
func.func @element_read_before_a_store(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %0 = tensor.generate {
  ^bb0(%j: index):
    %old = memref.load %m[%j] : memref<4xf32>
    tensor.yield %old : f32
  } : tensor<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}

// CHECK-LABEL: @negative_border_shifts
// CHECK: tensor.pad
func.func @negative_border_shifts(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %0 = tensor.pad %t low[-1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}
