"""How a project's classes of ops, types and attributes are put together, on a project of one dialect."""

import pytest

import brogue

TD = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
def Yard_Dialect : Dialect {
  let name = "yard"; let cppNamespace = "::yard"; let useDefaultAttributePrinterParser = 1;
}
def Plank : TypeDef<Yard_Dialect, "Plank", [], "::yard::WoodType"> {
  let typeName = "yard.plank";
  let parameters = (ins "unsigned":$length);
  let genStorageClass = 0;
}
def Wood : Type<CPred<"::llvm::isa<::yard::WoodType>($_self)">, "wood", "::yard::WoodType">;
def Cut : AttrDef<Yard_Dialect, "Cut", [TypedAttrInterface]> {
  let mnemonic = "cut";
  let parameters = (ins "unsigned":$length);
  let assemblyFormat = "`<` $length `>`";
  let skipDefaultBuilders = 1;
  let builders = [AttrBuilder<(ins "unsigned":$length), [{ return $_get($_ctxt, length & ~1u); }]>];
  let extraClassDeclaration = [{ ::mlir::Type getType() { return PlankType::get(getContext(), getLength()); } }];
}
def Hidden : NativeOpTrait<"Hidden"> { let cppNamespace = "::yard"; }
def SawOp : Op<Yard_Dialect, "saw", [Hidden]> {
  let results = (outs Wood:$wood);
  let assemblyFormat = "type($wood) attr-dict";
  let hasVerifier = 1;
}
def GateOp : Op<Yard_Dialect, "gate"> { let arguments = (ins AnyAttr:$place); let hasCustomAssemblyFormat = 1; }
def NoteOp : Op<Yard_Dialect, "note"> { let arguments = (ins AnyAttr:$place); let hasCustomAssemblyFormat = 1; }
def PortOp : Op<Yard_Dialect, "port"> { let arguments = (ins AnyAttr:$place); let hasCustomAssemblyFormat = 1; }
def Sized : TypeInterface<"Sized"> {
  let cppNamespace = "::yard";
  let methods = [InterfaceMethod<"", "unsigned", "getSize">];
}
def WeighOp : Op<Yard_Dialect, "weigh"> {
  let arguments = (ins TypeAttrOf<Sized>:$type); let assemblyFormat = "$type attr-dict"; let hasVerifier = 1;
}
def Tag : AttrDef<Yard_Dialect, "Tag"> {
  let mnemonic = "tag"; let parameters = (ins "unsigned":$number); let hasCustomAssemblyFormat = 1;
}
def LabelOp : Op<Yard_Dialect, "label"> { let arguments = (ins Tag:$tag); let hasCustomAssemblyFormat = 1; }
def ShedOp : Op<Yard_Dialect, "shed", [DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockNames"]>]> {
  let arguments = (ins Variadic<I8>:$tools);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}
