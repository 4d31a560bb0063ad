// RUN: brogue translate --mlir-to-llvmir --split-input-file --allow-unregistered-dialect --verify-diagnostics %s \
// RUN:   | filecheck %s

// CHECK: %pair = type { i32, ptr }
// CHECK: @"a b" = private constant [2 x i8] c"\22\FF"
// CHECK: @table = global [4 x i32] zeroinitializer, align 16
// CHECK: @pair = global %pair { i32 7, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8) }
llvm.mlir.global private constant @"a b"("\22\FF")
llvm.mlir.global @table(dense<0> : tensor<4xi32>) {alignment = 16} : !llvm.array<4 x i32>
llvm.mlir.global @pair() : !llvm.struct<"pair", (i32, ptr)> {
  %seven = llvm.mlir.constant(7 : i32) : i32
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %third = llvm.getelementptr %table[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x i32>
  %0 = llvm.mlir.undef : !llvm.struct<"pair", (i32, ptr)>
  %1 = llvm.insertvalue %seven, %0[0] : !llvm.struct<"pair", (i32, ptr)>
  %2 = llvm.insertvalue %third, %1[1] : !llvm.struct<"pair", (i32, ptr)>
  llvm.return %2 : !llvm.struct<"pair", (i32, ptr)>
}

// -----

// CHECK: define float @two_edges_to_one_block(i1 %v0, float noundef %v1) nounwind {
// CHECK: br i1 %v0, label %bb1, label %edge0
// CHECK: [[X:%v[0-9]+]] = phi float [ %v1, %bb0 ], [ [[ONE:%v[0-9]+]], %edge0 ]
// CHECK: call nnan float @llvm.fabs.f32(float [[X]])
// CHECK: [[ONE]] = phi float [ 0x3FF0000000000000, %bb0 ]
// CHECK: declare float @llvm.fabs.f32(float)
llvm.func @two_edges_to_one_block(%c: i1, %a: f32 {llvm.noundef}) -> f32 attributes {no_unwind} {
  %one = llvm.mlir.constant(1.0 : f32) : f32
  llvm.cond_br %c, ^join(%a : f32), ^join(%one : f32)
^join(%x: f32):
  %0 = llvm.intr.fabs(%x) {fastmathFlags = #llvm.fastmath<nnan>} : (f32) -> f32
  llvm.return %0 : f32
}

// -----

// With no data layout, a size that differs between machines is left to LLVM.
// CHECK: ret ptr getelementptr ({ i8, i64 }, ptr null, i32 1)
llvm.func @size_of() -> !llvm.ptr {
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i64)>
  llvm.return %0 : !llvm.ptr
}

// -----

// CHECK: target datalayout = "i64:64:64-p1:32:32:32:32-e-n8:32"
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>,
  !llvm.ptr<1> = dense<32> : vector<4xi64>, "dlti.endianness" = "little", "dlti.legal_int_widths" = array<i32: 8, 32>>} {}

// -----

llvm.func @not_lowered(%a: i32) {
  // expected-error @below {{LLVM Translation failed for operation: arith.addi}}
  %0 = arith.addi %a, %a : i32
  llvm.return
}

// -----

llvm.mlir.global @not_constant() : i64 {
  %0 = llvm.mlir.addressof @not_constant : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  // expected-error @below {{unemittable constant value}}
  %2 = llvm.mul %1, %1 : i64
  llvm.return %2 : i64
}

// -----

llvm.func @no_such_intrinsic() {
  // expected-error @below {{could not find LLVM intrinsic: "llvm.nothing"}}
  llvm.call_intrinsic "llvm.nothing"() : () -> ()
  llvm.return
}

// -----

// expected-error @below {{LLVM attribute 'alignstack' expects a value}}
llvm.func @bad_keyword() attributes {passthrough = ["alignstack"]}

// -----

llvm.func @lanes_differ() -> vector<4xi8> {
  %0 = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<2xi32>
  // expected-error @below {{cannot convert 'vector<2xi32>' to 'vector<4xi8>' in LLVM IR}}
  %1 = llvm.trunc %0 : vector<2xi32> to vector<4xi8>
  llvm.return %1 : vector<4xi8>
}
