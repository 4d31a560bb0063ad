import os
import shutil
import subprocess
from pathlib import Path

import pytest

from brogue.cli.main import main
from brogue.tools.upgrader import bodies, changes, snippets
from brogue.tools.upgrader.document import Document

BASE = """\
// NoSideEffect and x.isa<Y>() stay in a comment.
#ifndef OLD_BASE
#define OLD_BASE
include "mlir/IR/OpBase.td"
include "mlir/IR/FunctionInterfaces.td"
include "mlir/IR/SubElementInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Old_Dialect : Dialect {
  let name = "old";
  let cppNamespace = "::old";
  let description = [{ Prose keeps x.isa<Y>(). }];
  let emitAccessorPrefix = kEmitAccessorPrefix_Raw;
}
class Old_Op<string mnemonic, list<OpTrait> traits = []> : Op<Old_Dialect, mnemonic, traits> {
  let parser = [{ return ::parse$cppClass(parser, result); }];
  let printer = "::print(p, *this);";
  let verifier = "return ::check(*this, \\"" # mnemonic # "\\");";
}
class Is<string name> : Type<CPred<"$_self.isa<" # name # "Type>()">, name>;
class Property<string text> { string shown = text; }
#endif
"""
OPS = """\
include "base.td"
include "mlir/Bindings/Python/Attributes.td"
def Flags : BitEnumAttr<"Flags", "flags", [BitEnumAttrCase<"None", 0>, BitEnumAttrCase<"Fast", 1>]>;
def Red : StrEnumAttrCase<"red">;
def Color : StrEnumAttr<"Color", "", [Red]>;
def Pair : StructAttr<"Pair", Old_Dialect, [StructFieldAttr<"first", I32Attr>]>;
def Shown : Property<"yes">;

def Old_InheritOp : Old_Op<"inherit", [NoSideEffect, SameOperandsAndResultType]> {
  let arguments = (ins AnyVector:$in_value, Confined<I32Attr, [IntMinValue<0>]>:$count, Flags:$flags, Color:$color,
                       Pair:$pair, DefaultValuedAttr<StrAttr, "plain">:$mode);
  let results = (outs AnyVector);
  let builders = [OpBuilderDAG<(ins "Optional<int>":$n, CArg<"ValueRange", "llvm::None">:$more)>];
  let extraClassDeclaration = [{ bool isIndex() { return in_value().getType().isa<IndexType>(); } }];
}
def Few : PredOpTrait<"is small", CPred<"$operands.size() < 3">>;
def Old_FormatOp : Old_Op<"format", [RecursiveSideEffects, Few]> {
  let arguments = (ins Is<"Index">:$attributes, Variadic<I32>:$operands);
  let assemblyFormat = "$attributes `,` $operands attr-dict `:` type($attributes)";
  let verifier = ?;
}
def Old_OwnOp : Old_Op<"own"> {
  let extraClassDefinition = [{ int $cppClass::kept() { return 1; } }];
  let verifier = [{
    return success(); // fine
  }];
}
let verifier = [{ return ::shared(*this); }] in {
def Old_PlainOp : Op<Old_Dialect, "plain">;
}
def Old_BoxType : TypeDef<Old_Dialect, "Box", [DeclareTypeInterfaceMethods<SubElementTypeInterface>]> {
  let mnemonic = "box";
  let parameters = (ins "int":$size);
  let parser = [{ return get($_ctxt, readSize($_parser)); }];
  let printer = [{ $_printer << getSize(); }];
}
def Old_BareType : TypeDef<Old_Dialect, "Bare">;
def Old_TagAttr : AttrDef<Old_Dialect, "Tag"> {
  let mnemonic = "tag";
  let parameters = (ins "int":$value);
}
def : Pat<(Old_OwnOp), (Old_PlainOp), [], (addBenefit 2)>;
def Old_PaintOp : Op<Old_Dialect, "paint"> { let arguments = (ins Color:$color); }
def : Pat<(Old_PaintOp Red), (Old_PaintOp Red)>;
"""
HEAD = 'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "d"; }\n'
SMALL = HEAD + 'def D_AOp : Op<D, "a"> {\n  let arguments = (ins AnyVector:$x);\n  let verifier = "return f();";\n}'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upgrade(text, *flags, status=0):
    Path("a.td").write_bytes(text.encode())
    assert main(["upgrade", "a.td", *flags]) == status
    return Path("a.td").read_bytes().decode()


