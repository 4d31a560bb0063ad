"""Less common ways in which projects use MLIR, those of its older releases too, on one small project."""

import pytest

import brogue

TD = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
def Loom : Dialect { let name = "loom"; let cppNamespace = "::loom"; let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = "::llvm::StringMap<std::shared_ptr<Bobbin>> bobbins; int firstTurn;";
}
def Loom_BobbinAttr : AttrDef<Loom, "Bobbin"> {
  let mnemonic = "bobbin";
  let parameters = (ins StringRefParameter<>:$name, "std::shared_ptr<Bobbin>":$state);
  let hasCustomAssemblyFormat = 1;
}
def Loom_KnotType : TypeDef<Loom, "Knot"> {
  let mnemonic = "knot";
  let typeName = "weaving.knot";
  let parameters = (ins DefaultValuedParameter<"Bobbin", "Bobbin{7}">:$bobbin);
  let assemblyFormat = "(`<` $bobbin^ `>`)?";
  let genVerifyDecl = 1;
}
def Loom_PlanType : TypeDef<Loom, "Plan"> {
  let mnemonic = "plan";
  let parameters = (ins "::mlir::Type":$input);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let builders = [TypeBuilder<(ins "unsigned":$width), "return $_get($_ctxt, IntegerType::get($_ctxt, width));">];
}
def Loom_RunOp : Op<Loom, "run", [FunctionOpInterface, NoTerminator]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<Loom_PlanType>:$function_type);
  let regions = (region AnyRegion:$body);
  let extraClassDeclaration = [{
    ::llvm::ArrayRef<Type> getArgumentTypes() {
      return static_cast<detail::PlanTypeStorage *>(getFunctionType().getImpl())->input;
    }
    ::llvm::ArrayRef<Type> getResultTypes() { return {}; }
  }];
}
def Loom_TagOp : Op<Loom, "tag", [PredOpTrait<"it is an index", CPred<"$kind.isIndex() && isFine(Gauge())">>]> {
  let arguments = (ins TypeAttr:$kind);
}
def Loom_ClothType : TypeDef<Loom, "Cloth", [ShapedTypeInterface]> {
  let mnemonic = "cloth";
  let parameters = (ins ArrayRefParameter<"int64_t">:$sizes, "::mlir::Type":$yarn);
  let assemblyFormat = "`<` `[` $sizes `]` $yarn `>`";
  let extraClassDeclaration = [{
    bool hasRank() const { return true; }
    ::llvm::ArrayRef<int64_t> getShape() const { return getSizes(); }
    ::mlir::Type getElementType() const { return getYarn(); }
  }];
}
def Loom_SpoolType : TypeDef<Loom, "Spool"> {
  let mnemonic = "spool";
  let parameters = (ins "::mlir::Type":$yarn);
  let assemblyFormat = "`<` custom<Yarn>($yarn) `>`";
}
def Loom_DyeOp : Op<Loom, "dye", [SameOperandsAndResultElementType, SameOperandsAndResultShape]> {
  let arguments = (ins AnyType:$input);
  let results = (outs AnyType:$output);
  let hasVerifier = 1;
}
class ByHand<string name, list<Trait> traits = []> : Op<Loom, name, traits> { let hasCustomAssemblyFormat = 1; }
def Loom_PickOp : ByHand<"pick"> { let arguments = (ins Variadic<Index>:$inputs, AffineMapAttr:$map); }
def Loom_WindOp : ByHand<"wind"> { let results = (outs AnyType:$output); }
def Loom_SignOp : ByHand<"sign"> { let arguments = (ins TypeAttr:$type); }
def Loom_WrapOp : ByHand<"wrap", [NoTerminator]> { let regions = (region AnyRegion:$body); }
def Loom_OldOp : ByHand<"old", [NoTerminator]> { let regions = (region AnyRegion:$body); }
def Loom_SizeOp : ByHand<"size"> { let arguments = (ins DenseI64ArrayAttr:$sizes); }
def Mill : Dialect { let name = "mill"; let cppNamespace = "::mill"; }
def Mill_ModuleOp : Op<Mill, "module">;
def Loom_EndOp : Op<Loom, "end", [Terminator]> { let assemblyFormat = "attr-dict"; }
def Loom_CutOp : Op<Loom, "cut", [Terminator]> { let assemblyFormat = "attr-dict"; }
def Loom_RowOp : Op<Loom, "row", [SingleBlockImplicitTerminator<"AnyEnd">]> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
}
#ifdef LOOM_WITH_TESTS
def Loom_TryOp : ByHand<"try", [NativeOpTrait<"Taut">]>;
#endif
"""
CPP = """
#include "Loom.cpp.inc"
#include "Traits.h"
#include "Far.h"
using namespace mlir;
using namespace loom;
namespace loom {
struct AnyEnd {
  static bool classof(Operation *op) { return isa<EndOp, CutOp>(op); }
  static StringLiteral getOperationName() { return EndOp::getOperationName(); }
};
struct PinType : Type::TypeBase<PinType, Type, TypeStorage, MemRefElementTypeInterface::Trait> { using Base::Base; };
struct Bobbin { int turns; };
struct Gauge { friend bool isFine(const Gauge &gauge); };
#include "Fragment.h.inc"
template <int N, typename T> int ranked(T) { return N; }
template <typename T> int ranked(const T &value) { return ranked<1>(value); }
bool isFine(const Gauge &) { return ranked(0) * loom::fromFragment() + aliased() + Far::commented() == 6; }
}
LogicalResult DyeOp::verify() {
  if (!MemRefType::isValidElementType(PinType::get(getContext()))) return emitOpError("has no pins");
  if (!isa<ModuleOp>((*this)->getParentOp())) return emitOpError("is not at the top");
  std::string name;
  llvm::raw_string_ostream out(name);
  getInput().printAsOperand(out, OpPrintingFlags().assumeVerified());
  if (getInput().getType().isIndex()) return emitOpError("cannot dye ") << name;
  return success();
}
void Loom::initialize() { int ten = 10; addOperations<>(); firstTurn = ten; }
Attribute BobbinAttr::parse(AsmParser &p, Type) {
  StringRef name;
  int ignored;
  if (p.parseLess() || p.parseKeyword(&name)) return {};
  p.parseOptionalInteger(ignored);
  if (p.parseGreater()) return {};
  auto *loom = p.getContext()->getLoadedDialect<Loom>();
  if (!loom->bobbins.count(name)) {
    loom->bobbins[name] = std::make_shared<Bobbin>();
    loom->bobbins[name]->turns = loom->firstTurn++;
  }
  return get(p.getContext(), name, loom->bobbins[name]);
}
void BobbinAttr::print(AsmPrinter &p) const {
  bool isShared = getContext()->getLoadedDialect<Loom>()->bobbins[getName()].get() == getState().get();
  p << "<" << getName() << " " << getState()->turns << (isShared ? "" : "copied") << ">";
}
LogicalResult KnotType::verify(function_ref<InFlightDiagnostic()> emitError, Bobbin bobbin) {
  return emitError() << name << " has " << bobbin.turns << " turns";
}
Type PlanType::parse(AsmParser &p) {
  unsigned width;
  if (p.parseLess() || p.parseInteger(width) || p.parseGreater()) return {};
  return getChecked(p.getEncodedSourceLoc(p.getNameLoc()), p.getContext(), width);
}
void PlanType::print(AsmPrinter &p) const { p << "<" << getInput().getIntOrFloatBitWidth() << ">"; }
LogicalResult PlanType::verify(function_ref<InFlightDiagnostic()> emitError, Type input) {
  if (input.isInteger(1)) return emitError() << name << " is too narrow";
  return success();
}
static ParseResult parseYarn(AsmParser &p, Type &yarn) {
  return succeeded(p.parseOptionalKeyword("bare")) ? ParseResult(success()) : p.parseType(yarn);
}
static void printYarn(AsmPrinter &p, Type yarn) { if (yarn) p << yarn; else p << "bare"; }
ParseResult PickOp::parse(OpAsmParser &p, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> names;
  Attribute map;
  return failure(p.parseAffineMapOfSSAIds(names, map, "map", state.attributes) ||
                 p.resolveOperands(names, p.getBuilder().getIndexType(), state.operands));
}
void PickOp::print(OpAsmPrinter &p) { p << "["; p.printAffineMapOfSSAIds(getMapAttr(), getInputs()); p << "]"; }
ParseResult WindOp::parse(OpAsmParser &p, OperationState &state) {
  return p.parseCustomTypeWithFallback(state.types.emplace_back(), [&](Type &type) -> ParseResult {
    type = p.getBuilder().getI8Type();
    return p.parseKeyword("byte");
  });
}
void WindOp::print(OpAsmPrinter &p) { if (getType().isInteger(8)) p << " byte"; else p << " " << getType(); }
ParseResult SignOp::parse(OpAsmParser &p, OperationState &state) {
  SmallVector<Type> inputs, results;
  SmallVector<DictionaryAttr> first, second;
  if (call_interface_impl::parseFunctionSignature(p, inputs, first, results, second)) return failure();
  state.addAttribute("type", TypeAttr::get(p.getBuilder().getFunctionType(inputs, results)));
  return success();
}
void SignOp::print(OpAsmPrinter &p) { p << " " << getType(); }
ParseResult WrapOp::parse(OpAsmParser &p, OperationState &state) {
  Block &block = state.addRegion()->emplaceBlock();
  return success(p.parseGenericOperation(&block, block.begin()) != nullptr);
}
void WrapOp::print(OpAsmPrinter &p) { p << " "; p.printGenericOp(&getBody().front().front()); }
ParseResult OldOp::parse(OpAsmParser &p, OperationState &state) {
  OpAsmParser::OperandType name;
  Type type;
  return failure(p.parseRegionArgument(name) || p.parseColonType(type) ||
                 p.parseRegion(*state.addRegion(), name, type));
}
void OldOp::print(OpAsmPrinter &p) {
  p << " ";
  p.printOperands(getBody().args_begin(), getBody().args_end());
  p << " : " << getBody().getArgument(0).getType() << " ";
  p.printRegion(getBody(), false);
}
ParseResult SizeOp::parse(OpAsmParser &p, OperationState &state) {
  DenseI64ArrayAttr sizes;
  if (parseDimensionList(p, sizes)) return failure();
  state.addAttribute("sizes", sizes);
  return success();
}
void SizeOp::print(OpAsmPrinter &p) { p << " "; printDimensionList(p, *this, getSizes()); }
#ifdef LOOM_WITH_TESTS
ParseResult TryOp::parse(OpAsmParser &p, OperationState &state) { return p.parseKeyword("me"); }
void TryOp::print(OpAsmPrinter &p) { p << " me"; }
#endif
"""
TRAITS = """
namespace mlir {
namespace OpTrait {
template <typename C> struct Taut : TraitBase<C, Taut> {};
}
}
"""
FAR = """
#include "Far.h"
namespace l = ::loom;
int l::aliased() { return 1; }
/*static*/ int loom::Far::commented() { return 2; }
"""
VALUES = """
%0:3 = builtin.unrealized_conversion_cast to index, index, !loom.cloth<[2] i8>
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loom") / "mlir"  # as in many projects, and not to be taken for MLIR's own
    folder.mkdir()
    (folder / "Traits.h").write_text(TRAITS)
    (folder / "Loom.td").write_text(TD)
    (folder / "Loom.cpp").write_text(CPP)
    (folder / "Fragment.h.inc").write_text("inline int fromFragment() { return 3; }")
    (folder / "Far.h").write_text("namespace loom {\nint aliased();\nstruct Far { static int commented(); };\n}")
    (folder / "Far.cpp").write_text(FAR)
    context = brogue.Context()
    brogue.load_project(folder, context)
    return lambda text: brogue.parse(VALUES + text, context, strict=True)


