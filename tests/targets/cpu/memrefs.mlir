// The expected lines are what mlir-runner prints, but for `atomic_rmw muli`, which MLIR does not lower.
// RUN: brogue run %s -O2 --entry-point-result=void | filecheck %s --match-full-lines

memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global @counter : memref<index> = dense<7>
memref.global "private" @scratch : memref<4xf32> = uninitialized
memref.global "private" @sizes : memref<2xindex> = dense<[3, 2]> {alignment = 64}

func.func private @show(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %m[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
      vector.print %x : i32 punctuation <comma>
    }
  }
  vector.print str "end\n"
  return
}

func.func private @erase(%m: memref<2x3xi32>) -> (memref<*xi32>, index) {
  %u = memref.cast %m : memref<2x3xi32> to memref<*xi32>
  %rank = memref.rank %u : memref<*xi32>
  return %u, %rank : memref<*xi32>, index
}

func.func private @show_any(%u: memref<*xi32>) {
  %m = memref.cast %u : memref<*xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%m) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %table = memref.get_global @table : memref<2x3xi32>
  %u, %rank = call @erase(%table) : (memref<2x3xi32>) -> (memref<*xi32>, index)
  vector.print %rank : index
  %columns = memref.dim %u, %c1 : memref<*xi32>
  vector.print %columns : index
  call @show_any(%u) : (memref<*xi32>) -> ()

  %t = memref.transpose %table (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %heap = memref.alloc(%c3) {alignment = 128} : memref<?x2xi32>
  memref.copy %t, %heap : memref<3x2xi32, strided<[1, 3]>> to memref<?x2xi32>
  %uh = memref.cast %heap : memref<?x2xi32> to memref<*xi32>
  call @show_any(%uh) : (memref<*xi32>) -> ()
  %address = memref.extract_aligned_pointer_as_index %heap : memref<?x2xi32> -> index
  %c128 = arith.constant 128 : index
  %rest = index.remu %address, %c128
  vector.print %rest : index
  %aligned = memref.assume_alignment %heap, 128 : memref<?x2xi32>

  %sub = memref.subview %table[0, %c0] [2, 2] [1, %c2] : memref<2x3xi32> to memref<2x2xi32, strided<[3, ?], offset: ?>>
  %us = memref.cast %sub : memref<2x2xi32, strided<[3, ?], offset: ?>> to memref<*xi32>
  %stack = memref.alloca() : memref<2x2xi32>
  %ut = memref.cast %stack : memref<2x2xi32> to memref<*xi32>
  memref.copy %us, %ut : memref<*xi32> to memref<*xi32>
  call @show_any(%ut) : (memref<*xi32>) -> ()
  %right = memref.subview %table[0, 1] [2, 2] [1, 1] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 1], offset: 1>>
  memref.copy %right, %stack : memref<2x2xi32, strided<[3, 1], offset: 1>> to memref<2x2xi32>
  call @show_any(%ut) : (memref<*xi32>) -> ()

  %column = memref.subview %table[0, 2] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 2>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column
    : memref<2xi32, strided<[3], offset: 2>> -> memref<i32>, index, index, index
  vector.print %offset : index
  vector.print %stride : index
  %again = memref.reinterpret_cast %base to offset: [%c1], sizes: [2, 2], strides: [1, %c2]
    : memref<i32> to memref<2x2xi32, strided<[1, ?], offset: ?>>
  %ua = memref.cast %again : memref<2x2xi32, strided<[1, ?], offset: ?>> to memref<*xi32>
  call @show_any(%ua) : (memref<*xi32>) -> ()

  %flat = memref.collapse_shape %aligned [[0, 1]] : memref<?x2xi32> into memref<?xi32>
  %wide = memref.expand_shape %flat [[0, 1]] output_shape [%c2, 3] : memref<?xi32> into memref<?x3xi32>
  %x = memref.load %wide[%c1, %c0] : memref<?x3xi32>
  vector.print %x : i32
  %sizes = memref.get_global @sizes : memref<2xindex>
  %reshaped = memref.reshape %table(%sizes) : (memref<2x3xi32>, memref<2xindex>) -> memref<?x?xi32>
  %y = memref.load %reshaped[%c2, %c0] : memref<?x?xi32>
  vector.print %y : i32
  %some = memref.cast %sizes : memref<2xindex> to memref<?xindex>
  %any = memref.reshape %u(%some) : (memref<*xi32>, memref<?xindex>) -> memref<*xi32>
  call @show_any(%any) : (memref<*xi32>) -> ()
  memref.dealloc %uh : memref<*xi32>

  %bytes = memref.alloc() : memref<16xi8>
  %c8 = arith.constant 8 : index
  %words = memref.view %bytes[%c8][%c2] : memref<16xi8> to memref<?xi32>
  memref.store %y, %words[%c0] : memref<?xi32>
  %added = memref.atomic_rmw addi %x, %words[%c0] : (i32, memref<?xi32>) -> i32
  %scaled = memref.atomic_rmw muli %x, %words[%c0] : (i32, memref<?xi32>) -> i32
  vector.print %scaled : i32
  %grown = memref.realloc %bytes : memref<16xi8> to memref<64xi8>
  %byte = memref.load %grown[%c8] : memref<64xi8>
  vector.print %byte : i8
  memref.prefetch %grown[%c8], read, locality<3>, data : memref<64xi8>
  memref.dealloc %grown : memref<64xi8>

  %counter = memref.get_global @counter : memref<index>
  %total = memref.alloca_scope -> i64 {
    %cell = memref.alloca() : memref<index>
    memref.copy %counter, %cell : memref<index> to memref<index>
    %held = memref.load %cell[] : memref<index>
    %number = arith.index_cast %held : index to i64
    memref.alloca_scope.return %number : i64
  }
  vector.print %total : i64
  %scratch = memref.get_global @scratch : memref<4xf32>
  %half = arith.constant 1.5 : f32
  memref.store %half, %scratch[%c3] : memref<4xf32>
  %first, %second = memref.distinct_objects %scratch, %counter : memref<4xf32>, memref<index>
  %old = memref.atomic_rmw maximumf %half, %first[%c3] : (f32, memref<4xf32>) -> f32
  %new = memref.load %scratch[%c3] : memref<4xf32>
  vector.print %new : f32
  return
}

// CHECK: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 1, 2, 3, 4, 5, 6, end
// CHECK-NEXT: 1, 4, 2, 5, 3, 6, end
// CHECK-NEXT: 0
// CHECK-NEXT: 1, 3, 4, 6, end
// CHECK-NEXT: 2, 3, 5, 6, end
// CHECK-NEXT: 2
// CHECK-NEXT: 3
// CHECK-NEXT: 2, 4, 3, 5, end
// CHECK-NEXT: 5
// CHECK-NEXT: 5
// CHECK-NEXT: 1, 2, 3, 4, 5, 6, end
// CHECK-NEXT: 10
// CHECK-NEXT: 50
// CHECK-NEXT: 7
// CHECK-NEXT: 1.5
