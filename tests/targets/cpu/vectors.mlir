// The expected lines are what mlir-runner prints.
// RUN: brogue run %s -O2 --entry-point-result=void | filecheck %s --match-full-lines

memref.global "private" @grid : memref<3x5xf32> = dense<[[0., 1., 2., 3., 4.], [5., 6., 7., 8., 9.], [10., 11., 12., 13., 14.]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant -1.0 : f32
  %grid = memref.get_global @grid : memref<3x5xf32>
  %a = vector.load %grid[%c1, %c1] : memref<3x5xf32>, vector<3xf32>
  %m = vector.transfer_read %grid[%c0, %c2], %pad : memref<3x5xf32>, vector<2x3xf32>
  vector.print %m : vector<2x3xf32>
  %t = vector.transpose %m, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  %zero = arith.constant dense<0.5> : vector<2x2xf32>
  %product = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
      affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
    %m, %t, %zero : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.print %product : vector<2x2xf32>
  %row = vector.extract %t[1] : vector<2xf32> from vector<3x2xf32>
  %outer = vector.outerproduct %row, %a, %m : vector<2xf32>, vector<3xf32>
  %fused = vector.fma %outer, %m, %m : vector<2x3xf32>
  vector.print %fused : vector<2x3xf32>
  %mask = vector.create_mask %c2 : vector<3xi1>
  %least = vector.mask %mask { vector.reduction <maxnumf>, %a : vector<3xf32> into f32 } : vector<3xi1> -> f32
  vector.print %least : f32
  %corner = vector.create_mask %c1, %c2 : vector<2x3xi1>
  vector.print %corner : vector<2x3xi1>
  %fixed = vector.constant_mask [2, 1] : vector<2x3xi1>
  %picked = arith.select %fixed, %m, %outer : vector<2x3xi1>, vector<2x3xf32>
  vector.print %picked : vector<2x3xf32>
  %mixed = vector.shuffle %m, %outer [3, 0] : vector<2x3xf32>, vector<2x3xf32>
  %flat = vector.shape_cast %mixed : vector<2x3xf32> to vector<6xf32>
  vector.print %flat : vector<6xf32>
  %even, %odd = vector.deinterleave %flat : vector<6xf32> -> vector<3xf32>
  %woven = vector.interleave %odd, %even : vector<3xf32> -> vector<6xf32>
  vector.print %woven : vector<6xf32>
  %bits = vector.bitcast %row : vector<2xf32> to vector<4xi16>
  vector.print %bits : vector<4xi16>
  %slice = vector.extract_strided_slice %m {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xf32> to vector<2x2xf32>
  %patched = vector.insert_strided_slice %slice, %t {offsets = [1, 0], strides = [1, 1]} : vector<2x2xf32> into vector<3x2xf32>
  vector.print %patched : vector<3x2xf32>
  %step = vector.step : vector<3xindex>
  %twice = arith.addi %step, %step : vector<3xindex>
  %gathered = vector.gather %grid[%c2, %c0] [%twice], %mask, %a : memref<3x5xf32>, vector<3xindex>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.print %gathered : vector<3xf32>
  vector.scatter %grid[%c0, %c0] [%twice], %mask, %a : memref<3x5xf32>, vector<3xindex>, vector<3xi1>, vector<3xf32>
  %ends = arith.constant dense<[true, false, true]> : vector<3xi1>
  %spread = vector.expandload %grid[%c2, %c1], %ends, %a : memref<3x5xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.compressstore %grid[%c1, %c0], %ends, %spread : memref<3x5xf32>, vector<3xi1>, vector<3xf32>
  %tail = vector.maskedload %grid[%c2, %c3], %mask, %a : memref<3x5xf32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  vector.maskedstore %grid[%c1, %c2], %ends, %tail : memref<3x5xf32>, vector<3xi1>, vector<3xf32>
  %e:2 = vector.to_elements %row : vector<2xf32>
  %swapped = vector.from_elements %e#1, %e#0 : vector<2xf32>
  vector.store %swapped, %grid[%c2, %c0] : memref<3x5xf32>, vector<2xf32>
  %all = vector.transfer_read %grid[%c0, %c0], %pad : memref<3x5xf32>, vector<3x5xf32>
  vector.print %all : vector<3x5xf32>
  return
}

// CHECK: ( ( 2, 3, 4 ), ( 7, 8, 9 ) )
// CHECK-NEXT: ( ( 29.5, 74.5 ), ( 74.5, 194.5 ) )
// CHECK-NEXT: ( ( 42, 75, 116 ), ( 392, 520, 666 ) )
// CHECK-NEXT: 7
// CHECK-NEXT: ( ( 1, 1, 0 ), ( 0, 0, 0 ) )
// CHECK-NEXT: ( ( 2, 24, 28 ), ( 7, 64, 73 ) )
// CHECK-NEXT: ( 55, 64, 73, 2, 3, 4 )
// CHECK-NEXT: ( 64, 55, 2, 73, 4, 3 )
// CHECK-NEXT: ( 0, 16448, 0, 16640 )
// CHECK-NEXT: ( ( 2, 7 ), ( 3, 4 ), ( 8, 9 ) )
// CHECK-NEXT: ( 10, 12, 8 )
// CHECK-NEXT: ( ( 6, 1, 7, 3, 4 ), ( 11, 12, 13, 8, 8 ), ( 8, 3, 12, 13, 14 ) )
