"""The ops that end a block. They pass values to the arguments of their successors, which are GIMPLE's phis."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from brogue.attributes import StringAttr
from brogue.declare import (
    READ,
    RETURN_LIKE,
    STRING_ARRAY_ATTR,
    TERMINATOR,
    TYPE_ATTR,
    WRITE,
    Effect,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    has_parent,
    operand,
    prop,
    successor,
)
from brogue.dialects.plugin.arithmetic import are_comparable, is_scalar
from brogue.dialects.plugin.codes import CASE_VALUES, COMPARISON_CODE, COMPARISON_CODES, IDS, UI64
from brogue.dialects.plugin.expressions import ID, PluginOp, is_place
from brogue.dialects.plugin.statements import operand_effects
from brogue.dialects.plugin.types import BooleanType, IntegerType, PluginType, PointerType, UndefType, is_compatible
from brogue.interfaces.branches import MultiwayBranch
from brogue.ir.core import Block, Value
from brogue.ir.elements import i32_array
from brogue.ir.operands import ValueLike
from brogue.ir.spec import OPERAND_SEGMENTS
from brogue.ir.term import Type
from brogue.support.hints import Any, ClassVar, Final

Values = Sequence[Value]
Arguments = Sequence[ValueLike]

EDGE_KINDS: Final = ("eh", "abnormal", "other")
_SIZES: Final = "passedSizes"


def _store(state: OpState, name: str, constraint: Any, value: object) -> None:
    state.attributes[name] = constraint.wrap(value)


def _parse_typed(p: OpParser) -> Value:
    return p.resolve(p.parse_operand(), p.parse_colon_type())


def _print_typed(p: OpPrinter, value: Value) -> None:
    p.write(" ")
    p.operand(value)
    p.write(" : ")
    p.type(value.type)


class Terminator(PluginOp, traits=(TERMINATOR,)):
    """`address`, and each attribute that ends in `addr`, is the number that a block had when GCC sent the function."""

    address: int | None = prop(UI64, default=None, kw_only=True)


class Branch(Terminator, MultiwayBranch):
    """A terminator with successors. The last ones may be special, with an entry each in `edge_kinds`: "eh" for an
    exception, "abnormal" for `setjmp` and computed gotos, or "other". Those cannot be added or redirected."""

    NORMAL_COUNTS: ClassVar[range] = range(1)
    HEAD: ClassVar[tuple[str, ...]] = ()  # the properties that the syntax spells out

    passed: Sequence[Values] = operand(PluginType, segments=_SIZES, kw_only=True)
    targets: Sequence[Block] = successor(variadic=True, kw_only=True)
    edge_kinds: Sequence[str] = prop(STRING_ARRAY_ATTR, name="edgeKinds", default=(), optional=True, kw_only=True)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"passed": [type for block in self.successors for type in block.argument_types]}

    def _build(self, edges: Iterable[tuple[Block | None, Arguments]], **fields: Any) -> None:
        taken = [(block, values) for block, values in edges if block is not None]
        construct: Any = Op.__init__
        construct(self, targets=[block for block, _ in taken], passed=[values for _, values in taken], **fields)

    @property
    def normal_successors(self) -> tuple[Block, ...]:
        return self.successors[: len(self.successors) - len(self.edge_kinds)]

    def redirect(self, index: int, block: Block, arguments: Values = ()) -> None:
        """Make one edge lead to `block`, and pass it `arguments`."""
        self.set_successor(index, block)
        self.set_successor_operands(index, arguments)

    def are_types_compatible(self, given: Type, wanted: Type) -> bool:
        return is_compatible(given, wanted)

    def effects(self) -> list[Effect]:
        return operand_effects(self.operands)

    def verify(self) -> None:
        if len(self.passed) != len(self.successors):
            raise self.error(f"has {len(self.successors)} successors, but {len(self.passed)} groups of arguments")
        normal = len(self.successors) - len(self.edge_kinds)
        if normal not in self.NORMAL_COUNTS:
            raise self.error(f"cannot have {normal} normal successors")
        for kind in self.edge_kinds:
            if kind not in EDGE_KINDS:
                raise self.error(f"has an edge of kind '{kind}'; the kinds are: {', '.join(EDGE_KINDS)}")
        for group in self.passed:
            for value in group:
                if is_place(value) or not is_scalar(value.type):
                    raise self.error("can only pass scalar values to a block, not places")

    @classmethod
    def parse_head(cls, p: OpParser, state: OpState) -> list[Value]:
        """Read what precedes the successors, and return the operands in it."""
        return []

    def print_head(self, p: OpPrinter) -> None:
        pass

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        if p.accept("<"):
            _store(state, "id", UI64, p.parse_integer())
            p.expect(">")
        own = cls.parse_head(p, state)
        kinds, sizes = [], []

        def parse_edge() -> None:
            kind = p.accept_keyword(EDGE_KINDS)
            if kind is not None:
                kinds.append(StringAttr(kind))
            elif kinds:
                raise p.error("a normal successor cannot follow a special one")
            block, values = p.parse_successor_and_operands()
            state.successors.append(block)
            state.operands += values
            sizes.append(len(values))

        p.parse_list(parse_edge, "[")
        state.attributes |= p.accept_attribute_dict()
        if kinds:
            _store(state, "edgeKinds", STRING_ARRAY_ATTR, kinds)
        state.attributes[_SIZES] = i32_array(sizes)
        if cls.SPEC.operand_segments >= 0:
            state.attributes[OPERAND_SEGMENTS] = i32_array([sum(sizes), len(own)])
        state.operands += own

    def print(self, p: OpPrinter) -> None:
        if self.id is not None:
            p.write(f"<{self.id}>")
        self.print_head(p)
        p.write(" [")
        kinds = [""] * len(self.normal_successors) + [f"{kind} " for kind in self.edge_kinds]
        for index, (block, values) in enumerate(zip(self.successors, self.passed, strict=True)):
            p.write((", " if index else "") + kinds[index])
            p.successor_and_operands(block, values)
        p.write("]")
        p.op_attributes(self, ("id", "edgeKinds", _SIZES, OPERAND_SEGMENTS, *self.HEAD))


class FallThrough(Branch, name="Plugin.fallthrough"):
    """Goes on to `dest`. After a call that does not return, there is none."""

    NORMAL_COUNTS = range(2)

    destaddr: int | None = prop(UI64, default=None, kw_only=True)

    def __init__(self, dest: Block | None = None, arguments: Arguments = (), **keywords: Any) -> None:
        self._build([(dest, arguments)], **keywords)

    @property
    def dest(self) -> Block | None:
        return next(iter(self.normal_successors), None)


class Goto(Branch, name="Plugin.goto"):
    """A jump to a block, which exists only before the cfg pass, or a computed one, to the address `dest`."""

    NORMAL_COUNTS = range(2)

    dest: OptionalOperand[Any] = operand(PointerType, default=None, kw_only=True)
    successaddr: int | None = prop(UI64, default=None, kw_only=True)

    def __init__(self, success: Block, arguments: Arguments = (), **keywords: Any) -> None:
        self._build([(success, arguments)], **keywords)

    def verify(self) -> None:
        super().verify()
        if (self.dest is None) != bool(self.normal_successors):
            raise self.error("needs either an address or a normal successor")

    @classmethod
    def parse_head(cls, p: OpParser, state: OpState) -> list[Value]:
        return [] if p.spelling == "[" else [_parse_typed(p)]

    def print_head(self, p: OpPrinter) -> None:
        if self.dest is not None:
            _print_typed(p, self.dest)


class Condition(Branch, name="Plugin.condition"):
    """Compares two values, and goes to `tb` if the comparison holds, or else to `fb`."""

    NORMAL_COUNTS = range(2, 3)
    HEAD = ("condCode",)

    cond_code: str = prop(COMPARISON_CODE, name="condCode")
    lhs: Operand[Any] = operand(PluginType, name="LHS")
    rhs: Operand[Any] = operand(PluginType, name="RHS")
    tbaddr: int | None = prop(UI64, default=None, kw_only=True)
    fbaddr: int | None = prop(UI64, default=None, kw_only=True)
    true_label: Type | None = prop(TYPE_ATTR, name="trueLabel", default=None, kw_only=True)
    false_label: Type | None = prop(TYPE_ATTR, name="falseLabel", default=None, kw_only=True)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**super().number_types(known), "LHS": known.get("RHS"), "RHS": known.get("LHS")}

    def __init__(
        self,
        cond_code: str,
        lhs: ValueLike,
        rhs: ValueLike,
        tb: Block,
        fb: Block,
        true_arguments: Arguments = (),
        false_arguments: Arguments = (),
        **keywords: Any,
    ) -> None:
        self._build([(tb, true_arguments), (fb, false_arguments)], cond_code=cond_code, lhs=lhs, rhs=rhs, **keywords)

    @property
    def tb(self) -> Block:
        return self.successors[0]

    @property
    def fb(self) -> Block:
        return self.successors[1]

    def verify(self) -> None:
        super().verify()
        if self.cond_code == "UNDEF":
            raise self.error("needs a comparison, not UNDEF")
        if not are_comparable(self.lhs.type, self.rhs.type):
            raise self.error(f"is ill-typed: it cannot compare '{self.lhs.type}' with '{self.rhs.type}'")
        self.require_value("its left operand", self.lhs)
        self.require_value("its right operand", self.rhs)

    @classmethod
    def parse_head(cls, p: OpParser, state: OpState) -> list[Value]:
        code = p.accept_keyword(COMPARISON_CODES.cases)
        if code is None:
            raise p.error(f"expected one of: {', '.join(COMPARISON_CODES.cases)}")
        _store(state, "condCode", COMPARISON_CODE, code)
        operands = p.parse_operands()
        p.expect(":")
        return p.resolve_all(operands, p.parse_type_list())

    def print_head(self, p: OpPrinter) -> None:
        p.write(f" {self.cond_code} ")
        p.operands([self.lhs, self.rhs])
        p.write(" : ")
        p.types_of([self.lhs, self.rhs])


class Switch(Branch, name="Plugin.switch"):
    """Goes to the successor of the case that holds `index`, or else to the first one, which is the default.

    A case is a number, or a `range` of them.
    """

    NORMAL_COUNTS = range(1, 1 << 32)
    HEAD = ("caseLows", "caseHighs")

    index: Operand[Any] = operand(PluginType)
    case_lows: Sequence[int] = prop(CASE_VALUES, name="caseLows")
    case_highs: Sequence[int] = prop(CASE_VALUES, name="caseHighs")
    defaultaddr: int | None = prop(UI64, default=None, kw_only=True)
    caseaddrs: Sequence[int] | None = prop(IDS, default=None, kw_only=True)

    def __init__(
        self,
        index: ValueLike,
        default: Block,
        cases: Sequence[tuple[int | range, Block]] = (),
        arguments: Sequence[Arguments] | None = None,
        **keywords: Any,
    ) -> None:
        spans = [case if isinstance(case, range) else range(case, case + 1) for case, _ in cases]
        blocks = [default, *(block for _, block in cases)]
        edges = zip(blocks, [()] * len(blocks) if arguments is None else arguments, strict=True)
        lows, highs = [span.start for span in spans], [span.stop - 1 for span in spans]
        self._build(edges, index=index, case_lows=lows, case_highs=highs, **keywords)

    @property
    def cases(self) -> list[tuple[range, Block]]:
        bounds = zip(self.case_lows, self.case_highs, self.successors[1:], strict=False)
        return [(range(low, high + 1), block) for low, high, block in bounds]

    def verify(self) -> None:
        super().verify()
        type = self.index.type
        if not isinstance(type, IntegerType | BooleanType | UndefType):
            raise self.error(f"needs an integer, not '{type}'")
        self.require_value("its index", self.index)
        if not len(self.case_lows) == len(self.case_highs) == len(self.successors) - 1:
            raise self.error("needs a successor for the default, and one for each case")
        if isinstance(type, UndefType):  # a `_BitInt`, whose cases are left to GCC's own checks
            return
        free = -(1 << type.width - 1) if type.signed else 0
        end = free + (1 << type.width)
        for low, high in sorted(zip(self.case_lows, self.case_highs, strict=True)):
            if not free <= low <= high < end:
                raise self.error(f"has the case {low}, which is empty, overlaps another or does not fit in '{type}'")
            free = high + 1

    @classmethod
    def parse_head(cls, p: OpParser, state: OpState) -> list[Value]:
        def parse_case() -> tuple[int, int]:
            low = p.parse_integer(128)
            return low, p.parse_integer(128) if p.accept("to") else low

        index = _parse_typed(p)
        p.expect("cases")
        cases = p.parse_list(parse_case, "(")
        _store(state, "caseLows", CASE_VALUES, [low for low, _ in cases])
        _store(state, "caseHighs", CASE_VALUES, [high for _, high in cases])
        return [index]

    def print_head(self, p: OpPrinter) -> None:
        _print_typed(p, self.index)
        bounds = zip(self.case_lows, self.case_highs, strict=True)
        p.write(f" cases({', '.join(str(low) if low == high else f'{low} to {high}' for low, high in bounds)})")


class _Special(Branch):
    """Only GCC makes these, and all their edges are special."""

    def effects(self) -> list[Effect]:
        return [Effect(READ), Effect(WRITE)]


class Resx(_Special, name="Plugin.resx"):
    """Lets the exception of a `region` go on, to a handler or out of the function."""

    region: int = prop(UI64, kw_only=True)


class Dispatch(_Special, name="Plugin.dispatch"):
    """Chooses the handler for the exception of a `region`."""

    region: int = prop(UI64, kw_only=True)
    eh_handlersaddrs: Sequence[int] | None = prop(IDS, name="ehHandlersaddrs", default=None, kw_only=True)


class Transaction(_Special, name="Plugin.transaction"):
    """Starts a transaction, under -fgnu-tm."""

    stmtaddr: Sequence[int] | None = prop(IDS, default=None, kw_only=True)
    fallthroughaddr: int | None = prop(UI64, default=None, kw_only=True)
    abortaddr: int | None = prop(UI64, default=None, kw_only=True)


class Ret(
    Terminator,
    name="Plugin.ret",
    traits=(RETURN_LIKE, has_parent("Plugin.function")),
    syntax=ID + "($value^ `:` type($value))? attr-dict",
):
    """Returns from the function."""

    value: OptionalOperand[Any] = operand(PluginType, default=None)

    def effects(self) -> list[Effect]:
        return operand_effects(self.operands)

    def verify(self) -> None:
        signature = getattr(self.parent_op, "type", None)
        if self.value is None or signature is None:
            return
        found = self.value.type
        if not (isinstance(found, PointerType) and not is_scalar(signature.result)):  # a class, by its address
            self.require_compatible("the value returned", found, signature.result)
