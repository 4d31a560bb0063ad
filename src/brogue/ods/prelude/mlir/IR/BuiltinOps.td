// The builtin ops.

#ifndef BROGUE_BUILTIN_OPS
#define BROGUE_BUILTIN_OPS

include "mlir/IR/BuiltinDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CastInterfaces.td"
include "mlir/Interfaces/DataLayoutInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class Builtin_Op<string mnemonic, list<Trait> traits = []> : Op<Builtin_Dialect, mnemonic, traits>;

let hasVerifier = true in {
  def ModuleOp
      : Builtin_Op<"module", !listconcat([AffineScope, IsolatedFromAbove, NoRegionArguments, SymbolTable, Symbol,
                                          OpAsmOpInterface], GraphRegionNoTerminator.traits)>,
        Arguments<(ins OptionalAttr<SymbolNameAttr>:$sym_name, OptionalAttr<StrAttr>:$sym_visibility)> {
    let summary = "A top level container operation";
    let regions = (region SizedRegion<1>:$bodyRegion);
    let assemblyFormat = "($sym_name^)? attr-dict-with-keyword $bodyRegion";
  }

  def UnrealizedConversionCastOp : Builtin_Op<"unrealized_conversion_cast", [Pure]>,
      Arguments<(ins Variadic<AnyType>:$inputs)>, Results<(outs Variadic<AnyType>:$outputs)> {
    let summary = "An unrealized conversion from one set of types to another";
    let assemblyFormat = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict";
    let hasFolder = true;
  }
}

#endif
