"""The passes that lower the core dialects to `llvm`, with MLIR's memref descriptors and calling conventions."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.to_llvm.lowering import RULE_MODULES, lower
from brogue.ir.core import Operation
from brogue.passes import define_pass
from brogue.support.diagnostics import Error


@define_pass("convert-to-llvm", title="ConvertToLLVMPass")
def convert_to_llvm(op: Operation, *, filter_dialects: Sequence[str] = ()) -> None:
    """Lower func, arith, math, cf, index, ub, memref and vector to the llvm dialect."""
    for name in filter_dialects:
        if name not in RULE_MODULES:
            raise Error(f"the dialect '{name}' has no lowering to llvm; these have: {', '.join(RULE_MODULES)}")
    lower(op, filter_dialects or RULE_MODULES)


def _define(name: str, dialect: str, title: str) -> None:
    def run(op: Operation, *, index_bitwidth: int = 0) -> None:
        lower(op, [dialect], index_bitwidth)

    run.__doc__ = f"Lower the {dialect} dialect to the llvm dialect."
    define_pass(name, title=title)(run)


_define("convert-arith-to-llvm", "arith", "ArithToLLVMConversionPass")
_define("convert-cf-to-llvm", "cf", "ConvertControlFlowToLLVMPass")
_define("convert-func-to-llvm", "func", "ConvertFuncToLLVMPass")
_define("convert-index-to-llvm", "index", "ConvertIndexToLLVMPass")
_define("convert-math-to-llvm", "math", "ConvertMathToLLVMPass")
_define("convert-ub-to-llvm", "ub", "UBToLLVMConversionPass")
_define("convert-vector-to-llvm", "vector", "ConvertVectorToLLVMPass")
_define("finalize-memref-to-llvm", "memref", "FinalizeMemRefToLLVMConversionPass")
