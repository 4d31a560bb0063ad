// The passes know these ops only by the traits in their .td file, and a hook that allows inlining.
// RUN: brogue opt --load %S/../../examples/toy/toy.td %s --inline | filecheck %s --check-prefix=KEPT
// KEPT: toy.call @flip(%arg0)
// RUN: brogue opt --load %S/../../examples/toy/toy.td --load %S/loaded_dialect_hooks.py %s --inline --cse --sccp --symbol-dce | filecheck %s

// CHECK-NOT: @flip
toy.func @flip : (tensor<2x2xf64>) -> tensor<2x2xf64> attributes {sym_visibility = "private"} {
^entry(%x: tensor<2x2xf64>):
  %0 = toy.transpose %x : tensor<2x2xf64>
  toy.return %0 : tensor<2x2xf64>
}

// CHECK: toy.func @main
// CHECK: %0 = toy.add %arg0, %arg1
// CHECK-NEXT: %1 = toy.mul %0, %0
// CHECK-NEXT: toy.return %1
toy.func @main : (tensor<2x2xf64>, tensor<2x2xf64>) -> tensor<2x2xf64> {
^entry(%a: tensor<2x2xf64>, %b: tensor<2x2xf64>):
  %0 = toy.call @flip(%a) : (tensor<2x2xf64>) -> tensor<2x2xf64>
  %1 = toy.call @flip(%0) : (tensor<2x2xf64>) -> tensor<2x2xf64>
  %2 = toy.add %1, %b : tensor<2x2xf64>
  %3 = toy.add %b, %a : tensor<2x2xf64>
  %4 = toy.mul %2, %3 : tensor<2x2xf64>
  toy.return %4 : tensor<2x2xf64>
}
