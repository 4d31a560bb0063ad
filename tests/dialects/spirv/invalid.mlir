// RUN: brogue opt %s --split-input-file --verify-diagnostics

func.func @f() {
  %0 = spirv.Constant 1 : i32
  // expected-error @below {{'spirv.SpecConstantOperation' op invalid enclosed op}}
  %1 = spirv.SpecConstantOperation wraps "spirv.BitCount"(%0) : (i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  %0 = spirv.Not %a : i32
  // expected-error @below {{'spirv.SpecConstantOperation' op invalid operand, must be defined by a constant operation}}
  %1 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%0, %0) : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'spirv.mlir.yield' op expects parent op 'spirv.SpecConstantOperation'}}
  spirv.mlir.yield %a : i32
  return
}

// -----

func.func @f() {
  %0 = spirv.Constant 1 : i32
  // expected-error @below {{'spirv.SpecConstantOperation' op expected exactly 2 nested ops}}
  %1 = "spirv.SpecConstantOperation"() ({
    spirv.mlir.yield %0 : i32
  }) : () -> i32
  return
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.SpecConstant' op SpecId cannot be negative}}
  spirv.SpecConstant @s spec_id(-1) = 1 : i32
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.SpecConstant' op default value bitwidth disallowed}}
  spirv.SpecConstant @s = 1 : i4
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.SpecConstant' op default value can only be a bool, integer, or float scalar}}
  spirv.SpecConstant @s = dense<1> : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{result type must be a composite type, but provided 'i32'}}
  spirv.SpecConstantComposite @c (@s) : i32
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{has incorrect number of operands: expected 2, but provided 1}}
  spirv.SpecConstantComposite @c (@s) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{has incorrect types of operands: expected 'f32', but provided 'i32'}}
  spirv.SpecConstantComposite @c (@s, @s) : !spirv.struct<(i32, f32)>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{unsupported composite type  '!spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>'}}
  spirv.SpecConstantComposite @c (@s) : !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{splat spec constant reference defining constituent not found}}
  spirv.EXT.SpecConstantCompositeReplicate @c (@t) : vector<2xi32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{constituent has incorrect type: expected 'f32', but provided 'i32'}}
  spirv.EXT.SpecConstantCompositeReplicate @c (@s) : vector<2xf32>
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  // expected-error @below {{result type must be a composite type, but provided 'i32'}}
  spirv.EXT.SpecConstantCompositeReplicate @c (@s) : i32
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @s = 1 : i32
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.mlir.referenceof' op result type mismatch with the referenced specialization constant's type}}
    %0 = spirv.mlir.referenceof @s : f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{custom op 'spirv.GlobalVariable' expected spirv.ptr type}}
  spirv.GlobalVariable @v : f32
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.GlobalVariable' op storage class cannot be 'Function'}}
  spirv.GlobalVariable @v : !spirv.ptr<f32, Function>
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.GlobalVariable' op initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op}}
  spirv.GlobalVariable @v initializer(@w) : !spirv.ptr<f32, Private>
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.GlobalVariable' op failed to verify that op must appear in a module-like op's block}}
    spirv.GlobalVariable @v : !spirv.ptr<f32, Input>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)}}
  spirv.func @f() "None"
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.func' op cannot have more than one result}}
  spirv.func @f() -> (i32, i32) "None"
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{custom op 'spirv.func' expected function_control attribute specified as string}}
  spirv.func @f() {
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.module' can only contain spirv.* ops}}
  func.func private @f()
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{functions in 'spirv.module' can only contain spirv.* ops}}
    %0 = arith.constant 1 : i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() -> i32 "None" {
    // expected-error @below {{'spirv.Return' op cannot be used in functions returning value}}
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%a: f32) -> i32 "None" {
    // expected-error @below {{'spirv.ReturnValue' op  return value's type ('f32') mismatch with function's result type ('i32')}}
    spirv.ReturnValue %a : f32
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f(%a: f32) "None" {
    spirv.mlir.selection {
      // expected-error @below {{'spirv.ReturnValue' op returns 1 value but enclosing function requires 0 results}}
      spirv.ReturnValue %a : f32
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{function 'f' not found in 'spirv.module'}}
  spirv.EntryPoint "GLCompute" @f
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{custom op 'spirv.EntryPoint' invalid kind of attribute specified}}
  spirv.EntryPoint "GLCompute" "f"
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    spirv.Return
  }
  // expected-error @below {{expected spirv.GlobalVariable symbol reference instead of'@f'}}
  spirv.EntryPoint "GLCompute" @f, @f
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{custom op 'spirv.ExecutionMode' invalid execution_mode attribute specification: "GLCompute"}}
  spirv.ExecutionMode @f "GLCompute", 1
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{'spirv.Return' op failed to verify that op must appear in a function-like op's block}}
  spirv.Return
}

