"""Dialects that bring their own lowering."""

import subprocess
import sys

import numpy as np
import pytest

import brogue
from brogue.declare import Dialect, DialectType, Op, operand, result
from brogue.dialects import arith, llvm, memref, scf
from brogue.passes import Pipeline, run_passes
from brogue.rewrite import RuleSet, TypeConverter
from brogue.targets.cpu import JIT_PIPELINE
from brogue.types import DYNAMIC, I1, I32, I64, INDEX, MemRefType

STRUCT = llvm.StructType([I64, I1])


def boxed_in_struct(number):
    return [llvm.InsertValue(llvm.Zero.build(STRUCT), number, [0])]


def boxed_in_memref(number):
    buffer = memref.Alloc([arith.constant(1, INDEX)], result_types=[MemRefType([DYNAMIC], I64)])
    memref.Store(number, buffer, [0])
    return [buffer]


# What a box becomes, how a number is put into those parts, and how it is taken out.
FORMS = {
    "one": ([I64], lambda x: [x + 5], lambda x: x - 5),
    "two": ([INDEX, I64], lambda x: [arith.constant(0, INDEX), x], lambda _, x: x),
    "struct": ([STRUCT], boxed_in_struct, lambda s: llvm.ExtractValue.build(s, [0])),
    "memref": ([MemRefType([DYNAMIC], I64)], boxed_in_memref, lambda m: memref.Load(m, [0])),
}


def box_dialect(form):
    parts, wrap, unwrap = FORMS[form]

    class BoxType(DialectType, name="box.box"):
        is_memref_element = True

    class Wrap(Op, name="box.wrap", syntax="$number attr-dict"):
        number = operand(I64)
        result = result(BoxType())

    class Unwrap(Op, name="box.unwrap", syntax="$box attr-dict"):
        box = operand(BoxType())
        result = result(I64)

    class Next(Op, name="box.next", syntax="$box attr-dict"):
        box = operand(BoxType())
        result = result(BoxType())

    class Same(Op, name="box.same", syntax="$box attr-dict"):
        box = operand(BoxType())
        result = result(BoxType())

    rules, types = RuleSet(), TypeConverter()
    types.on(BoxType)(lambda type: parts)
    rules.convert(Wrap)(lambda op, operands, rewriter: wrap(operands.number))
    rules.convert(Unwrap)(lambda op, operands, rewriter: unwrap(*operands.flat))
    rules.on(Next)(lambda op, rewriter: Wrap(Unwrap(op.box) + 1))
    rules.lower(Same)(lambda op, lowering: lowering.get(op.box))
    return Dialect("box", [BoxType, Wrap, Unwrap, Next, Same], lowering=(rules, types))


def parsed(text, dialect):
    context = brogue.Context()
    context.add(dialect)
    return brogue.parse(text, context, name="in.mlir"), context


EVERYWHERE = """
memref.global "private" @kept : memref<!box.box> = uninitialized
func.func private @next(%b: !box.box, %flag: i1) -> (!box.box, i1) {
  %n = box.next %b
  cf.cond_br %flag, ^out(%n : !box.box), ^out(%b : !box.box)
^out(%r: !box.box):
  %same = box.same %r
  return %same, %flag : !box.box, i1
}
func.func @main(%x: i64, %n: index, %flag: i1) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = box.wrap %x
  %boxes = memref.alloc(%n) : memref<?x!box.box>
  %f = func.constant @next : (!box.box, i1) -> (!box.box, i1)
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%b = %first) -> !box.box {
    memref.store %b, %boxes[%i] : memref<?x!box.box>
    %r:2 = func.call_indirect %f(%b, %flag) : (!box.box, i1) -> (!box.box, i1)
    scf.yield %r#0 : !box.box
  }
  %second = memref.load %boxes[%c1] : memref<?x!box.box>
  %chosen = arith.select %flag, %second, %first : !box.box
  %kept = memref.get_global @kept : memref<!box.box>
  memref.store %last, %kept[] : memref<!box.box>
  %again = memref.load %kept[] : memref<!box.box>
  %a = box.unwrap %again
  %b = box.unwrap %chosen
  %product = arith.muli %a, %b : i64
  return %product : i64
}"""


@pytest.mark.parametrize("form", FORMS)
def test_a_type_may_stand_anywhere(form):
    module, context = parsed(EVERYWHERE, box_dialect(form))
    code = brogue.jit(module, opt_level=0)
    assert (code.main(10, 3, True), code.main(10, 3, False)) == (13 * 11, 100)
    run_passes(module, "convert-to-llvm", context)
    assert {op.name.partition(".")[0] for op in module.walk()} == {"builtin", "llvm"}
    assert "unrealized" not in str(module)


