// RUN: brogue opt --load %S/strength.py --reduce-strength %s | filecheck %s

// CHECK-LABEL: @scale
// CHECK: %[[THREE:.*]] = arith.constant 3
// CHECK: %[[SHIFTED:.*]] = arith.shli %arg0, %[[THREE]]
// CHECK-NEXT: arith.muli %[[SHIFTED]]
func.func @scale(%x: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %five = arith.constant 5 : i32
  %0 = arith.muli %eight, %x : i32
  %1 = arith.muli %0, %five : i32
  return %1 : i32
}
