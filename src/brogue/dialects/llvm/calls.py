"""Calls of functions, intrinsics and assembly, and the catching of exceptions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    ARRAY_ATTR,
    DENSE_I32_ARRAY_ATTR,
    DICTIONARY_ARRAY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    READ,
    REPEATABLE_SYNTAX,
    STRING_ATTR,
    TERMINATOR,
    UNIT_ATTR,
    WRITE,
    Effect,
    Op,
    OperandName,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    enum_attr,
    operand,
    prop,
    result,
    successor,
    type_attr,
)
from brogue.dialects.llvm import call_syntax
from brogue.dialects.llvm.arithmetic import FastMathOp
from brogue.dialects.llvm.attributes import CCONV_ATTR, TAIL_CALL_ATTR, MemoryEffectsAttr
from brogue.dialects.llvm.call_checks import is_plain_call
from brogue.dialects.llvm.casts import Bitcast
from brogue.dialects.llvm.constants import Zero
from brogue.dialects.llvm.constraints import ANY, FUNCTION
from brogue.dialects.llvm.debug_info import DISubprogramAttr, scope_in
from brogue.dialects.llvm.enums import ASM_DIALECT
from brogue.dialects.llvm.functions import Func
from brogue.dialects.llvm.global_values import AddressOf, IFunc
from brogue.dialects.llvm.memory import MemoryAccess
from brogue.dialects.llvm.symbols import enclosing, parse_case
from brogue.dialects.llvm.types import ArrayType, FunctionType, PointerType
from brogue.interfaces.branches import BranchLike, MultiwayBranch, WeightedBranchLike
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.ir.attributes import UNIT, DictionaryAttr, StringAttr
from brogue.ir.core import Block, Value, has_unknown_location, position_of
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Attribute, Type

Bundles = tuple[list[list[OperandName]], list[list[Type]], list[Attribute] | None]


def bundle_operands() -> Any:
    return operand(ANY, default=(), segments="op_bundle_sizes", name="op_bundle_operands", kw_only=True)


class Bundled(Op):
    """An op with operand bundles: tagged lists of operands, after its others, that say more of a call."""

    op_bundle_tags: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None, kw_only=True)

    @property
    def bundles(self) -> list[tuple[str, Sequence[Value]]]:
        tags: Any = self.op_bundle_tags
        return [(tag.value, group) for tag, group in zip(tags, self._groups(), strict=True)] if tags else []

    def _groups(self) -> Any:
        return getattr(self, "op_bundle_operands", ())

    @staticmethod
    def parse_op_bundles(p: OpParser) -> Bundles | None:
        operands: list[list[OperandName]] = []
        types: list[list[Type]] = []

        def parse_bundle() -> Attribute:
            tag = p.accept_string()
            if tag is None:
                raise p.error("expect operand bundle tag")
            p.expect("(")
            operands.append(p.parse_operands())
            types.append([])
            if operands[-1]:
                p.expect(":")
                types[-1] = p.parse_type_list()
            p.expect(")")
            return StringAttr(tag)

        tags = p.accept_list(parse_bundle, "[")
        return None if tags is None else (operands, types, tags or None)

    @staticmethod
    def print_op_bundles(p: OpPrinter, op: Bundled, *parts: object) -> None:
        for index, (tag, values) in enumerate(op.bundles):
            p.write(", " if index else "[")
            p.string(tag)
            p.write("(")
            if values:
                p.operands(values)
                p.write(" : ")
                p.types_of(values)
            p.write(")")
        p.write("]" if op.op_bundle_tags else "")

    def verify_signature(self) -> None:
        tags = self.op_bundle_tags or ()
        if not all(isinstance(tag, StringAttr) for tag in tags):
            raise self.error("operand bundle tag must be a StringAttr", named=False)
        if len(tags) != len(self._groups()):
            message = f"expected {len(self._groups())} operand bundle tags, but actually got {len(tags)}"
            raise self.error(message, named=False)


class AnyCall(Bundled):
    arg_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None, kw_only=True)
    res_attrs: Sequence[DictionaryAttr] | None = prop(DICTIONARY_ARRAY_ATTR, default=None, kw_only=True)


class FunctionCall(AnyCall, CallLike):
    """Calls the function named `callee`; without one, that to which the first of `callee_operands` points."""

    callee: str | None = prop(FLAT_SYMBOL_REF_ATTR, optional=True)
    callee_operands: VariadicOperand[Type] = operand(ANY, variadic=True)
    var_callee_type: FunctionType | None = prop(type_attr(FUNCTION), default=None, kw_only=True)
    cconv: str = prop(CCONV_ATTR, default="ccc", name="CConv", kw_only=True)
    results_: Value[Type] | None = result(ANY, optional=True, name="result")

    def call_arguments(self) -> Sequence[Value]:
        return self.callee_operands[1:] if self.callee is None else self.callee_operands

    def _verify_variadic_type(self) -> None:
        type = self.var_callee_type
        if type is None:
            return
        if not type.variadic:
            raise self.error("expected var_callee_type to be a variadic function type")
        arguments = self.call_arguments()
        if len(type.inputs) > len(arguments):
            raise self.error(f"expected var_callee_type to have at most {len(arguments)} parameters")
        for wanted, argument in zip(type.inputs, arguments, strict=False):
            if wanted is not argument.type:
                raise self.error(f"var_callee_type parameter type mismatch: '{wanted}' != '{argument.type}'")
        if not self.results and type.results:
            raise self.error("expected var_callee_type to return void")
        if self.results and self.result.type is not type.return_type:
            raise self.error(f"var_callee_type return type mismatch: '{type.return_type}' != '{self.result.type}'")


class Call(FunctionCall, FastMathOp, MemoryAccess, name="llvm.call", traits=(REPEATABLE_SYNTAX,)):
    """Calls a function: `Call("name", arguments, result_types=[...])`, or `Call(None, [pointer, *arguments], ...)`."""

    tail_call_kind: str = prop(TAIL_CALL_ATTR, default="none", name="TailCallKind")
    memory_effects: MemoryEffectsAttr | None = prop(MemoryEffectsAttr, default=None)
    convergent: bool = prop(UNIT_ATTR, default=False)
    no_unwind: bool = prop(UNIT_ATTR, default=False)
    will_return: bool = prop(UNIT_ATTR, default=False)
    no_inline: bool = prop(UNIT_ATTR, default=False)
    always_inline: bool = prop(UNIT_ATTR, default=False)
    inline_hint: bool = prop(UNIT_ATTR, default=False)
    op_bundle_operands: Sequence[Sequence[Value[Type]]] = bundle_operands()

    @classmethod
    def build(cls, function: Func, arguments: Sequence[ValueLike], **keywords: Any) -> Call:
        type = function.function_type
        defaults: dict[str, Any] = {"cconv": function.cconv, "var_callee_type": type if type.variadic else None}
        wanted = iter(type.inputs)
        values = [as_value(each, next(wanted, None), cls.SPEC.dialect) for each in arguments]
        return cls(function.sym_name, values, result_types=type.results, **defaults | keywords)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["CConv"] = parse_case(p, CCONV_ATTR)
        state.attributes["TailCallKind"] = parse_case(p, TAIL_CALL_ATTR)
        names, indirect = call_syntax.parse_callee(p, state)
        call_syntax.parse_vararg(p, state)
        call_syntax.parse_tail(p, cls, state, names, indirect, [])

    def print(self, p: OpPrinter) -> None:
        call_syntax.print_callee(p, self, self.tail_call_kind)
        call_syntax.print_rest(p, self)

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        if is_plain_call(self, tables):
            return
        self._verify_variadic_type()
        name = self.callee
        if name is None:
            if not self.operands:
                raise self.error("must have either a `callee` attribute or at least an operand")
            if not isinstance(self.operands[0].type, PointerType):
                raise self.error(f"indirect call expects a pointer as callee: '{self.operands[0].type}'")
            return
        callee = tables.lookup(self, name)
        if callee is None:
            raise self.error(f"'{name}' does not reference a symbol in the current scope")
        if not isinstance(callee, (Func, IFunc)):
            raise self.error(f"'{name}' does not reference a valid LLVM function or IFunc")
        if has_unknown_location(self) and isinstance(callee, Func) and not callee.is_external:
            self._verify_location(callee)
        type = callee.function_type if isinstance(callee, Func) else callee.i_func_type
        if not isinstance(type, FunctionType):
            raise self.error(f"callee does not have a functional type: '{type}'")
        self._verify_against(type)

    def _verify_location(self, callee: Func) -> None:
        if scope_in(callee.location, DISubprogramAttr) is not None:
            caller = enclosing(self, FunctionLike)
            if caller is not None and scope_in(caller.location, DISubprogramAttr) is not None:
                message = (
                    "inlinable function call in a function with a DISubprogram location must have a debug location"
                )
                raise self.error(message, named=False)

    def _verify_against(self, type: FunctionType) -> None:
        arguments, count = self.callee_operands, len(type.inputs)
        if type.variadic and self.var_callee_type is None:
            raise self.error("missing var_callee_type attribute for vararg call")
        if len(arguments) < count or (len(arguments) > count and not type.variadic):
            expecting = "varargs callee (expecting at least" if type.variadic else "callee (expecting"
            raise self.error(f"incorrect number of operands ({len(arguments)}) for {expecting}: {count})")
        for index, wanted in enumerate(type.inputs):
            if arguments[index].type is not wanted:
                raise self.error(f"operand type mismatch for operand {index}: '{arguments[index].type}' != '{wanted}'")
        if self.result_types == type.results:
            return
        if not self.results:
            raise self.error("expected function call to produce a value")
        if not type.results:
            raise self.error("calling function with void result must not produce values")
        raise self.error(f"result type mismatch: '{self.result.type}' != '{type.return_type}'")


class Invoke(FunctionCall, BranchLike, WeightedBranchLike, name="llvm.invoke", traits=(TERMINATOR,)):
    """Calls a function, then jumps to one block if it returns and to another if it throws."""

    normal_dest: Block = successor(name="normalDest")
    unwind_dest: Block = successor(name="unwindDest")
    normal_operands: VariadicOperand[Type] = operand(ANY, default=(), name="normalDestOperands")
    unwind_operands: VariadicOperand[Type] = operand(ANY, default=(), name="unwindDestOperands")
    branch_weights: Sequence[int] | None = prop(DENSE_I32_ARRAY_ATTR, default=None)
    op_bundle_operands: Sequence[Sequence[Value[Type]]] = bundle_operands()

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.unwind_operands if index else self.normal_operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        setattr(self, "unwind_operands" if index else "normal_operands", values)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["CConv"] = parse_case(p, CCONV_ATTR)
        names, indirect = call_syntax.parse_callee(p, state)
        groups = []
        for keyword in ("to", "unwind"):
            p.expect(keyword)
            block, values = p.parse_successor_and_operands()
            state.successors.append(block)
            groups.append(values)
        call_syntax.parse_vararg(p, state)
        call_syntax.parse_tail(p, cls, state, names, indirect, groups)

    def print(self, p: OpPrinter) -> None:
        call_syntax.print_callee(p, self, "none")
        p.write(" to ")
        p.successor_and_operands(self.normal_dest, self.normal_operands)
        p.write(" unwind ")
        p.successor_and_operands(self.unwind_dest, self.unwind_operands)
        call_syntax.print_rest(p, self)

    def verify(self) -> None:
        self._verify_variadic_type()
        first = self.unwind_dest.first_op
        if first is None:
            raise self.error("must have at least one operation in unwind destination", named=False)
        if not isinstance(first, LandingPad):
            raise self.error("first operation in unwind destination should be a llvm.landingpad operation", named=False)


class LandingPad(Op, name="llvm.landingpad", traits=(REPEATABLE_SYNTAX,)):
    """The exception that arrives from an `llvm.invoke`. A clause is a type to catch, or an array of those to let by."""

    clauses: VariadicOperand[Type] = operand(ANY, default=())
    cleanup: bool = prop(UNIT_ATTR, default=False)
    result: Value[Type] = result(ANY, name="res")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        if p.accept("cleanup"):
            state.attributes["cleanup"] = UNIT
        while p.accept("(") and p.accept_keyword(("filter", "catch")):
            state.operands.append(p.resolve(p.parse_operand(), p.parse_colon_type()))
            p.expect(")")
        state.attributes |= p.accept_attribute_dict()
        state.result_types = [p.parse_colon_type()]

    def print(self, p: OpPrinter) -> None:
        p.write(" cleanup " if self.cleanup else " ")
        for clause in self.clauses:
            p.write("(filter " if isinstance(clause.type, ArrayType) else "(catch ")
            p.operand(clause)
            p.write(" : ")
            p.type(clause.type)
            p.write(") ")
        p.op_attributes(self, ("cleanup",))
        p.write(": ")
        p.type(self.result.type)

    def verify(self) -> None:
        function = enclosing(self, Func)
        if function is not None and function.personality is None:
            raise self.error("llvm.landingpad needs to be in a function with a personality", named=False)
        if not self.cleanup and not self.clauses:
            raise self.error("landingpad instruction expects at least one clause or cleanup attribute", named=False)
        for index, clause in enumerate(self.clauses):
            source = clause.op
            if isinstance(clause.type, ArrayType) or isinstance(source, Zero | AddressOf):
                continue
            if not isinstance(source, Bitcast):
                raise self.error(f"clause #{index} is not a known constant - null, addressof, bitcast", named=False)
            if not isinstance(source.arg.op, AddressOf):
                note = "global addresses expected as operand to bitcast used in clauses for landingpad"
                raise self.error("constant clauses expected", named=False).note(note, position_of(source))


class CallIntrinsic(AnyCall, FastMathOp, name="llvm.call_intrinsic"):
    """Calls an intrinsic by its name in LLVM."""

    intrin: str = prop(STRING_ATTR)
    args: VariadicOperand[Type] = operand(ANY, default=())
    op_bundle_operands: Sequence[Sequence[Value[Type]]] = bundle_operands()
    results_: Value[Type] | None = result(ANY, optional=True)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes["intrin"] = p.parse_stripped(StringAttr)
        call_syntax.parse_tail(p, cls, state, p.parse_operands("("), False, [])

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.string(self.intrin)
        call_syntax.print_arguments(p, self.args)
        call_syntax.print_tail(p, self, None, self.args)

    def verify_signature(self) -> None:
        if not self.intrin.startswith("llvm."):
            raise self.error("intrinsic name must start with 'llvm.'")
        super().verify_signature()


class InlineAsm(
    Op,
    name="llvm.inline_asm",
    syntax="""(`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
        (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
        (`operand_attrs` `=` $operand_attrs^)? attr-dict $asm_string `,` $constraints
        operands `:` functional-type(operands, results)""",
):
    """Runs assembly code."""

    asm_string: str = prop(STRING_ATTR)
    constraints: str = prop(STRING_ATTR)
    operands_: VariadicOperand[Type] = operand(ANY, default=())
    has_side_effects: bool = prop(UNIT_ATTR, default=False)
    is_align_stack: bool = prop(UNIT_ATTR, default=False)
    tail_call_kind: str = prop(TAIL_CALL_ATTR, default="none")
    asm_dialect: str | None = prop(enum_attr(ASM_DIALECT), default=None)
    operand_attrs: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None)
    results_: Value[Type] | None = result(ANY, optional=True, name="res")

    def effects(self) -> list[Effect]:
        # A `*` marks an operand that is passed by its address, such as C's "=m".
        uses_memory = "*" in self.constraints or "~{memory}" in self.constraints
        return [Effect(WRITE), Effect(READ)] if self.has_side_effects or uses_memory else []

    def verify_signature(self) -> None:
        if self.tail_call_kind == "musttail":
            raise self.error("tail call kind 'musttail' is not supported by this operation")


class CallBr(Op, MultiwayBranch, name="llvm.callbr", traits=(TERMINATOR,)):
    """Runs assembly code, which goes on at the first block or jumps to one of the others: C's `asm goto`.

    MLIR has no such op. This one has only the generic syntax, in which MLIR reads it as an unknown op.
    """

    asm_string: str = prop(STRING_ATTR)
    constraints: str = prop(STRING_ATTR)
    operands_: VariadicOperand[Type] = operand(ANY, default=())
    dests: Sequence[Block] = successor(default=(), name="successors")
    dest_operands: Sequence[Sequence[Value[Type]]] = operand(default=(), segments="dest_operand_segments")
    has_side_effects: bool = prop(UNIT_ATTR, default=False)
    is_align_stack: bool = prop(UNIT_ATTR, default=False)
    asm_dialect: str | None = prop(enum_attr(ASM_DIALECT), default=None)
    operand_attrs: Sequence[Attribute] | None = prop(ARRAY_ATTR, default=None)
    results_: Value[Type] | None = result(ANY, optional=True, name="res")

    def verify(self) -> None:
        if not self.dests or len(self.dest_operands) != len(self.dests):
            raise self.error("needs at least one successor, and a group of operands for each")
