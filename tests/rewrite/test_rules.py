import pytest

import brogue
from brogue import Value
from brogue.declare import CONSTANT_LIKE
from brogue.dialects.arith import AddI, MulI, SubI
from brogue.rewrite import Rewriter, RuleSet, apply_rules
from brogue.rewrite.rules import canonical_forms


def function(body):
    return brogue.parse(f"func.func @f(%x: i32, %y: i32) -> i32 {{\n{body}\n  return %r : i32\n}}", name="in.mlir")


def cancelling():
    rules = RuleSet()

    @rules.on(SubI)
    def cancel_addition(op: SubI, rewriter: Rewriter) -> Value | None:
        match op:
            case SubI(Value(AddI(x, y)), z) if y is z:
                return x
        return None

    return rules


@pytest.mark.parametrize("operands", ["%x, %y", "%y, %x"])
def test_a_rule_matches_commutative_operands_either_way_round(operands):
    module = function(f"%s = arith.addi {operands} : i32\n%r = arith.subi %s, %y : i32")
    assert apply_rules(module, cancelling(), fold=False)
    assert "{\n    return %arg0 : i32" in str(module)


def test_a_rule_that_does_not_match_leaves_the_operands_in_order():
    module = function("%s = arith.addi %y, %x : i32\n%r = arith.subi %s, %s : i32")
    before = str(module)
    assert not apply_rules(module, cancelling(), fold=False)
    assert str(module) == before


def test_new_ops_are_inserted_with_the_location_of_the_old():
    rules = RuleSet()
    rules.on(MulI)(lambda op, rewriter: SubI(AddI(op.lhs, op.rhs).result, op.lhs))
    module = function("%r = arith.muli %x, %y : i32")
    apply_rules(module, rules, fold=False)
    brogue.verify(module)
    assert [(op.name, op.location.line) for op in module.walk()][2:4] == [("arith.addi", 2), ("arith.subi", 2)]


@pytest.mark.parametrize(("feeders", "lines"), [([AddI], [5]), ([CONSTANT_LIKE], [6]), ([MulI, AddI], [5]), ((), [])])
def test_a_rule_is_called_only_for_ops_that_are_fed_as_it_asks(feeders, lines):
    rules, seen = RuleSet(mirror=False), []
    rules.on(SubI, fed_by=feeders)(lambda op, rewriter: seen.append(op.location.line))
    module = function(
        """%c = arith.constant 3 : i32
        %a = arith.subi %x, %y : i32
        %s = arith.addi %a, %y : i32
        %t = arith.subi %x, %s : i32
        %r = arith.subi %c, %t : i32"""
    )
    apply_rules(module, rules, fold=False)
    assert seen == lines


def test_a_canonical_form_keeps_its_filter_in_another_pass():
    rules = {rule.name: rule for rule in canonical_forms(SubI).rules_for(SubI.SPEC)}
    module = function("%s = arith.subi %x, %y : i32\n%r = arith.subi %s, %x : i32")
    assert [rules["cancel_minuend"].feeders.feed(op) for op in module.walk(SubI)] == [False, True]


def test_fed_by_refuses_what_could_never_match():
    with pytest.raises(brogue.Error, match="`fed_by` takes traits, and classes of ops that have a name"):
        RuleSet().on(SubI, fed_by=[brogue.Operation])


def test_sets_add_up_and_benefit_orders_them():
    first, second = RuleSet(), RuleSet()
    first.on(MulI)(lambda op, rewriter: op.lhs)
    second.on("arith.muli", benefit=2)(lambda op, rewriter: op.rhs)
    module = function("%r = arith.muli %x, %y : i32")
    apply_rules(module, first + second)
    assert "return %arg1" in str(module)


def test_rules_that_undo_each_other_stop_with_their_names():
    rules = RuleSet()

    @rules.on(AddI)
    def there(op, rewriter):
        return MulI(op.lhs, op.rhs)

    @rules.on(MulI)
    def back(op, rewriter):
        return AddI(op.lhs, op.rhs)

    with pytest.raises(brogue.Error, match="in.mlir:2:6: error: .* these rules keep applying: 'back', 'there'"):
        apply_rules(function("%r = arith.addi %x, %y : i32"), rules)


def test_a_rule_that_only_claims_to_apply_is_named():
    rules = RuleSet()

    @rules.on(AddI)
    def boastful(op, rewriter):
        return True

    with pytest.raises(brogue.Error, match="keep applying: 'boastful'"):
        apply_rules(function("%r = arith.addi %x, %y : i32"), rules)


def test_the_trace_shows_which_rule_fired_where():
    module = function("%s = arith.addi %x, %y : i32\n%r = arith.subi %s, %y : i32")
    seen = []
    apply_rules(module, cancelling(), fold=False, trace=lambda rule, name, at: seen.append((rule, name, at.line)))
    assert seen == [("cancel_addition", "arith.subi", 3)]


def test_an_exception_in_a_rule_shows_the_op_and_the_line_of_python():
    rules = RuleSet()

    @rules.on(AddI)
    def careless(op, rewriter):
        return op.operands[2]

    with pytest.raises(brogue.Error) as raised:
        apply_rules(function("%r = arith.addi %x, %y : i32"), rules)
    text = str(raised.value)
    assert text.startswith("in.mlir:2:6: error: the rule 'careless' failed on 'arith.addi': IndexError")
    assert "note: in 'careless'\n        return op.operands[2]\n" in text
    assert isinstance(raised.value.__cause__, IndexError)


def test_a_rule_cannot_erase_an_op_that_is_used():
    rules = RuleSet()
    rules.on(AddI)(lambda op, rewriter: rewriter.erase(op))
    with pytest.raises(brogue.Error, match=r"(?s)result #0 is used by 'func.return'.*test_rules.py:\d+:\d+: note"):
        apply_rules(function("%r = arith.addi %x, %y : i32"), rules)


def test_a_long_chain_of_folds_is_no_cycle():
    steps = "\n".join(f"%v{n + 1} = arith.addi %v{n}, %v0 : i32" for n in range(12000))
    module = function(f"%v0 = arith.constant 1 : i32\n{steps}\n%r = arith.addi %v12000, %v0 : i32")
    apply_rules(module)
    assert "arith.constant 12002 : i32" in str(module)
