"""Whatever a dialect in Python can say, a hook can say of a loaded one.

The lists come from the source, so a keyword or a hook that is added on the Python side alone fails a test here.
"""

import inspect
import re
from pathlib import Path

import pytest

import brogue
from brogue import interfaces
from brogue.attributes import StringAttr
from brogue.declare import COMMUTATIVE, STRING_ATTR, Dialect, DialectType, Op, operand, parameter, prop
from brogue.declare.op_spec import HOOKS
from brogue.declare.terms import DialectTerm
from brogue.interfaces import ConstantSyntax, FunctionSyntax, Interface
from brogue.ods import Hooks, assembly_format, gaps_of
from brogue.ods.hooks import DIALECT_HOOKS
from brogue.ods.library import Library
from brogue.passes import Pass
from brogue.types import I32, FloatType

DIALECT = """
include "mlir/Interfaces/FunctionInterfaces.td"
def PlainOp : D_Op<"plain", [Symbol]> {
  let arguments = (ins SymbolNameAttr:$sym_name, I32:$x);
  let results = (outs I32:$a, I32:$b);
  let assemblyFormat = "$sym_name $x attr-dict";
}
def BareOp : D_Op<"bare"> { let arguments = (ins AnyType:$x); let hasCustomAssemblyFormat = 1; }
def FuncOp : D_Op<"func", [FunctionOpInterface, IsolatedFromAbove, NoTerminator]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}
def ConstOp : D_Op<"const"> {
  let arguments = (ins AnyAttr:$value);
  let results = (outs AnyType);
  let hasCustomAssemblyFormat = 1;
}
def Color : Property<"::ns::Color"> {
  let convertToAttribute = "return toAttr($_storage);";
  let convertFromAttribute = "return fromAttr($_storage, $_attr);";
  let readFromMlirBytecode = "return readColor($_reader, $_storage);";
  let writeToMlirBytecode = "writeColor($_writer, $_storage);";
}
def PaintOp : D_Op<"paint"> { let arguments = (ins Color:$color); }
def Tag : TypeDef<D, "Tag"> {
  let mnemonic = "tag";
  let parameters = (ins "::ns::Label":$label);
  let assemblyFormat = "`<` $label `>`";
}
def Mark : AttrDef<D, "Mark"> { let mnemonic = "mark"; }
"""
SOURCE = Path(brogue.__file__).parent
ASKED = {name for path in SOURCE.rglob("*.py") for name in re.findall(r'\.hook\("(\w+)"\)', path.read_text())}


def keywords(function):
    return {name for name, each in inspect.signature(function).parameters.items() if each.kind == each.KEYWORD_ONLY}


@pytest.fixture
def hook(bench):
    """Gives a class of hooks, or the members of one, to something in the dialect, and returns the dialect."""
    dialect = bench.td(DIALECT)

    def give(kind, name, cls=None, **members):
        hooks = Hooks()
        getattr(hooks, kind)(name)(cls or type("Hook", (), members))
        Library.of(bench.context).set_hooks(f"{kind} {name}", hooks.entries)
        return dialect

    return give


def test_every_keyword_of_a_dialect(hook):
    assert set(DIALECT_HOOKS) == keywords(Dialect.__init__)
    given = {name: object() for name in DIALECT_HOOKS}
    given |= {"operators": {("+", "float"): len}, "passes": [Pass("d-pass", lambda op: None)]}
    loaded, declared = hook("dialect", "d", **given), Dialect("d", **given)
    public = {name: value for name, value in vars(declared).items() if name[0] != "_" and name != "token"}
    assert public.keys() >= given.keys()
    assert {name: getattr(loaded, name) for name in public} == public


def test_every_hook_of_an_op(hook):
    given = {name: lambda *arguments: None for name in {*HOOKS, *ASKED}}
    assert {"fold", "can_inline"} <= given.keys()
    for name in ("d.plain", "d.bare"):
        spec = hook("op", name, **given).op(name).SPEC
        assert {name: spec.hook(name) for name in given} == given


def test_every_keyword_of_an_op(hook):
    assert keywords(Op.__init_subclass__) - {"name", "position"} == {"traits", "syntax", "default_dialect"}
    syntax = "$x attr-dict `:` type($x)"
    spec = hook("op", "d.bare", TRAITS=(COMMUTATIVE,), syntax=syntax, default_dialect="d").op("d.bare").SPEC
    assert (spec.is_commutative, spec.syntax, spec.default_dialect) == (True, syntax, "d")


