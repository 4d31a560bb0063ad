// The ops below are spelled as they print, so a trip through the generic form must give this file back.
// RUN: brogue opt %s --mlir-print-op-generic | brogue opt | diff -B - <(grep -v '^//' %s)

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
#map3 = affine_map<(d0, d1) -> (0, d0)>
module {
  func.func @elements(%arg0: vector<2x4xf32>, %arg1: f32, %arg2: index, %arg3: vector<[8]xf32>, %arg4: vector<f32>) {
    %0 = vector.extract %arg0[%arg2] : vector<4xf32> from vector<2x4xf32>
    %1 = vector.extract %arg0[-1, %arg2] : f32 from vector<2x4xf32>
    %2 = vector.extract %arg4[] : f32 from vector<f32>
    %3 = vector.insert %arg1, %arg0 [1, %arg2] : f32 into vector<2x4xf32>
    %4:4 = vector.to_elements %0 : vector<4xf32>
    %5 = vector.from_elements %4#3, %arg1 : vector<2x1xf32>
    %6 = vector.scalable.insert %0, %arg3[4] : vector<4xf32> into vector<[8]xf32>
    %7 = vector.scalable.extract %arg3[2] : vector<[2]xf32> from vector<[8]xf32>
    %8 = vector.extract_strided_slice %arg0 {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
    %9 = vector.insert_strided_slice %0, %arg0 {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
    return
  }
  func.func @shapes(%arg0: vector<2x4xf32>, %arg1: vector<f32>) {
    %0 = vector.broadcast %arg1 : vector<f32> to vector<3x[4]xf32>
    %1 = vector.shape_cast %arg0 : vector<2x4xf32> to vector<8xf32>
    %2 = vector.bitcast %arg0 : vector<2x4xf32> to vector<2x2xindex>
    %3 = vector.transpose %arg0, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
    %4 = vector.shuffle %arg0, %arg0 [3, -1, 0] : vector<2x4xf32>, vector<2x4xf32>
    %5 = vector.interleave %arg1, %arg1 : vector<f32> -> vector<2xf32>
    %res1, %res2 = vector.deinterleave %arg0 : vector<2x4xf32> -> vector<2x2xf32>
    return
  }
  func.func @arithmetic(%arg0: vector<2x4xf32>, %arg1: vector<4xf32>, %arg2: vector<2xf32>, %arg3: f32, %arg4: vector<2x4xi1>) {
    %0 = vector.fma %arg1, %arg1, %arg1 : vector<4xf32>
    %1 = vector.reduction <maximumf>, %arg1, %arg3 fastmath<nnan> : vector<4xf32> into f32
    %2 = vector.multi_reduction <mul>, %arg0, %arg2 [1] : vector<2x4xf32> to vector<2xf32>
    %dest, %accumulated_value = vector.scan <add>, %arg0, %arg1 {inclusive = false, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
    %3 = vector.outerproduct %arg2, %arg1 : vector<2xf32>, vector<4xf32>
    %4 = vector.outerproduct %arg2, %arg3, %arg2 {kind = #vector.kind<minnumf>} : vector<2xf32>, f32
    %5 = vector.mask %arg4 { vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 {note} : vector<2x4xf32>, vector<4xf32> into vector<2xf32> } : vector<2x4xi1> -> vector<2xf32>
    return
  }
  func.func @memory(%arg0: memref<8x8xf32>, %arg1: tensor<?xf32>, %arg2: index, %arg3: vector<4xf32>) {
    %0 = vector.create_mask %arg2 : vector<4xi1>
    %1 = vector.constant_mask [3] : vector<4xi1>
    %2 = vector.step : vector<4xindex>
    %3 = vector.load %arg0[%arg2, %arg2] {alignment = 16 : i64, nontemporal = true} : memref<8x8xf32>, vector<2x4xf32>
    vector.store %arg3, %arg0[%arg2, %arg2] : memref<8x8xf32>, vector<4xf32>
    %4 = vector.maskedload %arg0[%arg2, %arg2], %0, %arg3 : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg0[%arg2, %arg2], %1, %arg3 : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
    %5 = vector.expandload %arg0[%arg2, %arg2], %0, %arg3 : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.compressstore %arg0[%arg2, %arg2], %1, %arg3 : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
    %6 = vector.gather %arg1[%arg2] [%2], %0, %arg3 : tensor<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %7 = vector.scatter %arg1[%arg2] [%2], %0, %arg3 : tensor<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
    %8 = vector.type_cast %arg0 : memref<8x8xf32> to memref<8xvector<8xf32>>
    return
  }
  func.func @transfers(%arg0: memref<8x8xf32>, %arg1: tensor<?xf32>, %arg2: memref<?xvector<4xf32>>, %arg3: index, %arg4: vector<4xf32>, %arg5: f32, %arg6: vector<4xi1>) {
    %0 = vector.transfer_read %arg0[%arg3, %arg3], %arg5, %arg6 {in_bounds = [true, false], permutation_map = #map3} : memref<8x8xf32>, vector<3x4xf32>
    %1 = vector.transfer_read %arg2[%arg3], %arg4 : memref<?xvector<4xf32>>, vector<2x4xf32>
    %2 = vector.transfer_write %arg4, %arg1[%arg3], %arg6 : vector<4xf32>, tensor<?xf32>
    %3 = vector.mask %arg6, %arg4 { vector.transfer_read %arg1[%arg3], %arg5 : tensor<?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    vector.mask %arg6 { vector.transfer_write %arg4, %arg0[%arg3, %arg3] : vector<4xf32>, memref<8x8xf32> } {note} : vector<4xi1>
    %4 = vector.mask %arg6 { vector.yield %arg4 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    return
  }
  func.func @machine() {
    %vscale = vector.vscale
    vector.print %vscale : index punctuation <comma>
    vector.print str "done"
    vector.print
    return
  }
}
