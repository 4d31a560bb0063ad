"""Reads what stands inside `affine_map<...>` and `affine_set<...>`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brogue.ir.affine import AffineMap, IntegerSet
from brogue.ir.affine_expr import (
    ADD,
    CEILDIV,
    FLOORDIV,
    MOD,
    MUL,
    AffineExpr,
    binary,
    constant,
    dim,
    scale,
    symbol,
)
from brogue.support.diagnostics import Error
from brogue.text.lexer import INTEGER, VALUE_NAME, WORD
from brogue.text.parsing.asm_parser import AsmParser, integer_value

_PRODUCTS: Final = {"*": MUL, "mod": MOD, "floordiv": FLOORDIV, "ceildiv": CEILDIV}
_HIGHEST: Final = (1 << 63) - 1


class AffineParser:
    """Reads affine expressions over the variables in `names`.

    Given `read_value`, `%x` and `symbol(%x)` are variables too: it consumes the value, is told whether
    that is a symbol, and returns the expression that stands for it.
    """

    def __init__(self, p: AsmParser, read_value: Callable[[bool], AffineExpr] | None = None) -> None:
        self.p = p
        self.read_value = read_value
        self.names: dict[str, AffineExpr] = {}

    def opens(self, opener: str, closer: str, suffix: str) -> bool:
        """Start a bracketed list; whether it has an element."""
        self.p.expect(opener, suffix)
        return not self.p.accept(closer)

    def continues(self, closer: str, suffix: str) -> bool:
        if self.p.accept(","):
            return True
        self.p.expect(closer, suffix)
        return False

    def declare(self, symbols: bool) -> int:
        """Read the list of dimensions or of symbols; returns its length."""
        p = self.p
        closer, suffix = ("]", " in symbol list") if symbols else (")", " in dimensional identifier list")
        count = 0
        more = self.opens("[" if symbols else "(", closer, suffix)
        while more:
            if p.kind != WORD:
                raise p.expected("expected bare identifier")
            if p.spelling in self.names:
                raise p.syntax_error(f"redefinition of identifier '{p.spelling}'")
            self.names[p.spelling] = symbol(count) if symbols else dim(count)
            count += 1
            p.advance()
            more = self.continues(closer, suffix)
        return count

    def expression(self) -> AffineExpr:
        p = self.p
        total = self.product(False)
        while p.spelling == "+" or p.spelling == "-":
            subtract, at = p.spelling == "-", p.start
            p.advance()
            term = self.product(True)
            total = self.build(ADD, total, self.build(MUL, term, constant(-1), at) if subtract else term, at)
        return total

    def product(self, after_operator: bool) -> AffineExpr:
        p = self.p
        lhs = self.operand(after_operator)
        while (kind := _PRODUCTS.get(p.spelling)) is not None:
            operator, at = p.spelling, p.start
            p.advance()
            rhs = self.operand(True)
            if p.spelling in _PRODUCTS:
                at = p.start  # where MLIR reports a fault in the middle of a chain
            if not rhs.is_symbolic and (kind != MUL or not lhs.is_symbolic):
                what = "at least one of the multiply operands" if kind == MUL else f"right operand of {operator}"
                raise p.syntax_error(f"non-affine expression: {what} has to be either a constant or symbolic", at)
            lhs = self.build(kind, lhs, rhs, at)
        return lhs

    def build(self, kind: int, lhs: AffineExpr, rhs: AffineExpr, at: int) -> AffineExpr:
        try:
            return binary(kind, lhs, rhs)
        except Error as error:
            raise error.at(self.p.position(at)) from None

    def operand(self, after_operator: bool) -> AffineExpr:
        p = self.p
        spelling = p.spelling
        if p.kind == VALUE_NAME or spelling == "symbol":
            return self.value()
        if p.kind == WORD:
            variable = self.names.get(spelling)
            if variable is None:
                raise p.expected("use of undeclared identifier")
            p.advance()
            return variable
        if p.kind == INTEGER:
            value = integer_value(spelling)
            if value > _HIGHEST:
                raise p.syntax_error("constant too large for index")
            p.advance()
            return constant(value)
        if spelling == "(" or spelling == "-":
            p.descend()
            p.advance()
            nested = self.parenthesized() if spelling == "(" else self.negated(after_operator)
            p.depth -= 1
            return nested
        if after_operator:
            raise p.syntax_error("missing right operand of binary operator")
        binary_operator = spelling == "+" or spelling == "*"
        raise p.syntax_error(
            "missing left operand of binary operator" if binary_operator else "expected affine expression"
        )

    def parenthesized(self) -> AffineExpr:
        if self.p.spelling == ")":
            raise self.p.syntax_error("no expression inside parentheses")
        inner = self.expression()
        self.p.expect(")")
        return inner

    def negated(self, after_operator: bool) -> AffineExpr:
        p = self.p
        if p.kind == INTEGER and integer_value(p.spelling) == _HIGHEST + 1:
            p.advance()  # MLIR prints the lowest constant like this, though it cannot read it
            return constant(-_HIGHEST - 1)
        depth = p.depth
        try:
            return scale(self.operand(after_operator), -1)
        except Error as error:
            error.at(p.position(p.start))
            if p.depth > depth + 8:  # a message for each of thousands of signs would bury the first
                raise
            raise error.followed_by(p.syntax_error("missing operand of negation")) from None

    def value(self) -> AffineExpr:
        p = self.p
        is_symbol = p.accept("symbol")
        if is_symbol:
            p.require("(", "expected '(' at start of SSA symbol")
        if self.read_value is None:
            raise p.expected("unexpected ssa identifier")
        if p.kind != VALUE_NAME:
            raise p.expected("expected ssa identifier")
        variable = self.read_value(is_symbol)
        if is_symbol:
            p.require(")", "expected ')' at end of SSA symbol")
        return variable

    def map_range(self, num_dims: int, num_symbols: int) -> AffineMap:
        results: list[AffineExpr] = []
        more = self.opens("(", ")", " in affine map range")
        while more:
            results.append(self.expression())
            more = self.continues(")", " in affine map range")
        return AffineMap(num_dims, num_symbols, results)

    def constraints(self, num_dims: int, num_symbols: int) -> IntegerSet:
        p = self.p
        exprs: list[AffineExpr] = []
        equalities: list[bool] = []
        more = self.opens("(", ")", " in integer set constraint list")
        while more:
            lhs = self.expression()
            relation, at = p.spelling, p.start
            if not ((p.accept(">") or p.accept("<") or p.accept("=")) and p.accept("=")):
                raise p.syntax_error("expected '== affine-expr' or '>= affine-expr' at end of affine constraint")
            rhs = self.expression()
            if relation == "<":
                lhs, rhs = rhs, lhs
            exprs.append(self.build(ADD, lhs, self.build(MUL, rhs, constant(-1), at), at))
            equalities.append(relation == "=")
            more = self.continues(")", " in integer set constraint list")
        return IntegerSet(num_dims, num_symbols, exprs, equalities)


def parse_map_or_set(p: AsmParser) -> AffineMap | IntegerSet:
    """`(dims)[symbols] -> (results)` or `(dims)[symbols] : (constraints)`."""
    parser = AffineParser(p)
    num_dims = parser.declare(False)
    num_symbols = parser.declare(True) if p.spelling == "[" else 0
    if p.accept("->"):
        return parser.map_range(num_dims, num_symbols)
    p.require(":", "expected '->' or ':'")
    return parser.constraints(num_dims, num_symbols)
