"""Edits of each kind, judged by what the program then does, with all of GCC's checks on."""

import pytest

from gcc_support import PLUGINS, PROGRAMS, cc, compile_with, output_of, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")
everywhere = pytest.mark.parametrize("hook", ['before("cfg")', 'after("cfg")', 'after("ssa")', 'after("optimized")'])
ALL_HOOKS = "before:ipa " + " ".join(
    f"{side}:{name}" for side in ("before", "after") for name in ("cfg", "ssa", "phiopt", "loop", "optimized")
)


def program(function, calls="f(7, 2)"):
    return f'#include <stdio.h>\n__attribute__((noipa)) {function}\nint main() {{ printf("%d", {calls}); }}\n'


def edit_of_f(hook, body):
    return f"def edit(function):\n{body}\ngcc.{hook}(lambda function: function.func_name == 'f' and edit(function))\n"


@pytest.mark.parametrize("source", ["features.c", "features.cc"])
@pytest.mark.parametrize(
    ("flags", "edits"),
    [
        ("-O2 -g", "replace_with_clones split_edges split_blocks add_loops apply_rules"),
        pytest.param("-O0 -fnon-call-exceptions", "replace_with_clones split_blocks", marks=pytest.mark.compiled_only),
        pytest.param("-O3", "replace_with_new_ops peel_loops", marks=pytest.mark.compiled_only),
    ],
)
def test_edits_that_keep_the_meaning(tmp_path, source, flags, edits):
    arguments = [*flags.split(), "-fchecking", PROGRAMS / source, "-lm"]
    run("g++" if source.endswith("cc") else "gcc", *arguments, "-o", "plain", folder=tmp_path)
    cc(tmp_path, PLUGINS / "scramble.py", *arguments, HOOKS=ALL_HOOKS, EDITS=edits)
    assert (tmp_path / "a.out").read_bytes() != (tmp_path / "plain").read_bytes()
    assert run("./a.out", folder=tmp_path).stdout == run("./plain", folder=tmp_path).stdout


@everywhere
def test_a_rule_rewrites_statements(tmp_path, hook):
    body = """
        rules = RuleSet()
        @rules.on(Assign)
        def divide_and_negate(op, rewriter):
            if op.expr_code == "Mult":
                negated = Assign("Negate", [Assign("Div", op.inputs).result]).result
                return Assign("Copy", [negated], op.destination)
        apply_rules(function, rules)
    """
    assert output_of(tmp_path, edit_of_f(hook, body), program("int f(int a, int b) { return a * b; }")) == "-3"


@everywhere
def test_statements_change_and_go(tmp_path, hook):
    body = """
        for op in function.walk(Call):
            op.erase()
        for op in function.walk(Assign):
            if op.expr_code == "Plus":
                op.expr_code = "Minus"
        for op in function.walk(Constant):
            if op.value == 50:
                Rewriter(op).replace(op, constant(60, INT))
    """
    source = program('int f(int a, int b) { puts("gone"); return (a + b) ^ 50; }')
    assert output_of(tmp_path, edit_of_f(hook, body), source) == str(5 ^ 60)


@everywhere
def test_new_variables_calls_and_assembly(tmp_path, hook):
    body = """
        rewriter = Rewriter(function.body.entry.terminator)
        def make(op):
            return rewriter.insert(op).result
        cells = make(Decl("cells", result_types=[ArrayType(INT, 2)]))
        cell = make(ArrayRef(cells, constant(1, INT).result))
        counter = make(Decl("counter", "global", result_types=[INT]))
        rewriter.insert(Assign("Copy", [make(Assign("Copy", [counter]))], cell))
        again = make(MemRef(Address(cells).result, constant(4, INT).result, result_types=[INT]))
        loaded = make(Assign("Copy", [again]))
        same = make(Asm("", [loaded], ["=r", "0"], result_types=[INT]))
        text = Address(String("%d %.1f \\0").result).result
        rewriter.insert(Call("printf", [text, same, constant(2.5, FloatType(64)).result]))
    """
    source = "int counter = 41;\n" + program("int f(int a, int b) { return a; }")
    assert output_of(tmp_path, edit_of_f(hook, body), source) == "41 2.5 7"


@everywhere
def test_new_blocks_phis_and_a_loop(tmp_path, hook):
    body = """
        [ret] = function.walk(Ret)
        block, value, rewriter = ret.parent_block, ret.value, Rewriter()
        done = block.split_before(ret)
        loop = rewriter.add_block(function.body, [INT, INT], done)
        total, count = (rewriter.insert(Phi(each)).result for each in loop.arguments)
        doubled = rewriter.insert(Assign("Plus", [total, total])).result
        left = rewriter.insert(Assign("Minus", [count, constant(1, INT).result])).result
        rewriter.insert(Switch(left, loop, [(range(-5, 1), done)], [[doubled, left], [doubled]]))
        ret.value = done.add_argument(INT)
        rewriter.point_at_end(block)
        rewriter.insert(FallThrough(loop, [Assign("Copy", [value]).result, constant(4, INT).result]))
    """
    assert output_of(tmp_path, edit_of_f(hook, body), program("int f(int a, int b) { return a + b; }")) == "144"


