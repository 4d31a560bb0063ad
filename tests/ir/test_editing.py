"""Building, walking, cloning and editing IR from Python."""

import random

import pytest

import brogue
from brogue import Block, Dominance, Error, Region, SymbolTable, SymbolTables, create
from brogue.attributes import FileLoc, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.dialects import arith, builtin, cf, func
from brogue.types import F32, I1, I32, I64, FunctionType

SOURCE = """
func.func @f(%a: i32, %c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %sum = arith.addi %a, %one : i32
  cf.cond_br %c, ^left, ^join(%sum : i32)
^left:
  %square = arith.muli %sum, %sum : i32
  cf.br ^join(%square : i32)
^join(%r: i32):
  return %r : i32
}
"""


def only(module, kind):
    (op,) = module.walk(kind)
    return op


def test_a_built_function_prints_and_verifies():
    body = Block([I32])
    wide = body.append(arith.ExtSI(body.arguments[0], result_types=[I64], location=FileLoc("k.py", 3, 4)))
    body.append(func.Return([wide.result]))
    function = func.Func("widen", FunctionType([I32], [I64]), regions=[Region([body])])
    brogue.verify(builtin.Module(regions=[Region([Block()])]).body.entry.append(function).parent_op)
    assert str(function) == (
        "func.func @widen(%arg0: i32) -> i64 {\n  %0 = arith.extsi %arg0 : i32 to i64\n  return %0 : i64\n}"
    )
    assert str(wide.location) == 'loc("k.py":3:4)'


def test_constructors_report_misuse_and_leave_no_uses_behind():
    value = Block([I32]).arguments[0]
    with pytest.raises(Error, match="needs `result_types`"):
        arith.ExtSI(value)
    with pytest.raises(TypeError, match="needs a value for 'rhs'"):
        arith.AddI(value)
    with pytest.raises(TypeError, match="must be a Value, not '3'"):
        arith.AddI(value, "3")
    with pytest.raises(TypeError, match="no field 'rhss'; did you mean 'rhs'"):
        arith.AddI(value, rhss=value)
    assert value.uses == []


def test_any_op_can_be_created_by_name():
    value = Block([F32]).arguments[0]
    assert isinstance(create("arith.negf", [value]), arith.NegF)
    with pytest.raises(Error, match="'my.op' is not a known op"):
        create("my.op")
    loose = brogue.Context(allow_unregistered=True)
    op = create("my.op", result_types=[I1], attributes={"k": StringAttr("v")}, context=loose)
    assert str(op) == '%0 = "my.op"() {k = "v"} : () -> i1'


def test_walk_orders():
    module = brogue.parse("module { module @a { module @b {} } module @c {} }")
    assert [op.sym_name for op in module.walk()] == [None, "a", "b", "c"]
    assert [op.sym_name for op in module.walk(post_order=True)] == ["b", "a", "c", None]


def test_a_walk_skips_what_is_erased_meanwhile():
    module = brogue.parse("module { module @a { module @b {} } module @c {} }")
    seen = []
    for op in module.walk():
        seen.append(op.sym_name)
        if op.sym_name == "a":
            op.erase()
    assert seen == [None, "a", "c"]


def test_a_clone_shares_nothing():
    module = brogue.parse(SOURCE)
    before = str(module)
    copy = module.clone()
    assert str(copy) == before
    only(copy, arith.MulI).rhs = only(copy, arith.Constant).result
    only(copy, arith.Constant).value = IntegerAttr(2, I32)
    assert "arith.muli %0, %c2_i32" in str(copy)
    assert str(module) == before
    assert len(only(module, arith.AddI).result.uses) == 3


def test_properties_are_apart_from_attributes():
    op = only(brogue.parse(SOURCE), arith.Constant)
    op.set_attribute("note", StringAttr("x"))
    assert (list(op.properties), list(op.attributes)) == (["value"], ["note"])
    op.set_attribute("note", None)
    assert not op.attributes


