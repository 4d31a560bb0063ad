// Rewrites that mlir-opt 22 makes and brogue must not.
// RUN: brogue opt %s --canonicalize --mlir-print-local-scope | filecheck %s

// A scalable dimension may be longer than it says.
// CHECK-LABEL: @scalable_sizes(
// CHECK-NEXT: %cst = arith.constant dense<4> : vector<[4]xindex>
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = vector.transfer_read %arg1[%c0], %arg0 : memref<8xf32>, vector<[4]xf32>
// CHECK-NEXT: %1 = vector.reduction <add>, %arg2 : vector<[1]xf32> into f32
// CHECK-NEXT: %2 = vector.step : vector<[4]xindex>
// CHECK-NEXT: %3 = arith.cmpi ult, %2, %cst : vector<[4]xindex>
// CHECK-NEXT: return %0, %1, %3 : vector<[4]xf32>, f32, vector<[4]xi1>
func.func @scalable_sizes(%s: f32, %q: memref<8xf32>, %h: vector<[1]xf32>) -> (vector<[4]xf32>, f32, vector<[4]xi1>) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %q[%c0], %s : memref<8xf32>, vector<[4]xf32>
  %1 = vector.reduction <add>, %h : vector<[1]xf32> into f32
  %2 = vector.step : vector<[4]xindex>
  %3 = arith.constant dense<4> : vector<[4]xindex>
  %4 = arith.cmpi ult, %2, %3 : vector<[4]xindex>
  return %0, %1, %4 : vector<[4]xf32>, f32, vector<[4]xi1>
}

// A negative index is out of bounds.
// CHECK-LABEL: @negative_start(
// CHECK-NEXT: %c-1 = arith.constant -1 : index
// CHECK-NEXT: %0 = vector.transfer_read %arg1[%c-1], %arg0 : memref<8xf32>, vector<4xf32>
// CHECK-NEXT: return %0 : vector<4xf32>
func.func @negative_start(%s: f32, %q: memref<8xf32>) -> vector<4xf32> {
  %0 = arith.constant -1 : index
  %1 = vector.transfer_read %q[%0], %s : memref<8xf32>, vector<4xf32>
  return %1 : vector<4xf32>
}

// With its lane masked off, a reduction gives `acc`, or else the neutral element.
// CHECK-LABEL: @masked_off_lane(
// CHECK-NEXT: %0 = vector.extract %arg2[0] : i1 from vector<1xi1>
// CHECK-NEXT: %1 = vector.extract %arg1[0] : f32 from vector<1xf32>
// CHECK-NEXT: %2 = arith.addf %arg0, %1 : f32
// CHECK-NEXT: %3 = arith.select %0, %2, %arg0 : f32
// CHECK-NEXT: %4 = vector.mask %arg2 { vector.reduction <add>, %arg1 : vector<1xf32> into f32 } : vector<1xi1> -> f32
// CHECK-NEXT: return %3, %4 : f32, f32
func.func @masked_off_lane(%s: f32, %u: vector<1xf32>, %k: vector<1xi1>) -> (f32, f32) {
  %0 = vector.mask %k { vector.multi_reduction <add>, %u, %s [0] : vector<1xf32> to f32 } : vector<1xi1> -> f32
  %1 = vector.mask %k { vector.reduction <add>, %u : vector<1xf32> into f32 } : vector<1xi1> -> f32
  return %0, %1 : f32, f32
}

// Only a sum can take in another term.
// CHECK-LABEL: @maximum_is_no_sum(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxnumf>} %arg0, %arg0, %cst : vector<4xf32>, vector<4xf32> into f32
// CHECK-NEXT: %1 = arith.addf %0, %arg1 : f32
// CHECK-NEXT: return %1 : f32
func.func @maximum_is_no_sum(%r: vector<4xf32>, %s: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxnumf>} %r, %r, %0 : vector<4xf32>, vector<4xf32> into f32
  %2 = arith.addf %1, %s : f32
  return %2 : f32
}

// The elements are a a b b, and one broadcast would give a b a b.
// CHECK-LABEL: @stretch_is_no_repeat(
// CHECK-NEXT: %0 = vector.shape_cast %arg0 : vector<2xf32> to vector<2x1xf32>
// CHECK-NEXT: %1 = vector.broadcast %0 : vector<2x1xf32> to vector<2x2xf32>
// CHECK-NEXT: %2 = vector.shape_cast %1 : vector<2x2xf32> to vector<2x2x1xf32>
// CHECK-NEXT: return %2 : vector<2x2x1xf32>
func.func @stretch_is_no_repeat(%c: vector<2xf32>) -> vector<2x2x1xf32> {
  %0 = vector.shape_cast %c : vector<2xf32> to vector<2x1xf32>
  %1 = vector.broadcast %0 : vector<2x1xf32> to vector<2x2xf32>
  %2 = vector.shape_cast %1 : vector<2x2xf32> to vector<2x2x1xf32>
  return %2 : vector<2x2x1xf32>
}

