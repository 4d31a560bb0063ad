// RUN: brogue opt --convert-func-to-llvm=use-bare-ptr-memref-call-conv --finalize-memref-to-llvm=use-aligned-alloc \
// RUN:   --convert-vector-to-llvm=reassociate-fp-reductions --convert-to-llvm --reconcile-unrealized-casts %s -o %t
// RUN: filecheck %s < %t
// RUN: brogue run %t | filecheck %s --check-prefix=OUTPUT
// RUN: brogue opt --finalize-memref-to-llvm='use-generic-functions index-bitwidth=32' %s | filecheck %s --check-prefix=GENERIC
// RUN: sed s/2xf32/?xf32/g %s | sed /^func.func.@main/,\$d | not brogue opt --convert-func-to-llvm=use-bare-ptr-memref-call-conv 2>&1 | grep 'as a bare pointer: its sizes'

// CHECK: llvm.func @second(%{{.*}}: !llvm.ptr {llvm.noalias}) -> !llvm.struct<(ptr, f32)>
func.func @second(%m: memref<2xf32, strided<[2], offset: 1>> {llvm.noalias}) -> (memref<2xf32, strided<[2], offset: 1>>, f32) {
  %c1 = arith.constant 1 : index
  %0 = memref.load %m[%c1] : memref<2xf32, strided<[2], offset: 1>>
  return %m, %0 : memref<2xf32, strided<[2], offset: 1>>, f32
}

// CHECK-LABEL: llvm.func @main
// CHECK: llvm.call @aligned_alloc
// CHECK: llvm.intr.vector.reduce.fadd{{.*}}reassoc
// GENERIC: llvm.call @_mlir_memref_to_llvm_alloc(%{{.*}}) : (i32) -> !llvm.ptr
// GENERIC: llvm.call @_mlir_memref_to_llvm_free
func.func @main() {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>
  %m = memref.alloc() {alignment = 256} : memref<4xf32>
  vector.store %v, %m[%c0] : memref<4xf32>, vector<4xf32>
  %odd = memref.subview %m[1] [2] [2] : memref<4xf32> to memref<2xf32, strided<[2], offset: 1>>
  %back, %x = call @second(%odd) : (memref<2xf32, strided<[2], offset: 1>>) -> (memref<2xf32, strided<[2], offset: 1>>, f32)
  %y = memref.load %back[%c0] : memref<2xf32, strided<[2], offset: 1>>
  %sum = vector.reduction <add>, %v : vector<4xf32> into f32
  %all = vector.from_elements %x, %y, %sum : vector<3xf32>
  // OUTPUT: ( 4, 2, 10 )
  vector.print %all : vector<3xf32>
  memref.dealloc %m : memref<4xf32>
  return
}