def test_every_interface(hook):
    members = [getattr(interfaces, name) for name in interfaces.__all__]
    stock = [each for each in members if isinstance(each, type) and issubclass(each, Interface)]
    assert len(stock) > 10
    for interface in stock:
        cls = hook("op", "d.plain", interface).op("d.plain")
        assert issubclass(cls, interface)
        assert set(getattr(interface, "TRAITS", ())) <= set(cls.SPEC.traits)


def test_every_hook_of_a_type(hook):
    assert keywords(DialectTerm.__init_subclass__) - {"name", "position", "record"} == {"syntax"}
    methods = [name for name in vars(DialectTerm) if name[0] != "_" and callable(getattr(DialectTerm, name))]
    given = {name: lambda *arguments: None for name in methods}
    assert "alias" in given
    cls = hook("type", "d.tag", **given).type("tag")
    assert {name: getattr(cls, name) for name in given} == given


def test_a_format_in_a_line(bench, hook):
    hook("op", "d.b*", assembly_format("`of` $x attr-dict `:` type($x)"))
    dialect = hook("op", "d.plain", assembly_format("$x `as` $sym_name attr-dict"))
    lines = ['%0 = "x.y"() : () -> i32', "d.bare of %0 : i32", "%a, %b = d.plain %0 as @s"]
    assert bench.lines("\n".join(lines).replace("%a, %b", "%1:2")) == lines
    assert gaps_of(dialect.op("d.bare")) == []


def test_stock_syntax(bench, hook):
    hook("op", "d.func", FunctionSyntax)
    hook("op", "d.const", ConstantSyntax)
    lines = [
        "d.func private @f(i32 {x.y}) -> f32",
        "d.func @g(%arg0: i8) {",
        "%0 = d.const {a} 1 : i32",
        '%1 = d.const "text" -> i8',
        "%2 = d.const {} {k = 1 : i64} -> i8",
        "}",
    ]
    assert bench.lines("\n".join(lines)) == lines


def test_a_field_or_a_parameter_is_declared_again(bench, hook):
    hook("op", "d.bare", x=operand(FloatType))
    assert "operand #0 must be" in bench.error(bench.use("d.bare", "i32"))
    dialect = hook("type", "d.tag", label=parameter(str))
    assert brogue.parse_type('!d.tag<"a">', bench.context).label == "a"
    assert gaps_of(dialect.type("tag")) == []
    with pytest.raises(brogue.Error, match="'d.bare' has no field 'y' among its operands"):
        hook("op", "d.bare", y=operand(I32))


def test_a_class_in_python_joins_the_dialect(bench, hook):
    hook("define", "ExtraOp", type("Extra", (Op,), {}, name="d.extra", syntax="attr-dict"))
    hook("define", "FileType", type("File", (DialectType,), {}, name="d.file"))
    assert bench.lines("d.extra {a = !d.file}") == ["d.extra {a = !d.file}"]


def test_bytecode_encodings(bench, hook):
    calls = []

    class ColorCodec:
        def read(self, r):
            calls.append("property")
            return StringAttr(r.string()[::-1])

        def write(self, w, attribute):
            w.string(attribute.value[::-1])

    def encode(w, term):
        w.string(getattr(term, "label", "mark"))
        return True

    def decode_type(r):
        calls.append("type")
        return dialect.type("tag")(r.string())

    def decode_attribute(r):
        calls.append(r.string())
        return dialect.attribute("mark")()

    hook("type", "d.tag", label=parameter(str))
    hook("op", "d.paint", color=prop(STRING_ATTR.replace(codec=ColorCodec())))
    decoders = {"decode_type": decode_type, "decode_attribute": decode_attribute}
    dialect = hook("dialect", "d", encode_type=encode, encode_attribute=encode, **decoders)
    module = bench.parse('"d.paint"() <{color = "crimson"}> {a = !d.tag<"t">, b = #d.mark} : () -> ()')
    data = brogue.to_bytecode(module)
    assert b"nosmirc" in data
    assert str(brogue.parse(data, bench.context)) == str(module)
    assert sorted(calls) == ["mark", "property", "type"]
    assert gaps_of(dialect.op("d.paint")) == []
