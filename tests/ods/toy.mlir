// RUN: brogue opt --strict --load %S/../../examples/toy/toy.td %S/../../examples/toy/program.mlir 2>%t | filecheck %s
// RUN: test ! -s %t
// RUN: brogue opt --load %S/../../examples/toy/toy.td %s --split-input-file --verify-diagnostics --cse --canonicalize | filecheck %s --check-prefix=OPT

// CHECK: toy.func @symmetrize : (tensor<2x2xf64>) -> tensor<2x2xf64> {
// CHECK: toy.call @symmetrize(%0) : (tensor<2x2xf64>) -> tensor<2x2xf64>
// CHECK: toy.reduce max %2 : tensor<2x2xf64>
// CHECK: toy.print %3 to %4 : f64, !toy.stream<"stdout", digits = 3>

// Passes know loaded ops by their traits.
// OPT:      ^bb0(%arg0: tensor<2x3xf64>, %arg1: !toy.stream<"out">):
// OPT-NEXT:   %0 = toy.add %arg0, %arg0 : tensor<2x3xf64>
// OPT-NEXT:   toy.print %0 to %arg1
// OPT-NEXT:   toy.return %0 : tensor<2x3xf64>
toy.func @f : (tensor<2x3xf64>, !toy.stream<"out">) -> tensor<2x3xf64> {
^entry(%a: tensor<2x3xf64>, %out: !toy.stream<"out", digits = 6>):
  %once = toy.transpose %a : tensor<2x3xf64>
  %twice = toy.transpose %once : tensor<3x2xf64>
  %unused = toy.mul %a, %twice : tensor<2x3xf64>
  %first = toy.add %a, %a : tensor<2x3xf64>
  %second = toy.add %a, %a : tensor<2x3xf64>
  toy.print %first to %out : tensor<2x3xf64>, !toy.stream<"out">
  toy.return %second : tensor<2x3xf64>
}

// -----

// expected-error @+1 {{'toy.call' op failed to verify that the callee is a 'toy.func'}}
toy.call @nowhere() : () -> ()

// -----

toy.func @f : () -> () {
  // expected-error @+1 {{'toy.call' op failed to verify that it has the callee's type}}
  %0 = toy.call @f() : () -> f64
  toy.return
}

// -----

toy.func @f : () -> f64 {
  // expected-error @+1 {{'toy.return' op failed to verify that it gives the function's result types}}
  toy.return
}

// -----

toy.func @f : (tensor<2xf32>) -> () {
^entry(%a: tensor<2xf32>):
  // expected-error @+1 {{'toy.add' op operand #0 must be ranked tensor of 64-bit float values, but got 'tensor<2xf32>'}}
  %0 = toy.add %a, %a : tensor<2xf32>
  toy.return
}

// -----

toy.func @f : (f64) -> () {
^entry(%x: f64):
  // expected-error @+1 {{'toy.yield' op expects parent op 'toy.map'}}
  toy.yield %x
}
