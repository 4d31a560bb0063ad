// c = a + b, for the first rows * columns elements. A launch may set both.
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>
!element = !spirv.ptr<f32, StorageBuffer>
!ids = !spirv.ptr<vector<3xi32>, Input>

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.SpecConstant @rows spec_id(0) = 4 : i32
  spirv.SpecConstant @columns spec_id(1) = 16 : i32

  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !ids
  spirv.GlobalVariable @a bind(0, 0) : !buffer
  spirv.GlobalVariable @b bind(0, 1) : !buffer
  spirv.GlobalVariable @c bind(0, 2) : !buffer

  spirv.func @sum() "None" {
    %rows = spirv.mlir.referenceof @rows : i32
    %columns = spirv.mlir.referenceof @columns : i32
    %size = spirv.SpecConstantOperation wraps "spirv.IMul"(%rows, %columns) : (i32, i32) -> i32

    %id = spirv.mlir.addressof @id : !ids
    %xyz = spirv.Load "Input" %id : vector<3xi32>
    %i = spirv.CompositeExtract %xyz[0 : i32] : vector<3xi32>
    %inside = spirv.ULessThan %i, %size : i32
    spirv.mlir.selection {
      spirv.BranchConditional %inside, ^add, ^end
    ^add:
      %zero = spirv.Constant 0 : i32
      %a = spirv.mlir.addressof @a : !buffer
      %b = spirv.mlir.addressof @b : !buffer
      %c = spirv.mlir.addressof @c : !buffer
      %a_i = spirv.AccessChain %a[%zero, %i] : !buffer, i32, i32 -> !element
      %b_i = spirv.AccessChain %b[%zero, %i] : !buffer, i32, i32 -> !element
      %c_i = spirv.AccessChain %c[%zero, %i] : !buffer, i32, i32 -> !element
      %x = spirv.Load "StorageBuffer" %a_i : f32
      %y = spirv.Load "StorageBuffer" %b_i : f32
      %sum = spirv.FAdd %x, %y : f32
      spirv.Store "StorageBuffer" %c_i, %sum : f32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @sum, @id
  spirv.ExecutionMode @sum "LocalSize", 64, 1, 1
}
