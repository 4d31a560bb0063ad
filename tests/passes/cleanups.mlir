// RUN: brogue opt %s --allow-unregistered-dialect --reconcile-unrealized-casts --canonicalize=region-simplify=aggressive | filecheck %s
// RUN: brogue opt %s --allow-unregistered-dialect --strip-debuginfo --mlir-print-debuginfo | not grep cleanups

// CHECK-LABEL: @casts
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i64 to i32
// CHECK-NEXT: return %arg0, %0
func.func @casts(%x: i64) -> (i64, i32) {
  %0 = builtin.unrealized_conversion_cast %x : i64 to i32
  %1:2 = builtin.unrealized_conversion_cast %0 : i32 to i16, i16
  %2 = builtin.unrealized_conversion_cast %1#0, %1#1 : i16, i16 to i64
  return %2, %0 : i64, i32
}

// CHECK-LABEL: @merged_blocks
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: "some.op"(%0, %arg1)
// CHECK-NEXT: return
func.func @merged_blocks(%c: i1, %a: i32, %b: i32) {
  cf.cond_br %c, ^left, ^right
^left:
  "some.op"(%a, %a) : (i32, i32) -> ()
  return
^right:
  "some.op"(%b, %a) : (i32, i32) -> ()
  return
}

// CHECK-LABEL: @redundant_argument
// CHECK: "some.use"(%arg1)
func.func @redundant_argument(%c: i1, %a: i32) {
  cf.cond_br %c, ^left, ^join(%a : i32)
^left:
  "some.op"() : () -> ()
  cf.br ^join(%a : i32)
^join(%x: i32):
  "some.use"(%x) : (i32) -> ()
  return
}
