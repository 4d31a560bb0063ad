"""AffineExpr.h, AffineMap.h and IntegerSet.h."""

from __future__ import annotations

import math
import operator
from itertools import groupby
from operator import attrgetter
from typing import Any

from brogue.cpp.closures import always
from brogue.cpp.library.casting import CASTS
from brogue.cpp.library.strings import writer
from brogue.cpp.limits import allocate, step
from brogue.cpp.tables import HANDLE, Header
from brogue.cpp.types import store
from brogue.ir import affine_expr
from brogue.ir.affine import AffineMap, IntegerSet
from brogue.ir.affine_expr import CONSTANT, DIM, SYMBOL, AffineExpr, constant, dim, symbol
from brogue.ir.affine_simplify import simplify
from brogue.ods.headers.diagnostics import CONTEXT, of_class

HEADER = Header()
_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod}
_BINARY = {f"operator{sign}": each for sign, each in _SIGNS.items()}
_BINARY |= {"floorDiv": operator.floordiv, "ceilDiv": AffineExpr.ceildiv}


def _walk(expr: AffineExpr, visit: Any) -> None:
    step()
    for each in expr.operands:
        _walk(each, visit)
    visit(expr)


def _walk_results(map: Any, visit: Any) -> None:
    for each in map.results:
        _walk(each, visit)


def _substituted(expr: AffineExpr, table: dict[Any, Any]) -> AffineExpr:
    """`table` is a `DenseMap`. What takes the place of a part is not searched again."""
    step()
    if expr in table:
        replacement: AffineExpr = table[expr][1]
        return replacement
    operands = [_substituted(each, table) for each in expr.operands]
    return expr if tuple(operands) == expr.operands else affine_expr.binary(expr.kind, operands[0], operands[1])


def _substituted_map(map: AffineMap, table: dict[Any, Any], *counts: int) -> AffineMap:
    """Without the counts of its dimensions and symbols, they are inferred."""
    results = [_substituted(each, table) for each in map.results]
    return AffineMap(counts[0], counts[1], results) if counts else _inferred([results], None)[0]


def _shifted(make: Any, count: int, shift: int, start: int) -> list[AffineExpr]:
    return [make(at + shift * (at >= start)) for at in range(allocate(count))]


def _inferred(lists: Any, _: object) -> list[AffineMap]:
    dims = max((expr.num_dims for each in lists for expr in each), default=0)
    symbols = max((expr.num_symbols for each in lists for expr in each), default=0)
    return [AffineMap(dims, symbols, each) for each in lists]


def _concatenated(maps: Any, _: object) -> AffineMap:
    results: list[AffineExpr] = []
    symbols = 0
    for each in filter(None, maps):
        results += [expr.replace((), _shifted(symbol, each.num_symbols, symbols, 0)) for expr in each.results]
        symbols += each.num_symbols
    return AffineMap(max((each.num_dims for each in maps if each), default=0), symbols, results)


def _inverse_with_zeros(map: AffineMap) -> AffineMap:
    sources = {expr: dim(at) for at, expr in enumerate(map.results)}
    return AffineMap(len(map.results), 0, [sources.get(dim(at), constant(0)) for at in range(map.num_dims)])


def _bind(make: Any) -> Any:
    return lambda _, *places: [store(place, make(at)) for at, place in enumerate(places)]


