// Symbols, their tables and their users.

#ifndef BROGUE_SYMBOL_INTERFACES
#define BROGUE_SYMBOL_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def Symbol : OpInterface<"SymbolOpInterface"> {
    let verify = _checkedByName;
  }
  def SymbolUserOpInterface : OpInterface<"SymbolUserOpInterface">;
  def SymbolUserAttrInterface : AttrInterface<"SymbolUserAttrInterface">;
}

def SymbolTable : NativeOpTrait<"SymbolTable">;

// Later than MLIR 22. They give C++ accessors for `sym_name` and `sym_visibility`, which Symbol checks.
def SymbolName : TraitList<[]>;
def SymbolVisibility : TraitList<[]>;

#endif
