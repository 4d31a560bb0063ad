"""What GCC has gained since version 12. On an older one, the programs stand in for it with what it has."""

import pytest

from gcc_support import PLUGINS, cc, compile_with, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")


def test_new_types_pass_through(tmp_path):
    (tmp_path / "a.c").write_text("""
        #if __GNUC__ < 14
        #define _BitInt(width) long
        #define __bf16 short
        #endif
        _BitInt(200) f(_BitInt(200) a, unsigned _BitInt(7) b, __bf16 *p) {
          p[1] = p[0];
          switch (b) { case 1: return 3; case 5: return 7; case 100: a++; }
          return a * ((_BitInt(200))1 << (sizeof a * 4)) + b;
        }""")
    run("gcc", "-O2", "-c", "a.c", "-o", "plain.o", folder=tmp_path)
    cc(tmp_path, PLUGINS / "walk.py", "-O2", "-c", "a.c")
    assert (tmp_path / "a.o").read_bytes() == (tmp_path / "plain.o").read_bytes()


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_required_tail_call_stays_one(tmp_path, side):
    plugin = f"""
        @gcc.after("optimized")
        def hook(function):
            with brogue.building_{side}(next(function.walk(Call))):
                Call("hook")
    """
    is_required = int(run("gcc", "-dumpversion").stdout.partition(".")[0]) >= 15
    source = f"int g(int); int f(int x) {{ {'[[gnu::musttail]]' * is_required} return g(x); }}"
    done = compile_with(tmp_path, plugin, source, "-O2", "-S", "-o", "-", check=False)
    if is_required and side == "after":
        assert done.returncode == 1 and "what follows a 'musttail' call cannot change" in done.stderr
    else:
        assert "call\thook" in done.stdout and ("jmp\tg" in done.stdout) == is_required


def test_structs_that_look_alike_keep_their_names(tmp_path):
    plugin = "gcc.after('ssa')(brogue.verify)\ngcc.at_end(lambda unit: print(*[each.name for each in unit.structs]))"
    source = """
        typedef struct { int x; } A;
        typedef struct { int x; } B;
        struct p { int y; };
        int f(A *a, B *b, struct p *outer) {
        #if __STDC_VERSION__ > 201710
          struct p { int y; };
        #endif
          struct p inner = *outer;
          return a->x + b->x + inner.y;
        }"""
    assert compile_with(tmp_path, plugin, source, "-c").stdout.split()[:2] == ["A", "B"]
