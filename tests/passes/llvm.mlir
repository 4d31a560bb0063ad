// RUN: brogue opt %s --inline --mem2reg | filecheck %s

llvm.func @clamp(%x: i32, %c: i1) -> i32 attributes {sym_visibility = "private"} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  llvm.cond_br %c, ^reset, ^done
^reset:
  llvm.store %one, %slot : i32, !llvm.ptr
  llvm.br ^done
^done:
  %held = llvm.load %slot : !llvm.ptr -> i32
  llvm.intr.lifetime.end %slot : !llvm.ptr
  llvm.return %held : i32
}

// CHECK-NOT: @clamp
// CHECK-LABEL: @inlined_and_promoted
// CHECK-NEXT: %[[ONE:.*]] = llvm.mlir.constant(1 : i32)
// CHECK-NEXT: llvm.cond_br %arg1, ^bb1, ^bb2(%arg0 : i32)
// CHECK: llvm.br ^bb2(%[[ONE]] : i32)
// CHECK-NEXT: ^bb2(%[[HELD:.*]]: i32):
// CHECK-NEXT: llvm.br ^bb3(%[[HELD]] : i32)
llvm.func @inlined_and_promoted(%x: i32, %c: i1) -> i32 {
  %0 = llvm.call @clamp(%x, %c) : (i32, i1) -> i32
  llvm.return %0 : i32
}

llvm.func @clobber(%p: !llvm.ptr {llvm.byval = i32}) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.store volatile %zero, %p : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @argument_by_value
// CHECK: %[[COPY:.*]] = llvm.alloca
// CHECK: "llvm.intr.memcpy"(%[[COPY]], %arg0
// CHECK: llvm.store volatile %{{.*}}, %[[COPY]]
llvm.func @argument_by_value(%p: !llvm.ptr) {
  llvm.call @clobber(%p) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @scratch(%x: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store volatile %x, %slot : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @room_is_taken_once
// CHECK: llvm.alloca
// CHECK-NEXT: llvm.br ^bb1
// CHECK: llvm.store volatile
llvm.func @room_is_taken_once(%x: i32) {
  llvm.br ^again
^again:
  llvm.call @scratch(%x) : (i32) -> ()
  llvm.br ^again
}

#file = #llvm.di_file<"a.c" in "">
#scope = #llvm.di_subprogram<scope = #file, name = "variable">
#variable = #llvm.di_local_variable<scope = #scope, name = "x">

// CHECK-LABEL: @variable
// CHECK-NEXT: llvm.mlir.constant
// CHECK-NEXT: llvm.intr.dbg.value #di_local_variable = %arg0
// CHECK-NEXT: llvm.return %arg0
llvm.func @variable(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #variable = %slot : !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  %held = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %held : i32
}
