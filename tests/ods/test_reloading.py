"""A loaded dialect keeps its classes until its own definitions change, and is freed once it is dropped."""

import gc
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import brogue
from brogue.interfaces import Interface
from brogue.rewrite import RuleSet, Target, apply_rules, convert
from brogue.support.collector import PausedCollector

DIALECT = """
def Pair : TypeDef<D, "Pair"> {
  let mnemonic = "pair";
  let parameters = (ins "Type":$first, "Type":$second);
  let hasCustomAssemblyFormat = 1;
}
def Size : TypeDef<D, "Size"> {
  let mnemonic = "size";
  let parameters = (ins "unsigned":$count);
  let assemblyFormat = "`<` $count `>`";
}
def AOp : D_Op<"a"> { let arguments = (ins I32Attr:$number); let hasVerifier = 1; let hasCustomAssemblyFormat = 1; }
def MakeOp : D_Op<"make"> { let results = (outs AnyType:$out); let assemblyFormat = "attr-dict `:` type($out)"; }
def SmallOp : D_Op<"small"> { let results = (outs Type<CPred<"isSmall($_self)">, "small">); }
"""
USER = """
include "d.td"
def E : Dialect { let name = "e"; }
def UseOp : Op<E, "use"> { let results = (outs Size:$out); let assemblyFormat = "attr-dict `:` type($out)"; }
"""
OTHER = 'include "mlir/IR/OpBase.td"\ndef O : Dialect { let name = "o"; }\ndef XOp : Op<O, "x">;'
HOOKS = "from brogue.ods import Hooks, assembly_format\nhooks = Hooks()\n"
EVEN = """
@hooks.op("d.a")
class A:
    syntax = "$number attr-dict"
    def verify(self):
        if self.number % 2:
            raise self.error("is odd")
"""
PAIR = """
@hooks.type("d.pair")
class Pair:
    syntax = "`<` $first `*` $second `>`"
"""
A = '"d.a"() <{number = 2 : i32}> : () -> ()'


def eraser(cls):
    rules = RuleSet()

    @rules.on(cls)
    def erase(op, rewriter):
        rewriter.erase(op)
        return True

    return rules


def ops(module):
    return list(module.regions[0].entry.ops)


def test_later_hooks_take_effect_on_the_same_class(bench):
    dialect = bench.td(DIALECT)
    cls, old = dialect.op("d.a"), bench.parse(A)

    class Cost(Interface): ...

    Cost.implement(cls)(type("Cheap", (), {"cost": lambda op: 1}))
    rules = eraser(cls)
    bench.py(HOOKS + EVEN)
    new = bench.parse("d.a 4")
    assert bench.context.dialect("d") is dialect
    assert [(type(op), op.cost()) for op in ops(old) + ops(new)] == [(cls, 1)] * 2
    assert "d.a 2" in str(old)
    assert brogue.partly_verified(old, bench.context) == []
    assert bench.error("d.a 3") == "'d.a' op is odd"
    apply_rules(new, rules)
    assert ops(new) == []


def test_hooks_that_derive_from_an_interface_revise_in_place(bench):
    cls = bench.td(DIALECT).op("d.a")
    bench.py(HOOKS + "from brogue.interfaces import InlineAware\nhooks.op('d.*')(InlineAware)")
    assert type(ops(bench.parse(A))[0]) is cls and hasattr(cls, "can_inline")


def test_an_edited_hooks_file_takes_the_place_of_its_old_self(bench):
    cls = bench.td(DIALECT).op("d.a")
    bench.py(HOOKS + EVEN)
    bench.py(HOOKS)
    assert bench.lines(A.replace("2 :", "3 :")) == [A.replace("2 :", "3 :")]
    assert type(ops(bench.parse(A))[0]) is cls and not hasattr(cls, "verify")


def test_a_later_function_overrules_what_was_accepted(bench):
    bench.td(DIALECT)
    old = bench.parse(bench.use("d.small", "", "i64"))
    bench.py(HOOKS + "hooks.function('isSmall')(lambda type: type.width < 16)")
    with pytest.raises(brogue.Error, match="must be small"):
        brogue.verify(old, bench.context)


def test_hooks_for_another_dialect_touch_nothing(bench):
    cls = bench.td(DIALECT).op("d.a")
    before = dict(vars(cls))
    bench.py(HOOKS + "hooks.op('o.*')(type('X', (), {'verify': lambda op: None}))\nhooks.function('other')(len)")
    brogue.load(bench.write("o.td", OTHER), bench.context)
    assert dict(vars(cls)) == before


