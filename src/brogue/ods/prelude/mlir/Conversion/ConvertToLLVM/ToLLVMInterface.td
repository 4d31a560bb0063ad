// Ops and attributes that steer the conversion to the llvm dialect.

#ifndef BROGUE_TO_LLVMINTERFACE
#define BROGUE_TO_LLVMINTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def ConvertToLLVMOpInterface : OpInterface<"ConvertToLLVMOpInterface">;
  def ConvertToLLVMAttrInterface : AttrInterface<"ConvertToLLVMAttrInterface">;
}

#endif