_SHARED = {
    "MLIRContext *getContext()": always(CONTEXT),
    "void print(raw_ostream &)": lambda subject, out: out.write(str(subject)),
}
_INPUTS = {
    "unsigned getNumDims()": attrgetter("num_dims"),
    "unsigned getNumSymbols()": attrgetter("num_symbols"),
    "unsigned getNumInputs()": attrgetter("num_inputs"),
}
HEADER.enum("mlir::AffineExprKind", "Add Mul Mod FloorDiv CeilDiv Constant DimId SymbolId")
HEADER.cls("mlir::AffineExpr", layout=HANDLE, family="affine", **of_class(AffineExpr), members={
    **CASTS,
    **_SHARED,
    **{
        f"AffineExpr {name}({other})": function
        for other in ("AffineExpr", "int64_t")
        for name, function in _BINARY.items()
    },
    "AffineExpr operator-()": operator.neg,
    "bool operator==(int64_t)": lambda expr, value: expr is constant(value),
    "AffineExprKind getKind()": attrgetter("kind"),
    "bool isSymbolicOrConstant()": attrgetter("is_symbolic"),
    "bool isPureAffine()": attrgetter("is_pure_affine"),
    "int64_t getLargestKnownDivisor()": attrgetter("divisor"),
    "bool isMultipleOf(int64_t)": lambda expr, factor: expr.divisor % factor == 0,
    "bool isFunctionOfDim(unsigned)": lambda expr, at: at in expr.positions(DIM),
    "bool isFunctionOfSymbol(unsigned)": lambda expr, at: at in expr.positions(SYMBOL),
    "void walk(function_ref<void(AffineExpr)>)": _walk,
    "AffineExpr replaceDimsAndSymbols(ArrayRef<AffineExpr>, ArrayRef<AffineExpr>)": AffineExpr.replace,
    "AffineExpr replace(const DenseMap<AffineExpr, AffineExpr> &)": _substituted,
    "AffineExpr replace(AffineExpr, AffineExpr)": lambda expr, old, new: _substituted(expr, {old: [old, new]}),
    "AffineExpr replaceDims(ArrayRef<AffineExpr>)": AffineExpr.replace,
    "AffineExpr replaceSymbols(ArrayRef<AffineExpr>)": lambda expr, symbols: expr.replace((), symbols),
    "AffineExpr shiftDims(unsigned, unsigned, unsigned = 0)": lambda expr, *how: expr.replace(_shifted(dim, *how)),
    "AffineExpr shiftSymbols(unsigned, unsigned, unsigned = 0)":
        lambda expr, *how: expr.replace((), _shifted(symbol, *how)),
    "AffineExpr compose(AffineMap)": lambda expr, map: expr.replace(map.results),
})  # fmt: skip
HEADER.cls("mlir::AffineBinaryOpExpr", "AffineExpr", **of_class(AffineExpr, attrgetter("operands")), members={
    "AffineExpr getLHS()": attrgetter("lhs"),
    "AffineExpr getRHS()": attrgetter("rhs"),
})  # fmt: skip
for _name, _make, _getter in (
    ("Dim", dim, "unsigned getPosition()"),
    ("Symbol", symbol, "unsigned getPosition()"),
    ("Constant", constant, "int64_t getValue()"),
):
    HEADER.cls(
        f"mlir::Affine{_name}Expr",
        "AffineExpr",
        **of_class(AffineExpr, lambda expr, make=_make: expr.kind == make(0).kind),
        members={_getter: attrgetter("value")},
    )
    HEADER.functions(
        "mlir", {f"AffineExpr getAffine{_name}Expr(int64_t, MLIRContext *)": lambda value, _, make=_make: make(value)}
    )
