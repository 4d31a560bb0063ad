// Ops that bound the offsets, sizes and strides of their results.

#ifndef BROGUE_INFER_STRIDED_METADATA_INTERFACE
#define BROGUE_INFER_STRIDED_METADATA_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def InferStridedMetadataOpInterface : OpInterface<"InferStridedMetadataOpInterface">;
}

#endif
