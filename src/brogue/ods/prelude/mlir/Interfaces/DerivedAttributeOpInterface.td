// Ops with a DerivedAttr.

#ifndef BROGUE_DERIVED_ATTRIBUTE_OP_INTERFACE
#define BROGUE_DERIVED_ATTRIBUTE_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def DerivedAttributeOpInterface : OpInterface<"DerivedAttributeOpInterface">;
}

#endif