def ProbeOp : Op<Yard_Dialect, "probe"> { let assemblyFormat = "attr-dict"; let hasVerifier = 1; }
"""
HEADER = """
namespace yard {
namespace detail { struct WoodStorage; }
class WoodType : public mlir::Type::TypeBase<WoodType, mlir::Type, detail::WoodStorage> {
public:
  static bool classof(mlir::Type type) { return llvm::isa<PlankType>(type); }
  static mlir::Type parse(mlir::AsmParser &parser);
  void print(mlir::AsmPrinter &printer) const;
  bool isLong() const;
};
class NailOp : public mlir::Op<NailOp, mlir::OpTrait::NOperands<2>::Impl, mlir::OpTrait::OneResult,
                               mlir::OpTrait::ZeroRegions, mlir::MemoryEffectOpInterface::Trait> {
public:
  using Op::Op;
  static llvm::StringRef getOperationName() { return "yard.nail"; }
  static mlir::ParseResult parse(mlir::OpAsmParser &parser, mlir::OperationState &state);
  void print(mlir::OpAsmPrinter &p) { p << " " << getOperand(0) << " to " << getOperand(1); }
  mlir::LogicalResult verify();
  void getEffects(llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &) {}
};
template <typename Op> class Hidden : public mlir::OpTrait::TraitBase<Op, Hidden> {
  static mlir::LogicalResult verifyTrait(mlir::Operation *op) { return op->emitError("is private"); }
};
}
"""
SOURCE = """
#include "yard/Yard.h"
using namespace mlir;
using namespace yard;
#define GET_TYPEDEF_CLASSES
#define GET_ATTRDEF_CLASSES
#define GET_OP_CLASSES
#include "yard/Yard.cpp.inc"
void YardDialect::initialize() { allowUnknownOperations(); }
struct yard::detail::WoodStorage : TypeStorage { bool isLong; };
struct yard::detail::PlankTypeStorage : detail::WoodStorage {
  using KeyTy = unsigned;
  PlankTypeStorage(unsigned length) { isLong = length > 9; }
  static PlankTypeStorage *construct(TypeStorageAllocator &, KeyTy key) { return new PlankTypeStorage(key); }
};
bool WoodType::isLong() const { return getImpl()->isLong; }
Type WoodType::parse(AsmParser &parser) {
  unsigned length;
  if (parser.parseKeyword("plank") || parser.parseLess() || parser.parseInteger(length) || parser.parseGreater())
    return {};
  return PlankType::get(parser.getContext(), length);
}
void WoodType::print(AsmPrinter &printer) const { printer << "plank<" << cast<PlankType>(*this).getLength() << ">"; }
Type YardDialect::parseType(DialectAsmParser &parser) const { return WoodType::parse(parser); }
void YardDialect::printType(Type type, DialectAsmPrinter &printer) const { cast<WoodType>(type).print(printer); }
LogicalResult SawOp::verify() {
  if (getType().isLong())
    return emitOpError("is too long");
  return success();
}
ParseResult GateOp::parse(OpAsmParser &parser, OperationState &state) {
  state.addAttribute("place", parser.getEncodedSourceLoc(parser.getNameLoc()));
  return success();
}
void GateOp::print(OpAsmPrinter &printer) {}
static ParseResult parsePlace(OpAsmParser &parser, OperationState &state) {
  std::optional<Location> place;
  if (parser.parseKeyword("at") || parser.parseOptionalLocationSpecifier(place))
    return failure();
  state.addAttribute("place", place.value_or(UnknownLoc::get(parser.getContext())));
  return success();
}
ParseResult NoteOp::parse(OpAsmParser &parser, OperationState &state) { return parsePlace(parser, state); }
ParseResult PortOp::parse(OpAsmParser &parser, OperationState &state) { return parsePlace(parser, state); }
void NoteOp::print(OpAsmPrinter &printer) { printer << " at " << getPlace(); }
void PortOp::print(OpAsmPrinter &printer) {
  printer << " at";
  printer.printOptionalLocationSpecifier(cast<LocationAttr>(getPlace()));
}
ParseResult NailOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> parts(2);
  state.addTypes(parser.getBuilder().getI8Type());
  return failure(parser.parseOperand(parts[0]) || parser.parseKeyword("to") || parser.parseOperand(parts[1]) ||
                 parser.resolveOperands(parts, state.types[0], state.operands));
}
LogicalResult NailOp::verify() {
  return getOperand(0).getDefiningOp<NailOp>() ? emitOpError("is nailed twice") : success();
}
Attribute TagAttr::parse(AsmParser &parser, Type) {
  unsigned number;
  if (parser.parseLess() || parser.parseInteger(number) || parser.parseGreater())
    return {};
  return get(parser.getContext(), number);
}
void TagAttr::print(AsmPrinter &p) const { p << (getNumber() == 7 ? "<?" : "<") << getNumber() % 10 << ">"; }
ParseResult LabelOp::parse(OpAsmParser &parser, OperationState &state) {
  state.addAttribute("tag", TagAttr::parse(parser, {}));
  return success();
}
void LabelOp::print(OpAsmPrinter &p) { getTag().print(p); }
ParseResult ShedOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> tools;
  return failure(parser.parseOperandList(tools) || parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.resolveOperands(tools, parser.getBuilder().getI8Type(), state.operands) ||
                 parser.parseRegion(*state.addRegion()));
}
void ShedOp::print(OpAsmPrinter &printer) {
  printer << " " << getTools().take_front(2);
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs(), {"secret"});
  while ((*this)->hasAttr("endless")) {}
  printer.printRegion(getBody());
}
void ShedOp::getAsmBlockNames(OpAsmSetBlockNameFn name) {
  for (Block &block : getBody())
    name(&block, "back room");
}
LogicalResult WeighOp::verify() {
  unsigned size = cast<Sized>(getType()).getSize();
  return size > 40 ? emitError() << "weighs " << size : success();
}
"""
MODELS = """
namespace tools {
template <typename T> struct ByWidth : yard::Sized::ExternalModel<ByWidth<T>, T> {
  unsigned getSize(mlir::Type type) const { return mlir::cast<T>(type).getWidth(); }
};
}
"""
EXTENSION = """
#include "tools/All.h"
namespace tools {
void extend(mlir::DialectRegistry &registry) {
  registry.addExtension(+[](mlir::MLIRContext *context, mlir::BuiltinDialect *dialect) {
    mlir::IntegerType::attachInterface<Unheard, ByWidth<mlir::IntegerType>>(*context);
    mlir::Float64Type::attachInterface<
        ByWidth<mlir::FloatType>>(*context);
    dialect->declarePromisedInterface<yard::Sized, mlir::IndexType>();
  });
}
struct Unheard : vendor::Interface::ExternalModel<Unheard, mlir::IntegerType> {};
}
"""
HELPERS = """
struct Span { int first; int last = first + 2; Span(int start) : first(start) {} virtual ~Span() {} };
template <typename T, typename = void> struct HasLast : std::false_type {};
template <typename T>
struct HasLast<T, std::void_t<decltype(std::declval<T>().last)>> : std::true_type {};
struct Bare { int first; };
struct Five { operator unsigned() const { return 5; } };
struct Cursor : llvm::indexed_accessor_iterator<Cursor, int, int> {
  Cursor(int from, int at) : llvm::indexed_accessor_iterator<Cursor, int, int>(from, at) {}
  int operator*() const { return getBase() + getIndex(); }
};
struct Three { Cursor begin() const { return Cursor(5, 0); } Cursor end() const { return Cursor(5, 3); } };
static void shout(SmallVectorImpl<char> &text) { text.push_back('!'); }
int count(Bare &bare, ArrayRef<int> more = {});
int count(Bare &bare, ArrayRef<int> more) { return more.size(); }
"""


@pytest.fixture
def yard(bench):
    def context(probe="0"):
        verifier = f"LogicalResult ProbeOp::verify() {{ return emitError() << [] {{ {probe} }}(); }}\n"
        bench.write("p/include/yard/Yard.td", TD)
        bench.write("p/include/yard/Yard.h", HEADER)
        bench.write("p/lib/Yard.cpp", SOURCE + HELPERS + verifier)
        bench.write("p/include/tools/Models.h", MODELS)
        bench.write("p/include/tools/All.h", '#include "tools/Models.h"')
        bench.write("p/lib/Extension.cpp", EXTENSION)
        bench.context = brogue.Context()
        brogue.load_project(bench.folder / "p", bench.context)
        return bench

    return context


def test_a_format_uses_the_syntax_and_the_storage_of_a_base_class(yard):
    bench = yard()
    assert bench.lines("%0 = yard.saw !yard.plank<3>") == ["%0 = yard.saw plank<3>"]
    assert bench.unchecked("%0 = yard.saw plank<3>") == {}
    assert bench.error("%0 = yard.saw plank<10>") == "'yard.saw' op is too long"


def test_an_attribute_goes_through_its_builder_and_derives_its_type(yard):
    assert yard().lines('"yard.other"() {a = #yard.cut<5>} : () -> ()') == [
        '"yard.other"() {a = #yard.cut<4> : !yard.plank<4>} : () -> ()'
    ]


def test_a_stored_location_is_debug_information(yard):
    bench = yard()
    first, moved = (brogue.to_text(bench.parse(text), generic=True) for text in ("yard.gate", "\n  yard.gate"))
    assert first == moved
    assert bench.parse("\n  yard.gate").regions[0].entry.first_op.place.position().line == 2


def test_a_stated_location_is_kept_unless_its_printer_takes_it_for_debug_information(yard):
    bench = yard()
    for options in ({}, {"generic": True}):
        assert '"drawing":4:2' in brogue.to_text(bench.parse('yard.note at loc("drawing":4:2)'), **options)
    port = bench.parse('yard.port at loc("drawing":4:2)')
    assert "drawing" not in brogue.to_text(port, generic=True)
    assert "drawing" in brogue.to_text(port, generic=True, debug_info=True)


def test_a_term_keeps_its_text_if_its_printer_would_lose_it(yard):
    bench = yard()
    for given, printed in (("0x3", "3"), ("7", "7"), ("12", "12")):
        assert f"#yard.tag<{printed}>" in bench.lines(f'"yard.other"() {{a = #yard.tag<{given}>}} : () -> ()')[0]


def test_a_term_keeps_its_text_if_an_op_calls_its_parser(yard):
    bench = yard()
    printed = ["yard.label<3>", *(f'"yard.label"() <{{tag = #yard.tag<{each}>}}> : () -> ()' for each in (7, 12))]
    assert bench.lines("yard.label<3>\nyard.label<7>\nyard.label<12>") == printed


def test_an_op_is_generic_if_its_printer_would_lose_something(yard):
    bench = yard()
    uses = ["%0, %0 attributes {open} {}", "%0, %0, %0 {}", "attributes {secret} {}", "%0 {}"]
    lines = bench.lines('%0 = "yard.other"() : () -> i8\n' + "".join(f"yard.shed {each}\n" for each in uses))
    assert [line.startswith('"') for line in lines if "shed" in line] == [False, True, True, False]
    with pytest.raises(brogue.Error, match="'ShedOp::print' .* went past the limit"):
        bench.lines("yard.shed attributes {endless} {}")


def test_an_op_may_have_no_record(yard):
    bench, start = yard(), '%0 = "yard.other"() : () -> i8\n'
    assert bench.lines(start + "%1 = yard.nail %0 to %0")[1] == "%1 = yard.nail %0 to %0"
    assert bench.error(start + "%1 = yard.nail %0 to %0\nyard.nail %1 to %0") == "'yard.nail' op is nailed twice"
    assert "expected 2 operands" in bench.error(start + '"yard.nail"(%0) : (i8) -> i8')
    assert bench.unchecked(start + "%1 = yard.nail %0 to %0").keys() <= {"yard.other"}


def test_blocks_are_named_and_stay_apart(yard):
    bench = yard()
    lines = bench.lines("yard.shed {\n^a(%x: i1):\ncf.br ^b\n^b:\ncf.br ^b\n}")
    assert lines[1:4] == [
        "^back_room(%arg0: i1):",
        "cf.br ^back_room_3",
        "^back_room_3:  // 2 preds: ^back_room, ^back_room_3",
    ]
    assert bench.lines("\n".join(lines)) == lines


def test_an_interface_is_attached_from_outside(yard):
    bench = yard()
    assert bench.unchecked("yard.weigh i8") == {}
    assert [bench.error(f"yard.weigh {each}") for each in ("i41", "f64")] == ["weighs 41", "weighs 64"]
    assert "failed to satisfy constraint" in bench.error("yard.weigh f32")
    assert "Sized" in bench.unchecked("yard.weigh index")["yard.weigh"][0]


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ("Span span(3); return span.last;", "5"),
        ("return HasLast<Span>::value * 10 + HasLast<Bare>::value;", "10"),
        ("int sum = 0; for (int each : Three()) sum += each; return sum;", "18"),
        ('SmallString<8> text("ho"); shout(text); return std::string(text);', "ho!"),
        ("std::function<int(int)> f = [&](int n) { return n ? n * f(n - 1) : 1; }; return std::invoke(f, 4);", "24"),
        ("Bare bare; return count(bare);", "0"),
        ("Bare bare; llvm::Repeated<int> sevens(3, 7); return count(bare, sevens) * sevens[2];", "21"),
        ("MLIRContext *context = nullptr; return CutAttr::get(context, Five()).getLength();", "4"),
    ],
)
def test_constructs(yard, probe, message):
    assert yard(probe).error("yard.probe") == message
