"""brogue as a guest in a program that runs for long, on several threads."""

import copy
import gc
import pickle
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import brogue
from brogue.attributes import ArrayAttr, FileLoc, Resource, StringAttr
from brogue.declare import Dialect, DialectType, Op, operand, parameter
from brogue.dialects import arith, index, llvm
from brogue.passes import run_passes
from brogue.rewrite import Rewriter, RuleSet, Target, TypeConverter, apply_rules, convert, traced
from brogue.support import interning
from brogue.types import I32, TupleType

TESTS = Path(__file__).parent.parent
ADDITION = "func.func @f(%x: i32) -> i32 {\n  %0 = arith.addi %x, %x : i32\n  return %0 : i32\n}"


@pytest.fixture
def eager_threads():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


def on_threads(work, count=6):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count)))


def test_threads_get_what_one_thread_gets(eager_threads):
    def work(_):
        body = "%k = arith.constant {0} : i32\n%a = arith.addi %k, %x : i32\n%b = arith.addi %a, %k : i32"
        text = "".join(f"func.func @f{i}(%x: i32) -> i32 {{ {body.format(i)}\nreturn %b : i32 }}" for i in range(30))
        module, rules = brogue.parse(text), []
        with traced(lambda rule, name, location: rules.append(rule)):
            run_passes(module, "canonicalize,cse")
        return str(module), rules

    assert on_threads(work) == [work(0)] * 6
    assert gc.isenabled()


def test_terms_stay_unique_while_threads_sweep(eager_threads):
    def work(number):
        for turn in range(300):
            name = f"shared {turn % 7}"
            first = ArrayAttr([StringAttr(name)]), llvm.ArrayType(turn % 7 + 900, I32)
            if number == 0 and turn % 20 == 0:
                interning.sweep()
            assert first == (ArrayAttr([StringAttr(name)]), llvm.ArrayType(turn % 7 + 900, I32))

    on_threads(work)


def test_a_handler_receives_only_its_own_threads_warnings(capsys):
    op, seen = brogue.parse(ADDITION), []
    with brogue.diagnostics_to(seen.append):
        op.warn("mine")
        other = threading.Thread(target=op.warn, args=["theirs"])
        other.start()
        other.join()
    assert [(each.severity, each.message) for each in seen] == [("warning", "mine")]
    assert "theirs" in capsys.readouterr().err


def test_an_error_quotes_the_text_that_its_op_came_from():
    old = next(brogue.parse(ADDITION).walk(arith.AddI))
    new = old.parent_block.insert(arith.SubI(old.lhs, old.rhs, location=old.location), old)
    brogue.parse("// one\n// another document\n")
    assert "%0 = arith.addi" in str(old.error("boom"))
    assert "%0 = arith.addi" in str(new.error("boom"))


def test_dropped_terms_go_and_held_ones_stay():
    held = StringAttr("held")
    leaf = llvm.ArrayType(123457, I32)
    gone = weakref.ref(leaf)
    brogue.parse("%0 = ub.poison : tuple<tuple<!llvm.array<123457 x i32>>>")
    del leaf
    gc.collect()
    assert gone() is None
    assert StringAttr("held") is held


def test_memory_is_bounded_without_the_collector():
    leaf = llvm.ArrayType(123459, I32)
    gone = weakref.ref(leaf)
    TupleType([leaf])
    del leaf
    for number in range(200):
        StringAttr(str(number) * 1_000_000)
    assert gone() is None


def test_new_blobs_make_memos_let_go():
    memo = {}
    interning.remember(memo, "an old blob", True)
    Resource("weights", bytes(1 << 28))
    assert not memo


def test_a_dropped_dialect_is_freed():
    def use_a_dialect():
        class Token(DialectType, name="d.token"):
            size: int = parameter(int)

        class Sink(Op, name="d.sink", syntax="$value attr-dict `:` type($value)"):
            value = operand(Token)

        context = brogue.Context()
        context.add(Dialect("d", [Token, Sink]))
        module = brogue.parse("func.func @f(%t: !d.token<3>) { d.sink %t : <3>\nreturn }", context)
        run_passes(module, "canonicalize,cse", context)
        assert "d.sink" in str(module)
        return weakref.ref(Sink), weakref.ref(Token)

    classes = use_a_dialect()
    gc.collect()
    gc.collect()
    assert [each() for each in classes] == [None, None]


DEEP = {
    "regions": "func.func @f(%c: i1) {" + "scf.if %c {" * 1000 + "}" * 1000 + "return }",
    "types": "%0 = ub.poison : " + "tuple<" * 1000 + ">" * 1000,
    "dialect types": "%0 = ub.poison : " + "!llvm.array<1 x " * 900 + "i8" + ">" * 900,
    "affine maps": "module attributes {a.b = affine_map<(d0) -> ("
    + "(" * 450
    + "d0"
    + " floordiv 3 + d0)" * 450
    + ")>} {}",
    "attributes": "module attributes {a.b = " + "[" * 1000 + "]" * 1000 + "} {}",
}


