"""How a project's C++ builds types and attributes, and what is said when it cannot."""

import pytest

import brogue
from brogue.cli.main import main

TD = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
def Loom : Dialect { let name = "loom"; let cppNamespace = "::loom"; let useDefaultTypePrinterParser = 0; }
def Loom_Weave : TypeDef<Loom, "Weave"> {
  let typeName = "loom.weave";
  let parameters = (ins ArrayRefParameter<"int64_t">:$threads);
  let skipDefaultBuilders = 1;
  let genVerifyDecl = 1;
  let builders = [TypeBuilder<(ins "::llvm::ArrayRef<int64_t>":$threads)>];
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
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "Loom.td").write_text(TD)
    (tmp_path / "Loom.cpp").write_text(CPP)
    context = brogue.Context()
    brogue.load_project(tmp_path, context)
    return lambda text: brogue.parse(text, context, strict=True)


def test_a_builder_does_not_hide_the_inherited_get_checked(read):
    assert "loom.spin !loom.weave<3>" in str(read("%0 = loom.spin !loom.weave<3>"))
    with pytest.raises(brogue.Error, match="no threads"):
        read("%0 = loom.spin !loom.weave<0>")


def test_an_error_says_why_a_type_was_kept_as_text(read):
    with pytest.raises(brogue.Error, match=r"was kept as text, as 'unravel' is not known \(.*Loom.cpp:8\)"):
        read("%0 = loom.spin !loom.weave<13>")


@pytest.mark.parametrize("has_input", [False, True])
def test_a_report_names_the_gap_in_a_dialects_parser(read, tmp_path, capsys, has_input):
    (tmp_path / "in.mlir").write_text("%0 = loom.spin !loom.weave<13>")
    main(["tblgen", "--report", "--project", str(tmp_path), *[str(tmp_path / "in.mlir")] * has_input])
    gaps = capsys.readouterr().out.partition("gaps in brogue")[2]
    assert f"'unravel' is not known ({tmp_path / 'Loom.cpp'}:8)" in gaps
