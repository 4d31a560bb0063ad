"""What whole projects need: one definition's mistake spares the rest, loops, quantized types, and odd files."""

import re
import subprocess

import pytest

import brogue
from brogue.cli.main import main

GOOD = 'def GoodOp : D_Op<"good"> { let assemblyFormat = "attr-dict"; }\n'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("let results = (outs I32Attr:$a);", "must be a type constraint"),
        ("let regions = (region VariadicRegion<AnyRegion>:$a, AnyRegion:$b);", "only the last"),
    ],
)
def test_an_op_that_cannot_be_built_is_left_out(bench, capsys, body, message):
    for _ in ("cold", "cached"):
        assert bench.td(GOOD + f'def BadOp : D_Op<"bad"> {{ {body} }}').op_names == ["d.good"]
        warning = capsys.readouterr().err
        assert f"d.td:{bench.first_line + 1}:" in warning and message in warning
        assert "the op 'd.bad' is left out" in warning
    assert bench.lines("d.good") == ["d.good"]
    assert "d.bad" in bench.error('"d.bad"() : () -> ()')
    assert main(["tblgen", str(bench.folder / "d.td"), "--report", "-o", str(bench.folder / "report")]) == 0
    report = (bench.folder / "report").read_text()
    assert "fully checked are 1 of 2 ops" in report and "op d.bad: left out\n  mistake: " in report


def test_a_mistake_in_a_format_costs_only_the_format(bench, capsys):
    bench.td(
        GOOD
        + """
        def T : TypeDef<D, "T"> { let mnemonic = "t"; let parameters = (ins "int":$a); let assemblyFormat = "$b"; }
        def BadOp : D_Op<"bad"> { let results = (outs T:$r); let assemblyFormat = "$nothing attr-dict"; }
        """
    )
    warnings = capsys.readouterr().err
    assert "the type 'd.t' is loaded without its format" in warnings
    assert "the op 'd.bad' is loaded without its format" in warnings
    assert bench.lines('%0 = "d.bad"() : () -> !d.t<3>') == ['%0 = "d.bad"() : () -> !d.t<3>']
    assert "result #0 must be" in bench.error('%0 = "d.bad"() : () -> i32')


def test_terms_with_syntax_in_cpp_get_through_generic_form(bench):
    bench.td("""
        class Written<string name, string keyword> : TypeDef<D, name> {
          let mnemonic = keyword;
          let parameters = (ins "::std::optional<::llvm::ArrayRef<int64_t>>":$sizes, "::mlir::Type":$element);
          let hasCustomAssemblyFormat = 1;
        }
        def Grid : Written<"Grid", "grid">;
        def Row : Written<"Row", "row">;
        def Side : I32EnumAttr<"Side", "", [I32EnumAttrCase<"UP", 0>]> { let genSpecializedAttr = 0; }
        def SideAttr : EnumAttr<D, Side, "which_side">;
        def MakeOp : D_Op<"make"> { let arguments = (ins SideAttr:$side); let results = (outs Grid, Row); }
    """)
    text = '%0:2 = "d.make"() <{side = #d<which_side UP>}> : () -> (!d.grid<[2,?],f32>, !d.row<4xi8>)'
    assert bench.lines(text) == [text]


@pytest.mark.parametrize(
    ("methods", "regions", "is_hoisted"),
    [
        ("", "AnyRegion:$body", True),
        ('"getInitsMutable"', "AnyRegion:$body", True),
        ('"isDefinedOutsideOfLoop"', "AnyRegion:$body", False),
        ('"moveOutOfLoop"', "AnyRegion:$body", False),
        ("", "AnyRegion:$body, AnyRegion:$otherwise", False),
    ],
)
def test_invariant_code_leaves_a_loop(bench, methods, regions, is_hoisted):
    bench.td(f"""
        include "mlir/Interfaces/LoopLikeInterface.td"
        def LoopOp : D_Op<"loop", [NoTerminator, DeclareOpInterfaceMethods<LoopLikeOpInterface, [{methods}]>]> {{
          let regions = (region {regions});
        }}
    """)
    body = "{ ^bb0(%i: i32): %c = arith.constant 1 : i32 %s = arith.addi %i, %c : i32 }"
    source = bench.write("loop.mlir", f'"d.loop"() ({body}{", {}" * regions.count(",")}) : () -> ()')
    output = bench.folder / "out.mlir"
    flags = ["--load", str(bench.folder / "d.td"), "--loop-invariant-code-motion", "-o", str(output)]
    assert main(["opt", str(source), *flags]) == 0
    text = output.read_text()
    assert (text.index("arith.constant") < text.index("d.loop")) == is_hoisted
    assert text.index("d.loop") < text.index("arith.addi")


