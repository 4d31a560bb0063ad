// Types and attributes that hold others, up to MLIR 16. Since then all of them can.

#ifndef BROGUE_SUB_ELEMENT_INTERFACES
#define BROGUE_SUB_ELEMENT_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def SubElementTypeInterface : TypeInterface<"SubElementTypeInterface">;
  def SubElementAttrInterface : AttrInterface<"SubElementAttrInterface">;
}

#endif
