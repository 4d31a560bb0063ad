// RUN: brogue opt --canonicalize %s | filecheck %s

!v = tensor<4xf32>
!any = tensor<?xf32>
#same = affine_map<(i) -> (i)>
#diagonal = affine_map<(i) -> (i, i)>

// CHECK-LABEL: @sizes_spread
// CHECK: linalg.add ins(%arg0, %{{.*}} : tensor<4xf32>, tensor<4xf32>) outs(%{{.*}} : tensor<4xf32>) -> tensor<4xf32>
func.func @sizes_spread(%a: !v, %b: !any) -> !any {
  %vague = tensor.cast %a : !v to !any
  %0 = linalg.add ins(%vague, %b : !any, !any) outs(%b : !any) -> !any
  return %0 : !any
}

// CHECK-LABEL: @size_from_a_user
// CHECK: %[[R:.*]] = linalg.exp {{.*}} -> tensor<4xf32>
// CHECK-NEXT: return %[[R]]
func.func @size_from_a_user(%a: !any) -> !v {
  %0 = linalg.exp ins(%a : !any) outs(%a : !any) -> !any
  %1 = tensor.cast %0 : !any to !v
  return %1 : !v
}

// CHECK-LABEL: @contradiction_stays_valid
// CHECK: tensor.cast %arg0 : tensor<3xf32> to tensor<?xf32>
func.func @contradiction_stays_valid(%a: tensor<3xf32>, %b: !v) -> !v {
  %vague = tensor.cast %a : tensor<3xf32> to !any
  %0 = linalg.exp ins(%vague : !any) outs(%b : !v) -> !v
  return %0 : !v
}

// CHECK-LABEL: @buffers
// CHECK-NEXT: linalg.fill ins(%arg2 : f32) outs(%arg0 : memref<4xf32>)
// CHECK-NEXT: return
func.func @buffers(%a: memref<4xf32>, %none: memref<0xf32>, %x: f32) {
  %vague = memref.cast %a : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%vague : memref<?xf32>)
  linalg.fill ins(%x : f32) outs(%none : memref<0xf32>)
  linalg.copy ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// CHECK-LABEL: @identities
// CHECK-NEXT: %[[DIAGONAL:.*]] = linalg.generic {{.*}} ins(%arg2
// CHECK: return %arg0, %[[DIAGONAL]]
func.func @identities(%a: !v, %b: !v, %c: tensor<4x4xf32>, %d: tensor<4x4xf32>) -> (!v, tensor<4x4xf32>) {
  %0 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]} ins(%a : !v) outs(%b : !v) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> !v
  %1 = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]} ins(%c : tensor<4x4xf32>) outs(%d : tensor<4x4xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<4x4xf32>
  return %0, %1 : !v, tensor<4x4xf32>
}

// CHECK-LABEL: @only_trip
// CHECK: %[[ZERO:.*]] = arith.constant 0 : index
// CHECK: linalg.yield %[[ZERO]]
func.func @only_trip(%a: memref<1xindex>) {
  linalg.map outs(%a : memref<1xindex>) (%old: index) {
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// CHECK-LABEL: @uses_of_a_fill
// CHECK: %[[CONVERTED:.*]] = linalg.copy
// CHECK: return %arg1, %[[CONVERTED]]
func.func @uses_of_a_fill(%a: !v, %x: f32, %i: index, %half: tensor<4xf16>) -> (f32, tensor<4xf16>) {
  %0 = linalg.fill ins(%x : f32) outs(%a : !v) -> !v
  %1 = tensor.extract %0[%i] : !v
  %2 = linalg.copy ins(%0 : !v) outs(%half : tensor<4xf16>) -> tensor<4xf16>
  return %1, %2 : f32, tensor<4xf16>
}

// CHECK-LABEL: @strided_insertion
// CHECK: tensor.insert_slice %arg0 into %{{.*}}[5] [4] [2]
func.func @strided_insertion(%a: !v, %b: tensor<16xf32>, %x: f32) -> tensor<16xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%b : tensor<16xf32>) -> tensor<16xf32>
  %1 = tensor.pad %a low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : !v to tensor<6xf32>
  %2 = tensor.insert_slice %1 into %0[1] [6] [2] : tensor<6xf32> into tensor<16xf32>
  return %2 : tensor<16xf32>
}

// CHECK-LABEL: @packed_splats
// CHECK: %[[ONES:.*]] = arith.constant dense<1.000000e+00> : tensor<2x3xf32>
// CHECK: %[[PADDED:.*]] = linalg.pack
// CHECK: return %[[ONES]], %[[PADDED]]
func.func @packed_splats(%p: tensor<2x3xf32>, %unknown: f32) -> (tensor<2x3xf32>, tensor<2x3xf32>) {
  %ones = arith.constant dense<1.0> : !v
  %one = arith.constant 1.0 : f32
  %0 = linalg.pack %ones padding_value(%one : f32) inner_dims_pos = [0] inner_tiles = [3] into %p : !v -> tensor<2x3xf32>
  %1 = linalg.pack %ones padding_value(%unknown : f32) inner_dims_pos = [0] inner_tiles = [3] into %p : !v -> tensor<2x3xf32>
  return %0, %1 : tensor<2x3xf32>, tensor<2x3xf32>
}

// CHECK-LABEL: @pack_and_back
// CHECK-NEXT: return %arg0
func.func @pack_and_back(%a: !v, %p: tensor<2x2xf32>, %x: f32) -> !v {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [2] into %p : !v -> tensor<2x2xf32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %a : tensor<2x2xf32> -> !v
  return %1 : !v
}

// CHECK-LABEL: @slice_of_unpack
// CHECK-NEXT: %[[DEST:.*]] = tensor.extract_slice %arg0[0] [3] [1]
// CHECK-NEXT: linalg.unpack {{.*}} into %[[DEST]] : tensor<2x2xf32> -> tensor<3xf32>
func.func @slice_of_unpack(%a: !v, %p: tensor<2x2xf32>) -> tensor<3xf32> {
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %a : tensor<2x2xf32> -> !v
  %1 = tensor.extract_slice %0[0] [3] [1] : !v to tensor<3xf32>
  return %1 : tensor<3xf32>
}
