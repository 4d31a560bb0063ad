// What the random programs of test_vector_meaning.py do not reach.
// RUN: brogue opt %s --canonicalize --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: @poison_position(
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: return %0 : f32
func.func @poison_position(%r: vector<4xf32>, %c: vector<2xf32>) -> f32 {
  %c-1 = arith.constant -1 : index
  %0 = vector.extract %r[%c-1] : f32 from vector<4xf32>
  return %0 : f32
}

// CHECK-LABEL: @zero_dimensional(
// CHECK-NEXT: %0 = vector.broadcast %arg0 : f32 to vector<1xf32>
// CHECK-NEXT: return %0 : vector<1xf32>
func.func @zero_dimensional(%s: f32, %z: vector<f32>) -> vector<1xf32> {
  %0 = vector.insert %s, %z[] : f32 into vector<f32>
  %1 = vector.shuffle %z, %0 [1] : vector<f32>, vector<f32>
  return %1 : vector<1xf32>
}

// CHECK-LABEL: @shuffle_with_poison(
// CHECK-NEXT: %cst = arith.constant dense<[5, 4, 4]> : vector<3xi8>
// CHECK-NEXT: return %cst : vector<3xi8>
func.func @shuffle_with_poison() -> vector<3xi8> {
  %0 = arith.constant dense<[4, 5]> : vector<2xi8>
  %1 = ub.poison : vector<2xi8>
  %2 = vector.shuffle %1, %0 [3, -1, 0] : vector<2xi8>, vector<2xi8>
  return %2 : vector<3xi8>
}

// CHECK-LABEL: @widen_splats(
// CHECK-NEXT: %cst = arith.constant dense<-33686019> : vector<2xi32>
// CHECK-NEXT: %cst_0 = arith.constant dense<0.00782680511> : vector<1xf32>
// CHECK-NEXT: return %cst, %cst_0 : vector<2xi32>, vector<1xf32>
func.func @widen_splats() -> (vector<2xi32>, vector<1xf32>) {
  %0 = arith.constant dense<-3> : vector<8xi8>
  %1 = vector.bitcast %0 : vector<8xi8> to vector<2xi32>
  %2 = arith.constant dense<1.0> : vector<2xf16>
  %3 = vector.bitcast %2 : vector<2xf16> to vector<1xf32>
  return %1, %3 : vector<2xi32>, vector<1xf32>
}

// CHECK-LABEL: @huge_splat(
// CHECK-NEXT: %cst = arith.constant dense<7> : vector<1000000000xi8>
// CHECK-NEXT: return %cst : vector<1000000000xi8>
func.func @huge_splat(%i: index) -> vector<1000000000xi8> {
  %0 = arith.constant dense<7> : vector<1000000000x1000000000xi8>
  %1 = vector.transpose %0, [1, 0] : vector<1000000000x1000000000xi8> to vector<1000000000x1000000000xi8>
  %2 = vector.extract %1[%i] : vector<1000000000xi8> from vector<1000000000x1000000000xi8>
  return %2 : vector<1000000000xi8>
}

// CHECK-LABEL: @whole_scalable_mask(
// CHECK-NEXT: %cst = arith.constant dense<true> : vector<[4]xi1>
// CHECK-NEXT: return %cst : vector<[4]xi1>
func.func @whole_scalable_mask() -> vector<[4]xi1> {
  %0 = vector.vscale
  %1 = arith.constant 4 : index
  %2 = arith.muli %0, %1 : index
  %3 = vector.create_mask %2 : vector<[4]xi1>
  return %3 : vector<[4]xi1>
}

// CHECK-LABEL: @lanes_below_bound(
// CHECK-NEXT: %cst = arith.constant dense<true> : vector<4xi1>
// CHECK-NEXT: %cst_0 = arith.constant dense<3> : vector<4xindex>
// CHECK-NEXT: %0 = vector.step : vector<4xindex>
// CHECK-NEXT: %1 = arith.cmpi ult, %0, %cst_0 : vector<4xindex>
// CHECK-NEXT: return %cst, %1 : vector<4xi1>, vector<4xi1>
func.func @lanes_below_bound() -> (vector<4xi1>, vector<4xi1>) {
  %0 = vector.step : vector<4xindex>
  %1 = arith.constant dense<3> : vector<4xindex>
  %2 = arith.cmpi ule, %0, %1 : vector<4xindex>
  %3 = arith.cmpi ult, %0, %1 : vector<4xindex>
  return %2, %3 : vector<4xi1>, vector<4xi1>
}

