// REQUIRES: spirv-val, spirv-dis
// RUN: brogue translate --serialize-spirv --no-implicit-module %s -o %t && spirv-val %t
// RUN: spirv-dis %t | filecheck %s --check-prefix=WORDS
// RUN: brogue translate --deserialize-spirv %t | filecheck %s
// RUN: not brogue translate --deserialize-spirv %s 2>&1 | filecheck %s --check-prefix=TEXT

// TEXT: translate.mlir: error: this is not a SPIR-V binary

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, Int8, Int16, Int64, Float16], []> {
  // A narrow number is sign-extended only if its type is signed, and `i8` and `ui8` are one type.
  // WORDS: OpConstant %uchar 253
  // WORDS: OpConstant %short -3
  // WORDS: OpConstant %uchar 250
  // WORDS: OpConstant %half -0x1.8p+0
  spirv.func @narrow() "None" {
    %0 = spirv.Constant -3 : i8
    %1 = spirv.Constant -3 : si16
    %2 = spirv.Constant 250 : ui8
    %3 = spirv.Constant -1.5 : f16
    spirv.Return
  }

  // A phi has one value for each block before it, so the second edge needs a block of its own.
  // CHECK-LABEL: @two_edges
  // CHECK: spirv.BranchConditional %arg0, ^bb2(%arg1 : i32), ^bb1
  // CHECK: spirv.Branch ^bb2(%arg2 : i32)
  spirv.func @two_edges(%which: i1, %a: i32, %b: i32) -> i32 "None" {
    %chosen = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %which, ^merge(%a : i32), ^merge(%b : i32)
    ^merge(%value: i32):
      spirv.mlir.merge %value : i32
    }
    spirv.ReturnValue %chosen : i32
  }

  // The header holds a selection, and a phi stands in the merge block.
  // CHECK-LABEL: @loop_result
  // CHECK: %[[LAST:.*]] = spirv.mlir.loop -> i64
  // CHECK: 5000000000: ^
  // CHECK: spirv.ReturnValue %[[LAST]]
  spirv.func @loop_result(%n: i64, %more: i1) -> i64 "None" {
    %last = spirv.mlir.loop -> i64 {
      spirv.Branch ^header(%n : i64)
    ^header(%i: i64):
      spirv.mlir.selection {
        spirv.Switch %i : i64, [default: ^end, 5000000000: ^end]
      ^end:
        spirv.mlir.merge
      }
      spirv.BranchConditional %more, ^continue, ^merge(%i : i64)
    ^continue:
      %next = spirv.IAdd %i, %n : i64
      spirv.BranchConditional %more, ^header(%next : i64), ^merge(%next : i64)
    ^merge(%result: i64):
      spirv.mlir.merge %result : i64
    }
    spirv.ReturnValue %last : i64
  }
}
