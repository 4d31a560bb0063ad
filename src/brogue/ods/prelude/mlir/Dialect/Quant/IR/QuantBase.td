// The quant dialect's name and type constraints. Its types are the built-in dialect's.

#ifndef BROGUE_QUANT_BASE
#define BROGUE_QUANT_BASE

include "mlir/IR/OpBase.td"

def Quant_Dialect : Dialect {
  let name = "quant";
  let cppNamespace = "::mlir::quant";
}

class quant_ScalarOrTensorOf<Type etype> : AnyTypeOf<[etype, TensorOf<[etype]>], "scalar or tensor of " # etype.summary>;

def quant_QuantizedType : Type<_Isa<"::mlir::quant::QuantizedType">, "quantized type">;
def quant_IntegerOrQuantizedType
    : AnyTypeOf<[AnySignlessInteger, quant_QuantizedType], "signless integer or quantized type">;
def quant_ScalarType
    : AnyTypeOf<[AnySignlessInteger, AnyFloat, quant_QuantizedType], "signless integer, float, or quantized scalar">;

foreach kind = ["Float", "Integer", "Quantized", "IntegerOrQuantized"] in
def "quant_" # kind # "ScalarOrTensor" : quant_ScalarOrTensorOf<!cond(
    !eq(kind, "Float"): AnyFloat,
    !eq(kind, "Integer"): AnySignlessInteger,
    true: !cast<Type>("quant_" # kind # "Type"))>;

#endif
