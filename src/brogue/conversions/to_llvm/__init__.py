"""The passes that lower the core dialects to `llvm`, with MLIR's memref descriptors and calling conventions."""

from __future__ import annotations

from collections.abc import Callable, Sequence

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


def _lowering_of(dialect: str) -> Callable[..., None]:
    def run(op: Operation, *, index_bitwidth: int = 0) -> None:
        lower(op, [dialect], index_bitwidth)

    run.__doc__ = f"Lower the {dialect} dialect to the llvm dialect."
    return run


define_pass("convert-arith-to-llvm", title="ArithToLLVMConversionPass")(_lowering_of("arith"))
define_pass("convert-cf-to-llvm", title="ConvertControlFlowToLLVMPass")(_lowering_of("cf"))
define_pass("convert-func-to-llvm", title="ConvertFuncToLLVMPass")(_lowering_of("func"))
define_pass("convert-index-to-llvm", title="ConvertIndexToLLVMPass")(_lowering_of("index"))
define_pass("convert-math-to-llvm", title="ConvertMathToLLVMPass")(_lowering_of("math"))
define_pass("convert-ub-to-llvm", title="UBToLLVMConversionPass")(_lowering_of("ub"))
define_pass("convert-vector-to-llvm", title="ConvertVectorToLLVMPass")(_lowering_of("vector"))
define_pass("finalize-memref-to-llvm", title="FinalizeMemRefToLLVMConversionPass")(_lowering_of("memref"))