// -----

// expected-error @below {{custom op 'spirv.module' invalid addressing_model attribute specification: Flat}}
spirv.module Flat GLSL450 {
}

// -----

// expected-error @below {{custom op 'spirv.module' expected valid keyword}}
spirv.module Logical {
}

// -----

// expected-error @below {{'spirv.module' op expects region #0 to have 0 or 1 blocks}}
spirv.module Logical GLSL450 {
  ^a:
    spirv.Kill
  ^b:
    spirv.Kill
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.FunctionCall' op callee function 'g' not found in nearest symbol table}}
    spirv.FunctionCall @g() : () -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.FunctionCall' op has incorrect number of results has for callee: expected 0, but provided 1}}
    %0 = spirv.FunctionCall @f() : () -> i32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.FunctionCall' op result group starting at #0 requires 0 or 1 element, but found 2}}
    %0:2 = spirv.FunctionCall @f() : () -> (i32, i32)
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @f() "None" {
    // expected-error @below {{'spirv.Unreachable' op cannot be used in reachable block}}
    spirv.Unreachable
  }
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.Constant' op cannot have attribute: unit}}
  %0 = spirv.Constant unit : none
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.Constant' op must have spirv.array result type for array value}}
  %0 = spirv.Constant [1 : i32] : !spirv.struct<(i32)>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.Constant' op expected a splat dense attribute for cooperative matrix constant, but found dense<[[1.000000e+00, 2.000000e+00]]> : !spirv.coopmat}}
  %0 = spirv.Constant dense<[[1.0, 2.0]]> : !spirv.coopmatrix<1x2xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.Constant' op expected a splat dense attribute for cooperative matrix constant, but found <<NULL ATTRIBUTE>>}}
  %0 = spirv.Constant [1.0] : !spirv.coopmatrix<1x2xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.Constant' op result number of elements (2) does not match value number of elements (3)}}
  %0 = spirv.Constant dense<1> : tensor<3xi32> : !spirv.array<2 x i32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected value attribute type 'vector<3xi32>' or 'i32', but got: 'f32'}}
  %0 = spirv.EXT.ConstantCompositeReplicate [1.0 : f32] : !spirv.array<2 x vector<3xi32>>
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.mlir.loop' op last block must be the merge block with only one 'spirv.mlir.merge' op}}
  spirv.mlir.loop {
    spirv.Return
  }
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.mlir.loop' op must have an entry block branching to the loop header block}}
  spirv.mlir.loop {
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.mlir.selection' op must have a selection header block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.mlir.selection' op should not have 'spirv.mlir.merge' op outside the merge block}}
  spirv.mlir.selection {
    spirv.mlir.merge
  ^merge:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.mlir.loop' op second to last block must be the loop continue block that branches to the loop header block}}
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^next
  ^next:
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.mlir.merge' op expects parent op to be one of 'spirv.mlir.selection, spirv.mlir.loop'}}
  spirv.mlir.merge
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.BranchConditional' op branch weights cannot both be zero}}
  spirv.BranchConditional %a [0, 0], ^b, ^b
^b:
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{expected ','}}
  spirv.BranchConditional %a [1], ^b, ^b
^b:
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{'spirv.BranchConditional' op requires 2 successors but found 1}}
  "spirv.BranchConditional"(%a)[^b] {operandSegmentSizes = array<i32: 1, 0, 0>} : (i1) -> ()
