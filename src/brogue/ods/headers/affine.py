"""AffineExpr.h, AffineMap.h and IntegerSet.h."""

from __future__ import annotations

from operator import attrgetter

from brogue.cpp.library.casting import CASTS
from brogue.cpp.library.strings import writer
from brogue.cpp.tables import HANDLE, Header
from brogue.ir import affine_expr
from brogue.ir.affine import AffineMap, IntegerSet
from brogue.ir.affine_expr import AffineExpr
from brogue.ods.headers.diagnostics import CONTEXT, of_class

HEADER = Header()

HEADER.cls("mlir::AffineExpr", layout=HANDLE, family="affine", **of_class(AffineExpr), members={
    **CASTS,
    **{
        f"AffineExpr operator{sign}({other})": function
        for other in ("AffineExpr", "int64_t")
        for sign, function in (
            ("+", lambda a, b: a + b),
            ("-", lambda a, b: a - b),
            ("*", lambda a, b: a * b),
            ("%", lambda a, b: a % b),
        )
    },
})  # fmt: skip
for _name, _make, _getter in (
    ("Dim", affine_expr.dim, "unsigned getPosition()"),
    ("Symbol", affine_expr.symbol, "unsigned getPosition()"),
    ("Constant", affine_expr.constant, "int64_t getValue()"),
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
    "static AffineMap get(unsigned, unsigned, ArrayRef<AffineExpr>, MLIRContext * = nullptr)":
        lambda dims, symbols, results, _: AffineMap(dims, symbols, results),
    "static AffineMap getMultiDimIdentityMap(unsigned, MLIRContext *)": lambda rank, _: AffineMap.identity(rank),
    "MLIRContext *getContext()": lambda _: CONTEXT,
    "unsigned getNumDims()": attrgetter("num_dims"),
    "unsigned getNumSymbols()": attrgetter("num_symbols"),
    "unsigned getNumInputs()": attrgetter("num_inputs"),
    "unsigned getNumResults()": lambda map: len(map.results),
    "ArrayRef<AffineExpr> getResults()": attrgetter("results"),
    "AffineExpr getResult(unsigned)": lambda map, at: map.results[at],
    "unsigned getDimPosition(unsigned)": lambda map, at: map.results[at].value,
    "bool isIdentity()": attrgetter("is_identity"),
    "bool isMinorIdentity()": attrgetter("is_minor_identity"),
    "bool isPermutation()": attrgetter("is_permutation"),
    "bool isProjectedPermutation(bool = false)": lambda map, allows_zero: map.is_projected_permutation(allows_zero),
    "AffineMap compose(AffineMap)": lambda map, inner: map.compose(inner),
})  # fmt: skip
HEADER.cls("mlir::IntegerSet", layout=HANDLE, family="set", **of_class(IntegerSet), members={
    "unsigned getNumDims()": attrgetter("num_dims"),
    "unsigned getNumSymbols()": attrgetter("num_symbols"),
    "unsigned getNumInputs()": attrgetter("num_inputs"),
})  # fmt: skip
HEADER.functions(
    "mlir",
    {
        f"raw_ostream &operator<<(raw_ostream &, {name})": writer(str)
        for name in ("AffineMap", "AffineExpr", "IntegerSet")
    },
)
