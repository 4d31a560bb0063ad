"""Loaded ops, types and attributes are the classes that `declare` makes."""

import pytest

import brogue
from brogue.declare import Op
from brogue.interfaces.symbols import Symbol
from brogue.ir.effects import own_effects
from brogue.ir.types import F32, I1, I32, VectorType
from brogue.ods import gaps_of

ENUMS = """
def Mode : I32EnumAttr<"Mode", "a mode", [I32EnumAttrCase<"Fast", 0, "fast">, I32EnumAttrCase<"Slow", 3, "slow">]> {
  let cppNamespace = "::ns";
}
def Bits : I32BitEnumAttr<"Bits", "some bits", [
    I32BitEnumAttrCaseNone<"none">, I32BitEnumAttrCaseBit<"a", 0>, I32BitEnumAttrCaseBit<"b", 1>]> {
  let cppNamespace = "::ns";
  let genSpecializedAttr = 0;
  let separator = ", ";
}
def BitsAttr : EnumAttr<D, Bits, "bits"> { let assemblyFormat = "`<` $value `>`"; }
"""


def test_constructor_and_accessors(bench):
    dialect = bench.td(
        ENUMS
        + """
def D_CompareOp : D_Op<"compare", [Pure, AllTypesMatch<["lhs", "class"]>,
    TypesMatchWith<"it is a mask", "lhs", "mask", "getI1SameShape($_self)">]> {
  let summary = "Compares";
  let arguments = (ins AnyType:$lhs, AnyType:$class, Mode:$roundingMode, DefaultValuedAttr<I32Attr, "4">:$width,
                       DefaultValuedAttr<BitsAttr, "Bits::a | ::ns::Bits::b">:$flags, UnitAttr:$exact);
  let results = (outs AnyType:$mask);
  let assemblyFormat = "$roundingMode $lhs `,` $class (`flags` `` $flags^)? attr-dict `:` type($lhs)";
}"""
    )
    compare = dialect.op("d.compare")
    vector = brogue.Block([VectorType([4], F32)]).arguments[0]
    op = compare(vector, vector, "slow", flags={"b"})
    assert isinstance(op, Op)
    assert (op.class_, op.rounding_mode, op.width, op.flags, op.exact) == (vector, "slow", 4, {"b"}, False)
    assert op.mask.type is VectorType([4], I1)
    assert (compare.__name__, compare.SPEC.summary, own_effects(op), gaps_of(compare)) == (
        "CompareOp",
        "Compares",
        [],
        [],
    )
    source = '%0 = "x.y"() : () -> f32\n%1 = d.compare fast %0, %0 flags<a, b> : f32'
    assert bench.lines(source)[1] == "%1 = d.compare fast %0, %0 : f32"
    assert bench.lines(source, generic=True)[1] == (
        '%1 = "d.compare"(%0, %0) <{flags = #d.bits<a, b>, roundingMode = 0 : i32, width = 4 : i32}> : (f32, f32) -> i1'
    )
    assert "Invalid attribute `roundingMode`" in bench.error(
        bench.use("d.compare", "f32, f32", "i1", "roundingMode = 1 : i32")
    )