^b:
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.Branch' op requires 1 successor but found 0}}
  "spirv.Branch"() : () -> ()
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'spirv.Switch' expected 'default'}}
  spirv.Switch %a : i32, [0: ^b]
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'spirv.Switch' expected integer value}}
  spirv.Switch %a : i32, [default: ^b, 0.0: ^b]
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{branch has 1 operands for successor #1, but target block has 0}}
  spirv.Switch %a : i32, [default: ^b, 1: ^b(%a : i32)]
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'spirv.Switch' op 'selector' type ('i32') should match literals type ('i64')}}
  "spirv.Switch"(%a)[^b, ^b] {case_operand_segments = array<i32: 0>, literals = dense<1> : vector<1xi64>, operandSegmentSizes = array<i32: 1, 0, 0>} : (i32) -> ()
^b:
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'spirv.Switch' op number of literals (2) should match number of targets (1)}}
  "spirv.Switch"(%a)[^b, ^b] {case_operand_segments = array<i32: 0>, literals = dense<1> : vector<2xi32>, operandSegmentSizes = array<i32: 1, 0, 0>} : (i32) -> ()
^b:
  return
}

// -----

func.func @f(%a: f32, %b: vector<2xf32>) {
  // expected-error @below {{'spirv.CompositeConstruct' op has incorrect number of operands: expected 4, but provided 3}}
  %0 = "spirv.CompositeConstruct"(%a, %b) : (f32, vector<2xf32>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{'spirv.CompositeConstruct' op expected to return a vector or cooperative matrix when the number of constituents is less than what the result needs}}
  %0 = "spirv.CompositeConstruct"(%a) : (f32) -> !spirv.array<2 x f32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'spirv.CompositeConstruct' op operand type mismatch: expected operand type 'f32', but provided 'i32'}}
  %0 = "spirv.CompositeConstruct"(%a) : (i32) -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: vector<2xi32>, %b: vector<2xf32>) {
  // expected-error @below {{'spirv.CompositeConstruct' op operand element type mismatch: expected to be 'f32', but provided 'i32'}}
  %0 = "spirv.CompositeConstruct"(%a, %b) : (vector<2xi32>, vector<2xf32>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error @below {{custom op 'spirv.CompositeExtract' index 4 out of bounds for 'vector<4xf32>'}}
  %0 = spirv.CompositeExtract %a[4 : i32] : vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error @below {{custom op 'spirv.CompositeExtract' cannot extract from non-composite type 'f32' with index 1}}
  %0 = spirv.CompositeExtract %a[0 : i32, 1 : i32] : vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error @below {{custom op 'spirv.CompositeExtract' expected at least one index for spirv.CompositeExtract}}
  %0 = spirv.CompositeExtract %a[] : vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error @below {{'spirv.CompositeExtract' op attribute 'indices' failed to satisfy constraint: 32-bit integer array attribute}}
  %0 = spirv.CompositeExtract %a[1] : vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %b: i32) {
  // expected-error @below {{expected attribute value}}
  %0 = spirv.CompositeExtract %a[%b] : vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>) {
  // expected-error @below {{custom op 'spirv.CompositeExtract' expected an 32-bit integer for index, but found '1.000000e+00 : f64'}}
  %0 = spirv.CompositeExtract %a[1.0] : vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %b: i32) {
  // expected-error @below {{'spirv.CompositeInsert' op object operand type should be 'f32', but found 'i32'}}
  %0 = spirv.CompositeInsert %b, %a[0 : i32] : i32 into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %b: f32) {
  // expected-error @below {{expected at least one index for spirv.CompositeExtract}}
  %0 = spirv.CompositeInsert %b, %a[] : f32 into vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: vector<2xf32>) {
  // expected-error @below {{'spirv.VectorShuffle' op component selector 4 out of range: expected to be in [0, 4) or 0xffffffff}}
  %0 = "spirv.VectorShuffle"(%a, %b) {components = [0 : i32, 4 : i32]} : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}

// -----

func.func @f(%a: !spirv.matrix<3 x vector<4xf32>>) {
  // expected-error @below {{input matrix rows count must be equal to output matrix columns count}}
  %0 = "spirv.Transpose"(%a) : (!spirv.matrix<3 x vector<4xf32>>) -> !spirv.matrix<3 x vector<3xf32>>
  return
}

// -----

func.func @f(%a: !spirv.matrix<3 x vector<4xf32>>) {
  // expected-error @below {{input and output matrices must have the same component type}}
  %0 = "spirv.Transpose"(%a) : (!spirv.matrix<3 x vector<4xf32>>) -> !spirv.matrix<4 x vector<3xf16>>
  return
}

// -----

func.func @f(%a: !spirv.matrix<3 x vector<2xf32>>, %b: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{left matrix columns' count must be equal to the right matrix rows' count}}
  %0 = "spirv.MatrixTimesMatrix"(%a, %b) : (!spirv.matrix<3 x vector<2xf32>>, !spirv.matrix<2 x vector<2xf32>>) -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @f(%a: !spirv.matrix<2 x vector<3xf32>>, %b: !spirv.matrix<2 x vector<2xf32>>) {
  // expected-error @below {{left and result matrices must have equal rows' count}}
  %0 = "spirv.MatrixTimesMatrix"(%a, %b) : (!spirv.matrix<2 x vector<3xf32>>, !spirv.matrix<2 x vector<2xf32>>) -> !spirv.matrix<2 x vector<2xf32>>
  return
}

// -----

func.func @f(%a: !spirv.matrix<3 x vector<4xf32>>, %b: vector<4xf32>) {
  // expected-error @below {{'spirv.MatrixTimesVector' op matrix columns (3) must match vector operand size (4)}}
  %0 = "spirv.MatrixTimesVector"(%a, %b) : (!spirv.matrix<3 x vector<4xf32>>, vector<4xf32>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: vector<4xf32>, %b: !spirv.matrix<4 x vector<3xf32>>) {
  // expected-error @below {{'spirv.VectorTimesMatrix' op number of components in vector must equal the number of components in each column in matrix}}
  %0 = "spirv.VectorTimesMatrix"(%a, %b) : (vector<4xf32>, !spirv.matrix<4 x vector<3xf32>>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>, %b: f16) {
  // expected-error @below {{'spirv.MatrixTimesScalar' op input matrix components' type and scaling value must have the same type}}
  %0 = "spirv.MatrixTimesScalar"(%a, %b) : (!spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>, f16) -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %b: !spirv.coopmatrix<4x8xf32, Subgroup, MatrixA>, %c: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixMulAdd' op operand #1 must be of use 'MatrixB'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xf32, Subgroup, MatrixA> -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %b: !spirv.coopmatrix<2x8xf32, Subgroup, MatrixB>, %c: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixMulAdd' op matrix size mismatch on dimension 'K'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<2x8xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %b: !spirv.coopmatrix<4x8xf32, Workgroup, MatrixB>, %c: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixMulAdd' op matrix scope mismatch}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xf32, Workgroup, MatrixB> -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, %b: !spirv.coopmatrix<4x8xf32, Subgroup, MatrixB>, %c: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixMulAdd' op Matrix Operands require all matrix element types to be Integer Types}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <AccSat> : !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>, !spirv.coopmatrix<4x8xf32, Subgroup, MatrixB> -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
  return
}

// -----

func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i32) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixLoad' op missing value for the 'Aligned' memory operand}}
  %0 = spirv.KHR.CooperativeMatrixLoad %a, %b, <RowMajor>, <Aligned> : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i32) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixLoad' op not compatible with memory operand 'MakePointerAvailable'}}
  %0 = spirv.KHR.CooperativeMatrixLoad %a, %b, <RowMajor>, <MakePointerAvailable> : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i32) {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixLoad' op found alignment attribute for non-'Aligned' memory operand}}
  %0 = spirv.KHR.CooperativeMatrixLoad %a, %b, <RowMajor>, <Volatile>, 4 : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i32) {
  // expected-error @below {{custom op 'spirv.KHR.CooperativeMatrixLoad' failed to parse SPIRV_KHR_CooperativeMatrixLayoutAttr parameter 'value' which is to be a `::mlir::spirv::C}}
  // expected-error @below {{custom op 'spirv.KHR.CooperativeMatrixLoad' expected ::mlir::spirv::CooperativeMatrixLayoutKHR to be one of: RowMajor, ColumnMajor}}
  %0 = spirv.KHR.CooperativeMatrixLoad %a, %b, <Diagonal> : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i32) {
  // expected-error @below {{expected ','}}
  %0 = spirv.KHR.CooperativeMatrixLoad %a, %b : !spirv.ptr<i32, StorageBuffer>, i32 -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.KHR.CooperativeMatrixLength' op attribute 'cooperative_matrix_type' failed to satisfy constraint: type attribute of any SPIR-V cooperative matrix type}}
  %0 = spirv.KHR.CooperativeMatrixLength : i32
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>, %b: !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>) {
  // expected-error @below {{'spirv.FAdd' op failed to verify that all of {operand1, operand2, result} have same type}}
  %0 = "spirv.FAdd"(%a, %b) : (!spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>, !spirv.coopmatrix<8x4xf32, Subgroup, MatrixA>) -> !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>) {
  // expected-error @below {{'spirv.FConvert' op requires the same shape for all operands and results}}
  %0 = "spirv.FConvert"(%a) : (!spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>) -> !spirv.coopmatrix<8x4xf16, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @below {{'spirv.FConvert' op requires the same shape for all operands and results}}
  %0 = "spirv.FConvert"(%a) : (vector<2xf32>) -> !spirv.coopmatrix<1x2xf16, Subgroup, MatrixA>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: f32) {
  // expected-error @below {{Lod is only valid with explicit-lod and fetch instructions}}
  %0 = spirv.ImageSampleImplicitLod %a, %b ["Lod"], %c : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: i32) {
  // expected-error @below {{Bias must be a floating-point type scalar}}
  %0 = spirv.ImageSampleImplicitLod %a, %b ["Bias"], %c : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: f32, %d: f32) {
  // expected-error @below {{too many image operand arguments have been provided}}
  %0 = spirv.ImageSampleImplicitLod %a, %b ["Bias"], %c, %d : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: f32) {
  // expected-error @below {{it is invalid to set both the Lod and Grad bits}}
  %0 = spirv.ImageSampleExplicitLod %a, %b ["Lod|Grad"], %c : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: f32, %d: f32) {
  // expected-error @below {{number of components of each Grad argument must equal the number of components in coordinate, minus the array layer component, if present}}
  %0 = spirv.ImageSampleExplicitLod %a, %b ["Grad"], %c, %d : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: i32, %d: vector<2xf32>) {
  // expected-error @below {{Grad arguments must be a scalar or vector of floating-point type}}
  %0 = spirv.ImageSampleExplicitLod %a, %b ["Grad"], %c, %d : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32, vector<2xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>) {
  // expected-error @below {{'spirv.ImageSampleExplicitLod' op failed to verify that either Lod or Grad image operands must be present}}
  %0 = spirv.ImageSampleExplicitLod %a, %b ["None"] : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: i32) {
  // expected-error @below {{for sampling operations, Lod must be a floating-point type scalar}}
  %0 = spirv.ImageSampleExplicitLod %a, %b ["Lod"], %c : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>) {
  // expected-error @below {{Lod operand requires 1 argument}}
  %0 = spirv.ImageSampleExplicitLod %a, %b ["Lod"] : !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %b: vector<2xi32>, %c: i32) {
  // A fetch takes an integer level, as SPIR-V says; MLIR refuses it.
  %0 = spirv.ImageFetch %a, %b ["Lod"], %c : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>, i32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %b: vector<2xi32>, %c: f32) {
  // expected-error @below {{for fetch operations, Lod must be an integer type scalar}}
  %0 = spirv.ImageFetch %a, %b ["Lod"], %c : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xi32>, f32 -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %b: vector<2xf32>) {
  // expected-error @below {{'spirv.ImageRead' op failed to verify that the sampled operand of the underlying image must be SamplerUnknown or NoSampler}}
  %0 = "spirv.ImageRead"(%a, %b) : (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, vector<2xf32>) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>) {
  // expected-error @below {{if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2}}
  %0 = "spirv.ImageQuerySize"(%a) : (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>) -> i32
  return
}

