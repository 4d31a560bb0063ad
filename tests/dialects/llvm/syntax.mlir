// RUN: brogue opt --split-input-file --allow-unregistered-dialect --mlir-print-op-generic %s \
// RUN:   | brogue opt --split-input-file --allow-unregistered-dialect | filecheck %s

// CHECK: func.func private @t(!llvm.struct<"a", (struct<"b", (struct<"a">)>)>, !llvm.struct<"b", (struct<"a", (struct<"b">)>)>, !llvm.struct<"", ()>, !llvm.struct<packed ()>, !llvm.struct<"x y", opaque>, !llvm.func<void (...)>, !llvm.array<4 x vector<2x2xf32>>, !llvm.array<2 x !llvm.struct<(index)>>, !llvm.ptr, !llvm.array<0 x !llvm.ppc_fp128>, vector<2x!llvm.ppc_fp128>, !llvm.target<"a", 0>, !llvm.x86_amx, !llvm.struct<(ptr<3>, target<"q", i32, 1>)>)
func.func private @t(!llvm.struct<"a", (struct<"b", (struct<"a">)>)>, !llvm.struct<"b", (struct<"a", (struct<"b">)>)>, !llvm.struct<"", ()>, !llvm.struct<packed ()>, !llvm.struct<"x y", opaque>, !llvm.func<void (...)>, !llvm.array<4 x vector<2x2xf32>>, !llvm.array<2 x struct<(index)>>, !llvm.ptr<0>, !llvm.array<0 x ppc_fp128>, vector<2x!llvm.ppc_fp128>, !llvm.target<"a", 0>, !llvm.x86_amx, !llvm.struct<(!llvm.ptr<3>, target<"q", i32, 1>)>)

// -----

// CHECK: func.func private @t(!llvm.struct<(struct<"a", (i32)>)>, !llvm.struct<"a", (i32)>, memref<2x!llvm.ppc_fp128>)
!s = !llvm.struct<"a", (i32)>
func.func private @t(!llvm.struct<(!s)>, !llvm.struct<"a", (i32)>, memref<2x!llvm.ppc_fp128>)

// -----

// CHECK: func.func private @t(!llvm.array<2 x vector<[4]xf32>>, !llvm.struct<(vector<[4]xf32>)>)
func.func private @t(!llvm.array<2 x vector<[4]xf32>>, !llvm.struct<(vector<[4]xf32>)>)

// -----

// CHECK: func.func private @t(!llvm.array<2 x x86_amx>)
func.func private @t(!llvm.array<2 x x86_amx>)

// -----

// CHECK: func.func private @t(!llvm.ptr<4294967295>)
func.func private @t(!llvm.ptr<-1>)

// -----

