"""What is left to C++ is reported, until a hook supplies it."""

import pytest

import brogue
from brogue.ods import Hooks, gaps_of

DIALECT = """
def Pair : TypeDef<D, "Pair"> {
  let mnemonic = "pair";
  let parameters = (ins "Type":$first, "Type":$second);
  let hasCustomAssemblyFormat = 1;
}
def Small : Type<Or<[I1.predicate, And<[AnyInteger.predicate, CPred<"::ns::isSmall($_self)">]>]>, "small">;
class Unary<string name> : D_Op<"unary." # name, [Pure]> {
  let arguments = (ins I32:$input);
  let results = (outs I32:$output);
  let hasCustomAssemblyFormat = 1;
}
def NegOp : Unary<"neg">;
def SameOp : Unary<"same"> { let hasFolder = 1; }
def AbsOp : Unary<"abs"> { let assemblyFormat = "`of` $input attr-dict"; }
def SmallOp : D_Op<"small"> { let arguments = (ins Small:$x); }
def EvenOp : D_Op<"even", [ParamNativeOpTrait<"AtMost", "6">]> {
  let arguments = (ins I64Attr:$number);
  let assemblyFormat = "custom<Hex>($number) attr-dict";
  let hasVerifier = 1;
}
def FirstOp : D_Op<"first", [DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let arguments = (ins Pair:$pair);
  let results = (outs AnyType:$first);
  let assemblyFormat = "$pair attr-dict `:` qualified(type($pair))";
}
def JumpOp : D_Op<"jump", [Terminator, DeclareOpInterfaceMethods<BranchOpInterface>]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let successors = (successor AnySuccessor:$target);
}
def CloseOp : D_Op<"close"> {
  let arguments = (ins Type<CPred<"isa<::ns::FileType>($_self)">, "file">:$file);
}
"""
HOOKS = """
from brogue.declare import DialectType
from brogue.interfaces.branches import BranchLike
from brogue.ir.types import I32
from brogue.ods import Hooks

hooks = Hooks()

@hooks.op("d.unary.*")
class Unary:
    @classmethod
    def parse(cls, p, state):
        state.operands = [p.resolve(p.parse_operand(), I32)]
        state.result_types = [I32]

    def print(self, p):
        p.write(" ")
        p.operand(self.input)

@hooks.op("d.unary.same")
class Same:
    def fold(self, constants):
        return self.input

@hooks.op("d.even")
class Even:
    @staticmethod
    def parse_hex(p):
        return p.parse_integer()

    @staticmethod
    def print_hex(p, op, number):
        p.write(hex(number))

    def verify(self):
        if self.number % 2:
            raise self.error("needs an even number")

@hooks.op("d.first")
class First:
    def infer_types(self):
        return [self.pair.type.first]

@hooks.op("d.jump")
class Jump(BranchLike):
    def successor_operands(self, index):
        return self.values

@hooks.type("d.pair")
class Pair:
    @classmethod
    def parse(cls, p):
        p.expect("<")
        first = p.parse_type()
        p.expect("*")
        second = p.parse_type()
        p.expect(">")
        return cls(first, second)

    def print(self, p):
        p.write(f"<{self.first} * {self.second}>")

@hooks.define("ns::FileType")
class File(DialectType, name="d.file"):
    pass

@hooks.function("isSmall")
def is_small(type):
    return type.width < 16

@hooks.trait("AtMost")
def at_most(op, limit):
    if op.number > int(limit):
        raise op.error("is too large")
"""


def test_without_hooks_the_generic_form_works_and_is_reported(bench):
    dialect = bench.td(DIALECT)
    assert {name: [(gap.kind, gap.hook) for gap in gaps_of(dialect.op(name))] for name in dialect.op_names} == {
        "d.unary.neg": [("syntax", "parse")],
        "d.unary.same": [("syntax", "parse")],
        "d.unary.abs": [],
        "d.small": [("predicate", "ns::isSmall")],
        "d.even": [("trait", "AtMost"), ("verifier", "verify"), ("syntax", "parse_hex")],
        "d.first": [("verifier", "infer_types"), ("syntax", "infer_types")],
        "d.jump": [("trait", "BranchOpInterface")],
        "d.close": [("predicate", "isa<ns::FileType>")],
    }
    assert bench.lines(bench.use("d.unary.neg", "i32", "i32"))[1] == '%1 = "d.unary.neg"(%0) : (i32) -> i32'
    assert "'parse_hex', 'print_hex'" in bench.error("d.even 2")
    assert "needs the hook 'infer_types'" in bench.error("d.first %0 : !d.pair<i1 * i8>")
    assert list(bench.unchecked(bench.use("d.even", properties="number = 3"))) == ["d.even"]


def test_a_predicate_is_reported_only_where_it_came_out_unknown(bench):
    bench.td(DIALECT)
    assert bench.unchecked(bench.use("d.small", "i64")) == {
        "d.small": ["the constraint on operand 'x' depends on 'ns::isSmall', which is not known"]
    }
    assert bench.unchecked(bench.use("d.small", "i1")) == {}
    assert "must be small, but got 'f32'" in bench.error(bench.use("d.small", "f32"))


def test_a_type_without_its_hook_is_kept_as_text(bench):
    bench.td(DIALECT)
    text = '!a = i8\n%0 = "x.y"() : () -> !d.pair<i1  *\n!a>\n%1 = "d.first"(%0) : (!d.pair<i1*i8>) -> i1'
    assert bench.lines(text)[1] == '%1 = "d.first"(%0) : (!d.pair<i1 * i8>) -> i1'
    assert bench.unchecked(text)["x.y"] == ["in '!d.pair<i1 * i8>', its parameters were kept as text"]


