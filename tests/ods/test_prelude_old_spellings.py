"""Dialects written for older MLIR releases evaluate under the prelude, with no LLVM installed."""

from pathlib import Path

import pytest

import brogue
from brogue.support.diagnostics import Error
from brogue.tablegen import evaluate

PRELUDE = Path(brogue.__file__).parent / "ods" / "prelude"
HEADER = 'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "d"; let cppNamespace = "::d"; }\n'


@pytest.fixture
def load(tmp_path):
    def evaluated(text, *defines):
        path = tmp_path / "dialect.td"
        path.write_text(HEADER + text)
        return evaluate(str(path), defines=defines, fallback_dirs=[str(PRELUDE)])

    return evaluated


def trait_names(traits):
    names = []
    for trait in traits:
        names += trait_names(trait.records("traits")) if trait.is_a("TraitList") else [trait.string("trait")]
    return names


def test_all_files_can_be_included_together_and_twice(load):
    files = [path.relative_to(PRELUDE) for path in PRELUDE.rglob("*.td") if path.parent.name != "Core"]
    includes = "".join(f'include "{file.as_posix()}"\n' for file in files if file.name != "BytecodeBase.td")
    records = load(includes * 2)
    assert all(name in records for name in ("Pure", "Builtin_Integer", "Shape_SizeType", "RewritePassUtils"))


def test_an_op_of_mlir_12(load):
    records = load("""
        include "mlir/Interfaces/SideEffectInterfaces.td"
        class D_Op<string mnemonic, list<OpTrait> traits = []> : Op<D, mnemonic, traits>;
        class D_End<string mnemonic, list<OpTrait> traits> : D_Op<mnemonic, !listconcat(traits, [Terminator])>;
        def Mine : NativeTrait<"Mine", "Op">, OpTrait;
        def Stop : D_End<"stop", [NoSideEffect, SameOperandsAndResultType, Mine,
                                  PredOpTrait<"is narrow", TCopVTEtIs<0, I8>>]> {
          let arguments = (ins VectorOf<[F32]>:$x, Confined<I32Attr, [IntMinValue<1>]>:$n);
          let builders = [OpBuilderDAG<(ins "int":$n)>];
          let parser = [{ return parseStop(parser, result); }];
          let verifier = ?;
        }""")
    op = records["Stop"]
    assert trait_names(op.records("traits")) == [
        "ConditionallySpeculatable::Trait",
        "AlwaysSpeculatableImplTrait",
        "MemoryEffectOpInterface::Trait",
        "SameOperandsAndResultType",
        "Mine",
        None,
        "IsTerminator",
    ]
    (vector, _), (confined, _) = op.dag("arguments").arguments
    assert vector.string("summary") == "vector of 32-bit float values"
    assert confined.string("summary") == "32-bit signless integer attribute whose minimum value is 1"
    assert confined.is_a("ConfinedAttr")
    assert [op.string(field) is not None for field in ("parser", "printer", "verifier")] == [True, False, False]


def test_a_trait_list_joins_a_list_of_op_traits(load):
    records = load("""
        class D_Op<string mnemonic, list<OpTrait> traits> : Op<D, mnemonic, traits>;
        class D_Map<string mnemonic, list<OpTrait> traits> : D_Op<mnemonic, traits # ElementwiseMappable.traits>;
        def Add : D_Map<"add", [Commutative]>;""")
    assert trait_names(records["Add"].records("traits"))[:2] == ["IsCommutative", "Elementwise"]


def test_string_enums(load):
    enum = load('def Side : StrEnumAttr<"Side", "", [StrEnumAttrCase<"left">, StrEnumAttrCase<"right">]>;')["Side"]
    assert enum.string("summary") == "allowed string cases: 'left', 'right'"
    assert enum.string("storageType") == "::mlir::StringAttr"
    assert [case.string("str") for case in enum.records("enumerants")] == ["left", "right"]


@pytest.mark.parametrize(
    ("text", "defines", "width"),
    [
        ('BitEnumAttr<"E", "e", [BitEnumAttrCase<"a", 1>, BitEnumAttrCaseBit<"b", 2>]>', [], 32),
        ('I8BitEnumAttr<"E", "e", [I8BitEnumAttrCase<"a", 1>, I8BitEnumAttrCaseBit<"b", 2>]>', [], 8),
        (
            'BitEnumAttr<I16, "E", "e", [I16BitEnumAttrCase<"a", 1>, BitEnumAttrCaseBit<I16, "b", 2>]>',
            ["MLIR_TYPED_BIT_ENUMS"],
            16,
        ),
    ],
)
def test_bit_enums_of_each_era(load, text, defines, width):
    enum = load(f"def E : {text};", *defines)["E"]
    assert (enum.integer("validBits"), enum.integer("bitwidth")) == (5, width)


