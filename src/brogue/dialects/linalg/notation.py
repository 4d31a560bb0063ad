"""The notation for the operands of a structured op, as in `A[m, k], B[k, n] -> C[m, n]`.

An index is an affine expression of loops, whose names are free. A loop that indexes no destination is a reduction.
`window(o, k)` stands for `o * stride + k * dilation`, where the first window takes the first of the op's strides and
dilations, and so on. An operand without brackets is a single value. If no operand has brackets, the op is elementwise,
and has as many loops as its destination has axes. The text is read with Python's own parser.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Sequence

from brogue.dialects.linalg.structured import PARALLEL, REDUCTION, loop_sources, shape_of
from brogue.ir.affine import AffineExpr, AffineMap, constant, dim, symbol
from brogue.ir.affine_expr import CONSTANT, DIM
from brogue.ir.term import Type
from brogue.support.diagnostics import Error

_OPERATORS: dict[type[ast.operator], Callable[[AffineExpr, AffineExpr], AffineExpr]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def parse_expressions(text: str) -> list[ast.expr]:
    """Expressions between commas."""
    try:
        found = ast.parse(f"[{text}\n]", mode="eval").body
    except SyntaxError as error:
        raise Error(f"cannot read '{text.strip()}': {error.msg}") from None
    if not isinstance(found, ast.List):
        raise Error(f"cannot read '{text.strip()}': expected expressions between commas")
    return found.elts


def _split(operand: ast.expr) -> tuple[str, list[ast.expr]]:
    match operand:
        case ast.Name(name):
            return name, []
        case ast.Subscript(ast.Name(name), ast.Tuple(indices)):
            return name, indices
        case ast.Subscript(ast.Name(name), index):
            return name, [index]
    raise Error(f"expected an operand such as 'A[i, j]', but got '{ast.unparse(operand)}'")


def _loops_in(index: ast.expr) -> list[str]:
    if isinstance(index, ast.Name):
        return [index.id]
    parts = index.args if isinstance(index, ast.Call) else ast.iter_child_nodes(index)
    return [name for part in parts if isinstance(part, ast.expr) for name in _loops_in(part)]


def _is_affine(op: ast.operator, lhs: AffineExpr, rhs: AffineExpr) -> bool:
    if isinstance(op, ast.FloorDiv | ast.Mod):
        return rhs.kind == CONSTANT and rhs.value > 0
    return not isinstance(op, ast.Mult) or CONSTANT in (lhs.kind, rhs.kind)


class Indexing:
    """The maps and iterators that a text such as `A[m, k], B[k, n] -> C[m, n]` stands for.

    The loops of the destinations come first, and then the others as they appear, unless `loops` lists them all.
    """

    def __init__(self, text: str, loops: str = "") -> None:
        before, arrow, after = text.partition("->")
        ins, outs = list(map(_split, parse_expressions(before))), list(map(_split, parse_expressions(after)))
        if not arrow or not outs:
            raise Error(f"expected '->' and a destination in '{text}'")
        self.names = [name for name, _ in ins + outs]
        self.num_ins = len(ins)
        used = dict.fromkeys(loop for _, indices in outs + ins for index in indices for loop in _loops_in(index))
        self.loops = loops.replace(",", " ").split() or list(used)
        if sorted(self.loops) != sorted(used):
            raise Error(f"expected the loops {', '.join(used)} in some order, but got '{loops}'")
        if len({*self.names, *used}) != len(self.names) + len(used):
            raise Error(f"the operands and loops in '{text}' need different names")
        self._windows: list[str] = []
        results = [[self._index(index) for index in indices] for _, indices in ins + outs]
        self._maps = [AffineMap(len(self.loops), 2 * self.num_windows, each) for each in results]
        if loop_sources(self._maps) is None:
            raise Error(f"each loop in '{text}' must be the whole index of some axis, which gives its range")
        kept = {loop for each in results[len(ins) :] for expr in each for loop in expr.positions(DIM)}
        self._iterators = [PARALLEL if loop in kept else REDUCTION for loop in range(len(self.loops))]

    @property
    def num_windows(self) -> int:
        return len(self._windows)

    @property
    def is_elementwise(self) -> bool:
        return not self.loops

    def _index(self, index: ast.expr) -> AffineExpr:
        match index:
            case ast.Name(name):
                return dim(self.loops.index(name))
            case ast.Constant(int(number)):
                return constant(number)
            case ast.UnaryOp(ast.USub(), inner):
                return -self._index(inner)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                lhs, rhs = self._index(left), self._index(right)
                if _is_affine(op, lhs, rhs):
                    return _OPERATORS[type(op)](lhs, rhs)
            case ast.Call(ast.Name("window"), [ast.Name(outer), ast.Name(inner_loop)], []):
                if outer not in self._windows:
                    self._windows.append(outer)
                at = 2 * self._windows.index(outer)
                return dim(self.loops.index(outer)) * symbol(at) + dim(self.loops.index(inner_loop)) * symbol(at + 1)
        raise Error(f"the index '{ast.unparse(index)}' is not affine")

    def maps(
        self, types: Sequence[Type], strides: Sequence[int] = (), dilations: Sequence[int] = ()
    ) -> list[AffineMap]:
        """The map of each operand, for an op with operands of these types."""
        if self.is_elementwise:
            return elementwise_maps(types)
        if not self._windows:
            return self._maps
        if not len(strides) == len(dilations) == self.num_windows:
            raise Error(f"expected {self.num_windows} strides and as many dilations, one for each window")
        numbers = [constant(number) for pair in zip(strides, dilations, strict=True) for number in pair]
        return [map.replace((), numbers, map.num_dims, 0).simplified() for map in self._maps]

    def iterators(self, types: Sequence[Type]) -> list[str]:
        """The kind of each loop, for an op with operands of these types."""
        return [PARALLEL] * _last_rank(types) if self.is_elementwise else self._iterators


def _last_rank(types: Sequence[Type]) -> int:
    return len(shape_of(types[-1])) if types else 0


def elementwise_maps(types: Sequence[Type]) -> list[AffineMap]:
    """One loop for each axis of the last operand. An operand without axes is the same on every trip."""
    rank = _last_rank(types)
    return [AffineMap.identity(rank) if shape_of(type) else AffineMap(rank, 0, ()) for type in types]