def generated(generator, path):
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    done = subprocess.run(["mlir-tblgen-22", f"-gen-{generator}", "-I", include, path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return " ".join(done.stdout.split())


@pytest.mark.needs("mlir-tblgen-22", "llvm-config-22")
def test_mlir_22_generates_the_old_bodies(capsys):
    Path("base.td").write_text(BASE)
    ops = upgrade(OPS, "base.td")
    base = Path("base.td").read_text()
    assert base.startswith(BASE.splitlines()[0]) and "Prose keeps x.isa<Y>()." in base
    code = generated("op-defs", "a.td")
    for method in [
        "InheritOp::parse(::mlir::OpAsmParser &parser, ::mlir::OperationState &result) { return ::parseInheritOp(",
        "InheritOp::print(::mlir::OpAsmPrinter &p) { ::print(p, *this); }",
        'InheritOp::verify() { return ::check(*this, "inherit"); }',
        "OwnOp::verify() { return success(); // fine }",
        "int OwnOp::kept() { return 1; }",
        "PlainOp::verify() { return ::shared(*this); }",
        "OwnOp::parse(",
        "FormatOp::parse(",
    ]:
        assert code.count(method) == 1, method
    assert "FormatOp::verify()" not in code and "::llvm::isa<IndexType>(type)" in code
    assert "$operandsArg.size()" in ops
    declarations = generated("op-decls", "a.td")
    assert "return ::llvm::isa<IndexType>(getInValue().getType());" in declarations
    assert "std::optional<int> n, ValueRange more = {})" in declarations and "getOperandsArg()" in declarations
    assert "BoxType::parse(::mlir::AsmParser &parser) { return get(parser.getContext(), readSize(parser)); }" in (
        generated("typedef-defs", "a.td")
    )
    for generator in ("attrdef-defs", "dialect-decls", "enum-decls"):
        generated(generator, "a.td")
    assert 'getStringAttr("red")' in generated("rewriters", "a.td")
    notes = capsys.readouterr().err
    line = next(number for number, text in enumerate(ops.splitlines(), 1) if text.startswith("def Pair"))
    assert f"a.td:{line}:12: warning: MLIR 22 generates no C++ class" in notes
    assert upgrade(ops, "base.td") == ops and Path("base.td").read_text() == base


@pytest.mark.needs("mlir-tblgen-22", "llvm-config-22")
def test_the_arguments_of_mlir_12():
    builder = 'OpBuilder<"OpBuilder &b, OperationState &s, Pair<int, int> p, int n = 1", [{ build(b, s, p.b); }]>'
    text = upgrade(
        HEAD + f'def D_AOp : Op<D, "a"> {{ let builders = [{builder}]; }}\n'
        'def T : TypeDef<D, "T", "Base"> { let mnemonic = "t"; }\n'
    )
    assert '(ins "Pair<int, int>":$p, CArg<"int", "1">:$n), [{ build($_builder, $_state, p.b); }]' in text
    assert "Pair<int, int> p, int n = 1)" in generated("op-decls", "a.td")
    assert "TypeBase<TType, Base," in generated("typedef-decls", "a.td")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"!$_self.cast<A>().get(1).isa<B<C>>()"', '"!::llvm::isa<B<C>>(::llvm::cast<A>($_self).get(1))"'),
        ("[{ return (*it).template dyn_cast<T>(); }]", "[{ return ::llvm::dyn_cast<T>((*it)); }]"),
        ("[{ a > ::n::f<T>(x)[0]->y.isa<U>() }]", "[{ a > ::llvm::isa<U>(::n::f<T>(x)[0]->y) }]"),
        ("[{ c ? x :p->cast<T>() }]", "[{ c ? x : ::llvm::cast<T>(*p) }]"),
        ('"$" # n # ".getType().isa<" # t # ">()"', '"::llvm::isa<" # t # ">($" # n # ".getType())"'),
        ('v.call # ".isa<T>()"', '"::llvm::isa<T>(" # v.call # ")"'),
        ('"f(a)" /* c */ ".isa<T>()"', '"::llvm::isa<T>(f(a)" /* c */ ")"'),
        (r'"a;\nget(\")\").isa<T>()"', r'"a;\n::llvm::isa<T>(get(\")\"))"'),
        ('[{ "x.isa<T>()" /* y.isa<T>() */ }]', '[{ "x.isa<T>()" /* y.isa<T>() */ }]'),
        ('".isa<T>()"', '".isa<T>()"'),
    ],
)
def test_casts(old, new):
    document = Document("a.td", f"defvar x = {old};".encode())
    for step in (snippets.open_pasted_receivers, snippets.update_cpp):
        step(document)
        document.commit()
    assert document.text == f"defvar x = {new};"


@pytest.mark.needs("mlir-tblgen-22", "llvm-config-22")
def test_only_the_names_that_mlir_22_refuses_are_changed():
    fields = [
        "let arguments = (ins I32:$type*);",
        "let arguments = (ins I32:$type); let results = (outs I32);",
        "let arguments = (ins TypeAttr:$type, I32Attr:$operands);",
        "let arguments = (ins Arg<Variadic<I32>>:$operands, I32Prop:$count);",
        "let arguments = (ins I32:$operands*); let results = (outs I32:$operation*);",
        "let regions = (region AnyRegion:$regions*);",
        "let regions = (region VariadicRegion<AnyRegion>:$regions);",
    ]
    text = HEAD + "".join(f'def D_A{n}Op : Op<D, "a{n}"> {{ {each} }}\n' for n, each in enumerate(fields))
    assert upgrade(text.replace("*", "")) == text.replace("*", "Arg")
    generated("op-decls", "a.td")


