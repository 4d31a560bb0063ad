"""Maps ODS's op interfaces onto brogue's, so that their checks run and passes understand loaded ops.

Each function here says whether the interface's verifier is then accounted for. Most need methods that are C++: those
come from a body in the .td file if it can be interpreted, or from a hook class that derives from brogue's interface.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.casts import CastLike
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.function_checks import verify_entry_block, verify_parameters
from brogue.interfaces.loops import LoopLike, ParallelCombiningLike
from brogue.interfaces.symbols import Symbol
from brogue.interfaces.views import SliceLike
from brogue.ir.core import Operation, Value
from brogue.ir.fields import operand_indices
from brogue.ir.spec import Trait
from brogue.ir.traits import GRAPH_REGIONS, UNKNOWN_REGION_KIND
from brogue.ir.types import INDEX
from brogue.ods.catalog import camel_case
from brogue.ods.coverage import BEHAVIOUR, IGNORED, TRAIT, VERIFIER
from brogue.ods.description import TraitEntry
from brogue.ods.headers.diagnostics import Session
from brogue.ods.op_parts import OpParts, is_from_mlir
from brogue.ods.running.calls import Task
from brogue.ods.running.ops import cpp_trait
from brogue.ods.scope import Predicate


def _implement(parts: OpParts, interface: Any) -> bool:
    if not any(issubclass(each, interface) for each in parts.interfaces):
        parts.interfaces = [*(each for each in parts.interfaces if not issubclass(interface, each)), interface]
        parts.traits += vars(interface).get("TRAITS", ())
    return True


def _traits_from_hooks(parts: OpParts) -> set[str]:
    return {each.name for hook in parts.hooks for cls in hook.value.__mro__ for each in vars(cls).get("TRAITS", ())}


def _question(parts: OpParts, method: str, result: str = "bool") -> Callable[..., Any]:
    """A method without arguments, as a function of the op and of the answer for when it is absent or cannot run."""
    if not parts.scope.has_method(method):
        return lambda op, otherwise: otherwise
    return Task(lambda: parts.scope.inner, f"{result} f(Self op)", f"return op.{method}();").ask


def _returned(parts: OpParts, method: str) -> str:
    """What a method of the .td file returns, if its body is nothing else."""
    found = re.search(
        rf"\b{method}\s*\([^()]*\)\s*\{{\s*return\s+([\w:]+)(\(\))?\s*;\s*\}}", parts.entry.get("code", "")
    )
    return "" if found is None else found[1]


def _symbol(parts: OpParts, trait: TraitEntry) -> bool:
    is_declaration = _question(parts, "isDeclaration")
    if not parts.has_hook("is_optional_symbol"):
        field = parts.field("sym_name")
        is_optional = field is not None and field["constraint"].get("optional", False)
        parts.members["is_optional_symbol"] = _question(parts, "isOptionalSymbol")(None, is_optional)
    hides_visibility = parts.overrides("getVisibility", "isPublic", "isPrivate", "isNested")
    hides_visibility &= not parts.has_hook("visibility")
    if not parts.has_hook("is_declaration"):  # it decides only whether the symbol may be public
        parts.members["is_declaration"] = property(lambda op: not hides_visibility and bool(is_declaration(op, False)))
    if (hides_visibility or parts.overrides("canDiscardOnUseEmpty")) and not parts.has_hook("can_be_discarded"):
        parts.members["can_be_discarded"] = False
        parts.coverage.add(BEHAVIOUR, "C++ says who may use it, so it is never discarded", "can_be_discarded")
    return _implement(parts, Symbol)


def _function(parts: OpParts, trait: TraitEntry) -> bool:
    field = parts.field("function_type")
    is_builtin = field is not None and "mlir::FunctionType>" in field["constraint"].get("predicate", "")
    has_own_check = "verifyBody" in parts.entry.get("code", "")
    if "verifyType" in parts.entry.get("code", "") and not parts.has_hook("verify", "verify_signature"):
        if parts.scope.has_sources:
            task = Task(lambda: parts.scope.inner, "::llvm::LogicalResult f(Self op)", "return op.verifyType();")
            parts.coverage.watch_task(VERIFIER, "the check of its function type", "verify", task)
            parts.traits.append(Trait("FunctionOpInterface::verifyType", verify=task.verify))
        else:
            parts.coverage.add(VERIFIER, "its function type is checked in C++", "verify")
    if is_builtin and not has_own_check:
        return _implement(parts, FunctionLike)
    if not parts.scope.has_sources or parts.hooks_derive_from(FunctionLike):
        return False
    _check_function(parts, has_own_check)
    return True


def _check_function(parts: OpParts, has_own_check: bool) -> None:
    """For one whose type or body is of its own kind. Passes still do not take it for a function."""

    def task(result: str, method: str) -> Task:
        made = Task(lambda: parts.scope.inner, f"{result} f(Self op)", f"return op.{method}();")
        parts.coverage.watch_task(VERIFIER, "the check of its signature", "verify", made)
        return made

    lists = [task("::mlir::TypeRange", method) for method in ("getArgumentTypes", "getResultTypes")]
    body = task("::llvm::LogicalResult", "verifyBody").verify if has_own_check else None

    def verify(op: Operation) -> None:
        try:
            inputs, outputs = (list(each.call(Session(op), op)) for each in lists)
        except Unknown as unknown:
            lists[0].note(op, unknown)
            return
        verify_parameters(op, inputs, outputs)
        body(op) if body is not None else verify_entry_block(op, inputs)

    parts.traits.append(Trait("FunctionOpInterface::Trait", verify=verify))


def _call(parts: OpParts, trait: TraitEntry) -> bool:
    """Its callee is known only if nothing else could be that."""
    symbols = [field for field in parts.entry["fields"] if "SymbolRefAttr" in field["constraint"].get("cpp", "")]
    first = next((field for field in parts.entry["fields"] if field["kind"] == "operands"), None)
    callee = parts.field("callee")
    if callee is not None and "optional" not in callee["constraint"] and "arity" not in callee:
        if symbols == [callee] or (callee is first and not symbols):
            _implement(parts, CallLike)
    return True


def _cast(parts: OpParts, trait: TraitEntry) -> bool:
    return parts.has_hook("can_cast") and _implement(parts, CastLike)


def _destination_style(parts: OpParts, trait: TraitEntry) -> bool:
    getter = _returned(parts, "getDpsInitsMutable").removesuffix("Mutable")
    name = next(
        (each["name"] for each in parts.entry["fields"] if getter in (each["name"], f"get{camel_case(each['name'])}")),
        "",
    )
    if name and not any("destination_indices" in vars(hook.value) for hook in parts.hooks):
        parts.members["destination_indices"] = lambda op: operand_indices(op, name)
    return bool(name) and _implement(parts, DestinationStyle)


def _slice(parts: OpParts, trait: TraitEntry) -> bool:
    nouns = ("offsets", "sizes", "strides")
    if not all(parts.field(noun) and "DenseI64" in str(parts.field(f"static_{noun}")) for noun in nouns):
        return False
    ranks = Predicate("getArrayAttrMaxRanks().size()", parts.scope, "Self")
    lengths = _question(parts, "getArrayAttrMaxRanks", "std::array<unsigned, 3>")

    def list_lengths(op: Any) -> Any:
        ranks.accepts(op, op)
        return lengths(op, [len(getattr(op, f"static_{noun}")) for noun in nouns])

    if not parts.has_hook("list_lengths"):
        parts.members["list_lengths"] = list_lengths
        parts.coverage.watch("the number of offsets, sizes and strides", ranks)
    return _implement(parts, SliceLike)


def _weights(attribute: str, noun: str, targets: str) -> Callable[[Operation], None]:
    def verify(op: Operation) -> None:
        weights, count = getattr(op.get_attribute(attribute), "values", ()), len(getattr(op, targets))
        if weights and len(weights) != count:
            message = f"expects number of {noun} weights to match number of {targets}"
            raise op.error(f"{message}: {len(weights)} vs {count}", named=False)
        if weights and not any(weights):
            raise op.error(f"{noun} weights cannot all be zero", named=False)

    return verify


def _one_block(op: Operation) -> None:
    if len(op.regions) != 1:
        raise op.error("expected single region op", named=False)
    if len(op.regions[0]) != 1:
        raise op.error("expected single block op region", named=False)


def _one_result(op: Operation) -> None:
    if len(op.results) != 1:
        raise op.error("SubsetExtractionOpInterface ops must have one result")


def _dimension(op: Operation) -> None:
    if list(op.result_types) != [INDEX]:
        raise op.error("expected single op result of type index", named=False)


def _checked_by(verify: Callable[[Operation], None]) -> Callable[[OpParts, TraitEntry], bool]:
    def add(parts: OpParts, trait: TraitEntry) -> bool:
        parts.traits.append(Trait(trait["name"], verify=verify))
        return True

    return add


def _region_kind(parts: OpParts, trait: TraitEntry) -> bool:
    kinds = {_returned(parts, "getRegionKind").rpartition("::")[2]}
    if kinds == {""} and parts.scope.has_sources and parts.scope.has_method("getRegionKind"):
        task = Task(
            lambda: parts.scope.inner,
            "bool f(Self op, unsigned index)",
            "return Self::getRegionKind(index) == ::mlir::RegionKind::Graph;",
        )
        count = sum(field["kind"] == "regions" for field in parts.entry["fields"])
        kinds = {{True: "Graph", False: "SSACFG", None: ""}[task.ask(None, None, index)] for index in range(count)}
    if kinds == {"Graph"}:
        parts.traits.append(GRAPH_REGIONS)
    elif (
        kinds != {"SSACFG"}
        and not parts.trait("HasOnlyGraphRegion")
        and GRAPH_REGIONS.name not in _traits_from_hooks(parts)
    ):
        parts.traits.append(UNKNOWN_REGION_KIND)
        parts.coverage.add(TRAIT, "C++ says which of its regions are graphs, so each may be one", trait["name"])
    return True


def _assembly(parts: OpParts, trait: TraitEntry) -> bool:
    if parts.overrides("getAsmResultNames") and not parts.has_hook("result_names"):
        parts.coverage.add(IGNORED, "its results are named in C++", "")
    hooks = {"getAsmBlockArgumentNames": "argument_names", "getAsmBlockNames": "block_names"}
    if any(parts.overrides(method) and not parts.has_hook(hook) for method, hook in hooks.items()):
        parts.coverage.add(IGNORED, "its blocks or their arguments are named in C++", "")
    return True


def _inference(parts: OpParts, trait: TraitEntry) -> bool:
    if parts.has_hook("infer_types") or parts.entry.get("infers_same_type"):
        return True
    parts.uninferred["its result types are inferred in C++"] = "infer_types"
    # Where nothing declares the method, mlir-tblgen writes it from the constraints, which are checked anyway.
    natives = [each for each in parts.entry.get("traits", ()) if each["kind"] == "native"]
    is_brought = any("Infer" in each["name"] for each in natives) or (
        not parts.scope.has_sources and not all(each.get("namespace", "").endswith("mlir::OpTrait") for each in natives)
    )
    if "methods" in trait or is_brought or "inferReturnTypes" in parts.entry.get("code", ""):
        parts.coverage.add(VERIFIER, "its result types are inferred in C++, and were not compared", "infer_types")
    return True


def _symbol_user(parts: OpParts, trait: TraitEntry) -> bool:
    if not parts.has_hook("verify_symbol_uses"):
        parts.coverage.add(VERIFIER, "the symbols that it uses are checked in C++", "verify_symbol_uses")
    return True


def _loop(parts: OpParts, trait: TraitEntry) -> bool:
    """Its verifier has nothing to check in a loop that carries no values.

    Passes may move code out of it unless C++ has a say in that. Which of several regions repeat, only C++ knows.
    """
    written = " ".join([*trait.get("methods", ()), parts.entry.get("code", "")])
    regions = [field.get("arity") for field in parts.entry["fields"] if field["kind"] == "regions"]
    if regions == [None] and "isDefinedOutsideOfLoop" not in written and "moveOutOfLoop" not in written:
        _implement(parts, LoopLike)
    return "Inits" not in written and "IterArgs" not in written


def _combining(parts: OpParts, trait: TraitEntry) -> bool:
    """It may update any shared output that it is given. Up to MLIR 21, this name meant the op around such ops."""
    if not parts.trait("IsTerminator") and not parts.has_hook("updated_destinations"):
        parts.members["updated_destinations"] = _shared_outputs
        _implement(parts, ParallelCombiningLike)
    return False


def _shared_outputs(op: Operation) -> list[Value]:
    loop = op.parent_op and op.parent_op.parent_op
    shared = loop.carried_arguments() if isinstance(loop, LoopLike) else ()
    return [each for each in op.operands if each in shared]


def _checks_only_the_class(parts: OpParts, trait: TraitEntry) -> bool:
    """Its verifier asks what the op's class is, and nothing of one op."""
    return True


