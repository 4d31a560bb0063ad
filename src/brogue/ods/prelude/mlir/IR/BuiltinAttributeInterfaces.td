// Interfaces of the builtin attributes.

#ifndef BROGUE_BUILTIN_ATTRIBUTE_INTERFACES
#define BROGUE_BUILTIN_ATTRIBUTE_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def TypedAttrInterface : AttrInterface<"TypedAttr">;
  def ElementsAttrInterface : AttrInterface<"ElementsAttr", [TypedAttrInterface]>;
  def BlobAttrInterface : AttrInterface<"BlobAttr">;
  def MemRefLayoutAttrInterface : AttrInterface<"MemRefLayoutAttrInterface">;
}

#endif
