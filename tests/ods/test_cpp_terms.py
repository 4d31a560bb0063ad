"""How a project's C++ builds types and attributes, and what is said when it cannot."""

import pytest

import brogue
from brogue.cli.main import main

TD = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
def Loom : Dialect {
  let name = "loom";
  let cppNamespace = "::loom";
  let useDefaultTypePrinterParser = 0;
  let useDefaultAttributePrinterParser = 1;
}
def Loom_Weave : TypeDef<Loom, "Weave"> {
  let typeName = "loom.weave";
  let parameters = (ins ArrayRefParameter<"int64_t">:$threads);
  let skipDefaultBuilders = 1;
  let genVerifyDecl = 1;
  let builders = [TypeBuilder<(ins "::llvm::ArrayRef<int64_t>":$threads)>];
}
def Loom_Dye : AttrDef<Loom, "Dye"> {
  let mnemonic = "dye";
  let parameters = (ins "unsigned":$depth);
  let assemblyFormat = "`<` $depth `>`";
  let skipDefaultBuilders = 1;
  let genVerifyDecl = 1;
  let builders = [AttrBuilder<(ins "unsigned":$depth)>];
}
def Taut : OpInterface<"Taut"> {
  let cppNamespace = "::loom";
  let methods = [InterfaceMethod<"", "int", "getTension">];
}
def Loom_PullOp : Op<Loom, "pull", [DeclareOpInterfaceMethods<Taut>]> {
  let arguments = (ins OptionalAttr<TypeAttr>:$cloth, OptionalAttr<AffineMapAttr>:$map);
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}
def Loom_SpinOp : Op<Loom, "spin"> {
  let results = (outs AnyType:$cloth);
  let hasCustomAssemblyFormat = 1;
}
"""
CPP = """\
#include "Loom.cpp.inc"
using namespace mlir;
using namespace loom;
Type Loom::parseType(DialectAsmParser &parser) const {
  SmallVector<int64_t> threads(1);
  if (parser.parseKeyword("weave") || parser.parseLess() || parser.parseInteger(threads[0]) || parser.parseGreater())
    return {};
  if (threads[0] == 13) threads[0] = unravel();
  return parser.getChecked<WeaveType>(parser.getContext(), threads);
}
void Loom::printType(Type type, DialectAsmPrinter &p) const {
  p << "weave<" << cast<WeaveType>(type).getThreads()[0] << ">";
}
WeaveType WeaveType::get(MLIRContext *context, ArrayRef<int64_t> threads) { return Base::get(context, threads); }
LogicalResult WeaveType::verify(function_ref<InFlightDiagnostic()> emitError, ArrayRef<int64_t> threads) {
  if (threads[0] == 0) return emitError() << "no threads";
  return success();
}
ParseResult SpinOp::parse(OpAsmParser &parser, OperationState &state) {
  Type type;
  if (parser.parseType(type) || cast<WeaveType>(type).getThreads().empty()) return failure();
  state.addTypes(type);
  return success();
}
void SpinOp::print(OpAsmPrinter &p) { p << " " << getCloth().getType(); }
DyeAttr DyeAttr::get(MLIRContext *context, unsigned depth) { return depth ? Base::get(context, depth) : DyeAttr(); }
DyeAttr DyeAttr::getChecked(function_ref<InFlightDiagnostic()> emitError, MLIRContext *context, unsigned depth) {
  return failed(verify(emitError, depth)) ? DyeAttr() : get(context, depth);
}
LogicalResult DyeAttr::verify(function_ref<InFlightDiagnostic()> emitError, unsigned depth) {
  if (!depth) return emitError() << "too pale";
  return success();
}
struct Soaks : VerifiableTensorEncoding::ExternalModel<Soaks, DyeAttr> {
  LogicalResult verifyEncoding(Attribute dye, ArrayRef<int64_t> shape, Type,
                               function_ref<InFlightDiagnostic()> emitError) const {
    if (cast<DyeAttr>(dye).getDepth() < shape.size()) return emitError() << "does not soak through";
    return success();
  }
};
void attach(MLIRContext *context) { DyeAttr::attachInterface<Soaks>(*context); }
int PullOp::getTension() { return 5; }
LogicalResult PullOp::verify() { BODY }
"""
BUILT = "int loom::Taut::getTension() { return getImpl()->getTension(getImpl(), getOperation()); }"


@pytest.fixture
def read(tmp_path):
    def read(text, body="return success();"):
        (tmp_path / "Loom.td").write_text(TD)
        (tmp_path / "Loom.cpp").write_text(CPP.replace("BODY", body))
        (tmp_path / "Taut.cpp.inc").write_text(f"namespace loom {{}}\n{BUILT}")
        context = brogue.Context()
        brogue.load_project(tmp_path, context)
        return brogue.parse(text, context, strict=True)

    return read


def test_a_builder_does_not_hide_the_inherited_get_checked(read):
    assert "loom.spin !loom.weave<3>" in str(read("%0 = loom.spin !loom.weave<3>"))
    with pytest.raises(brogue.Error, match="no threads"):
        read("%0 = loom.spin !loom.weave<0>")


def test_an_error_says_why_a_type_was_kept_as_text(read):
    with pytest.raises(brogue.Error, match=r"was kept as text, as 'unravel' is not known \(.*Loom.cpp:8\)"):
        read("%0 = loom.spin !loom.weave<13>")


@pytest.mark.parametrize("has_input", [False, True])
def test_a_report_names_the_gap_in_a_dialects_parser(read, tmp_path, capsys, has_input):
    read("")
    (tmp_path / "in.mlir").write_text("%0 = loom.spin !loom.weave<13>")
    main(["tblgen", "--report", "--project", str(tmp_path), *[str(tmp_path / "in.mlir")] * has_input])
    gaps = capsys.readouterr().out.partition("gaps in brogue")[2]
    assert f"'unravel' is not known ({tmp_path / 'Loom.cpp'}:8)" in gaps


def test_a_format_calls_the_checked_builder(read):
    with pytest.raises(brogue.Error, match="too pale"):
        read("loom.pull {x = #loom.dye<0>}")


def test_an_external_model_checks_a_tensors_encoding(read):
    assert "tensor<2xf32, #loom.dye<1>>" in str(read("loom.pull {cloth = tensor<2xf32, #loom.dye<1>>}"))
    with pytest.raises(brogue.Error, match="does not soak through"):
        read("loom.pull {cloth = tensor<2x2xf32, #loom.dye<1>>}")


# The attributes of an op, the statements of its verifier, and what these say.
SAYINGS = {
    "a build's own interface methods": ("", "auto said = cast<Taut>(getOperation()).getTension();", "5"),
    "the dialect of a type that is text": (
        "cloth = !loom.weave<13>",
        "auto said = getCloth()->getDialect().getNamespace();",
        "loom",
    ),
    "an unnamed struct with a reference": (
        "",
        """int a = 1, b = 2;
        struct { int by; int &number; } steps[] = {{10, a}, {20, b}};
        for (auto each : steps) each.number += each.by;
        int said = a * 100 + b;""",
        "1122",
    ),
    "a set from a range": (
        "",
        """static constexpr StringLiteral words[] = {"warp", "weft", "warp"};
        llvm::StringSet<> set(llvm::from_range, words);
        auto said = set.size() * 10 + set.contains("weft");""",
        "21",
    ),
    "parts of a map replaced at once": (
        "map = affine_map<(d0, d1) -> (d0 floordiv 2 + d1, d0)>",
        """auto d0 = getAffineDimExpr(0, getContext()), d1 = getAffineDimExpr(1, getContext());
        DenseMap<AffineExpr, AffineExpr> parts;
        parts[d0.floorDiv(2)] = d1;
        parts[d1] = d0;
        auto said = AffineMapAttr::get(getMap()->replace(parts, 3, 0));""",
        "affine_map<(d0, d1, d2) -> (d0 + d1, d0)>",
    ),
}


@pytest.mark.parametrize("case", SAYINGS)
def test_what_a_verifier_sees(read, case):
    attributes, statements, said = SAYINGS[case]
    with pytest.raises(brogue.Error) as caught:
        read(f"loom.pull {{{attributes}}}", f"{statements} return emitError() << said;")
    assert caught.value.message == said


def test_the_diagnostic_engine_starts_an_error(read):
    body = 'getContext()->getDiagEngine().emit(getLoc(), DiagnosticSeverity::Error) << "frayed"; return failure();'
    with pytest.raises(brogue.Error, match="frayed"):
        read("loom.pull", body)