@pytest.mark.parametrize(
    ("test", "accepted", "refused"),
    [
        ("isa<quant::QuantizedType>($_self)", "!quant.any<i8:f32>", "i8"),
        ("isa<quant::UniformQuantizedType>($_self)", "!quant.uniform<i8<-7:7>:f32, 0.5>", "AXIS"),
        ("isa<quant::UniformQuantizedPerAxisType>($_self)", "AXIS", "!quant.uniform<i8:f32:{0:1}, {0.5}>"),
        ("cast<quant::QuantizedType>($_self).getStorageTypeIntegralWidth() == 4", "AXIS", "!quant.any<i8>"),
        ("cast<quant::QuantizedType>($_self).isSigned()", "!quant.any<i8>", "AXIS"),
        ("cast<quant::QuantizedType>($_self).getStorageType().isSignlessInteger(4)", "AXIS", "!quant.any<ui4>"),
    ],
)
def test_quantized_types(bench, test, accepted, refused):
    bench.td(f"""
        include "mlir/Dialect/Quant/QuantOpsBase.td"
        def UseOp : D_Op<"use"> {{ let arguments = (ins Type<CPred<"{test}">, "fitting">, quant_ScalarType); }}
    """)
    accepted, refused = (
        bench.use("d.use", each.replace("AXIS", "!quant.uniform<u4:f32:1, {0.5:3, 2.0}>") + ", f32")
        for each in (accepted, refused)
    )
    assert "d.use" not in bench.unchecked(accepted)
    assert "operand #0 must be fitting" in bench.error(refused)


def test_a_class_left_to_cpp_is_known_through_the_dialect_that_was_displaced(bench):
    text = """
        include "mlir/IR/OpBase.td"
        def S : Dialect { let name = "spirv"; let cppNamespace = "::mlir::spirv"; }
        def UseOp : Op<S, "use"> { let arguments = (ins Type<CPred<"isa<spirv::PointerType>($_self)">, "a pointer">); }
    """
    brogue.load(bench.write("s.td", text), bench.context)
    assert "spirv.use" not in bench.unchecked(bench.use("spirv.use", "!spirv.ptr<f32, Function>"))
    assert "must be a pointer" in bench.error(bench.use("spirv.use", "!spirv.array<2 x f32>"))


def test_capitals_in_the_extension_and_bare_carriage_returns(bench):
    path = bench.folder / "toy.TD"
    lines = ["// A toy.", "#ifndef TOY", 'include "mlir/IR/OpBase.td"', 'def T : Dialect { let name = "t"; } // t']
    path.write_bytes("\r".join([*lines, 'def AOp : Op<T, "a">;', "#endif"]).encode())
    assert brogue.load(path, bench.context)[0].op_names == ["t.a"]
    assert main(["tblgen", str(path), "--report", "-o", str(bench.folder / "report")]) == 0
    assert "op t.a: fully checked" in (bench.folder / "report").read_text()


def test_a_dialect_that_is_later_than_mlir_22(bench):
    bench.td("""
        def Late : Dialect { let name = "late"; let useStrictPropertiesInAssemblyFormat = 0; }
        def TagOp : Op<Late, "tag", [Symbol, SymbolName, SymbolVisibility]> {
          let arguments = (ins SymbolNameAttr:$sym_name, I32Attr:$n);
          let assemblyFormat = "$sym_name attr-dict";
        }
    """)
    assert bench.lines("late.tag @a {n = 1 : i32}") == ["late.tag @a {n = 1 : i32}"]


def test_strict_makes_a_mistake_an_error(tmp_path):
    path = tmp_path / "d.td"
    path.write_text(
        'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "d"; }\ndef Good : Op<D, "good">;\n'
        'def Bad : Op<D, "bad"> { let assemblyFormat = "$nothing attr-dict"; }\n'
    )
    for flags, severity, status in (([], "warning", 0), (["--strict"], "error", 1)):
        done = subprocess.run(["brogue", "opt", "--load", path, *flags], input="", capture_output=True, text=True)
        assert done.returncode == status
        assert re.match(rf"{re.escape(str(path))}:4:\d+: {severity}: .*\$nothing", done.stderr)
