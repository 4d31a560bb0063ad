// RUN: brogue opt --allow-unregistered-dialect --canonicalize %s | filecheck %s

// CHECK: func.func @huge_splats(%arg0: tensor<2x1xindex>) -> (tensor<1000000000000000000xf32>, tensor<999999999x3xf32>, tensor<2x1000000000xf32>, f32) {
// CHECK-NEXT: %cst = arith.constant dense<1.500000e+00> : tensor<1000000000000000000xf32>
// CHECK-NEXT: %cst_0 = arith.constant dense<1.500000e+00> : tensor<999999999x3xf32>
// CHECK-NEXT: %cst_1 = arith.constant dense<1.500000e+00> : tensor<2x1000000000xf32>
// CHECK-NEXT: %cst_2 = arith.constant 1.500000e+00 : f32
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2 : tensor<1000000000000000000xf32>, tensor<999999999x3xf32>, tensor<2x1000000000xf32>, f32
// CHECK-NEXT: }
func.func @huge_splats(%i: tensor<2x1xindex>) -> (tensor<1000000000000000000xf32>, tensor<999999999x3xf32>, tensor<2x1000000000xf32>, f32) {
  %c7 = arith.constant 7 : index
  %x = arith.constant 1.5 : f32
  %0 = tensor.splat %x : tensor<1000000000x1000000000xf32>
  %1 = tensor.insert %x into %0[%c7, %c7] : tensor<1000000000x1000000000xf32>
  %2 = tensor.collapse_shape %1 [[0, 1]] : tensor<1000000000x1000000000xf32> into tensor<1000000000000000000xf32>
  %3 = tensor.extract_slice %1[1, 1] [999999999, 3] [1, 1] : tensor<1000000000x1000000000xf32> to tensor<999999999x3xf32>
  %4 = tensor.gather %1[%i] gather_dims([0]) : (tensor<1000000000x1000000000xf32>, tensor<2x1xindex>) -> tensor<2x1000000000xf32>
  %5 = tensor.extract %1[%c7, %c7] : tensor<1000000000x1000000000xf32>
  return %2, %3, %4, %5 : tensor<1000000000000000000xf32>, tensor<999999999x3xf32>, tensor<2x1000000000xf32>, f32
}

// CHECK: func.func @elements(%arg0: tensor<4xi32>, %arg1: i32, %arg2: index) -> (i32, i32, i32, i32, index) {
// CHECK-NEXT: %c5 = arith.constant 5 : index
// CHECK-NEXT: %cst = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
// CHECK-NEXT: %c8_i32 = arith.constant 8 : i32
// CHECK-NEXT: %extracted = tensor.extract %cst[%c5] : tensor<3xi32>
// CHECK-NEXT: %inserted = tensor.insert %arg1 into %arg0[%arg2] : tensor<4xi32>
// CHECK-NEXT: %extracted_0 = tensor.extract %inserted[%arg2] : tensor<4xi32>
// CHECK-NEXT: %extracted_1 = tensor.extract %arg0[%arg2] : tensor<4xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted_1 : i32 to index
// CHECK-NEXT: return %c8_i32, %extracted, %extracted_0, %arg1, %0 : i32, i32, i32, i32, index
// CHECK-NEXT: }
func.func @elements(%t: tensor<4xi32>, %x: i32, %i: index) -> (i32, i32, i32, i32, index) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %listed = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
  %0 = tensor.extract %listed[%c1] : tensor<3xi32>
  %1 = tensor.extract %listed[%c5] : tensor<3xi32>
  %2 = tensor.insert %x into %t[%i] : tensor<4xi32>
  %3 = tensor.extract %2[%i] : tensor<4xi32>
  %4 = tensor.insert %x into %t[%c1] : tensor<4xi32>
  %5 = tensor.extract %4[%c1] : tensor<4xi32>
  %6 = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  %7 = tensor.extract %6[%i] : tensor<4xindex>
  return %0, %1, %3, %5, %7 : i32, i32, i32, i32, index
}

// CHECK: func.func @complex_elements() -> tensor<2xcomplex<i32>> {
// CHECK-NEXT: %cst = arith.constant dense<[(3,4), (1,2)]> : tensor<2xcomplex<i32>>
// CHECK-NEXT: return %cst : tensor<2xcomplex<i32>>
// CHECK-NEXT: }
func.func @complex_elements() -> tensor<2xcomplex<i32>> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = arith.constant dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i32>>
  %1 = tensor.extract %0[%c0] : tensor<2xcomplex<i32>>
  %2 = tensor.extract %0[%c1] : tensor<2xcomplex<i32>>
  %3 = tensor.from_elements %2, %1 : tensor<2xcomplex<i32>>
  return %3 : tensor<2xcomplex<i32>>
}