def test_types_and_attributes(bench):
    dialect = bench.td(
        ENUMS
        + """
def Tile : TypeDef<D, "Tile", [PredTypeTrait<"it has two sizes", CPred<"$shape.size() == 2">>]> {
  let mnemonic = "tile";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, AnyFloat:$elementType,
                        OptionalParameter<"LinkAttr">:$link);
  let assemblyFormat = "`<` custom<DimensionList>($shape) `of` $elementType (`,` $link^)? `>`";
  let extraClassDeclaration = [{ bool isSquare() const { return getShape()[0] == getShape().back(); } }];
}
def Link : AttrDef<D, "Link"> {
  let mnemonic = "link";
  let parameters = (ins "Mode":$mode, DefaultValuedParameter<"bool", "true">:$on, OptionalParameter<"LinkAttr">:$next,
                        OptionalParameter<"unsigned">:$count);
  let assemblyFormat = "`<` struct(params) `>`";
}
def Zero : AttrDef<D, "Zero"> { let mnemonic = "zero"; let parameters = (ins AttributeSelfTypeParameter<"">:$type); }
def UseOp : D_Op<"use"> {
  let arguments = (ins ConfinedType<Tile, [CPred<"cast<TileType>($_self).isSquare()">], "a square">:$tile);
}"""
    )
    tile = "!d.tile<2x2 of f32, <mode = slow, on = false, next = <mode = fast>>>"
    given = "!d.tile<2x2 of f32, #d.link<next = <count = 0, mode = fast>, on = false, mode = slow>>"
    assert bench.lines(bench.use("d.use", given))[1] == f'"d.use"(%0) : ({tile}) -> ()'
    assert dialect.type("tile")([2, 3], F32).element_type is F32
    assert str(dialect.attribute("zero")(I32)) == "#d.zero : i32"
    assert "must be a square" in bench.error(bench.use("d.use", "!d.tile<2x3 of f32>"))
    assert bench.error('"x.y"() : () -> !d.tile<2 of f32>') == "failed to verify that it has two sizes"
    assert "invalid kind of type" in bench.error('"x.y"() : () -> !d.tile<2x2 of i8>')
    assert bench.unchecked(bench.use("d.use", given)) == {}


def test_native_properties(bench):
    dialect = bench.td(
        ENUMS
        + """
def LoadOp : D_Op<"load"> {
  let arguments = (ins ConfinedProp<I64Prop, CPred<"$_self > 0">, "a positive number">:$size,
                       UnitProp:$volatile_,
                       OptionalProp<I32Prop>:$align, DefaultValuedProp<EnumProp<Mode>, "Mode::Slow">:$mode,
                       DefaultValuedProp<IntArrayProp<I64Prop>, "{}">:$dims,
                       DefaultValuedProp<StringProp, "\\"a\\"">:$tag);
  let assemblyFormat = "$size (`volatile` $volatile_^)? (`align` $align^)? (`as` $mode^)? "
                       "(`at` $dims^)? prop-dict attr-dict";
}"""
    )
    custom = 'd.load 8 volatile align 4 as fast at [1, 2] <{tag = "b"}>'
    properties = 'align = [4 : i32], dims = [1, 2], mode = 0 : i32, size = 8 : i64, tag = "b", volatile_'
    generic = bench.use("d.load", properties=properties)
    assert bench.lines(custom, generic=True) == [generic]
    assert bench.lines(generic) == [custom]
    stored = bench.folder / "load.mlirbc"
    stored.write_bytes(brogue.to_bytecode(bench.parse(custom)))
    assert custom in str(brogue.read(stored, bench.context))
    assert bench.lines("d.load 8", generic=True) == [
        '"d.load"() <{align = [], dims = [], mode = 3 : i32, size = 8 : i64, tag = "a", volatile_ = false}> : () -> ()'
    ]
    assert bench.error("d.load 0") == "'d.load' op property 'size' failed to satisfy constraint: a positive number"
    op = dialect.op("d.load")(8, align=2)
    assert (op.size, op.volatile_, op.align, op.mode, op.dims) == (8, False, 2, "slow", ())


