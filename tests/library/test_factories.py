"""`build` works out result types, and a number stands wherever its type follows from the op."""

import subprocess
import sys

import pytest

import brogue
from brogue import parse_attribute, parse_type
from brogue.dialects import arith, cf, func, index, llvm, memref, plugin, scf, spirv, tensor, vector  # noqa: F401
from brogue.types import F32, I1, I8, I32, I64, INDEX

TYPES = {
    "n": "index",
    "x": "f32",
    "m": "memref<4x8xf32>",
    "row": "memref<?xf32>",
    "raw": "memref<?xi8>",
    "t": "tensor<4x8xf32>",
    "places": "tensor<3x1xindex>",
    "sizes": "tensor<1xindex>",
    "v": "vector<4xf32>",
    "w": "vector<2x4xf32>",
    "lanes": "vector<4xindex>",
    "mask": "vector<4xi1>",
    "i": "i32",
    "p": "!llvm.ptr",
    "s": "!llvm.struct<(i8, f32)>",
}
DOT = parse_attribute("[affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]")
CALLS = {
    "arith.FPToSI.build(v, I8)": "vector<4xi8>",
    "arith.Select(1, x, 0)": "f32",
    "index.CastS.build(n, I8)": "i8",
    "memref.Alloc.build([memref.Dim(row, 0), 3], F32, alignment=64)": "memref<?x3xf32>",
    "memref.Realloc.build(row, 5)": "memref<5xf32>",
    "memref.Cast.build(row, parse_type('memref<2xf32>'))": "memref<2xf32>",
    "memref.SubView.build(m, [1, 2], [2, n], [1, 2])": "memref<2x?xf32, strided<[8, 2], offset: 10>>",
    "memref.SubView.build(m, [n, 0], [1, 8], dropped=[0])": "memref<8xf32, strided<[1], offset: ?>>",
    "memref.ReinterpretCast.build(m, 1, [n], [2])": "memref<?xf32, strided<[2], offset: 1>>",
    "memref.Transpose.build(m, [1, 0])": "memref<8x4xf32, strided<[1, 8]>>",
    "memref.View.build(raw, 16, [n, 2], F32)": "memref<?x2xf32>",
    "memref.ExpandShape.build(row, [[0, 1]], [n, 2])": "memref<?x2xf32>",
    "memref.CollapseShape.build(m, [[0, 1]])": "memref<32xf32>",
    "tensor.Empty.build([2, n], I8)": "tensor<2x?xi8>",
    "tensor.FromElements.build([x, 1, 2, 3], [2, 2])": "tensor<2x2xf32>",
    "tensor.Splat.build(x, [n])": "tensor<?xf32>",
    "tensor.Pad.build(t, [1, 0], [2, n], 0)": "tensor<7x?xf32>",
    "tensor.Concat.build(1, [t, t])": "tensor<4x16xf32>",
    "tensor.Gather.build(t, places, [0])": "tensor<3x1x8xf32>",
    "tensor.Scatter.build(tensor.Gather.build(t, places, [0]), t, places, [0], unique=True)": "tensor<4x8xf32>",
    "tensor.Reshape.build(t, sizes, parse_type('tensor<?xf32>'))": "tensor<?xf32>",
    "tensor.ExpandShape.build(t, [[0], [1, 2]], [4, 2, 4])": "tensor<4x2x4xf32>",
    "tensor.CollapseShape.build(t, [[0, 1]])": "tensor<32xf32>",
    "tensor.InsertSlice.build(tensor.ExtractSlice.build(t, [n, 0], [1, 8], dropped=[0]), t, [0, 0], [1, 8])": TYPES[
        "t"
    ],
    "vector.Extract.build(w, [n])": "vector<4xf32>",
    "vector.Insert.build(0, w, [1])": "vector<2x4xf32>",
    "vector.FromElements.build([1, x])": "vector<2xf32>",
    "vector.Step.build([4])": "vector<4xindex>",
    "vector.CreateMask.build([3], parse_type('vector<[4]xi1>'))": "vector<[4]xi1>",
    "vector.ConstantMask.build([3], [4])": "vector<4xi1>",
    "vector.Load.build(m, [0, n], [4])": "vector<4xf32>",
    "vector.MaskedLoad.build(row, [0], mask, 0)": "vector<4xf32>",
    "vector.ExpandLoad.build(row, [0], True, v)": "vector<4xf32>",
    "vector.MaskedStore(row, [0], mask, 1)": "",
    "vector.CompressStore(row, [0], True, v)": "",
    "vector.Gather.build(row, [0], lanes)": "vector<4xf32>",
    "vector.Scatter.build(row, [0], lanes, True, 2)": "",
    "vector.Contract.build(v, v, x, DOT, ['reduction'])": "f32",
    "vector.OuterProduct.build(v, v, 0)": "vector<4x4xf32>",
    "vector.Reduction.build('add', v, 1)": "f32",
    "vector.MultiReduction('add', w, 0, [0])": "vector<4xf32>",
    "vector.Scan('add', w, 0, 1, True)": "vector<2x4xf32>, vector<2xf32>",
    "vector.Broadcast.build(v, [3, 4])": "vector<3x4xf32>",
    "vector.ShapeCast.build(w, [8])": "vector<8xf32>",
    "vector.Transpose.build(w, [1, 0])": "vector<4x2xf32>",
    "vector.ExtractStridedSlice.build(w, [1], [1])": "vector<1x4xf32>",
    "vector.TransferRead.build(m, [0, 0], [4], mask=True)": "vector<4xf32>",
    "vector.TransferWrite.build(w, t, [0, n], in_bounds=[True, False])": "tensor<4x8xf32>",
    "llvm.InsertElement(v, 1, 2)": "vector<4xf32>",
    "llvm.ExtractElement(v, 2)": "f32",
    "llvm.InsertValue(s, 1, [1])": TYPES["s"],
    "llvm.Select(True, 1, i)": "i32",
    "llvm.DIALECT.op('llvm.intr.masked.expandload')(p, True, 0, result_types=[v.type])": "vector<4xf32>",
    "llvm.Shl(i, 3)": "i32",
    "llvm.GEP.build(llvm.Alloca.build(4, I8), I8, [llvm.Add(i, 1)])": "!llvm.ptr",
    "llvm.CmpXchg(p, i, 1, 'monotonic', 'monotonic')": "!llvm.struct<(i32, i1)>",
}


