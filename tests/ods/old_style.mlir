// RUN: brogue opt --load %S/old_style.td %s --split-input-file --verify-diagnostics 2>%t | filecheck %s
// RUN: grep -q "warning: some ops were only partly verified: .*'Old.close'" %t
// RUN: not brogue opt --load %S/old_style.td %s --split-input-file --strict 2>%t
// RUN: grep -q "error: 'builtin.unrealized_conversion_cast' op was only partly verified: '!Old.handle<a, .b.>' is defined only in C++" %t

func.func @f(%x: tensor<2x4xf32>, %bits: vector<4xi1>, %i: i32, %f: f32) {
  // CHECK: Old.pool %arg0 SAME : (tensor<2x4xf32>) -> tensor<1x2xf32>
  %0 = Old.pool %x "SAME" {strides = [1, 1], epsilon = 1.0e-5 : f32, layout = "NCHW"} : (tensor<2x4xf32>) -> tensor<1x2xf32>
  // CHECK: Old.pool %arg0 VALID {strides = [2, 2], window = {size = 3 : i32}} :
  %1 = Old.pool %x VALID {strides = [2, 2], window = {size = 3 : i32}} : (tensor<2x4xf32>) -> tensor<1x2xf32>
  // CHECK: Old.any %arg1 : vector<4xi1>
  %2 = Old.any %bits : vector<4xi1>
  // CHECK: "Old.two words"(%arg2, %arg3) : (i32, f32) -> ()
  "Old.two words"(%i, %f) : (i32, f32) -> ()
  cf.assert %2, "its type is i1"
  return
}

// -----

// A type that exists only in C++ is kept as text.
// CHECK: "Old.close"(%0) : (!Old.handle<a, "b">) -> ()
%0 = builtin.unrealized_conversion_cast to !Old.handle<a, "b">
"Old.close"(%0) : (!Old.handle<a, "b">) -> ()

// -----

func.func @f(%h: i32) {
  // expected-error @+1 {{'Old.close' op operand #0 must be handle, but got 'i32'}}
  "Old.close"(%h) : (i32) -> ()
  return
}

// -----

func.func @f(%h: !Old.handle) {
  // expected-error @+1 {{needs the hooks 'parse' and 'print' for its custom form}}
  Old.close %h
  return
}

// -----

func.func @f(%x: tensor<2x4xf32>) {
  // expected-error @+1 {{'Old.pool' op failed to verify that input and output have one rank}}
  %0 = Old.pool %x SAME : (tensor<2x4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{attribute 'strides' failed to satisfy constraint: 64-bit integer array attribute with at least 2 elements}}
  %0 = Old.pool %x SAME {strides = [1]} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{attribute 'window' failed to satisfy constraint: DictionaryAttr with field(s): 'size', 'name'}}
  %0 = Old.pool %x SAME {window = {size = 3 : i32, other}} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // expected-error @+1 {{attribute 'padding' failed to satisfy constraint: padding}}
  %0 = Old.pool %x "FULL" : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: vector<i1>) {
  // expected-error @+1 {{'Old.any' op operand #0 must be vector of 1-bit signless integer values, but got 'vector<i1>'}}
  %0 = Old.any %x : vector<i1>
  return
}