// The slice starts before the second insert, but reaches into it.
// CHECK-LABEL: @slice_overlaps_insert(
// CHECK-NEXT: %0 = vector.insert_strided_slice %arg2, %arg0 {offsets = [0], strides = [1]} : vector<3xf32> into vector<4xf32>
// CHECK-NEXT: %1 = vector.insert_strided_slice %arg1, %0 {offsets = [1], strides = [1]} : vector<1xf32> into vector<4xf32>
// CHECK-NEXT: %2 = vector.extract_strided_slice %1 {offsets = [0], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
// CHECK-NEXT: return %2 : vector<2xf32>
func.func @slice_overlaps_insert(%r: vector<4xf32>, %u: vector<1xf32>, %j: vector<3xf32>) -> vector<2xf32> {
  %0 = vector.insert_strided_slice %j, %r {offsets = [0], strides = [1]} : vector<3xf32> into vector<4xf32>
  %1 = vector.insert_strided_slice %u, %0 {offsets = [1], strides = [1]} : vector<1xf32> into vector<4xf32>
  %2 = vector.extract_strided_slice %1 {offsets = [0], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return %2 : vector<2xf32>
}

// A masked write leaves some of the earlier one, and a masked read gives padding.
// CHECK-LABEL: @masked_transfers(
// CHECK-NEXT: %0 = vector.transfer_write %arg0, %arg4[%arg2] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
// CHECK-NEXT: %1 = vector.mask %arg3 { vector.transfer_read %0[%arg2], %arg1 : tensor<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
// CHECK-NEXT: %2 = vector.broadcast %arg1 : f32 to vector<4xf32>
// CHECK-NEXT: %3 = vector.mask %arg3 { vector.transfer_write %2, %0[%arg2] : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
// CHECK-NEXT: return %1, %3 : vector<4xf32>, tensor<8xf32>
func.func @masked_transfers(%r: vector<4xf32>, %s: f32, %i: index, %m: vector<4xi1>, %t: tensor<8xf32>) -> (vector<4xf32>, tensor<8xf32>) {
  %0 = vector.transfer_write %r, %t[%i] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
  %1 = vector.mask %m { vector.transfer_read %0[%i], %s : tensor<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %2 = vector.broadcast %s : f32 to vector<4xf32>
  %3 = vector.mask %m { vector.transfer_write %2, %0[%i] : vector<4xf32>, tensor<8xf32> } : vector<4xi1> -> tensor<8xf32>
  return %1, %3 : vector<4xf32>, tensor<8xf32>
}

// `vector.load` cannot read with a stride.
// CHECK-LABEL: @strided_full_mask(
// CHECK-NEXT: %cst = arith.constant dense<true> : vector<4xi1>
// CHECK-NEXT: %0 = vector.maskedload %arg2[%arg1], %cst, %arg0 : memref<8xf32, strided<[2]>>, vector<4xi1>, vector<4xf32> into vector<4xf32>
// CHECK-NEXT: return %0 : vector<4xf32>
func.func @strided_full_mask(%r: vector<4xf32>, %i: index, %g: memref<8xf32, strided<[2]>>) -> vector<4xf32> {
  %0 = vector.constant_mask [4] : vector<4xi1>
  %1 = vector.maskedload %g[%i], %0, %r : memref<8xf32, strided<[2]>>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %1 : vector<4xf32>
}

// A huge splat is not spelled out.
// CHECK-LABEL: @insert_into_huge_splat(
// CHECK-NEXT: %c8_i8 = arith.constant 8 : i8
// CHECK-NEXT: %cst = arith.constant dense<7> : vector<1000000000xi8>
// CHECK-NEXT: %0 = vector.insert %c8_i8, %cst [2] : i8 into vector<1000000000xi8>
// CHECK-NEXT: return %0 : vector<1000000000xi8>
func.func @insert_into_huge_splat() -> vector<1000000000xi8> {
  %0 = arith.constant dense<7> : vector<1000000000xi8>
  %1 = arith.constant 7 : i8
  %2 = arith.constant 8 : i8
  %3 = vector.insert %1, %0[1] : i8 into vector<1000000000xi8>
  %4 = vector.insert %2, %3[2] : i8 into vector<1000000000xi8>
  return %4 : vector<1000000000xi8>
}
