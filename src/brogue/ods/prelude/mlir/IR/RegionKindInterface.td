// Regions that are graphs, in which a use may come before its definition.

#ifndef BROGUE_REGION_KIND_INTERFACE
#define BROGUE_REGION_KIND_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def RegionKindInterface : OpInterface<"RegionKindInterface">;
}

def HasOnlyGraphRegion : NativeOpTrait<"HasOnlyGraphRegion">;
def GraphRegionNoTerminator : TraitList<[NoTerminator, SingleBlock, RegionKindInterface, HasOnlyGraphRegion]>;

#endif
