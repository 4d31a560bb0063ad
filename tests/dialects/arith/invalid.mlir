// RUN: brogue opt --split-input-file --verify-diagnostics %s

func.func @f() {
  // expected-error @below {{'arith.constant' op integer return type must be signless}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op value must be an integer, float, or elements attribute}}
  %0 = arith.constant "a" : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{'arith.addi' op operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%t: tensor<4xi32>, %d: tensor<?xi32>) {
  // expected-error @below {{'arith.addi' op inferred type(s) 'tensor<4xi32>' are incompatible with return type(s) of operation 'tensor<?xi32>'}}
  // expected-error @below {{'arith.addi' op failed to infer returned types}}
  %0 = "arith.addi"(%t, %d) : (tensor<4xi32>, tensor<?xi32>) -> tensor<?xi32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{custom op 'arith.addi' expected ::mlir::arith::IntegerOverflowFlags to be one of: none, nsw, nuw}}
  // expected-error @below {{custom op 'arith.addi' failed to parse Arith_IntegerOverflowAttr parameter 'value' which is to be a `::mlir::arith::IntegerOverflowFlags`}}
  %0 = arith.addi %x, %x overflow<wrap> : i32
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  // expected-error @below {{'arith.cmpi' op failed to verify that result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%v, %v) {predicate = 1} : (vector<4xi32>, vector<4xi32>) -> i1
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'arith.extsi' op operand type 'i32' and result type 'i32' are cast incompatible}}
  %0 = arith.extsi %x : i32 to i32
  return
}

// -----

func.func @f(%h: f16) {
  // expected-error @below {{'arith.truncf' op operand type 'f16' and result type 'bf16' are cast incompatible}}
  %0 = arith.truncf %h : f16 to bf16
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{'arith.extui' op failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.extui %t : tensor<4xi32> to tensor<?xi64>
  return
}

// -----

func.func @f(%t: tensor<4xi32>) {
  // expected-error @below {{'arith.extui' op operand type 'tensor<4xi32>' and result type 'tensor<4xi64, "other">' are cast incompatible}}
  %0 = arith.extui %t : tensor<4xi32> to tensor<4xi64, "other">
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'arith.index_cast' op operand type 'i32' and result type 'i64' are cast incompatible}}
  %0 = arith.index_cast %x : i32 to i64
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{'arith.bitcast' op operand type 'i32' and result type 'f64' are cast incompatible}}
  %0 = arith.bitcast %x : i32 to f64
  return
}

// -----

func.func @f(%vb: vector<4xi1>, %d: tensor<?xi32>) {
  // expected-error @below {{'arith.select' op failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %vb, %d, %d : vector<4xi1>, tensor<?xi32>
  return
}

// -----

func.func @f(%v: vector<4xi32>) {
  // expected-error @below {{'arith.addui_extended' op all non-scalar operands/results must have the same shape and base type}}
  %0:2 = arith.addui_extended %v, %v : vector<4xi32>, vector<3xi1>
  return
}
