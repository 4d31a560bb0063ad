"""What a plugin and a dump see, and that looking changes nothing."""

import pytest

import brogue
from brogue.dialects import plugin
from gcc_support import EXAMPLES, PLUGINS, PROGRAMS, cc, compile_with, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")
SOURCES = ["features.c", "features.cc"]
slow = pytest.mark.compiled_only


def dump(folder, source, *flags, place=()):
    run("brogue", "cc", "--dump", "dump.mlir", *place, "--", *flags, "-c", source, folder=folder)
    return (folder / "dump.mlir").read_text(errors="surrogateescape")


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("flags", ["-O2 -g", pytest.param("-O0", marks=slow), pytest.param("-O3", marks=slow)])
def test_looking_leaves_the_object_as_it_was(tmp_path, source, flags):
    arguments = [*flags.split(), "-c", PROGRAMS / source]
    run("gcc", *arguments, "-o", "plain.o", folder=tmp_path)
    cc(tmp_path, PLUGINS / "walk.py", *arguments, "-o", "seen.o")
    assert (tmp_path / "seen.o").read_bytes() == (tmp_path / "plain.o").read_bytes()


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("place", ["--dump-after=ssa", "--dump-before=lower", "--dump-after=optimized"])
def test_a_dump_round_trips(tmp_path, source, place):
    text = dump(tmp_path, PROGRAMS / source, "-O2", "-g", place=[place])
    module = brogue.parse(text)
    assert sum(1 for _ in module.walk(plugin.Function)) > 8
    for stored in (
        module,
        brogue.parse(brogue.to_text(module, generic=True)),
        brogue.parse(brogue.to_bytecode(module)),
    ):
        assert brogue.to_text(stored).rstrip() == text.rstrip()


def test_an_object_for_lto_does_not_record_the_bridge(tmp_path):
    arguments = ["-O2", "-flto", "-frandom-seed=1", "-c", EXAMPLES / "shapes.c"]
    run("gcc", *arguments, "-o", "plain.o", folder=tmp_path)
    cc(tmp_path, PLUGINS / "idle.py", *arguments, "-o", "seen.o")
    assert (tmp_path / "seen.o").read_bytes() == (tmp_path / "plain.o").read_bytes()


def test_gccs_own_names_can_be_read_back(tmp_path):
    (tmp_path / "a.c").write_text(f"int f(int i) {{ int table[] = {{{'7, ' * 200}}}; return table[i]++; }}")
    text = dump(tmp_path, "a.c", place=["--dump-after=cfg"])
    assert '"*.LC0"' in text and brogue.to_text(brogue.parse(text)).rstrip() == text.rstrip()


def test_a_dump_is_stable_and_passes_opt(tmp_path):
    text = dump(tmp_path, PROGRAMS / "features.cc", "-O2")
    assert dump(tmp_path, PROGRAMS / "features.cc", "-O2") == text
    assert run("brogue", "opt", "dump.mlir", folder=tmp_path).stdout == text
    run("brogue", "opt", "--canonicalize", "--cse", "--sccp", "dump.mlir", folder=tmp_path)


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("source", SOURCES)
def test_mlir_takes_the_generic_form(tmp_path, source):
    generic = brogue.to_text(brogue.parse(dump(tmp_path, PROGRAMS / source, "-O2")), generic=True)
    (tmp_path / "generic.mlir").write_text(generic)
    run("mlir-opt-22", "--allow-unregistered-dialect", "generic.mlir", "-o", "/dev/null", folder=tmp_path)


def test_gcc_gives_every_op(tmp_path):
    (tmp_path / "tm.cc").write_text(
        "int g; void f(int n) { __transaction_atomic { g++; if (n) __transaction_cancel; } }\n"
        "void risky(); void h() { __transaction_relaxed { risky(); } }"
    )
    seen = set()
    for source, place in [
        (PROGRAMS / "features.c", "--dump-after=ssa"),
        (PROGRAMS / "features.cc", "--dump-before=lower"),
        (PROGRAMS / "features.cc", "--dump-after=cfg"),
        ("tm.cc", "--dump-before=eh"),
        ("tm.cc", "--dump-after=cfg"),
    ]:
        flags = ["-fgnu-tm"] if source == "tm.cc" else ["-g"]
        seen |= {op.name for op in brogue.parse(dump(tmp_path, source, "-O2", *flags, place=[place])).walk()}
    assert set(plugin.DIALECT.op_names) - seen <= {"Plugin.nop"}