def test_a_dialect_checks_its_own_attributes(bench):
    bench.td('def E : Dialect { let name = "e"; let hasOperationAttrVerify = 1; }')
    text = '"x.y"() {e.mark} : () -> ()'
    assert bench.unchecked(text) == {"x.y": ["the dialect 'e' checks its attributes on ops in C++"]}
    bench.py("""
        from brogue.ods import Hooks
        hooks = Hooks()
        @hooks.dialect("e")
        class E:
            @staticmethod
            def verify_attribute(op, name, value):
                if name != "e.mark":
                    raise op.error(f"has a stray '{name}'")
    """)
    assert bench.unchecked(text) == {}
    assert bench.error(text.replace("mark", "blot")) == "'x.y' op has a stray 'e.blot'"


def test_hooks_close_every_gap(bench):
    dialect = bench.td(DIALECT)
    bench.py(HOOKS)
    assert [gap for name in dialect.op_names for gap in gaps_of(dialect.op(name))] == []
    lines = [
        '%0:3 = "x.y"() : () -> (i32, !d.pair<i8 * f32>, !d.file)',
        "%1 = d.unary.neg %0#0",
        "%2 = d.unary.abs of %1",
        "d.even 0x6",
        "%3 = d.first %0#1 : !d.pair<i8 * f32>",
        '"d.small"(%3) : (i8) -> ()',
        '"d.close"(%0#2) : (!d.file) -> ()',
    ]
    assert bench.lines("\n".join(lines)) == lines
    assert bench.unchecked("\n".join(lines)) == {}
    assert bench.error("d.even 3") == "'d.even' op needs an even number"
    assert bench.error("d.even 8") == "'d.even' op is too large"
    assert "must be small, but got 'i64'" in bench.error(bench.use("d.small", "i64"))
    assert "must be file" in bench.error(bench.use("d.close", "!d.pair<i1 * i1>"))
    assert "but target block has 1" in bench.error('func.func @f() {\n"d.jump"()[^b] : () -> ()\n^b(%x: i1): return }')


def test_a_hook_folds(bench):
    from brogue.rewrite.behaviour import fold

    bench.td(DIALECT)
    bench.py(HOOKS)
    source, same = bench.parse(bench.use("d.unary.same", "i32", "i32")).regions[0].entry.ops
    assert fold(same) == [source.result]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('@hooks.op("d.evan")\nclass A: pass', "there is no op 'd.evan'; did you mean 'd.even'?"),
        ('@hooks.op("arith.addi")\nclass A: pass', "cannot change the dialect 'arith'"),
        ('@hooks.dialect("scf")\nclass A: pass', "cannot change the dialect 'scf'"),
        ('@hooks.type("q.*")\nclass A: pass\nfrom brogue.declare import *\nQ = Dialect("q")', "the dialect 'q'"),
        ('@hooks.op("d.even")\ndef verify(op): pass', "takes a class"),
        ("@hooks.op\nclass A: pass", "say what the hook is for"),
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("def f(:", "SyntaxError"),
    ],
)
def test_a_mistake_in_a_hooks_file_is_located(bench, text, message):
    bench.td(DIALECT)
    with pytest.raises(brogue.Error) as caught:
        bench.py(f"from brogue.ods import Hooks\nhooks = Hooks()\n{text}\n")
    assert message in caught.value.message
    assert caught.value.diagnostics[0].position.line == 3


def test_a_hook_for_a_template(bench):
    bench.td(
        'def TOp : D_Op<"t"> { let results = (outs Type<CPred<"ns::like<::mlir::FloatType>($_self)">, "floaty">); }'
    )
    bench.py('from brogue.ods import Hooks\nh = Hooks()\nh.function("like<FloatType>")(lambda t: "f" in str(t))\n')
    assert bench.unchecked(bench.use("d.t", "", "complex<f32>")) == {}
    assert "must be floaty" in bench.error(bench.use("d.t", "", "i1"))


def test_a_failing_function_is_not_taken_for_a_verdict(bench):
    bench.td(DIALECT)
    bench.py('from brogue.ods import Hooks\nhooks = Hooks()\nhooks.function("isSmall")(lambda type: type.size)\n')
    assert "the hook for 'isSmall' failed: AttributeError" in bench.error(bench.use("d.small", "i64"))


def test_an_earlier_hook_for_a_missing_op_gets_a_warning(bench):
    bench.py('from brogue.ods import Hooks\nhooks = Hooks()\n@hooks.op("d.evan", "d.even")\nclass A: pass\n')
    seen = []
    with brogue.diagnostics_to(seen.append):
        bench.td(DIALECT)
    message = "this hook does nothing: there is no op 'd.evan'; did you mean 'd.even'?"
    assert [(each.message, each.position.line) for each in seen] == [(message, 3)]


def test_a_file_with_a_refused_hook_adds_nothing(bench):
    bench.td(DIALECT)
    with pytest.raises(brogue.Error, match="there is no op 'd.evan'"):
        bench.py("""
            from brogue.declare import Dialect
            from brogue.ods import Hooks
            from brogue.passes import define_pass
            hooks, Q = Hooks(), Dialect("q")
            hooks.op("d.evan")(type("A", (), {}))
            define_pass("q-tidy")(lambda op: None)
        """)
    assert bench.context.dialect("q") is None and bench.context.passes == []


def test_a_misspelt_hook_of_a_dialect_is_an_error():
    with pytest.raises(brogue.Error, match="no hook 'make_constants'; did you mean 'make_constant'"):

        @Hooks().dialect("d")
        class Slip:
            make_constants = None
