// Accesses and reductions at the edges, with the same values before and after folding.
// RUN: brogue run %s | filecheck %s --match-full-lines
// RUN: brogue opt %s --inline | brogue run -O2 | filecheck %s --match-full-lines

memref.global "private" @grid : memref<2x3xi24> = dense<[[1, -2, 3], [4, 5, -6]]>
memref.global "private" @flags : memref<4xi1> = dense<[true, false, true, true]>
memref.global "private" @long : memref<3xf80> = dense<[1.5, 2.5, 3.5]>
memref.global "private" @numbers : memref<5xf32> = dense<[1.0, 2.0, 3.0, 4.0, 5.0]>

func.func @whole_vectors() {
  %c1 = arith.constant 1 : index
  %grid = memref.get_global @grid : memref<2x3xi24>
  %cast = vector.type_cast %grid : memref<2x3xi24> to memref<vector<2x3xi24>>
  %all = memref.load %cast[] : memref<vector<2x3xi24>>
  // CHECK: ( ( 1, -2, 3 ), ( 4, 5, -6 ) )
  vector.print %all : vector<2x3xi24>
  %rows = vector.type_cast %grid : memref<2x3xi24> to memref<2xvector<3xi24>>
  %new = arith.constant dense<[7, 8, 9]> : vector<3xi24>
  vector.store %new, %rows[%c1] : memref<2xvector<3xi24>>, vector<3xi24>
  %eight = memref.load %grid[%c1, %c1] : memref<2x3xi24>
  // CHECK-NEXT: 8
  vector.print %eight : i24
  return
}

func.func @padded_elements() {
  %c0 = arith.constant 0 : index
  %flags = memref.get_global @flags : memref<4xi1>
  %bits = vector.load %flags[%c0] : memref<4xi1>, vector<4xi1>
  // CHECK-NEXT: ( 1, 0, 1, 1 )
  vector.print %bits : vector<4xi1>
  %long = memref.get_global @long : memref<3xf80>
  %wide = vector.load %long[%c0] : memref<3xf80>, vector<3xf80>
  %short = arith.truncf %wide : vector<3xf80> to vector<3xf64>
  // CHECK-NEXT: ( 1.5, 2.5, 3.5 )
  vector.print %short : vector<3xf64>
  return
}

func.func @far_starts(%least: index, %most: index) {
  %padding = arith.constant 9.0 : f32
  %before = arith.constant -2 : index
  %numbers = memref.get_global @numbers : memref<5xf32>
  %a = vector.transfer_read %numbers[%before], %padding : memref<5xf32>, vector<4xf32>
  // CHECK-NEXT: ( 9, 9, 1, 2 )
  vector.print %a : vector<4xf32>
  %b = vector.transfer_read %numbers[%least], %padding : memref<5xf32>, vector<2xf32>
  // CHECK-NEXT: ( 9, 9 )
  vector.print %b : vector<2xf32>
  %c = vector.transfer_read %numbers[%most], %padding : memref<5xf32>, vector<2xf32>
  // CHECK-NEXT: ( 9, 9 )
  vector.print %c : vector<2xf32>
  return
}

func.func @empty_reductions(%zero: vector<1xf32>, %count: index) {
  %alone = vector.reduction <add>, %zero : vector<1xf32> into f32
  // CHECK-NEXT: -0
  vector.print %alone : f32
  %none = vector.create_mask %count : vector<1xi1>
  %sum = vector.mask %none { vector.reduction <add>, %zero : vector<1xf32> into f32 } : vector<1xi1> -> f32
  // CHECK-NEXT: 0
  vector.print %sum : f32
  %source = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %acc = arith.constant dense<10> : vector<2x2xi32>
  %same = vector.multi_reduction <mul>, %source, %acc [] : vector<2x2xi32> to vector<2x2xi32>
  // CHECK-NEXT: ( ( 1, 2 ), ( 3, 4 ) )
  vector.print %same : vector<2x2xi32>
  return
}

func.func @main() {
  call @whole_vectors() : () -> ()
  call @padded_elements() : () -> ()
  %least = arith.constant -9223372036854775808 : index
  %most = arith.constant 9223372036854775807 : index
  call @far_starts(%least, %most) : (index, index) -> ()
  %zero = arith.constant dense<-0.0> : vector<1xf32>
  %c0 = arith.constant 0 : index
  call @empty_reductions(%zero, %c0) : (vector<1xf32>, index) -> ()
  return
}
