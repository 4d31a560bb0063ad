// RUN: brogue opt %s --split-input-file --inline | filecheck %s

llvm.func @touch(!llvm.ptr)

llvm.func @forward(%p: !llvm.ptr) {
  llvm.call tail @touch(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @tail_stays_off_the_frame
// CHECK: llvm.call tail @touch(%arg0)
// CHECK-NEXT: llvm.call @touch(%{{[0-9]+}})
llvm.func @tail_stays_off_the_frame(%p: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.call @forward(%p) : (!llvm.ptr) -> ()
  llvm.call @forward(%slot) : (!llvm.ptr) -> ()
  llvm.return
}

llvm.func @late(%c: i1) {
  %many = llvm.mlir.constant(4096 : i32) : i32
  llvm.cond_br %c, ^take, ^done
^take:
  %room = llvm.alloca %many x i8 : (i32) -> !llvm.ptr
  llvm.call @touch(%room) : (!llvm.ptr) -> ()
  llvm.br ^done
^done:
  llvm.return
}

// CHECK-LABEL: @room_outside_the_entry_is_freed
// CHECK: %[[MARK:.*]] = llvm.intr.stacksave
// CHECK: llvm.alloca
// CHECK: llvm.intr.stackrestore %[[MARK]]
llvm.func @room_outside_the_entry_is_freed(%c: i1) {
  llvm.br ^again
^again:
  llvm.call @late(%c) : (i1) -> ()
  llvm.br ^again
}

llvm.func @large() {
  %many = llvm.mlir.constant(4096 : i32) : i32
  %room = llvm.alloca %many x i8 : (i32) -> !llvm.ptr
  llvm.call @touch(%room) : (!llvm.ptr) -> ()
  llvm.return
}

// CHECK-LABEL: @recursion_keeps_a_small_frame
// CHECK-NEXT: llvm.call @large
llvm.func @recursion_keeps_a_small_frame() {
  llvm.call @large() : () -> ()
  llvm.call @recursion_keeps_a_small_frame() : () -> ()
  llvm.return
}

// CHECK-LABEL: @in_a_structured_loop
// CHECK: scf.for
// CHECK-NEXT: llvm.intr.stacksave
// CHECK-NEXT: llvm.alloca
// CHECK: llvm.intr.stackrestore
func.func @in_a_structured_loop(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    llvm.call @large() : () -> ()
  }
  return
}

// -----

llvm.func @padded(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i8, i64)>}) {
  llvm.return
}

// CHECK-LABEL: @size_depends_on_the_target
// CHECK-NEXT: llvm.call @padded
llvm.func @size_depends_on_the_target(%p: !llvm.ptr) {
  llvm.call @padded(%p) : (!llvm.ptr) -> ()
  llvm.return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
  llvm.func @padded(%p: !llvm.ptr {llvm.byval = !llvm.struct<(i8, i64)>}) {
    llvm.return
  }

  // CHECK-LABEL: @size_from_the_layout
  // CHECK: %[[SIZE:.*]] = llvm.mlir.constant(16 : i64)
  // CHECK: %[[COPY:.*]] = llvm.alloca {{.*}} {alignment = 8 : i64}
  // CHECK: "llvm.intr.memcpy"(%[[COPY]], %arg0, %[[SIZE]])
  llvm.func @size_from_the_layout(%p: !llvm.ptr) {
    llvm.call @padded(%p) : (!llvm.ptr) -> ()
    llvm.return
  }
}

// -----

llvm.func @wide() attributes {target_features = #llvm.target_features<["+sse2", "+avx2"]>} {
  llvm.return
}

llvm.func weak @replaceable() {
  llvm.return
}

// CHECK-LABEL: @calls_that_stay
// CHECK-NEXT: llvm.call @wide
// CHECK-NEXT: llvm.call @replaceable
llvm.func @calls_that_stay() attributes {target_features = #llvm.target_features<["+sse2"]>} {
  llvm.call @wide() : () -> ()
  llvm.call @replaceable() : () -> ()
  llvm.return
}

// -----

llvm.mlir.global constant @text("text\00")
llvm.func @fgets(!llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
llvm.func @keep(!llvm.ptr)
llvm.func @puts(!llvm.ptr) -> i32
llvm.func @unknown()

llvm.func @say(%text: !llvm.ptr) {
  %0 = llvm.call tail @puts(%text) : (!llvm.ptr) -> i32
  llvm.call tail @unknown() : () -> ()
  llvm.return
}

// CHECK-LABEL: @reading_a_line_keeps_no_pointer
// CHECK: llvm.call tail @puts
// CHECK-NEXT: llvm.call tail @unknown
// CHECK-NEXT: llvm.call @puts
// CHECK: llvm.call @keep
// CHECK-NEXT: llvm.call tail @puts
// CHECK-NEXT: llvm.call @unknown
llvm.func @reading_a_line_keeps_no_pointer(%file: !llvm.ptr) {
  %size = llvm.mlir.constant(80 : i32) : i32
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %buffer = llvm.alloca %size x i8 : (i32) -> !llvm.ptr
  %line = llvm.call @fgets(%buffer, %size, %file) : (!llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
  llvm.call @say(%text) : (!llvm.ptr) -> ()
  llvm.call @say(%line) : (!llvm.ptr) -> ()
  llvm.call @keep(%line) : (!llvm.ptr) -> ()
  llvm.call @say(%text) : (!llvm.ptr) -> ()
  llvm.return
}