HEADER.cls("mlir::AffineMap", layout=HANDLE, family="map", members={
    **_SHARED,
    **_INPUTS,
    "static AffineMap get(MLIRContext *)": lambda _: AffineMap(0, 0, ()),
    "static AffineMap get(unsigned, unsigned, MLIRContext *)": lambda dims, symbols, _: AffineMap(dims, symbols, ()),
    "static AffineMap get(unsigned, unsigned, ArrayRef<AffineExpr>, MLIRContext * = nullptr)":
        lambda dims, symbols, results, _: AffineMap(dims, symbols, results),
    "static AffineMap getConstantMap(int64_t, MLIRContext *)": lambda value, _: AffineMap(0, 0, [constant(value)]),
    "static AffineMap getMultiDimIdentityMap(unsigned, MLIRContext *)":
        lambda rank, _: AffineMap.identity(allocate(rank)),
    "static AffineMap getMinorIdentityMap(unsigned, unsigned, MLIRContext *)":
        lambda dims, count, _: AffineMap.minor_identity(dims, allocate(count)),
    "<T> static AffineMap getPermutationMap(Range<T>, MLIRContext *)":
        lambda order, _: AffineMap.of_dims(max(order) + 1, order),
    "static AffineMap getMultiDimMapWithTargets(unsigned, ArrayRef<unsigned>, MLIRContext *)":
        lambda dims, targets, _: AffineMap.of_dims(dims, targets),
    "static SmallVector<AffineMap> inferFromExprList(Range<ArrayRef<AffineExpr>>, MLIRContext *)": _inferred,
    "unsigned getNumResults()": lambda map: len(map.results),
    "ArrayRef<AffineExpr> getResults()": attrgetter("results"),
    "AffineExpr getResult(unsigned)": lambda map, at: map.results[at],
    "unsigned getDimPosition(unsigned)": lambda map, at: map.results[at].value,
    "std::optional<unsigned> getResultPosition(AffineExpr)":
        lambda map, expr: [map.results.index(expr)] if expr in map.results else None,
    "bool isEmpty()": lambda map: not map.num_inputs and not map.results,
    "bool isConstant()": attrgetter("is_constant"),
    "bool isSingleConstant()": lambda map: len(map.results) == 1 and map.is_constant,
    "int64_t getSingleConstantResult()": lambda map: map.results[0].value,
    "SmallVector<int64_t> getConstantResults()": lambda map: [each.value for each in map.results],
    "size_t getNumOfZeroResults()": lambda map: sum(each.kind == CONSTANT and not each.value for each in map.results),
    "SmallVector<unsigned> getBroadcastDims()": AffineMap.broadcast_dims,
    "bool isIdentity()": attrgetter("is_identity"),
    "bool isMinorIdentity()": attrgetter("is_minor_identity"),
    "bool isMinorIdentityWithBroadcasting()": attrgetter("is_minor_identity_with_broadcasting"),
    "bool isSymbolIdentity()": lambda map: list(map.results) == _shifted(symbol, map.num_symbols, 0, 0),
    "uint64_t getLargestKnownDivisorOfMapExprs()":
        lambda map: math.gcd(*[each.divisor for each in map.results]) or (1 << 64) - 1,
    "bool isPermutation()": attrgetter("is_permutation"),
    "bool isProjectedPermutation(bool = false)": AffineMap.is_projected_permutation,
    "bool isFunctionOfDim(unsigned)": lambda map, at: any(at in each.positions(DIM) for each in map.results),
    "bool isFunctionOfSymbol(unsigned)": lambda map, at: any(at in each.positions(SYMBOL) for each in map.results),
    "void walkExprs(function_ref<void(AffineExpr)>)": _walk_results,
    "AffineMap dropZeroResults()":
        lambda map: map.with_results([each for each in map.results if each is not constant(0)]),
    "AffineMap shiftSymbols(unsigned, unsigned = 0)": lambda map, shift, start: map.replace(
        (), _shifted(symbol, map.num_symbols, shift, start), map.num_dims, map.num_symbols + shift
    ),
    "AffineMap compose(AffineMap)": AffineMap.compose,
    "SmallVector<int64_t> compose(ArrayRef<int64_t>)": lambda map, values: list(map.evaluate(values)),
    "AffineMap replace(const DenseMap<AffineExpr, AffineExpr> &)": _substituted_map,
    "AffineMap replace(const DenseMap<AffineExpr, AffineExpr> &, unsigned, unsigned)": _substituted_map,
    "AffineMap replace(AffineExpr, AffineExpr, unsigned, unsigned)":
        lambda map, old, new, *counts: _substituted_map(map, {old: [old, new]}, *counts),
    "AffineMap replaceDimsAndSymbols(ArrayRef<AffineExpr>, ArrayRef<AffineExpr>, unsigned, unsigned)":
        AffineMap.replace,
    "AffineMap shiftDims(unsigned, unsigned = 0)":
        lambda map, shift, start: map.replace(
            _shifted(dim, map.num_dims, shift, start), (), map.num_dims + shift, map.num_symbols
        ),
    "AffineMap dropResult(int64_t)": lambda map, at: map.with_results(map.results[:at] + map.results[at + 1 :]),
    "AffineMap dropResults(ArrayRef<int64_t>)":
        lambda map, dropped: map.with_results([each for at, each in enumerate(map.results) if at not in dropped]),
    "AffineMap insertResult(AffineExpr, unsigned)":
        lambda map, expr, at: map.with_results([*map.results[:at], expr, *map.results[at:]]),
    "AffineMap getSubMap(ArrayRef<unsigned>)": lambda map, kept: map.with_results([map.results[at] for at in kept]),
    "AffineMap getSliceMap(unsigned, unsigned)":
        lambda map, start, count: map.with_results(map.results[start:][:count]),
    "AffineMap getMajorSubMap(unsigned)": lambda map, count: map.with_results(map.results[:count]) if count else None,
    "AffineMap getMinorSubMap(unsigned)": lambda map, count: map.with_results(map.results[-count:]) if count else None,
})  # fmt: skip
HEADER.cls("mlir::IntegerSet", layout=HANDLE, family="set", **of_class(IntegerSet), members={
    **_SHARED,
    **_INPUTS,
    "static IntegerSet get(unsigned, unsigned, ArrayRef<AffineExpr>, ArrayRef<bool>)": IntegerSet,
    "static IntegerSet getEmptySet(unsigned, unsigned, MLIRContext *)":
        lambda dims, symbols, _: IntegerSet(dims, symbols, [constant(1)], [True]),
    "bool isEmptyIntegerSet()": lambda set: list(set.constraints) == [constant(1)] and set.equalities[0],
    "unsigned getNumConstraints()": lambda set: len(set.constraints),
    "unsigned getNumEqualities()": lambda set: sum(set.equalities),
    "unsigned getNumInequalities()": lambda set: set.equalities.count(False),
    "ArrayRef<AffineExpr> getConstraints()": attrgetter("constraints"),
    "AffineExpr getConstraint(unsigned)": lambda set, at: set.constraints[at],
    "ArrayRef<bool> getEqFlags()": attrgetter("equalities"),
    "bool isEq(unsigned)": lambda set, at: set.equalities[at],
})  # fmt: skip
HEADER.functions("mlir", {
    **{
        f"raw_ostream &operator<<(raw_ostream &, {name})": writer(str)
        for name in ("AffineMap", "AffineExpr", "IntegerSet")
    },
    **{f"AffineExpr operator{sign}(int64_t, AffineExpr)": _SIGNS[sign] for sign in "+-*"},
    **{
        f"void bind{name}(MLIRContext *{', AffineExpr &' * count})": _bind(make)
        for name, make in (("Dims", dim), ("Symbols", symbol))
        for count in range(1, 9)
    },
    "AffineExpr getAffineBinaryOpExpr(AffineExprKind, AffineExpr, AffineExpr)": affine_expr.binary,
    "AffineExpr simplifyAffineExpr(AffineExpr, unsigned, unsigned)": lambda expr, *_: simplify(expr),
    "AffineMap simplifyAffineMap(AffineMap)": AffineMap.simplified,
    "AffineMap inversePermutation(AffineMap)": AffineMap.inverse,
    "AffineMap inverseAndBroadcastProjectedPermutation(AffineMap)": _inverse_with_zeros,
    "AffineMap compressUnusedDims(AffineMap)": AffineMap.without_unused_dims,
    "AffineMap compressDims(AffineMap, const BitVector &)":
        lambda map, unused: map.without_dims([at for at, each in enumerate(unused) if each]),
    "BitVector getUnusedDimsBitVector(ArrayRef<AffineMap>)":
        lambda maps: [all(at in each.unused_dims() for each in maps) for at in range(allocate(maps[0].num_dims))],
    "BitVector getUnusedSymbolsBitVector(ArrayRef<AffineMap>)":
        lambda maps: [all(at in each.unused_symbols() for each in maps) for at in range(allocate(maps[0].num_symbols))],
    "AffineMap removeDuplicateExprs(AffineMap)":
        lambda map: map.with_results([each for each, _ in groupby(map.results)]),
    "SmallVector<AffineExpr> getAffineConstantExprs(ArrayRef<int64_t>, MLIRContext *)":
        lambda values, _: [constant(each) for each in values],
    "AffineMap concatAffineMaps(ArrayRef<AffineMap>, MLIRContext * = nullptr)": _concatenated,
    "<T> SmallVector<T> applyPermutationMap(AffineMap, ArrayRef<T>)":
        lambda map, values: [values[each.value] if each.kind == DIM else 0 for each in map.results],
})  # fmt: skip
