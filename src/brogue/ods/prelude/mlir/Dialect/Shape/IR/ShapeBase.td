// The shape dialect's types, which other dialects use for their operands.

#ifndef BROGUE_SHAPE_BASE
#define BROGUE_SHAPE_BASE

include "mlir/IR/OpBase.td"

def ShapeDialect : Dialect {
  let name = "shape";
  let cppNamespace = "::mlir::shape";
  let summary = "Types and operations for shape dialect";
  let dependentDialects = ["arith::ArithDialect", "tensor::TensorDialect"];
  let useDefaultTypePrinterParser = true;
  let hasOperationAttrVerify = true;
  let hasConstantMaterializer = true;
}

class Shape_Type<string name, string typeMnemonic> : TypeDef<ShapeDialect, name> { let mnemonic = typeMnemonic; }
foreach keyword = ["shape", "size", "value_shape", "witness"] in {
  defvar name = snakeCaseToCamelCase<keyword>.ret;
  def "Shape_" # name # "Type" : Shape_Type<name, keyword>;
}

// A shape as a tensor of its sizes.
def Shape_ExtentTensorType : 1DTensorOf<[Index]>,
    BuildableType<"::mlir::RankedTensorType::get({::mlir::ShapedType::kDynamic}, $_builder.getIndexType())">;

def Shape_SizeOrIndexType : AnyTypeOf<[Shape_SizeType, Index], "size or index">;
def Shape_ShapeOrSizeType : AnyTypeOf<[Shape_SizeType, Shape_ShapeType], "shape or size">;
def Shape_ShapeOrExtentTensorType : AnyTypeOf<[Shape_ShapeType, Shape_ExtentTensorType], "shape or extent tensor">;
def Shape_AnyShapeOrSizeType : AnyTypeOf<[Shape_SizeOrIndexType, Shape_ShapeOrExtentTensorType], "any shape or size">;

#endif
