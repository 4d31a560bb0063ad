// Memory that can be split into parts, or turned into SSA values.

#ifndef BROGUE_MEMORY_SLOT_INTERFACES
#define BROGUE_MEMORY_SLOT_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def DestructurableTypeInterface : TypeInterface<"DestructurableTypeInterface">;
}

let cppNamespace = "::mlir" in
foreach role = ["Promotable", "PromotableMem", "PromotableAllocation", "DestructurableAllocation",
                "DestructurableAccessor", "SafeMemorySlotAccess"] in
  def role # "OpInterface" : OpInterface<role # "OpInterface">;

#endif
