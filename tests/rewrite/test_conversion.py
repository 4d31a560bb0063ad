import pytest

import brogue
from brogue.dialects import arith, func
from brogue.dialects.builtin import Module
from brogue.ir.types import F32, I32, I64, INDEX, TupleType
from brogue.rewrite import Lowering, RuleSet, Target, TypeConverter, convert, retype, traced

CONTEXT = brogue.Context(allow_unregistered=True)
ADD = "func.func @f(%a: index) -> index {\n  %0 = arith.addi %a, %a : index\n  return %0 : index\n}"


def converted(text, rules, target, types=None, **options):
    module = brogue.parse(text, CONTEXT, name="in.mlir")
    convert(module, rules, target, types, **options)
    brogue.verify(module, CONTEXT)
    return str(module.regions[0].entry.first_op)


def index_to_i64():
    types = TypeConverter()
    types.on(INDEX)(lambda type: I64)
    return types


def addition_rules():
    rules = RuleSet()

    @rules.convert(arith.AddI)
    def widen(op, operands, rewriter):
        return arith.AddI(operands.lhs, operands[1])

    return rules


def structural_rules():
    rules = RuleSet()
    rules.convert(func.Func, func.Return, func.Call, "cf.br", "cf.cond_br")(retype)
    return rules


def test_a_partial_conversion_leaves_casts_at_its_borders():
    types = index_to_i64()
    assert converted(ADD, addition_rules(), Target().legal("arith", when=types.is_legal), types) == (
        "func.func @f(%arg0: index) -> index {\n"
        "  %0 = builtin.unrealized_conversion_cast %arg0 : index to i64\n"
        "  %1 = arith.addi %0, %0 : i64\n"
        "  %2 = builtin.unrealized_conversion_cast %1 : i64 to index\n"
        "  return %2 : index\n"
        "}"
    )


def test_a_materializer_builds_the_casts_that_remain():
    types = index_to_i64()
    types.materializer(lambda values, wanted, rewriter: arith.IndexCast(values[0], result_types=wanted))
    text = converted(ADD, addition_rules(), Target().legal(arith.AddI, when=types.is_legal), types)
    assert "%0 = arith.index_cast %arg0 : index to i64" in text
    assert "%2 = arith.index_cast %1 : i64 to index" in text


def test_a_full_conversion_converts_signatures_and_leaves_no_casts():
    types = index_to_i64()
    text = """func.func @f(%a: index, %c: i1) -> index {
      cf.br ^second(%a : index)
    ^third(%y: index):
      %sum = arith.addi %y, %twice : index
      return %sum : index
    ^second(%x: index):
      %twice = arith.addi %x, %x : index
      cf.cond_br %c, ^second(%twice : index), ^third(%x : index)
    }"""
    target = Target().legal(when=types.is_legal)
    result = converted(text, addition_rules() + structural_rules(), target, types, full=True)
    assert result == str(brogue.parse(text.replace("index", "i64")).regions[0].entry.first_op)


def test_one_value_becomes_several_or_none():
    types = TypeConverter()
    types.on(TupleType)(lambda type: types.convert_all(type.types))
    rules = structural_rules()
    rules.convert("t.pack")(lambda op, operands, rewriter: [operands.flat])
    rules.convert("t.last")(lambda op, operands, rewriter: operands.groups[0][-1])
    text = """func.func @f(%e: tuple<>, %t: tuple<i32, f32> {t.mark}, %c: i1) -> (tuple<f32, tuple<i32, f32>>, i1) {
      %x = "t.last"(%t) : (tuple<i32, f32>) -> f32
      %p = "t.pack"(%x, %t) : (f32, tuple<i32, f32>) -> tuple<f32, tuple<i32, f32>>
      %r:2 = call @f(%e, %t, %c) : (tuple<>, tuple<i32, f32>, i1) -> (tuple<f32, tuple<i32, f32>>, i1)
      cf.cond_br %c, ^out(%p : tuple<f32, tuple<i32, f32>>), ^out(%r#0 : tuple<f32, tuple<i32, f32>>)
    ^out(%q: tuple<f32, tuple<i32, f32>>):
      return %q, %r#1 : tuple<f32, tuple<i32, f32>>, i1
    }"""
    result = converted(text, rules, Target().legal(when=types.is_legal), types, full=True)
    assert "@f(%arg0: i32 {t.mark}, %arg1: f32 {t.mark}, %arg2: i1) -> (f32, i32, f32, i1)" in result
    assert "%arg2, ^bb1(%arg1, %arg0, %arg1 : f32, i32, f32), ^bb1(%0#0, %0#1, %0#2 : f32, i32, f32)" in result
    assert "return %1, %2, %3, %0#3 : f32, i32, f32, i1" in result


