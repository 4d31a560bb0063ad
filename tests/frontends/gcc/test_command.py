"""`brogue cc` in the place of gcc."""

import pytest

import brogue
from brogue.dialects.plugin import Function
from gcc_support import EXAMPLES, PROGRAMS, cc, compile_with, run

pytestmark = pytest.mark.needs("gcc-plugin-headers", "make")
COUNTER = "names = []\ngcc.after('ssa')(lambda f: names.append(f.func_name))\ngcc.at_end(lambda unit: print(names))\n"


def test_commands_that_compile_nothing(tmp_path):
    (tmp_path / "a.c").write_text("#define N 4\nint n = N;\n")
    for arguments in (["--version"], ["-E", "a.c"], ["-M", "a.c"], ["-dumpmachine"]):
        expected = run("gcc", *arguments, folder=tmp_path).stdout
        assert cc(tmp_path, EXAMPLES / "locals.py", *arguments).stdout == expected
        assert run("brogue", "cc", *arguments, folder=tmp_path).stdout == expected


def test_each_source_gets_the_plugin_afresh(tmp_path):
    (tmp_path / "b.cc").write_text('extern "C" int g() { try { throw 3; } catch (int n) { return n; } }')
    source = "int g(void); int main(void) { int class = g(); return class - 3; }"
    assert compile_with(tmp_path, COUNTER, source, "b.cc").stdout == "['main']\n['g']\n"
    run("./a.out", folder=tmp_path)


def test_what_a_plugin_leaves_open_is_written(tmp_path):
    plugin = (
        "import atexit\nlog = open('log', 'w')\ngcc.at_end(lambda unit: log.write('one'))\natexit.register(print, 2)"
    )
    assert compile_with(tmp_path, plugin, "", "-c").stdout == "2\n" and (tmp_path / "log").read_text() == "one"


def test_a_plugin_may_close_its_output_and_keep_workers(tmp_path):
    plugin = """
        import concurrent.futures, sys
        pool = concurrent.futures.ProcessPoolExecutor(1)
        @gcc.at_end
        def report(unit):
            with sys.stdout:
                print(pool.submit(abs, -4).result())
    """
    assert compile_with(tmp_path, plugin, "", "-c").stdout == "4\n"


def test_dumps_of_several_sources(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.c").write_text(f"void {name}(void) {{}}")
    for path in ("both.mlir", "."):
        run("brogue", "cc", "--dump", path, "-c", "a.c", "b.c", folder=tmp_path)
    names = {path.name: [op.func_name for op in brogue.read(path).walk(Function)] for path in tmp_path.glob("*.mlir")}
    assert names == {"both.mlir": ["a", "b"], "a.c.mlir": ["a"], "b.c.mlir": ["b"]}


@pytest.mark.compiled_only
def test_a_parallel_make_builds_the_bridge_once(tmp_path):
    (tmp_path / "Makefile").write_text(
        f"VPATH = {PROGRAMS}\nprogram: features.cc.o a.o b.o\n\t$(CXX) $^ -o $@\n"
        "%.cc.o: %.cc\n\t$(CXX) -O2 -c $< -o $@\n"
    )
    for name in "ab":
        (tmp_path / f"{name}.c").write_text(f"void {name}(void) {{}}")
    compiler = f"brogue cc --plugin {EXAMPLES / 'licm.py'} --"
    run("make", "-j4", f"CC={compiler}", f"CXX={compiler}", folder=tmp_path, BROGUE_CACHE_DIR=str(tmp_path / "cache"))
    assert "square" in run("./program", folder=tmp_path).stdout
    assert [path.suffix for path in tmp_path.glob("cache/*/brogue_*")] == [".bin"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--plugin missing.py -- -c a.c", "missing.py"),
        ("--plugin plugin.so -- -c a.c", "a plugin is a .py file"),
        ("--plugn a.py -- -c a.c", "did you mean '--plugin'"),
        ("--dump-after cfg -- -c a.c", "goes with '--dump'"),
        ("--compiler no-such-gcc -- -c a.c", "cannot run 'no-such-gcc'"),
    ],
)
def test_mistakes_in_the_flags(tmp_path, arguments, message):
    done = run("brogue", "cc", *arguments.split(), folder=tmp_path, check=False)
    assert done.returncode == 1 and message in done.stderr


@pytest.mark.parametrize("arguments", ["@link.rsp", "-L. -lprogram", "thin.a", "new.obj", "-Wl,new.obj", "sine.o"])
def test_it_links_what_gxx_links(tmp_path, arguments):
    (tmp_path / "new.cc").write_text("int main() { return *new int(0); }")
    (tmp_path / "sine.c").write_text('extern "C" double sin(double); int main(int n, char **) { return sin(n) > 1; }')
    (tmp_path / "link.rsp").write_text('"new.obj"\r\n')
    build = "g++ -c new.cc -o new.obj && g++ -c sine.c && ar rc libprogram.a new.obj && ar rcT thin.a new.obj"
    run("sh", "-c", build, folder=tmp_path)
    run("brogue", "cc", "--", *arguments.split(), folder=tmp_path)
    assert run("./a.out", folder=tmp_path).returncode == 0


def test_sources_of_one_name_keep_their_dumps(tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "x.c").write_text(f"int {name}(void) {{ return 1; }}")
    for name in "aba":
        run("brogue", "cc", "--dump", ".", "--", "-c", f"{name}/x.c", folder=tmp_path)
    found = {path.name: next(brogue.read(path).walk(Function)).func_name for path in tmp_path.glob("*.mlir")}
    assert found == {"x.c.mlir": "a", "x.c.2.mlir": "b"}


def test_gcc_and_the_plugins_start_without_slow_imports(tmp_path):
    """Each compile would pay for them."""
    plugin = "import sys\nfrom brogue.frontends import gcc\ngcc.at_end(lambda unit: print(*sys.modules))"
    (tmp_path / "plugin.py").write_text(plugin)
    (tmp_path / "a.c").write_text("")
    loaded = cc(tmp_path, "plugin.py", "-c", "a.c").stdout.split()
    assert "brogue.dialects.plugin" in loaded
    assert not {"brogue.frontends.gcc.edits", "brogue.frontends.gcc.dump", "brogue.dialects.builtin"} & {*loaded}
    alone = run("brogue", "cc", "--version", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "brogue.frontends.gcc.driver" in alone and "brogue.ir" not in alone
