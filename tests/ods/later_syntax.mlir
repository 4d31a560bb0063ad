// With a project, built-in ops may be written as MLIR writes them after 22.
// RUN: brogue opt --project=$(llvm-config-22 --includedir) %s | filecheck %s
// RUN: not brogue opt %s

// CHECK: memref.global @g : memref<2xf32> = uninitialized {alignment = 64 : i64}
memref.global @g : memref<2xf32> = uninitialized alignment = 64

func.func @f(%v: vector<8xf32>, %b: i8) {
  // CHECK: vector.extract_strided_slice %arg0 {offsets = [2], sizes = [4], strides = [1]}
  %0 = vector.extract_strided_slice %v offsets = [2], sizes = [4], strides = [1] : vector<8xf32> to vector<4xf32>
  // CHECK: memref.alloc() {alignment = 16 : i64, mine}
  %1 = memref.alloc() alignment = 16 {mine} : memref<4xf32>
  // CHECK: arith.extui %arg1 {nonNeg} : i8 to i32
  %2 = arith.extui %b nneg : i8 to i32
  // CHECK-NEXT: gpu.barrier{{$}}
  gpu.barrier
  // CHECK-NEXT: gpu.barrier {address_spaces = [#gpu.address_space<workgroup>]}
  gpu.barrier memfence [#gpu.address_space<workgroup>]
  return
}