def test_ops_that_a_rule_makes_are_converted_in_turn():
    rules = RuleSet()

    @rules.convert(arith.AddI)
    def to_product(op, operands, rewriter):
        return arith.MulI(*operands)

    @rules.on(arith.MulI)
    def to_difference(op, rewriter):
        return arith.SubI(op.lhs, op.rhs)

    seen = []
    with traced(lambda rule, name, location: seen.append((rule, name, location.line))):
        assert "arith.subi" in converted(ADD, rules, Target().illegal("arith").legal(arith.SubI))
    assert seen == [("to_product", "arith.addi", 2), ("to_difference", "arith.muli", 2)]


def test_an_op_that_stays_illegal_is_named_at_its_location():
    rules = RuleSet()

    @rules.convert(arith.AddI)
    def never(op, operands, rewriter):
        return None

    with pytest.raises(brogue.Error) as raised:
        converted(ADD, rules, Target().illegal(arith.DIALECT))
    assert str(raised.value).startswith(
        "in.mlir:2:8: error: failed to legalize operation 'arith.addi' that was explicitly marked illegal"
    )
    assert "these rules did not apply: 'never'" in str(raised.value)


def test_only_a_full_conversion_minds_ops_of_which_nothing_was_said():
    assert "arith.addi" in converted(ADD, RuleSet(), Target().legal("func"))
    with pytest.raises(brogue.Error, match="2:8: error: failed to legalize operation 'arith.addi'\n"):
        converted(ADD, RuleSet(), Target().legal("func"), full=True)


def test_a_full_conversion_rejects_a_cast_that_remains():
    types = index_to_i64()
    with pytest.raises(brogue.Error, match=r"unresolved materialization from \('index'\) to \('i64'\)"):
        converted(ADD, addition_rules(), Target().legal("func").legal("arith", when=types.is_legal), types, full=True)


def test_a_recursively_legal_op_shields_what_it_holds():
    target = Target().illegal("arith").legal(Module, recursive=True)
    assert "arith.addi" in converted(f"module {{ module {{ {ADD} }} }}", RuleSet(), target)


def test_a_type_that_cannot_be_converted_is_named():
    types = TypeConverter()
    types.on(INDEX)(lambda type: None)
    assert types.convert_all([I32, F32]) == [I32, F32]
    with pytest.raises(brogue.Error, match="note: the type 'index' cannot be converted"):
        converted(ADD, addition_rules(), Target().illegal("arith"), types)


def test_rules_that_never_reach_a_legal_op_are_named():
    with pytest.raises(brogue.Error, match="conversion does not settle; these rules keep applying: 'widen'"):
        converted(ADD, addition_rules(), Target().illegal("arith"))


def test_an_erased_op_must_lose_its_users():
    rules = RuleSet()
    rules.convert(arith.AddI)(lambda op, operands, rewriter: rewriter.erase(op))
    with pytest.raises(brogue.Error, match="'func.return' op uses a result of 'arith.addi', which a rule erased"):
        converted(ADD, rules, Target().illegal("arith"))


def test_what_a_rule_made_goes_if_it_declines():
    rules = RuleSet()

    @rules.on(arith.AddI)
    def doubtful(op, rewriter):
        arith.MulI(op.lhs, 3)
        return rewriter.decline("it is too hard")

    assert converted(ADD, rules, Target()) == converted(ADD, RuleSet(), Target())
    with pytest.raises(brogue.Error, match="note: it is too hard"):
        converted(ADD, rules, Target().illegal(arith.AddI))


def test_an_object_stands_for_a_value_until_an_op_that_stays_needs_it():
    class Sums(Lowering):
        def pack(self, terms, type):
            return [sum(terms[1:], terms[0])]

    def terms(lowered):
        return lowered if isinstance(lowered, list) else [lowered]

    rules = RuleSet()
    rules.lower("index.add")(lambda op, lowering: terms(lowering.get(op.lhs)) + terms(lowering.get(op.rhs)))
    module = brogue.parse("""func.func @f(%a: index) -> index {
      %0 = index.add %a, %a
      %1 = index.add %0, %a
      return %1 : index
    }""")
    assert Sums(rules).run(module)
    assert "%0 = arith.addi %arg0, %arg0 : index\n    %1 = arith.addi %0, %arg0 : index\n    return %1" in str(module)


def test_results_that_stand_for_each_other_are_refused():
    rules = RuleSet()
    rules.lower("t.same")(lambda op, lowering: lowering.get(op.operands[0]))
    text = '%a = "t.same"(%b) : (i32) -> i32\n%b = "t.same"(%a) : (i32) -> i32\n"t.use"(%a) : (i32) -> ()'
    with pytest.raises(brogue.Error, match="its result stands for itself"):
        converted(text, rules, Target())
