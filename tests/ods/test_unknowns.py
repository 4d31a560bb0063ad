"""What a .td file leaves to C++ is unknown: passes assume the worst, and the report says so."""

import pytest

import brogue
from brogue.cli.main import main
from brogue.interfaces import CallLike, InlineAware
from brogue.passes import run_passes

INCLUDES = """
include "mlir/IR/RegionKindInterface.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
"""
BODY = "let regions = (region AnyRegion:$body);"
RESULT = "let results = (outs I32);"


def define(bench, traits, body="", before=""):
    return bench.td(f'{INCLUDES}{before}\ndef A : D_Op<"a", [{traits}]> {{ {body} }}')


def after(bench, pipeline, text):
    module = bench.parse(text)
    run_passes(module, pipeline)
    return str(module)


def report(bench, capsys):
    assert main(["tblgen", str(bench.folder / "d.td"), "--report"]) == 0
    return capsys.readouterr().out


def cpp(code):
    return f"let extraClassDeclaration = [{{ {code} }}];"


OWN_EFFECT = 'def Launch : MemoryEffect<"::ns::Launch", DefaultResource>;'
OTHER_INTERFACE = """
def Io : EffectOpInterfaceBase<"IoMemoryEffectOpInterface", "::ns::IoEffect">;
def Print : SideEffect<Io, "::ns::Print", DefaultResource>;
"""


@pytest.mark.parametrize("pipeline", ["cse", "canonicalize"])
@pytest.mark.parametrize(
    "traits, body, before",
    [
        ("RecursiveMemoryEffects, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>", "", ""),
        ("RecursiveMemoryEffects, MemoryEffectsOpInterface", "", ""),
        ("Pure", cpp("void getEffects(Effects &effects);"), ""),
        ("MemoryEffects<[Launch]>", "", OWN_EFFECT),
        ("MemoryEffects<[MemRead]>, SideEffectsTraitBase<Io, [Print]>", "", OTHER_INTERFACE),
        (
            "DeclareOpInterfaceMethods<MemoryEffectsOpInterface>",
            'let arguments = (ins Arg<Optional<I1>, "", [MemRead]>);',
            "",
        ),
    ],
)
def test_effects_that_cpp_may_add_keep_an_op(bench, capsys, pipeline, traits, body, before):
    define(bench, traits, body, before)
    assert after(bench, pipeline, '"d.a"() : () -> ()\n' * 2).count("d.a") == 2
    assert "unknown: its effects are stated in C++, so it may have any [effects]" in report(bench, capsys)


@pytest.mark.parametrize("effect, count", [("MemRead", 0), ("MemWrite", 2), ("MemFree", 2)])
def test_an_effect_on_a_symbol_counts(bench, effect, count):
    define(bench, "MemoryEffects<[MemRead]>", f'let arguments = (ins Arg<SymbolRefAttr, "", [{effect}]>:$to);')
    assert after(bench, "cse", '"d.a"() <{to = @g}> : () -> ()\n' * 2).count("d.a") == count


def test_a_hook_states_the_effects(bench):
    define(bench, "DeclareOpInterfaceMethods<MemoryEffectsOpInterface>")
    bench.py("from brogue.ods import Hooks\nh = Hooks()\nh.op('d.a')(type('A', (), {'effects': lambda op: []}))")
    assert "d.a" not in after(bench, "cse", '"d.a"() : () -> ()')


LOOP = """
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %0 = "d.a"() : () -> i32
  }
  return
}"""


@pytest.mark.parametrize(
    "traits, body, is_hoisted",
    [
        ("Pure", "", True),
        ("Pure", cpp("Speculatability getSpeculatability();"), False),
        ("Pure, DeclareOpInterfaceMethods<ConditionallySpeculatable>", "", False),
        ('Pure, HasParent<"::mlir::scf::ForOp">', "", False),
    ],
)
def test_speculation(bench, traits, body, is_hoisted):
    define(bench, traits, RESULT + body)
    text = after(bench, "loop-invariant-code-motion", LOOP)
    assert (text.index("d.a") < text.index("scf.for")) == is_hoisted


SUM = """
func.func @f(%m: memref<?xi8>) -> (index, memref<1xi8, strided<[1], offset: ?>>) {
  %0 = "d.a"() <{value = 2 : index}> : () -> index
  %1 = arith.addi %0, %0 : index
  %2 = memref.subview %m[%0] [1] [1] : memref<?xi8> to memref<1xi8, strided<[1], offset: ?>>
  return %1, %2 : index, memref<1xi8, strided<[1], offset: ?>>
}"""


