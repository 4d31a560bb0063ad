// Attributes that check the tensor type that they encode.

#ifndef BROGUE_TENSOR_ENCODING
#define BROGUE_TENSOR_ENCODING

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def VerifiableTensorEncoding : AttrInterface<"VerifiableTensorEncoding">;
}

#endif