_INTERFACES: dict[str, Callable[[OpParts, TraitEntry], bool]] = {
    "CallOpInterface": _call,
    "CastOpInterface": _cast,
    "DestinationStyleOpInterface": _destination_style,
    "FunctionOpInterface": _function,
    "InParallelOpInterface": _checked_by(_one_block),
    "InferTypeOpInterface": _inference,
    "LoopLikeOpInterface": _loop,
    "OffsetSizeAndStrideOpInterface": _slice,
    "OpAsmOpInterface": _assembly,
    "ParallelCombiningOpInterface": _combining,
    "RegionBranchTerminatorOpInterface": _checks_only_the_class,
    "RegionKindInterface": _region_kind,
    "ShapedDimOpInterface": _checked_by(_dimension),
    "SubsetExtractionOpInterface": _checked_by(_one_result),
    "SubsetOpInterface": _checks_only_the_class,
    "SymbolOpInterface": _symbol,
    "SymbolUserOpInterface": _symbol_user,
    "WeightedBranchOpInterface": _checked_by(_weights("branch_weights", "branch", "successors")),
    "WeightedRegionBranchOpInterface": _checked_by(_weights("region_weights", "region", "regions")),
}


def add_interface(parts: OpParts, trait: TraitEntry) -> None:
    name = trait.get("name", "")
    add = _INTERFACES.get(name) if is_from_mlir(trait) else None
    is_covered = add is not None and add(parts, trait)
    if trait.get("is_checked") and not is_covered and name not in _traits_from_hooks(parts):
        described = parts.environment.entry("interfaces", f"{trait.get('namespace', '')}::{name}".strip(":")) or {}
        if (
            parts.scope.has_sources
            and "return" in described.get("verify", "")
            and not (add and parts.scope.program.in_library(name))
        ):
            parts.traits.append(cpp_trait(parts.scope, parts.coverage, trait, name))
        else:
            parts.coverage.add(TRAIT, f"the interface '{name}' is checked in C++", name)