def test_a_file_for_mlir_22_stays_as_it_is():
    text = (
        HEAD
        + """
    def Pure : NativeOpTrait<"Mine">;
    class VectorOf<int n> : I<n>;
    def D_AOp : Op<D, "a", [Pure]> {
      let arguments = (ins VectorOf<3>:$x, DefaultValuedAttr<StrAttr, "kDefault">:$mode);
      let extraClassDeclaration = [{ int mode(); int f() { auto x = [] { return 1; }; return x() + mode(); } }];
    }"""
    )
    assert upgrade(text) == text


def test_the_bytes_around_a_change_stay():
    def saved(text):
        return b"\xef\xbb\xbf// caf\xe9\r\n" + text.replace("\n", "\r\n").encode()

    Path("b.td").write_bytes(saved(SMALL))
    assert main(["upgrade", "b.td"]) == 0
    assert Path("b.td").read_bytes() == saved(upgrade(SMALL)) != saved(SMALL)


@pytest.mark.needs("patch", "git")
def test_a_patch_gives_the_same_file(capfdbinary):
    old = ("\ufeff" + SMALL.replace("\n", "\r\n")).encode()
    os.mkdir("my ops")
    path = Path("my ops/a.td")
    path.write_bytes(old)
    assert main(["upgrade", "--diff", str(path.absolute())]) == 0
    patch = capfdbinary.readouterr().out
    assert path.read_bytes() == old
    new = upgrade(old.decode()).encode()
    for command in (["git", "apply"], ["patch", "-p1", "--binary"]):
        path.write_bytes(old)
        subprocess.run(command, input=patch, check=True)
        assert path.read_bytes() == new


def test_a_change_of_meaning_is_refused(monkeypatch, capsys):
    monkeypatch.setitem(changes.RENAMED, "AnyVector", "AnyVectorOfAnyRank")
    assert upgrade(SMALL, status=1) == SMALL
    assert "a.td:3:5: error: the upgrade would change the operands" in capsys.readouterr().err


def test_a_lost_body_is_refused(monkeypatch, capsys):
    monkeypatch.setattr(bodies._Mover, "_define", lambda *_: None)
    assert upgrade(SMALL, status=1) == SMALL
    assert "error: the upgrade would change the verifier of 'd.a'" in capsys.readouterr().err


def test_a_file_that_cannot_be_read_is_left_alone(capsys):
    os.mkdir("lib")
    Path("lib/more.td").write_text("")
    Path("good.td").write_text(SMALL)
    text = 'include "more.td"\n' + SMALL
    assert upgrade(text, "good.td", status=1) == text
    assert "a.td:1:9: error: could not find include file 'more.td'" in capsys.readouterr().err
    assert "hasVerifier" in Path("good.td").read_text()
    assert "hasVerifier" in upgrade(text, "-I", "lib")
    assert upgrade(SMALL[:-12], status=1) == SMALL[:-12]


def test_files_can_be_upgraded_one_after_the_other():
    Path("base.td").write_text(BASE)
    ops = 'include "base.td"\ndef Old_AOp : Old_Op<"a"> {\n  let verifier = "return g();";\n}\n'
    ops += 'def Old_BOp : Old_Op<"b"> {\n  let verifier = ?;\n  let assemblyFormat = "attr-dict";\n}\n'
    shutil.copy("base.td", "old.td")
    together = upgrade(ops, "base.td")
    shutil.copy("old.td", "base.td")
    assert main(["upgrade", "base.td"]) == 0
    assert upgrade(ops) == together


def test_what_needs_a_person_is_listed_at_its_line_of_the_file_on_disk(capsys):
    text = SMALL + '\ndef C : StrEnumAttr<"C", "", [StrEnumAttrCase<"c">]>;\n'
    text += 'def D_BOp : Op<D, "b"> { let arguments = (ins C:$c); let assemblyFormat = "$c attr-dict"; }\n'
    upgrade(text, "--diff")
    assert "a.td:7:9: warning: `StrEnumAttr` is gone" in capsys.readouterr().err
    line = upgrade(text).splitlines().index(text.splitlines()[6]) + 1
    assert f"a.td:{line}:9: warning: `StrEnumAttr` is gone" in capsys.readouterr().err


@pytest.mark.parametrize("comment", ["/* note {} */ ", "// note {}\n"])
def test_a_comment_after_any_token_stays(tmp_path, comment):
    paths, notes = [], []
    for name, text in {"base.td": BASE, "ops.td": OPS}.items():
        for token in reversed(Document(name, text.encode()).tokens):
            notes.append(comment.format(len(notes)))
            text = f"{text[: token.end]} {notes[-1]}{text[token.end :]}"
        paths.append(tmp_path / name)
        paths[-1].write_text(text, newline="\r\n")
    assert main(["upgrade", *map(str, paths)]) == 0
    upgraded = b"".join(path.read_bytes() for path in paths).decode()
    assert "hasVerifier" in upgraded
    assert [each for each in notes if each.replace("\n", "\r\n").rstrip(" ") not in upgraded] == []
