"""`--lower-dialects`: applies the `on` and `convert` rules that dialects contribute, and converts their types.

It is one run of the driver. An op goes to the rules of the dialects in use, and so does each op that those make.
An op of a built-in dialect that only passes such types on, like a call or a load, is remade with the new types.
Where that cannot be done, as for a memref of a type that becomes several, the op stays behind casts, and
`--convert-to-llvm` then holds the type's parts in a struct. Last come the dialects that name a pass, as
`stablehlo` does.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.ir.attributes import TypeAttr
from brogue.ir.context import BUILT_IN, DEFAULT_CONTEXT, Context
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.ir.shaped_types import is_memref_element, is_tensor_element, is_vector_element
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.ir.types import BaseMemRefType, FunctionType, ShapedType, TensorType, VectorType
from brogue.passes import Pipeline, define_pass
from brogue.rewrite import ConversionRewriter, Lowering, Operands, RuleSet, TypeConverter, retype
from brogue.rewrite.contributions import contributed_types, dialects_with_lowerings, lowering_of
from brogue.rewrite.rules import LOWER, Rule, dialects_for

_PASS_ANY_NUMBER: Final = ("func", "cf", "scf")  # their ops take several values where they took one
_ELEMENT_TESTS: Final = {
    BaseMemRefType: is_memref_element,
    TensorType: is_tensor_element,
    VectorType: is_vector_element,
}
_RETYPING: Final = RuleSet()


@define_pass("lower-dialects")
def _lower_dialects_pass(op: Operation, context: Context) -> bool:
    """Lower the dialects that bring rules of their own to those that brogue compiles."""
    return lower_dialects(op, context)


def lower_dialects(op: Operation, context: Context = DEFAULT_CONTEXT) -> bool:
    dialects = dialects_with_lowerings(op)
    has_changed = lower_to_core(op, extensions_among(dialects))
    left = dialects_with_lowerings(op) if has_changed else dialects
    passes = dict.fromkeys(name for each in left if (name := lowering_of(each).pass_name))
    if not passes or op.name != "builtin.module":
        return has_changed
    Pipeline(",".join(passes)).run(op, context, verify_each=False)
    return True


def extensions_among(dialects: Sequence[Dialect]) -> list[Dialect]:
    """All but the core: the built-in dialects whose rules lead straight to `llvm`."""
    return [each for each in dialects if each.name not in BUILT_IN or lowering_of(each).rules.has_rewrites]


def lower_to_core(root: Operation, dialects: Sequence[Dialect]) -> bool:
    if not dialects:
        return False
    rules = sum((lowering_of(dialect).rules for dialect in dialects), RuleSet())
    rules.check_names(dialects_for(root))
    return _ToCore(rules, types=_type_converter()).run(root)


def lower_with(root: Operation, rules: RuleSet, dropped: type[Type]) -> bool:
    """Apply rules that no dialect contributes, and drop the values whose types are of the class `dropped`."""
    types = _type_converter()
    types.on(dropped)(lambda type: [])
    return _ToCore(rules, types=types).run(root)


class _ToCore(Lowering):
    def rules_for(self, spec: OpSpec) -> list[Rule]:
        rules = self.rules + lowering_of(spec.dialect).rules
        if spec.dialect_name in BUILT_IN and spec.dialect_name != "builtin":
            rules += _RETYPING
        return [rule for rule in rules.rules_for(spec, True) if rule.kind != LOWER]


def _type_converter() -> TypeConverter:
    types = TypeConverter()

    @types.on()
    def by_its_dialect(type: Type) -> Type | list[Type]:
        parts = contributed_types(type)
        return type if parts is None else types.convert_all(parts)

    @types.on(FunctionType)
    def signature(type: FunctionType) -> Type:
        return FunctionType(types.convert_all(type.inputs), types.convert_all(type.results))

    @types.on(BaseMemRefType, TensorType, VectorType)
    def container(type: ShapedType) -> Type:
        parts = types.convert_all([type.element_type])
        can_hold = next(test for kind, test in _ELEMENT_TESTS.items() if isinstance(type, kind))
        return type.clone(element_type=parts[0]) if len(parts) == 1 and can_hold(parts[0]) else type

    return types


@_RETYPING.convert(benefit=0)
def _retype_built_in(op: Operation, operands: Operands, rewriter: ConversionRewriter) -> Any:
    types = rewriter.types
    held = op.get_attribute("type") if op.name == "memref.global" else None
    if isinstance(held, TypeAttr) and not types.keeps(held.value):
        op.set_attribute("type", TypeAttr(types.convert(held.value)))
        return True
    is_possible = op.spec.dialect_name in _PASS_ANY_NUMBER or all(
        _is_replaceable(type, types) for type in (*op.operand_types, *op.result_types)
    )
    return retype(op, operands, rewriter) if is_possible else None


def _is_replaceable(type: Type, types: TypeConverter) -> bool:
    """Whether it becomes one type, in which nothing is left to convert."""
    parts = types.convert_all([type])
    return len(parts) == 1 and (not isinstance(parts[0], ShapedType) or types.keeps(parts[0].element_type))
