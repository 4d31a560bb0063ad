"""Functions, and what GCC knows about them: their locals, their loops and the call graph."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    BOOL_ATTR,
    I64_ATTR,
    ISOLATED_FROM_ABOVE,
    STRING_ARRAY_ATTR,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    UNIT_ATTR,
    prop,
    region,
    type_attr,
)
from brogue.dialects.plugin.arithmetic import is_scalar
from brogue.dialects.plugin.codes import UI32, UI64
from brogue.dialects.plugin.expressions import ID, PluginOp
from brogue.dialects.plugin.statements import MARKS
from brogue.dialects.plugin.types import FunctionType, PluginType
from brogue.ir.core import Region
from brogue.ir.term import Type


class Declaration(PluginOp, name="Plugin.declaration", traits=(MARKS,), syntax=ID + "$symName `:` $type attr-dict"):
    """A local variable or a parameter of the source.

    `typeWidth` is its size in bits. `typeID` numbers the kind of its type from 0: integer, float, pointer, array,
    vector, function, struct, boolean, void, undef.
    """

    sym_name: str = prop(STRING_ATTR, name="symName")
    type: Type = prop(type_attr(PluginType))
    type_id: int | None = prop(I64_ATTR, name="typeID", default=None, kw_only=True)
    type_width: int | None = prop(UI64, name="typeWidth", default=None, kw_only=True)
    is_parameter: bool = prop(UNIT_ATTR, name="parameter", default=False, kw_only=True)
    is_static: bool = prop(UNIT_ATTR, name="static", default=False, kw_only=True)


class Loop(PluginOp, name="Plugin.loop", traits=(MARKS,), syntax=ID + "attr-dict"):
    """GCC's record of the loop that this block heads; `find_loops` gives the loop's shape.

    A plugin may set `unroll` (as the pragma does) and `dontVectorize`, on this op or on a new one.
    """

    index: int | None = prop(UI32, default=None, kw_only=True)
    inner_loop_id: int | None = prop(UI64, name="innerLoopId", default=None, kw_only=True)
    outer_loop_id: int | None = prop(UI64, name="outerLoopId", default=None, kw_only=True)
    num_block: int | None = prop(UI32, name="numBlock", default=None, kw_only=True)
    unroll: int = prop(UI32, default=0, optional=True, kw_only=True)
    dont_vectorize: bool = prop(UNIT_ATTR, name="dontVectorize", default=False, kw_only=True)

    def verify_signature(self) -> None:
        if self.unroll > 0xFFFF:
            raise self.error("cannot be unrolled more than 65535 times")


class Function(
    PluginOp,
    name="Plugin.function",
    traits=(ISOLATED_FROM_ABOVE,),
    syntax=ID + "$funcName (`:` $type^)? attr-dict-with-keyword $bodyRegion",
):
    """A function. Its entry block holds its declarations, constants and parameters.

    `funcName` is its name in the source, and `symbolName` the one that calls and the call graph use.
    """

    func_name: str = prop(SYMBOL_NAME_ATTR, name="funcName")
    type: FunctionType | None = prop(type_attr(FunctionType), default=None)
    symbol_name: str | None = prop(STRING_ATTR, name="symbolName", default=None, kw_only=True)
    declared_inline: bool = prop(BOOL_ATTR, name="declaredInline", default=False, optional=True, kw_only=True)
    valid_type: bool = prop(BOOL_ATTR, name="validType", default=True, optional=True, kw_only=True)
    in_system_header: bool = prop(UNIT_ATTR, name="inSystemHeader", default=False, kw_only=True)
    body: Region = region(name="bodyRegion")

    @property
    def locals(self) -> list[Declaration]:
        """Its named variables, without the parameters."""
        return [each for each in self._declarations() if not each.is_parameter]

    @property
    def parameters(self) -> list[Declaration]:
        return [each for each in self._declarations() if each.is_parameter]

    def _declarations(self) -> list[Declaration]:
        return [op for block in self.body.blocks[:1] for op in block.ops if isinstance(op, Declaration)]

    def verify_regions(self) -> None:
        if self.body.arguments:
            raise self.error("takes its parameters as 'Plugin.SSA' or 'Plugin.decl' ops, not as block arguments")
        for block in self.body:
            for type in block.argument_types:
                if not isinstance(type, PluginType) or not is_scalar(type):
                    raise self.error(f"has a block argument of type '{type}', which no SSA name can have")


class CallGraphNode(PluginOp, name="Plugin.callgraphnode", syntax=ID + "$symbolName (`calls` $callees^)? attr-dict"):
    """A function of the unit, or one that it uses. `callees` has a symbol for each direct call."""

    symbol_name: str = prop(SYMBOL_NAME_ATTR, name="symbolName")
    callees: Sequence[str] = prop(STRING_ARRAY_ATTR, default=(), optional=True)
    definition: bool = prop(BOOL_ATTR, default=False, optional=True, kw_only=True)
    order: int | None = prop(UI32, default=None, kw_only=True)
    indirect_calls: int = prop(UI32, name="indirectCalls", default=0, optional=True, kw_only=True)
    declared_inline: bool = prop(BOOL_ATTR, name="declaredInline", default=False, optional=True, kw_only=True)
    address_taken: bool = prop(UNIT_ATTR, name="addressTaken", default=False, kw_only=True)

    def verify_signature(self) -> None:
        if not self.definition and (self.callees or self.indirect_calls):
            raise self.error("makes calls, so it must be a definition")