@pytest.mark.parametrize(
    ("trait", "operands", "results", "message"),
    [
        ("SameOperandsAndResultRank", "tensor<2xi1>, tensor<*xi1>", "tensor<3xi1>", ""),
        ("SameOperandsAndResultRank", "tensor<2xi1>", "tensor<i1>", "result type has different rank than operands"),
        ("ResultsBroadcastableShape", "tensor<2x1xi1>, tensor<?xi1>", "tensor<2x5xi1>", ""),
        ("ResultsBroadcastableShape", "tensor<2xi1>, tensor<3xi1>", "i1", "don't have broadcast-compatible shapes"),
        ("ResultsBroadcastableShape", "tensor<2xi1>", "tensor<3xi1>", "result type '3' not broadcast compatible"),
        ("ResultsAreFloatLike", "", "vector<2xi8>", "requires a floating point type"),
        ('NativeOpTrait<"OperandsAreSignlessIntegerLike">', "ui8", "", "requires an integer or index type"),
        ('ParamNativeOpTrait<"AtLeastNOperands", "2">', "i1", "", "expected 2 or more operands, but found 1"),
        ("SameOperandsElementType", "f32, tensor<2xf64>", "", "requires the same element type for all operands"),
        ('HasParent<"::mlir::func::FuncOp">', "", "", "expects parent op 'func.func'"),
        ('ParentOneOf<["ModuleOp", "scf::ForOp"]>', "", "", ""),
        ('PredOpTrait<"it holds", TCresVTEtIsSameAsOp<0, 1>>', "i1, tensor<i8>", "tensor<i1>", "verify that it holds"),
    ],
)
def test_traits(bench, trait, operands, results, message):
    bench.td(
        f"""def AnyOp : D_Op<"any", [{trait}]> {{
          let arguments = (ins Variadic<AnyType>:$operands); let results = (outs Variadic<AnyType>:$results); }}"""
    )
    text = bench.use("d.any", operands, results)
    assert message in bench.error(text) if message else bench.unchecked(text) == {}


def test_one_type_is_inferred_exactly(bench):
    bench.td(
        'def NegOp : D_Op<"neg", [SameOperandsAndResultType]>, Arguments<(ins AnyType:$x)>, Results<(outs AnyType)>;'
        'def TwoOp : D_Op<"two", [SameOperandsAndResultType]>, Arguments<(ins I1:$x)>, Results<(outs I1, I1)>;'
    )
    assert "inferred type(s) 'tensor<2xf32>' are incompatible" in bench.error(
        bench.use("d.neg", "tensor<2xf32>", "tensor<?xf32>")
    )
    assert bench.unchecked(bench.use("d.two", "i1", "i1, i1")) == {}


def test_an_inference_in_the_file_is_interpreted(bench):
    bench.td("""
def PairOp : D_Op<"pair", [InferTypeOpInterface]> {
  let arguments = (ins AnyType:$x);
  let results = (outs AnyType:$pair);
  let assemblyFormat = "$x attr-dict `:` type($x)";
  let extraClassDeclaration = [{
    static LogicalResult inferReturnTypes(MLIRContext *ctx, std::optional<Location> loc, ValueRange operands,
        DictionaryAttr attrs, OpaqueProperties props, RegionRange regions, SmallVectorImpl<Type> &types) {
      Type one = operands[0].getType();
      if (one.isIndex()) return failure();
      types.push_back(TupleType::get(ctx, {one, one}));
      return success();
    }
  }];
}""")
    text = '%0 = "x.y"() : () -> i8\n%1 = d.pair %0 : i8'
    assert bench.lines(text, generic=True)[1] == '%1 = "d.pair"(%0) : (i8) -> tuple<i8, i8>'
    assert list(bench.unchecked(text)) == []
    assert "are incompatible" in bench.error(bench.use("d.pair", "i8", "i8"))
    assert "failed to infer returned types" in bench.error(text.replace("i8", "index"))


def test_loaded_terms_implement_builtin_interfaces(bench):
    bench.td("""
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
def Bits : AttrDef<D, "Bits", [TypedAttrInterface]> {
  let mnemonic = "bits"; let parameters = (ins "APInt":$value); let hasCustomAssemblyFormat = 1;
}
def Row : TypeDef<D, "Row", [ShapedTypeInterface, MemRefElementTypeInterface]> {
  let mnemonic = "row";
  let parameters = (ins "Type":$elementType, ArrayRefParameter<"int64_t">:$shape);
  let assemblyFormat = "`<` params `>`";
}
def FillOp : D_Op<"fill"> {
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs ShapedContainerType<[F32], HasRankPred, "row", "::mlir::ShapedType">:$row);
  let assemblyFormat = "attr-dict $value `->` type($row)";
}""")
    lines = ["%0 = d.fill #d.bits<0xF> : i4 -> !d.row<f32, 4>", '%1 = "x.y"() : () -> memref<2x!d.row<i1, 8>>']
    assert bench.lines("\n".join(lines)) == lines
    assert "must be row of 32-bit float values" in bench.error(lines[0].replace("f32", "f64"))