def test_a_bit_must_fit_its_enum(load):
    with pytest.raises(Error, match="bit position larger"):
        load('def B : I8BitEnumAttrCaseBit<"b", 8>;')


def expressions(predicate):
    if predicate.is_a("CPred"):
        return [predicate.string("predExpr")]
    return [text for child in predicate.records("children") for text in expressions(child)]


def test_a_struct_checks_its_fields_and_has_no_others(load):
    struct = load("""
        def Size : StructAttr<"Size", D, [StructFieldAttr<"w", I32Attr>,
                                          StructFieldAttr<"tag", OptionalAttr<StrAttr>>]>;
        """)["Size"]
    assert struct.string("summary").startswith("DictionaryAttr with field(s): 'w', 'tag'")
    _, fields, count = struct.record("predicate").records("children")
    required, optional = (field.records("children")[0] for field in fields.records("children"))
    assert required.is_a("And") and "($_self.isSignlessInteger(32))" in expressions(required)
    assert optional.is_a("Or") and expressions(optional)[0] == "(!$_self)"
    whole = "::llvm::cast<::mlir::DictionaryAttr>($_self)"
    assert expressions(count) == [f'({whole}.size() == 0 + ({whole}.get("w") ? 1 : 0) + ({whole}.get("tag") ? 1 : 0))']


def test_old_fields_feed_the_new_ones(load):
    records = load("""
        def Old : Dialect {
          let name = "old";
          let emitAccessorPrefix = kEmitAccessorPrefix_Both;
          let useFoldAPI = kEmitRawAttributesFolder;
        }
        def T : Type<CPred<"true">> { let typeDescription = "text"; let cppClassName = "::d::T"; }
        def Count : TypeParameter<"int", ""> { let isOptional = 1; }
        def Nameless : TypeDef<D, "Nameless"> { let genVerifyInvariantsDecl = 1; let printer = [{ print(); }]; }""")
    assert (records["T"].string("description"), records["T"].string("cppType")) == ("text", "::d::T")
    assert records["Count"].string("defaultValue") == "int()"
    assert records["Nameless"].boolean("genVerifyDecl")
    assert records["Nameless"].string("mnemonic") is None


def test_includes_that_moved_or_went(load):
    records = load("""
        include "mlir/IR/FunctionInterfaces.td"
        include "mlir/IR/SubElementInterfaces.td"
        include "mlir/Interfaces/CopyOpInterface.td"
        def Box : TypeDef<D, "Box", [DeclareTypeInterfaceMethods<SubElementTypeInterface>]>;
        def Fn : Op<D, "fn", [FunctionOpInterface, CopyOpInterface]>;""")
    assert trait_names(records["Box"].records("traits")) == ["SubElementTypeInterface::Trait"]
    assert trait_names(records["Fn"].records("traits")) == ["FunctionOpInterface::Trait", "CopyOpInterface::Trait"]


@pytest.mark.parametrize(("rest", "defines"), [("[], (addBenefit 3)", []), ("(addBenefit 3)", ["MLIR_16_PATTERNS"])])
def test_a_rules_benefit_in_either_place(load, rest, defines):
    rule = load(f'def A : Op<D, "a">; def R : Pat<(A $x), (replaceWithValue $x), [], {rest}>;', *defines)["R"]
    assert rule.dag("benefitDelta").arguments == [(3, None)]


def test_the_arguments_of_mlir_12(load):
    records = load(
        """
        include "mlir/IR/BuiltinTypes.td"
        def T : TypeDef<D, "T", "::d::Base">;
        def A : Op<D, "a"> { let builders = [OpBuilder<"int n">, OpBuilderDAG<(ins "int":$n)>]; }""",
        "MLIR_12_ARGUMENTS",
    )
    assert records["T"].string("cppBaseClassName") == "::d::Base"
    assert [builder.string("params") for builder in records["A"].records("builders")] == ["int n", ""]
