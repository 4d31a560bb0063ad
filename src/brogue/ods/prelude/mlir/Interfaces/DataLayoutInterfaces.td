// Sizes and alignments of types, and descriptions of targets.

#ifndef BROGUE_DATA_LAYOUT_INTERFACES
#define BROGUE_DATA_LAYOUT_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def DataLayoutOpInterface : OpInterface<"DataLayoutOpInterface"> {
    let verify = _checkedByName;
    let dependentTraits = [IsolatedFromAbove];
  }
  def DataLayoutTypeInterface : TypeInterface<"DataLayoutTypeInterface">;
  def DataLayoutEntryInterface : AttrInterface<"DataLayoutEntryInterface">;
  def DLTIQueryInterface : AttrInterface<"DLTIQueryInterface">;
}

let cppNamespace = "::mlir" in
foreach name = ["DataLayoutSpecInterface", "TargetDeviceSpecInterface", "TargetSystemSpecInterface"] in
  def name : AttrInterface<name, [DLTIQueryInterface]>;

#endif