def test_interfaces_effects_and_names(bench):
    dialect = bench.td("""
def GlobalOp : D_Op<"global", [Symbol]> { let arguments = (ins SymbolNameAttr:$sym_name); }
def SplitOp : D_Op<"split"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead, MemFree]>:$from);
  let results = (outs I1:$low, I1:$high);
}
def IdOp : D_Op<"id", [DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let arguments = (ins StrAttr:$label);
  let results = (outs I1);
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(OpAsmSetValueNameFn name) { name(getResult(), getLabelAttr()); }
  }];
}""")
    assert issubclass(dialect.op("d.global"), Symbol)
    assert "redefinition of symbol" in bench.error('"d.global"() <{sym_name = "a"}> : () -> ()\n' * 2)
    text = bench.use("d.split", "memref<i1>", "i1, i1") + '\n"d.id"() <{label = "x"}> : () -> i1'
    assert [line.partition(" = ")[0] for line in bench.lines(text)] == ["%0", "%low, %high", "%x"]
    assert [effect.kind for effect in own_effects(bench.parse(text).regions[0].entry.ops[1])] == ["read", "free"]


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ('let arguments = (ins I32:$a);\nlet assemblyFormat = "$b attr-dict";', 2, "expected variable '$b'"),
        ('let arguments = (ins AnyType:$a);\nlet assemblyFormat = "$a attr-dict";', 2, "cannot be inferred"),
        ('let summary = "x";\nlet arguments = (ins I32:$a, I32Attr:$a);', 2, "two fields named 'a'"),
        ('let summary = "x";\nlet arguments = (ins 3:$a);', 2, "must be a type, attribute or property constraint"),
        ("let results = (outs I32Attr:$a);", 1, "must be a type constraint"),
        ("let results = (ins I32:$a);", 1, "must have the form (outs ...)"),
        ("let arguments = (ins I32Attr);", 1, "needs a name"),
        ("let regions = (region VariadicRegion<AnyRegion>:$a, AnyRegion:$b);", 0, "only the last"),
        (
            'let arguments = (ins I32:$lhs); let traits = [AllTypesMatch<["lhs", "lsh"]>];',
            0,
            "'$lsh', which is not a field",
        ),
    ],
)
def test_a_mistake_is_an_error_at_its_line(bench, body, line, message):
    with pytest.raises(brogue.Error) as caught:
        bench.td(f'def BadOp : D_Op<"bad"> {{\n{body}\n}}')
    position = caught.value.diagnostics[0].position
    assert message in caught.value.message
    assert (position.file, position.line) == (str(bench.folder / "d.td"), bench.first_line + line)


def test_a_mistake_in_a_type_is_an_error_at_its_line(bench):
    with pytest.raises(brogue.Error, match="no parameter named 'b'") as caught:
        bench.td(
            'def T : TypeDef<D, "T"> { let mnemonic = "t"; let parameters = (ins "int":$a);\n'
            'let assemblyFormat = "$b"; }'
        )
    assert caught.value.diagnostics[0].position.line == bench.first_line + 1


def test_a_dialect_may_redefine_a_name_of_the_prelude(bench):
    bench.td('def AnyFloat : Type<F32.predicate, "my float">;\ndef FOp : D_Op<"f"> { let results = (outs AnyFloat); }')
    assert "must be my float, but got 'f64'" in bench.error(bench.use("d.f", "", "f64"))


def test_typed_bit_enums_of_mlir_15(bench):
    bench.td("""
def B : BitEnumAttr<I8, "B", "bits", [BitEnumAttrCaseBit<I8, "x", 2>]>;
def BOp : D_Op<"b"> { let arguments = (ins B:$b); let assemblyFormat = "$b attr-dict"; }""")
    assert bench.lines("d.b x", generic=True) == ['"d.b"() <{b = 4 : i8}> : () -> ()']
