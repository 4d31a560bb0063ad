// RUN: brogue opt %s --canonicalize | filecheck %s

// CHECK-LABEL: @chains
// CHECK: spirv.AccessChain %arg0[%arg1, %arg1]
// CHECK-NOT: AccessChain
func.func @chains(%p: !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Function>, %i: i32) -> f32 {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.array<2 x vector<2xf32>>, Function>, i32 -> !spirv.ptr<vector<2xf32>, Function>
  %1 = spirv.AccessChain %0[%i] : !spirv.ptr<vector<2xf32>, Function>, i32 -> !spirv.ptr<f32, Function>
  %2 = spirv.Load "Function" %1 : f32
  return %2 : f32
}

// CHECK-LABEL: @two_stores
// CHECK-NEXT: %0 = spirv.Select %arg0, %arg2, %arg3 : i1, i32
// CHECK-NEXT: spirv.Store "Function" %arg1, %0 ["Volatile"] : i32
// CHECK-NEXT: return
func.func @two_stores(%c: i1, %p: !spirv.ptr<i32, Function>, %a: i32, %b: i32) {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^yes, ^no
  ^yes:
    spirv.Store "Function" %p, %a ["Volatile"] : i32
    spirv.Branch ^merge
  ^no:
    spirv.Store "Function" %p, %b ["Volatile"] : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  return
}

// CHECK-LABEL: @moduli
// CHECK: spirv.UMod %arg0, %cst4_i32
// CHECK: spirv.UMod %{{.}}, %cst5_i32
func.func @moduli(%x: i32) -> (i32, i32) {
  %4 = spirv.Constant 4 : i32
  %5 = spirv.Constant 5 : i32
  %12 = spirv.Constant 12 : i32
  %0 = spirv.UMod %x, %12 : i32
  %1 = spirv.UMod %0, %4 : i32
  %2 = spirv.UMod %0, %5 : i32
  return %1, %2 : i32, i32
}

// The sum comes first, then the carry; mlir-opt swaps them.
// CHECK-LABEL: @carry
// CHECK: spirv.CompositeConstruct %arg0, %cst0_i32
func.func @carry(%x: i32) -> !spirv.struct<(i32, i32)> {
  %zero = spirv.Constant 0 : i32
  %0 = spirv.IAddCarry %x, %zero : !spirv.struct<(i32, i32)>
  return %0 : !spirv.struct<(i32, i32)>
}

// The second insertion changes a part of what the first put there.
// CHECK-LABEL: @overlap
// CHECK: %[[ROW:.]] = spirv.CompositeExtract
// CHECK: return %[[ROW]], %arg2
func.func @overlap(%all: !spirv.array<2 x vector<2xf32>>, %row: vector<2xf32>, %x: f32) -> (vector<2xf32>, f32) {
  %0 = spirv.CompositeInsert %row, %all[0 : i32] : vector<2xf32> into !spirv.array<2 x vector<2xf32>>
  %1 = spirv.CompositeInsert %x, %0[0 : i32, 1 : i32] : f32 into !spirv.array<2 x vector<2xf32>>
  %2 = spirv.CompositeExtract %1[0 : i32] : !spirv.array<2 x vector<2xf32>>
  %3 = spirv.CompositeExtract %1[0 : i32, 1 : i32] : !spirv.array<2 x vector<2xf32>>
  return %2, %3 : vector<2xf32>, f32
}

spirv.SpecConstant @n = 4 : i32

// CHECK-LABEL: @wrapped
// CHECK-NEXT: %cst9_i32 = spirv.Constant 9 : i32
// CHECK-NEXT: %0 = spirv.mlir.referenceof @n
// CHECK-NEXT: %1 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%0, %cst9_i32)
// CHECK-NEXT: return %1
func.func @wrapped() -> i32 {
  %three = spirv.Constant 3 : i32
  %n = spirv.mlir.referenceof @n : i32
  %0 = spirv.SpecConstantOperation wraps "spirv.IMul"(%three, %three) : (i32, i32) -> i32
  %1 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%n, %0) : (i32, i32) -> i32
  return %1 : i32
}