@pytest.mark.parametrize(
    ("text", "generic"),
    [
        ("loom.pick[%0#1 + symbol(%0#0), %0#1]", "(%0#1, %0#0) <{map = affine_map<(d0)[s0] -> (d0 + s0, d0)>}>"),
        ("loom.wind byte", "() -> i8"),
        ("loom.wind !loom.spool<bare>", "() -> !loom.spool<bare>"),
        ("loom.sign (i1, i2) -> i3", "type = (i1, i2) -> i3"),
        ('loom.wrap "loom.try"() : () -> ()', '"loom.wrap"() ({\n    "loom.try"()'),
        ("loom.old %arg0 : i4 {\n  }", "^bb0(%arg0: i4)"),
        ("loom.size 2x3", "array<i64: 2, 3>"),
        ("loom.size []", "array<i64>"),
        ('"loom.tag"() <{kind = index}> : () -> ()', "kind = index"),
        ("loom.row {\n  }", '"loom.end"'),
        ("loom.row {\n    loom.cut\n  }", '"loom.cut"'),
        ("loom.try me", '"loom.try"()'),
        ('"loom.dye"(%0#2) : (!loom.cloth<[2] i8>) -> tensor<?xi8>', "loom.dye"),
        ("module attributes {a.b = dense<[1, 2]> : !loom.cloth<[2] i8>} {\n  }", "[1, 2]> : !loom.cloth<[2] i8>"),
    ],
)
def test_it_prints_as_written(read, text, generic):
    module = read(text)
    assert text in str(module)
    assert generic in brogue.to_text(module, generic=True, local_scope=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("loom.wind !loom.plan<1>", "loom.plan is too narrow"),
        ('"loom.tag"() <{kind = i1}> : () -> ()', "failed to verify that it is an index"),
        (
            '"loom.run"() <{sym_name = "f", function_type = !loom.plan<8>}> ({^bb0(%a: i9):}) : () -> ()',
            r"entry block argument #0\('i9'\) must match",
        ),
        ('"loom.dye"(%0#1) : (index) -> index', "cannot dye %0#1"),
        ("loom.wind !loom.knot", "weaving.knot has 7 turns"),
        ("loom.wind i8", "expected 'byte'"),
        ('"loom.dye"(%0#2) : (!loom.cloth<[2] i8>) -> tensor<2xi9>', "requires the same element type"),
        ('"loom.dye"(%0#2) : (!loom.cloth<[2] i8>) -> tensor<3xi8>', "requires the same shape"),
        ('"loom.try"() {a = dense<[1]> : !loom.cloth<[2] i8>} : () -> ()', r"\(\[1\]\) does not match type"),
    ],
)
def test_it_is_rejected(read, text, message):
    with pytest.raises(brogue.Error, match=message):
        read(text)


def test_a_dialect_keeps_its_fields_for_one_file(read):
    first = read("module attributes {a.a = [#loom.bobbin<x>, #loom.bobbin<y>, #loom.bobbin<x>]} {}")
    assert "[#loom.bobbin<x 10>, #loom.bobbin<y 11>, #loom.bobbin<x 10>]" in str(first)
    assert "#loom.bobbin<y 10>" in str(read("module attributes {a.a = #loom.bobbin<y>} {}"))