// -----

func.func @f(%a: !spirv.image<f32, Dim2D, NoDepth, Arrayed, SingleSampled, NoSampler, Unknown>) {
  // expected-error @below {{expected the result to have 3 component(s), but found 1 component(s)}}
  %0 = "spirv.ImageQuerySize"(%a) : (!spirv.image<f32, Dim2D, NoDepth, Arrayed, SingleSampled, NoSampler, Unknown>) -> i32
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: f32) {
  // expected-error @below {{'spirv.ImageDrefGather' op failed to verify that the result component type must match the image sampled type}}
  %0 = "spirv.ImageDrefGather"(%a, %b, %c) : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32) -> vector<4xi32>
  return
}

// -----

func.func @f(%a: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %b: vector<2xf32>, %c: f32, %d: f32) {
  // expected-error @below {{the Image Operands should encode what operands follow, as per Image Operands}}
  %0 = "spirv.ImageDrefGather"(%a, %b, %c, %d) : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, f32, f32) -> vector<4xf32>
  return
}

// -----

func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i32) {
  // expected-error @below {{expected at most one of these four memory constraints to be set: `Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`}}
  %0 = spirv.AtomicAnd <Device> <Acquire|Release> %a, %b : !spirv.ptr<i32, StorageBuffer>
  return
}

