// REQUIRES: llvm-config-22, mlir-opt-22
// RUN: brogue opt --upstream=$(llvm-config-22 --includedir) %s | diff - <(mlir-opt-22 %s)
// RUN: brogue opt --upstream=$(llvm-config-22 --includedir) --mlir-print-op-generic %s | diff - <(mlir-opt-22 --mlir-print-op-generic %s)
// RUN: brogue opt --upstream=$(llvm-config-22 --includedir) --emit-bytecode %s | mlir-opt-22 | diff - <(mlir-opt-22 %s)

func.func @f(%p: !ptr.ptr<#ptr.generic_space>, %s: !shape.shape, %n: !shape.size) {
  %2 = ptr.load volatile %p atomic monotonic alignment = 4 : !ptr.ptr<#ptr.generic_space> -> f32
  %3 = ptr.load %p : !ptr.ptr<#ptr.generic_space> -> f32
  %head, %tail = "shape.split_at"(%s, %n) : (!shape.shape, !shape.size) -> (!shape.shape, !shape.shape)
  return
}

// Only a .cpp file, which an include folder lacks, makes a memref pointer-like.
func.func @attached(%from: memref<i32>, %to: memref<i32>) {
  acc.atomic.read %to = %from : memref<i32>, memref<i32>, i32
  return
}