// CHECK-LABEL: @known_masks(
// CHECK-NEXT: %0 = vector.load %arg3[%arg1] : memref<8xf32>, vector<4xf32>
// CHECK-NEXT: vector.maskedstore %arg3[%arg1], %arg2, %0 : memref<8xf32>, vector<4xi1>, vector<4xf32>
// CHECK-NEXT: return
func.func @known_masks(%r: vector<4xf32>, %i: index, %m: vector<4xi1>, %q: memref<8xf32>) {
  %on = vector.constant_mask [4] : vector<4xi1>
  %off = vector.constant_mask [0] : vector<4xi1>
  %0 = memref.cast %q : memref<8xf32> to memref<?xf32>
  %1 = vector.step : vector<4xindex>
  %2 = vector.gather %0[%i][%1], %on, %r : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %q[%i], %off, %2 : memref<8xf32>, vector<4xi1>, vector<4xf32>
  vector.scatter %q[%i][%1], %m, %2 : memref<8xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32>
  return
}

// CHECK-LABEL: @empty_mask(
// CHECK-NEXT: %0 = vector.broadcast %arg1 : f32 to vector<4xf32>
// CHECK-NEXT: %1 = arith.select %arg2, %arg0, %0 : vector<4xi1>, vector<4xf32>
// CHECK-NEXT: return %1 : vector<4xf32>
func.func @empty_mask(%r: vector<4xf32>, %s: f32, %m: vector<4xi1>) -> vector<4xf32> {
  %0 = vector.broadcast %s : f32 to vector<4xf32>
  %1 = vector.mask %m, %0 { vector.yield %r : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %1 : vector<4xf32>
}

// CHECK-LABEL: @reduce_one_lane(
// CHECK-NEXT: %0 = vector.extract %arg2[0] : i1 from vector<1xi1>
// CHECK-NEXT: %1 = vector.extract %arg1[0] : f32 from vector<1xf32>
// CHECK-NEXT: %2 = arith.mulf %1, %arg0 fastmath<nsz> : f32
// CHECK-NEXT: %3 = arith.select %0, %2, %arg0 : f32
// CHECK-NEXT: return %3 : f32
func.func @reduce_one_lane(%s: f32, %u: vector<1xf32>, %k: vector<1xi1>) -> f32 {
  %0 = vector.mask %k { vector.reduction <mul>, %u, %s fastmath<nsz> : vector<1xf32> into f32 } : vector<1xi1> -> f32
  return %0 : f32
}

// CHECK-LABEL: @sum_in_contraction(
// CHECK-NEXT: %0 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 : vector<4xf32>, vector<4xf32> into f32
// CHECK-NEXT: return %0 : f32
func.func @sum_in_contraction(%r: vector<4xf32>, %s: f32) -> f32 {
  %0 = arith.constant 0.0 : f32
  %1 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %r, %r, %0 : vector<4xf32>, vector<4xf32> into f32
  %2 = arith.addf %s, %1 : f32
  return %2 : f32
}

// CHECK-LABEL: @write_through_cast(
// CHECK-NEXT: %0 = vector.transfer_write %arg0, %arg2[%arg1] : vector<4xf32>, tensor<8xf32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast : tensor<?xf32>
func.func @write_through_cast(%r: vector<4xf32>, %i: index, %t: tensor<8xf32>) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = vector.transfer_write %r, %0[%i] : vector<4xf32>, tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @write_into_slice(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg2[2] [%arg1] [1] : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: %0 = vector.transfer_write %arg0, %extracted_slice[%c0] : vector<4xf32>, tensor<?xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %0 into %arg2[2] [%arg1] [1] : tensor<?xf32> into tensor<8xf32>
// CHECK-NEXT: return %inserted_slice : tensor<8xf32>
func.func @write_into_slice(%r: vector<4xf32>, %i: index, %t: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %0 = tensor.empty() : tensor<4xf32>
  %1 = vector.transfer_write %r, %0[%c0] : vector<4xf32>, tensor<4xf32>
  %2 = tensor.extract_slice %1[0] [%i] [1] : tensor<4xf32> to tensor<?xf32>
  %3 = tensor.insert_slice %2 into %t[2] [%i] [1] : tensor<?xf32> into tensor<8xf32>
  return %3 : tensor<8xf32>
}