// -----

// expected-note @below {{prior use here}}
func.func @f(%a: !spirv.ptr<i32, StorageBuffer>, %b: i64) {
  // expected-error @below {{use of value '%b' expects different type than prior uses: 'i32' vs 'i64'}}
  %0 = spirv.AtomicAnd <Device> <None> %a, %b : !spirv.ptr<i32, StorageBuffer>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'spirv.AtomicIIncrement' 'pointer' must be any SPIR-V pointer type, but got 'i32'}}
  %0 = spirv.AtomicIIncrement <Device> <None> %a : i32
  return
}

// -----

func.func @f(%a: !spirv.ptr<f32, Workgroup>) {
  // expected-error @below {{'spirv.AtomicIIncrement' op result #0 must be 8/16/32/64-bit integer, but got 'f32'}}
  %0 = spirv.AtomicIIncrement <Device> <None> %a : !spirv.ptr<f32, Workgroup>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{member one of the resulting struct type must be a scalar or vector of 32 bit integer type}}
  %0 = "spirv.GL.FrexpStruct"(%a) : (f32) -> !spirv.struct<(f32, i64)>
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @below {{member one of the resulting struct type must have the same number of components as the operand type}}
  %0 = "spirv.GL.FrexpStruct"(%a) : (vector<2xf32>) -> !spirv.struct<(vector<2xf32>, i32)>
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @below {{member one of the resulting struct type mustbe a scalar or vector of 32 bit integer type}}
  %0 = "spirv.GL.FrexpStruct"(%a) : (vector<2xf32>) -> !spirv.struct<(vector<2xf32>, vector<2xf32>)>
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: i32) {
  // expected-error @below {{'spirv.GL.Ldexp' op operands must both be scalars or vectors}}
  %0 = "spirv.GL.Ldexp"(%a, %b) : (vector<2xf32>, i32) -> vector<2xf32>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{'spirv.GL.FClamp' op expected 3 operands, but found 2}}
  %0 = spirv.GL.FClamp %a, %a : f32
  return
}

