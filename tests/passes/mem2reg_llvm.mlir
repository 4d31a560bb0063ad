// RUN: brogue opt %s --split-input-file --mem2reg --canonicalize | filecheck %s

// CHECK-LABEL: @low_half
// CHECK: %[[MASK:.*]] = llvm.mlir.constant(-65536 : i32)
// CHECK: %[[BITS:.*]] = llvm.bitcast %arg0 : f32 to i32
// CHECK-DAG: %[[KEPT:.*]] = llvm.and %[[BITS]], %[[MASK]]
// CHECK-DAG: %[[NEW:.*]] = llvm.zext %arg1 : i16 to i32
// CHECK: %[[BOTH:.*]] = llvm.or %[[KEPT]], %[[NEW]]
// CHECK: llvm.trunc %[[BOTH]] : i32 to i24
llvm.func @low_half(%x: f32, %y: i16) -> i24 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x f32 : (i32) -> !llvm.ptr
  llvm.store %x, %slot : f32, !llvm.ptr
  llvm.br ^next
^next:
  llvm.store %y, %slot : i16, !llvm.ptr
  %held = llvm.load %slot : !llvm.ptr -> i24
  llvm.return %held : i24
}

// CHECK-LABEL: @filled_and_copied
// CHECK-NEXT: %[[VALUE:.*]] = llvm.mlir.constant(16843009 : i32)
// CHECK-NEXT: llvm.store %[[VALUE]], %arg0 {alignment = 1 : i64}
llvm.func @filled_and_copied(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i8) : i8
  %four = llvm.mlir.constant(4 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i8) -> !llvm.ptr
  "llvm.intr.memset"(%slot, %one, %four) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
  "llvm.intr.memcpy"(%out, %slot, %four) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}

// CHECK-LABEL: @padding_is_copied_too
// CHECK: llvm.alloca
llvm.func @padding_is_copied_too(%in: !llvm.ptr, %out: !llvm.ptr) {
  %eight = llvm.mlir.constant(8 : i32) : i32
  %slot = llvm.alloca %eight x !llvm.struct<(i8, i32)> : (i32) -> !llvm.ptr
  "llvm.intr.memcpy"(%slot, %in, %eight) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memcpy"(%out, %slot, %eight) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  llvm.return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big", !llvm.ptr = dense<32> : vector<3xi64>>} {
  // CHECK-LABEL: @first_byte_of_a_pointer
  // CHECK: %[[BY:.*]] = llvm.mlir.constant(24 : i32)
  // CHECK: %[[BITS:.*]] = llvm.ptrtoint %arg0 : !llvm.ptr to i32
  // CHECK: llvm.lshr %[[BITS]], %[[BY]]
  llvm.func @first_byte_of_a_pointer(%p: !llvm.ptr) -> i8 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
    llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
    %held = llvm.load %slot : !llvm.ptr -> i8
    llvm.return %held : i8
  }
}