@everywhere
def test_a_loop_goes_with_its_blocks_and_phis(tmp_path, hook):
    body = """
        [loop] = find_loops(function)
        for source, target in loop.exits:
            old = source.terminator
            Rewriter(old).replace(old, FallThrough(target, old.passed[old.successors.index(target)]))
        apply_rules(function)
        assert not find_loops(function)
    """
    source = program("int f(int a, int b) { do putchar('x'); while (--a); return b; }")
    assert output_of(tmp_path, edit_of_f(hook, body), source) == "x2"


def test_a_loop_takes_hints(tmp_path):
    source = "void g(void); void f(int n) { for (int i = 0; i < n; i++) g(); }"
    counts = []
    for unroll in (1, 8):
        compile_with(
            tmp_path,
            edit_of_f('before("loop")', f"  find_loops(function)[0].op.unroll = {unroll}"),
            source,
            "-O2",
            "-S",
        )
        counts.append((tmp_path / "input.s").read_text().count("call"))
    assert counts[0] == 1 and counts[1] >= 8


def test_ranges_do_not_outlive_an_edit(tmp_path):
    body = """
        for op in function.walk(Assign):
            if op.expr_code == "BitAND":
                op.expr_code = "Mult"
    """
    source = program("int f(int a, int b) { int low = a & 3; if (low > b) return low / 2; return 0; }")
    assert output_of(tmp_path, edit_of_f('before("loop")', body), source) == "10"


def test_points_to_sets_do_not_outlive_an_edit(tmp_path):
    body = """
        [z] = {op.result for op in function.walk(Address) if op.place.op.sym_name == 'z'}
        for phi in function.walk(Phi):
            for branch, index in phi.parent_block.edges:
                branch.set_successor_operands(index, [z])
    """
    source = "static int x, y, z; int *volatile keep;\n" + program(
        "int f(int a, int b) { keep = &z; int *p = a ? &x : &y; z = 1; *p = 5; return z; }"
    )
    assert output_of(tmp_path, edit_of_f('after("ealias")', body), source) == "5"


THROWS = """
    #include <stdio.h>
    extern "C" __attribute__((noipa)) void risky(int n) { if (n) throw n; }
    extern "C" __attribute__((noipa)) void worse(int n) { throw n + 10; }
    __attribute__((noipa)) int f(int n) { try { risky(n); } catch (int caught) { return caught; } return -1; }
    int main() { printf("%d %d", f(0), f(3)); }
"""


@everywhere
@pytest.mark.parametrize(
    ("edit", "printed"),
    [
        ("call.erase()", "-1 -1"),
        ("Rewriter(call).replace(call, Call('worse', call.inputs))", "10 13"),
        ("Rewriter(call.next_op).insert(Call('putchar', [constant(33, INT).result]))", "!-1 3"),
    ],
)
def test_exceptions_follow_their_calls(tmp_path, hook, edit, printed):
    body = f"  [call] = [op for op in function.walk(Call) if op.callee == 'risky']\n  {edit}"
    assert output_of(tmp_path, edit_of_f(hook, body), THROWS, name="input.cc") == printed


def test_a_new_call_reaches_the_call_graph(tmp_path):
    plugin = """
        @gcc.before("ipa")
        def instrument(unit):
            [f] = [function for function in unit.functions if function.func_name == "f"]
            Rewriter(f.body.entry.terminator).insert(Call("hello"))
        gcc.at_end(lambda unit: print([node.callees for node in unit.call_graph if node.symbol_name == "f"]))
    """
    source = program('int f(int a, int b) { return a; } void hello(void) { printf("hi "); }')
    assert compile_with(tmp_path, plugin, source, "-O2").stdout == "[('hello',)]\n"
    assert run("./a.out", folder=tmp_path).stdout == "hi 7"


def test_a_statement_moves_past_a_tail_call(tmp_path):
    plugin = """
        @gcc.after("optimized")
        def delay(function):
            if function.func_name == "f":
                store, call = statements_in(next(function.walk(Call)).parent_block)
                call.move_before(store)
    """
    source = """
        int printf(const char *, ...), n;
        __attribute__((noipa)) void show(void) { printf("%d\\n", n); }
        __attribute__((noipa)) void f(void) { n = 5; show(); }
        int main(void) { f(); show(); }"""
    assert output_of(tmp_path, plugin, source) == "0\n5\n"


def test_a_new_string_gets_its_terminator(tmp_path):
    plugin = """
        @gcc.after("ssa")
        def greet(function):
            for text in ("12345678", "abc\\0", ""):
                Rewriter(next(function.walk(Ret))).insert(Call("puts", [Address(String(text).result).result]))
    """
    assert output_of(tmp_path, plugin, "int main(void) {}", "-O0") == "12345678\nabc\n\n"


def test_a_cxx_callee_is_found_by_the_name_that_its_call_shows(tmp_path):
    plugin = """
        @gcc.before("cfg")
        def twice(function):
            if function.func_name == "main":
                for call in function.walk(Call):
                    Rewriter(call).insert(Call(call.callee, call.inputs))
    """
    source = """
        namespace n { void show(int); void far(); }
        int main() { n::show(1); n::far(); }
        void n::show(int i) { __builtin_printf("%d", i); }"""
    (tmp_path / "other.cc").write_text('namespace n { void far() { __builtin_printf("f"); } }')
    assert output_of(tmp_path, plugin, source, "other.cc", name="input.cc") == "11ff"