// -----

func.func @f(%a: f64) {
  // expected-error @below {{'spirv.GL.Exp' op operand #0 must be 16/32-bit float or fixed-length vector of 16/32-bit float values of length 2/3/4/8/16, but got 'f64'}}
  %0 = "spirv.GL.Exp"(%a) : (f64) -> f64
  return
}

// -----

// expected-error @below {{'spirv.ARM.Graph' op there should be at least one result}}
spirv.ARM.Graph @g(%a: !spirv.arm.tensor<2xi8>) {
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xi8>
}

// -----

// expected-error @below {{'spirv.ARM.Graph' op type of argument #0 must be a TensorArmType, but got 'i8'}}
spirv.ARM.Graph @g(%a: i8) -> !spirv.arm.tensor<2xi8>

// -----

spirv.ARM.Graph @g(%a: !spirv.arm.tensor<2xi8>) -> (!spirv.arm.tensor<2xi8>, !spirv.arm.tensor<2xi8>) {
  // expected-error @below {{'spirv.ARM.GraphOutputs' op is returning 1 value(s) but enclosing spirv.ARM.Graph requires 2 result(s)}}
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xi8>
}

// -----

spirv.ARM.Graph @g(%a: !spirv.arm.tensor<2xi8>) -> !spirv.arm.tensor<3xi8> {
  // expected-error @below {{type of return operand 0 ('!spirv.arm.tensor<2xi8>') doesn't match graph result type ('!spirv.arm.tensor<3xi8>')}}
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xi8>
}