def test_types_that_were_kept_as_text_get_their_parameters(bench):
    cls = bench.td(DIALECT).type("pair")
    text = "%0 = d.make : tuple<!d.pair<i1*!d.pair<i8*i8>>>\n%1 = d.make : !d.pair<nonsense>"
    old = bench.parse(text)
    assert "i1*!d" in str(old)
    bench.py(HOOKS + PAIR)
    pair = ops(old)[0].result.type.types[0]
    assert type(pair) is cls and str(pair.second.first) == "i8"
    assert brogue.parse_type("!d.pair<i1 * !d.pair<i8 * i8>>", bench.context) is pair
    assert "tuple<!d.pair<i1 * !d.pair<i8 * i8>>>" in str(old)
    assert "!d.pair<nonsense>" in str(old)


def test_a_later_verifier_judges_types_that_exist(bench):
    bench.td(DIALECT)
    old = bench.parse("%0 = d.make : !d.size<0>\n%1 = d.make : !d.size<1>")
    bench.py(HOOKS + "import brogue\n" + "@hooks.type('d.size')\nclass S:\n def verify(self):\n"
             "  if not self.count: raise brogue.Error('is empty')")  # fmt: skip
    assert bench.error("%0 = d.make : !d.size<0>") == "is empty"
    assert brogue.parse_type("!d.size<1>", bench.context) is ops(old)[1].result.type
    assert "!d.size<0>" in str(old)


def test_hooks_that_do_not_fit_change_nothing(bench):
    cls = bench.td(DIALECT).op("d.a")
    bench.py(HOOKS + EVEN)
    with pytest.raises(brogue.Error, match=r"bad.py:3:1: error: in the format of 'd.a'"):
        bench.py(HOOKS + "hooks.op('d.a')(assembly_format('$numbr attr-dict'))", "bad.py")
    assert type(ops(bench.parse("d.a 2"))[0]) is cls


def test_hooks_that_add_a_property_replace_the_dialect(bench):
    old = bench.td(DIALECT)
    module = bench.parse(A)
    bench.py(HOOKS + "from brogue.declare.ops import OPERAND_SEGMENT_SIZES as T\n"
             "hooks.op('d.a')(type('A', (), {'TRAITS': (T,)}))")  # fmt: skip
    assert bench.context.dialect("d") is not old
    assert A in str(module)


def test_an_unchanged_file_changes_nothing(bench):
    python = "from brogue.declare import Dialect, Op\nclass N(Op, name='py.n'): ...\nD = Dialect('py', [N])"
    first = bench.td(DIALECT), bench.py(python, "d.py"), bench.py(HOOKS + EVEN)
    members = dict(vars(first[0].op("d.a")))
    assert (bench.td(DIALECT), bench.py(python, "d.py"), bench.py(HOOKS + EVEN)) == first
    assert dict(vars(first[0].op("d.a"))) == members


def test_comments_and_new_ops_keep_the_classes(bench):
    dialect = bench.td(DIALECT)
    cls = dialect.op("d.a")
    line = cls.SPEC.position.line
    assert bench.td('// new\ndef BOp : D_Op<"b">;' + DIALECT) is dialect
    assert (dialect.op("d.a"), cls.SPEC.position.line) == (cls, line + 2)
    assert bench.lines('"d.b"() : () -> ()') == ['"d.b"() : () -> ()']


@pytest.fixture
def three(bench):
    """`d`, then `e`, which uses a type of `d`, then `o`; and a module with ops of each."""
    dialects = [bench.td(DIALECT)]
    for name, text in (("e.td", USER), ("o.td", OTHER)):
        dialects += brogue.load(bench.write(name, text), bench.context)
    return dialects, bench.parse(f'{A}\n%0 = e.use : <3>\n"o.x"() : () -> ()')


def test_a_change_replaces_the_dialect_and_those_that_use_it(bench, three):
    dialects, old = three
    text = str(old)
    bench.td(DIALECT.replace("`<` $count `>`", "`<` `n` $count `>`").replace("def SmallOp", "// "))
    assert [bench.context.dialect(each.name) is each for each in dialects] == [False, False, True]
    assert bench.lines("%0 = e.use : <n 3>") == ["%0 = e.use : <n 3>"]
    assert "does not allow unknown" in bench.error(bench.use("d.small", "", "i1"))
    assert str(old) == text
    assert dialects[0].op("d.small").SPEC.name == "d.small"


def test_a_rule_for_a_replaced_class_is_an_error(bench):
    cls = bench.td(DIALECT).op("d.a")
    old = bench.parse(A)
    bench.td(DIALECT.replace("I32Attr", "AnyAttr"))
    with pytest.raises(brogue.Error, match="the rule 'erase' is for another definition of 'd.a'"):
        apply_rules(bench.parse(A), eraser(cls))
    with pytest.raises(brogue.Error, match="is for another definition of 'd.a'"):
        convert(bench.parse(A), RuleSet(), Target().illegal(cls))
    apply_rules(old, eraser(cls))
    assert ops(old) == []