def test_assigning_a_segmented_field_keeps_the_sizes_right():
    module = brogue.parse(SOURCE)
    branch = only(module, cf.CondBranch)
    branch.set_successor_operands(0, [branch.condition])
    branch.successors[0].add_argument(I1)
    brogue.verify(module)
    assert str(branch) == "cf.cond_br %arg1, ^bb1(%arg1 : i1), ^bb2(%0 : i32)"


def test_an_erased_op_and_its_values_say_so():
    module = brogue.parse(SOURCE)
    square = only(module, arith.MulI)
    value, operand = square.result, square.lhs
    with pytest.raises(Error, match="cannot be erased: result #0 is used by 'cf.br'"):
        square.erase()
    value.replace_uses_with(operand)
    square.erase()
    for use in (lambda: square.lhs, lambda: square.operands, lambda: str(square), square.erase):
        with pytest.raises(Error, match=r"<string>:7:13: error: this 'arith.muli' op has been erased"):
            use()
    for use in (lambda: value.type, lambda: arith.AddI(value, value), lambda: operand.replace_uses_with(value)):
        with pytest.raises(Error, match="this value has been erased"):
            use()
    brogue.verify(module)


def test_invalid_ir_prints_in_generic_form():
    module = brogue.parse(SOURCE)
    only(module, arith.AddI).result.set_type(F32)
    assert '"arith.addi"(%arg0, %0)' in str(module)
    with pytest.raises(Error, match="result #0 must be signless-integer-like, but got 'f32'"):
        brogue.verify(module)


def test_symbol_tables():
    module = brogue.parse("func.func private @f()\nmodule @inner { func.func private @f(i1) }")
    outer, inner = module.walk(func.Func)
    tables = SymbolTables()
    assert (tables.lookup(outer, "f"), tables.lookup(inner, "f")) == (outer, inner)
    assert tables.lookup(outer, SymbolRefAttr("inner", ["f"])) is inner
    assert SymbolTable(module).insert(inner.clone()) == "f_0"
    brogue.verify(module)


@pytest.mark.parametrize("seed", range(20))
def test_dominance_is_what_removing_a_block_cuts_off(seed):
    rng = random.Random(seed)
    blocks = [Block([I1]) for _ in range(12)]
    Region(blocks)
    for block in blocks:
        block.append(create("a.b", successors=rng.sample(blocks[1:], rng.randrange(1, 3)), context=LOOSE))

    def reached(without):
        found, pending = set(), [blocks[0]]
        while pending:
            block = pending.pop()
            if block is not without and block not in found:
                found.add(block)
                pending += block.successors
        return found

    dominance = Dominance()
    for above in blocks:
        cut_off = reached(None) - reached(above)
        assert {below for below in reached(None) if dominance.block_dominates(above, below)} == cut_off


LOOSE = brogue.Context(allow_unregistered=True)


@pytest.mark.parametrize("seed", range(10))
def test_order_and_use_lists_follow_random_edits(seed):
    rng = random.Random(seed)
    block, model = Block([I32] * 3), []
    for _ in range(300):
        choice = rng.random()
        if choice < 0.5 or not model:
            at = rng.choice([len(model) // 2, rng.randrange(len(model) + 1)])
            op = create("a.b", rng.choices(block.arguments, k=2), context=LOOSE)
            model.insert(at, block.insert(op, model[at] if at < len(model) else None))
        elif choice < 0.7:
            model.pop(rng.randrange(len(model))).erase()
        elif choice < 0.8:
            rng.choice(block.arguments).replace_uses_with(rng.choice(block.arguments))
        else:
            first, second = rng.randrange(len(model)), rng.randrange(len(model))
            assert model[first].is_before(model[second]) == (first < second)
    assert (block.ops, len(block)) == (model, len(model))
    for argument in block.arguments:
        expected = {(op, at) for op in model for at, value in enumerate(op.operands) if value is argument}
        assert sorted(map(id, argument.users)) == sorted(id(op) for op, _ in expected)
        assert {(use.op, use.index) for use in argument.uses} == expected
