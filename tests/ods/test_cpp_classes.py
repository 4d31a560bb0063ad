"""How a project's classes of ops, types and attributes are put together, on a project of one dialect."""

import pytest

import brogue

TD = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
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
"""
HELPERS = """
struct Span { int first; int last = first + 2; Span(int start) : first(start) {} virtual ~Span() {} };
template <typename T, typename = void> struct HasLast : std::false_type {};
template <typename T>
struct HasLast<T, std::void_t<decltype(std::declval<T>().last)>> : std::true_type {};
struct Bare { int first; };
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


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ("Span span(3); return span.last;", "5"),
        ("return HasLast<Span>::value * 10 + HasLast<Bare>::value;", "10"),
        ("int sum = 0; for (int each : Three()) sum += each; return sum;", "18"),
        ('SmallString<8> text("ho"); shout(text); return std::string(text);', "ho!"),
        ("std::function<int(int)> f = [&](int n) { return n ? n * f(n - 1) : 1; }; return std::invoke(f, 4);", "24"),
        ("Bare bare; return count(bare);", "0"),
    ],
)
def test_constructs(yard, probe, message):
    assert yard(probe).error("yard.probe") == message