// CHECK: #di_basic_type = #llvm.di_basic_type<name = "name">
// CHECK: "a.b"() {a = #di_basic_type} : () -> ()
#n = "name"
"a.b"() {a = #llvm.di_basic_type<name = #n>} : () -> ()

// -----

// CHECK: llvm.func @f(i32 {llvm.alignstack = 4 : i32})
llvm.func @f(i32 {llvm.alignstack = 4 : i32})

// -----

// CHECK: llvm.func @f(i32 {llvm.range = 3 : i64})
llvm.func @f(i32 {llvm.range = 3})

// -----

// CHECK: llvm.func @f(f32 {llvm.range = #llvm.constant_range<i32, 0, 1>})
llvm.func @f(f32 {llvm.range = #llvm.constant_range<i32, 0, 1>})

// -----

// CHECK: llvm.func @f(i32 {llvm.allocalign = 1 : i64}, i32 {llvm.allocptr})
llvm.func @f(i32 {llvm.allocalign = 1}, i32 {llvm.allocptr})

// -----

// CHECK: llvm.func @f()
llvm.func @f() -> !llvm.void

// -----

// CHECK: llvm.func @f()
llvm.func @f() {}

// -----

// CHECK: llvm.func private @f() attributes {sym_visibility = "private"} {
// CHECK: llvm.return
llvm.func private @f() attributes {sym_visibility = "private"} { llvm.return }

// -----

// CHECK: llvm.func weak hidden local_unnamed_addr fastcc @f(%arg0: i32, ...) vscale_range(1, 2) attributes {frame_pointer = #llvm.framePointerKind<all>, passthrough = ["a"]} {
// CHECK: llvm.return
llvm.func weak hidden local_unnamed_addr fastcc @f(%a : i32, ...) vscale_range(1, 2) attributes {passthrough = ["a"], frame_pointer = #llvm.framePointerKind<all>} { llvm.return }

// -----

// CHECK: llvm.func @r() -> !llvm.ptr {
// CHECK: %0 = llvm.mlir.zero : !llvm.ptr
// CHECK: llvm.return %0 : !llvm.ptr
// CHECK: llvm.mlir.ifunc external @a : !llvm.func<void ()>, !llvm.ptr @r {dso_local}
// CHECK: llvm.mlir.ifunc weak hidden unnamed_addr @b : !llvm.func<void ()>, !llvm.ptr @r
// CHECK: llvm.mlir.ifunc external @c : !llvm.func<void ()>, !llvm.ptr @r
llvm.func @r() -> !llvm.ptr {
  %0 = llvm.mlir.zero : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external @a : !llvm.func<void ()>, !llvm.ptr @r {dso_local}
llvm.mlir.ifunc weak hidden unnamed_addr @b : !llvm.func<void ()>, !llvm.ptr @r
llvm.mlir.ifunc @c : !llvm.func<void ()>, !llvm.ptr @r

// -----

// CHECK: llvm.func @f(%arg0: !llvm.ptr, %arg1: i1) {
// CHECK: llvm.intr.assume %arg1 ["align"(%arg0, %arg1 : !llvm.ptr, i1), "x"()] : i1
// CHECK: llvm.intr.assume %arg1 : i1
// CHECK: llvm.intr.lifetime.start %arg0 : !llvm.ptr
// CHECK: llvm.intr.ubsantrap <{failureKind = 1 : i8}>
// CHECK: llvm.inline_asm tail_call_kind = <tail> "a", "b"  : () -> ()
// CHECK: %0 = llvm.getelementptr nusw|nuw %arg0[1] : (!llvm.ptr) -> !llvm.ptr, i8
// CHECK: %1 = llvm.getelementptr inbounds|nuw %arg0[-1] {a} : (!llvm.ptr) -> !llvm.ptr, i8
// CHECK: %2 = llvm.add %arg1, %arg1 : i1
// CHECK: llvm.call %arg0() {fastmathFlags = #llvm.fastmath<nnan>, memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = none, targetMem0 = none, targetMem1 = none>} : !llvm.ptr, () -> ()
// CHECK: llvm.switch %arg1 : i1, ^bb1 [
// CHECK: -1: ^bb1
// CHECK: ] {branch_weights = array<i32: 1, 2>}
// CHECK: ^bb1:  // 2 preds: ^bb0, ^bb0
// CHECK: llvm.indirectbr %arg0 : !llvm.ptr, []
llvm.func @f(%p: !llvm.ptr, %c: i1) {
  llvm.intr.assume %c ["align"(%p, %c : !llvm.ptr, i1), "x"()] : i1
  llvm.intr.assume %c [] : i1
  llvm.intr.lifetime.start %p : !llvm.ptr
  llvm.intr.ubsantrap <{failureKind = 1 : i8}>
  llvm.inline_asm tail_call_kind = <tail> "a", "b" : () -> ()
  %1 = llvm.getelementptr nusw|nuw %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %2 = llvm.getelementptr inbounds|nuw %p[-1] {a} : (!llvm.ptr) -> !llvm.ptr, i8
  %3 = llvm.add %c, %c overflow<none> : i1
  llvm.call %p() {memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = write, errnoMem = none, targetMem0 = none, targetMem1 = none>, fastmathFlags = #llvm.fastmath<nnan>} : !llvm.ptr, () -> ()
  llvm.switch %c : i1, ^a [ 1: ^a ] {branch_weights = array<i32: 1, 2>}
^a: llvm.indirectbr %p : !llvm.ptr, []
}

// -----

// CHECK: llvm.func @f(%arg0: !llvm.ptr) {
// CHECK: %0 = llvm.getelementptr %arg0[1000000000] : (!llvm.ptr) -> !llvm.ptr, i8
// CHECK: llvm.return
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[1000000000] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

// CHECK: llvm.func @f() {
// CHECK: %0 = llvm.mlir.constant(1 : index) : i64
// CHECK: %1 = llvm.mlir.constant(1.000000e+00 : f8E4M3) : i8
// CHECK: %2 = llvm.mlir.constant(dense<1> : vector<2xindex>) : vector<2xi64>
// CHECK: %3 = llvm.mlir.constant(dense<1.000000e+00> : vector<2x2xf32>) : !llvm.array<2 x vector<2xf32>>
// CHECK: %4 = llvm.mlir.constant(dense<(1.000000e+00,2.000000e+00)> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32, f32)>>
// CHECK: %5 = llvm.mlir.constant(1.000000e+00 : f32) : !llvm.ptr
// CHECK: llvm.return
llvm.func @f() {
  %0 = llvm.mlir.constant(1 : index) : i64
  %1 = llvm.mlir.constant(1.0 : f8E4M3) : i8
  %2 = llvm.mlir.constant(dense<1> : vector<2xindex>) : vector<2xi64>
  %3 = llvm.mlir.constant(dense<1.0> : vector<2x2xf32>) : !llvm.array<2 x vector<2xf32>>
  %4 = llvm.mlir.constant(dense<(1.0,2.0)> : tensor<2xcomplex<f32>>) : !llvm.array<2 x struct<(f32,f32)>>
  %5 = llvm.mlir.constant(1.0 : f32) : !llvm.ptr
  llvm.return
}

// -----

// CHECK: llvm.mlir.global external thread_local unnamed_addr constant @a(1 : i32) {addr_space = 3 : i32, target_specific_attrs = ["a"]} : i32
// CHECK: llvm.mlir.global_ctors ctors = [], priorities = [], data = []
llvm.mlir.global thread_local unnamed_addr constant @a(1 : i32) {addr_space = 3 : i32, target_specific_attrs = ["a"]} : i32
llvm.mlir.global_ctors ctors = [], priorities = [], data = []

// -----

// CHECK: module attributes {llvm.data_layout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128-Fn32-ni:1-A5"} {
module attributes {llvm.data_layout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128-Fn32-ni:1-A5"} {}

// -----

// CHECK: module attributes {llvm.mmra = 4 : i64, llvm.target_triple = 3 : i64} {
module attributes {llvm.target_triple = 3, llvm.mmra = 4} {}

// -----

// CHECK: llvm.func @f(%arg0: !llvm.struct<(i32)>) {
// CHECK: %0 = llvm.extractvalue %arg0[] : !llvm.struct<(i32)>
// CHECK: llvm.return
llvm.func @f(%a: !llvm.struct<(i32)>) {
  %0 = llvm.extractvalue %a[] : !llvm.struct<(i32)>
  llvm.return
}

// -----

// CHECK: llvm.func @f(%arg0: vector<2xi32>) {
// CHECK: %0 = llvm.shufflevector %arg0, %arg0 [7, -3] : vector<2xi32>
// CHECK: llvm.return
llvm.func @f(%a: vector<2xi32>) {
  %0 = llvm.shufflevector %a, %a [7, -3] : vector<2xi32>
  llvm.return
}

// -----

// CHECK: llvm.func @f(%arg0: i32) {
// CHECK: llvm.switch %arg0 : i32, ^bb1 [
// CHECK: ]
// CHECK: ^bb1:  // pred: ^bb0
// CHECK: llvm.return
llvm.func @f(%a: i32) {
  llvm.switch %a : i32, ^b []
^b: llvm.return
}

// -----

// CHECK: llvm.func @f(%arg0: i32) {
// CHECK: %0 = llvm.call_intrinsic "llvm.a"(%arg0) ["b"(%arg0 : i32)] {fastmathFlags = #llvm.fastmath<fast>} : (i32 {llvm.signext}) -> (f32 {llvm.noundef})
// CHECK: llvm.return
llvm.func @f(%a: i32) {
  %0 = llvm.call_intrinsic "llvm.a"(%a) ["b"(%a : i32)] {fastmathFlags = #llvm.fastmath<fast>} : (i32 {llvm.signext}) -> (f32 {llvm.noundef})
  llvm.return
}

// -----

// CHECK: llvm.func @f(%arg0: !llvm.ptr, %arg1: i32, %arg2: f32, %arg3: vector<4xf32>, %arg4: vector<4xi1>) {
// CHECK: %0 = llvm.udiv exact %arg1, %arg1 : i32
// CHECK: %1 = llvm.or disjoint %0, %arg1 : i32
// CHECK: %2 = llvm.zext nneg %1 : i32 to i64
// CHECK: %3 = llvm.trunc %2 overflow<nsw, nuw> : i64 to i8
// CHECK: %4 = llvm.fcmp "ult" %arg3, %arg3 {fastmathFlags = #llvm.fastmath<fast>} : vector<4xf32>
// CHECK: %5 = llvm.alloca inalloca %arg1 x f64 {alignment = 8 : i64} : (i32) -> !llvm.ptr<5>
// CHECK: %6 = llvm.load volatile %arg0 atomic syncscope("one") acquire dereferenceable<bytes = 4> {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
// CHECK: %7 = llvm.cmpxchg weak %arg0, %arg1, %arg1 acq_rel monotonic : !llvm.ptr, i32
// CHECK: %8 = llvm.extractvalue %7[1] : !llvm.struct<(i32, i1)>
// CHECK: %9 = llvm.intr.masked.load %arg0, %arg4 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
// CHECK: %10 = llvm.intr.matrix.transpose %arg3 {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> into vector<4xf32>
// CHECK: %11 = llvm.intr.fma(%arg2, %arg2, %arg2) : (f32, f32, f32) -> f32
// CHECK: llvm.return
llvm.func @f(%p: !llvm.ptr, %a: i32, %x: f32, %v: vector<4xf32>, %m: vector<4xi1>) {
  %0 = llvm.udiv exact %a, %a : i32
  %1 = llvm.or disjoint %0, %a : i32
  %2 = llvm.zext nneg %1 : i32 to i64
  %3 = llvm.trunc %2 overflow<nsw, nuw> : i64 to i8
  %4 = llvm.fcmp "ult" %v, %v {fastmathFlags = #llvm.fastmath<fast>} : vector<4xf32>
  %5 = llvm.alloca inalloca %a x f64 {alignment = 8} : (i32) -> !llvm.ptr<5>
  %6 = llvm.load volatile %p atomic syncscope("one") acquire dereferenceable<bytes = 4> {alignment = 8} : !llvm.ptr -> !llvm.ptr
  %7 = llvm.cmpxchg weak %p, %a, %a acq_rel monotonic : !llvm.ptr, i32
  %8 = llvm.extractvalue %7[1] : !llvm.struct<(i32, i1)>
  %9 = llvm.intr.masked.load %p, %m {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %10 = llvm.intr.matrix.transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> into vector<4xf32>
  %11 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  llvm.return
}

// -----

// CHECK: llvm.func @personality(...) -> i32
// CHECK: llvm.func @f(%arg0: i32) attributes {personality = @personality} {
// CHECK: %0 = llvm.mlir.zero : !llvm.ptr
// CHECK: %1 = llvm.invoke @personality(%arg0) to ^bb1 unwind ^bb2 vararg(!llvm.func<i32 (...)>) : (i32) -> i32
// CHECK: ^bb1:  // pred: ^bb0
// CHECK: llvm.return
// CHECK: ^bb2:  // pred: ^bb0
// CHECK: %2 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) : !llvm.struct<(ptr, i32)>
// CHECK: llvm.resume %2 : !llvm.struct<(ptr, i32)>
llvm.func @personality(...) -> i32
llvm.func @f(%a: i32) attributes {personality = @personality} {
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.invoke @personality(%a) to ^done unwind ^pad vararg(!llvm.func<i32 (...)>) : (i32) -> i32
^done:
  llvm.return
^pad:
  %2 = llvm.landingpad cleanup (catch %0 : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %2 : !llvm.struct<(ptr, i32)>
}
