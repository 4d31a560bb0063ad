"""The passes that lower to `llvm`, with MLIR's memref descriptors and calling conventions.

Each dialect names its rules as its `lowering`; those of the core dialects are the modules of this package. The driver
of `brogue.rewrite` applies them in one walk, with an `LLVMLowering` as their state. `types` says what each type
becomes, `descriptors` how memrefs and vectors are held meanwhile, and `make` has short ways to build llvm ops.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Literal

from brogue.conversions.to_core import extensions_among, lower_to_core
from brogue.conversions.to_llvm.descriptors import Descriptor
from brogue.conversions.to_llvm.lowering import LLVMLowering, Options
from brogue.conversions.to_llvm.types import INDEX_TYPE
from brogue.dialects import dlti
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.types import IntegerType, UnrankedMemRefType
from brogue.passes import define_pass
from brogue.rewrite import RuleSet
from brogue.rewrite.contributions import dialects_with_lowerings, lowering_of
from brogue.rewrite.rules import dialects_for
from brogue.support.diagnostics import Error
from brogue.support.scoped import Scoped

__all__ = ["Descriptor", "LLVMLowering"]


@define_pass("convert-to-llvm", title="ConvertToLLVMPass")
def convert_to_llvm(op: Operation, *, filter_dialects: Sequence[str] = ()) -> None:
    """Lower func, arith, math, cf, index, ub, memref, vector, and each dialect that has a `lowering`, to llvm."""
    _check_filter(op, filter_dialects)

    def is_wanted(name: str) -> bool:
        return not filter_dialects or name in filter_dialects

    dialects = [each for each in dialects_with_lowerings(op) if is_wanted(each.name)]
    extensions = extensions_among(dialects)
    if not extensions:
        _lower(op, _rules_of(dialects), is_wanted, Options())
        return
    # Their rules may make loops, so here scf is lowered too.
    scf_to_cf = import_module("brogue.conversions.scf_to_cf")
    lower_to_core(op, extensions)
    scf_to_cf.convert_scf_to_cf(op)
    casts: RuleSet = import_module("brogue.conversions.to_llvm.casts").RULES
    dialects = [each for each in dialects_with_lowerings(op) if is_wanted(each.name)]
    _lower(op, _rules_of(dialects) + scf_to_cf.RULES + casts, is_wanted, Options())


def _check_filter(op: Operation, names: Sequence[str]) -> None:
    find = dialects_for(op)
    for name in names:
        if getattr(find(name), "lowering", None) is None:
            known = [each for each in DEFAULT_CONTEXT.dialect_names if getattr(find(each), "lowering", None)]
            raise Error(f"the dialect '{name}' has no lowering to llvm; these have: {', '.join(known)}")


def _rules_of(dialects: Sequence[Dialect]) -> RuleSet:
    return sum((lowering_of(dialect).rules for dialect in dialects), RuleSet())


def _lower(root: Operation, rules: RuleSet, is_wanted: Callable[[str], bool], options: Options) -> None:
    """An op with a type that LLVM lacks, such as a tensor, stays."""
    width = options.index_width or dlti.index_width(root)
    _check_index_width(root, width, is_derived=not options.index_width)
    with Scoped(INDEX_TYPE, IntegerType(width)):
        LLVMLowering(root, rules, is_wanted, options).run(root)


def _check_index_width(root: Operation, width: int, is_derived: bool) -> None:
    if not 8 <= width <= 64:
        raise root.error(f"cannot be lowered: 'index' must have 8 to 64 bits, not {width}")
    modules = [root]
    for module in modules:
        modules += [op for region in module.regions for block in region for op in block if op.has_trait("SymbolTable")]
        if is_derived and dlti.index_width(module) != width:
            raise module.error("has its own width of 'index'; run the pass on this op, in a nested pipeline")
    for op in root.walk() if width != 64 else ():
        types = [*op.operand_types, *op.result_types, *getattr(op, "input_types", ()), *getattr(op, "output_types", ())]
        if any(isinstance(type, UnrankedMemRefType) for type in types):
            raise op.error(f"cannot be lowered: an unranked memref needs an 'index' of 64 bits, not {width}")


def _lower_only(root: Operation, names: Sequence[str], options: Options) -> None:
    rules = sum((lowering_of(DEFAULT_CONTEXT.dialect(name)).rules for name in names), RuleSet())
    _lower(root, rules, names.__contains__, options)


def _pass_for(dialect: str) -> Callable[..., None]:
    def run(op: Operation, *, index_bitwidth: int = 0) -> None:
        _lower_only(op, [dialect], Options(index_bitwidth))

    run.__doc__ = f"Lower the {dialect} dialect to the llvm dialect."
    return run


define_pass("convert-arith-to-llvm", title="ArithToLLVMConversionPass")(_pass_for("arith"))
define_pass("convert-cf-to-llvm", title="ConvertControlFlowToLLVMPass")(_pass_for("cf"))
define_pass("convert-index-to-llvm", title="ConvertIndexToLLVMPass")(_pass_for("index"))
define_pass("convert-ub-to-llvm", title="UBToLLVMConversionPass")(_pass_for("ub"))


@define_pass("convert-func-to-llvm", title="ConvertFuncToLLVMPass")
def convert_func_to_llvm(
    op: Operation, *, index_bitwidth: int = 0, use_bare_ptr_memref_call_conv: bool = False
) -> None:
    """Lower the func dialect to the llvm dialect."""
    _lower_only(op, ["func"], Options(index_bitwidth, bare_pointers=use_bare_ptr_memref_call_conv))


@define_pass("convert-math-to-llvm", title="ConvertMathToLLVMPass")
def convert_math_to_llvm(op: Operation, *, index_bitwidth: int = 0, approximate_log1p: bool = False) -> None:
    """Lower the math dialect to the llvm dialect. `log1p` is never approximated."""
    _lower_only(op, ["math"], Options(index_bitwidth))


@define_pass("finalize-memref-to-llvm", title="FinalizeMemRefToLLVMConversionPass")
def finalize_memref_to_llvm(
    op: Operation, *, index_bitwidth: int = 0, use_aligned_alloc: bool = False, use_generic_functions: bool = False
) -> None:
    """Lower the memref dialect to the llvm dialect."""
    options = Options(index_bitwidth, aligned_alloc=use_aligned_alloc, generic_functions=use_generic_functions)
    _lower_only(op, ["memref"], options)


@define_pass("convert-vector-to-llvm", title="ConvertVectorToLLVMPass")
def convert_vector_to_llvm(
    op: Operation,
    *,
    index_bitwidth: int = 0,
    reassociate_fp_reductions: bool = False,
    force_32bit_vector_indices: bool = False,
    vector_contract_lowering: Literal["dot", "llvmintr", "outerproduct", "parallelarith"] = "outerproduct",
    vector_transpose_lowering: Literal["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"] = "eltwise",
) -> None:
    """Lower the vector dialect to the llvm dialect. The last three options are hints, and change nothing here."""
    _lower_only(op, ["vector"], Options(index_bitwidth, reassociate_reductions=reassociate_fp_reductions))


@define_pass("convert-complex-to-llvm", title="ConvertComplexToLLVMPass")
def convert_complex_to_llvm(op: Operation, *, complex_range: Literal["improved", "basic", "none"] = "improved") -> None:
    """Lower the complex dialect to the llvm dialect."""
    others = {each for each in op.walk() if each.spec.dialect_name in ("arith", "math")}
    to_standard = import_module("brogue.conversions.complex_to_standard")
    to_standard.convert_complex_to_standard(op, complex_range=complex_range)
    _lower_only(op, ["complex", "arith", "math"], Options(staying=others))