def test_a_constant_has_the_value_that_its_fold_gives(bench, capsys):
    define(bench, "ConstantLike, Pure", "let arguments = (ins IndexAttr:$value); let results = (outs Index);")
    text = after(bench, "canonicalize,sccp", SUM)
    assert "arith.addi %0, %0" in text and "%arg0[%0]" in text
    assert "a constant whose value only its C++ folder knows [fold]" in report(bench, capsys)
    bench.py("""
        from brogue.attributes import IntegerAttr
        from brogue.ods import Hooks

        hooks = Hooks()

        @hooks.op("d.a")
        class PowerOfTen:
            def fold(self, constants):
                return IntegerAttr(10**self.value, self.result.type)
    """)
    text = after(bench, "canonicalize", SUM)
    assert "arith.constant 200 : index" in text and "%arg0[100]" in text


def test_an_involution_cancels_only_its_like(bench):
    define(bench, "Pure, Involution", "let arguments = (ins I32:$x, I64Attr:$key);" + RESULT)
    text = """func.func @f(%x: i32) -> i32 {
      %0 = "d.a"(%x) <{key = 1}> : (i32) -> i32
      %1 = "d.a"(%0) <{key = KEY}> : (i32) -> i32
      return %1 : i32
    }"""
    assert [after(bench, "canonicalize", text.replace("KEY", key)).count("d.a") for key in "12"] == [0, 2]


def test_a_trait_is_not_mlirs_for_having_its_name(bench):
    own = 'def Own : NativeOpTrait<"HasRecursiveMemoryEffects"> { let cppNamespace = "::ns"; }'
    define(bench, "Own", "", own)
    assert "d.a" in after(bench, "cse", '"d.a"() : () -> ()')


CALLS = """
func.func private @plain() { return }
func.func private @loaded() { "d.a"() ({}) : () -> ()
  return
}
func.func @f() {
  func.call @loaded() : () -> ()
  "d.a"() ({ func.call @plain() : () -> () }) : () -> ()
  return
}"""


def test_inlining_needs_a_word_from_the_dialect(bench, capsys):
    dialect = define(bench, "NoTerminator", BODY)
    assert after(bench, "inline", CALLS).count("call @") == 2
    assert "so its ops are not inlined, nor is a call inside one [InlineAware]" in report(bench, capsys)
    InlineAware.implement(dialect.op("d.a"))(type("Anywhere", (), {}))
    assert "call @" not in after(bench, "inline", CALLS)


def test_constants_stay_in_a_region_until_a_hook_lets_them_go(bench):
    define(bench, "NoTerminator", BODY)
    text = '"d.a"() ({ %0 = arith.constant 1 : i8\n"x.use"(%0) : (i8) -> () }) : () -> ()'
    assert "d.a" in after(bench, "canonicalize", text).splitlines()[1]
    bench.py("from brogue.ods import Hooks\nh = Hooks()\nh.op('d.*')(type('A', (), {'holds_constants': False}))")
    assert "arith.constant" in after(bench, "canonicalize", text).splitlines()[1]


@pytest.mark.parametrize(
    "traits, body, is_known",
    [
        ("Terminator, ReturnLike", "", True),
        ('Terminator, HasParent<"::mlir::func::FuncOp">', "", False),
        ("Terminator, ReturnLike", cpp("MutableOperandRange getMutableSuccessorOperands(RegionSuccessor to);"), False),
    ],
)
def test_only_a_plain_return_gives_a_call_its_results(bench, traits, body, is_known):
    define(bench, traits, "let arguments = (ins I32);" + body)
    text = """func.func @g() -> i32 { %0 = arith.constant 7 : i32
      "d.a"(%0) : (i32) -> ()
    }
    func.func @f() -> i32 { %0 = call @g() : () -> i32
      return %0 : i32
    }"""
    assert ("return %c7_i32" in after(bench, "sccp", text)) == is_known


@pytest.mark.parametrize("more, is_known", [("", True), (", SymbolRefAttr:$fallback", False)])
def test_a_callee_is_known_only_if_nothing_else_could_be_it(bench, more, is_known):
    dialect = define(bench, "CallOpInterface", f"let arguments = (ins SymbolRefAttr:$callee{more});")
    assert issubclass(dialect.op("d.a"), CallLike) == is_known


