// RUN: brogue opt %s --convert-to-llvm | filecheck %s
// RUN: not brogue run %s 2>&1 | filecheck %s --check-prefix=RUN32

// RUN32: gives 'index' 32 bits, but code for this machine needs 64
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {
  // CHECK: llvm.func @malloc(i32)
  // CHECK: llvm.func internal @__brogue_copy_1d_0_0(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32,
  // CHECK-LABEL: llvm.func @copied(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i32, %arg3: i32, %arg4: i32)
  // CHECK-NOT: i64
  func.func @copied(%from: memref<?xf32, strided<[?]>>) -> memref<?xf32> {
    %zero = arith.constant 0 : index
    %size = memref.dim %from, %zero : memref<?xf32, strided<[?]>>
    %to = memref.alloc(%size) : memref<?xf32>
    memref.copy %from, %to : memref<?xf32, strided<[?]>> to memref<?xf32>
    return %to : memref<?xf32>
  }

  func.func @main() -> f32 {
    %zero = arith.constant 0.0 : f32
    return %zero : f32
  }

  // CHECK-LABEL: llvm.func @width
  // CHECK: llvm.mlir.constant(32 : i32)
  func.func @width(%lanes: vector<2xindex>) -> (index, vector<2xf32>) {
    %width = index.sizeof
    %floats = vector.bitcast %lanes : vector<2xindex> to vector<2xf32>
    return %width, %floats : index, vector<2xf32>
  }
}