@pytest.mark.parametrize("kind", DEEP)
def test_deep_input_leaves_the_recursion_limit_alone(kind):
    limit = sys.getrecursionlimit()
    module = brogue.parse(DEEP[kind])
    assert str(brogue.parse(brogue.to_bytecode(module))) == str(pickle.loads(pickle.dumps(module))) == str(module)
    run_passes(module.clone(), "cse,loop-invariant-code-motion,canonicalize")
    assert sys.getrecursionlimit() == limit


def run_python(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


SMALL_STACK = """
import sys, threading, brogue
from brogue.passes import run_passes
module = brogue.parse(sys.argv[1])
data = brogue.to_bytecode(module)
def work():
    for step in (lambda: brogue.parse(sys.argv[1]), lambda: brogue.parse(data), lambda: str(module), module.clone,
                 lambda: brogue.to_bytecode(module), lambda: run_passes(module, "cse")):
        try:
            step()
            print("read")
        except brogue.Error as error:
            print("refused" if "this thread's stack" in str(error) else error)
threading.stack_size(256 << 10)
threading.Thread(target=work).start()
"""


@pytest.mark.parametrize("kind", DEEP)
def test_deep_input_on_a_small_stack_is_read_or_refused(kind):
    outcomes = run_python(SMALL_STACK, DEEP[kind]).split("\n")[:-1]
    assert len(outcomes) == 6 and set(outcomes) <= {"read", "refused"}


def test_endless_recursion_in_a_rule_is_an_exception():
    code = """
import sys, brogue
from brogue.rewrite import RuleSet, apply_rules
class Proxy:
    def __getattr__(self, name): return getattr(self.inner, name)
rules = RuleSet()
rules.on("arith.addi")(lambda op, rewriter: Proxy().x)
try: apply_rules(brogue.parse(sys.argv[1]), rules)
except (RecursionError, brogue.Error) as error: print(error)
"""
    assert "maximum recursion depth" in run_python(code, ADDITION)


@pytest.mark.parametrize("name", ["bytecode/everything.mlir", "bytecode/llvm_attributes.mlir"])
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda op: pickle.loads(pickle.dumps(op))])
def test_a_copy_is_equal_and_apart(name, duplicate):
    module = brogue.read(TESTS / name, brogue.Context(allow_unregistered=True))
    text = brogue.to_text(module, debug_info=True)
    twin = duplicate(module)
    assert brogue.to_text(twin, debug_info=True) == text
    twin.regions[0].entry.erase()
    assert brogue.to_text(module, debug_info=True) == text


def test_terms_unpickle_as_themselves():
    terms = [I32, llvm.PTR, FileLoc("a", 1), FileLoc("a", 1, 2, -1, 3), arith.constant(0.1, brogue.types.F32).value]
    assert pickle.loads(pickle.dumps(terms)) == terms


def test_ops_made_from_tables_unpickle_in_another_process(tmp_path):
    text = "llvm.func @f(%x: f32) { %0 = llvm.intr.sqrt(%x) : (f32) -> f32\nllvm.return }"
    (tmp_path / "op").write_bytes(pickle.dumps(brogue.parse(text)))
    code = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')))"
    assert run_python(code, str(tmp_path / "op")) == f"{brogue.parse(text)}\n"


def test_what_cannot_stand_alone_is_refused():
    module = brogue.parse(ADDITION)
    add = next(module.walk(arith.AddI))
    with pytest.raises(brogue.Error, match="cannot be pickled alone"):
        pickle.dumps(add)
    for part in (add.result, add.parent_block, add.parent_region, add.lhs.uses[0]):
        with pytest.raises(TypeError, match="the op that holds it"):
            copy.copy(part)
    twin, value = copy.deepcopy((module, add.result))
    assert twin.is_ancestor_of(value.op)
    assert str(pickle.loads(pickle.dumps(add.error("boom")))) == str(add.error("boom"))


def test_slips_raise_where_they_are_made():
    module = brogue.parse("func.func @f(%c: i1) { scf.if %c { %0 = arith.addi %c, %c : i1 }\nreturn }")
    add = next(module.walk(arith.AddI))
    with pytest.raises(AttributeError, match="no field 'lsh'"):
        add.lsh = add.rhs
    with pytest.raises(brogue.Error, match="a block that it is inside"):
        add.parent_region.append(add.parent_op.parent_block)
    with pytest.raises(brogue.Error, match="300 does not fit in 'i8'"):
        arith.constant(300, brogue.types.I8)
    with pytest.raises(brogue.Error, match="'arith.adi', but the dialect 'arith' has no such op"):
        rules = RuleSet()
        rules.on("arith.adi")(lambda op, rewriter: None)
        apply_rules(module, rules)


