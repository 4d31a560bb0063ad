"""Types that C++ fills in later, operand ranges that know their place, and visibility that a printer implies."""

import pytest

import brogue

TD = """
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
def Knot_Dialect : Dialect { let name = "knot"; let cppNamespace = "::knot"; let useDefaultTypePrinterParser = 1; }
def Knot_Loop : TypeDef<Knot_Dialect, "Loop"> {
  let mnemonic = "loop";
  let parameters = (ins StringRefParameter<"">:$name);
  let genStorageClass = 0;
  let hasCustomAssemblyFormat = 1;
}
def Knot_Taut : TypeInterface<"Taut"> { let cppNamespace = "::knot"; }
def Knot_Slack : TypeInterface<"Slack"> { let cppNamespace = "::knot"; }
def Knot_HoldOp : Op<Knot_Dialect, "hold"> { let results = (outs Knot_Taut); }
def Knot_Twist : I32BitEnumAttr<"Twist", "", [I32BitEnumAttrCaseNone<"flat">, I32BitEnumAttrCaseBit<"left", 0>]> {
  let cppNamespace = "::knot";
}
def Knot_TieOp : Op<Knot_Dialect, "tie"> {
  let arguments = (ins OptionalAttr<StrAttr>:$sym_visibility, Knot_Twist:$twist);
  let assemblyFormat = "custom<Seen>($sym_visibility) $twist attr-dict";
}
def Knot_WeighOp : Op<Knot_Dialect, "weigh"> { let hasVerifier = 1; }
def Knot_PullOp : Op<Knot_Dialect, "pull"> {
  let arguments = (ins AnyType:$first, Variadic<AnyType>:$rest);
  let hasVerifier = 1;
}
"""
CPP = """
#define GET_TYPEDEF_CLASSES
#include "knot/Knot.cpp.inc"
#define GET_OP_CLASSES
using namespace mlir;
namespace knot {
namespace detail {
struct LoopTypeStorage : TypeStorage {
  using KeyTy = StringRef;
  LoopTypeStorage(StringRef name) : name(name) {}
  static LoopTypeStorage *construct(TypeStorageAllocator &a, const KeyTy &key) {
    return new (a.allocate<LoopTypeStorage>()) LoopTypeStorage(key);
  }
  LogicalResult mutate(TypeStorageAllocator &, Type given) {
    if (inside && inside != given) return failure();
    inside = given;
    return success();
  }
  StringRef name;
  Type inside;
};
}
Type LoopType::parse(AsmParser &p) {
  StringRef name;
  Type inside;
  if (p.parseLess() || p.parseKeyword(&name)) return {};
  LoopType loop = get(p.getContext(), name);
  auto guard = p.tryStartCyclicParse(loop);
  if (succeeded(guard)) {
    if (p.parseEqual() || p.parseType(inside) || isa<Taut>(inside)) return {};
    if (failed(loop.fill(inside))) {
      p.emitError(p.getNameLoc(), "tied twice");
      return {};
    }
  }
  return p.parseGreater() ? Type() : Type(loop);
}
LogicalResult LoopType::fill(Type inside) { return Base::mutate(inside); }
void LoopType::print(AsmPrinter &p) const {
  p << "<" << getImpl()->name;
  auto guard = p.tryStartCyclicPrint(*this);
  if (succeeded(guard)) p << " = " << getImpl()->inside;
  p << ">";
}
static ParseResult parseSeen(OpAsmParser &p, StringAttr &seen) {
  StringRef word;
  if (succeeded(p.parseOptionalKeyword(&word, {"public", "private"}))) seen = p.getBuilder().getStringAttr(word);
  return success();
}
static void printSeen(OpAsmPrinter &p, Operation *, StringAttr seen) {
  if (seen) p << seen.getValue(); else p << "public";
}
static llvm::cl::opt<int> slack("slack", llvm::cl::desc("how loose"), llvm::cl::init(7));
static llvm::DenseSet<int> unused;
static int ensureTerminator() { return unused.size(); }
LogicalResult WeighOp::verify() {
  auto handle = (*this)->getAttrOfType<DenseResourceElementsAttr>("load").getRawHandle();
  DataLayout layout = DataLayout::closest(*this);
  Type index = IndexType::get(getContext());
  return emitError() << handle.getKey() << " " << handle.getBlob()->getData().size() << " "
      << layout.getTypeSize(index).getFixedValue() << " " << layout.getTypePreferredAlignment(index);
}
LogicalResult PullOp::verify() {
  OperandRange rest = getRestMutable().slice(1, 1);
  SmallVector<int> order = {1, 2, 3, 4};
  std::rotate(order.rbegin(), order.rbegin() + 1, order.rend() - 1);
  auto [mine, theirs] = llvm::mismatch(order, SmallVector<int>{1, 4, 9});
  int loose = slack;
  return emitError() << getRest().getBeginOperandIndex() << " " << rest.getBeginOperandIndex() << " "
      << (&getRestMutable()[0] == &(*this)->getOpOperand(1) ? "same " : "other ") << order << " " << *theirs << " "
      << loose << " " << ensureTerminator() << " " << mlir::parseType("i7", getContext());
}
}
"""
MODELS = """
namespace knot {
struct SlackModel : Slack::ExternalModel<SlackModel, mlir::IndexType> {};
struct TautModel : Taut::ExternalModel<TautModel, mlir::IndexType> {};
}
"""
ATTACH = """
#include "knot/Models.h"
namespace knot {
void attach(mlir::MLIRContext &context) {
  mlir::IndexType::attachInterface<SlackModel>(context);
  mlir::IndexType::attachInterface<TautModel>(context);
}
}
"""


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    (root / "knot").mkdir()
    (root / "knot/Knot.td").write_text(TD)
    (root / "knot/Knot.cpp").write_text(CPP)
    (root / "knot/Models.h").write_text(MODELS)
    (root / "knot/Attach.cpp").write_text(ATTACH)
    context = brogue.Context(allow_unregistered=True)
    brogue.load_project(root, context)
    return context