def test_hooks_run_in_order(tmp_path):
    hooks = """
        for name in ("optimized", "loop", "ipa", "ssa", "cfg"):
            gcc.after(name)(lambda subject, name=name: print("after", name))
            gcc.before(name)(lambda subject, name=name: print("before", name))
        gcc.after("ssa")(lambda function: print("again"))
        gcc.before("phiopt")(lambda function: print("phiopt"))
        gcc.after("phiopt", instance=2)(lambda function: print("second"))
        gcc.at_end(lambda unit: print("end", unit.name, unit.pointer_width))
    """
    printed = compile_with(tmp_path, hooks, "int f(int x) { return x; }", "-O2", "-c").stdout
    assert ", ".join(printed.splitlines()) == (
        "before cfg, after cfg, before ipa, before ssa, after ssa, again, phiopt, after ipa, phiopt, second, phiopt, "
        "before loop, after loop, phiopt, before optimized, after optimized, end input.c 64"
    )


def test_types_have_their_layout(tmp_path):
    source = """
        typedef struct { char c; int bits : 5; struct node *first; } list;
        struct node { struct node *next; list *owner; double weights[3]; };
        int f(list *l, ...) { static short count; union { int i; } u = {1}; return u.i + count++; }
    """
    checks = """
        @gcc.after("cfg")
        def check(function):
            assert function.type.variadic and function.type.result is INT
            assert [(each.sym_name, each.type_width, each.is_static) for each in function.locals] == [
                ("count", 16, True), ("u", 32, False)]
            assert function.locals[1].type.is_union
            list = function.parameters[0].type.pointee
            assert (list.name, list.size, list.align) == ("list", 128, 64)
            assert list.member("bits")[2:] == (8, 5, 1, True, False)
            node = list.member("first").type.pointee
            assert node.member("next").type.pointee is node and node.member("owner").type.pointee is list
            assert node.member("weights")[1:3] == (ArrayType(FloatType(64), 3), 128)
            print([struct.name for struct in gcc.current_unit().structs])
    """
    assert compile_with(tmp_path, checks, source, "-c").stdout == "['list', 'node', '(anonymous)']\n"


def test_the_call_graph(tmp_path):
    source = "void out(void); static void g(void) { out(); out(); } void f(void (*p)(void)) { g(); p(); }"
    report = """
        def report(unit):
            print([(node.symbol_name, node.definition, node.callees, node.indirect_calls) for node in unit.call_graph])
        gcc.before("ipa")(report), gcc.at_end(report)
    """
    graph = "[('g', True, ('out', 'out'), 0), ('f', True, ('g',), 1), ('out', False, (), 0)]\n"
    assert compile_with(tmp_path, report, source, "-O2", "-c").stdout == graph * 2


def test_loops_dominators_and_chains(tmp_path):
    source = """
        int f(int n) {
          int sum = 0;
          for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) { if (sum > 99) return 1; sum += j; }
          return sum;
        }
    """
    checks = """
        @gcc.after("ssa")
        def check(function):
            outer, inner = find_loops(function)
            assert inner.parent is outer and outer.children == [inner] and inner.depth == 2
            assert (len(outer.exits), len(inner.exits)) == (2, 2) and inner.header in inner.latch.successors
            assert (inner.op.outer_loop_id, outer.op.inner_loop_id) == (outer.op.id, inner.op.id)
            assert [loop.op.num_block for loop in (outer, inner)] == [len(outer.blocks), len(inner.blocks)]
            assert brogue.Dominance().block_dominates(outer.header, inner.latch)
            [j] = [phi for phi in function.walk(Phi) if phi.parent_block is inner.header and phi.ssa_name[0] == "j"]
            step = dict(j.incoming)[inner.latch].op
            assert step.expr_code == "Plus" and step.inputs[0] is j.result and step.inputs[1].op.value == 1
            print(sorted(user.name for user in j.result.users))
    """
    assert (
        compile_with(tmp_path, checks, source, "-c").stdout
        == "['Plugin.assign', 'Plugin.assign', 'Plugin.condition']\n"
    )


def test_alias_answers_and_effects(tmp_path):
    source = """
        struct pair { int a, b; }; int get(void) __attribute__((pure)); void put(void); volatile int port;
        void f(struct pair *p, int *q, float *r) { p->a = 1; p->b = 2; *q = 3; *r = 4; put(); p = get() ? p : 0; port; }
    """
    checks = """
        from brogue.rewrite import effects_of
        @gcc.after("ssa")
        def check(function):
            ops = [op for block in function.body for op in statements_in(block)]
            a, b, q, r = [op.destination for op in ops[:4]]
            print([gcc.may_alias(a, other) for other in (a, b, q, r)], [gcc.may_clobber(op, q) for op in ops[:6]])
            print([sorted({effect.kind for effect in effects_of(op)}) for op in (ops[0], ops[4], ops[-1])])
    """
    assert compile_with(tmp_path, checks, source, "-O2", "-c").stdout == (
        "[True, False, True, False] [True, True, True, False, True, False]\n"
        "[['write'], ['read', 'write'], ['read', 'write']]\n"
    )
