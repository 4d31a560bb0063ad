// RUN: brogue opt %s --buffer-deallocation-pipeline --convert-bufferization-to-memref | brogue run | filecheck %s

func.func private @tail(%m: memref<?xi32>) -> memref<2xi32, strided<[2], offset: 1>> {
  %view = memref.subview %m[1] [2] [2] : memref<?xi32> to memref<2xi32, strided<[2], offset: 1>>
  return %view : memref<2xi32, strided<[2], offset: 1>>
}

func.func private @same(%m: memref<*xi32>) -> memref<*xi32> {
  return %m : memref<*xi32>
}

// The buffer grows on each trip, and each callee returns a clone.
// CHECK: 3
// CHECK-NEXT: 4
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %empty = memref.alloc(%c0) : memref<?xi32>
  %grown = scf.for %i = %c0 to %c5 step %c1 iter_args(%m = %empty) -> memref<?xi32> {
    %size = arith.addi %i, %c1 : index
    %larger = memref.realloc %m(%size) : memref<?xi32> to memref<?xi32>
    %x = arith.index_cast %i : index to i32
    memref.store %x, %larger[%i] : memref<?xi32>
    scf.yield %larger : memref<?xi32>
  }
  %odd = call @tail(%grown) : (memref<?xi32>) -> memref<2xi32, strided<[2], offset: 1>>
  %three = memref.load %odd[%c1] : memref<2xi32, strided<[2], offset: 1>>
  vector.print %three : i32
  %any = memref.cast %grown : memref<?xi32> to memref<*xi32>
  %copy = call @same(%any) : (memref<*xi32>) -> memref<*xi32>
  %ranked = memref.cast %copy : memref<*xi32> to memref<?xi32>
  %four = memref.load %ranked[%c4] : memref<?xi32>
  vector.print %four : i32
  return
}
