import os

import pytest

import brogue
from brogue.rewrite import apply_rules

LLVM = "/usr/lib/llvm-22/include"
OPS = """
include "mlir/IR/PatternBase.td"
def A : D_Op<"a", [Pure]> { let arguments = (ins AnyType:$x); let results = (outs AnyType); }
def B : D_Op<"b", [Pure]> { let arguments = (ins AnyType:$x, I32Attr:$n); let results = (outs AnyType); }
"""
PROGRAM = '%0 = "x.in"() {n = 4 : i32} : () -> i8\n%1 = "d.a"(%0) : (i8) -> i8\n"x.out"(%1) : (i8) -> ()'
HOOKS = "from brogue.ods import Hooks\nhooks = Hooks()\n"


def rewritten(bench, text=PROGRAM, **options):
    module = bench.parse(text)
    apply_rules(module, brogue.loaded_rules(bench.context, **options))
    brogue.verify(module, bench.context)
    return brogue.to_text(module)


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("Pat<(A $x), (A $y)>", "'$y' is not bound to anything"),
        ("Pat<(A $x, $y), (A $x)>", "'d.a' takes 1 arguments, but is given 2"),
        ("Pattern<(A $x), []>", "its results give too few values to replace 'd.a'"),
        ("Pat<(A I32Attr:$x), (A $x)>", "the operand 'x' of 'd.a' is given something that is no operand"),
        ("Pat<(A (variadic $x)), (A $x)>", "the operand 'x' of 'd.a' is not variadic"),
        ("Pat<(A $x), (either $x, $x)>", "'either' cannot start a dag of a result pattern"),
    ],
)
def test_a_mistake_is_located_and_spares_the_dialect(bench, pattern, message):
    bench.td(f"{OPS}def Bad : {pattern};")
    bench.parse(PROGRAM)
    with pytest.raises(brogue.Error) as caught:
        brogue.loaded_rules(bench.context)
    assert caught.value.message == f"in the pattern 'Bad', {message}"
    assert caught.value.diagnostics[0].position.line == bench.first_line + 3


def test_an_unknown_constraint_never_fires_until_it_has_a_hook(bench, capsys):
    bench.td(OPS + 'def Drop : Pat<(A $x), (replaceWithValue $x), [(Constraint<CPred<"isSafe($0)">> $x)]>;')
    assert "d.a" in rewritten(bench)
    assert "some patterns cannot fire: 'Drop'" in capsys.readouterr().err
    bench.py(HOOKS + 'hooks.function("isSafe")(lambda value: value.type.width == 8)')
    assert "d.a" not in rewritten(bench)
    assert "d.a" in rewritten(bench, PROGRAM.replace("i8", "i16"))


def test_a_native_matcher_binds_what_its_hook_returns(bench):
    bench.td(OPS + 'def HasN : NativeCodeCall<"hasN($_self, &$0)">; def : Pat<(A (HasN:$x I32Attr:$n)), (B $x, $n)>;')
    bench.py(HOOKS + 'hooks.native("HasN")(lambda op: op.get_attribute("n"))')
    assert '"d.b"(%0) <{n = 4 : i32}>' in rewritten(bench)
    assert "d.a" in rewritten(bench, PROGRAM.replace("4 : i32", "4 : i64"))
    assert "d.a" in rewritten(bench, PROGRAM.replace("{n", "{m"))


def test_the_ops_that_a_hook_makes_are_inserted(bench):
    bench.td(OPS + 'def Twice : NativeCodeCall<"twice($_builder, $_loc, $0)">; def : Pat<(A $x), (Twice $x)>;')
    bench.py(HOOKS + 'from brogue.dialects import arith\nhooks.native("Twice")(lambda x: arith.AddI(x, x))')
    assert "%1 = arith.addi %0, %0 : i8" in rewritten(bench)


def test_a_failing_hook_leaves_the_ir_as_it_was(bench):
    one = 'ConstantAttr<I32Attr, "1">'
    bench.td(OPS + f'def N : NativeCodeCall<"n()">; def : Pat<(A $x), (B (B $x, {one}, (returnType $x)), (N))>;')
    bench.py(HOOKS + 'hooks.native("N")(lambda: 1 // 0)')
    module = bench.parse(PROGRAM)
    with pytest.raises(brogue.Error, match="the hook for 'N' failed"):
        apply_rules(module, brogue.loaded_rules(bench.context))
    assert [use.op.name for use in module.regions[0].entry.first_op.results[0].uses] == ["d.a"]


def test_only_picks_patterns_by_name(bench):
    bench.td(
        OPS
        + 'def Drop : Pat<(A $x), (replaceWithValue $x)>; def ToB : Pat<(A $x), (B $x, ConstantAttr<I32Attr, "1">)>;'
    )
    assert "d.b" not in rewritten(bench)
    assert "d.b" in rewritten(bench, only=["ToB"])
    with pytest.raises(brogue.Error, match="no loaded pattern is named 'Dorp'"):
        brogue.loaded_rules(bench.context, only=["Dorp"])


@pytest.mark.skipif(not os.path.isdir(LLVM + "/mlir/Dialect"), reason="needs LLVM's .td files")
def test_patterns_over_a_built_in_dialect(bench):
    rules = """
        include "mlir/IR/PatternBase.td"
        include "mlir/Dialect/Arith/IR/ArithOps.td"
        class Is<string case> : ConstantEnumCase<Arith_CmpIPredicateAttr, case>;
        def : Pat<(Arith_CmpIOp Is<"sgt">, $a, $b), (Arith_CmpIOp Is<"slt">, $b, $a)>;
        def : Pattern<(Arith_MulSIExtendedOp:$all $a, $b),
                      [(Arith_MulIOp $a, $b, ConstantEnumCase<Arith_IntegerOverflowAttr, "nuw">),
                       (replaceWithValue $a)],
                      [(HasNoUseOf:$all__1)]>;
    """
    assert brogue.load(bench.write("rules.td", rules), bench.context, include_dirs=[LLVM]) == []
    text = """
        %a, %b = "x.in"() : () -> (i8, i8)
        %0 = arith.cmpi sgt, %a, %b : i8
        %1:2 = arith.mulsi_extended %a, %b : i8
        %2:2 = arith.mulsi_extended %b, %a : i8
        "x.out"(%0, %1#0, %2#0, %2#1) : (i1, i8, i8, i8) -> ()
    """
    printed = rewritten(bench, text)
    assert "arith.cmpi slt, %0#1, %0#0" in printed
    assert "arith.muli %0#0, %0#1 overflow<nuw>" in printed
    assert "arith.mulsi_extended %0#1, %0#0" in printed