@pytest.mark.parametrize("pipeline", [JIT_PIPELINE, "inline,jit-pipeline", Pipeline("cse,convert-to-llvm")])
def test_python_passes_what_a_type_becomes(pipeline):
    text = """func.func @f(%boxes: memref<?x!box.box>, %i: index) -> !box.box {
      %b = memref.load %boxes[%i] : memref<?x!box.box>
      %n = box.next %b
      return %n : !box.box
    }"""
    data = np.array([7, 20])
    data.flags.writeable = False
    assert brogue.jit(parsed(text, box_dialect("one"))[0], opt_level=0, pipeline=pipeline).f(data, 1) == 21


class Triangle(Op, name="t.triangle", syntax="$n attr-dict"):
    n = operand(I32)
    result = result(I32)


TRIANGLE = "func.func @f(%n: i32) -> i32 {\n  %t = t.triangle %n\n  %u = t.triangle %t\n  return %u : i32\n}"


def summing_loop(n):
    loop = scf.For.build(1, n + 1, 1, [arith.constant(0, I32)])
    with loop as (i, total):
        scf.Yield([arith.AddI(total, i)])
    return loop


def test_a_lower_rule_may_make_loops_and_call_c():
    rules = RuleSet()
    rules.lower(Triangle)(lambda op, lowering: summing_loop(lowering.call("abs", [lowering.get(op.n)], I32)[0]))
    assert brogue.jit(parsed(TRIANGLE, Dialect("t", [Triangle], lowering=rules))[0], opt_level=0).f(-3) == 21


def test_a_rule_that_leaves_invalid_ir_is_an_error_and_not_a_crash():
    rules = RuleSet()
    rules.on(Triangle)(lambda op, rewriter: arith.AddF(op.n, op.n))
    with pytest.raises(brogue.Error, match=r"(?s)in.mlir:2:8: .*the pass 'lower-dialects' left the IR invalid"):
        brogue.jit(parsed(TRIANGLE, Dialect("t", [Triangle], lowering=rules))[0])


def test_a_lowering_of_the_wrong_form_is_named():
    with pytest.raises(brogue.Error, match="the `lowering` of the dialect 't' must be a RuleSet"):
        brogue.jit(parsed(TRIANGLE, Dialect("t", [Triangle], lowering=[summing_loop]))[0])


def test_a_pipeline_that_leaves_ops_is_told_of_the_usual_one():
    module = brogue.parse("func.func @f() { return }")
    with pytest.raises(brogue.Error, match=f"the usual pipeline is '{JIT_PIPELINE}'"):
        brogue.jit(module, pipeline="cse")


def test_a_module_of_rules_is_imported_on_first_use(tmp_path, monkeypatch):
    rules = "from brogue.rewrite import RuleSet\nRULES = RuleSet()\nRULES.on('t.triangle')(lambda op, _: op.n * 3)"
    (tmp_path / "triangle_rules.py").write_text(rules)
    monkeypatch.syspath_prepend(tmp_path)
    module, _ = parsed(TRIANGLE, Dialect("t", [Triangle], lowering="triangle_rules"))
    assert "triangle_rules" not in sys.modules
    assert brogue.jit(module, opt_level=0).f(2) == 18


LOADED = {
    "half.td": """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
def Half : Dialect { let name = "half"; let useDefaultTypePrinterParser = 1; }
def Number : TypeDef<Half, "Number"> { let mnemonic = "number"; }
def OfOp : Op<Half, "of"> { let arguments = (ins I32:$count); let results = (outs Number); }
def FloorOp : Op<Half, "floor"> { let arguments = (ins Number:$input); let results = (outs I32); }
""",
    "hooks.py": """
from brogue.ods import Hooks
from brogue.rewrite import RuleSet, TypeConverter
from brogue.types import I32

hooks, RULES, TYPES = Hooks(), RuleSet(), TypeConverter()
TYPES.on()(lambda type: I32)
RULES.convert("half.of")(lambda op, operands, rewriter: operands.count)
RULES.convert("half.floor")(lambda op, operands, rewriter: operands.input >> 1)

@hooks.dialect("half")
class Half:
    lowering = (RULES, TYPES)
""",
    "main.mlir": """
func.func @floor(%h: !half.number) -> i32 {
  %n = "half.floor"(%h) : (!half.number) -> i32
  return %n : i32
}
func.func @main() -> i32 {
  %c = arith.constant 15 : i32
  %h = "half.of"(%c) : (i32) -> !half.number
  %n = call @floor(%h) : (!half.number) -> i32
  return %n : i32
}""",
}


def test_hooks_give_a_loaded_dialect_its_lowering(tmp_path):
    for name, text in LOADED.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "brogue", "run", "--load", "half.td", "--load", "hooks.py", "main.mlir"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("7\n", "")
