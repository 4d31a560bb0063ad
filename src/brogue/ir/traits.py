"""MLIR's traits about an op's place and shape. Those about its types are in `type_traits`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brogue.ir.core import Operation, Region, home_of, op_error, parent_of, position_of
from brogue.ir.spec import STRUCTURAL, Trait
from brogue.ir.term import Attribute


def _verify_terminator(op: Operation) -> None:
    if op._parent is None or op._next is not None:
        raise op_error(op, "must be the last operation in the parent block")


def _verify_single_block(op: Operation) -> None:
    for index, region in enumerate(op._parts.regions):
        if region._count > 1:
            raise op_error(op, f"expects region #{index} to have 0 or 1 blocks")
        if region._first is not None and region._first._first is None and not op.has_trait("NoTerminator"):
            raise op_error(op, "expects a non-empty block")


def _verify_no_region_arguments(op: Operation) -> None:
    for index, region in enumerate(op._parts.regions):
        if region.arguments:
            which = f" #{index}" if len(op._parts.regions) > 1 else ""
            raise op_error(op, f"region{which} should have no arguments")


def _verify_isolated(isolated: Operation) -> None:
    for top in isolated._parts.regions:
        pending = [top]
        seen: set[Region] = set()
        while pending:
            region = pending.pop()
            seen.add(region)
            for block in region.blocks:
                op = block._first
                while op is not None:
                    for use in op._uses:
                        value = use.value
                        home = home_of(value)
                        if home is not block and (home is None or home._parent not in seen):
                            _check_inside(op, None if home is None else home._parent, top, isolated)
                    if op._parts.regions and not op._spec.is_isolated:
                        pending += op._parts.regions
                    op = op._next


def _check_inside(user: Operation, home: Region | None, top: Region, isolated: Operation) -> None:
    if home is None:
        raise op_error(user, "operation's operand is unlinked", False)
    if not top.is_ancestor_of(home):
        error = op_error(user, "using value defined outside the region")
        raise error.note("required by region isolation constraints", position_of(isolated))


TERMINATOR: Final = Trait("IsTerminator", verify=_verify_terminator)
RETURN_LIKE: Final = Trait("ReturnLike")
COMMUTATIVE: Final = Trait("IsCommutative")
CONSTANT_LIKE: Final = Trait("ConstantLike")
SINGLE_BLOCK: Final = Trait("SingleBlock", verify=_verify_single_block, stage=STRUCTURAL)
NO_TERMINATOR: Final = Trait("NoTerminator", stage=STRUCTURAL)
NO_REGION_ARGUMENTS: Final = Trait("NoRegionArguments", verify=_verify_no_region_arguments, stage=STRUCTURAL)
ISOLATED_FROM_ABOVE: Final = Trait("IsIsolatedFromAbove", verify_regions=_verify_isolated)
WRAPS_AN_OP: Final = Trait("WrapsAnOp")
"""For an op whose region says what it computes, and must keep that op even if an equal one stands outside."""
GRAPH_REGIONS: Final = Trait("HasOnlyGraphRegion")
UNKNOWN_REGION_KIND: Final = Trait("HasUnknownRegionKind")  # a region of one block may be a graph
HOLDS_CONSTANTS: Final = Trait("HoldsConstants")  # constants are not hoisted out of its regions
VALUE_FROM_FOLD: Final = Trait("ValueFromFold")  # a constant whose properties do not tell its value
PROPERTIES_AS_ATTRIBUTES: Final = Trait("PropertiesAsAttributes")  # files hold them in the attribute dictionary
CUSTOM_ENCODING: Final = Trait("CustomPropertiesEncoding")  # only C++ knows how bytecode holds the properties
REPEATABLE_SYNTAX: Final = Trait("RepeatableSyntax")
"""The hooks that read and print the op look only at its text, types and attributes, so equal lines are done once."""
INFERS_OMITTED_TYPES: Final = Trait("InfersOmittedTypes")  # `infer_types` only stands in for absent `result_types`
AUTOMATIC_ALLOCATION_SCOPE: Final = Trait("AutomaticAllocationScope")
AFFINE_SCOPE: Final = Trait("AffineScope")
SAME_VARIADIC_OPERAND_SIZE: Final = Trait("SameVariadicOperandSize")
SAME_VARIADIC_RESULT_SIZE: Final = Trait("SameVariadicResultSize")


def stated_value(op: Operation | None) -> Attribute | None:
    """What a constant op says that it is: by its `fold` method, or else by its property `value`."""
    if op is None or not op._spec.is_constant:
        return None
    fold = op._spec.hook("fold")
    if fold is None:
        return None if "ValueFromFold" in op._spec.trait_by_name else op.get_attribute("value")
    folded = fold(op, [])
    return folded if isinstance(folded, Attribute) else None


def has_parent(*names: str) -> Trait:
    """The op stands directly in an op with one of these names."""

    def verify(op: Operation) -> None:
        parent = parent_of(op)
        if parent is None or parent._spec.name not in names:
            raise op_error(op, f"expects parent op {'to be one of ' if len(names) > 1 else ''}'{', '.join(names)}'")

    return Trait("HasParent", verify=verify, parameters=names, stage=STRUCTURAL)


def implicit_terminator(name: str, also: Callable[[Operation], bool] | None = None) -> Trait:
    """Each region is one block that ends in the op `name`, which the custom syntax may leave out.

    `also` tells which other ops may end it.
    """

    def verify(op: Operation) -> None:
        for region in op._parts.regions:
            last = None if region._first is None else region._first._last
            if last is not None and last._spec.name != name and not (also is not None and also(last)):
                error = op_error(op, f"expects regions to end with '{name}', found '{last._spec.name}'")
                raise error.note(f"in custom textual format, the absence of terminator implies '{name}'")

    return Trait("SingleBlockImplicitTerminator", verify_regions=verify, implies=(SINGLE_BLOCK,), parameters=(name,))
