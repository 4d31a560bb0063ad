"""The plugins in examples/gcc; docs/guides/gcc.md runs the reports."""

import re

import pytest

from gcc_support import EXAMPLES, PLUGINS, PROGRAMS, cc, lua_sources, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")
LUA_MAKEFILE = """\
CFLAGS = -O2 -DLUA_USE_LINUX
SOURCES = $(filter-out ltests.c, $(notdir $(wildcard $(VPATH)/l*.c)))
lua: $(SOURCES:.c=.o)
\t$(CC) -o $@ $^ -lm -ldl
"""


def make_lua(sources, folder, compiler):
    """The command that builds Lua in a new folder."""
    folder.mkdir()
    (folder / "Makefile").write_text(LUA_MAKEFILE)
    return ["make", "-s", "-C", str(folder), f"VPATH={sources}", f"CC={compiler}"]


@pytest.mark.parametrize("source", ["features.c", "features.cc"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_code_motion_keeps_the_meaning(tmp_path, source, level):
    arguments = [level, "-g", "-fchecking", PROGRAMS / source, "-lm"]
    run("g++" if source.endswith("cc") else "gcc", *arguments, "-o", "plain", folder=tmp_path)
    assert "moved" in cc(tmp_path, EXAMPLES / "licm.py", *arguments).stdout
    assert run("./a.out", folder=tmp_path).stdout == run("./plain", folder=tmp_path).stdout


def test_code_motion_moves_what_is_safe(tmp_path):
    (tmp_path / "f.c").write_text("""
        int scale, changed;
        void f(float *out, int n, int a, int b, int *maybe) {
          for (int i = 0; i < n; i++) {
            out[i] = a * b + scale + changed + a / b + *maybe;
            changed = i;
          }
        }""")
    cc(tmp_path, EXAMPLES / "licm.py", "-O2", "-c", "f.c", "-fdump-tree-einline=moved.txt")
    before_loop, loop = (tmp_path / "moved.txt").read_text().split("goto", 1)
    assert " = scale;" in before_loop and all(each in loop for each in (" = changed;", " / b_", "*maybe_"))
    # The product might overflow where the loop would not have run, so it is now unsigned.
    assert re.search(r"\(unsigned int\) a_.*\(unsigned int\) b_.* \* ", before_loop, re.DOTALL)


def test_a_better_order_has_a_place_for_an_unnamed_member(tmp_path):
    (tmp_path / "f.c").write_text("struct s { char a; union { long l; char c; }; char b; };")
    assert "16 bytes in the order: (unnamed), a, b" in cc(tmp_path, EXAMPLES / "struct_padding.py", "-c", "f.c").stdout


def test_a_moved_address_keeps_its_stack_slot(tmp_path):
    (tmp_path / "f.c").write_text("""
        __attribute__((noipa)) void set(char *p, int v) { *p = v; }
        __attribute__((noipa)) int get(char *p) { return *p; }
        __attribute__((noipa)) int f(long k) {
          int found = 0;
          for (int i = 0; i < 2; i++) {
            char a[128];
            if (i) { set(a + k, 1); char b[128]; set(b + 8, 2); found = get(a + k); }
            else set(a, 0);
          }
          return found;
        }
        int main(void) { __builtin_printf("%d", f(8)); }""")
    assert "moved" in cc(tmp_path, EXAMPLES / "licm.py", "-O2", "f.c").stdout
    assert run("./a.out", folder=tmp_path).stdout == "1"


@pytest.mark.parametrize("flags", ["-O2", "-O1 -g", "-O3 -x c++"])
def test_the_widened_loop_gives_the_same_answers(tmp_path, flags):
    done = cc(tmp_path, EXAMPLES / "array_widen.py", *flags.split(), "-fchecking", PROGRAMS / "matches.c")
    widened = set(re.findall(r"widened a loop of '(\w+)'", done.stderr))
    assert widened == set(re.findall(r"\b(wide_\w+)[,(]", (PROGRAMS / "matches.c").read_text())) and len(widened) == 19
    assert run("./a.out", folder=tmp_path).stdout == "all agree\n"


def test_the_widened_loop_stops_where_an_array_ends(tmp_path):
    (tmp_path / "f.c").write_text("""
        #include <string.h>
        #include <sys/mman.h>
        static unsigned match(const char *a, const char *b, unsigned len, unsigned limit) {
          while (++len != limit) if (a[len] != b[len]) break;
          return len;
        }
        int main(int count, char **arguments) {
          static char other[9000];
          char *end = (char *)mmap(0, 3 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 8192;
          mprotect(end, 4096, PROT_NONE);
          end[-1] = 1;
          for (unsigned size = 2; size <= 8192; size++)
            if (match(end - size, other, 0, 9000) + match(other, end - size, 0, 9000) != 2 * size - 2) return 1;
          char small[4] = {0, 0, 0, count};
          __builtin_printf("%u", match(small, other, 0, 9000));
        }""")
    assert "widened" in cc(tmp_path, EXAMPLES / "array_widen.py", "-O2", "-fchecking", "f.c").stderr
    assert run("./a.out", folder=tmp_path).stdout == "3"


@pytest.mark.compiled_only
@pytest.mark.needs("make")
def test_lua(tmp_path, request):
    sources = lua_sources(request.config.cache.mkdir("lua"))
    assert sum(len(path.read_bytes().splitlines()) for path in sources.glob("l*.c")) > 20_000
    printed = {}
    for name, plugin in [("plain", None), ("seen", PLUGINS / "idle.py"), ("moved", EXAMPLES / "licm.py")]:
        compiler = "gcc" if plugin is None else f"brogue cc --plugin {plugin} --dump . --"
        printed[name] = run(*make_lua(sources, tmp_path / name, compiler), "-j2").stdout

    def objects(name):
        return {path.name: path.read_bytes() for path in (tmp_path / name).glob("*.o")}

    assert len(objects("plain")) > 30 and objects("seen") == objects("plain") != objects("moved")
    for name in ("lvm", "lparser", "lstrlib"):
        dump = tmp_path / "seen" / f"{name}.c.mlir"
        assert run("brogue", "opt", dump).stdout == dump.read_text()
    assert sum(map(int, re.findall(r"moved (\d+) statement", printed["moved"]))) > 200
    assert "final OK" in run(tmp_path / "moved" / "lua", "-e_U=true", "all.lua", folder=sources / "testes").stdout