@pytest.mark.parametrize("call", CALLS)
def test_result_types(call):
    made = []
    with brogue.building() as module:

        @func.define(*map(parse_type, TYPES.values()))
        def body(*arguments):
            made.append(eval(call, globals() | dict(zip(TYPES, arguments, strict=True))))

    brogue.verify(module)
    assert ", ".join(map(str, made[0].result_types)) == CALLS[call]


def test_terminators_take_numbers():
    with brogue.building() as module:

        @func.define(I1, I32, results=[I32, I64])
        def pick(condition, key):
            with (branch := scf.If.build(condition, [I32])):
                scf.Yield([1])
            with branch.else_region:
                scf.Yield([2])
            with tensor.Generate.build([2], F32):
                tensor.Yield(0)
            end = key.parent_block.parent_region.add_block([I32])
            cf.Switch.build(key, end, [branch], [(5, end, [7])])
            with end as (value,):
                func.Return([value, 3])

    brogue.verify(module)
    next(module.walk(tensor.Generate)).erase()  # tensors are not compiled
    run = brogue.jit(module).pick
    assert [tuple(run(*given)) for given in [(True, 0), (False, 0), (True, 5)]] == [(1, 3), (2, 3), (7, 3)]


@pytest.mark.parametrize("dialect, type", [(arith, I8), (llvm, I8), (spirv, I8), (plugin, plugin.IntegerType(8))])
def test_each_constant_refuses_what_does_not_fit(dialect, type):
    location = parse_attribute('loc("here")')
    assert dialect.constant(-128, type, location=location).location is location
    for number in 256, -129:
        with pytest.raises(brogue.Error, match="does not fit"):
            dialect.constant(number, type)


def test_constants_are_shared_on_request():
    with brogue.Block([INDEX]) as (n,), brogue.sharing_constants(n.parent_block):
        with scf.For.build(0, n, 2) as (i,):
            i * 2
        n + 2
    assert sorted(op.value.value for op in n.parent_block if isinstance(op, arith.Constant)) == [0, 2]


@pytest.mark.parametrize("type", [plugin.IntegerType(8), parse_type("memref<2xf32>")])
def test_operators_are_only_for_numbers(type):
    with brogue.Block([type]) as (x,), pytest.raises(TypeError, match="is not defined for"):
        x + x


TYPED = """\
from typing import Any

import brogue
from brogue.dialects import arith, func, memref, pd, plugin, scf
from brogue.types import DYNAMIC, F32, MemRefType

with brogue.building() as module:
    @func.define(MemRefType([DYNAMIC], F32), F32)
    def total(data: brogue.Value[Any], scale: brogue.Value[Any]) -> brogue.Operation:
        loop = scf.For.build(0, memref.Dim(data, 0), 1, [arith.constant(0, F32)])
        with loop as (i, sum):
            scf.Yield([arith.AddF(sum, arith.MulF(memref.Load(data, [i]), scale))])
        return loop

one = arith.constant(1, F32)
pd.Abs(pd.Abs(one))
plugin.Assign("Plus", [one, 1])
arith.AddF(one, "2")  # wrong
arith.AddF(one, F32)  # wrong
arith.AddF(one)  # wrong
arith.AddF(one, one, fast=True)  # wrong
arith.AddF(one, one).lsh  # wrong
one + "2"  # wrong
memref.Alloc.build([2.5], F32)  # wrong
pd.Abs("x")  # wrong
"""


@pytest.mark.compiled_only  # mypy reads all of brogue
def test_mypy_takes_the_builder_and_finds_misuses(tmp_path):
    (tmp_path / "program.py").write_text(TYPED)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "program.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    found = {int(line.split(":")[1]) for line in printed.splitlines() if ": error:" in line}
    assert found == {at for at, line in enumerate(TYPED.splitlines(), 1) if line.endswith("# wrong")}, printed


def test_factories_of_regions_and_symbols():
    with brogue.building() as module:
        table = memref.Global("table", parse_type("memref<4xf32>"))
        with (callee := llvm.Func("callee", llvm.FunctionType(I8, [I32]))):
            llvm.Return(1)

        @func.define(parse_type("vector<4xi1>"))
        def body(mask):
            data = memref.GetGlobal.build(table)
            with (scope := memref.AllocaScope.build([F32])):
                memref.AllocaScopeReturn([1])
            with memref.GenericAtomicRMW(data, [0]) as (old,):
                memref.AtomicYield(old + scope)
            lanes = vector.Load.build(data, [0], [4])
            with (masked := vector.Mask.build(mask, [F32])):
                vector.Yield([vector.Reduction.build("add", lanes)])
            return masked, llvm.Call.build(callee, [2])

        pointer = func.define(name="pointer")(lambda: func.Constant.build(body))

    brogue.verify(module)
    assert body.output_types == (F32, I8) and pointer.output_types == (body.function_type,)