def test_formats_targets_and_converters_hold_no_type_or_op():
    def use():
        class Step(Op, name="brief.step"):
            pass

        context = brogue.Context()
        context.add(Dialect("brief", [Step]))
        text = "func.func @f(%m: memref<i77773>) { %0 = memref.load %m[] : memref<i77773>\nreturn }"
        module = brogue.parse(text + '"brief.step"() : () -> ()', context)
        convert(module, RuleSet(), target, types)
        return weakref.ref(Step)

    types = TypeConverter()
    target = Target().legal(when=types.is_legal)
    step = use()
    gc.collect()
    gc.collect()
    assert step() is None
    assert not [each for each in interning.all_interned() if getattr(each, "width", 0) == 77773]


CHAINED_TYPES = """
import threading, brogue
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.targets.llvm_ir import to_llvm_ir
named = "".join(f"%s{i + 1} = type {{%s{i}}}\\n" for i in range(900))
named = f"%s0 = type {{i8}}\\n{named}@g = external global %s900"
aliases = "".join(f"!t{i + 1} = !llvm.array<1 x !t{i}>\\n" for i in range(900))
module = from_llvm_ir(named)
assert "%s900 = type { %s899 }" in to_llvm_ir(module)
def work():
    for step in (lambda: to_llvm_ir(module), lambda: str(module), lambda: brogue.parse(f"!t0 = i8\\n{aliases}")):
        try:
            step()
        except brogue.Error as error:
            print("this thread's stack" in str(error))
threading.stack_size(256 << 10)
threading.Thread(target=work).start()
"""


def test_types_that_are_deep_through_names_are_refused_on_a_small_stack():
    assert run_python(CHAINED_TYPES).split() == ["True"] * 3


def test_a_pickle_of_another_definition_is_refused(tmp_path):
    paths = [tmp_path / "old.td", tmp_path / "new.td"]
    for path, fields in zip(paths, ["I32Attr:$low, I32Attr:$mid", "I32Attr:$high, I32Attr:$low"], strict=True):
        head = 'include "mlir/IR/OpBase.td"\ndef D : Dialect { let name = "d"; }\n'
        path.write_text(f'{head}def A : Op<D, "a"> {{ let arguments = (ins {fields}); }}')
    context = brogue.Context()
    brogue.load(paths[0], context)
    (tmp_path / "op").write_bytes(
        pickle.dumps(brogue.parse('"d.a"() <{low = 1 : i32, mid = 2 : i32}> : () -> ()', context))
    )
    code = """import pickle, sys, brogue
brogue.load(sys.argv[1])
try: pickle.load(open(sys.argv[2], "rb"))
except brogue.Error as error: print(error)"""
    assert "with other properties" in run_python(code, str(paths[1]), str(tmp_path / "op"))


def test_slips_with_fields_blocks_and_targets_raise_too():
    module = brogue.parse(ADDITION)
    add, text = next(module.walk(arith.AddI)), str(module)
    with pytest.raises(TypeError, match="needs a value for 'lhs'"):
        add.lhs = None
    with pytest.raises(TypeError, match="must be a Location"):
        arith.AddI(add.lhs, add.rhs, location="here")
    with pytest.raises(brogue.Error, match="does not fit in 'index'"):
        index.Constant(2**70)
    with pytest.raises(brogue.Error, match="inlined into itself"):
        Rewriter(add).inline_block(add.parent_block, add, add.parent_block.arguments)
    with pytest.raises(brogue.Error, match="is for 'arith.adi', but the dialect 'arith' has no such op"):
        convert(module, RuleSet(), Target().illegal("arith.adi"))
    assert str(module) == text


def test_large_modules_are_freed_with_no_call_of_the_collector(monkeypatch):
    monkeypatch.setattr("brogue.support.collector._LARGE_JOB", 1000)
    monkeypatch.setattr("brogue.support.collector._Promoted.allowance", 5000)
    text = "".join(f"%{n} = arith.constant 1 : i32\n" for n in range(2000))
    first = weakref.ref(brogue.parse(text))
    for _ in range(3):
        brogue.parse(text)
    assert first() is None


def test_what_the_program_froze_stays_frozen(monkeypatch):
    monkeypatch.setattr("brogue.support.collector._LARGE_JOB", 10)
    gc.freeze()
    try:
        brogue.parse("".join(f"%{n} = arith.constant 1 : i32\n" for n in range(200)))
        assert gc.get_freeze_count() > 0
    finally:
        gc.unfreeze()