// -----

func.func @f() {
  // expected-error @below {{'spirv.ARM.GraphConstant' op failed to verify that op must appear in a spirv.ARM.Graph op's block}}
  %0 = spirv.ARM.GraphConstant {graph_constant_id = 1 : i32} : !spirv.arm.tensor<2xi8>
  return
}

// -----

// expected-error @below {{expected array length greater than 0}}
func.func private @f(!spirv.array<0 x f32>)

// -----

// expected-error @below {{cannot use 'tensor<2xf32>' to compose SPIR-V types}}
func.func private @f(!spirv.ptr<tensor<2xf32>, Input>)

// -----

// expected-error @below {{unknown storage class: Somewhere}}
func.func private @f(!spirv.ptr<f32, Somewhere>)

// -----

// expected-error @below {{offset specification must be given for all members}}
func.func private @f(!spirv.struct<(f32 [0], i32)>)

// -----

// expected-error @below {{recursive struct reference not nested in struct definition}}
func.func private @f(!spirv.struct<a>)

// -----

// expected-error @below {{matrix is expected to have 2, 3, or 4 columns}}
func.func private @f(!spirv.matrix<5 x vector<2xf32>>)

// -----

// expected-error @below {{arm.tensor shape dimensions must be either fully dynamic or completed shaped}}
func.func private @f(!spirv.arm.tensor<?x2xi8>)

// -----

// expected-error @below {{unknown SPIR-V type: queue2}}
func.func private @f(!spirv.queue2)

// -----

func.func @f(%a: f32) {
  // expected-error @below {{custom op 'spirv.VectorExtractDynamic' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = spirv.VectorExtractDynamic %a[%a] : f32, f32
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: f32) {
  // expected-error @below {{custom op 'spirv.VectorExtractDynamic' invalid kind of type specified: expected builtin.integer, but found 'f32'}}
  %0 = spirv.VectorExtractDynamic %a[%b] : vector<2xf32>, f32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{custom op 'spirv.Dot' invalid kind of type specified: expected builtin.vector, but found 'f32'}}
  %0 = spirv.Dot %a, %a : f32 -> f32
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @below {{custom op 'spirv.GroupNonUniformBallot' invalid kind of type specified: expected builtin.vector, but found 'i32'}}
  %0 = spirv.GroupNonUniformBallot <Subgroup> %a : i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{'spirv.Transpose' op operand #0 must be any SPIR-V matrix type, but got 'f32'}}
  %0 = spirv.Transpose %a : f32 -> f32
  return
}

// -----

// expected-error @below {{'spirv.target_env' must be a spirv::TargetEnvAttr}}
module attributes {spirv.target_env = 1} {
}

// -----

// expected-error @below {{unknown capability: Shading}}
module attributes {a = #spirv.vce<v1.0, [Shading], []>} {
}

// -----

// mlir-opt crashes on this one.
func.func @f(%a: i32) {
  // expected-error @below {{invalid operand, must be defined by a constant operation}}
  %0 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%a, %a) : (i32, i32) -> i32
  return
}
