// Interfaces of the builtin types.

#ifndef BROGUE_BUILTIN_TYPE_INTERFACES
#define BROGUE_BUILTIN_TYPE_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def ShapedTypeInterface : TypeInterface<"ShapedType">;
  def PtrLikeTypeInterface : TypeInterface<"PtrLikeTypeInterface">;
  def MemRefElementTypeInterface : TypeInterface<"MemRefElementTypeInterface">;
  def VectorElementTypeInterface : TypeInterface<"VectorElementTypeInterface">;
  def FloatTypeInterface : TypeInterface<"FloatType", [VectorElementTypeInterface]>;
}

#endif