@pytest.mark.parametrize(
    "traits, code, is_kept",
    [
        ("Symbol", "bool isLocal() { return isPrivate(); }", False),
        ("Symbol", "bool canDiscardOnUseEmpty();", True),
        ("Symbol", "::mlir::SymbolTable::Visibility getVisibility();", True),
        ('DeclareOpInterfaceMethods<Symbol, ["canDiscardOnUseEmpty"]>', "", True),
    ],
)
def test_a_symbol_that_cpp_may_keep_is_kept(bench, traits, code, is_kept):
    define(bench, traits, cpp(code))
    text = '"d.a"() {sym_name = "s", sym_visibility = "private"} : () -> ()'
    assert ("d.a" in after(bench, "symbol-dce", text)) == is_kept


@pytest.mark.parametrize(
    "user",
    [
        '"d.a"() {to = #d.ref<@used>} : () -> ()',
        '"x.y"() {to = #x.ref<1, @"used"::@inner>} : () -> ()',
        '"x.y"() : () -> tuple<!x.of<@used>>',
        '"x.y"() ({ ^bb0(%a: !x.of<@used>): "x.y"() : () -> () }) : () -> ()',
        'module { "d.a"() {to = @used} : () -> () }',
    ],
)
def test_a_symbol_is_used_wherever_it_is_named(bench, user):
    define(bench, "", "", 'def R : AttrDef<D, "R"> { let mnemonic = "ref"; let hasCustomAssemblyFormat = 1; }')
    text = after(bench, "symbol-dce", f"func.func private @used()\nfunc.func private @idle()\n{user}")
    assert "private @used" in text and "@idle" not in text


def test_a_region_of_unknown_kind_may_be_a_graph(bench):
    define(bench, "NoTerminator, DeclareOpInterfaceMethods<RegionKindInterface>", BODY)
    reasons = bench.unchecked('"d.a"() ({ %0 = "x.y"(%0) : (i1) -> i1 }) : () -> ()')
    assert reasons == {"d.a": ["C++ says which of its regions are graphs, so each may be one"]}


def test_constraints_on_regions_and_successors(bench):
    constraints = """
        def One : RegionConstraint<SizedRegion<1>.predicate, "one block">;
        def Bare : SuccessorConstraint<CPred<"$_self->getNumArguments() == 0">, "a block without arguments">;
    """
    define(bench, "Terminator", "let regions = (region One:$body); let successors = (successor Bare:$to);", constraints)
    text = '"x.f"() ({ "d.a"()[^to] ({ BODY }) : () -> ()\n^to ARGUMENTS: "x.end"() : () -> () }) : () -> ()'
    end = '"x.end"() : () -> ()'
    assert bench.unchecked(text.replace("BODY", end).replace("ARGUMENTS", "")) == {}
    assert "one block" in bench.error(text.replace("BODY", "").replace("ARGUMENTS", ""))
    assert "a block without arguments" in bench.error(text.replace("BODY", end).replace("ARGUMENTS", "(%a: i1)"))


def test_properties_that_cpp_encodes_are_not_guessed_at(bench):
    arguments = "let arguments = (ins I64Attr:$n);"
    line = '"d.a"() <{n = 1 : i64}> : () -> ()'
    define(bench, "", arguments)
    encoded = brogue.to_bytecode(bench.parse(line))
    define(bench, "", arguments + "let useCustomPropertiesEncoding = 1;")
    assert bench.lines(encoded) == bench.lines(brogue.to_bytecode(bench.parse(line))) == [line]
    assert "encoded by C++" in bench.error(encoded.replace(b"brogue ", b"MLIR22 "))


def test_a_native_property_that_mlir_would_lose_is_not_written(bench):
    arguments = 'let arguments = (ins DefaultValuedProp<I64Prop, "0">:$n);'
    define(bench, "", arguments + "let useCustomPropertiesEncoding = 1;")
    assert brogue.to_bytecode(bench.parse('"d.a"() : () -> ()'))
    with pytest.raises(brogue.Error, match="cannot be written as bytecode: C.. encodes its property 'n'"):
        brogue.to_bytecode(bench.parse('"d.a"() <{n = 1 : i64}> : () -> ()'))


def test_the_library_tells_of_partly_verified_ops(bench, capsys):
    define(bench, "", "let hasVerifier = 1;")
    module = bench.parse('"d.a"() : () -> ()')
    assert "warning: some ops were only partly verified: 'd.a'" in capsys.readouterr().err
    ((op, reasons),) = brogue.partly_verified(module.clone())
    assert op.name == "d.a" and reasons == ["its verifier is written in C++"]
    with pytest.raises(brogue.Error, match="only partly verified: its verifier is written in C"):
        brogue.verify(module, strict=True)
    bench.parse('"x.y"() : () -> ()')
    assert capsys.readouterr().err == ""
