// RUN: brogue opt --split-input-file --canonicalize %s | filecheck %s

// CHECK: llvm.func @f() -> i32 {
// CHECK: %0 = llvm.mlir.zero : i32
// CHECK: llvm.return %0 : i32
llvm.func @f() -> i32 {
  %0 = llvm.mlir.zero : !llvm.struct<(i32, array<2 x i32>)>
  %1 = llvm.extractvalue %0[1, 0] : !llvm.struct<(i32, array<2 x i32>)>
  llvm.return %1 : i32
}

// -----

// CHECK: llvm.func @f() -> i32 {
// CHECK: %0 = llvm.mlir.poison : i32
// CHECK: llvm.return %0 : i32
llvm.func @f() -> i32 {
  %0 = llvm.mlir.poison : !llvm.struct<(i32, i32)>
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i32, i32)>
  llvm.return %1 : i32
}

// -----

// CHECK: llvm.func @f() -> i32 {
// CHECK: %0 = llvm.mlir.constant(2 : i32) : i32
// CHECK: llvm.return %0 : i32
llvm.func @f() -> i32 {
  %0 = llvm.mlir.constant([1 : i32, 2 : i32]) : !llvm.struct<(i32, i32)>
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i32, i32)>
  llvm.return %1 : i32
}

// -----

// CHECK: llvm.func @f() -> i32 {
// CHECK: %0 = llvm.mlir.constant(dense<3> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
// CHECK: %1 = llvm.extractvalue %0[1, 1] : !llvm.array<2 x array<2 x i32>>
// CHECK: llvm.return %1 : i32
llvm.func @f() -> i32 {
  %0 = llvm.mlir.constant(dense<3> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
  %1 = llvm.extractvalue %0[1, 1] : !llvm.array<2 x array<2 x i32>>
  llvm.return %1 : i32
}

// -----

// CHECK: llvm.func @f() -> i32 {
// CHECK{LITERAL}: %0 = llvm.mlir.constant(dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
// CHECK: %1 = llvm.extractvalue %0[1, 1] : !llvm.array<2 x array<2 x i32>>
// CHECK: llvm.return %1 : i32
llvm.func @f() -> i32 {
  %0 = llvm.mlir.constant(dense<[[1,2],[3,4]]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
  %1 = llvm.extractvalue %0[1, 1] : !llvm.array<2 x array<2 x i32>>
  llvm.return %1 : i32
}

// -----

// CHECK: llvm.func @f() -> i32 {
// CHECK: %0 = llvm.mlir.constant(2 : i32) : i32
// CHECK: llvm.return %0 : i32
llvm.func @f() -> i32 {
  %0 = llvm.mlir.constant(dense<[1,2]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %1 = llvm.extractvalue %0[1] : !llvm.array<2 x i32>
  llvm.return %1 : i32
}

// -----

// CHECK: llvm.func @f(%arg0: i32) -> !llvm.struct<(i32, i32)> {
// CHECK: %0 = llvm.mlir.undef : !llvm.struct<(i32, i32)>
// CHECK: %1 = llvm.insertvalue %arg0, %0[1] : !llvm.struct<(i32, i32)>
// CHECK: %2 = llvm.insertvalue %arg0, %1[1] : !llvm.struct<(i32, i32)>
// CHECK: llvm.return %2 : !llvm.struct<(i32, i32)>
llvm.func @f(%a : i32) -> !llvm.struct<(i32, i32)> {
  %0 = llvm.mlir.undef : !llvm.struct<(i32, i32)>
  %1 = llvm.insertvalue %a, %0[1] : !llvm.struct<(i32, i32)>
  %2 = llvm.insertvalue %a, %1[1] : !llvm.struct<(i32, i32)>
  llvm.return %2 : !llvm.struct<(i32, i32)>
}

// -----

// CHECK: llvm.func @f(%arg0: i64) -> i64 {
// CHECK: %0 = llvm.mlir.constant(1 : index) : i64
// CHECK: %1 = llvm.mlir.constant(3 : i64) : i64
// CHECK: %2 = llvm.add %arg0, %0 : i64
// CHECK: %3 = llvm.mul %2, %1 : i64
// CHECK: llvm.return %3 : i64
llvm.func @f(%a : i64) -> i64 {
  %0 = llvm.mlir.constant(1 : index) : i64
  %1 = llvm.shl %0, %0 : i64
  %2 = llvm.or %1, %0 : i64
  %3 = llvm.add %0, %a : i64
  %4 = llvm.mul %2, %3 : i64
  llvm.return %4 : i64
}

// -----

// CHECK: llvm.func @f(%arg0: i64) -> i64 {
// CHECK: %0 = llvm.mlir.constant(true) : i1
// CHECK: llvm.cond_br %0, ^bb1(%arg0 : i64), ^bb2
// CHECK: ^bb1(%1: i64):  // 2 preds: ^bb0, ^bb2
// CHECK: llvm.return %1 : i64
// CHECK: ^bb2:  // pred: ^bb0
// CHECK: %2 = llvm.select %0, %arg0, %arg0 : i1, i64
// CHECK: llvm.br ^bb1(%2 : i64)
llvm.func @f(%a : i64) -> i64 {
  %0 = llvm.mlir.constant(true) : i1
  llvm.cond_br %0, ^a(%a : i64), ^b
^a(%x : i64): llvm.return %x : i64
^b: %1 = llvm.select %0, %a, %a : i1, i64
  llvm.br ^a(%1 : i64)
}

// -----

// CHECK: llvm.func @g()
// CHECK: llvm.func @f() -> !llvm.ptr {
// CHECK: %0 = llvm.dso_local_equivalent @g : !llvm.ptr
// CHECK: %1 = llvm.mlir.addressof @g : !llvm.ptr
// CHECK: llvm.call %1() : !llvm.ptr, () -> ()
// CHECK: llvm.store %0, %0 : !llvm.ptr, !llvm.ptr
// CHECK: llvm.return %0 : !llvm.ptr
llvm.func @g()
llvm.func @f() -> !llvm.ptr {
  %0 = llvm.dso_local_equivalent @g : !llvm.ptr
  %1 = llvm.dso_local_equivalent @g : !llvm.ptr
  %2 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.call %2() : !llvm.ptr, () -> ()
  llvm.store %0, %1 : !llvm.ptr, !llvm.ptr
  llvm.return %1 : !llvm.ptr
}