def declaring(*types):
    return f"func.func private @f({', '.join(types)})"


def test_a_type_holds_itself(context):
    text = declaring("!knot.loop<a = tuple<i8, !knot.loop<a>>>")
    assert text in str(brogue.parse(text, context, strict=True))


def test_a_parser_finds_no_interface_on_an_unregistered_type(context):
    text = declaring("!knot.loop<c =  !other.thing>")
    assert "<c = !other.thing>" in str(brogue.parse(text, context))


def test_a_model_is_attached_in_another_file(context):
    assert "index" in str(brogue.parse('"knot.hold"() : () -> index', context, strict=True))
    with pytest.raises(brogue.Error, match="must be Taut"):
        brogue.parse('"knot.hold"() : () -> f32', context)


def test_a_name_has_one_meaning_in_each_file(context):
    first, second = (brogue.parse(declaring(f"!knot.loop<b = {each}>"), context) for each in ("i8", "f32"))
    assert "<b = i8>" in str(first) and "<b = f32>" in str(second)
    with pytest.raises(brogue.Error, match="tied twice"):
        brogue.parse(declaring("!knot.loop<b = i8>", "!knot.loop<b = f32>"), context)


@pytest.mark.parametrize(("written", "stated"), [("", None), ("public", None), ("private", '"private"')])
def test_an_implied_visibility_reads_back(context, written, stated):
    module = brogue.parse(f"knot.tie {written} flat", context)
    assert f'knot.tie {written or "public"} "flat"' in str(module)
    found = module.regions[0].entry.first_op.get_attribute("sym_visibility")
    assert (None if found is None else str(found)) == stated


def test_a_verifier_sees_a_blob_and_the_layout(context):
    text = """
    module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32, i32 = dense<[32, 128]> : vector<2xi64>>} {
      "knot.weigh"() {load = dense_resource<rope> : tensor<3xi8>} : () -> ()
    }
    {-# dialect_resources: {builtin: {rope: "0x010000000102FF"}} #-}"""
    with pytest.raises(brogue.Error, match="rope 3 2 16"):
        brogue.parse(text, context, strict=True)


def test_ranges_and_options(context):
    text = '%0 = arith.constant 0 : i8\n"knot.pull"(%0, %0, %0) : (i8, i8, i8) -> ()'
    with pytest.raises(brogue.Error, match="1 2 same 1, 4, 2, 3 9 7 0 'i7'"):
        brogue.parse(text, context, strict=True)