// CHECK: func.func @empty(%arg0: index) -> (tensor<4x?xf32, "tag">, tensor<?x3xf32>, index, index) {
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = tensor.empty(%arg0) : tensor<?x3xf32, "tag">
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<?x3xf32, "tag"> to tensor<4x?xf32, "tag">
// CHECK-NEXT: %1 = tensor.empty(%arg0) : tensor<?x3xf32>
// CHECK-NEXT: return %cast, %1, %arg0, %c2 : tensor<4x?xf32, "tag">, tensor<?x3xf32>, index, index
// CHECK-NEXT: }
func.func @empty(%n: index) -> (tensor<4x?xf32, "tag">, tensor<?x3xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %0 = tensor.empty(%n, %c3) : tensor<?x?xf32, "tag">
  %1 = tensor.cast %0 : tensor<?x?xf32, "tag"> to tensor<4x?xf32, "tag">
  %2 = tensor.empty(%n, %n) : tensor<?x?xf32>
  %3 = tensor.cast %2 : tensor<?x?xf32> to tensor<?x3xf32>
  %4 = tensor.dim %2, %c0 : tensor<?x?xf32>
  %5 = tensor.rank %2 : tensor<?x?xf32>
  return %1, %3, %4, %5 : tensor<4x?xf32, "tag">, tensor<?x3xf32>, index, index
}

// CHECK: func.func @casts(%arg0: tensor<?xi32>) -> (tensor<?xi32>, tensor<4xi32>, tensor<?xf32>) {
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?xi32> to tensor<4xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %cast : tensor<4xi32> to tensor<?xi32>
// CHECK-NEXT: %cast_1 = tensor.cast %arg0 : tensor<?xi32> to tensor<4xi32>
// CHECK-NEXT: %0 = tensor.bitcast %arg0 : tensor<?xi32> to tensor<?xf32>
// CHECK-NEXT: return %cast_0, %cast_1, %0 : tensor<?xi32>, tensor<4xi32>, tensor<?xf32>
// CHECK-NEXT: }
func.func @casts(%t: tensor<?xi32>) -> (tensor<?xi32>, tensor<4xi32>, tensor<?xf32>) {
  %0 = tensor.cast %t : tensor<?xi32> to tensor<4xi32>
  %1 = tensor.cast %0 : tensor<4xi32> to tensor<?xi32>
  %2 = tensor.cast %t : tensor<?xi32> to tensor<*xi32>
  %3 = tensor.cast %2 : tensor<*xi32> to tensor<4xi32>
  %4 = tensor.bitcast %t : tensor<?xi32> to tensor<?xui32>
  %5 = tensor.bitcast %4 : tensor<?xui32> to tensor<?xf32>
  return %1, %3, %5 : tensor<?xi32>, tensor<4xi32>, tensor<?xf32>
}

// CHECK: func.func @orthogonal_pads(%arg0: tensor<32x32xf32>, %arg1: index, %arg2: index, %arg3: index) -> tensor<8x4xf32> {
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[2, 5] [%arg1, %arg2] [1, 1] : tensor<32x32xf32> to tensor<?x?xf32>
// CHECK-NEXT: %padded = tensor.pad %extracted_slice nofold low[0, 0] high[%arg3, %arg3] {
// CHECK-NEXT: ^bb0(%arg4: index, %arg5: index):
// CHECK-NEXT: tensor.yield %cst : f32
// CHECK-NEXT: } : tensor<?x?xf32> to tensor<8x4xf32>
// CHECK-NEXT: return %padded : tensor<8x4xf32>
// CHECK-NEXT: }
func.func @orthogonal_pads(%t: tensor<32x32xf32>, %n: index, %m: index, %rest: index) -> tensor<8x4xf32> {
  %zero = arith.constant 0.0 : f32
  %0 = tensor.extract_slice %t[2, 0] [%n, 32] [1, 1] : tensor<32x32xf32> to tensor<?x32xf32>
  %1 = tensor.pad %0 low[0, 0] high[%rest, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x32xf32> to tensor<8x32xf32>
  %2 = tensor.extract_slice %1[0, 5] [8, %m] [1, 1] : tensor<8x32xf32> to tensor<8x?xf32>
  %3 = tensor.pad %2 nofold low[0, 0] high[0, %rest] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<8x?xf32> to tensor<8x4xf32>
  return %3 : tensor<8x4xf32>
}

// CHECK: func.func @parallel_insert(%arg0: tensor<?xf32>, %arg1: tensor<8xf32>) -> tensor<8xf32> {
// CHECK-NEXT: %0 = scf.forall (%arg2) in (8) shared_outs(%arg3 = %arg1) -> (tensor<8xf32>) {
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?xf32> to tensor<1xf32>
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %cast into %arg3[%arg2] [1] [1] : tensor<1xf32> into tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<8xf32>
// CHECK-NEXT: }
func.func @parallel_insert(%part: tensor<?xf32>, %whole: tensor<8xf32>) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %0 = scf.forall (%i) in (8) shared_outs(%out = %whole) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [%c1] [%c1] : tensor<?xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

// CHECK: func.func @slice_stays_in_bounds(%arg0: tensor<4xf32>) -> tensor<2xf32> {
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%c3] [2] [1] : tensor<4xf32> to tensor<2xf32>
// CHECK-NEXT: return %extracted_slice : tensor<2xf32>
// CHECK-NEXT: }
func.func @slice_stays_in_bounds(%t: tensor<4xf32>) -> tensor<2xf32> {
  %c3 = arith.constant 3 : index
  %0 = tensor.extract_slice %t[%c3] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %0 : tensor<2xf32>
}
