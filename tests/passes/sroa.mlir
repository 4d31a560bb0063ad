// RUN: brogue opt --sroa %s | filecheck %s
// RUN: brogue opt --sroa --mem2reg %s | filecheck %s --check-prefix=VALUES

// CHECK-LABEL: @elements
// CHECK-COUNT-2: memref.alloca() : memref<f32>
// CHECK-NOT: memref.alloca
// VALUES-LABEL: @elements
// VALUES: return %arg1, %arg0
func.func @elements(%a: f32, %b: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : memref<3x3xf32>
  memref.store %a, %m[%c0, %c2] : memref<3x3xf32>
  memref.store %b, %m[%c2, %c0] : memref<3x3xf32>
  %0 = memref.load %m[%c2, %c0] : memref<3x3xf32>
  %1 = memref.load %m[%c0, %c2] : memref<3x3xf32>
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @unknown_or_shared_elements
// CHECK: memref.alloca() : memref<2xf32>
// CHECK: memref.alloca() : memref<2xf32, strided<[0]>>
func.func @unknown_or_shared_elements(%a: f32, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<2xf32>
  memref.store %a, %m[%i] : memref<2xf32>
  %same = memref.alloca() : memref<2xf32, strided<[0]>>
  memref.store %a, %same[%c0] : memref<2xf32, strided<[0]>>
  %0 = memref.load %same[%c1] : memref<2xf32, strided<[0]>>
  return %0 : f32
}

!nested = !llvm.struct<(i32, array<3 x i16>, f32)>

// VALUES-LABEL: @nested
// VALUES-NOT: llvm.alloca
// VALUES: llvm.return %arg0
llvm.func @nested(%x: i16) -> i16 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !nested : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %p : !llvm.ptr
  %by_path = llvm.getelementptr %p[0, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !nested
  llvm.store %x, %by_path : i16, !llvm.ptr
  %by_bytes = llvm.getelementptr %p[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %0 = llvm.load %by_bytes : !llvm.ptr -> i16
  llvm.return %0 : i16
}

// CHECK-LABEL: @across_members
// CHECK: llvm.alloca %{{.*}} x !llvm.array<2 x i16>
llvm.func @across_members(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %p = llvm.alloca %one x !llvm.array<2 x i16> : (i32) -> !llvm.ptr
  llvm.store %x, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @copied_in
// CHECK: %[[PART:.*]] = llvm.alloca %{{.*}} x i32 {alignment = 8 : i64}
// CHECK: %[[FROM:.*]] = llvm.getelementptr %arg0[0, 2]
// CHECK: %[[SIZE:.*]] = llvm.mlir.constant(4 : i64)
// CHECK: "llvm.intr.memcpy"(%[[PART]], %[[FROM]], %[[SIZE]])
// CHECK-NEXT: llvm.load %[[PART]]
llvm.func @copied_in(%source: !llvm.ptr) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(16 : i64) : i64
  %p = llvm.alloca %one x !llvm.array<4 x i32> {alignment = 16} : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%p, %source, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %third = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i32
  %0 = llvm.load %third {alignment = 8} : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK-LABEL: @data_in_the_padding
// CHECK: llvm.alloca %{{.*}} x !llvm.struct<(i8, i32)>
llvm.func @data_in_the_padding(%source: !llvm.ptr, %target: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %size = llvm.mlir.constant(8 : i64) : i64
  %p = llvm.alloca %one x !llvm.struct<(i8, i32)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%p, %source, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  "llvm.intr.memcpy"(%target, %p, %size) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}
