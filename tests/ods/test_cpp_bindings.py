"""What a project's C++ sees of native properties, effects, call graphs and built-in dialects."""

import pytest

import brogue

TD = """
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Kiln : Dialect { let name = "kiln"; let cppNamespace = "::kiln"; }
def Heat : Property<"unsigned"> {
  let convertToAttribute = "return ::mlir::Builder($_ctxt).getI32IntegerAttr($_storage);";
  let convertFromAttribute = [{
    auto number = ::llvm::dyn_cast<::mlir::IntegerAttr>($_attr);
    if (!number) return $_diag() << "no number";
    $_storage = number.getInt();
  }];
  let parser = [{
    if ($_parser.parseInteger($_storage) || $_parser.parseKeyword("tens")) return ::mlir::failure();
    $_storage *= 10;
  }];
  let printer = [{ $_printer << $_storage / 10 << " tens" }];
}
def Kiln_FireOp : Op<Kiln, "fire", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins Heat:$heat, DefaultValuedOptionalAttr<BoolAttr, "false">:$auto_);
  let assemblyFormat = "$heat attr-dict";
  let hasVerifier = 1;
}
def Kiln_StackOp : Op<Kiln, "stack", [NoTerminator]> {
  let arguments = (ins Variadic<AnyType>:$pots);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}
"""
CPP = """
#include "Kiln.cpp.inc"
using namespace mlir;
using namespace kiln;
struct Oven : SideEffects::Resource::Base<Oven> {};
struct Shelf : SideEffects::Resource::Base<Shelf> {};
void FireOp ::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  effects.emplace_back(MemoryEffects::Write::get(), Oven::get());
}
ParseResult StackOp::parse(OpAsmParser &parser, OperationState &state) {
  return parser.parseRegion(*state.addRegion());
}
void StackOp::print(OpAsmPrinter &p) { p << " "; p.printRegion(getBody(), false); }
LogicalResult FireOp::verify() {
  BODY
  return success();
}
"""


@pytest.fixture
def read(tmp_path):
    def read(text, body=""):
        (tmp_path / "Kiln.td").write_text(TD)
        (tmp_path / "Kiln.cpp").write_text(CPP.replace("BODY", body))
        context = brogue.Context()
        brogue.load_project(tmp_path, context)
        return brogue.parse(text, context, strict=True)

    return read


def test_a_property_has_its_own_syntax_and_conversions(read):
    module = read("kiln.fire 7 tens", "if (getHeat() != 70) return failure();")
    assert "kiln.fire 7 tens" in str(module)
    assert "<{heat = 70 : i32}>" in brogue.to_text(module, generic=True)
    with pytest.raises(brogue.Error, match="expected 'tens'"):
        read("kiln.fire 7")
    with pytest.raises(brogue.Error, match="Invalid attribute `heat`"):
        read('"kiln.fire"() <{heat = "high"}> : () -> ()')


@pytest.mark.parametrize("form", ["kiln.fire 1 tens {auto_ = X}", '"kiln.fire"() <{heat = 10, auto_ = X}> : () -> ()'])
def test_an_optional_attribute_at_its_default_is_kept(read, form):
    for options in ({}, {"generic": True}):
        assert "auto_ = false" in brogue.to_text(read(form.replace("X", "false")), **options)
    assert "auto_" not in str(read("kiln.fire 1 tens"))
    assert "auto_ = true" in str(read(form.replace("X", "true"), "if (!getAuto_()) return failure();"))


def test_a_printer_that_would_lose_an_operand_gives_way(read):
    text = '%0 = arith.constant 1 : i8\n"kiln.stack"(%0) ({^bb0(%a: i8): %1 = arith.addi %0, %0 : i8}) : (i8) -> ()'
    assert '"kiln.stack"(%c1_i8)' in str(read(text))


def test_a_printer_that_would_lose_an_argument_gives_way(read):
    assert '"kiln.stack"()' in str(read('"kiln.stack"() ({^bb0(%a: i8): %1 = arith.addi %a, %a : i8}) : () -> ()'))


def test_effects_have_resources(read):
    body = """
    SmallVector<MemoryEffects::EffectInstance> all;
    cast<MemoryEffectOpInterface>(getOperation()).getEffects(all);
    return emitError() << all.size() << (isa<Oven>(all[0].getResource()) ? " oven" : "")
        << (isa<Shelf>(all[0].getResource()) ? " shelf" : "")
        << (hasEffect<MemoryEffects::Read>(getOperation()) ? " read" : "")
        << (isMemoryEffectFree(getOperation()->getPrevNode()) ? " free" : "");"""
    with pytest.raises(brogue.Error) as caught:
        read("%0 = arith.constant 1 : i8\nkiln.fire 1 tens", body)
    assert caught.value.message == "1 oven free"


def test_a_call_graph_has_cycles(read):
    body = """
    const CallGraph graph(getOperation()->getParentOp());
    auto said = emitError();
    for (auto each = llvm::scc_begin(&graph); !each.isAtEnd(); ++each)
      said << each->size() << (each.hasCycle() ? "o" : "-");
    return said;"""
    calls = {"a": "b", "b": "a", "c": "a", "d": "d"}
    text = "".join(f"func.func @{a}() {{ call @{b}() : () -> ()\n return }}\n" for a, b in calls.items())
    with pytest.raises(brogue.Error) as caught:
        read(text + "kiln.fire 1 tens", body)
    assert caught.value.message == "2o1-1o"


def test_a_built_in_struct_has_its_methods(read):
    body = """
    auto type = cast<LLVM::LLVMStructType>(getOperation()->getPrevNode()->getResult(0).getType());
    return emitError() << type.getBody()[1] << (type.isPacked() ? " packed" : "");"""
    with pytest.raises(brogue.Error) as caught:
        read("%0 = llvm.mlir.undef : !llvm.struct<packed (i8, f32)>\nkiln.fire 1 tens", body)
    assert caught.value.message == "'f32' packed"


@pytest.mark.parametrize(("name", "said"), [("@m", "m"), ("", "none")])
def test_a_module_may_lack_a_name(read, name, said):
    body = 'return emitError() << getOperation()->getParentOfType<ModuleOp>().getName().value_or("none");'
    with pytest.raises(brogue.Error) as caught:
        read(f"module {name} {{ kiln.fire 1 tens }}", body)
    assert caught.value.message == said