def test_unloading(bench, three):
    dialects, old = three
    text = str(old)
    brogue.unload("d", bench.context)
    assert bench.context.dialect("d") is None
    assert bench.context.dialect("o") is dialects[2]
    assert str(old) == text
    with pytest.raises(brogue.Error, match="there is no dialect 'd' to unload"):
        brogue.unload(dialects[0], bench.context)
    bench.td(DIALECT)
    assert str(bench.parse(text)) == text


def test_unloading_brings_a_built_in_dialect_back(bench):
    built_in = bench.context.dialect("math")
    brogue.load(bench.write("o.td", OTHER.replace('"o"', '"math"')), bench.context)
    brogue.unload("math", bench.context)
    assert bench.context.dialect("math") is built_in
    with pytest.raises(brogue.Error, match="cannot be unloaded"):
        brogue.unload("math", bench.context)


@pytest.mark.parametrize("way", ["drop", "unload", "replace"])
def test_memory_comes_back(bench, way):
    python = "from brogue.declare import Dialect, Op\nclass N(Op, name='py.n'): ...\nD = Dialect('py', [N])"
    gc.collect()
    modules, path = {name for name in sys.modules if "_loaded_" in name}, list(sys.path)
    classes = [bench.td(DIALECT).op("d.make"), bench.py(python, "d.py")[0].op("py.n")]
    bench.py(HOOKS + EVEN + PAIR + "hooks.function('isSmall')(lambda type: True)")
    str(bench.parse('d.a 2\n%0 = d.make : !d.pair<i1 * i1>\n"py.n"() : () -> ()\n%1 = "d.small"() : () -> !d.size<1>'))
    references = [weakref.ref(each) for each in [*classes, bench.context.dialect("d").type("size")]]
    del classes
    if way == "drop":
        bench.context = None
    elif way == "unload":
        brogue.unload("d", bench.context)
        brogue.unload("py", bench.context)
    else:
        bench.td(DIALECT.replace("I32Attr", "I64Attr"))
        bench.py(python + " ", "d.py")
    for _ in range(3):
        gc.collect()
    assert [each() for each in references] == [None] * 3
    left = {name for name in sys.modules if "_loaded_" in name} - modules
    assert (len(left), sys.path) == ({"drop": 0, "unload": 1, "replace": 2}[way], path)


def test_a_file_imports_its_neighbours_even_later(bench):
    bench.write("neighbour_of_hooks.py", "WORD = 'is refused'")
    bench.td(DIALECT)
    bench.py(HOOKS + "@hooks.op('d.a')\nclass A:\n def verify(self):\n"
             "  from neighbour_of_hooks import WORD\n  raise self.error(WORD)")  # fmt: skip
    assert bench.error(A) == "'d.a' op is refused"


@pytest.fixture
def on_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(6) as pool:
        yield lambda work: list(pool.map(work, range(6)))
    sys.setswitchinterval(interval)


TEXT = (
    'd.a 2\n%0 = d.make : !d.pair<i1 * !d.size<2>>\n%1 = e.use : <3>\n%2 = "d.small"() : () -> i1\n"o.x"() : () -> ()'
)


@pytest.fixture
def new_context(bench):
    bench.td(DIALECT)
    paths = [bench.folder / "d.td", bench.write("e.td", USER), bench.write("hooks.py", HOOKS + EVEN + PAIR)]
    bench.write("tree/o.td", OTHER)

    def make():
        context = brogue.Context()
        brogue.load_upstream(bench.folder / "tree", context)
        for path in paths:
            brogue.load(path, context)
        return context

    return make


def read(context):
    with brogue.diagnostics_to(lambda diagnostic: None):
        module = brogue.parse(TEXT, context)
    return str(module), [(type(op), op.result_types) for op in ops(module)]


def test_threads_share_a_context_whose_classes_are_not_made_yet(new_context, on_threads):
    for _ in range(5):
        context = new_context()
        assert on_threads(lambda _, context=context: read(context)) == [read(context)] * 6


def test_threads_load_into_contexts_of_their_own(new_context, on_threads):
    expected = read(new_context())[0]
    assert on_threads(lambda _: [read(new_context())[0] for _ in range(2)]) == [[expected] * 2] * 6


def test_a_replaced_python_file_needs_no_full_collection(bench):
    text = 'from brogue.declare import *\nclass A(Op, name="q.a"):\n  def verify(self): pass\nQ = Dialect("q", [A])\n'
    with PausedCollector():
        old = weakref.ref(bench.py(text)[0].op("q.a"))
        bench.parse('"q.a"() : () -> ()')
        bench.py(text + "# edited")
        gc.collect(1)
        assert old() is None
